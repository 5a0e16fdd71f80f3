/* Mirror walls a block at a time, for the backends that run on the host. Not for SIMD. */
#ifndef MPM_BACKENDS_HOST_MIRROR_H
#define MPM_BACKENDS_HOST_MIRROR_H

#include "backends/host_contact.h"
#include "backends/tiling.h"
#include "physics/boundary/mirror.h"
#include "support/hash_table.h"

/* Updates the groups whose images are in a block. `grid` has the arrays and their strides. */
static inline void mirror_update_block(const mpm_domain* domain, const node_step* step,
                                       const mpm_hash_table* keys, int64_t number, mirror_grid grid,
                                       mpm_node_report* report) {
  const block_key key = hash_table_key(keys, number);
  grid.block = block_coordinates(key);
  const unsigned walls = walls_reached(domain, &grid.block);
  if (!walls) {
    return;
  }
  int32_t around[DIRECTIONS_IN(MPM_DIM)];
  for (int d = 0; d < DIRECTIONS_IN(MPM_DIM); d++) {
    bool joined = true;
    FOR_AXES(a) {
      joined &= mirror_joins(domain, a, grid.block.at[a], direction_step(d, a, MPM_DIM));
    }
    around[d] = joined ? hash_table_find(keys, key + direction_key(d, MPM_DIM)) : -1;
  }
  grid.around = around;
  node_tally tally = node_tally_zero();
  for (int n = 0; n < BLOCK_NODES; n++) {
    mirror_update(step, &grid, walls, n, &tally);
  }
  report_add_tally(report, &tally, walls);
}

#endif
