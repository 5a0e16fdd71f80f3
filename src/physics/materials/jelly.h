/* Jelly: the fixed corotated elastic solid of Stomakhin et al. 2012. With F = V R, its energy is
 * mu |V - I|^2 + (lambda / 2) (J - 1)^2, and so tau = 2 mu V (V - I) + lambda J (J - 1) I. */
#ifndef MPM_PHYSICS_MATERIALS_JELLY_H
#define MPM_PHYSICS_MATERIALS_JELLY_H

#include "math/eigen.h"
#include "math/stretch.h"
#include "physics/materials/solid.h"

MPM_INLINE response jelly_response(const scalar* constants, const matrix* h) {
  const scalar mu = constants[MPM_MU];
  const scalar lambda = constants[MPM_LAMBDA];
  const stretching s = stretching_of(h);
  const real j = S(1) + s.expansion;
  const symmetric squared = symmetric_part(&s.squared);
  const symmetric stretch = symmetric_part(&s.stretch);
  response r = {symmetric_isotropic(lambda * j * s.expansion),
                2 * mu * (S(1) + eigenvalue_bound(&squared)) + lambda * j * j};
  FOR_SLOTS(n) {
    r.stress.at[n] += 2 * mu * (squared.at[n] - stretch.at[n]);
  }
  return r;
}

MPM_INLINE real jelly_energy(const scalar* constants, const matrix* h) {
  const stretching s = stretching_of(h);
  const matrix squares = matrix_gram(&s.stretch);
  return constants[MPM_MU] * matrix_trace(&squares) +
         S(0.5) * constants[MPM_LAMBDA] * s.expansion * s.expansion;
}

#endif
