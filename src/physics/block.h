/* A grid block and its nodes, in this dimension. */
#ifndef MPM_PHYSICS_BLOCK_H
#define MPM_PHYSICS_BLOCK_H

#include "math/tensor.h"
#include "model/block_key.h"
#include "model/domain.h"

enum {
  BLOCK_SHIFT = BLOCK_SHIFT_IN(MPM_DIM),
  BLOCK_SIDE = 1 << BLOCK_SHIFT,
  /* A tile is the 2^dim blocks that begin with one. */
  TILE_CORNERS = 1 << MPM_DIM,

  /* A node is four numbers. The scatter leaves momentum along x, y and z, and mass. The update
   * makes those velocity, and fill: the part of a cell that the material there would take up at
   * rest. */
  NODE_NUMBERS = 4,
  NODE_MASS = 3,
  NODE_VOLUME_FRACTION = 3,
  /* A substep's scatter leaves impulse, and in the last place F-bar's sum, which becomes its
   * average.
   */
  NODE_F_BAR = 3,
  /* Through a hold a block also keeps two arrays: its nodes' masses, and F-bar's weights. */
  HELD_BLOCK_NUMBERS = 2 * BLOCK_NODES
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_WALLS(wall)                                                                            \
  MPM_UNROLL                                                                                       \
  for (int wall = 0; (wall) < 2 * MPM_DIM; (wall)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of a block, or of a node. */
typedef struct {
  int at[MPM_DIM];
} coordinates;

/* A particle in a tile. */
typedef struct {
  coordinates block; /* the tile's first */
  coordinates node;  /* the nearest, within the tile */
  vector offset;
} tile_position;

MPM_INLINE coordinates block_coordinates(block_key key) {
  coordinates block;
  FOR_AXES(a) {
    block.at[a] = block_key_coordinate(key, a);
  }
  return block;
}

#ifndef MPM_SIMD
/* Where node n of a block is, in cells from the lower corner. */
MPM_INLINE vector node_place(const coordinates* block, int n) {
  vector place;
  FOR_AXES(a) {
    place.at[a] =
        S(block->at[a] * BLOCK_SIDE + (n >> (a * BLOCK_SHIFT) & (BLOCK_SIDE - 1)) - MPM_FIRST_NODE);
  }
  return place;
}
#endif

#endif
