/* One node's side of an MLS-MPM step: momentum becomes velocity, under gravity and the walls. */
#ifndef MPM_PHYSICS_TRANSFER_NODE_H
#define MPM_PHYSICS_TRANSFER_NODE_H

#include "physics/block.h"
#include "physics/boundary/friction.h"
#include "physics/clock.h"

/* A lighter node counts as empty: near underflow, momentum over mass is noise. */
#define NODE_MIN_MASS 1e-30

/* What all nodes share in one step. */
typedef struct {
  scalar kick[MPM_DIM]; /* dt g */
  scalar cells[MPM_DIM];
  int walls[2 * MPM_DIM];
  scalar friction;
  scalar speed_limit;
  scalar heavy_node;
} node_step;

/* Over some nodes. */
typedef struct {
  real top_speed_squared; /* infinity if one has diverged */
  real mass;
  surface_load walls[2 * MPM_DIM];
} node_tally;

MPM_INLINE node_step node_step_for(const mpm_domain* domain, const mpm_clock* clock) {
  const double dt = clock->dt;
  node_step step;
  FOR_AXES(a) {
    step.kick[a] = S(dt * domain->gravity[a]);
    step.cells[a] = S(domain->cells[a]);
  }
  FOR_WALLS(wall) {
    step.walls[wall] = domain->walls[wall];
  }
  step.friction = S(domain->wall_friction);
  step.speed_limit = S(MPM_MAX_TRAVEL * domain->cell_size / dt);
  step.heavy_node = S(clock->heavy_node);
  return step;
}

MPM_INLINE node_tally node_tally_zero(void) {
  node_tally tally;
  tally.top_speed_squared = tally.mass = real_splat(0);
  FOR_WALLS(wall) {
    tally.walls[wall] = surface_load_zero();
  }
  return tally;
}

MPM_INLINE vector node_velocity(const node_step* step, real mass, const vector* momentum) {
  const mask occupied = mass > S(NODE_MIN_MASS);
  const real inverse_mass = S(1) / real_select(occupied, mass, real_splat(1));
  vector velocity;
  FOR_AXES(a) {
    velocity.at[a] =
        real_select(occupied, momentum->at[a] * inverse_mass + step->kick[a], real_splat(0));
  }
  return velocity;
}

/* Bit w is set if a node of the block is on or behind wall w, and that is not open. */
MPM_INLINE unsigned walls_reached(const mpm_domain* domain, const coordinates* block) {
  unsigned walls = 0;
  FOR_WALLS(wall) {
    const int first = block->at[wall / 2] * BLOCK_SIDE - MPM_FIRST_NODE;
    const bool reached = wall % 2 ? first + BLOCK_SIDE > domain->cells[wall / 2] : first <= 0;
    walls |= (unsigned)(reached && domain->walls[wall] != MPM_OPEN) << wall;
  }
  return walls;
}

/* Contact, for a node on or behind the wall. `place` is in cells from the lower corner. */
MPM_INLINE void node_meet_wall(const node_step* step, int wall, const vector* place, real mass,
                               vector* velocity, surface_load* load) {
  const int axis = wall / 2;
  const mask touching = wall % 2 ? place->at[axis] >= step->cells[axis] : place->at[axis] <= S(0);
  vector normal = vector_splat(0);
  normal.at[axis] = real_splat(wall % 2 ? -1 : 1);
  vector lost = contact_loss(step->walls[wall], step->friction, &normal, velocity);
  vector arm;
  FOR_AXES(a) {
    lost.at[a] = real_select(touching, lost.at[a], real_splat(0));
    velocity->at[a] -= lost.at[a];
    arm.at[a] = place->at[a] - (a == axis ? S(wall % 2) : S(0.5)) * step->cells[a];
  }
  surface_load_add(load, &arm, mass, &lost);
}

/* The walls that walls_reached gave. */
MPM_INLINE void node_meet_walls(const node_step* step, unsigned walls, const vector* place,
                                real mass, vector* velocity, node_tally* tally) {
  FOR_WALLS(wall) {
    if (walls >> wall & 1) {
      node_meet_wall(step, wall, place, mass, velocity, &tally->walls[wall]);
    }
  }
}

/* Holds the node to MPM_MAX_TRAVEL, and counts it. */
MPM_INLINE void node_finish(const node_step* step, real mass, vector* velocity, node_tally* tally) {
  const real infinity = real_splat(S(INFINITY));
  const real limit_squared = real_splat(step->speed_limit * step->speed_limit);
  const mask sound = vector_dot(velocity, velocity) <
                     real_select(mass >= step->heavy_node, limit_squared, infinity);
  FOR_AXES(a) {
    velocity->at[a] = real_max(real_min(velocity->at[a], real_splat(step->speed_limit)),
                               real_splat(-step->speed_limit));
  }
  tally->top_speed_squared = real_max(tally->top_speed_squared,
                                      real_select(sound, vector_dot(velocity, velocity), infinity));
  tally->mass += mass;
}

/* Takes a node's numbers from those that the scatter left to those that the gather takes. `walls`
 * is from walls_reached, and if there are none `place` is not read. */
MPM_INLINE void node_update(const node_step* step, unsigned walls, const vector* place,
                            real volume_fraction, real numbers[NODE_NUMBERS], node_tally* tally) {
  const real mass = numbers[NODE_MASS];
  vector velocity;
  FOR_AXES(a) {
    velocity.at[a] = numbers[a];
  }
  velocity = node_velocity(step, mass, &velocity);
  if (walls) {
    node_meet_walls(step, walls, place, mass, &velocity, tally);
  }
  node_finish(step, mass, &velocity, tally);
  FOR_AXES(a) {
    numbers[a] = velocity.at[a];
  }
  numbers[NODE_VOLUME_FRACTION] = volume_fraction;
}

#endif
