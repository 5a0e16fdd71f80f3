/* Concrete: one damage for tension and one for compression (Faria, Oliver and Cervera 1998). With
 * s the principal stresses that intact material would have, tau = (1 - dt) s+ + (1 - dc) s-. So a
 * crack that closes bears load again.
 *
 * Tension is measured by the energy of s+, and compression by Mohr-Coulomb. Past its strength each
 * stress falls in a straight line to 0, at a strain such that a band as wide as the grid makes one
 * spends the fracture energy (Bazant and Oh 1983). What has lost either strength wholly is rubble,
 * which has friction alone: the cone of Drucker and Prager 1952, in logarithmic strain (Klar et al.
 * 2016). */
#ifndef MPM_PHYSICS_MATERIALS_CONCRETE_H
#define MPM_PHYSICS_MATERIALS_CONCRETE_H

#include "math/angle.h"
#include "physics/materials/gap.h"
#include "physics/materials/hencky.h"

/* The end is at least this many times the strength. */
#define CONCRETE_MIN_DUCTILITY 1.1

/* A band that would hold more than its energy before it broke is given a lower strength. Returns
 * the largest cell that needs none. */
static inline double concrete_fit_band(double* constants, int strength, int energy, int end,
                                       double cell_size) {
  const double product = 2 * constants[MPM_STIFFNESS] * constants[energy] / CRACK_BAND;
  const double largest = product / (CONCRETE_MIN_DUCTILITY * pow(constants[strength], 2));
  constants[strength] *= fmin(sqrt(largest / cell_size), 1);
  constants[end] = fmin(product / (cell_size * constants[strength]), 1e30);
  return largest;
}

static inline double concrete_derive(double* constants, double cell_size) {
  constants[CONCRETE_LARGEST_CELL] =
      fmin(concrete_fit_band(constants, CONCRETE_TENSILE_STRENGTH, CONCRETE_FRACTURE_ENERGY,
                             CONCRETE_TENSILE_END, cell_size),
           concrete_fit_band(constants, CONCRETE_COMPRESSIVE_STRENGTH, CONCRETE_CRUSHING_ENERGY,
                             CONCRETE_COMPRESSIVE_END, cell_size));
  const double sine = sin(constants[CONCRETE_FRICTION_ANGLE] * MPM_TWO_PI / 360);
  constants[CONCRETE_CONFINEMENT] = (1 + sine) / (1 - sine);
  /* Of sqrt(J2) against the pressure, for the cone that matches Mohr-Coulomb in plane strain. */
  const double tangent = tan(constants[CONCRETE_FRICTION_ANGLE] * MPM_TWO_PI / 360);
  constants[CONCRETE_SLOPE] = 3 / sqrt(9 + 12 * tangent * tangent) * tangent;
  return solid_derive(constants, cell_size);
}

/* That which leaves measure (1 - damage) on the line from the strength down to the end. */
MPM_INLINE real concrete_damage(real measure, scalar strength, scalar end) {
  const real beyond = real_max(measure, real_splat(strength));
  const real damage = (beyond - strength) / beyond * (end / (end - strength));
  return real_select(measure >= end, real_splat(1), real_min(damage, real_splat(1)));
}

/* Raises a damage, and returns the part of its intact energy that this spends. A step may strain it
 * far past the end, so the energy is taken between the measures of the two damages. */
MPM_INLINE real concrete_weaken(real measure, scalar strength, scalar end, real* damage) {
  if (!mask_any(measure > strength)) {
    return real_splat(0);
  }
  const real before = *damage;
  *damage = real_max(concrete_damage(measure, strength, end), before);
  const real beyond = real_max(measure, real_splat(strength));
  const real was = strength / real_max(S(1) - before * (1 - strength / end), real_splat(S(1e-7)));
  return (*damage - before) * (was / beyond) * (real_min(beyond, real_splat(end)) / beyond);
}

/* The stress in a bar that holds the same energy as the tensile part. */
MPM_INLINE real concrete_tension(const scalar* constants, const principal* intact) {
  const scalar nu = constants[MPM_POISSON_RATIO];
  principal pull;
  FOR_PRINCIPAL(i) {
    pull.at[i] = real_positive_part(intact->at[i]);
  }
  const real sum = principal_sum(&pull);
  return real_sqrt(real_positive_part((1 + nu) * principal_dot(&pull, &pull) - nu * sum * sum));
}

MPM_INLINE real concrete_compression(const scalar* constants, const principal* intact) {
  return -principal_min(intact) -
         constants[CONCRETE_CONFINEMENT] * real_positive_part(-principal_max(intact));
}

MPM_INLINE real concrete_worst(const real* internal) {
  return real_max(internal[CONCRETE_TENSILE_DAMAGE], internal[CONCRETE_COMPRESSIVE_DAMAGE]);
}

MPM_INLINE principal rubble_flow(const scalar* constants, const principal* strain, real* gap,
                                 real* work) {
  const scalar mu = constants[MPM_MU];
  const scalar friction = constants[CONCRETE_SLOPE] * hencky_bulk_modulus(constants);
  const principal deviator = principal_deviator(strain);
  const real shear = real_sqrt(S(2) * principal_dot(&deviator, &deviator));
  const real volume = principal_sum(strain) + *gap;
  const real slip = real_min(real_positive_part(mu * shear + friction * volume) / mu, shear);
  const real opening = gap_open(volume, gap);
  *work = mu * (shear - slip) * slip;
  principal flow = radial_flow(&deviator, shear, slip);
  FOR_PRINCIPAL(i) {
    flow.at[i] += S(1.0 / 3) * opening;
  }
  return flow;
}

MPM_INLINE principal concrete_flow(const scalar* constants, const elastic_trial* trial,
                                   real* internal, real* work) {
  const mask was_rubble = concrete_worst(internal) >= S(1);
  const principal intact = hencky_stress(constants, &trial->strain);
  const real cracked =
      concrete_weaken(concrete_tension(constants, &intact), constants[CONCRETE_TENSILE_STRENGTH],
                      constants[CONCRETE_TENSILE_END], &internal[CONCRETE_TENSILE_DAMAGE]);
  const real crushed = concrete_weaken(
      concrete_compression(constants, &intact), constants[CONCRETE_COMPRESSIVE_STRENGTH],
      constants[CONCRETE_COMPRESSIVE_END], &internal[CONCRETE_COMPRESSIVE_DAMAGE]);
  const mask is_rubble = concrete_worst(internal) >= S(1);

  const real zero = real_splat(0);
  real gap = internal[GAP];
  principal flow = {{zero, zero, zero}};
  if (mask_any(is_rubble)) {
    flow = rubble_flow(constants, &trial->strain, &gap, work);
  }
  real broken = zero;
  /* New rubble begins with no stress, and with its crack open. */
  FOR_PRINCIPAL(i) {
    flow.at[i] =
        real_select(was_rubble, flow.at[i], real_select(is_rubble, trial->strain.at[i], zero));
    const mask pulled = intact.at[i] > S(0);
    const real left = S(1) - real_select(pulled, internal[CONCRETE_TENSILE_DAMAGE],
                                         internal[CONCRETE_COMPRESSIVE_DAMAGE]);
    broken += S(0.5) * intact.at[i] * trial->strain.at[i] *
              (real_select(pulled, cracked, crushed) + real_select(is_rubble, left, zero));
  }
  *work = real_select(was_rubble, *work, broken);
  internal[GAP] = real_select(is_rubble, gap, zero);
  return flow;
}

MPM_INLINE principal concrete_stress(const scalar* constants, const principal* strain,
                                     const real* internal) {
  const mask rubble = concrete_worst(internal) >= S(1);
  principal tau = hencky_stress(constants, strain);
  FOR_PRINCIPAL(i) {
    const real damage = real_select(tau.at[i] > S(0), internal[CONCRETE_TENSILE_DAMAGE],
                                    internal[CONCRETE_COMPRESSIVE_DAMAGE]);
    tau.at[i] *= S(1) - real_select(rubble, real_splat(0), damage);
  }
  return tau;
}

MPM_INLINE principal_response concrete_response(const scalar* constants, const principal* strain,
                                                const real* internal) {
  return hencky_response_to(constants, concrete_stress(constants, strain, internal));
}

MPM_INLINE real concrete_energy(const scalar* constants, const principal* strain,
                                const real* internal) {
  const principal tau = concrete_stress(constants, strain, internal);
  return S(0.5) * principal_dot(&tau, strain);
}

MPM_INLINE void concrete_report(const scalar* constants, const real* internal,
                                material_report* report) {
  (void)constants;
  report->damage = concrete_worst(internal);
  report->gap = internal[GAP];
}

#endif
