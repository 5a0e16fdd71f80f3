/* Fetching the grid that the next block will read and write. A little is asked for with each
 * packet, since a core can wait on only so many cache lines at once. */
#ifndef MPM_BACKENDS_SIMD_LOOKAHEAD_H
#define MPM_BACKENDS_SIMD_LOOKAHEAD_H

#include "backends/simd/tile.h"

enum { RECENT_BLOCKS = 256, SLICES = 4, SLICE_REALS = GRID_BLOCK_REALS / SLICES };

typedef struct {
  const real* velocity[TILE_CORNERS];
  const real* momentum[TILE_CORNERS];
  unsigned slices_left;
  int32_t recent[RECENT_BLOCKS]; /* grid blocks that are likely to be in this core's cache */
} lookahead;

MPM_INLINE void lookahead_begin(lookahead* ahead, const mpm_pass* pass, int32_t number) {
  const mpm_block* block = layout_block(pass->layout, number);
  __builtin_prefetch(layout_bin(pass->layout, block->first_bin));
  __builtin_prefetch((const block_key*)pass->layout->block_keys.keys.data + number);
  unsigned count = 0;
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int64_t grid = block->grid[corner];
    ahead->velocity[count] =
        (const real*)pass->velocity + grid_as_updated(pass, grid) * GRID_BLOCK_REALS;
    ahead->momentum[count] = (const real*)pass->momentum + grid * GRID_BLOCK_REALS;
    int32_t* recent = &ahead->recent[(uint64_t)grid % RECENT_BLOCKS];
    count += *recent != grid;
    *recent = (int32_t)grid;
  }
  ahead->slices_left = count * SLICES;
}

MPM_INLINE void lookahead_fetch(lookahead* ahead) {
  if (ahead->slices_left > 0) {
    const size_t slice = --ahead->slices_left;
    const size_t start = slice % SLICES * SLICE_REALS;
    MPM_UNROLL
    for (int i = 0; i < SLICE_REALS; i += CACHE_LINE_REALS) {
      __builtin_prefetch(ahead->velocity[slice / SLICES] + start + i, 0, 2);
      __builtin_prefetch(ahead->momentum[slice / SLICES] + start + i, 1, 2);
    }
  }
}

MPM_INLINE void lookahead_finish(lookahead* ahead) {
  while (ahead->slices_left > 0) {
    lookahead_fetch(ahead);
  }
}

#endif
