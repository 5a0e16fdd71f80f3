/* Moving a packet's particles from and to their state in id order. */
#ifndef MPM_BACKENDS_SIMD_ID_ORDER_H
#define MPM_BACKENDS_SIMD_ID_ORDER_H

#include "backends/simd/packet.h"

typedef struct {
  mpm_particles particles;
  int state_numbers;
  mpm_site middle; /* of the packet's tile */
} id_order;

/* Neighbours in a bin are strangers in id order, so each is a miss unless fetched ahead. */
static inline void prefetch_particles(const mpm_particles* particles, const packet* k, int count) {
  for (int lane = 0; lane < count; lane++) {
    const char* row = particles_row(particles, k->row[lane]);
    __builtin_prefetch(&particles->sites[k->row[lane]]);
    __builtin_prefetch(row);
    __builtin_prefetch(row + particles->row_bytes - 1);
  }
}

MPM_INLINE void read_particles(const id_order* from, packet* k, int count, particle* p) {
  vector node = vector_splat(0);
  for (int lane = 0; lane < LANES; lane++) {
    const int64_t row = k->row[lane < count ? lane : count - 1];
    const scalar* numbers = particles_row(&from->particles, row);
    MPM_UNROLL
    for (int n = 0; n < PARTICLE_NUMBERS; n++) {
      ((scalar*)p)[n * LANES + lane] = numbers[n];
    }
    for (int n = 0; n < from->state_numbers; n++) {
      ((scalar*)k->kept)[n * LANES + lane] = numbers[PARTICLE_NUMBERS + n];
    }
    FOR_AXES(a) {
      node.at[a][lane] = S(from->particles.sites[row].node[a] - from->middle.node[a]);
    }
  }
  FOR_AXES(a) {
    k->place.at[a] = place_from(node.at[a], p->offset.at[a]);
  }
  k->mass = p->mass;
}

MPM_INLINE void write_particles(const id_order* to, const packet* k, int count,
                                const vector* travel, particle* p) {
  const vector moved = particle_move(p, travel);
  vector node;
  FOR_AXES(a) {
    node.at[a] = real_floor(k->place.at[a]) + moved.at[a];
  }
  for (int lane = 0; lane < count; lane++) {
    scalar* numbers = particles_row(&to->particles, k->row[lane]);
    MPM_UNROLL
    for (int n = 0; n < PARTICLE_NUMBERS; n++) {
      numbers[n] = ((const scalar*)p)[n * LANES + lane];
    }
    for (int n = 0; n < to->state_numbers; n++) {
      numbers[PARTICLE_NUMBERS + n] = ((const scalar*)k->kept)[n * LANES + lane];
    }
    mpm_site* site = &to->particles.sites[k->row[lane]];
    *site = to->middle;
    FOR_AXES(a) {
      site->node[a] += (int32_t)node.at[a][lane];
    }
  }
}

#endif
