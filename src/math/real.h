/* The number types that physics is written in. A source that includes this is compiled once for
 * each variant: MPM_DIM is 2 or 3, MPM_SCALAR_BYTES is 4 or 8, and MPM_VARIANT names the pair.
 *
 * `scalar` is one number. `real` is one particle's or node's number, or with MPM_SIMD one for each
 * lane. So physics has no branch on a `real`: it calls real_select, and both arms run. mask_any can
 * skip what no lane needs. */
#ifndef MPM_MATH_REAL_H
#define MPM_MATH_REAL_H

#include "support/inline.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define MPM_JOIN_EXPANDED(name, variant) name##_##variant
#define MPM_JOIN(name, variant) MPM_JOIN_EXPANDED(name, variant)
#define MPM_OF_VARIANT(name) MPM_JOIN(name, MPM_VARIANT)

#if MPM_SCALAR_BYTES == 4
typedef float scalar;
#define SCALAR_FUNCTION(name) name##f
#else
typedef double scalar;
#define SCALAR_FUNCTION(name) name
#endif

/* A constant in the working precision. */
#define S(value) ((scalar)(value))

#ifdef MPM_SIMD
#include "math/lanes.h"
#else
typedef scalar real;
typedef bool mask;
enum { REAL_LANES = 1 };

MPM_INLINE real real_splat(scalar value) {
  return value;
}

MPM_INLINE real real_select(mask condition, real if_true, real if_false) {
  return condition ? if_true : if_false;
}

MPM_INLINE bool mask_any(mask condition) {
  return condition;
}

/* real_min and real_max give b if either is NaN, as x86 does. */
MPM_INLINE real real_min(real a, real b) {
  return a < b ? a : b;
}

MPM_INLINE real real_max(real a, real b) {
  return a > b ? a : b;
}

MPM_INLINE real real_floor(real value) {
  return SCALAR_FUNCTION(floor)(value);
}

MPM_INLINE real real_sqrt(real value) {
  return SCALAR_FUNCTION(sqrt)(value);
}
#endif

/* NaN gives the most. */
MPM_INLINE real real_clamp(real value, scalar min, scalar max) {
  return real_max(real_min(value, real_splat(max)), real_splat(min));
}

MPM_INLINE real real_positive_part(real value) {
  return real_max(value, real_splat(0));
}

#endif
