/* The layer of material that touches a collider.
 *
 * A surface lies between nodes, so the nodes before it are free to carry material into it. At a
 * wall particles sink until they fill those nodes' stencils. At a collider they may not, and would
 * pack against it. So the velocity that is left at the surface, beside the split nodes', counts as
 * strain of the particles there; and in return their stress pushes on the free nodes. The two are
 * transposes, as the boundary terms of Nitsche's method are. The split nodes take the reaction, and
 * pass it to the collider. */
#ifndef MPM_PHYSICS_CONTACT_BOUNDARY_LAYER_H
#define MPM_PHYSICS_CONTACT_BOUNDARY_LAYER_H

#include "physics/transfer/particle.h"

/* The layer's depth in cells, and that of a held liquid's. */
#define BOUNDARY_LAYER_DEPTH 0.5
#define LIQUID_LAYER_DEPTH 0.75
/* A liquid's kinematic viscosity in the layer, over dx sqrt(pressure / density). */
#define LAYER_VISCOSITY 0.5
/* Its greatest stress, over the pressure. That is about the push's own error, and spares a fast
 * flow. */
#define LAYER_MAX_SHEAR 0.03
/* Half the most that it takes off a lone particle's rate of shear in a step. */
#define LAYER_MAX_DRAG 0.25
/* The largest boundary strain for each unit of weight on split nodes, which bounds the reaction on
 * a light one. */
#define NITSCHE_MAX_BY_WEIGHT 16.0
/* The most that the boundary strain of layer_limit adds to a compression in a step. At 1 a few
 * scenes in a thousand still gain energy. */
#define LAYER_MAX_GROWTH 0.5

/* A particle that is in the layer. */
typedef struct {
  vector normal;
  real distance, retraction; /* as its cpic_state's */
  real split_weight;         /* its weight on the split nodes that face it */
  bool liquid;               /* and held */
} layer_particle;

MPM_INLINE scalar layer_depth(bool liquid) {
  return S(liquid ? LIQUID_LAYER_DEPTH : BOUNDARY_LAYER_DEPTH);
}

/* A ramp whose integral across the layer is 1. A held liquid's is level within a quarter of a cell,
 * so that it still is when the voxels keep particles out of that. */
MPM_INLINE real layer_weight(const layer_particle* own) {
  const real ramp =
      own->liquid ? real_min(4 * (S(LIQUID_LAYER_DEPTH) - own->distance), real_splat(2))
                  : S(2 / BOUNDARY_LAYER_DEPTH) * (1 - own->distance / S(BOUNDARY_LAYER_DEPTH));
  return real_min((1 - own->retraction) * ramp, S(NITSCHE_MAX_BY_WEIGHT) * own->split_weight);
}

MPM_INLINE real along_normal(const matrix* tensor, const vector* normal) {
  real sum = real_splat(0);
  FOR_AXES(a) {
    FOR_AXES(b) {
      sum += normal->at[a] * tensor->at[a][b] * normal->at[b];
    }
  }
  return sum;
}

/* Sets the boundary strain of whole sums. `split_nodes` is the sum of the split nodes' velocities,
 * by weight. Returns the speed along the normal that is left at the surface. */
MPM_INLINE real layer_gather(const layer_particle* own, const vector* offset,
                             const vector* split_nodes, stencil_sums* sums) {
  const vector* normal = &own->normal;
  const real speed = vector_dot(&sums->velocity.centre, normal);
  const real gradient = INVERSE_INERTIA * (along_normal(&sums->velocity.slope, normal) -
                                           speed * vector_dot(offset, normal));
  const real at_surface = speed - own->distance * gradient;
  const real of_split_nodes =
      vector_dot(split_nodes, normal) / real_max(own->split_weight, real_splat(S(1e-20)));
  sums->boundary_strain = layer_weight(own) * (at_surface - of_split_nodes);
  sums->normal = *normal;
  return at_surface;
}

/* The boundary strain that would undo a particle's compression in a step, from the `stress` that
 * layer_push takes. `rate` is the step over dx. */
MPM_INLINE real layer_relief(const material* m, real mass, scalar rate, real stress) {
  const scalar cfl = rate * m->impedance / m->density;
  return stress / real_max(INVERSE_INERTIA * cfl * cfl * mass, real_splat(S(1e-30)));
}

/* A Separate surface cannot pull, so a boundary strain that put material in tension would give it
 * energy for no work. It may only relieve what the step's own strain leaves of the compression. And
 * split nodes that have left the surface are too light for the layer's stiffness, so beyond
 * `pressing`, the strain against the surface itself, it may add only in proportion to the
 * compression. Where material bears no tension, neither can happen. */
MPM_INLINE void layer_limit(const material* m, const vector* offset, real relief, real pressing,
                            stencil_sums* sums) {
  const stencil_field* v = &sums->velocity;
  const vector* normal = &sums->normal;
  const real across =
      along_normal(&v->slope, normal) - vector_dot(&v->centre, normal) * vector_dot(offset, normal);
  const real lateral = matrix_trace(&v->slope) - vector_dot(&v->centre, offset) - across;
  const scalar shear = material_is_liquid(m) ? 0 : m->constants[MPM_MU];
  const scalar coupling = 1 - 2 * (shear / m->impedance) * (m->density / m->impedance);
  const real left = relief - INVERSE_INERTIA * (across + coupling * lateral);
  sums->boundary_strain =
      real_max(real_min(sums->boundary_strain, real_positive_part(left)),
               real_min(pressing, -S(LAYER_MAX_GROWTH) * real_positive_part(relief)));
}

/* Adds to a particle's momentum the push of `stress`, which is that part of its slope along the
 * normal. Returns the push, which the split nodes must take back. */
MPM_INLINE real layer_push(const layer_particle* own, const vector* offset, real stress,
                           stencil_field* momentum) {
  const vector* normal = &own->normal;
  const real push = layer_weight(own) * stress / INVERSE_INERTIA;
  const real lean = INVERSE_INERTIA * own->distance * push;
  FOR_AXES(a) {
    momentum->centre.at[a] += (push + lean * vector_dot(offset, normal)) * normal->at[a];
    FOR_AXES(b) {
      momentum->slope.at[a][b] -= lean * normal->at[a] * normal->at[b];
    }
  }
  return push;
}

/* The layer's push grows as its particles near the surface, and a liquid has no stiffness in shear
 * to answer that with. Its rows would buckle at a rate of about sqrt(pressure / density) / dx, and
 * stir it all. This viscosity damps them as fast. It is within the layer, so the surface feels no
 * drag. `rate` is the step over dx. */
MPM_INLINE void layer_stabilize(const particle* p, real rate, stencil_field* impulse) {
  const real inertia = INVERSE_INERTIA * rate * p->mass;
  const real pressed = real_positive_part(matrix_trace(&impulse->slope)) / MPM_DIM;
  matrix shear;
  FOR_AXES(a) {
    FOR_AXES(b) {
      shear.at[a][b] = p->affine.at[a][b] + p->affine.at[b][a] -
                       S(a == b) * S(2.0 / MPM_DIM) * matrix_trace(&p->affine);
    }
  }
  const real most =
      S(LAYER_MAX_SHEAR) * pressed / real_sqrt(S(0.5) * matrix_norm_squared(&shear) + S(1e-30));
  const real drag = real_min(S(LAYER_VISCOSITY) * real_sqrt(pressed * inertia),
                             real_min(most, S(LAYER_MAX_DRAG) * p->mass));
  FOR_AXES(a) {
    FOR_AXES(b) {
      impulse->slope.at[a][b] -= drag * shear.at[a][b];
      impulse->centre.at[a] += drag * shear.at[a][b] * p->offset.at[b];
    }
  }
}

#endif
