/* Fetching the grid that the next block will read and write. A little is asked for with each
 * packet, since a core can wait on only so many cache lines at once. */
#ifndef MPM_BACKENDS_OPENMP_LOOKAHEAD_H
#define MPM_BACKENDS_OPENMP_LOOKAHEAD_H

#include "backends/openmp/tile.h"

/* A slice of a grid block: in 3D a plane. */
enum { SLICES = 4, SLICE_REALS = GRID_BLOCK_REALS / SLICES, SLICE_DEPTH = BLOCK_SIDE / SLICES };

typedef struct {
  tile_corners velocity, momentum;
  int slice, end; /* of the tile, along the last axis */
} lookahead;

MPM_INLINE void lookahead_begin(lookahead* ahead, const mpm_pass* pass, const mpm_block* block) {
  ahead->velocity = velocity_corners(pass, block);
  ahead->momentum = corners_in(pass->momentum, block);
  ahead->slice = block->low[MPM_DIM - 1] / SLICE_DEPTH * (TILE_CORNERS / 2);
  ahead->end = (block->high[MPM_DIM - 1] / SLICE_DEPTH + 1) * (TILE_CORNERS / 2);
}

MPM_INLINE void lookahead_fetch(lookahead* ahead) {
  if (ahead->slice < ahead->end) {
    const unsigned n = (unsigned)ahead->slice++;
    const unsigned depth = n / (TILE_CORNERS / 2);
    const unsigned corner = n % (TILE_CORNERS / 2) + depth / SLICES * (TILE_CORNERS / 2);
    const size_t start = (size_t)(depth % SLICES) * SLICE_REALS;
    MPM_UNROLL
    for (int i = 0; i < SLICE_REALS; i += CACHE_LINE_REALS) {
      __builtin_prefetch(ahead->velocity.at[corner] + start + i, 0, 2);
      __builtin_prefetch(ahead->momentum.at[corner] + start + i, 1, 2);
    }
  }
}

MPM_INLINE void lookahead_finish(lookahead* ahead) {
  while (ahead->slice < ahead->end) {
    lookahead_fetch(ahead);
  }
}

#endif
