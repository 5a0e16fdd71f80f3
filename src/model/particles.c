#include "model/particles.h"

#include "support/threads.h"

mpm_particles mpm_particles_in(const mpm_model* model, const void* buffer, int64_t count) {
  mpm_site* sites = (mpm_site*)buffer;
  mpm_tag* tags = (mpm_tag*)((char*)buffer + model_state_bytes(model, count));
  return (mpm_particles){.sites = sites,
                         .rows = (char*)(sites + count),
                         .tags = model->rows_change ? tags : NULL,
                         .row_bytes = model_row_bytes(model),
                         .capacity = count,
                         .count = count};
}

void mpm_particles_copy(mpm_particles* to, const mpm_particles* from, int threads) {
  const mpm_particle_arrays sources = particles_arrays(from);
  to->count = from->count;
  for (int i = 0; from->count > 0 && i < sources.count; i++) {
    mpm_parallel_copy(threads, particles_arrays(to).data[i], sources.data[i],
                      (size_t)from->count * sources.each[i]);
  }
}
