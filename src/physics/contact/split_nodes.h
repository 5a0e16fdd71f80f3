/* The nodes' side of contact with colliders. Not for SIMD.
 *
 * A node near a collider has two split nodes, one for each side of the surface. A particle that the
 * surface parts from the node uses a split node in its place, so the two sides never meet. This is
 * the compatibility of CPIC (Hu et al. 2018), with a velocity field for each side as in Nairn 2003.
 * A split node is then a node behind a wall, so friction and forces are as exact as a wall's. */
#ifndef MPM_PHYSICS_CONTACT_SPLIT_NODES_H
#define MPM_PHYSICS_CONTACT_SPLIT_NODES_H

#include "physics/contact/corner.h"
#include "physics/transfer/node.h"

/* A split node whose particles' normals have a shorter mean, as at a rim, meets no surface. */
#define SPLIT_NODE_MIN_NORMAL 0.3
/* The same in a hold, where only particles that touch have normals. */
#define HELD_MIN_NORMAL 0.02
/* In cells: the furthest that particles that touch can be in front of their split node. */
#define SPLIT_NODE_MAX_DEPTH 2
/* In cells: from a split node in a corner to a point that is in the hollow. */
#define SPLIT_NODE_TO_HOLLOW 1.5
/* Unless they are at right angles, each plane of a corner upsets the others. */
enum { CORNER_SWEEPS = 4 };
enum { PLANE_DEPTH = 3 };
/* The last three are masses: of liquid, of what finds the node at an edge, and of what is jammed.
 */
enum { PART_VOLUME_FRACTION, PART_LIQUID, PART_RETRACTED, PART_JAMMED };

/* What a scatter adds to, and the update then clears. */
typedef struct {
  scalar at[NODE_NUMBERS]; /* as a node's */
  scalar plane[4]; /* by mass: its particles' normals, and at PLANE_DEPTH how far it is behind them
                      along those */
  scalar parts[4];
} split_node;

/* What the update leaves: for the gather, and for the substeps of a hold. */
typedef struct {
  scalar difference[NODE_NUMBERS]; /* from the node's own */
  vector velocity;
  vector normal; /* a unit vector, or 0 */
  scalar mass, f_bar_weight;
  int32_t collider; /* that it meets, outside a corner; or -1 */
  bool liquid;      /* whether it mostly is */
  bool retracted;   /* from an edge, so that it meets no surface */
  bool jammed;      /* whether it mostly is, so that it sticks */
} split_node_state;

/* What a grid block has besides its nodes, if it is near a collider. A scatter uses the first two
 * arrays and a gather the rest, so one of these can serve two blocks in a remap. */
typedef struct {
  sdf_value sdf[BLOCK_NODES];
  split_node split_nodes[BLOCK_NODES][2];
  split_node_state states[BLOCK_NODES][2];
  packed_corner corners[BLOCK_NODES][2];
  /* On the host, a bit for each node: what the remap found, and those that may have sums. */
  uint64_t in_use, scattered;
} contact_block;

enum {
  SPLIT_NODE_NUMBERS = sizeof(split_node) / sizeof(scalar) * BLOCK_NODES * 2
}; /* of a block */

MPM_INLINE split_node split_node_empty(void) {
  const split_node empty = {{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}};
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
  const split_node_state unused = {{0, 0, 0, 0}, vector_splat(0), vector_splat(0), 0,    0,
                                   -1,           false,           false,           false};
  contact->states[n][0] = contact->states[n][1] = unused;
  contact->corners[n][0].count = contact->corners[n][1].count = 0;
}

/* What the colliders take from one node's split nodes in a step. */
typedef struct {
  int32_t colliders[MPM_DIM]; /* -1 past the last */
  surface_load loads[MPM_DIM];
} collider_loads;

/* What the split nodes of one block share in a step. */
typedef struct {
  mpm_collider_set set;
  node_step nodes;
  double cells_to_speed; /* dx / dt */
  coordinates block;
  unsigned walls;
  bool springs;
} split_node_step;

MPM_INLINE split_node_step split_node_step_for(const mpm_collider_set* set,
                                               const mpm_domain* domain, const mpm_clock* clock,
                                               const coordinates* block) {
  const split_node_step step = {*set,   node_step_for(domain, clock), clock->cell_size / clock->dt,
                                *block, walls_reached(domain, block), clock->springs};
  return step;
}

MPM_INLINE surface_loss collider_loss(const split_node_step* step, int number, bool sticks,
                                      const vector* place, const vector* normal,
                                      const vector* velocity) {
  const mpm_collider* collider = &step->set.colliders[number];
  double point[3];
  point_of(place, point);
  const vector moving = pose_velocity(&step->set.poses[number], point, step->cells_to_speed);
  return surface_loss_of(sticks ? MPM_STICK : collider->contact, S(collider->friction), normal,
                         &moving, velocity);
}

/* A collider takes `lost` from a split node. Were there no room for its load, the last would
 * bear it. */
MPM_INLINE void collider_take(const split_node_step* step, int number, const vector* place,
                              scalar mass, const surface_loss* lost, vector* velocity,
                              collider_loads* taken, surface_works* works) {
  int slot = 0;
  while (slot < MPM_DIM - 1 && taken->colliders[slot] >= 0 && taken->colliders[slot] != number) {
    slot++;
  }
  if (taken->colliders[slot] < 0) {
    taken->colliders[slot] = number;
    taken->loads[slot] = surface_load_zero();
  }
  const double* centre = step->set.poses[taken->colliders[slot]].centre;
  vector arm;
  FOR_AXES(a) {
    arm.at[a] = S((double)place->at[a] - centre[a]);
  }
  surface_take(lost, mass, &arm, velocity, &taken->loads[slot], works);
}

/* Contact with all the planes of a corner, by Gauss and Seidel's method. The node meets even those
 * that it is in front of, since a particle's boundary strain is against all of its split nodes. */
MPM_INLINE void split_node_meet_corner(const split_node_step* step, const packed_corner* corner,
                                       const vector* place, scalar mass, vector* velocity,
                                       collider_loads* taken, surface_works* works) {
  surface_loss each[MPM_DIM];
  FOR_AXES(n) {
    each[n].velocity = vector_splat(0);
    each[n].works.external = each[n].works.friction = 0;
  }
  vector all = vector_splat(0);
  MPM_ROLLED
  for (int turn = 0; turn < CORNER_SWEEPS * corner->count; turn++) {
    const int n = turn % corner->count;
    const sdf_value plane = corner_plane(corner, n);
    vector left;
    FOR_AXES(a) {
      all.at[a] -= each[n].velocity.at[a];
      left.at[a] = velocity->at[a] - all.at[a];
    }
    each[n] = collider_loss(step, plane.region / 2, false, place, &plane.normal, &left);
    FOR_AXES(a) {
      all.at[a] += each[n].velocity.at[a];
    }
  }
  for (int n = 0; n < corner->count; n++) {
    collider_take(step, corner->colliders[n], place, mass, &each[n], velocity, taken, works);
  }
}

/* The planes' distances are the node's. */
MPM_INLINE void split_node_find_corner(const mpm_collider_set* set, const vector* place,
                                       const vector* outward, packed_corner* corner) {
  vector to_hollow;
  double point[3] = {0, 0, 0};
  FOR_AXES(a) {
    to_hollow.at[a] = S(SPLIT_NODE_TO_HOLLOW) * outward->at[a];
    point[a] = (double)place->at[a] + (double)to_hollow.at[a];
  }
  corner_planes found;
  corner->count = (uint8_t)corner_find(set, point, &to_hollow, &found);
  for (int n = 0; n < corner->count; n++) {
    found.planes[n].distance -= vector_dot(&found.planes[n].normal, &to_hollow);
    corner_pack_plane(corner, n, &found.planes[n]);
  }
}

/* The collider that is nearest a split node's particles. That nearest the node may be another,
 * behind it. */
MPM_INLINE int split_node_find_collider(const mpm_collider_set* set, const vector* place,
                                        const vector* normal, scalar depth, int nearest) {
  double point[3];
  double step[3];
  point_of(place, point);
  point_of(normal, step);
  move3(point, (double)real_clamp(depth, -SPLIT_NODE_MAX_DEPTH, SPLIT_NODE_MAX_DEPTH), step);
  const sdf_value found = colliders_sdf(set, point);
  return found.distance < S(COLLIDER_BAND) ? found.region / 2 : nearest;
}

/* Takes the mass, the normal and what it meets from a remap's sums, and returns the velocity. */
MPM_INLINE vector split_node_remap(const split_node_step* step, const vector* place, int nearest,
                                   const split_node* sums, split_node_state* g,
                                   packed_corner* corner) {
  g->mass = sums->at[NODE_MASS];
  g->liquid = 2 * sums->parts[PART_LIQUID] > g->mass;
  FOR_AXES(a) {
    g->normal.at[a] = g->mass > S(NODE_MIN_MASS) ? sums->plane[a] / g->mass : 0;
  }
  const scalar length = real_sqrt(vector_dot(&g->normal, &g->normal));
  const bool held = step->nodes.remap;
  const scalar scale = length > S(held ? HELD_MIN_NORMAL : SPLIT_NODE_MIN_NORMAL) ? 1 / length : 0;
  FOR_AXES(a) {
    g->normal.at[a] *= scale;
  }
  corner->count = 0;
  g->jammed = 2 * sums->parts[PART_JAMMED] > g->mass;
  /* Only a normal of CORNER_NORMAL_LENGTH can make it so long. */
  const bool cornered = length > 2 && !g->jammed;
  g->retracted = sums->parts[PART_RETRACTED] > 0 && !cornered && !g->jammed;
  g->collider = held && !g->jammed && (scale == 0 || step->springs || g->retracted) ? -1 : nearest;
  if (cornered) {
    split_node_find_corner(&step->set, place, &g->normal, corner);
  } else if (held && g->collider >= 0 && step->set.count > 1) {
    g->collider = split_node_find_collider(&step->set, place, &g->normal,
                                           scale * sums->plane[PLANE_DEPTH] / g->mass, nearest);
  }
  const vector momentum = node_vector(sums->at);
  return node_velocity(&step->nodes, g->mass, &momentum);
}

MPM_INLINE void split_node_meet_colliders(const split_node_step* step, const split_node_state* g,
                                          const packed_corner* corner, const vector* place,
                                          vector* velocity, collider_loads* taken,
                                          surface_works* works) {
  if (corner->count > 0) {
    split_node_meet_corner(step, corner, place, g->mass, velocity, taken, works);
  } else if (g->collider >= 0) {
    const surface_loss lost =
        collider_loss(step, g->collider, g->jammed, place, &g->normal, velocity);
    collider_take(step, g->collider, place, g->mass, &lost, velocity, taken, works);
  }
}

/* Split nodes are not mirrored, which leaves a part of a wall's reaction unanswered. That would
 * stir a liquid, so in a hold its node that would be the image cannot move towards the wall. */
MPM_INLINE void split_node_meet_walls(const split_node_step* step, const split_node_state* g,
                                      const vector* place, vector* velocity, node_tally* tally) {
  const node_step* nodes = &step->nodes;
  if (!step->walls) {
    return;
  }
  node_meet_walls(nodes, step->walls, place, g->mass, velocity, tally);
  FOR_WALLS(wall) {
    if (nodes->substep > 0 && g->liquid && step->walls >> wall & 1 &&
        nodes_from_wall(nodes, wall, place) == 1) {
      const vector normal = wall_normal(wall);
      const vector lost = contact_loss(MPM_SEPARATE, nodes->friction, &normal, velocity);
      tally->works.friction += g->mass * friction_work(&normal, velocity, &lost);
      FOR_AXES(a) {
        velocity->at[a] -= lost.at[a];
      }
      const vector arm = wall_arm(nodes, wall, place);
      surface_load_add(&tally->walls[wall], &arm, g->mass, &lost);
    }
  }
}

/* After a scatter. */
MPM_INLINE bool split_nodes_in_use(const split_node_step* step, const contact_block* contact,
                                   int n) {
  return step->nodes.substep > 0 ? contact->states[n][0].mass > 0 || contact->states[n][1].mass > 0
                                 : contact->split_nodes[n][0].at[NODE_MASS] > 0 ||
                                       contact->split_nodes[n][1].at[NODE_MASS] > 0;
}

/* After contact between fields has changed one of node n's own velocities. Its split nodes have no
 * part in that. */
MPM_INLINE void split_nodes_follow(contact_block* contact, int n, int axis, scalar own) {
  for (int side = 0; side < 2; side++) {
    split_node_state* g = &contact->states[n][side];
    g->difference[axis] = g->velocity.at[axis] - own;
  }
}

/* Updates node n's split nodes, given the node's own updated numbers. */
MPM_INLINE void split_nodes_update(const split_node_step* step, contact_block* contact, int n,
                                   const scalar* own, node_tally* tally, collider_loads* taken) {
  const vector place = node_place(&step->block, n);
  FOR_AXES(slot) {
    taken->colliders[slot] = -1;
  }
  const node_step* nodes = &step->nodes;
  for (int side = 0; side < 2; side++) {
    split_node* sums = &contact->split_nodes[n][side];
    split_node_state* g = &contact->states[n][side];
    if (nodes->substep > 0 && g->mass == 0) {
      continue;
    }
    packed_corner* corner = &contact->corners[n][side];
    vector velocity =
        nodes->substep > 0
            ? node_kick(nodes, g->mass, g->velocity.at, sums->at)
            : split_node_remap(step, &place, contact->sdf[n].region / 2, sums, g, corner);
    if (g->mass > S(NODE_MIN_MASS)) {
      if (!nodes->remap) {
        split_node_meet_colliders(step, g, corner, &place, &velocity, taken, &tally->works);
        split_node_meet_walls(step, g, &place, &velocity, tally);
        node_damp(nodes, g->mass, g->velocity.at, &velocity, tally);
      }
      node_finish(nodes, g->mass, &velocity, tally);
    }
    g->velocity = velocity;
    FOR_AXES(a) {
      g->difference[a] = velocity.at[a] - own[a];
    }
    if (nodes->substep == 0) {
      g->difference[NODE_VOLUME_FRACTION] =
          sums->parts[PART_VOLUME_FRACTION] - own[NODE_VOLUME_FRACTION];
    } else if (nodes->f_bar) {
      g->difference[NODE_F_BAR] =
          node_f_bar(nodes, sums->at[NODE_F_BAR], &g->f_bar_weight) - own[NODE_F_BAR];
    }
    *sums = split_node_empty();
  }
}

#endif
