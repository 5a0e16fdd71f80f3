/* The nodes' side of contact with colliders. Not for SIMD.
 *
 * A node near a collider has two ghosts, one for each side of the surface. A particle that the
 * surface parts from the node uses a ghost in its place, so the two sides never meet. This is the
 * compatibility of CPIC (Hu et al. 2018), with a velocity field for each side as in Nairn 2003. A
 * ghost is then a node behind a wall, so friction and forces are as exact as a wall's. */
#ifndef MPM_PHYSICS_CONTACT_SPLIT_NODES_H
#define MPM_PHYSICS_CONTACT_SPLIT_NODES_H

#include "physics/contact/sdf.h"
#include "physics/transfer/node.h"

/* A ghost whose particles' normals have a shorter mean, as at a rim, meets no surface. */
#define GHOST_LEAST_NORMAL 0.3

typedef struct {
  /* As a node's. After the update they are the differences from the node's own. */
  scalar at[NODE_NUMBERS];
  union {
    scalar normal[3];   /* the sum of its particles', by mass */
    scalar velocity[3]; /* after the update */
  };
  scalar fill;
} ghost;

/* What a grid block has besides its nodes, if it is near a collider. */
typedef struct {
  bearing bearings[BLOCK_NODES];
  ghost ghosts[BLOCK_NODES][2];
} contact_block;

/* Readies node n for a scatter. */
MPM_INLINE void ghosts_survey(const mpm_collider_set* set, const coordinates* block, int n,
                              contact_block* contact) {
  const ghost empty = {{0, 0, 0, 0}, {{0, 0, 0}}, 0};
  const vector place = node_place(block, n);
  contact->bearings[n] = colliders_bearing(set, point_of(&place));
  contact->ghosts[n][0] = empty;
  contact->ghosts[n][1] = empty;
}

/* What the ghosts of one block share in a step. */
typedef struct {
  mpm_collider_set set;
  node_step nodes;
  double cells_to_speed; /* dx / dt */
  coordinates block;
  unsigned walls;
} ghost_step;

MPM_INLINE ghost_step ghost_step_for(const mpm_collider_set* set, const mpm_domain* domain,
                                     const mpm_clock* clock, const coordinates* block) {
  const ghost_step step = {*set, node_step_for(domain, clock), clock->cell_size / clock->dt, *block,
                           walls_reached(domain, block)};
  return step;
}

MPM_INLINE void ghost_meet_collider(const ghost_step* step, int number, const vector* place,
                                    const ghost* g, vector* velocity, surface_load* load) {
  const mpm_collider* collider = &step->set.colliders[number];
  const mpm_poses* poses = &step->set.poses[number];
  const scalar mass = g->at[NODE_MASS];
  const mpm_point here = point_of(place);
  const mpm_point there = pose_to_world(&poses->next, pose_to_local(&poses->now, here));
  const mpm_point pivot = {{collider->pivot[0], collider->pivot[1], collider->pivot[2]}};
  const mpm_point centre = pose_to_world(&poses->now, pivot);
  vector normal;
  vector relative;
  vector arm;
  FOR_AXES(a) {
    normal.at[a] = g->normal[a] / mass;
    relative.at[a] = velocity->at[a] - S((there.at[a] - here.at[a]) * step->cells_to_speed);
    arm.at[a] = S(here.at[a] - centre.at[a]);
  }
  const scalar length = real_sqrt(vector_dot(&normal, &normal));
  const scalar scale = length > S(GHOST_LEAST_NORMAL) ? 1 / length : 0;
  FOR_AXES(a) {
    normal.at[a] *= scale;
  }
  const vector lost = contact_loss(collider->contact, S(collider->friction), &normal, &relative);
  FOR_AXES(a) {
    velocity->at[a] -= lost.at[a];
  }
  surface_load_add(load, &arm, mass, &lost);
}

MPM_INLINE bool ghosts_in_use(const contact_block* contact, int n) {
  return contact->ghosts[n][0].at[NODE_MASS] > 0 || contact->ghosts[n][1].at[NODE_MASS] > 0;
}

MPM_INLINE int ghosts_collider(const contact_block* contact, int n) {
  return contact->bearings[n].region / 2;
}

/* Updates node n's ghosts, given the node's own updated numbers. Returns their collider's load. */
MPM_INLINE surface_load ghosts_update(const ghost_step* step, contact_block* contact, int n,
                                      const scalar* own, node_tally* tally) {
  const vector place = node_place(&step->block, n);
  surface_load load = surface_load_zero();
  for (int side = 0; side < 2; side++) {
    ghost* g = &contact->ghosts[n][side];
    const scalar mass = g->at[NODE_MASS];
    vector velocity;
    FOR_AXES(a) {
      velocity.at[a] = g->at[a];
    }
    velocity = node_velocity(&step->nodes, mass, &velocity);
    if (mass > S(NODE_LEAST_MASS)) {
      ghost_meet_collider(step, ghosts_collider(contact, n), &place, g, &velocity, &load);
      node_meet_walls(&step->nodes, step->walls, &place, mass, &velocity, tally);
      node_finish(&step->nodes, mass, &velocity, tally);
    }
    FOR_AXES(a) {
      g->at[a] = velocity.at[a] - own[a];
      g->velocity[a] = velocity.at[a];
    }
    g->at[NODE_FILL] = g->fill - own[NODE_FILL];
  }
  return load;
}

#endif
