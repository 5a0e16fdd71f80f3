/* Walls as mirrors, in a substep.
 *
 * The velocity at a wall is that of a row of three nodes across it: its own, the ghost behind
 * that, and the image in front. In contact their velocities are in proportion to their distances
 * from the wall, so that it is 0 there wherever the nodes fall. With the wall on a node, the ghost
 * then mirrors the image. Stopping the nodes behind a wall instead would leave a part of its
 * reaction unanswered, and that drives a jet up the side of still water.
 *
 * Rows that share nodes, in a corner or a thin slab, are a group. */
#ifndef MPM_PHYSICS_BOUNDARY_MIRROR_H
#define MPM_PHYSICS_BOUNDARY_MIRROR_H

#include "physics/boundary/mirror_nodes.h"

/* Where walls share nodes, each upsets the others a little. */
enum { MIRROR_SWEEPS = 3 };
enum { MIRROR_GHOST, MIRROR_OWN, MIRROR_IMAGE, MIRROR_ROW };

/* In cells: material whose face is nearer a wall touches it. Particles at random leave holes of a
 * spacing, and a wall that let go at each of those would stir them. */
#define MIRROR_MAX_GAP 0.5

/* A box of nodes, counted from the block's first. */
typedef struct {
  coordinates first, last;
  unsigned walls;
} mirror_group;

/* The group that node n of the block updates, which has no walls if there is none. That node is the
 * image for each of them, or across a slab one cell thick for the lower. `walls` is from
 * walls_reached. */
MPM_INLINE mirror_group mirror_group_of(const node_step* step, const mirror_grid* grid,
                                        unsigned walls, int n) {
  const coordinates at = mirror_node(n);
  mirror_group group = {at, at, 0};
  bool anothers = false;
  FOR_WALLS(wall) {
    const int index = mirror_index(grid, &at, wall / 2);
    const int nodes = wall % 2 ? (int)step->wall_nodes[wall / 2] - index : index;
    if (walls >> wall & 1 && nodes >= -1 && nodes <= 1) {
      anothers |= nodes < 1 && !(wall % 2 && group.walls >> (wall ^ 1) & 1);
      group.walls |= 1U << wall;
      group.first.at[wall / 2] -= wall % 2 ? 0 : nodes + 1;
      group.last.at[wall / 2] += wall % 2 ? nodes + 1 : 0;
    }
  }
  group.walls = anothers ? 0 : group.walls;
  return group;
}

/* Goes on to the next member, or from the last returns false and goes back to the first. */
MPM_INLINE bool mirror_next(const mirror_group* group, coordinates* at) {
  FOR_AXES(a) {
    if (at->at[a] < group->last.at[a]) {
      at->at[a]++;
      return true;
    }
    at->at[a] = group->first.at[a];
  }
  return false;
}

MPM_INLINE void mirror_row_behind(const mirror_members* members, int wall, coordinates image,
                                  mirror_member row[MIRROR_ROW]) {
  MPM_UNROLL
  for (int i = MIRROR_IMAGE; i >= 0; i--) {
    row[i] = mirror_member_at(members, &image);
    image.at[wall / 2] += wall % 2 ? 1 : -1;
  }
}

/* Nodes have mass well before material reaches them. But the row's centre of mass tells where the
 * material's face is. The quadratic is within 0.03 of it, for a face that far in front of the
 * wall's own node. */
MPM_INLINE mask mirror_is_touched(const mirror_member row[MIRROR_ROW], scalar offset) {
  const scalar face = S(MIRROR_MAX_GAP) - offset;
  const scalar centre = S(0.639) + face * (S(0.42) - S(0.07) * face);
  return row[MIRROR_IMAGE].mass - row[MIRROR_GHOST].mass <
         centre * (row[MIRROR_IMAGE].mass + row[MIRROR_OWN].mass + row[MIRROR_GHOST].mass);
}

/* What sticking would take from the velocities is found by least squares, so it adds no energy and
 * its resultant is at the wall. Contact takes its share of that. `place` is the image's. */
MPM_INLINE void mirror_meet_wall(const node_step* step, int wall, const vector* place,
                                 const mirror_member row[MIRROR_ROW], vector velocities[MIRROR_ROW],
                                 node_tally* tally) {
  const scalar offset = wall % 2 ? step->wall_offsets[wall / 2] : 0;
  const real touched = real_select(mirror_is_touched(row, offset), real_splat(1),
                                   real_splat(S(step_has_axis_at(step, wall))));
  if (!mask_any(touched > S(0))) {
    return;
  }
  real inertia = real_splat(S(NODE_MIN_MASS));
  real lever = real_splat(0);
  vector moment = vector_splat(0);
  vector momentum = vector_splat(0);
  MPM_UNROLL
  for (int i = 0; i < MIRROR_ROW; i++) {
    const scalar distance = offset + S(i - MIRROR_OWN);
    lever += row[i].mass * distance;
    inertia += row[i].mass * distance * distance;
    FOR_AXES(a) {
      moment.at[a] += row[i].mass * distance * velocities[i].at[a];
      momentum.at[a] += row[i].mass * velocities[i].at[a];
    }
  }
  vector slope;
  FOR_AXES(a) {
    slope.at[a] = moment.at[a] / inertia;
    momentum.at[a] -= lever * slope.at[a];
  }
  const vector normal = wall_normal(wall);
  const contact_shares shares =
      contact_shares_of(step->walls[wall], wall_friction(step, wall), &normal, &momentum);
  FOR_AXES(a) {
    const real share = touched * (a == wall / 2 ? shares.across : shares.along);
    MPM_UNROLL
    for (int i = 0; i < MIRROR_ROW; i++) {
      const real stuck = slope.at[a] * (offset + S(i - MIRROR_OWN));
      const real lost = share * (velocities[i].at[a] - stuck);
      velocities[i].at[a] -= lost;
      if (step->friction > 0 && a != wall / 2) {
        tally->works.friction += row[i].mass * lost * (velocities[i].at[a] - stuck);
      }
    }
    momentum.at[a] *= share;
  }
  vector arm = wall_arm(step, wall, place);
  arm.at[wall / 2] = real_splat(0);
  surface_load_add(&tally->walls[wall], &arm, real_splat(1), &momentum);
}

/* An empty node keeps what it had. */
MPM_INLINE void mirror_finish(const node_step* step, const mirror_member* member,
                              node_tally* tally) {
  const mask occupied = member->mass > S(NODE_MIN_MASS);
  if (!mask_any(occupied)) {
    return;
  }
  vector velocity;
  FOR_AXES(a) {
    velocity.at[a] = real_select(occupied, member->sums[a], real_splat(0));
  }
  node_damp(step, member->mass, member->node, &velocity, tally);
  node_finish(step, member->mass, &velocity, tally);
  FOR_AXES(a) {
    member->node[a] = real_select(occupied, velocity.at[a], member->node[a]);
  }
}

/* All of a group's rows across one wall. Their velocities are in their sums. */
MPM_INLINE void mirror_sweep(const node_step* step, const mirror_members* members,
                             mirror_group images, int wall, node_tally* tally) {
  const int axis = wall / 2;
  images.first.at[axis] = images.last.at[axis] =
      wall % 2 ? images.last.at[axis] - MIRROR_IMAGE : images.first.at[axis] + MIRROR_IMAGE;
  coordinates at = images.first;
  do {
    mirror_member row[MIRROR_ROW];
    mirror_row_behind(members, wall, at, row);
    vector velocities[MIRROR_ROW];
    MPM_UNROLL
    for (int i = 0; i < MIRROR_ROW; i++) {
      velocities[i] = node_vector(row[i].sums);
    }
    const vector place = mirror_place(members, &at);
    mirror_meet_wall(step, wall, &place, row, velocities, tally);
    MPM_UNROLL
    for (int i = 0; i < MIRROR_ROW; i++) {
      node_set_vector(row[i].sums, &velocities[i]);
    }
  } while (mirror_next(&images, &at));
}

MPM_INLINE bool mirror_is_empty(const mirror_members* members, const mirror_group* group) {
  coordinates at = group->first;
  bool empty = true;
  do {
    empty = !mask_any(mirror_member_at(members, &at).mass > S(0));
  } while (empty && mirror_next(group, &at));
  return empty;
}

/* Walls that act only along their own axes leave each other alone. */
MPM_INLINE bool mirror_walls_interact(const node_step* step, unsigned walls) {
  bool along = step->friction > 0;
  FOR_WALLS(wall) {
    along |= walls >> wall & 1 && (step->walls[wall] == MPM_STICK || walls >> (wall ^ 1) & 1);
  }
  return along && walls & (walls - 1);
}

/* Updates the velocities of a group, and uses up the impulses in their sums. `walls` is from
 * walls_reached. */
MPM_INLINE void mirror_update(const node_step* step, const mirror_members* members,
                              const mirror_group* group, unsigned walls, node_tally* tally) {
  if (mirror_is_empty(members, group)) {
    return;
  }
  coordinates at = group->first;
  do {
    const mirror_member own = mirror_member_at(members, &at);
    const vector place = mirror_place(members, &at);
    vector velocity = node_kick(step, own.mass, own.node, own.sums);
    node_meet_walls(step, walls & ~group->walls, &place, own.mass, &velocity, tally);
    node_set_vector(own.sums, &velocity);
  } while (mirror_next(group, &at));

  const int sweeps = mirror_walls_interact(step, group->walls) ? MIRROR_SWEEPS : 1;
  for (int sweep = 0; sweep < sweeps; sweep++) {
    FOR_WALLS(wall) {
      if (group->walls >> wall & 1) {
        mirror_sweep(step, members, *group, wall, tally);
      }
    }
  }

  do {
    const mirror_member own = mirror_member_at(members, &at);
    mirror_finish(step, &own, tally);
  } while (mirror_next(group, &at));
}

#endif
