/* How keys, nodes and binned particles lie on the device. */
#ifndef MPM_BACKENDS_CUDA_STORAGE_H
#define MPM_BACKENDS_CUDA_STORAGE_H

#include "backends/cuda/warp.h"
#include "backends/place.h"
#include "kernels/particle.h"

/* Aligned, so that it moves in one instruction. */
typedef struct __attribute__((aligned(16))) {
  scalar at[NODE_NUMBERS];
} gpu_node;

typedef struct {
  int at[MPM_DIM];
} coordinates;

/* Keys are no longer than the domain needs, since a radix sort's time goes by their length. */
GPU_FUNCTION uint64_t grid_key_of(const mpm_gpu_pass* pass, const coordinates* block) {
  uint64_t key = 0;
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

GPU_FUNCTION uint64_t bin_key_of(const mpm_gpu_pass* pass, const coordinates* block, int body) {
  uint64_t colour = 0;
  FOR_AXES(a) {
    colour |= (uint64_t)(block->at[a] & 1) << a;
  }
  return colour << gpu_colour_shift(pass) | grid_key_of(pass, block) << pass->body_bits |
         (uint64_t)body;
}

/* Sorts after every bin's. */
GPU_FUNCTION uint64_t no_bin_key(const mpm_gpu_pass* pass) {
  return (uint64_t)TILE_CORNERS << gpu_colour_shift(pass);
}

GPU_FUNCTION coordinates bin_key_block(const mpm_gpu_pass* pass, uint64_t key) {
  return grid_key_block(pass, key >> pass->body_bits);
}

GPU_FUNCTION int bin_key_body(const mpm_gpu_pass* pass, uint64_t key) {
  return (int)(key & ((1U << pass->body_bits) - 1));
}

/* A particle between the steps of a frame. Velocity and C go from gather to scatter in registers.
 */
typedef struct {
  vector place;
  scalar mass;
  scalar state[MPM_MATERIAL_STATE];
} binned_particle;

/* Number n of particle i is at n * count + i, and the ids follow the last number. */
enum { PACKED_MASS = MPM_DIM, PACKED_STATE, PACKED_NUMBERS = PACKED_STATE + MPM_MATERIAL_STATE };

GPU_FUNCTION scalar* packed_numbers(const mpm_gpu_pass* pass, void* packed, int number) {
  return (scalar*)packed + (int64_t)number * pass->particle_count;
}

GPU_FUNCTION int32_t* packed_ids(const mpm_gpu_pass* pass, void* packed) {
  return (int32_t*)packed_numbers(pass, packed, PACKED_NUMBERS);
}

GPU_FUNCTION binned_particle packed_load(const mpm_gpu_pass* pass, void* packed, int64_t i) {
  binned_particle k;
  FOR_AXES(a) {
    k.place.at[a] = packed_numbers(pass, packed, a)[i];
  }
  k.mass = packed_numbers(pass, packed, PACKED_MASS)[i];
  MPM_UNROLL
  for (int n = 0; n < MPM_MATERIAL_STATE; n++) {
    k.state[n] = packed_numbers(pass, packed, PACKED_STATE + n)[i];
  }
  return k;
}

GPU_FUNCTION void packed_store(const mpm_gpu_pass* pass, int64_t i, const binned_particle* k,
                               bool with_mass) {
  FOR_AXES(a) {
    packed_numbers(pass, pass->packed, a)[i] = k->place.at[a];
  }
  if (with_mass) {
    packed_numbers(pass, pass->packed, PACKED_MASS)[i] = k->mass;
  }
  MPM_UNROLL
  for (int n = 0; n < MPM_MATERIAL_STATE; n++) {
    packed_numbers(pass, pass->packed, PACKED_STATE + n)[i] = k->state[n];
  }
}

#endif
