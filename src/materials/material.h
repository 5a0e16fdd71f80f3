/* Calls a material's own functions by its kind. All lanes of a `real` share one material. */
#ifndef MPM_MATERIALS_MATERIAL_H
#define MPM_MATERIALS_MATERIAL_H

#include "materials/fluid.h"
#include "materials/jelly.h"
#include "materials/water.h"

/* An mpm_substance in the working precision. */
typedef struct {
  int kind;
  scalar parameters[MPM_MATERIAL_PARAMETERS];
  scalar per_cell, fill_per_mass;
} material;

MPM_INLINE material material_from(const mpm_substance* given) {
  material m;
  m.kind = (int)given->material.kind;
  MPM_UNROLL
  for (int i = 0; i < MPM_MATERIAL_PARAMETERS; i++) {
    m.parameters[i] = S(given->material.parameters[i]);
  }
  m.per_cell = S(given->per_cell);
  m.fill_per_mass = S(given->fill_per_mass);
  return m;
}

/* The kind was checked when the body was made, and saying so lets the compiler drop the test. */
#define MATERIAL_SWITCH(m, entry)                                                                  \
  switch ((m)->kind) {                                                                             \
    MPM_MATERIALS(entry)                                                                           \
  default:                                                                                         \
    __builtin_unreachable();                                                                       \
  }

/* Advances the state by a step's strain, which is dt times the velocity gradient. The fill is
 * the density around the particle over the density at rest. */
MPM_INLINE void material_deform(const material* m, const matrix* strain, real fill, real* state) {
#define MATERIAL_DEFORM(kind, prefix)                                                              \
  case kind:                                                                                       \
    prefix##_deform(m->parameters, strain, fill, state);                                           \
    break;
  MATERIAL_SWITCH(m, MATERIAL_DEFORM)
}

/* Kirchhoff stress: J times the Cauchy stress. `affine` is the velocity gradient times dx. */
MPM_INLINE symmetric material_stress(const material* m, const real* state, const matrix* affine) {
#define MATERIAL_STRESS(kind, prefix)                                                              \
  case kind:                                                                                       \
    return prefix##_stress(m->parameters, state, matrix_scaled(affine, m->per_cell));
  MATERIAL_SWITCH(m, MATERIAL_STRESS)
}

MPM_INLINE real material_volume_ratio(const material* m, const real* state) {
#define MATERIAL_VOLUME_RATIO(kind, prefix)                                                        \
  case kind:                                                                                       \
    return prefix##_volume_ratio(state);
  MATERIAL_SWITCH(m, MATERIAL_VOLUME_RATIO)
}

/* Strain energy in a unit of initial volume. */
MPM_INLINE real material_energy(const material* m, const real* state) {
#define MATERIAL_ENERGY(kind, prefix)                                                              \
  case kind:                                                                                       \
    return prefix##_energy(m->parameters, state);
  MATERIAL_SWITCH(m, MATERIAL_ENERGY)
}

#endif
