/* Leaving a solid's light nodes out of its stress.
 *
 * A node that only the tail of one particle's weights reaches is free to move until that particle
 * has no stress. As the surface crosses the grid each particle in it would shed its stress so, and
 * a bent part would creep, lose its energy and spring back too far.
 *
 * So, as with the extended B-splines of Hollig et al. 2001, such a node is no degree of freedom.
 * Through a hold a particle's velocity and gradient are the moving least squares fit to its other
 * nodes, and its forces go to those by the transpose of that fit. The light nodes coast, and what
 * their mass should have gained meanwhile is taken from the others a substep late, so momentum is
 * kept. */
#ifndef MPM_PHYSICS_TRANSFER_LIGHT_NODES_H
#define MPM_PHYSICS_TRANSFER_LIGHT_NODES_H

#include "physics/transfer/hold.h"

/* One this deep in its body has no light node that matters. One in so little material is a loose
 * grain, whose nodes all are light. */
#define LIGHT_NODES_MAX_DEPTH 0.97
#define LIGHT_NODES_MIN_DEPTH 0.2

/* Over a particle's light nodes, with d from the particle to each. */
typedef struct {
  real weight;
  vector first;  /* w d */
  matrix second; /* w d d^T */
  vector velocity;
  matrix moment; /* w u d^T */
  real f_bar;
} light_sums;

MPM_INLINE light_sums light_sums_zero(void) {
  const light_sums none = {real_splat(0),   vector_splat(0), matrix_zero(),
                           vector_splat(0), matrix_zero(),   real_splat(0)};
  return none;
}

/* Of the nodes that are left. */
typedef struct {
  real inverse_weight;
  vector centroid;
  matrix inverse_inertia; /* about that */
} node_fit;

/* The field has a bit for each node of the stencil, as whole numbers; and then by how much the
 * fitted velocity was last ahead of that of all the nodes. It is 0 between holds. */
enum { LIGHT_NODES_LEAD = MPM_DIM - 1 };

MPM_INLINE state_view light_nodes_in(const material* m, state_view state) {
  const state_view field = {state_at(state, m->field_at[MPM_LIGHT_NODES]), state.stride};
  return field;
}

MPM_INLINE void light_nodes_clear(state_view field) {
  for (int n = 0; n < LIGHT_NODES_LEAD + MPM_DIM; n++) {
    *state_at(field, n) = real_splat(0);
  }
}

/* Of a ring, or else 1. */
MPM_INLINE real radius_at(const nearby_walls* walls, const vector* from_node) {
  return MPM_DIM == 2 && walls->axisymmetric ? walls->radius + from_node->at[0] : real_splat(1);
}

/* They are found in a hold's first substep, when the nodes have their volume fractions. */
MPM_INLINE mask may_have_light_nodes(const hold_step* step, state_view field, real volume_fraction,
                                     real radius) {
  return step->substep == 1 ? (volume_fraction < S(LIGHT_NODES_MAX_DEPTH) * radius) &
                                  (volume_fraction > S(LIGHT_NODES_MIN_DEPTH) * radius)
                            : *field.first + *state_at(field, MPM_DIM - 2) > S(0);
}

MPM_INLINE matrix inertia_without(const light_sums* light) {
  const real inverse_weight = S(1) / (S(1) - light->weight);
  matrix inertia;
  FOR_AXES(a) {
    FOR_AXES(b) {
      inertia.at[a][b] = S(a == b ? 1.0 / INVERSE_INERTIA : 0) - light->second.at[a][b] -
                         inverse_weight * light->first.at[a] * light->first.at[b];
    }
  }
  return inertia;
}

MPM_INLINE node_fit node_fit_without(const light_sums* light) {
  const matrix inertia = inertia_without(light);
  node_fit fit;
  fit.inverse_weight = S(1) / (S(1) - light->weight);
  fit.inverse_inertia = matrix_inverse(&inertia);
  FOR_AXES(a) {
    fit.centroid.at[a] = -fit.inverse_weight * light->first.at[a];
  }
  return fit;
}

/* The linear field, about the particle, that has this sum and this moment over those nodes. */
MPM_INLINE stencil_field node_fit_solve(const node_fit* fit, const vector* sum, matrix moment) {
  FOR_AXES(a) {
    FOR_AXES(b) {
      moment.at[a][b] -= sum->at[a] * fit->centroid.at[b];
    }
  }
  stencil_field field;
  field.slope = matrix_product(&moment, &fit->inverse_inertia);
  FOR_AXES(a) {
    field.centre.at[a] = fit->inverse_weight * sum->at[a];
    FOR_AXES(b) {
      field.centre.at[a] -= field.slope.at[a][b] * fit->centroid.at[b];
    }
  }
  return field;
}

/* Makes the sums those of the fit. Returns the velocity that the particle owes: what the fit has
 * gained on the nodes since the last gather. */
MPM_INLINE vector light_nodes_gather(const hold_step* step, const light_sums* light,
                                     const node_fit* fit, const vector* offset, state_view field,
                                     stencil_sums* sums) {
  stencil_field* velocity = &sums->velocity;
  vector sum;
  matrix moment;
  FOR_AXES(a) {
    sum.at[a] = velocity->centre.at[a] - light->velocity.at[a];
    FOR_AXES(b) {
      moment.at[a][b] = velocity->slope.at[a][b] - velocity->centre.at[a] * offset->at[b] -
                        light->moment.at[a][b];
    }
  }
  const stencil_field fitted = node_fit_solve(fit, &sum, moment);
  vector owed;
  FOR_AXES(a) {
    real* last = state_at(field, LIGHT_NODES_LEAD + a);
    const real lead = fitted.centre.at[a] - velocity->centre.at[a];
    const real due = step->substep == 1 ? real_splat(0) : lead - *last;
    /* A hold's last scatter pays for its own step too, or the remainder would gather that, hold by
     * hold. */
    const real ahead = S(step->closing) * due;
    *last = lead + ahead;
    /* The search for rest wants their whole weight, of which its drag would bear a part. */
    owed.at[a] = step->relaxing ? -step->fall[a] * light->weight : due + ahead;
    velocity->centre.at[a] = fitted.centre.at[a];
    FOR_AXES(b) {
      velocity->slope.at[a][b] =
          S(1.0 / INVERSE_INERTIA) * fitted.slope.at[a][b] + fitted.centre.at[a] * offset->at[b];
    }
  }
  if (step->substep != 1) {
    sums->volume_fraction = fit->inverse_weight * (sums->volume_fraction - light->f_bar);
  }
  return owed;
}

/* After the gather that ends a hold, when no scatter is left to pay by. */
MPM_INLINE void light_nodes_end_hold(const vector* owed, state_view field, particle* p) {
  FOR_AXES(a) {
    p->velocity.at[a] -= owed->at[a];
  }
  light_nodes_clear(field);
}

/* Makes an impulse one with the same resultant and moment on the nodes that are left, less what is
 * owed. */
MPM_INLINE void light_nodes_scatter(const node_fit* fit, const vector* owed, real mass,
                                    const vector* offset, stencil_field* impulse) {
  vector sum;
  FOR_AXES(a) {
    sum.at[a] = impulse->centre.at[a] - mass * owed->at[a];
    FOR_AXES(b) {
      sum.at[a] += impulse->slope.at[a][b] * offset->at[b];
    }
  }
  *impulse = node_fit_solve(fit, &sum, matrix_scaled(&impulse->slope, S(1.0 / INVERSE_INERTIA)));
  FOR_AXES(a) {
    FOR_AXES(b) {
      impulse->centre.at[a] -= impulse->slope.at[a][b] * offset->at[b];
    }
  }
}

#endif
