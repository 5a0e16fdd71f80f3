/* Logarithms and exponentials of `real`, good to a few units in the last place. The C library's
 * serve for one number. For SIMD each splits off a power of two and sums a series in the rest. */
#ifndef MPM_MATH_EXPONENTIAL_H
#define MPM_MATH_EXPONENTIAL_H

#include "math/real.h"

/* The argument of an exponential must be within this, and that of a logarithm within its
 * exponential. */
#define MAX_EXPONENT 80

#ifndef MPM_SIMD

MPM_INLINE real real_log(real value) {
  return SCALAR_FUNCTION(log)(value);
}

MPM_INLINE real real_log1p(real value) {
  return SCALAR_FUNCTION(log1p)(value);
}

MPM_INLINE real real_exp(real value) {
  return SCALAR_FUNCTION(exp)(value);
}

MPM_INLINE real real_expm1(real value) {
  return SCALAR_FUNCTION(expm1)(value);
}

#else

#if MPM_SCALAR_BYTES == 4
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, LOG_TERMS = 5, EXP_TERMS = 7, SMALL_TERMS = 4 };
typedef uint32_t real_bits __attribute__((vector_size(REGISTER_BYTES)));
#else
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, LOG_TERMS = 10, EXP_TERMS = 13, SMALL_TERMS = 9 };
typedef uint64_t real_bits __attribute__((vector_size(REGISTER_BYTES)));
#endif

/* A sum with this is a whole number, which stands in the lowest bits. */
#define WHOLE_NUMBERS S(1ULL << FRACTION_BITS)
/* ln 2 is their sum. The first is short, so that its whole multiples are exact. */
#define LN_2_HEAD S(0.693359375)
#define LN_2_TAIL S(-2.1219444005469058277e-4)

/* Within this of 0, as nearly all elastic strains are, a short Taylor series does. */
#define SMALL_ARGUMENT S(1.0 / 64)

MPM_INLINE mask is_large_argument(real value) {
  return value * value > SMALL_ARGUMENT * SMALL_ARGUMENT;
}

/* value = 2^exponent times a number within a factor of root 2 of 1. */
typedef struct {
  real exponent, inverse_power;
} binade;

MPM_INLINE binade binade_of(real value) {
  const real_bits biased = (real_bits)(value * S(M_SQRT2)) >> FRACTION_BITS;
  return (binade){(real)(biased | (real_bits)real_splat(WHOLE_NUMBERS)) -
                      (WHOLE_NUMBERS + S(EXPONENT_BIAS)),
                  (real)((EXPONENT_BIAS - (biased - EXPONENT_BIAS)) << FRACTION_BITS)};
}

/* Of 2^exponent (1 + fraction), by the series of 2 artanh s. */
MPM_INLINE real log_of_parts(real exponent, real fraction) {
  const real s = fraction / (S(2) + fraction);
  real series = real_splat(S(2.0 / (2 * LOG_TERMS - 1)));
  MPM_UNROLL
  for (int n = LOG_TERMS - 2; n >= 0; n--) {
    series = series * (s * s) + S(2.0 / (2 * n + 1));
  }
  return exponent * S(M_LN2) + s * series;
}

MPM_INLINE real real_log(real value) {
  const binade b = binade_of(value);
  return log_of_parts(b.exponent, value * b.inverse_power - S(1));
}

MPM_INLINE real real_log1p(real value) {
  real series = real_splat(S(1.0 / SMALL_TERMS));
  MPM_UNROLL
  for (int n = SMALL_TERMS - 1; n >= 1; n--) {
    series = S(1.0 / n) - value * series;
  }
  const mask large = is_large_argument(value);
  if (!mask_any(large)) {
    return value * series;
  }
  const binade b = binade_of(S(1) + value);
  return real_select(large,
                     log_of_parts(b.exponent, value * b.inverse_power + (b.inverse_power - S(1))),
                     value * series);
}

/* Of e^value - 1. */
MPM_INLINE real exp_series(real value, int terms) {
  real series = real_splat(1);
  MPM_UNROLL
  for (int n = terms; n >= 2; n--) {
    series = series * (value * S(1.0 / n)) + S(1);
  }
  return value * series;
}

/* e^value = power (1 + fraction), where the power is of two. Returns the fraction. */
MPM_INLINE real exp_in_parts(real value, real* power) {
  const real biased = value * S(M_LOG2E) + (WHOLE_NUMBERS + S(EXPONENT_BIAS));
  const real exponent = biased - (WHOLE_NUMBERS + S(EXPONENT_BIAS));
  const real rest = value - exponent * LN_2_HEAD - exponent * LN_2_TAIL;
  *power = (real)((real_bits)biased << FRACTION_BITS);
  return exp_series(rest, EXP_TERMS);
}

MPM_INLINE real real_exp(real value) {
  real power;
  const real fraction = exp_in_parts(value, &power);
  return power * fraction + power;
}

MPM_INLINE real real_expm1(real value) {
  const real small = exp_series(value, SMALL_TERMS);
  const mask large = is_large_argument(value);
  if (!mask_any(large)) {
    return small;
  }
  real power;
  const real fraction = exp_in_parts(value, &power);
  return real_select(large, power * fraction + (power - S(1)), small);
}

#endif

/* For a base and an exponent that are not negative. A result under e^-80 is 0. */
MPM_INLINE real real_power(real base, scalar exponent) {
  const real min = real_splat(S(1e-30));
  const real logarithm = exponent * real_log(real_max(base, min));
  return real_select((base > min) & (logarithm > S(-MAX_EXPONENT)),
                     real_exp(real_clamp(logarithm, -MAX_EXPONENT, MAX_EXPONENT)), real_splat(0));
}

#endif
