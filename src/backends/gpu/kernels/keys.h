/* The keys of bins and grid blocks. They are no longer than the domain needs, since a radix sort's
 * time goes by their length. */
#ifndef MPM_BACKENDS_GPU_KERNELS_KEYS_H
#define MPM_BACKENDS_GPU_KERNELS_KEYS_H

#include "backends/gpu/kernels/group.h"
#include "physics/block.h"

GPU_FUNCTION uint64_t grid_key_of(const mpm_gpu_pass* pass, const coordinates* block, int body) {
  uint64_t key = (uint64_t)pass->materials[body].velocity_field << MPM_DIM * pass->axis_bits;
  FOR_AXES(a) {
    key |= (uint64_t)block->at[a] << (a * pass->axis_bits);
  }
  return key;
}

GPU_FUNCTION coordinates grid_key_block(const mpm_gpu_pass* pass, uint64_t key) {
  coordinates block;
  FOR_AXES(a) {
    block.at[a] = (int)(key >> (a * pass->axis_bits) & ((1U << pass->axis_bits) - 1));
  }
  return block;
}

GPU_FUNCTION coordinates grid_block_at(const mpm_gpu_pass* pass, int64_t number) {
  return grid_key_block(pass, pass->grid.keys[number]);
}

GPU_FUNCTION uint64_t bin_key_of(const mpm_gpu_pass* pass, const coordinates* block, int body) {
  return grid_key_of(pass, block, body) << pass->body_bits | (uint64_t)body;
}

/* Sorts after every bin's. */
GPU_FUNCTION uint64_t no_bin_key(const mpm_gpu_pass* pass) {
  return (uint64_t)1 << gpu_bin_key_bits(pass);
}

GPU_FUNCTION coordinates bin_key_block(const mpm_gpu_pass* pass, uint64_t key) {
  return grid_key_block(pass, key >> pass->body_bits);
}

GPU_FUNCTION int bin_key_body(const mpm_gpu_pass* pass, uint64_t key) {
  return (int)(key & ((1U << pass->body_bits) - 1));
}

GPU_FUNCTION const mpm_body_material* bin_material(const mpm_gpu_pass* pass, int bin) {
  return &pass->materials[bin_key_body(pass, pass->bins.keys[bin])];
}

GPU_FUNCTION void set_item(const mpm_gpu_pass* pass, int64_t i, uint64_t key) {
  pass->items.keys[i] = key;
  pass->items.origins[i] = (int32_t)i;
}

/* Among sorted items. */
GPU_FUNCTION bool begins_a_run(const mpm_gpu_pass* pass, int64_t i) {
  const uint64_t key = pass->items.keys[i];
  return key != no_bin_key(pass) && (i == 0 || key != pass->items.keys[i - 1]);
}

#endif
