/* Reductions over a warp, in a fixed order. Every lane gets the result. */
#ifndef MPM_BACKENDS_GPU_KERNELS_WARP_H
#define MPM_BACKENDS_GPU_KERNELS_WARP_H

#include "backends/gpu/kernels/kernels.h"
#include "math/real.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_PARTNERS(bits)                                                                         \
  MPM_UNROLL                                                                                       \
  for (int bits = WARP / 2; (bits) > 0; (bits) /= 2)

/* Shares out items 0 to count - 1 among all the lanes of a launch. */
#define FOR_ITEMS(i, count)                                                                        \
  for (int64_t i = (int64_t)gpu_warp() * WARP + gpu_lane(); (i) < (count);                         \
       (i) += (int64_t)gpu_warps() * WARP)

/* NOLINTEND(bugprone-macro-parentheses) */

GPU_FUNCTION double warp_sum(double value) {
  FOR_PARTNERS(bits) {
    value += gpu_shuffle(value, bits);
  }
  return value;
}

GPU_FUNCTION scalar warp_max(scalar value) {
  FOR_PARTNERS(bits) {
    value = real_max(value, gpu_shuffle(value, bits));
  }
  return value;
}

GPU_FUNCTION uint32_t warp_or(uint32_t value) {
  FOR_PARTNERS(bits) {
    value |= gpu_shuffle(value, bits);
  }
  return value;
}

/* Raises a maximum that all warps share to lane 0's value. */
GPU_FUNCTION void raise_to(unsigned long long* max, double value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof bits);
  if (gpu_lane() == 0 && value > 0) {
    gpu_atomic_max(max, bits);
  }
}

#endif
