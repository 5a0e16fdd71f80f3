/* Calls a material's own functions by its kind. All lanes of a `real` share one material. */
#ifndef MPM_MATERIALS_MATERIAL_H
#define MPM_MATERIALS_MATERIAL_H

#include "materials/fluid.h"

/* An mpm_material in the working precision. */
typedef struct {
  int kind;
  scalar parameters[MPM_MATERIAL_PARAMETERS];
} material;

MPM_INLINE material material_from(const mpm_material* given) {
  material m;
  m.kind = (int)given->kind;
  MPM_UNROLL
  for (int i = 0; i < MPM_MATERIAL_PARAMETERS; i++) {
    m.parameters[i] = S(given->parameters[i]);
  }
  return m;
}

MPM_INLINE void material_copy_state(real* to, const real* from) {
  MPM_UNROLL
  for (int i = 0; i < MPM_MATERIAL_STATE; i++) {
    to[i] = from[i];
  }
}

/* The kind was checked when the body was made, and saying so lets the compiler drop the test. */
#define MATERIAL_SWITCH(m, entry)                                                                  \
  switch ((m)->kind) {                                                                             \
    MPM_MATERIALS(entry)                                                                           \
  default:                                                                                         \
    __builtin_unreachable();                                                                       \
  }

/* Advances the state by a step's strain, which is dt times the velocity gradient. */
MPM_INLINE void material_deform(const material* m, const matrix* strain, real* state) {
#define MATERIAL_DEFORM(kind, prefix)                                                              \
  case kind:                                                                                       \
    prefix##_deform(m->parameters, strain, state);                                                 \
    break;
  MATERIAL_SWITCH(m, MATERIAL_DEFORM)
}

/* Kirchhoff stress: J times the Cauchy stress. */
MPM_INLINE symmetric material_stress(const material* m, const real* state) {
#define MATERIAL_STRESS(kind, prefix)                                                              \
  case kind:                                                                                       \
    return prefix##_stress(m->parameters, state);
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
