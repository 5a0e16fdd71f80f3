/* All that the kernels know of the GPU. Every launch is of blocks of one warp.
 *
 * The tests compile the same kernels for the host, against their own version of what is below. */
#ifndef MPM_BACKENDS_GPU_KERNELS_PRIMITIVES_H
#define MPM_BACKENDS_GPU_KERNELS_PRIMITIVES_H

#include <cuda_runtime_api.h>
#include <stdint.h>

enum { WARP = 32 };

/* What a sort works in. It may swap each pair, and leaves the result in [0]. */
typedef struct {
  uint64_t* keys[2];
  int32_t* values[2];
} mpm_sort_arrays;

#ifdef __cplusplus
extern "C" {
#endif

/* Called from the host. With `scratch` NULL, each only says in *bytes how much it needs. */

/* Stable, by the keys' lowest `bits`. */
cudaError_t mpm_gpu_sort(void* scratch, size_t* bytes, mpm_sort_arrays* arrays, int32_t count,
                         int bits, cudaStream_t stream);
/* Inclusive sums, in place. */
cudaError_t mpm_gpu_scan(void* scratch, size_t* bytes, int32_t* values, int32_t count,
                         cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

/* Without the 1, the compiler may spill registers so that more warps fit. */
#define GPU_KERNEL(name)                                                                           \
  static __global__ void __launch_bounds__(WARP, 1) name(const __grid_constant__ mpm_gpu_pass pass)
#define GPU_FUNCTION static __device__ __forceinline__
/* Declares a pointer to the warp's shared memory, which starts undefined. */
#define GPU_SHARED(type, name)                                                                     \
  __shared__ type name##_storage;                                                                  \
  type* const name = &name##_storage

GPU_FUNCTION int gpu_lane(void) {
  return (int)threadIdx.x;
}

GPU_FUNCTION int gpu_warp(void) {
  return (int)blockIdx.x;
}

GPU_FUNCTION int gpu_warps(void) {
  return (int)gridDim.x;
}

/* Every lane must reach a barrier, shuffle or vote. Only the barrier orders memory. */
GPU_FUNCTION void gpu_barrier(void) {
  __syncwarp();
}

/* The value of the lane whose number differs from this one's by these bits. */
template <typename Value> GPU_FUNCTION Value gpu_shuffle(Value value, int bits) {
  return __shfl_xor_sync(~0U, value, bits);
}

/* The vote: a bit for each lane that has the same value. */
GPU_FUNCTION uint32_t gpu_lanes_alike(int value) {
  return __match_any_sync(~0U, value);
}

GPU_FUNCTION int gpu_count_bits(uint32_t bits) {
  return __popc(bits);
}

GPU_FUNCTION void gpu_atomic_add(int32_t* sum, int32_t value) {
  atomicAdd(sum, value);
}

GPU_FUNCTION void gpu_atomic_max(unsigned long long* max, unsigned long long value) {
  atomicMax(max, value);
}

#elif defined(MPM_EMULATED_KERNELS)
#include <emulated_primitives.h>
#endif

#endif
