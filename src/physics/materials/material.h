/* Calls a material's own functions by its kind. All lanes of a `real` share one material.
 *
 * A liquid's state is J - 1, and it defines _deform, _expansion and _stress. */
#ifndef MPM_PHYSICS_MATERIALS_MATERIAL_H
#define MPM_PHYSICS_MATERIALS_MATERIAL_H

#include "physics/materials/elastic.h"
#include "physics/materials/fluid.h"
#include "physics/materials/inelastic.h"
#include "physics/materials/water.h"

/* An mpm_body_material in the working precision. It points into that. */
typedef struct {
  int kind;
  const scalar* constants;
  const int32_t* field_at;
  const mpm_groundwater* groundwater;
  scalar density, impedance, per_cell, volume_per_mass, f_bar_share;
  bool axisymmetric;
} material;

MPM_INLINE material material_from(const mpm_body_material* given) {
  material m;
  m.kind = given->kind;
  m.field_at = given->field_at;
  m.groundwater = &given->groundwater;
#if MPM_SCALAR_BYTES == 4
  m.constants = given->single_constants;
#else
  m.constants = given->constants;
#endif
  m.density = m.constants[MPM_DENSITY];
  m.per_cell = S(given->per_cell);
  m.volume_per_mass = S(given->volume_per_mass);
  m.impedance = S(given->impedance);
  m.f_bar_share = S(given->f_bar_share);
  m.axisymmetric = given->traits & MPM_AXISYMMETRIC;
  return m;
}

/* A kernel in 3D then has no code for rings. As a function it makes nvcc 13.0 spill registers. */
#define MATERIAL_IS_RING(m) (MPM_DIM == 2 && (m)->axisymmetric)

#define MATERIAL_IS(own, prefix) m->kind == (own) ||

MPM_INLINE bool material_is_liquid(const material* m) {
  return MPM_LIQUIDS(MATERIAL_IS) false;
}

MPM_INLINE bool material_is_elastic(const material* m) {
  return MPM_ELASTIC_SOLIDS(MATERIAL_IS) false;
}

MPM_INLINE bool material_bears_tension(const material* m) {
  return m->kind != MPM_WATER && (m->kind != MPM_SAND || m->constants[SAND_COHESION] > 0);
}

/* Both arguments are times dx. */
MPM_INLINE symmetric strain_rate(const material* m, const matrix* affine, real hoop) {
  const matrix gradient = matrix_scaled(affine, m->per_cell);
  return symmetric_part_with_zz(&gradient, m->per_cell * hoop);
}

MPM_INLINE response liquid_response(const material* m, const real* state, const symmetric* rate) {
#define LIQUID_STRESS(kind, prefix)                                                                \
  case kind:                                                                                       \
    r.stress = prefix##_stress(m->constants, state, rate);                                         \
    return r;
  response r;
  r.wave_modulus = real_splat(0);
  MATERIAL_SWITCH(m->kind, MPM_LIQUIDS(LIQUID_STRESS))
}

MPM_INLINE real liquid_expansion(const material* m, const real* state) {
#define LIQUID_EXPANSION(kind, prefix)                                                             \
  case kind:                                                                                       \
    return prefix##_expansion(state);
  MATERIAL_SWITCH(m->kind, MPM_LIQUIDS(LIQUID_EXPANSION))
}

MPM_INLINE void liquid_deform(const material* m, real dilation, measured_volume measured,
                              real* state) {
#define LIQUID_DEFORM(kind, prefix)                                                                \
  case kind:                                                                                       \
    prefix##_deform(m->constants, dilation, measured, state);                                      \
    break;
  MATERIAL_SWITCH(m->kind, MPM_LIQUIDS(LIQUID_DEFORM))
}

/* `affine` is the velocity gradient times dx. */
MPM_INLINE response material_response(const material* m, const real* state, const matrix* affine) {
  if (material_is_liquid(m)) {
    /* Between steps the hoop rate is known only as what keeps the volume. */
    const symmetric rate = strain_rate(
        m, affine, MATERIAL_IS_RING(m) ? -matrix_trace(affine) : hoop_increment_none().affine);
    return liquid_response(m, state, &rate);
  }
  return material_is_elastic(m)
             ? elastic_response(m->kind, m->constants, MATERIAL_IS_RING(m), state)
             : inelastic_response(m->kind, m->constants, state);
}

/* Advances the state by a step's strain, which is dt times the velocity gradient, and returns the
 * response after it. */
MPM_INLINE response material_deform(const material* m, const matrix* strain, const matrix* affine,
                                    hoop_increment hoop, measured_volume measured, real* state,
                                    plastic_increment* plastic) {
  *plastic = plastic_increment_none();
  if (material_is_liquid(m)) {
    const real dilation = matrix_trace(strain) + hoop.strain;
    liquid_deform(m, dilation, measured, state);
    const symmetric rate = strain_rate(m, affine, hoop.affine);
    plastic->volume = real_select(state[0] > liquid_expansion(m, state), dilation, real_splat(0));
    if (m->field_at[MPM_DISSIPATION]) {
      const symmetric increment = symmetric_part_with_zz(strain, hoop.strain);
      plastic->work = water_viscous_work(m->constants, state, &rate, &increment);
    }
    return liquid_response(m, state, &rate);
  }
  /* The calls take a copy, so that a liquid's strain stays in registers. */
  const matrix copy = *strain;
  if (material_is_elastic(m)) {
    return elastic_deform(m->kind, m->constants, MATERIAL_IS_RING(m), &copy, hoop.strain, state);
  }
  const symmetric rate = strain_rate(m, affine, hoop.affine);
  plastic_increment increment;
  const response r = inelastic_deform(m->kind, m->constants, &copy, hoop.strain, &rate, measured,
                                      state, &increment);
  *plastic = increment;
  return r;
}

MPM_INLINE real material_volume_ratio(const material* m, const real* state) {
  if (material_is_liquid(m)) {
    return S(1) + state[0];
  }
  return material_is_elastic(m) ? elastic_volume_ratio(MATERIAL_IS_RING(m), state)
                                : inelastic_volume_ratio(state);
}

/* Strain energy in a unit of initial volume. */
MPM_INLINE real material_energy(const material* m, const real* state) {
  if (material_is_liquid(m)) {
    return fluid_energy(m->constants, liquid_expansion(m, state));
  }
  return material_is_elastic(m) ? elastic_energy(m->kind, m->constants, MATERIAL_IS_RING(m), state)
                                : inelastic_energy(m->kind, m->constants, state);
}

MPM_INLINE real material_energy_per_mass(const material* m, const real* state) {
  return material_energy(m, state) / m->density;
}

MPM_INLINE material_report material_report_of(const material* m, const real* state) {
  return material_is_liquid(m) || material_is_elastic(m)
             ? material_report_none()
             : inelastic_report(m->kind, m->constants, state);
}

/* F - I. A liquid knows only its change of volume. */
MPM_INLINE matrix material_deformation(const material* m, const real* state) {
  if (!material_is_liquid(m)) {
    return solid_deformation(state);
  }
  matrix h = matrix_zero();
  FOR_AXES(a) {
    h.at[a][a] = real_expm1(real_log1p(state[0]) / S(MPM_DIM));
  }
  return h;
}

#endif
