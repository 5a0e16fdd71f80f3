/* A substep's update of the nodes that walls mirror. It comes before the rest of the grid's. */
#ifndef MPM_BACKENDS_SIMD_MIRROR_PASS_H
#define MPM_BACKENDS_SIMD_MIRROR_PASS_H

#include "backends/host_mirror.h"
#include "backends/simd/lane_report.h"
#include "backends/simd/pass.h"

static void update_mirrors(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  const mpm_hash_table* keys = &pass->layout->grid_keys;
  const node_step step = node_step_for(&pass->model->domain, pass->clock);
  const mirror_grid grid = {.sums = pass->momentum,
                            .nodes = pass->velocity,
                            .masses = pass->held,
                            .stride = (int64_t)BLOCK_NODES * NODE_NUMBERS,
                            .mass_stride = HELD_BLOCK_NUMBERS};
  node_tally ignored = node_tally_zero();
  for (int64_t chunk = begin; chunk < end; chunk++) {
    node_tally tally = node_tally_zero();
    unsigned walls = 0;
    const int size = grid_chunk_blocks(pass->layout);
    const int64_t first = chunk * size;
    for (int64_t block = first; block < first + size && block < keys->count; block++) {
      walls |= mirror_update_block(&pass->model->domain, &step, keys, block, grid,
                                   pass->uncounted && pass->uncounted[block] ? &ignored : &tally);
    }
    report_begin(&pass->reports[chunk]);
    report_add_tally(&pass->reports[chunk], &tally, walls);
  }
}

#endif
