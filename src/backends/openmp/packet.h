/* A SIMD width of particles of one bin, as they are kept between the steps of a frame. Velocity and
 * C are not here: they go from gather to scatter in registers. */
#ifndef MPM_BACKENDS_OPENMP_PACKET_H
#define MPM_BACKENDS_OPENMP_PACKET_H

#include "backends/openmp/kernels.h"
#include "backends/place.h"
#include "kernels/particle.h"
#include "math/shuffle.h"

enum { CACHE_LINE_REALS = 64 / sizeof(real) };

/* Lanes past a bin's count repeat its last particle, so that they hold sound numbers. */
typedef struct {
  vector place;
  real mass;
  real state[MPM_MATERIAL_STATE];
  mask id;
} packet;

enum { PACKET_REALS = sizeof(packet) / sizeof(real) - 1 };

static inline packet* bin_packets(const mpm_layout* layout, const mpm_bin* bin) {
  return (packet*)layout->packets + bin->first_packet;
}

MPM_INLINE int lanes_in_use(int64_t particles_left) {
  return particles_left < LANES ? (int)particles_left : LANES;
}

static inline void packet_copy_lane(packet* to, int to_lane, const packet* from, int from_lane) {
  MPM_UNROLL
  for (int i = 0; i < PACKET_REALS; i++) {
    ((scalar*)to)[i * LANES + to_lane] = ((const scalar*)from)[i * LANES + from_lane];
  }
  to->id[to_lane] = from->id[from_lane];
}

/* The box around some places. */
typedef struct {
  vector low, high;
} spread;

MPM_INLINE spread spread_empty(void) {
  return (spread){vector_splat(TILE_SIDE), vector_splat(-TILE_SIDE)};
}

MPM_INLINE void spread_include(spread* box, const vector* place) {
  FOR_AXES(a) {
    box->low.at[a] = real_min(box->low.at[a], place->at[a]);
    box->high.at[a] = real_max(box->high.at[a], place->at[a]);
  }
}

/* Tells the block which nodes its particles reach. Returns how far they stray from its core. */
MPM_INLINE scalar block_set_reach(mpm_block* block, const spread* box) {
  real farthest = real_splat(0);
  FOR_AXES(a) {
    block->low[a] = (uint8_t)(lanes_min(real_floor(box->low.at[a])) + (BLOCK_SIDE - 1));
    block->high[a] = (uint8_t)(lanes_max(real_floor(box->high.at[a])) + (BLOCK_SIDE + 1));
    farthest = real_max(farthest, real_max(box->high.at[a], -box->low.at[a]));
  }
  return lanes_max(farthest) - CORE_REACH;
}

#endif
