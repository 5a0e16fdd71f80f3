/* Metal: von Mises plasticity with linear isotropic hardening, by radial return in logarithmic
 * strain (Simo 1992). The von Mises stress of tau is at most YieldStress + HardeningModulus p,
 * where p is the equivalent plastic strain. */
#ifndef MPM_PHYSICS_MATERIALS_METAL_H
#define MPM_PHYSICS_MATERIALS_METAL_H

#include "physics/materials/hencky.h"

enum { METAL_YIELD_STRESS = MPM_OWN_PARAMETERS, METAL_HARDENING_MODULUS };
enum { METAL_PLASTIC_STRAIN = OWN_INTERNAL, METAL_INTERNAL };

static inline const mpm_material_spec* metal_spec(void) {
  static const mpm_material_spec spec = {"Metal",
                                         solid_derive,
                                         MPM_INELASTIC_STATES(METAL_INTERNAL),
                                         MPM_SMOOTHED,
                                         0,
                                         0,
                                         {
                                             MPM_SOLID_PARAMETERS(7850, 2.1e11, 0.3),
                                             {"YieldStress", "Pa", 2.5e8, 1e-15, 1e15},
                                             {"HardeningModulus", "Pa", 1e9, 0, 1e15},
                                         }};
  return &spec;
}

MPM_INLINE principal metal_flow(const scalar* constants, const elastic_trial* trial,
                                real* internal) {
  const scalar three_mu = 3 * constants[MPM_MU];
  const scalar hardening = constants[METAL_HARDENING_MODULUS];
  const principal deviator = principal_deviator(&trial->strain);
  const real shear = equivalent_strain(&deviator);
  const real strength = constants[METAL_YIELD_STRESS] + hardening * internal[METAL_PLASTIC_STRAIN];
  const real slip = real_positive_part(three_mu * shear - strength) * (1 / (three_mu + hardening));
  internal[METAL_PLASTIC_STRAIN] += slip;
  return radial_flow(&deviator, shear, slip);
}

MPM_INLINE principal_response metal_response(const scalar* constants, const principal* strain,
                                             const real* internal) {
  (void)internal;
  return hencky_response(constants, strain);
}

MPM_INLINE real metal_energy(const scalar* constants, const principal* strain,
                             const real* internal) {
  (void)internal;
  return hencky_energy(constants, strain);
}

MPM_INLINE void metal_report(const scalar* constants, const real* internal,
                             material_report* report) {
  (void)constants;
  report->plastic_strain = internal[METAL_PLASTIC_STRAIN];
}

#endif
