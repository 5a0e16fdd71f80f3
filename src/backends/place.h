/* A particle's place in its tile: in cells from the middle, such that the floor is the nearest node
 * less BLOCK_SIDE. The core is within CORE_REACH. */
#ifndef MPM_BACKENDS_PLACE_H
#define MPM_BACKENDS_PLACE_H

#include "backends/tiling.h"
#include "math/tensor.h"

enum {
  BLOCK_SHIFT = BLOCK_SHIFT_IN(MPM_DIM),
  BLOCK_SIDE = 1 << BLOCK_SHIFT,
  TILE_SIDE = 2 * BLOCK_SIDE,
  TILE_CORNERS = 1 << MPM_DIM,
  CORE_REACH = BLOCK_SIDE / 2,
  DIRECTIONS = DIRECTIONS_IN(MPM_DIM),

  /* A node is four numbers: velocity or momentum along x, y and z, and mass. */
  NODE_NUMBERS = 4,
  NODE_MASS = 3
};

/* The node that a place of 0 is nearest, from the block's coordinate. */
MPM_INLINE int tile_middle(int block) {
  return (block + 1) * BLOCK_SIDE;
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
