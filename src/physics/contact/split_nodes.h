/* The nodes' side of contact with colliders. Not for SIMD.
 *
 * A node near a collider has two split nodes, one for each side of the surface. A particle that the
 * surface parts from the node uses a split node in its place, so the two sides never meet. This is
 * the compatibility of CPIC (Hu et al. 2018), with a velocity field for each side as in Nairn 2003.
 * A split node is then a node behind a wall, so friction and forces are as exact as a wall's. */
#ifndef MPM_PHYSICS_CONTACT_SPLIT_NODES_H
#define MPM_PHYSICS_CONTACT_SPLIT_NODES_H

#include "physics/contact/sdf.h"
#include "physics/transfer/node.h"

/* A split node whose particles' normals have a shorter mean, as at a rim, meets no surface. */
#define SPLIT_NODE_MIN_NORMAL 0.3

typedef struct {
  /* As a node's. After the update they are the differences from the node's own. */
  scalar at[NODE_NUMBERS];
  union {
    scalar normal[3];   /* the sum of its particles', by mass */
    scalar velocity[3]; /* after the update */
  };
  scalar volume_fraction;
} split_node;

/* What a grid block has besides its nodes, if it is near a collider. */
typedef struct {
  sdf_value sdf[BLOCK_NODES];
  split_node split_nodes[BLOCK_NODES][2];
} contact_block;

enum {
  SPLIT_NODE_NUMBERS = sizeof(split_node) / sizeof(scalar) * BLOCK_NODES * 2
}; /* of a block */

/* Readies node n for a scatter. */
MPM_INLINE void split_nodes_survey(const mpm_collider_set* set, const coordinates* block, int n,
                                   contact_block* contact) {
  const split_node empty = {{0, 0, 0, 0}, {{0, 0, 0}}, 0};
  const vector place = node_place(block, n);
  double point[3];
  point_of(&place, point);
  contact->sdf[n] = colliders_sdf(set, point);
  contact->split_nodes[n][0] = empty;
  contact->split_nodes[n][1] = empty;
}

/* What the split nodes of one block share in a step. */
typedef struct {
  mpm_collider_set set;
  node_step nodes;
  double cells_to_speed; /* dx / dt */
  coordinates block;
  unsigned walls;
} split_node_step;

MPM_INLINE split_node_step split_node_step_for(const mpm_collider_set* set,
                                               const mpm_domain* domain, const mpm_clock* clock,
                                               const coordinates* block) {
  const split_node_step step = {*set, node_step_for(domain, clock), clock->cell_size / clock->dt,
                                *block, walls_reached(domain, block)};
  return step;
}

MPM_INLINE void split_node_meet_collider(const split_node_step* step, int number,
                                         const vector* place, const split_node* g, vector* velocity,
                                         surface_load* load) {
  const mpm_collider* collider = &step->set.colliders[number];
  const mpm_poses* poses = &step->set.poses[number];
  const scalar mass = g->at[NODE_MASS];
  double here[3];
  double there[3];
  double centre[3];
  point_of(place, here);
  pose_to_local(&poses->now, here, there);
  pose_to_world(&poses->next, there, there);
  pose_to_world(&poses->now, collider->pivot, centre);
  vector normal;
  vector relative;
  vector arm;
  FOR_AXES(a) {
    normal.at[a] = g->normal[a] / mass;
    relative.at[a] = velocity->at[a] - S((there[a] - here[a]) * step->cells_to_speed);
    arm.at[a] = S(here[a] - centre[a]);
  }
  const scalar length = real_sqrt(vector_dot(&normal, &normal));
  const scalar scale = length > S(SPLIT_NODE_MIN_NORMAL) ? 1 / length : 0;
  FOR_AXES(a) {
    normal.at[a] *= scale;
  }
  const vector lost = contact_loss(collider->contact, S(collider->friction), &normal, &relative);
  FOR_AXES(a) {
    velocity->at[a] -= lost.at[a];
  }
  surface_load_add(load, &arm, mass, &lost);
}

MPM_INLINE bool split_nodes_in_use(const contact_block* contact, int n) {
  return contact->split_nodes[n][0].at[NODE_MASS] > 0 ||
         contact->split_nodes[n][1].at[NODE_MASS] > 0;
}

MPM_INLINE int split_nodes_collider(const contact_block* contact, int n) {
  return contact->sdf[n].region / 2;
}

/* Updates node n's split nodes, given the node's own updated numbers. Returns their collider's
 * load. */
MPM_INLINE surface_load split_nodes_update(const split_node_step* step, contact_block* contact,
                                           int n, const scalar* own, node_tally* tally) {
  const vector place = node_place(&step->block, n);
  surface_load load = surface_load_zero();
  for (int side = 0; side < 2; side++) {
    split_node* g = &contact->split_nodes[n][side];
    const scalar mass = g->at[NODE_MASS];
    vector velocity;
    FOR_AXES(a) {
      velocity.at[a] = g->at[a];
    }
    velocity = node_velocity(&step->nodes, mass, &velocity);
    if (mass > S(NODE_MIN_MASS)) {
      split_node_meet_collider(step, split_nodes_collider(contact, n), &place, g, &velocity, &load);
      node_meet_walls(&step->nodes, step->walls, &place, mass, &velocity, tally);
      node_finish(&step->nodes, mass, &velocity, tally);
    }
    FOR_AXES(a) {
      g->at[a] = velocity.at[a] - own[a];
      g->velocity[a] = velocity.at[a];
    }
    g->at[NODE_VOLUME_FRACTION] = g->volume_fraction - own[NODE_VOLUME_FRACTION];
  }
  return load;
}

#endif
