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

/* What a scatter adds to, and the update then clears. */
typedef struct {
  scalar at[NODE_NUMBERS]; /* as a node's */
  scalar normal[3];        /* the sum of its particles', by mass */
  scalar volume_fraction;
} split_node;

/* What the update leaves: for the gather, and for the substeps of a hold. */
typedef struct {
  scalar difference[NODE_NUMBERS]; /* from the node's own */
  vector velocity;
  vector normal; /* a unit vector, or 0 */
  scalar mass, f_bar_weight;
} split_node_state;

/* What a grid block has besides its nodes, if it is near a collider. A scatter uses the first two
 * arrays and a gather the rest, so one of these can serve two blocks in a remap. */
typedef struct {
  sdf_value sdf[BLOCK_NODES];
  split_node split_nodes[BLOCK_NODES][2];
  split_node_state states[BLOCK_NODES][2];
} contact_block;

enum {
  SPLIT_NODE_NUMBERS = sizeof(split_node) / sizeof(scalar) * BLOCK_NODES * 2
}; /* of a block */

MPM_INLINE split_node split_node_empty(void) {
  const split_node empty = {{0, 0, 0, 0}, {0, 0, 0}, 0};
  return empty;
}

/* Readies node n for a remap's scatter. */
MPM_INLINE void split_nodes_survey(const mpm_collider_set* set, const coordinates* block, int n,
                                   contact_block* contact) {
  const vector place = node_place(block, n);
  double point[3];
  point_of(&place, point);
  contact->sdf[n] = colliders_sdf(set, point);
  contact->split_nodes[n][0] = contact->split_nodes[n][1] = split_node_empty();
}

/* In a remap's update, for a node that is not in use. */
MPM_INLINE void split_nodes_leave_unused(contact_block* contact, int n) {
  const split_node_state unused = {{0, 0, 0, 0}, vector_splat(0), vector_splat(0), 0, 0};
  contact->states[n][0] = contact->states[n][1] = unused;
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
                                         const vector* place, const split_node_state* g,
                                         vector* velocity, surface_load* load) {
  const mpm_collider* collider = &step->set.colliders[number];
  const mpm_poses* poses = &step->set.poses[number];
  double here[3];
  double from[3];
  double to[3];
  double centre[3];
  point_of(place, here);
  pose_to_local(&poses->now, here, from);
  pose_to_world(&poses->end, from, to);
  pose_to_world(&poses->start, from, from);
  pose_to_world(&poses->now, collider->pivot, centre);
  vector relative;
  vector arm;
  FOR_AXES(a) {
    relative.at[a] = velocity->at[a] - S((to[a] - from[a]) * step->cells_to_speed);
    arm.at[a] = S(here[a] - centre[a]);
  }
  const vector lost = contact_loss(collider->contact, S(collider->friction), &g->normal, &relative);
  FOR_AXES(a) {
    velocity->at[a] -= lost.at[a];
  }
  surface_load_add(load, &arm, g->mass, &lost);
}

/* Takes the mass and the normal from a remap's sums, and returns the velocity. */
MPM_INLINE vector split_node_remap(const node_step* step, const split_node* sums,
                                   split_node_state* g) {
  g->mass = sums->at[NODE_MASS];
  FOR_AXES(a) {
    g->normal.at[a] = g->mass > S(NODE_MIN_MASS) ? sums->normal[a] / g->mass : 0;
  }
  const scalar length = real_sqrt(vector_dot(&g->normal, &g->normal));
  const scalar scale = length > S(SPLIT_NODE_MIN_NORMAL) ? 1 / length : 0;
  FOR_AXES(a) {
    g->normal.at[a] *= scale;
  }
  const vector momentum = node_vector(sums->at);
  return node_velocity(step, g->mass, &momentum);
}

/* After a scatter. */
MPM_INLINE bool split_nodes_in_use(const split_node_step* step, const contact_block* contact,
                                   int n) {
  return step->nodes.substep > 0 ? contact->states[n][0].mass > 0 || contact->states[n][1].mass > 0
                                 : contact->split_nodes[n][0].at[NODE_MASS] > 0 ||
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
  const node_step* nodes = &step->nodes;
  for (int side = 0; side < 2; side++) {
    split_node* sums = &contact->split_nodes[n][side];
    split_node_state* g = &contact->states[n][side];
    vector velocity = nodes->substep > 0 ? node_kick(nodes, g->mass, g->velocity.at, sums->at)
                                         : split_node_remap(nodes, sums, g);
    if (g->mass > S(NODE_MIN_MASS)) {
      if (!nodes->remap) {
        split_node_meet_collider(step, split_nodes_collider(contact, n), &place, g, &velocity,
                                 &load);
        node_meet_walls(nodes, step->walls, &place, g->mass, &velocity, tally);
        node_damp(nodes, g->velocity.at, &velocity);
      }
      node_finish(nodes, g->mass, &velocity, tally);
    }
    g->velocity = velocity;
    FOR_AXES(a) {
      g->difference[a] = velocity.at[a] - own[a];
    }
    if (nodes->substep == 0) {
      g->difference[NODE_VOLUME_FRACTION] = sums->volume_fraction - own[NODE_VOLUME_FRACTION];
    } else if (nodes->f_bar) {
      g->difference[NODE_F_BAR] =
          node_f_bar(nodes, sums->at[NODE_F_BAR], &g->f_bar_weight) - own[NODE_F_BAR];
    }
    *sums = split_node_empty();
  }
  return load;
}

#endif
