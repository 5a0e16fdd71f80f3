/* Sand: the plasticity of Drucker and Prager 1952, in logarithmic strain (Klar et al. 2016). With
 * p the pressure of tau, sqrt(J2) is at most intercept + slope p. The cone is the one that matches
 * Mohr-Coulomb in plane strain, and the flow is normal to a second one, of the dilation angle.
 *
 * Sand that is pulled past the cone's tip remembers the gap that opens, and bears no pressure until
 * that has closed again (Tampubolon et al. 2017). Otherwise it would swell at every jolt.
 *
 * In a long flow the particles also crowd closer than their J says, as Water's do, and the pile
 * shrinks. So J is drawn to the volume ratio that the grid measures, as fast as it shears. */
#ifndef MPM_PHYSICS_MATERIALS_SAND_H
#define MPM_PHYSICS_MATERIALS_SAND_H

#include "math/angle.h"
#include "physics/materials/hencky.h"

/* Both are in ln J. Dilation ends at the first, about where the densest packing has become the
 * loosest. */
#define SAND_MAX_SWELLING 0.2
#define SAND_MAX_GAP 4
/* Sand that measures emptier than its J by this much is at a free surface, and is left alone. */
#define SAND_SURFACE_EMPTINESS 0.2

typedef struct {
  scalar slope, intercept;
  scalar tip; /* the volume strain there */
  real dilation;
} friction_cone;

/* The slope for an angle is this times its tangent. */
static inline double cone_factor(double degrees) {
  const double tangent = tan(degrees * MPM_TWO_PI / 360);
  return 3 / sqrt(9 + 12 * tangent * tangent);
}

static inline double cone_slope(double degrees) {
  return cone_factor(degrees) * tan(degrees * MPM_TWO_PI / 360);
}

static inline double sand_derive(double* constants, double cell_size) {
  const double wave_speed = solid_derive(constants, cell_size);
  const double bulk = constants[MPM_LAMBDA] + 2 * constants[MPM_MU] / 3;
  const double slope = cone_slope(constants[SAND_FRICTION_ANGLE]);
  const double intercept = cone_factor(constants[SAND_FRICTION_ANGLE]) * constants[SAND_COHESION];
  constants[SAND_SLOPE] = slope;
  constants[SAND_INTERCEPT] = intercept;
  /* Cohesion with no friction makes a cylinder, which has no tip. */
  constants[SAND_TIP] = intercept > 0 ? intercept / fmax(slope * bulk, 1e-3 * intercept) : 0;
  constants[SAND_DILATION] = cone_slope(constants[SAND_DILATION_ANGLE]);
  return wave_speed;
}

/* Returns the flow, brings the gap up to date, and sets the plastic engineering shear. */
MPM_INLINE principal cone_flow(const scalar* constants, const friction_cone* cone,
                               const principal* strain, real* gap, real* slip) {
  const scalar mu = constants[MPM_MU];
  const scalar friction = cone->slope * (constants[MPM_LAMBDA] + S(2.0 / 3) * mu);
  const principal deviator = principal_deviator(strain);
  const real shear = real_sqrt(S(2) * principal_dot(&deviator, &deviator));
  const real volume = principal_sum(strain) + *gap;
  const real excess = mu * shear + friction * volume - cone->intercept;
  *slip = real_min(real_positive_part(excess) / (mu + friction * cone->dilation), shear);
  const real swelling = cone->dilation * *slip;
  const real opened = real_positive_part(volume - swelling - cone->tip);
  principal flow = radial_flow(&deviator, shear, *slip);
  FOR_PRINCIPAL(i) {
    flow.at[i] += S(1.0 / 3) * (swelling + (opened - *gap));
  }
  *gap = real_min(opened, real_splat(SAND_MAX_GAP));
  return flow;
}

/* Draws J a part of the way to the measured one, and returns the elastic volume that this takes. */
MPM_INLINE real sand_draw_volume(const elastic_trial* trial, real part, real* internal) {
  const real crowding = real_log(real_clamp(trial->volume_fraction, S(1e-3), 2)) +
                        internal[PLASTIC_VOLUME] + principal_sum(&trial->strain);
  const real drawn =
      part * real_max(crowding, -real_positive_part(crowding + S(SAND_SURFACE_EMPTINESS)));
  const real closed = real_min(real_positive_part(drawn), internal[GAP]);
  internal[GAP] -= closed;
  internal[PLASTIC_VOLUME] -= drawn;
  return drawn - closed;
}

MPM_INLINE principal sand_flow(const scalar* constants, const elastic_trial* trial,
                               real* internal) {
  const mask dense = internal[PLASTIC_VOLUME] - internal[GAP] < S(SAND_MAX_SWELLING);
  const friction_cone cone = {
      constants[SAND_SLOPE], constants[SAND_INTERCEPT], constants[SAND_TIP],
      real_select(dense, real_splat(constants[SAND_DILATION]), real_splat(0))};
  real slip;
  principal flow = cone_flow(constants, &cone, &trial->strain, &internal[GAP], &slip);
  const real plastic_strain = S(0.57735026918962576) * slip; /* 1 / sqrt(3) */
  internal[SAND_PLASTIC_STRAIN] += plastic_strain;
  const real taken = sand_draw_volume(trial, real_min(plastic_strain, real_splat(1)), internal);
  FOR_PRINCIPAL(i) {
    flow.at[i] += S(1.0 / 3) * taken;
  }
  return flow;
}

MPM_INLINE principal_response sand_response(const scalar* constants, const principal* strain,
                                            const real* internal) {
  (void)internal;
  return hencky_response(constants, strain);
}

MPM_INLINE real sand_energy(const scalar* constants, const principal* strain,
                            const real* internal) {
  (void)internal;
  return hencky_energy(constants, strain);
}

MPM_INLINE void sand_report(const scalar* constants, const real* internal,
                            material_report* report) {
  (void)constants;
  report->plastic_strain = internal[SAND_PLASTIC_STRAIN];
}

#endif
