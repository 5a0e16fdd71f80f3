/* Solids whose whole state is F. Each defines _response and _energy, of h = F - I. */
#ifndef MPM_PHYSICS_MATERIALS_ELASTIC_H
#define MPM_PHYSICS_MATERIALS_ELASTIC_H

#include "physics/materials/jelly.h"
#include "physics/materials/rubber.h"

/* No entry of F - I passes this. Particles part long before, and it keeps torn material finite. */
#define ELASTIC_MAX_STRETCH 8

MPM_OUT_OF_LINE response elastic_response(int kind, const scalar* constants, const real* state) {
  const matrix h = solid_deformation(state);
#define ELASTIC_RESPONSE(kind, prefix)                                                             \
  case kind:                                                                                       \
    return prefix##_response(constants, &h);
  MATERIAL_SWITCH(kind, MPM_ELASTIC_SOLIDS(ELASTIC_RESPONSE))
}

MPM_OUT_OF_LINE response elastic_deform(int kind, const scalar* constants, const matrix* strain,
                                        real* state) {
  solid_deform(strain, ELASTIC_MAX_STRETCH, state);
  return elastic_response(kind, constants, state);
}

MPM_INLINE real elastic_volume_ratio(const real* state) {
  const matrix h = solid_deformation(state);
  return real_max(S(1) + expansion_of(&h), real_splat(S(SOLID_MIN_VOLUME_RATIO)));
}

MPM_INLINE real elastic_energy(int kind, const scalar* constants, const real* state) {
  const matrix h = solid_deformation(state);
#define ELASTIC_ENERGY(kind, prefix)                                                               \
  case kind:                                                                                       \
    return prefix##_energy(constants, &h);
  MATERIAL_SWITCH(kind, MPM_ELASTIC_SOLIDS(ELASTIC_ENERGY))
}

#endif
