/* One node's side of an MLS-MPM step: momentum becomes velocity, under gravity and the walls. */
#ifndef MPM_PHYSICS_TRANSFER_NODE_H
#define MPM_PHYSICS_TRANSFER_NODE_H

#include "physics/block.h"
#include "physics/boundary/friction.h"
#include "physics/clock.h"
#include "physics/transfer/f_bar.h"

/* A lighter node counts as empty: near underflow, momentum over mass is noise. */
#define NODE_MIN_MASS 1e-30
/* Nearly empty nodes can shorten a hold to this many steps, and no further. They must count so far,
 * since pressure drives them into an askew collider, and in long holds that stirs still water. */
#define EMPTY_NODES_HOLD_STEPS 4

/* What all nodes share in one step. */
typedef struct {
  scalar kick[MPM_DIM]; /* dt g */
  scalar extent[MPM_DIM];
  scalar wall_nodes[MPM_DIM];   /* upper_wall_node */
  scalar wall_offsets[MPM_DIM]; /* how far those are in front of them */
  int walls[2 * MPM_DIM];
  scalar friction;
  bool axis; /* wall 0 is one */
  scalar speed_limit;
  scalar heavy_node;
  /* Unless the grid is held, these are 0. */
  bool remap; /* it only finds the velocities: no force or surface acts */
  bool f_bar; /* without it, a node keeps its volume fraction through the hold */
  int substep;
  scalar damping, drag;       /* the second is the part of the velocity that it takes */
  scalar per_full_speed_mass; /* or 0 if all nodes count in full */
  scalar empty_node_speed;    /* the most that one with no mass counts for */
} node_step;

/* Over some nodes. */
typedef struct {
  real top_speed_squared; /* infinity if one has diverged */
  real mass;
  surface_works works;
  surface_load walls[2 * MPM_DIM];
} node_tally;

MPM_INLINE node_step node_step_for(const mpm_domain* domain, const mpm_clock* clock) {
  const double dt = clock->dt;
  node_step step;
  FOR_AXES(a) {
    step.kick[a] = S(clock_kick(clock) * domain->gravity[a]);
    step.extent[a] = S(domain->extent[a]);
    step.wall_nodes[a] = S(upper_wall_node(domain, a));
    step.wall_offsets[a] = S(domain->extent[a] - upper_wall_node(domain, a));
  }
  step.remap = clock->held && clock->substep == 0;
  step.f_bar = clock->f_bar;
  step.substep = clock->substep;
  step.damping = S(clock->damping);
  step.drag = S(clock->drag * dt / (1 + clock->drag * dt));
  FOR_WALLS(wall) {
    step.walls[wall] = domain->walls[wall];
  }
  step.friction = S(domain->wall_friction);
  step.axis = wall_is_axis(domain, 0);
  step.speed_limit = S(MPM_MAX_TRAVEL * domain->cell_size / dt);
  step.heavy_node = S(clock->heavy_node);
  step.per_full_speed_mass = clock_weighs_nodes(clock) ? S(1 / clock->full_speed_mass) : 0;
  step.empty_node_speed = S(MPM_HOLD_TRAVEL / EMPTY_NODES_HOLD_STEPS * domain->cell_size / dt);
  return step;
}

MPM_INLINE node_tally node_tally_zero(void) {
  node_tally tally;
  tally.top_speed_squared = tally.mass = real_splat(0);
  tally.works.friction = tally.works.external = real_splat(0);
  FOR_WALLS(wall) {
    tally.walls[wall] = surface_load_zero();
  }
  return tally;
}

MPM_INLINE vector node_vector(const real* numbers) {
  vector v;
  FOR_AXES(a) {
    v.at[a] = numbers[a];
  }
  return v;
}

MPM_INLINE void node_set_vector(real* numbers, const vector* v) {
  FOR_AXES(a) {
    numbers[a] = v->at[a];
  }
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

/* A substep's new velocity, before any surface acts. */
MPM_INLINE vector node_kick(const node_step* step, real mass, const real* before,
                            const real* sums) {
  const vector impulse = node_vector(sums);
  vector velocity = node_velocity(step, mass, &impulse);
  FOR_AXES(a) {
    velocity.at[a] +=
        real_select(mass > S(NODE_MIN_MASS), before[a] - step->drag * before[a], real_splat(0));
  }
  return velocity;
}

/* The local damping of Cundall 1987: against the motion, and in proportion to the acceleration
 * along it, which steady motion has none of. That is never taken as more than the part which is not
 * gravity's, so free fall has none either. It can stop a node, and no more; and it takes no more
 * than the speed that the node had, so none at rest. */
MPM_INLINE void node_damp(const node_step* step, real mass, const real* before, vector* velocity,
                          node_tally* tally) {
  if (step->damping > 0) {
    real change = real_splat(0);
    real falling = real_splat(0);
    vector middle;
    FOR_AXES(a) {
      middle.at[a] = S(0.5) * (velocity->at[a] + before[a]);
      change += (velocity->at[a] - before[a]) * middle.at[a];
      falling += step->kick[a] * middle.at[a];
    }
    const real loss = step->damping * real_min(real_max(change, -change),
                                               real_max(change - falling, falling - change));
    const real squared = vector_dot(velocity, velocity);
    const vector was = node_vector(before);
    const real part = real_min(loss, real_sqrt(vector_dot(&was, &was)) * real_sqrt(squared)) /
                      real_max(squared, real_max(2 * loss, real_splat(S(1e-37))));
    FOR_AXES(a) {
      const real lost = part * velocity->at[a];
      velocity->at[a] -= lost;
      tally->works.external -= mass * lost * (middle.at[a] - S(0.5) * lost);
    }
  }
}

/* Bit w is set if a node of the block is next to wall w's own node or further out, and that
 * wall acts on the nodes. */
MPM_INLINE unsigned walls_reached(const mpm_domain* domain, const coordinates* block) {
  unsigned walls = 0;
  FOR_WALLS(wall) {
    const int first = block->at[wall / 2] * BLOCK_SIDE - MPM_FIRST_NODE;
    const bool reached =
        wall % 2 ? first + BLOCK_SIDE >= upper_wall_node(domain, wall / 2) : first <= 1;
    walls |= (unsigned)(reached && wall_is_mirror(domain, wall)) << wall;
  }
  return walls;
}

/* By how many nodes one is in front of the wall's own. A `place` is in cells from the lower
 * corner. */
MPM_INLINE real nodes_from_wall(const node_step* step, int wall, const vector* place) {
  return wall % 2 ? step->wall_nodes[wall / 2] - place->at[wall / 2] : place->at[wall / 2];
}

MPM_INLINE bool step_has_axis_at(const node_step* step, int wall) {
  return MPM_DIM == 2 && wall == 0 && step->axis;
}

MPM_INLINE scalar wall_friction(const node_step* step, int wall) {
  return step_has_axis_at(step, wall) ? 0 : step->friction;
}

MPM_INLINE vector wall_normal(int wall) {
  vector normal = vector_splat(0);
  normal.at[wall / 2] = real_splat(wall % 2 ? -1 : 1);
  return normal;
}

/* From the wall's centre. */
MPM_INLINE vector wall_arm(const node_step* step, int wall, const vector* place) {
  vector arm;
  FOR_AXES(a) {
    arm.at[a] = place->at[a] - (a == wall / 2 ? S(wall % 2) : S(0.5)) * step->extent[a];
  }
  return arm;
}

/* Contact, for the wall's own node and those behind it. */
MPM_INLINE void node_meet_wall(const node_step* step, int wall, const vector* place, real mass,
                               vector* velocity, node_tally* tally) {
  const mask touching = nodes_from_wall(step, wall, place) <= S(0);
  if (!mask_any(touching & (mass > S(0)))) {
    return;
  }
  const vector normal = wall_normal(wall);
  vector lost = contact_loss(step->walls[wall], wall_friction(step, wall), &normal, velocity);
  if (step->friction > 0) {
    tally->works.friction +=
        real_select(touching, mass * friction_work(&normal, velocity, &lost), real_splat(0));
  }
  FOR_AXES(a) {
    lost.at[a] = real_select(touching, lost.at[a], real_splat(0));
    velocity->at[a] -= lost.at[a];
  }
  const vector arm = wall_arm(step, wall, place);
  surface_load_add(&tally->walls[wall], &arm, mass, &lost);
}

/* The walls that walls_reached gave. */
MPM_INLINE void node_meet_walls(const node_step* step, unsigned walls, const vector* place,
                                real mass, vector* velocity, node_tally* tally) {
  FOR_WALLS(wall) {
    if (walls >> wall & 1) {
      node_meet_wall(step, wall, place, mass, velocity, tally);
    }
  }
}

/* Holds the node to MPM_MAX_TRAVEL, and counts it. One that only the tails of a flow's weights
 * reach is often the fastest, but it moves and strains particles only in proportion to its mass.
 * Those count for themselves: see particle_raise_speed. */
MPM_INLINE void node_finish(const node_step* step, real mass, vector* velocity, node_tally* tally) {
  const real infinity = real_splat(S(INFINITY));
  const real limit_squared = real_splat(step->speed_limit * step->speed_limit);
  const mask sound = vector_dot(velocity, velocity) <
                     real_select(mass >= step->heavy_node, limit_squared, infinity);
  FOR_AXES(a) {
    velocity->at[a] = real_max(real_min(velocity->at[a], real_splat(step->speed_limit)),
                               real_splat(-step->speed_limit));
  }
  real squared = vector_dot(velocity, velocity);
  if (step->per_full_speed_mass > 0) {
    const real part = real_min(mass * step->per_full_speed_mass, real_splat(1));
    squared =
        real_max(part * part * squared,
                 real_min(squared, real_splat(step->empty_node_speed * step->empty_node_speed)));
  }
  tally->top_speed_squared =
      real_max(tally->top_speed_squared, real_select(sound, squared, infinity));
  tally->mass += mass;
}

/* Takes a node's numbers from those that the scatter left to those that the gather takes. `walls`
 * is from walls_reached, and if there are none `place` is not read. */
MPM_INLINE void node_update(const node_step* step, unsigned walls, const vector* place,
                            real volume_fraction, real numbers[NODE_NUMBERS], node_tally* tally) {
  const real mass = numbers[NODE_MASS];
  const vector momentum = node_vector(numbers);
  vector velocity = node_velocity(step, mass, &momentum);
  if (walls && !step->remap) {
    node_meet_walls(step, walls, place, mass, &velocity, tally);
  }
  node_finish(step, mass, &velocity, tally);
  node_set_vector(numbers, &velocity);
  numbers[NODE_VOLUME_FRACTION] = volume_fraction;
}

/* Returns F-bar's average, from a substep's sum. The first substep's is the weight. */
MPM_INLINE real node_f_bar(const node_step* step, real sum, real* weight) {
  if (step->substep == F_BAR_WEIGHING) {
    *weight = sum;
  }
  const average_node node = {sum, *weight};
  return average_value(node);
}

/* The rest of a held node's substep, from its velocity after node_kick. It leaves the velocity of
 * one that a wall mirrors as mirror_update has made it. */
MPM_INLINE void node_end_substep(const node_step* step, unsigned walls, const vector* place,
                                 vector velocity, real f_bar_sum, real mass, real* f_bar_weight,
                                 real numbers[NODE_NUMBERS], node_tally* tally) {
  real mirrored = real_splat(0);
  FOR_WALLS(wall) {
    if (walls >> wall & 1) {
      const real distance = nodes_from_wall(step, wall, place);
      mirrored = real_select(distance * distance <= S(1), real_splat(1), mirrored);
    }
  }
  mass = real_select(mirrored > S(0), real_splat(0), mass);
  if (walls) {
    FOR_AXES(a) {
      velocity.at[a] = real_select(mirrored > S(0), real_splat(0), velocity.at[a]);
    }
    node_meet_walls(step, walls, place, mass, &velocity, tally);
  }
  node_damp(step, mass, numbers, &velocity, tally);
  node_finish(step, mass, &velocity, tally);
  FOR_AXES(a) {
    numbers[a] = real_select(mirrored > S(0), numbers[a], velocity.at[a]);
  }
  if (step->f_bar) {
    numbers[NODE_F_BAR] = node_f_bar(step, f_bar_sum, f_bar_weight);
  }
}

/* Adds a substep's sums to a held node's numbers. */
MPM_INLINE void node_substep(const node_step* step, unsigned walls, const vector* place,
                             const real sums[NODE_NUMBERS], real mass, real* f_bar_weight,
                             real numbers[NODE_NUMBERS], node_tally* tally) {
  node_end_substep(step, walls, place, node_kick(step, mass, numbers, sums), sums[NODE_F_BAR], mass,
                   f_bar_weight, numbers, tally);
}

#endif
