/* The serial backend's sparse grid: a node exists once it has been touched. */
#ifndef MPM_BACKENDS_SERIAL_GRID_H
#define MPM_BACKENDS_SERIAL_GRID_H

#include "backends/block_table.h"
#include "math/tensor.h"

#include <string.h>

enum { BLOCK_SHIFT = BLOCK_SHIFT_IN(MPM_DIM), BLOCK_SIDE = 1 << BLOCK_SHIFT };

typedef struct {
  scalar mass;
  vector motion; /* momentum after the scatter, velocity after the update */
} grid_node;

typedef struct {
  mpm_memory* memory;
  mpm_block_table blocks;
  mpm_buffer nodes;
} sparse_grid;

static inline void grid_clear(sparse_grid* grid) {
  mpm_block_table_clear(&grid->blocks);
}

static inline void grid_free(sparse_grid* grid) {
  mpm_block_table_free(&grid->blocks, grid->memory);
  mpm_buffer_free(grid->memory, &grid->nodes);
}

static inline int64_t grid_node_count(const sparse_grid* grid) {
  return (int64_t)grid->blocks.count * BLOCK_NODES;
}

/* The nth node that exists, and its index along each axis. */
static inline grid_node* grid_nth_node(const sparse_grid* grid, int64_t n, int index[3]) {
  const block_key key = block_table_key(&grid->blocks, n / BLOCK_NODES);
  FOR_AXES(a) {
    index[a] =
        block_key_coordinate(key, a) * BLOCK_SIDE + (int)((n >> (BLOCK_SHIFT * a)) % BLOCK_SIDE);
  }
  return (grid_node*)grid->nodes.data + n;
}

static inline block_key block_of(const int index[3]) {
  return block_key_of(index[0] >> BLOCK_SHIFT, index[1] >> BLOCK_SHIFT, index[2] >> BLOCK_SHIFT);
}

/* Makes a node exist. False for want of memory. */
static inline bool grid_touch(sparse_grid* grid, const int index[3]) {
  if (block_table_find(&grid->blocks, block_of(index)) >= 0) {
    return true;
  }
  const size_t bytes = BLOCK_NODES * sizeof(grid_node);
  const int64_t block = mpm_block_table_add(&grid->blocks, grid->memory, block_of(index));
  if (block < 0 || !mpm_buffer_grow(grid->memory, &grid->nodes, (size_t)(block + 1) * bytes)) {
    return false;
  }
  memset((char*)grid->nodes.data + (size_t)block * bytes, 0, bytes);
  return true;
}

/* A node that exists. The pointer lasts until the next grid_touch. */
static inline grid_node* grid_node_at(const sparse_grid* grid, const int index[3]) {
  const int64_t block = *block_table_slot(&grid->blocks, block_of(index));
  int within = 0;
  FOR_AXES(a) {
    within += (index[a] & (BLOCK_SIDE - 1)) << (BLOCK_SHIFT * a);
  }
  return (grid_node*)grid->nodes.data + block * BLOCK_NODES + within;
}

#endif
