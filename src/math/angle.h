/* Angles in whole turns, which are reduced exactly however many there are. */
#ifndef MPM_MATH_ANGLE_H
#define MPM_MATH_ANGLE_H

#include "support/inline.h"

#include <math.h>

#define MPM_TWO_PI 6.283185307179586476925

MPM_INLINE void sine_and_cosine(double revolutions, double* sine, double* cosine) {
#ifdef __CUDA_ARCH__
  /* sin and cos would need local memory there. */
  sincospi(2 * revolutions, sine, cosine);
#else
  const double radians = MPM_TWO_PI * (revolutions - rint(revolutions));
  *sine = sin(radians);
  *cosine = cos(radians);
#endif
}

#endif
