/* Walls as mirrors, in a substep. Not for SIMD.
 *
 * The velocity at a wall is that of the node on it, and of two more in equal parts: the ghost
 * behind it, and the ghost's image in front. So the wall acts on the sum of those two, with the
 * same impulse on each. Stopping the ghost alone would leave a part of the wall's reaction
 * unanswered, and that drives a jet up the side of still water.
 *
 * An image and its ghosts are a group: two nodes beside a wall, and more in a corner or a thin
 * slab. A member is named by the walls that it is behind, a bit for each. */
#ifndef MPM_PHYSICS_BOUNDARY_MIRROR_H
#define MPM_PHYSICS_BOUNDARY_MIRROR_H

#include "physics/transfer/node.h"

/* Where walls share nodes, each upsets the others a little. */
enum { MIRROR_SWEEPS = 3 };

/* A block and those beside it, in grids of whole blocks. */
typedef struct {
  scalar *sums, *nodes;        /* NODE_NUMBERS for each node */
  const scalar* masses;        /* one for each */
  int64_t stride, mass_stride; /* in numbers, from block to block */
  /* The blocks' numbers, by direction. Only those that mirror_joins names are read. */
  const int32_t* around;
  coordinates block;
} mirror_grid;

typedef struct {
  scalar* sums; /* the impulse, and then the new velocity */
  scalar* node;
  scalar mass;
  vector place;
} mirror_member;

/* The walls that node n of the block is the image for. None if it is a ghost. */
MPM_INLINE unsigned mirror_walls(const node_step* step, unsigned walls, const vector* place) {
  unsigned images = 0;
  bool ghost = false;
  FOR_WALLS(wall) {
    const scalar distance = node_wall_distance(step, wall, place);
    images |= (unsigned)(distance == 1) << wall & walls;
    ghost |= distance == -1 && walls >> wall & 1;
  }
  return ghost ? 0 : images;
}

MPM_INLINE mirror_member mirror_member_at(const mirror_grid* grid, int image, unsigned behind) {
  mirror_member member;
  member.place = node_place(&grid->block, image);
  int direction = 0;
  int within = 0;
  MPM_UNROLL
  for (int a = MPM_DIM - 1; a >= 0; a--) {
    const int step = 2 * ((int)(behind >> (2 * a + 1) & 1) - (int)(behind >> 2 * a & 1));
    const int index = (image >> a * BLOCK_SHIFT & (BLOCK_SIDE - 1)) + step + BLOCK_SIDE;
    member.place.at[a] += S(step);
    direction = 3 * direction + (index >> BLOCK_SHIFT);
    within = within * BLOCK_SIDE + (index & (BLOCK_SIDE - 1));
  }
  const int64_t block = grid->around[direction];
  const int64_t at = block * grid->stride + (int64_t)within * NODE_NUMBERS;
  member.sums = grid->sums + at;
  member.node = grid->nodes + at;
  member.mass = grid->masses[block * grid->mass_stride + within];
  return member;
}

/* The next member after `behind`, or 0, which is the first, after the last. */
MPM_INLINE unsigned mirror_next(unsigned walls, unsigned behind) {
  const unsigned lower_walls = 0x15;
  do {
    behind = (behind - walls) & walls;
  } while (behind & behind >> 1 & lower_walls);
  return behind;
}

/* `place` is that of either. */
MPM_INLINE void mirror_pair(const node_step* step, int wall, const vector* place, scalar image_mass,
                            vector* image, scalar ghost_mass, vector* ghost, surface_load* load) {
  vector sum;
  FOR_AXES(a) {
    sum.at[a] = image->at[a] + ghost->at[a];
  }
  const vector normal = wall_normal(wall);
  const vector lost = contact_loss(step->walls[wall], step->friction, &normal, &sum);
  const scalar inverse_mass = 1 / (image_mass + ghost_mass);
  FOR_AXES(a) {
    ghost->at[a] -= image_mass * inverse_mass * lost.at[a];
    image->at[a] -= ghost_mass * inverse_mass * lost.at[a];
  }
  vector arm = wall_arm(step, wall, place);
  arm.at[wall / 2] = 0;
  surface_load_add(load, &arm, 2 * ghost_mass * (image_mass * inverse_mass), &lost);
}

MPM_INLINE void mirror_finish(const node_step* step, const mirror_member* member, vector* velocity,
                              node_tally* tally) {
  node_damp(step, member->node, velocity);
  node_finish(step, member->mass, velocity, tally);
  node_set_vector(member->node, velocity);
}

/* mirror_update, for an image in a block that no other wall reaches. Nearly all are. */
MPM_INLINE void mirror_update_pair(const node_step* step, const mirror_grid* grid, int wall, int n,
                                   node_tally* tally) {
  const mirror_member image = mirror_member_at(grid, n, 0);
  const mirror_member ghost = mirror_member_at(grid, n, 1U << wall);
  if (image.mass == 0 && ghost.mass == 0) {
    return;
  }
  vector in_front = node_kick(step, image.mass, image.node, image.sums);
  if (ghost.mass > S(NODE_MIN_MASS)) {
    vector behind = node_kick(step, ghost.mass, ghost.node, ghost.sums);
    mirror_pair(step, wall, &image.place, image.mass, &in_front, ghost.mass, &behind,
                &tally->walls[wall]);
    mirror_finish(step, &ghost, &behind, tally);
  }
  mirror_finish(step, &image, &in_front, tally);
}

/* A member meets the walls that it is on, and those that it is the ghost of. */
MPM_INLINE void mirror_meet_walls(const node_step* step, const mirror_grid* grid, int image,
                                  unsigned walls, unsigned behind, node_tally* tally) {
  const mirror_member own = mirror_member_at(grid, image, behind);
  if (!(own.mass > S(NODE_MIN_MASS))) {
    return;
  }
  vector velocity = node_vector(own.sums);
  node_meet_walls(step, walls & ~behind, &own.place, own.mass, &velocity, tally);
  FOR_WALLS(wall) {
    if (behind >> wall & 1) {
      const mirror_member front = mirror_member_at(grid, image, behind & ~(1U << wall));
      vector in_front = node_vector(front.sums);
      mirror_pair(step, wall, &own.place, front.mass, &in_front, own.mass, &velocity,
                  &tally->walls[wall]);
      node_set_vector(front.sums, &in_front);
    }
  }
  node_set_vector(own.sums, &velocity);
}

/* Updates the velocities of the group whose image is node n of the block, if it is one. It uses up
 * the impulses in their sums. `walls` is from walls_reached. */
MPM_INLINE void mirror_update(const node_step* step, const mirror_grid* grid, unsigned walls, int n,
                              node_tally* tally) {
  const vector place = node_place(&grid->block, n);
  const unsigned mirrors = mirror_walls(step, walls, &place);
  if (!mirrors) {
    return;
  }
  unsigned behind = 0;
  scalar mass = 0;
  do {
    const mirror_member own = mirror_member_at(grid, n, behind);
    mass += own.mass;
    const vector velocity = node_kick(step, own.mass, own.node, own.sums);
    node_set_vector(own.sums, &velocity);
  } while ((behind = mirror_next(mirrors, behind)));

  if (mass == 0) {
    return;
  }
  unsigned met = 0;
  FOR_WALLS(wall) {
    met |= (unsigned)(node_wall_distance(step, wall, &place) <= 1) << wall & walls;
  }
  const int sweeps = met & (met - 1) ? MIRROR_SWEEPS : 1;
  for (int sweep = 0; sweep < sweeps; sweep++) {
    do {
      mirror_meet_walls(step, grid, n, walls, behind, tally);
    } while ((behind = mirror_next(mirrors, behind)));
  }

  do {
    const mirror_member own = mirror_member_at(grid, n, behind);
    vector velocity = node_vector(own.sums);
    mirror_finish(step, &own, &velocity, tally);
  } while ((behind = mirror_next(mirrors, behind)));
}

#endif
