/* Grids are sparse: they are made of blocks of 64 nodes, each named by its packed coordinates
 * and its velocity field. Two fields in one place are simply two blocks. */
#ifndef MPM_MODEL_BLOCK_KEY_H
#define MPM_MODEL_BLOCK_KEY_H

#include "support/inline.h"

#include <stdint.h>

enum { BLOCK_NODES = 64, BLOCK_KEY_BITS = 16 };

/* Log 2 of a block's side: 8 x 8 nodes, or 4 x 4 x 4. */
#define BLOCK_SHIFT_IN(dimension) ((dimension) == 2 ? 3 : 2)

/* Keys add as coordinates do, negative ones too. */
typedef int64_t block_key;

MPM_INLINE block_key block_key_of(int x, int y, int z) {
  const int64_t row = (int64_t)1 << BLOCK_KEY_BITS;
  return x + row * (y + row * z);
}

/* What to add to a key of field 0. */
MPM_INLINE block_key block_key_field(int velocity_field) {
  return (block_key)velocity_field << 3 * BLOCK_KEY_BITS;
}

MPM_INLINE int block_key_coordinate(block_key key, int axis) {
  return (int)(key >> (BLOCK_KEY_BITS * axis)) & ((1 << BLOCK_KEY_BITS) - 1);
}

/* From a block to one of the 2^dim that begin with it: bit a of `corner` is the step along a. */
MPM_INLINE block_key block_key_corner(int corner) {
  return block_key_of(corner & 1, corner >> 1 & 1, corner >> 2);
}

/* The coordinate of the block that a particle is binned in, by its nearest node. */
MPM_INLINE int block_of_node(int node, int dimension) {
  return (node - (1 << (BLOCK_SHIFT_IN(dimension) - 1))) >> BLOCK_SHIFT_IN(dimension);
}

#endif
