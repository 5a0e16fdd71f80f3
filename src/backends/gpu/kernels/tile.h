/* A bin's tile, in the group's memory and in the buffer that the grid update reads. */
#ifndef MPM_BACKENDS_GPU_KERNELS_TILE_H
#define MPM_BACKENDS_GPU_KERNELS_TILE_H

#include "backends/gpu/kernels/storage.h"
#include "physics/transfer/stencil.h"

enum { TILE_NODES = TILE_CORNERS * BLOCK_NODES };

/* Aligned, so that it moves in one instruction. */
typedef struct __attribute__((aligned(16))) {
  scalar at[NODE_NUMBERS];
} gpu_node;

GPU_FUNCTION gpu_node node_zero(void) {
  const gpu_node zero = {{0, 0, 0, 0}};
  return zero;
}

GPU_FUNCTION void node_add(gpu_node* sum, const gpu_node* part) {
  FOR_WORDS(i, NODE_NUMBERS) {
    sum->at[i] += part->at[i];
  }
}

/* In a buffer a tile lies corner by corner, each as a grid block does. */
GPU_FUNCTION coordinates tile_node(int corner, int n) {
  coordinates node;
  FOR_AXES(a) {
    node.at[a] = (corner >> a & 1) * BLOCK_SIDE + (n >> (a * BLOCK_SHIFT) & (BLOCK_SIDE - 1));
  }
  return node;
}

/* In the group's memory it lies row by row. */
GPU_FUNCTION int tile_stride(int axis) {
  return 1 << (axis * (BLOCK_SHIFT + 1));
}

GPU_FUNCTION int tile_index(const coordinates* node) {
  int index = 0;
  FOR_AXES(a) {
    index += node->at[a] * tile_stride(a);
  }
  return index;
}

/* `reach` has a bit for each plane of nodes, by axis. */
GPU_FUNCTION bool is_reached(uint32_t reach, const coordinates* node) {
  uint32_t planes = 0;
  FOR_AXES(a) {
    planes |= 1U << (a * TILE_SIDE + node->at[a]);
  }
  return (planes & ~reach) == 0;
}

GPU_FUNCTION uint32_t stencil_reach(const coordinates* middle) {
  uint32_t reach = 0;
  FOR_AXES(a) {
    reach |= 7U << (a * TILE_SIDE + middle->at[a] - 1);
  }
  return reach;
}

/* Loads what this group's bin reaches of a grid. */
GPU_FUNCTION void tile_load(gpu_node tile[TILE_NODES], const mpm_gpu_pass* pass, const void* grid) {
  const int64_t bin = gpu_group();
  const uint32_t reach = pass->reports[bin].reach;
  FOR_WORDS(round, TILE_NODES / LANES) {
    const int corner = (round * LANES + gpu_lane()) / BLOCK_NODES;
    const int n = gpu_lane() % BLOCK_NODES;
    const coordinates node = tile_node(corner, n);
    const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + corner];
    if (is_reached(reach, &node)) {
      tile[tile_index(&node)] = ((const gpu_node*)grid)[block * BLOCK_NODES + n];
    }
  }
}

GPU_FUNCTION stencil_sums tile_gather(const gpu_node tile[TILE_NODES], const tile_position* at) {
  const gpu_node* middle = &tile[tile_index(&at->node)];
  const weights w = weights_at(&at->offset);
  node_field sums = node_field_zero();
  FOR_WORDS(n, STENCIL_NODES) {
    int step = 0;
    FOR_AXES(a) {
      step += stencil_step(n, a) * tile_stride(a);
    }
    const gpu_node node = middle[step];
    stencil_add(&sums, n, stencil_weight(&w, n), node.at);
  }
  return stencil_sums_of(&sums);
}

#endif
