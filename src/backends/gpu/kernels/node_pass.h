/* The grid update, which also clears the momentum, and the clock's tick after it. */
#ifndef MPM_BACKENDS_GPU_KERNELS_NODE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_NODE_PASS_H

#include "backends/gpu/kernels/storage.h"
#include "physics/transfer/node.h"

GPU_FUNCTION bool is_counted(const mpm_gpu_pass* pass, int64_t number) {
  return !pass->uncounted || !pass->uncounted[number];
}

/* Returns the walls that the block reaches. */
GPU_FUNCTION unsigned update_block(const mpm_gpu_pass* pass, const node_step* step, int64_t number,
                                   node_tally* tally) {
  const coordinates block = grid_key_block(pass, pass->grid.keys[number]);
  const unsigned walls = walls_reached(&pass->domain, &block);
  const gpu_node empty = {{0, 0, 0, 0}};
  MPM_UNROLL
  for (int round = 0; round < BLOCK_ROUNDS; round++) {
    const int n = round * WARP + gpu_lane();
    const int64_t at = number * BLOCK_NODES + n;
    gpu_node node = ((gpu_node*)pass->momentum)[at];
    ((gpu_node*)pass->momentum)[at] = empty;
    scalar volume_fraction = node.at[NODE_MASS] * S(pass->materials[0].volume_per_mass);
    if (pass->volumes) {
      volume_fraction = ((scalar*)pass->volumes)[at];
      ((scalar*)pass->volumes)[at] = 0;
    }
    const vector place = node_place(&block, n);
    node_update(step, walls, &place, volume_fraction, node.at, tally);
    ((gpu_node*)pass->velocity)[at] = node;
  }
  return walls;
}

GPU_FUNCTION void add_surface_load(mpm_load* sum, const surface_load* load) {
  MPM_UNROLL
  for (int a = 0; a < 3; a++) {
    const double impulse = warp_sum((double)load->impulse[a]);
    const double moment = warp_sum((double)load->moment[a]);
    if (gpu_lane() == 0) {
      sum->impulse[a] += impulse;
      sum->moment[a] += moment;
    }
  }
}

/* Adds the lanes' tallies to the warp's. `walls` are those that its nodes met. */
GPU_FUNCTION void add_tally(const mpm_gpu_pass* pass, const node_tally* tally, unsigned walls) {
  mpm_gpu_tally* own = &pass->tallies[gpu_warp()];
  FOR_WALLS(wall) {
    if (walls >> wall & 1) {
      add_surface_load(&own->walls[wall], &tally->walls[wall]);
    }
  }
  const double mass = warp_sum((double)tally->mass);
  if (gpu_lane() == 0) {
    own->mass += mass;
  }
  raise_to(&pass->control->top_speed_squared, (double)warp_max(tally->top_speed_squared));
}

GPU_KERNEL(update_grid) {
  if (pass.control->paused) {
    return;
  }
  const node_step step = node_step_for(&pass.domain, &pass.control->clock);
  node_tally tally = node_tally_zero();
  unsigned walls = 0;
  for (int64_t number = gpu_warp(); number < pass.grid.count; number += gpu_warps()) {
    if (is_counted(&pass, number)) {
      walls |= update_block(&pass, &step, number, &tally);
    } else {
      node_tally ignored = node_tally_zero();
      update_block(&pass, &step, number, &ignored);
    }
  }
  if (gpu_lane() == 0) {
    pass.tallies[gpu_warp()].mass = 0;
  }
  add_tally(&pass, &tally, walls);
}

GPU_KERNEL(tick) {
  mpm_gpu_control* control = pass.control;
  if (gpu_lane() == 0 && !control->paused) {
    const mpm_step_maxima maxima = gpu_take_maxima(control);
    clock_tick(&control->clock, maxima.top_speed, maxima.wave_speed_squared);
    control->paused = must_rebin(&control->clock, maxima.drift, MPM_DIM) ||
                      control->clock.state != MPM_CLOCK_RUNNING;
  }
}

#endif
