/* What a wall or a collider does to a node, and the load that it takes in return. */
#ifndef MPM_PHYSICS_BOUNDARY_FRICTION_H
#define MPM_PHYSICS_BOUNDARY_FRICTION_H

#include "math/tensor.h"
#include "model/domain.h"

/* An mpm_load in the working precision. */
typedef struct {
  real impulse[3];
  real moment[3];
} surface_load;

MPM_INLINE surface_load surface_load_zero(void) {
  const real zero = real_splat(0);
  const surface_load load = {{zero, zero, zero}, {zero, zero, zero}};
  return load;
}

/* The surface takes velocity `lost` from a mass that is at `arm` from its centre. */
MPM_INLINE void surface_load_add(surface_load* load, const vector* arm, real mass,
                                 const vector* lost) {
  FOR_AXES(a) {
    const real impulse = mass * lost->at[a];
    load->impulse[a] += impulse;
    FOR_AXES(b) {
      if (b != a) {
        load->moment[3 - a - b] += (b + 1) % 3 == a ? arm->at[b] * impulse : -arm->at[b] * impulse;
      }
    }
  }
}

/* The part of a velocity, relative to the surface, that contact takes away. The unit normal points
 * to the material's side. */
MPM_INLINE vector contact_loss(int contact, scalar friction, const vector* normal,
                               const vector* velocity) {
  if (contact == MPM_STICK) {
    return *velocity;
  }
  const real leaving = vector_dot(velocity, normal);
  const real approach = real_min(leaving, real_splat(0));
  vector lost;
  vector sliding;
  FOR_AXES(a) {
    lost.at[a] = (contact == MPM_SLIP ? leaving : approach) * normal->at[a];
    sliding.at[a] = velocity->at[a] - leaving * normal->at[a];
  }
  if (friction > 0) {
    const real speed = real_max(real_sqrt(vector_dot(&sliding, &sliding)), real_splat(S(1e-30)));
    const real braked = real_min(-friction * approach, speed) / speed;
    FOR_AXES(a) {
      lost.at[a] += braked * sliding.at[a];
    }
  }
  return lost;
}

#endif
