/* Adding up a node's tiles, in the order of their bins. */
#ifndef MPM_BACKENDS_GPU_KERNELS_TILE_SUMS_H
#define MPM_BACKENDS_GPU_KERNELS_TILE_SUMS_H

#include "backends/gpu/kernels/average_pass.h"
#include "backends/gpu/kernels/split_tile.h"

/* Whether a source's bin has scattered to node n. One that a mirror added has no bin. */
GPU_FUNCTION bool source_reaches(const mpm_gpu_pass* pass, int32_t source, int n) {
  const int bin = source / TILE_CORNERS;
  const coordinates node = tile_node(source % TILE_CORNERS, n);
  return bin < pass->bins.count && is_reached(pass->reports[bin].reach, &node) &&
         (pass->channel == MPM_MOMENTUM || bin_is_averaged(pass, bin));
}

/* Sets the volume fraction too, if the model is mixed. */
GPU_FUNCTION gpu_node sum_node(const mpm_gpu_pass* pass, int64_t block, int n, scalar* volume) {
  gpu_node sum = node_zero();
  *volume = 0;
  const int32_t end = pass->first_source[block + 1];
  for (int32_t i = pass->first_source[block]; i < end; i++) {
    const int32_t source = pass->sources[i];
    if (source_reaches(pass, source, n)) {
      const gpu_node part = ((const gpu_node*)pass->tiles)[(int64_t)source * BLOCK_NODES + n];
      node_add(&sum, &part);
      if (pass->mixed) {
        *volume +=
            part.at[NODE_MASS] * S(bin_material(pass, source / TILE_CORNERS)->volume_per_mass);
      }
    }
  }
  return sum;
}

GPU_FUNCTION void sum_split_nodes(const mpm_gpu_pass* pass, int64_t block, int n,
                                  contact_block* contact) {
  enum { NUMBERS = SPLIT_NODE_NUMBERS / BLOCK_NODES };
  scalar sums[NUMBERS] = {0};
  const int32_t end = pass->first_source[block + 1];
  for (int32_t i = pass->first_source[block]; i < end; i++) {
    const int32_t source = pass->sources[i];
    if (source_reaches(pass, source, n)) {
      const coordinates node = tile_node(source % TILE_CORNERS, n);
      const scalar* part =
          (const scalar*)split_tile_of(pass, source / TILE_CORNERS)->at[tile_index(&node)];
      FOR_WORDS(number, NUMBERS) {
        sums[number] += part[number];
      }
    }
  }
  FOR_WORDS(number, NUMBERS) {
    ((scalar*)contact->split_nodes[n])[number] = sums[number];
  }
}

/* For an average, or for other ranks to add to. Otherwise the grid update does this itself. */
GPU_KERNEL(sum_tiles, no_memory) {
  FOR_ITEMS(i, pass->control->paused ? 0 : (int64_t)pass->grid.count * BLOCK_NODES) {
    const int64_t block = i / BLOCK_NODES;
    const int n = (int)(i % BLOCK_NODES);
    scalar volume = 0;
    ((gpu_node*)pass->sums)[i] = sum_node(pass, block, n, &volume);
    if (pass->volumes) {
      ((scalar*)pass->volumes)[i] = volume;
    }
    if (pass->channel == MPM_MOMENTUM && pass->collider_count > 0 &&
        contact_of(&pass->contact, block)) {
      sum_split_nodes(pass, block, n, contact_of(&pass->contact, block));
    }
  }
}

#endif
