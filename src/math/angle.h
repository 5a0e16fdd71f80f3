/* Angles in whole turns, which are reduced exactly however many there are. */
#ifndef MPM_MATH_ANGLE_H
#define MPM_MATH_ANGLE_H

#include "support/inline.h"

#include <math.h>

#define MPM_TURN 6.283185307179586476925

MPM_INLINE void sine_and_cosine(double turns, double* sine, double* cosine) {
#ifdef __CUDA_ARCH__
  /* sin and cos would need local memory there. */
  sincospi(2 * turns, sine, cosine);
#else
  const double radians = MPM_TURN * (turns - rint(turns));
  *sine = sin(radians);
  *cosine = cos(radians);
#endif
}

#endif
