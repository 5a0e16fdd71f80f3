/* The layer of material that touches a collider. Not for SIMD.
 *
 * A surface lies between nodes, so the nodes before it are free to carry material into it. At a
 * wall particles sink until they fill those nodes' stencils. At a collider they may not, and would
 * pack against it. So the velocity that is left at the surface, beside the ghosts', counts as
 * strain of the particles there; and in return their stress pushes on the free nodes. The two are
 * transposes, as the boundary terms of Nitsche's method are. The ghosts take the reaction, and pass
 * it to the collider. */
#ifndef MPM_PHYSICS_CONTACT_NITSCHE_H
#define MPM_PHYSICS_CONTACT_NITSCHE_H

#include "physics/contact/cpic_state.h"
#include "physics/transfer/stencil.h"

/* The layer's depth, in cells. */
#define SQUEEZE_DEPTH 0.5
/* The most squeeze for each unit of weight on ghosts, which bounds the reaction on a light one. */
#define SQUEEZE_BY_WEIGHT 16.0

/* A ramp whose integral across the layer is 1. `parted` is the particle's weight on ghosts. */
MPM_INLINE scalar squeeze_share(const contact_marks* marks, scalar parted) {
  const scalar ramp = S(2 / SQUEEZE_DEPTH) * (1 - marks->distance / S(SQUEEZE_DEPTH));
  return real_min(ramp, S(SQUEEZE_BY_WEIGHT) * parted);
}

MPM_INLINE bool is_squeezed(const contact_marks* marks) {
  return marks->parted && marks->distance < S(SQUEEZE_DEPTH);
}

MPM_INLINE scalar along_normal(const matrix* tensor, const vector* normal) {
  scalar sum = 0;
  FOR_AXES(a) {
    FOR_AXES(b) {
      sum += normal->at[a] * tensor->at[a][b] * normal->at[b];
    }
  }
  return sum;
}

/* Sets the squeeze of whole sums. `ghosts` is the sum of the ghosts' velocities, by weight. */
MPM_INLINE void squeeze_gather(const contact_marks* marks, const vector* offset,
                               const vector* ghosts, scalar parted, stencil_sums* sums) {
  const vector* normal = &marks->normal;
  const scalar own = vector_dot(&sums->velocity.centre, normal);
  const scalar gradient = INVERSE_INERTIA * (along_normal(&sums->velocity.slope, normal) -
                                             own * vector_dot(offset, normal));
  const scalar at_surface = own - marks->distance * gradient;
  const scalar of_ghosts = vector_dot(ghosts, normal) / real_max(parted, S(1e-20));
  sums->squeeze = squeeze_share(marks, parted) * (at_surface - of_ghosts);
  sums->normal = *normal;
}

/* Adds the push to a particle's momentum. Returns the speed, against the normal, that its mass on
 * the ghosts must gain. Only a surface that `holds` can pull. */
MPM_INLINE scalar squeeze_scatter(const contact_marks* marks, bool holds, const particle* p,
                                  stencil_field* momentum) {
  if (!is_squeezed(marks) || !(p->mass > 0)) {
    return 0;
  }
  const vector* normal = &marks->normal;

  scalar parted = S(1e-20);
  for (uint32_t left = marks->parted; left; left &= left - 1) {
    parted += stencil_weight_at(&p->offset, lowest_bit(left));
  }
  /* What the momentum's slope has besides the velocity's is from the stress. */
  const scalar stress =
      along_normal(&momentum->slope, normal) - p->mass * along_normal(&p->affine, normal);
  const scalar push =
      squeeze_share(marks, parted) * (holds ? stress : real_max(stress, 0)) / INVERSE_INERTIA;
  const scalar lean = INVERSE_INERTIA * marks->distance * push;
  FOR_AXES(a) {
    momentum->centre.at[a] += (push + lean * vector_dot(&p->offset, normal)) * normal->at[a];
    FOR_AXES(b) {
      momentum->slope.at[a][b] -= lean * normal->at[a] * normal->at[b];
    }
  }
  return push / p->mass / parted;
}

#endif
