/* The kernels' primitives on the host. Each lane is a fiber that runs until it meets the others. */
#ifndef MPM_TESTS_EMULATED_PRIMITIVES_H
#define MPM_TESTS_EMULATED_PRIMITIVES_H

#include "cuda/emulator/fibers.h"

#define GPU_KERNEL(name) static void name(const mpm_gpu_pass pass)
#define GPU_FUNCTION static inline __attribute__((unused))
#define GPU_SHARED(type, name) type* const name = fibers_shared(sizeof(type))

GPU_FUNCTION int gpu_lane(void) {
  return fibers_now.lane;
}

GPU_FUNCTION int gpu_warp(void) {
  return fibers_now.warp;
}

GPU_FUNCTION int gpu_warps(void) {
  return fibers_now.warps;
}

GPU_FUNCTION void gpu_barrier(void) {
  fibers_meet(0);
}

/* A double holds any value that the kernels shuffle exactly. */
#define gpu_shuffle(value, bits)                                                                   \
  ((__typeof__(value))fibers_meet((double)(value))[gpu_lane() ^ (bits)])

GPU_FUNCTION uint32_t gpu_lanes_alike(int value) {
  const double* values = fibers_meet(value);
  uint32_t alike = 0;
  for (int lane = 0; lane < WARP; lane++) {
    alike |= (uint32_t)(values[lane] == value) << lane;
  }
  return alike;
}

GPU_FUNCTION int gpu_count_bits(uint32_t bits) {
  return __builtin_popcount(bits);
}

GPU_FUNCTION void gpu_atomic_add(int32_t* sum, int32_t value) {
  *sum += value;
}

GPU_FUNCTION void gpu_atomic_max(unsigned long long* most, unsigned long long value) {
  *most = value > *most ? value : *most;
}

#endif
