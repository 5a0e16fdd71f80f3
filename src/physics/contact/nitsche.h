/* The boundary layer for one particle, whose split nodes may be of several surfaces. Not for SIMD.
 */
#ifndef MPM_PHYSICS_CONTACT_NITSCHE_H
#define MPM_PHYSICS_CONTACT_NITSCHE_H

#include "physics/contact/boundary_layer.h"
#include "physics/contact/cpic_state.h"
#include "physics/transfer/stencil.h"

/* In cells: in a slot, a split node that is further in front of a particle is the other side's. */
#define SLOT_OWN_SIDE 0.25

/* From a particle to node n. */
MPM_INLINE vector step_to_node(const vector* offset, int n) {
  vector step;
  FOR_AXES(a) {
    step.at[a] = stencil_steps(n).at[a] - offset->at[a];
  }
  return step;
}

/* Whether split node n is of the particle's nearest surface. */
MPM_INLINE bool cpic_faces(const cpic_state* cpic, const vector* offset, int n) {
  if (!(cpic->behind & CPIC_IN_SLOT)) {
    return true;
  }
  const vector to_node = step_to_node(offset, n);
  return vector_dot(&cpic->normal, &to_node) < S(SLOT_OWN_SIDE);
}

MPM_INLINE bool in_boundary_layer(const cpic_state* cpic) {
  return cpic->incompatible && cpic->distance < layer_depth(cpic->behind & CPIC_LIQUID);
}

MPM_INLINE bool layer_is_limited(const cpic_state* cpic, const material* m) {
  return (cpic->behind & (CPIC_HELD | CPIC_HOLDS)) == CPIC_HELD && material_bears_tension(m);
}

MPM_INLINE layer_particle layer_particle_of(const cpic_state* cpic, scalar split_weight) {
  const layer_particle own = {cpic->normal, cpic->distance, cpic->retraction, split_weight,
                              (cpic->behind & CPIC_LIQUID) != 0};
  return own;
}

/* The sums hold the boundary strain of one plane. This moves it into the velocity's gradient. */
MPM_INLINE void nitsche_make_room(stencil_sums* sums) {
  FOR_AXES(a) {
    FOR_AXES(b) {
      sums->velocity.slope.at[a][b] +=
          sums->boundary_strain / INVERSE_INERTIA * sums->normal.at[a] * sums->normal.at[b];
    }
  }
  sums->boundary_strain = 0;
}

/* Adds the push to a particle's momentum. Returns the speed, against the normal, that its mass on
 * the split nodes that face it must gain. `split_weight` is its weight on those. */
MPM_INLINE scalar nitsche_scatter(const cpic_state* cpic, scalar split_weight, const particle* p,
                                  stencil_field* momentum) {
  if (!in_boundary_layer(cpic) || !(p->mass > 0)) {
    return 0;
  }
  const vector* normal = &cpic->normal;
  const bool holds = cpic->behind & CPIC_HOLDS;
  /* A substep scatters only stress. Classic's slope also has the velocity's. */
  const scalar stress = along_normal(&momentum->slope, normal) -
                        (cpic->behind & CPIC_HELD ? 0 : p->mass * along_normal(&p->affine, normal));
  const layer_particle own = layer_particle_of(cpic, split_weight);
  const scalar push = layer_push(&own, &p->offset, holds ? stress : real_max(stress, 0), momentum);
  return push / p->mass / split_weight;
}

#endif
