/* The kernels' primitives on the host. Each lane is a fiber that runs until it meets the others. */
#ifndef MPM_TESTS_EMULATED_PRIMITIVES_H
#define MPM_TESTS_EMULATED_PRIMITIVES_H

#include "cuda/emulator/fibers.h"

#define GPU_FUNCTION static inline __attribute__((unused))
#define GPU_ENTRY(index, name, resident)                                                           \
  static void mpm_##name(const mpm_gpu_pass pass) {                                                \
    name(&pass, fibers_shared(sizeof(name##_memory)));                                             \
  }

GPU_FUNCTION int gpu_lane(void) {
  return fibers_now.lane;
}

GPU_FUNCTION int gpu_group(void) {
  return fibers_now.group;
}

GPU_FUNCTION int gpu_groups(void) {
  return fibers_now.groups;
}

GPU_FUNCTION void gpu_barrier(void) {
  fibers_meet();
}

GPU_FUNCTION void gpu_global_barrier(void) {
  fibers_meet();
}

GPU_FUNCTION int gpu_count_bits(uint32_t bits) {
  return __builtin_popcount(bits);
}

GPU_FUNCTION void gpu_atomic_or(uint32_t* bits, uint32_t more) {
  *bits |= more;
}

GPU_FUNCTION void gpu_atomic_add(int32_t* sum, int32_t value) {
  *sum += value;
}

GPU_FUNCTION int32_t gpu_arrive(int32_t* arrivals) {
  return (*arrivals)++;
}

#endif
