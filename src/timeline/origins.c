/* Where particles began. The rank that holds a particle's seed is seldom the one that has the
 * particle now, and is asked when the answer is wanted. */
#include "timeline/seeding.h"

#include <string.h>

typedef struct {
  int32_t body, seed;
} question;

enum { STARTS, COUNTS, HOLDERS, ASKED, HEARD, ANSWERS, REPLIES, BUFFERS };

typedef struct {
  mpm_sim* sim;
  mpm_buffer buffers[BUFFERS];
} inquiry;

mpm_origin mpm_origin_of(const mpm_stage* stage, int32_t body, int64_t seed) {
  const mpm_stage_body* own = &stage->bodies[body];
  const mpm_seed first = mpm_stage_seed(stage, body, seed);
  const int32_t* indices = own->indices.data;
  return (mpm_origin){{first.place[0], first.place[1], first.place[2]},
                      indices ? indices[seed - own->first_held] : -1};
}

static mpm_status allocate(mpm_sim* sim, mpm_buffer* buffer, int64_t count, size_t each,
                           mpm_error* error) {
  return mpm_buffer_allocate(&sim->memory, buffer, (size_t)count * each + 1)
             ? MPM_OK
             : mpm_memory_failure(&sim->memory, error);
}

/* The last rank whose seeds start at or before this one. */
static int32_t holder_of(const int64_t* starts, ptrdiff_t stride, int32_t ranks, int64_t seed) {
  int32_t low = 0;
  for (int32_t high = ranks; high - low > 1;) {
    const int32_t middle = (low + high) / 2;
    *(starts[middle * stride] <= seed ? &low : &high) = middle;
  }
  return low;
}

static mpm_status find_holders(inquiry* job, int64_t* counts, mpm_error* error) {
  mpm_sim* sim = job->sim;
  const mpm_stage* stage = sim->stage;
  const mpm_population* all = &sim->population;
  int64_t own[MPM_MAX_BODIES];
  for (int32_t n = 0; n < stage->body_count; n++) {
    own[n] = stage->bodies[n].first_held;
  }
  MPM_TRY(allocate(sim, &job->buffers[STARTS], (int64_t)sim->ranks.count * stage->body_count,
                   sizeof *own, error));
  MPM_TRY(allocate(sim, &job->buffers[HOLDERS], all->particles.count, sizeof(int32_t), error));
  int64_t* starts = job->buffers[STARTS].data;
  int32_t* holders = job->buffers[HOLDERS].data;
  MPM_TRY(mpm_ranks_gather(&sim->ranks, own, starts, stage->body_count, error));
  for (int64_t row = 0; row < all->particles.count; row++) {
    const int32_t body = all->particles.sites[row].body;
    holders[row] = stage->bodies[body].spread ? holder_of(starts + body, stage->body_count,
                                                          sim->ranks.count, all->tags[row].seed)
                                              : sim->ranks.rank;
    counts[holders[row]]++;
  }
  return MPM_OK;
}

/* Makes each row's holder into its turn among the questions. */
static void write_questions(const inquiry* job, const int64_t* counts, int64_t* cursors) {
  const mpm_population* all = &job->sim->population;
  int32_t* turns = job->buffers[HOLDERS].data;
  for (int64_t rank = 0, start = 0; rank < job->sim->ranks.count; rank++) {
    cursors[rank] = start;
    start += counts[rank];
  }
  for (int64_t row = 0; row < all->particles.count; row++) {
    turns[row] = (int32_t)cursors[turns[row]]++;
    ((question*)job->buffers[ASKED].data)[turns[row]] =
        (question){all->particles.sites[row].body, all->tags[row].seed};
  }
}

static mpm_status answer(inquiry* job, const int64_t* asked_of, int64_t* asked_by,
                         mpm_error* error) {
  mpm_sim* sim = job->sim;
  mpm_buffer* buffers = job->buffers;
  MPM_TRY(mpm_ranks_deal(&sim->ranks, asked_of, NULL, asked_by, NULL, sizeof *asked_by, error));
  int64_t heard = 0;
  for (int rank = 0; rank < sim->ranks.count; rank++) {
    heard += asked_by[rank];
  }
  MPM_TRY(allocate(sim, &buffers[HEARD], heard, sizeof(question), error));
  MPM_TRY(allocate(sim, &buffers[ANSWERS], heard, sizeof(mpm_origin), error));
  MPM_TRY(mpm_ranks_deal(&sim->ranks, buffers[ASKED].data, asked_of, buffers[HEARD].data, asked_by,
                         sizeof(question), error));
  for (int64_t i = 0; i < heard; i++) {
    const question asked = ((const question*)buffers[HEARD].data)[i];
    ((mpm_origin*)buffers[ANSWERS].data)[i] = mpm_origin_of(sim->stage, asked.body, asked.seed);
  }
  mpm_buffer_free(&sim->memory, &buffers[ASKED]);
  mpm_buffer_free(&sim->memory, &buffers[HEARD]);
  MPM_TRY(
      allocate(sim, &buffers[REPLIES], sim->population.particles.count, sizeof(mpm_origin), error));
  return mpm_ranks_deal(&sim->ranks, buffers[ANSWERS].data, asked_by, buffers[REPLIES].data,
                        asked_of, sizeof(mpm_origin), error);
}

static mpm_status inquire(inquiry* job, mpm_buffer* origins, mpm_error* error) {
  mpm_sim* sim = job->sim;
  mpm_buffer* buffers = job->buffers;
  const int64_t count = sim->population.particles.count;
  MPM_TRY(allocate(sim, &buffers[COUNTS], sim->ranks.count, 2 * sizeof(int64_t), error));
  MPM_TRY(allocate(sim, &buffers[ASKED], count, sizeof(question), error));
  int64_t* counts = memset(buffers[COUNTS].data, 0, buffers[COUNTS].bytes);
  MPM_TRY(find_holders(job, counts, error));
  write_questions(job, counts, counts + sim->ranks.count);
  MPM_TRY(answer(job, counts, counts + sim->ranks.count, error));
  mpm_buffer_free(&sim->memory, &buffers[ANSWERS]);
  MPM_TRY(allocate(sim, origins, count, sizeof(mpm_origin), error));
  for (int64_t row = 0; row < count; row++) {
    ((mpm_origin*)origins->data)[row] =
        ((const mpm_origin*)buffers[REPLIES].data)[((const int32_t*)buffers[HOLDERS].data)[row]];
  }
  return MPM_OK;
}

mpm_status mpm_population_origins(mpm_sim* sim, mpm_buffer* origins, mpm_error* error) {
  bool spread = false;
  for (int32_t n = 0; n < sim->stage->body_count; n++) {
    spread |= sim->stage->bodies[n].spread;
  }
  inquiry job = {.sim = sim};
  const mpm_status status = spread ? inquire(&job, origins, error) : MPM_OK;
  for (int i = 0; i < BUFFERS; i++) {
    mpm_buffer_free(&sim->memory, &job.buffers[i]);
  }
  return status;
}
