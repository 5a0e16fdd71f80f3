/* Mirror groups across the lanes: those of one shape whose images are in one block. Only for SIMD.
 */
#ifndef MPM_BACKENDS_MIRROR_LANES_H
#define MPM_BACKENDS_MIRROR_LANES_H

#include "math/records.h"
#include "physics/boundary/mirror.h"

#include <string.h>

/* A group is longest across a slab, where two rows share a node. */
enum {
  MIRROR_MAX_SIDE = 2 * MIRROR_ROW - 1,
  MIRROR_MAX_MEMBERS = MIRROR_MAX_SIDE * MIRROR_MAX_SIDE * (MPM_DIM == 2 ? 1 : MIRROR_MAX_SIDE)
};

typedef struct {
  int count;
  int32_t further[LANES]; /* in nodes, from the first lane's group */
} mirror_lanes;

MPM_INLINE scalar* lane_record(real* numbers, int lane) {
  return (scalar*)record_of_lane((const records*)numbers, (unsigned)lane);
}

/* Returns whether any lane has mass. The idle ones have none. */
MPM_INLINE bool mirror_copy_mass(const mirror_grid* grid, const mirror_lanes* lanes,
                                 mirror_address address, mirror_copy* copy) {
#define LANE_MASS(i) grid->masses[address.mass + lanes->further[i]]
  copy->mass =
      real_select(lanes_index() < S(lanes->count), (real){EACH_LANE(LANE_MASS)}, real_splat(0));
  return mask_any(copy->mass > S(0));
}

/* As records. */
MPM_INLINE void mirror_copy_in(const mirror_grid* grid, const mirror_lanes* lanes,
                               mirror_address address, mirror_copy* copy) {
  MPM_UNROLL
  for (int i = 0; i < NODE_NUMBERS; i++) {
    copy->sums[i] = copy->node[i] = real_splat(0);
  }
  const scalar* sums = grid->sums + address.first;
  const scalar* nodes = grid->nodes + address.first;
  for (int lane = 0; lane < lanes->count; lane++) {
    const ptrdiff_t further = lanes->further[lane];
    memcpy(lane_record(copy->sums, lane), sums + further * NODE_NUMBERS,
           NODE_NUMBERS * sizeof(scalar));
    memcpy(lane_record(copy->node, lane), nodes + further * NODE_NUMBERS,
           NODE_NUMBERS * sizeof(scalar));
  }
}

MPM_INLINE void mirror_copy_to_parts(real* numbers) {
  records all;
  memcpy(&all, numbers, sizeof all);
  records_to_parts(&all, numbers);
}

MPM_INLINE void mirror_copy_out(const mirror_grid* grid, const mirror_lanes* lanes,
                                mirror_address address, const mirror_copy* copy) {
  const records all = records_from_parts(copy->node);
  scalar* nodes = grid->nodes + address.first;
  for (int lane = 0; lane < lanes->count; lane++) {
    memcpy(nodes + (ptrdiff_t)lanes->further[lane] * NODE_NUMBERS,
           record_of_lane(&all, (unsigned)lane), NODE_NUMBERS * sizeof(scalar));
  }
}

/* Updates the groups of the lowest of `images`, which has a bit for each node of the block, and
 * returns the rest. `group` is the first one's. */
MPM_OUT_OF_LINE uint64_t mirror_update_some(const node_step* step, const mirror_grid* grid,
                                            const mirror_group* group, uint64_t images,
                                            unsigned walls, node_tally* tally) {
  const int first = __builtin_ctzll(images);
  mirror_lanes lanes = {0};
  for (; images && lanes.count < LANES; images &= images - 1) {
    lanes.further[lanes.count++] = __builtin_ctzll(images) - first;
  }
  mirror_copy copies[MIRROR_MAX_MEMBERS];
  mirror_address addresses[MIRROR_MAX_MEMBERS];
  int count = 0;
  bool occupied = false;
  coordinates at = group->first;
  do {
    addresses[count] = mirror_address_of(grid, &at);
    occupied |= mirror_copy_mass(grid, &lanes, addresses[count], &copies[count]);
    count++;
  } while (mirror_next(group, &at));
  if (!occupied) {
    return images;
  }
  for (int n = 0; n < count; n++) {
    mirror_copy_in(grid, &lanes, addresses[n], &copies[n]);
  }

  whole own;
  memcpy(&own, lanes.further, sizeof own);
  mirror_members members = {.copies = copies, .first = group->first};
  const coordinates named = mirror_node(first);
  int stride = 1;
  FOR_AXES(a) {
    members.strides.at[a] = stride;
    stride *= group->last.at[a] - group->first.at[a] + 1;
    const whole along = (own + first) >> a * BLOCK_SHIFT & (BLOCK_SIDE - 1);
    members.origin.at[a] =
        __builtin_convertvector(along + (mirror_index(grid, &named, a) - 2 * named.at[a]), real);
  }
  for (int n = 0; n < count; n++) {
    mirror_copy_to_parts(copies[n].sums);
    mirror_copy_to_parts(copies[n].node);
  }
  mirror_update(step, &members, group, walls, tally);
  for (int n = 0; n < count; n++) {
    if (mask_any(copies[n].mass > S(0))) {
      mirror_copy_out(grid, &lanes, addresses[n], &copies[n]);
    }
  }
  return images;
}

#endif
