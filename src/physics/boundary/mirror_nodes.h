/* How mirror walls reach their nodes. */
#ifndef MPM_PHYSICS_BOUNDARY_MIRROR_NODES_H
#define MPM_PHYSICS_BOUNDARY_MIRROR_NODES_H

#include "physics/transfer/node.h"

/* A block and those beside it, in grids of whole blocks. */
typedef struct {
  scalar *sums, *nodes;        /* NODE_NUMBERS for each node */
  const scalar* masses;        /* one for each */
  int64_t stride, mass_stride; /* in numbers, from block to block */
  /* The blocks' numbers, by direction. Only those that mirror_joins names are read. */
  const int32_t* around;
  coordinates block;
} mirror_grid;

/* Where a node's numbers are in that. */
typedef struct {
  int64_t first, mass;
} mirror_address;

typedef struct {
  real* sums; /* the impulse, and then the new velocity */
  real* node;
  real mass;
} mirror_member;

MPM_INLINE coordinates mirror_node(int n) {
  coordinates at;
  FOR_AXES(a) {
    at.at[a] = n >> a * BLOCK_SHIFT & (BLOCK_SIDE - 1);
  }
  return at;
}

/* Along an axis, in cells from the lower corner. Every `at` is counted from the block's first node.
 */
MPM_INLINE int mirror_index(const mirror_grid* grid, const coordinates* at, int axis) {
  return grid->block.at[axis] * BLOCK_SIDE - MPM_FIRST_NODE + at->at[axis];
}

MPM_INLINE mirror_address mirror_address_of(const mirror_grid* grid, const coordinates* at) {
  int direction = 0;
  int within = 0;
  MPM_UNROLL
  for (int a = MPM_DIM - 1; a >= 0; a--) {
    const int index = at->at[a] + BLOCK_SIDE;
    direction = 3 * direction + (index >> BLOCK_SHIFT);
    within = within * BLOCK_SIDE + (index & (BLOCK_SIDE - 1));
  }
  const int64_t block = grid->around[direction];
  const mirror_address address = {block * grid->stride + (int64_t)within * NODE_NUMBERS,
                                  block * grid->mass_stride + within};
  return address;
}

#ifdef MPM_SIMD
typedef struct {
  real sums[NODE_NUMBERS], node[NODE_NUMBERS];
  real mass;
} mirror_copy;

/* Copies of a box of nodes for each lane. A node is named by the first lane's. */
typedef struct {
  mirror_copy* copies;
  coordinates first, strides;
  vector origin; /* the place of each lane's node that is named 0 */
} mirror_members;

MPM_INLINE vector mirror_place(const mirror_members* members, const coordinates* at) {
  vector place;
  FOR_AXES(a) {
    place.at[a] = members->origin.at[a] + S(at->at[a]);
  }
  return place;
}

MPM_INLINE mirror_member mirror_member_at(const mirror_members* members, const coordinates* at) {
  mirror_copy* copy = members->copies;
  FOR_AXES(a) {
    copy += (ptrdiff_t)(at->at[a] - members->first.at[a]) * members->strides.at[a];
  }
  return (mirror_member){copy->sums, copy->node, copy->mass};
}
#else
typedef mirror_grid mirror_members;

MPM_INLINE vector mirror_place(const mirror_grid* grid, const coordinates* at) {
  vector place;
  FOR_AXES(a) {
    place.at[a] = S(mirror_index(grid, at, a));
  }
  return place;
}

MPM_INLINE mirror_member mirror_member_at(const mirror_grid* grid, const coordinates* at) {
  const mirror_address address = mirror_address_of(grid, at);
  const mirror_member member = {grid->sums + address.first, grid->nodes + address.first,
                                grid->masses[address.mass]};
  return member;
}
#endif

#endif
