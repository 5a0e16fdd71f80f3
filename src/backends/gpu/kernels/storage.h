/* How keys, nodes and binned particles lie on the device. */
#ifndef MPM_BACKENDS_GPU_KERNELS_STORAGE_H
#define MPM_BACKENDS_GPU_KERNELS_STORAGE_H

#include "backends/gpu/kernels/warp.h"
#include "backends/place.h"
#include "physics/transfer/particle.h"

enum { BLOCK_ROUNDS = BLOCK_NODES / WARP };

/* Aligned, so that it moves in one instruction. */
typedef struct __attribute__((aligned(16))) {
  scalar at[NODE_NUMBERS];
} gpu_node;

/* Keys are no longer than the domain needs, since a radix sort's time goes by their length. */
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

GPU_FUNCTION uint64_t bin_key_of(const mpm_gpu_pass* pass, const coordinates* block, int body) {
  uint64_t colour = 0;
  FOR_AXES(a) {
    colour |= (uint64_t)(block->at[a] & 1) << a;
  }
  return colour << gpu_colour_shift(pass) | grid_key_of(pass, block, body) << pass->body_bits |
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

/* The material's part of the state, in registers. Particle fields stay in memory. */
typedef struct {
  scalar at[MPM_MATERIAL_STATE];
} material_state;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_STATE(n)                                                                               \
  MPM_UNROLL                                                                                       \
  for (int n = 0; (n) < MPM_MATERIAL_STATE; (n)++)
/* NOLINTEND(bugprone-macro-parentheses) */

GPU_FUNCTION material_state state_load(state_view from, int numbers) {
  material_state state;
  FOR_STATE(n) {
    state.at[n] = n < numbers ? *state_at(from, n) : 0;
  }
  return state;
}

GPU_FUNCTION void state_store(state_view to, int numbers, const material_state* state) {
  FOR_STATE(n) {
    if (n < numbers) {
      *state_at(to, n) = state->at[n];
    }
  }
}

GPU_FUNCTION particle* id_order_row(const mpm_gpu_pass* pass, int64_t id) {
  return (particle*)((scalar*)pass->rows + id * (PARTICLE_NUMBERS + pass->state_numbers));
}

GPU_FUNCTION state_view id_order_state(const mpm_gpu_pass* pass, int64_t id) {
  const state_view state = {row_state(id_order_row(pass, id)), 1};
  return state;
}

GPU_FUNCTION void state_copy(state_view to, state_view from, int first, int end) {
  for (int n = first; n < end; n++) {
    *state_at(to, n) = *state_at(from, n);
  }
}

/* A particle between the steps of a subframe. Velocity and C go from gather to scatter in
 * registers. */
typedef struct {
  vector place;
  scalar mass;
  scalar first_state; /* all that a liquid has. The rest would take too many registers. */
} binned_particle;

/* Number n of particle i is at n * count + i. Any CPIC numbers follow the state, and the ids come
 * last. */
enum { PACKED_MASS = MPM_DIM, PACKED_STATE };

GPU_FUNCTION scalar* packed_numbers(const mpm_gpu_pass* pass, void* packed, int number) {
  return (scalar*)packed + (int64_t)number * pass->particle_count;
}

GPU_FUNCTION scalar* packed_cpic(const mpm_gpu_pass* pass, void* packed) {
  return packed_numbers(pass, packed, PACKED_STATE + pass->state_numbers);
}

GPU_FUNCTION int32_t* packed_ids(const mpm_gpu_pass* pass, void* packed) {
  return (int32_t*)packed_numbers(pass, packed, PACKED_STATE + pass->kept_numbers);
}

GPU_FUNCTION binned_particle packed_load(const mpm_gpu_pass* pass, void* packed, int64_t i) {
  binned_particle k;
  FOR_AXES(a) {
    k.place.at[a] = packed_numbers(pass, packed, a)[i];
  }
  k.mass = packed_numbers(pass, packed, PACKED_MASS)[i];
  k.first_state = packed_numbers(pass, packed, PACKED_STATE)[i];
  return k;
}

GPU_FUNCTION state_view packed_state(const mpm_gpu_pass* pass, void* packed, int64_t i) {
  const state_view state = {packed_numbers(pass, packed, PACKED_STATE) + i, pass->particle_count};
  return state;
}

GPU_FUNCTION void packed_store(const mpm_gpu_pass* pass, int64_t i, const binned_particle* k,
                               bool with_mass) {
  FOR_AXES(a) {
    packed_numbers(pass, pass->packed, a)[i] = k->place.at[a];
  }
  if (with_mass) {
    packed_numbers(pass, pass->packed, PACKED_MASS)[i] = k->mass;
  }
}

/* Of the scatter that came, or comes, after so many steps. */
GPU_FUNCTION mpm_gpu_contact contact_after(const mpm_gpu_pass* pass, int64_t steps) {
  return steps & 1 ? pass->odd_contact : pass->even_contact;
}

#endif
