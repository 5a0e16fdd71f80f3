/* `real` as one SIMD register of the target. Include math/real.h, not this. */
#ifndef MPM_MATH_LANES_H
#define MPM_MATH_LANES_H

#if defined(__AVX512F__)
#define REGISTER_BYTES 64
#define X86_PREFIX _mm512
#elif defined(__AVX2__)
#define REGISTER_BYTES 32
#define X86_PREFIX _mm256
#elif defined(__SSE2__)
#define REGISTER_BYTES 16
#define X86_PREFIX _mm
#else
#define REGISTER_BYTES 16
#endif

#if MPM_SCALAR_BYTES == 4
typedef int32_t scalar_bits;
#define X86_SUFFIX ps
#else
typedef int64_t scalar_bits;
#define X86_SUFFIX pd
#endif

#ifdef X86_PREFIX
#include <immintrin.h>
#define X86_INTRINSIC(name) MPM_JOIN(MPM_JOIN(X86_PREFIX, name), X86_SUFFIX)
#endif

#define LANES (REGISTER_BYTES / MPM_SCALAR_BYTES)

/* EACH_LANE(f) is the list f(0), f(1), ... of one entry a lane. */
#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif LANES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f)                                                                               \
  f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14),   \
      f(15)
#endif

typedef scalar real __attribute__((vector_size(REGISTER_BYTES)));
typedef scalar_bits mask __attribute__((vector_size(REGISTER_BYTES)));
typedef int32_t whole __attribute__((vector_size(LANES * 4)));
enum { REAL_LANES = LANES };

MPM_INLINE real real_splat(scalar value) {
  return value - (real){0};
}

/* From numbers that need not be aligned. */
MPM_INLINE real lanes_load(const scalar* first) {
  real all;
  __builtin_memcpy(&all, first, sizeof all);
  return all;
}

MPM_INLINE real real_select(mask condition, real if_true, real if_false) {
  return (real)((condition & (mask)if_true) | (~condition & (mask)if_false));
}

/* A bit for each lane. */
MPM_INLINE uint32_t mask_bits(mask condition) {
#if LANES == 16
  return _mm512_movepi32_mask((__m512i)condition);
#elif REGISTER_BYTES == 64
  return _mm512_movepi64_mask((__m512i)condition);
#elif defined(X86_PREFIX)
  return (uint32_t)X86_INTRINSIC(movemask)((real)condition);
#else
  uint32_t bits = 0;
  for (int lane = 0; lane < LANES; lane++) {
    bits |= (uint32_t)(condition[lane] != 0) << lane;
  }
  return bits;
#endif
}

MPM_INLINE bool mask_any(mask condition) {
  return mask_bits(condition) != 0;
}

MPM_INLINE real real_min(real a, real b) {
#ifdef X86_PREFIX
  return X86_INTRINSIC(min)(a, b);
#else
  return real_select(a < b, a, b);
#endif
}

MPM_INLINE real real_max(real a, real b) {
#ifdef X86_PREFIX
  return X86_INTRINSIC(max)(a, b);
#else
  return real_select(a > b, a, b);
#endif
}

MPM_INLINE whole real_truncate(real value) {
  return __builtin_convertvector(value, whole);
}

/* For values that fit an int32_t. */
MPM_INLINE real real_floor(real value) {
#ifdef __AVX2__
  return X86_INTRINSIC(floor)(value);
#else
  const real truncated = __builtin_convertvector(real_truncate(value), real);
  return real_select(truncated > value, truncated - S(1), truncated);
#endif
}

MPM_INLINE real real_sqrt(real value) {
#ifdef X86_PREFIX
  return X86_INTRINSIC(sqrt)(value);
#else
  for (int lane = 0; lane < LANES; lane++) {
    value[lane] = SCALAR_FUNCTION(sqrt)(value[lane]);
  }
  return value;
#endif
}

/* Holds a value in a register, where the compiler would load or multiply it again at each use. */
MPM_INLINE real real_kept_apart(real value) {
#ifdef X86_PREFIX
  __asm__("" : "+v"(value));
#endif
  return value;
}

/* 0, 1, 2, ... */
MPM_INLINE real lanes_index(void) {
  return (real){EACH_LANE(S)};
}

#endif
