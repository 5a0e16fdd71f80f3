/* One node's side of an MLS-MPM step: momentum becomes velocity, under gravity and the walls. */
#ifndef MPM_KERNELS_NODE_H
#define MPM_KERNELS_NODE_H

#include "kernels/clock.h"
#include "math/tensor.h"

/* A lighter node counts as empty: near underflow, momentum over mass is noise. */
#define NODE_LEAST_MASS 1e-30

/* What all nodes share in one step. */
typedef struct {
  scalar kick[MPM_DIM]; /* dt g */
  scalar cells[MPM_DIM];
  scalar speed_limit;
  scalar heavy_node;
} node_step;

typedef struct {
  real impulse[3];
  real moment[3];
} wall_load;

MPM_INLINE node_step node_step_for(const mpm_domain* domain, const mpm_clock* clock) {
  const double dt = clock->dt;
  node_step step;
  FOR_AXES(a) {
    step.kick[a] = S(dt * domain->gravity[a]);
    step.cells[a] = S(domain->cells[a]);
  }
  step.speed_limit = S(MPM_MOST_TRAVEL * domain->cell_size / dt);
  step.heavy_node = S(clock->heavy_node);
  return step;
}

MPM_INLINE vector node_velocity(const node_step* step, real mass, const vector* momentum) {
  const mask occupied = mass > S(NODE_LEAST_MASS);
  const real inverse_mass = S(1) / real_select(occupied, mass, real_splat(1));
  vector velocity;
  FOR_AXES(a) {
    velocity.at[a] =
        real_select(occupied, momentum->at[a] * inverse_mass + step->kick[a], real_splat(0));
  }
  return velocity;
}

/* Whether any node from `first` to `last` along the wall's axis is on or behind it. */
MPM_INLINE bool wall_reaches(const mpm_domain* domain, int wall, int first, int last) {
  return wall % 2 ? last >= MPM_FIRST_NODE + domain->cells[wall / 2] : first <= MPM_FIRST_NODE;
}

MPM_INLINE wall_load wall_load_zero(void) {
  const real zero = real_splat(0);
  const wall_load load = {{zero, zero, zero}, {zero, zero, zero}};
  return load;
}

/* A node on or behind the wall loses the velocity that points out of the box, and the wall takes
 * that momentum. `place` is in cells from the lower corner. */
MPM_INLINE void node_meet_wall(const node_step* step, int wall, const vector* place, real mass,
                               vector* velocity, wall_load* load) {
  const int axis = wall / 2;
  const real zero = real_splat(0);
  const real outward =
      wall % 2 ? real_select(place->at[axis] >= step->cells[axis],
                             real_max(velocity->at[axis], zero), zero)
               : real_select(place->at[axis] <= S(0), real_min(velocity->at[axis], zero), zero);
  velocity->at[axis] -= outward;

  const real impulse = mass * outward;
  load->impulse[axis] += impulse;
  FOR_AXES(b) {
    if (b != axis) {
      const real turning = (place->at[b] - S(0.5) * step->cells[b]) * impulse;
      load->moment[3 - axis - b] += (b + 1) % 3 == axis ? turning : -turning;
    }
  }
}

/* Holds the node to MPM_MOST_TRAVEL, and returns its speed squared: infinity if it has diverged. */
MPM_INLINE real node_limit_speed(const node_step* step, real mass, vector* velocity) {
  const real infinity = real_splat(S(INFINITY));
  const real limit_squared = real_splat(step->speed_limit * step->speed_limit);
  const mask sound = vector_dot(velocity, velocity) <
                     real_select(mass >= step->heavy_node, limit_squared, infinity);
  FOR_AXES(a) {
    velocity->at[a] = real_max(real_min(velocity->at[a], real_splat(step->speed_limit)),
                               real_splat(-step->speed_limit));
  }
  return real_select(sound, vector_dot(velocity, velocity), infinity);
}

#endif
