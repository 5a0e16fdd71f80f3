/* Four numbers of one node or one sample, which the host keeps in one register. Not for SIMD. */
#ifndef MPM_MATH_QUAD_H
#define MPM_MATH_QUAD_H

#include "math/real.h"

/* Two registers of doubles gain nothing, and a device has no such registers. */
#if MPM_SCALAR_BYTES == 4 && !defined(MPM_DEVICE_CODE) && !defined(__CUDACC__)
typedef struct {
  float at __attribute__((vector_size(16)));
} quad;

MPM_INLINE quad quad_plus(quad sum, scalar factor, quad term) {
  sum.at += factor * term.at;
  return sum;
}
#else
typedef struct {
  scalar at[4];
} quad;

MPM_INLINE quad quad_plus(quad sum, scalar factor, quad term) {
  MPM_UNROLL
  for (int i = 0; i < 4; i++) {
    sum.at[i] += factor * term.at[i];
  }
  return sum;
}
#endif

MPM_INLINE quad quad_of(scalar x, scalar y, scalar z, scalar last) {
  const quad made = {{x, y, z, last}};
  return made;
}

MPM_INLINE quad quad_load(const scalar* from) {
  return quad_of(from[0], from[1], from[2], from[3]);
}

/* Adding to minus zero is no operation, so the compiler drops it. */
MPM_INLINE quad quad_scaled(quad value, scalar factor) {
  return quad_plus(quad_of(S(-0.0), S(-0.0), S(-0.0), S(-0.0)), factor, value);
}

MPM_INLINE void quad_add_to(scalar* sums, scalar factor, quad term) {
  const quad sum = quad_plus(quad_load(sums), factor, term);
  MPM_UNROLL
  for (int i = 0; i < 4; i++) {
    sums[i] = sum.at[i];
  }
}

#endif
