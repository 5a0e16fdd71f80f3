/* All that the kernels know of the GPU. A launch is of work-groups of LANES lanes, which share
 * memory and barriers. Nothing depends on the width of a warp, which differs among makers.
 *
 * The tests also compile the kernels for the host, against their own version of what is below. */
#ifndef MPM_BACKENDS_GPU_KERNELS_PRIMITIVES_H
#define MPM_BACKENDS_GPU_KERNELS_PRIMITIVES_H

#include "backends/gpu/kernels/kernels.h"

enum { LANES = GPU_LANES_IN(MPM_SCALAR_BYTES == 8) };

/* Begins a kernel's body. `shared` is the group's own memory, which starts undefined. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type takes none */
#define GPU_KERNEL(name, type)                                                                     \
  typedef type name##_memory;                                                                      \
  GPU_FUNCTION void name(const mpm_gpu_pass* pass, __attribute__((unused)) type* shared)
/* NOLINTEND(bugprone-macro-parentheses) */
typedef char no_memory;

#if defined(__CUDACC__)

#define GPU_FUNCTION static __device__ __forceinline__
/* The limits on registers are for single precision. */
#define GPU_ENTRY(index, name, resident)                                                           \
  static __global__ void __launch_bounds__(LANES, MPM_SCALAR_BYTES == 4 ? RESIDENT(resident) : 1)  \
      mpm_##name(const __grid_constant__ mpm_gpu_pass pass) {                                      \
    static_assert(MPM_SCALAR_BYTES == 8 ||                                                         \
                      (resident) * (sizeof(name##_memory) + 1024) <= 228 << 10,                    \
                  "So many groups must fit in an H100's shared memory too");                       \
    __shared__ name##_memory shared;                                                               \
    name(&pass, &shared);                                                                          \
  }
#define RESIDENT(groups) ((groups) > 0 ? (groups) : 1)

/* Read afresh each time, or all that follows from it is held in registers through every loop. */
GPU_FUNCTION int gpu_lane(void) {
  int lane;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(lane));
  __builtin_assume(lane >= 0 && lane < LANES);
  return lane;
}

GPU_FUNCTION int gpu_group(void) {
  return (int)blockIdx.x;
}

GPU_FUNCTION int gpu_groups(void) {
  return (int)gridDim.x;
}

/* Every lane must reach a barrier. The first orders only the group's own memory. */
GPU_FUNCTION void gpu_barrier(void) {
  __syncthreads();
}

GPU_FUNCTION void gpu_global_barrier(void) {
  __syncthreads();
}

GPU_FUNCTION int gpu_count_bits(uint32_t bits) {
  return __popc(bits);
}

/* These two are for the group's own memory. */
GPU_FUNCTION void gpu_atomic_or(uint32_t* bits, uint32_t more) {
  atomicOr(bits, more);
}

GPU_FUNCTION void gpu_atomic_add(int32_t* sum, int32_t value) {
  atomicAdd(sum, value);
}

/* Returns how many groups arrived before. What they wrote until then can now be read. */
GPU_FUNCTION int32_t gpu_arrive(int32_t* arrivals) {
  __threadfence();
  const int32_t before = atomicAdd(arrivals, 1);
  __threadfence();
  return before;
}

#elif defined(__OPENCL_C_VERSION__)

#define GPU_FUNCTION MPM_INLINE

/* A kernel's argument may hold no pointer, so it passes as bytes, which any type may alias. */
typedef struct __attribute__((aligned(8))) {
  char at[sizeof(mpm_gpu_pass)];
} gpu_argument;

/* PoCL 7.1's usual way of running lanes in turn gives wrong results for some loops with barriers. A
 * loop with two exits, which never runs, makes it take its other way. */
GPU_FUNCTION void steer_pocl(const mpm_gpu_pass* pass) {
#ifdef MPM_OPENCL_ON_PROCESSOR
  for (int n = 0; n > pass->particle_count; n--) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (pass->control->paused == n) {
      break;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
#endif
}

#define GPU_ENTRY(name)                                                                            \
  __kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void mpm_##name(                     \
      const gpu_argument argument) {                                                               \
    __local name##_memory shared;                                                                  \
    steer_pocl((const mpm_gpu_pass*)&argument);                                                    \
    name((const mpm_gpu_pass*)&argument, &shared);                                                 \
  }

GPU_FUNCTION int gpu_lane(void) {
  return (int)get_local_id(0);
}

GPU_FUNCTION int gpu_group(void) {
  return (int)get_group_id(0);
}

GPU_FUNCTION int gpu_groups(void) {
  return (int)get_num_groups(0);
}

GPU_FUNCTION void gpu_barrier(void) {
  barrier(CLK_LOCAL_MEM_FENCE);
}

GPU_FUNCTION void gpu_global_barrier(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

GPU_FUNCTION int gpu_count_bits(uint32_t bits) {
  return (int)popcount(bits);
}

GPU_FUNCTION void gpu_atomic_or(uint32_t* bits, uint32_t more) {
  atomic_or((__local uint32_t*)bits, more);
}

GPU_FUNCTION void gpu_atomic_add(int32_t* sum, int32_t value) {
  atomic_add((__local int32_t*)sum, value);
}

GPU_FUNCTION int32_t gpu_arrive(int32_t* arrivals) {
  return atomic_fetch_add_explicit((__global atomic_int*)arrivals, 1, memory_order_acq_rel,
                                   memory_scope_device);
}

#elif defined(MPM_EMULATED_KERNELS)
#include <emulated_primitives.h>
#endif

#endif
