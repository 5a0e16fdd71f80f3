/* The layer of material that touches a collider. Not for SIMD.
 *
 * A surface lies between nodes, so the nodes before it are free to carry material into it. At a
 * wall particles sink until they fill those nodes' stencils. At a collider they may not, and would
 * pack against it. So the velocity that is left at the surface, beside the split nodes', counts as
 * strain of the particles there; and in return their stress pushes on the free nodes. The two are
 * transposes, as the boundary terms of Nitsche's method are. The split nodes take the reaction, and
 * pass it to the collider. */
#ifndef MPM_PHYSICS_CONTACT_NITSCHE_H
#define MPM_PHYSICS_CONTACT_NITSCHE_H

#include "physics/contact/cpic_state.h"
#include "physics/transfer/stencil.h"

/* The layer's depth, in cells. */
#define BOUNDARY_LAYER_DEPTH 0.5
/* The largest boundary strain for each unit of weight on split nodes, which bounds the reaction on
 * a light one. */
#define NITSCHE_MAX_BY_WEIGHT 16.0

/* A ramp whose integral across the layer is 1. `incompatible` is the particle's weight on split
 * nodes. */
MPM_INLINE scalar nitsche_weight(const cpic_state* cpic, scalar incompatible) {
  const scalar ramp = S(2 / BOUNDARY_LAYER_DEPTH) * (1 - cpic->distance / S(BOUNDARY_LAYER_DEPTH));
  return real_min(ramp, S(NITSCHE_MAX_BY_WEIGHT) * incompatible);
}

MPM_INLINE bool in_boundary_layer(const cpic_state* cpic) {
  return cpic->incompatible && cpic->distance < S(BOUNDARY_LAYER_DEPTH);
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

/* Sets the boundary strain of whole sums. `split_nodes` is the sum of the split nodes' velocities,
 * by weight. */
MPM_INLINE void nitsche_gather(const cpic_state* cpic, const vector* offset,
                               const vector* split_nodes, scalar incompatible, stencil_sums* sums) {
  const vector* normal = &cpic->normal;
  const scalar own = vector_dot(&sums->velocity.centre, normal);
  const scalar gradient = INVERSE_INERTIA * (along_normal(&sums->velocity.slope, normal) -
                                             own * vector_dot(offset, normal));
  const scalar at_surface = own - cpic->distance * gradient;
  const scalar of_split_nodes = vector_dot(split_nodes, normal) / real_max(incompatible, S(1e-20));
  sums->boundary_strain = nitsche_weight(cpic, incompatible) * (at_surface - of_split_nodes);
  sums->normal = *normal;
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
 * the split nodes must gain. */
MPM_INLINE scalar nitsche_scatter(const cpic_state* cpic, const particle* p,
                                  stencil_field* momentum) {
  if (!in_boundary_layer(cpic) || !(p->mass > 0)) {
    return 0;
  }
  const vector* normal = &cpic->normal;
  const bool holds = cpic->behind & CPIC_HOLDS;
  scalar incompatible = S(1e-20);
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    incompatible += stencil_weight_at(&p->offset, lowest_bit(left));
  }
  /* What the momentum's slope has besides the velocity's is from the stress. */
  const scalar stress =
      along_normal(&momentum->slope, normal) - p->mass * along_normal(&p->affine, normal);
  const scalar push =
      nitsche_weight(cpic, incompatible) * (holds ? stress : real_max(stress, 0)) / INVERSE_INERTIA;
  const scalar lean = INVERSE_INERTIA * cpic->distance * push;
  FOR_AXES(a) {
    momentum->centre.at[a] += (push + lean * vector_dot(&p->offset, normal)) * normal->at[a];
    FOR_AXES(b) {
      momentum->slope.at[a][b] -= lean * normal->at[a] * normal->at[b];
    }
  }
  return push / p->mass / incompatible;
}

#endif
