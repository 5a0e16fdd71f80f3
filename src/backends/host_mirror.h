/* Mirror walls a block at a time, for the backends that run on the host. */
#ifndef MPM_BACKENDS_HOST_MIRROR_H
#define MPM_BACKENDS_HOST_MIRROR_H

#include "backends/tiling.h"
#include "physics/boundary/mirror.h"
#include "support/hash_table.h"

#ifdef MPM_SIMD
#include "backends/mirror_lanes.h"
#else
/* Updates the group of the lowest of `images`, and returns the rest. */
MPM_INLINE uint64_t mirror_update_some(const node_step* step, const mirror_grid* grid,
                                       const mirror_group* group, uint64_t images, unsigned walls,
                                       node_tally* tally) {
  mirror_update(step, grid, group, walls, tally);
  return images & (images - 1);
}
#endif

/* A bit for each node of a block that is in a plane of them across an axis. */
MPM_INLINE uint64_t plane_nodes(int axis, int plane) {
  const uint64_t first_planes[2][3] = {{0x0101010101010101, 0xff, 0},
                                       {0x1111111111111111, 0x000f000f000f000f, 0xffff}};
  return first_planes[MPM_DIM - 2][axis] << (plane << axis * BLOCK_SHIFT);
}

/* A block's nodes, by how they lie to the walls. */
typedef struct {
  uint64_t images;
  uint64_t mirrored[MPM_DIM]; /* in the rows across each axis */
} mirror_nodes;

MPM_INLINE mirror_nodes mirror_nodes_of(const mpm_domain* domain, unsigned walls,
                                        const coordinates* block) {
  mirror_nodes found = {0};
  FOR_WALLS(wall) {
    const int axis = wall / 2;
    const int images = MPM_FIRST_NODE + (wall % 2 ? upper_wall_node(domain, axis) - 1 : 1) -
                       block->at[axis] * BLOCK_SIDE;
    for (int behind = 0; walls >> wall & 1 && behind < MIRROR_ROW; behind++) {
      const int plane = wall % 2 ? images + behind : images - behind;
      const uint64_t nodes = plane >= 0 && plane < BLOCK_SIDE ? plane_nodes(axis, plane) : 0;
      found.images |= behind == 0 ? nodes : 0;
      found.mirrored[axis] |= nodes;
    }
  }
  return found;
}

/* Those whose groups have the shape of node n's. */
MPM_INLINE uint64_t mirror_nodes_like(const mirror_nodes* nodes, int n) {
  uint64_t alike = UINT64_MAX;
  FOR_AXES(a) {
    alike &=
        nodes->mirrored[a] >> n & 1 ? plane_nodes(a, mirror_node(n).at[a]) : ~nodes->mirrored[a];
  }
  return alike;
}

MPM_INLINE void mirror_find_around(const mpm_domain* domain, const mpm_hash_table* keys,
                                   int64_t number, int32_t* around) {
  const block_key key = hash_table_key(keys, number);
  int from[3] = {0, 0, 0};
  int to[3] = {0, 0, 0};
  FOR_AXES(a) {
    from[a] = -mirror_joins(domain, a, block_key_coordinate(key, a), -1);
    to[a] = mirror_joins(domain, a, block_key_coordinate(key, a), 1);
  }
  for (int z = from[2]; z <= to[2]; z++) {
    for (int y = from[1]; y <= to[1]; y++) {
      for (int x = from[0]; x <= to[0]; x++) {
        around[DIRECTIONS_IN(MPM_DIM) / 2 + x + 3 * y + 9 * z] =
            x || y || z ? hash_table_find(keys, key + block_key_of(x, y, z)) : (int32_t)number;
      }
    }
  }
}

/* Updates the groups whose images are in a block, and returns the walls that it reaches. `grid` has
 * the arrays and their strides. */
static inline unsigned mirror_update_block(const mpm_domain* domain, const node_step* step,
                                           const mpm_hash_table* keys, int64_t number,
                                           mirror_grid grid, node_tally* tally) {
  grid.block = block_coordinates(hash_table_key(keys, number));
  const unsigned walls = walls_reached(domain, &grid.block);
  const mirror_nodes nodes = mirror_nodes_of(domain, walls, &grid.block);
  if (!nodes.images) {
    return 0;
  }
  int32_t around[DIRECTIONS_IN(MPM_DIM)];
  mirror_find_around(domain, keys, number, around);
  grid.around = around;
  for (uint64_t left = nodes.images; left;) {
    const int n = __builtin_ctzll(left);
    const uint64_t alike = left & mirror_nodes_like(&nodes, n);
    const mirror_group group = mirror_group_of(step, &grid, walls, n);
    left &= ~alike;
    left |= group.walls ? mirror_update_some(step, &grid, &group, alike, walls, tally) : 0;
  }
  return walls;
}

#endif
