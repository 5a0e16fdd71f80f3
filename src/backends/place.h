/* A particle's place in its tile: in cells from the middle, such that the floor is the nearest node
 * less BLOCK_SIDE. The core is within CORE_REACH. */
#ifndef MPM_BACKENDS_PLACE_H
#define MPM_BACKENDS_PLACE_H

#include "backends/tiling.h"
#include "physics/block.h"

enum {
  TILE_SIDE = 2 * BLOCK_SIDE,
  CORE_REACH = BLOCK_SIDE / 2,
  DIRECTIONS = DIRECTIONS_IN(MPM_DIM)
};

/* The node that a place of 0 is nearest, from the block's coordinates. */
MPM_INLINE coordinates tile_middle(const coordinates* block) {
  coordinates middle;
  FOR_AXES(a) {
    middle.at[a] = (block->at[a] + 1) * BLOCK_SIDE;
  }
  return middle;
}

MPM_INLINE vector place_from_middle(const vector* place) {
  vector from_middle;
  FOR_AXES(a) {
    from_middle.at[a] = place->at[a] - S(0.5);
  }
  return from_middle;
}

/* `node` is the nearest one, less the tile's middle. */
MPM_INLINE real place_from(real node, real offset) {
  return (node + S(0.5)) + offset;
}

/* Sets the offset, and returns the tile's node that the stencil begins with. */
MPM_INLINE real place_split(real place, real* offset) {
  const real node = real_floor(place);
  *offset = place - node - S(0.5);
  return node + S(BLOCK_SIDE - 1);
}

#ifndef MPM_SIMD
MPM_INLINE tile_position place_position(const coordinates* block, const vector* place) {
  tile_position at;
  at.block = *block;
  FOR_AXES(a) {
    at.node.at[a] = (int)place_split(place->at[a], &at.offset.at[a]) + 1;
  }
  return at;
}
#endif

/* Returns the direction of the block whose core the place is in, and makes it a place there. */
MPM_INLINE real place_move_to_core(vector* place) {
  real direction = real_splat(0);
  scalar stride = 1;
  FOR_AXES(a) {
    const real below = real_select(place->at[a] < S(-CORE_REACH), real_splat(-1), real_splat(0));
    const real step = real_select(place->at[a] >= S(CORE_REACH), real_splat(1), below);
    place->at[a] -= step * S(BLOCK_SIDE);
    direction += (step + S(1)) * stride;
    stride *= 3;
  }
  return direction;
}

#endif
