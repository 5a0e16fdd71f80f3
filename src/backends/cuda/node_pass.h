/* The grid update, which also clears the momentum, and the clock's tick after it. */
#ifndef MPM_BACKENDS_CUDA_NODE_PASS_H
#define MPM_BACKENDS_CUDA_NODE_PASS_H

#include "backends/cuda/storage.h"
#include "kernels/node.h"

/* Of this lane's nodes so far. */
typedef struct {
  scalar top_speed_squared, mass;
  unsigned walls_met; /* the same in every lane */
  wall_load walls[2 * MPM_DIM];
} lane_tally;

GPU_FUNCTION void update_block(const mpm_gpu_pass* pass, const node_step* step, int64_t number,
                               lane_tally* tally) {
  const coordinates block = grid_key_block(pass, pass->grid.keys[number]);
  const gpu_node empty = {{0, 0, 0, 0}};
  MPM_UNROLL
  for (int round = 0; round < BLOCK_NODES / WARP; round++) {
    const int n = round * WARP + gpu_lane();
    gpu_node* momentum = (gpu_node*)pass->momentum + number * BLOCK_NODES + n;
    gpu_node node = *momentum;
    *momentum = empty;
    vector velocity;
    vector place;
    FOR_AXES(a) {
      velocity.at[a] = node.at[a];
      place.at[a] = S(block.at[a] * BLOCK_SIDE + (n >> (a * BLOCK_SHIFT) & (BLOCK_SIDE - 1)) -
                      MPM_FIRST_NODE);
    }
    velocity = node_velocity(step, node.at[NODE_MASS], &velocity);
    MPM_UNROLL
    for (int wall = 0; wall < 2 * MPM_DIM; wall++) {
      const int first = block.at[wall / 2] * BLOCK_SIDE;
      if (wall_reaches(&pass->domain, wall, first, first + BLOCK_SIDE - 1)) {
        node_meet_wall(step, wall, &place, node.at[NODE_MASS], &velocity, &tally->walls[wall]);
        tally->walls_met |= 1U << wall;
      }
    }
    tally->top_speed_squared =
        real_max(tally->top_speed_squared, node_limit_speed(step, node.at[NODE_MASS], &velocity));
    tally->mass += node.at[NODE_MASS];
    FOR_AXES(a) {
      node.at[a] = velocity.at[a];
    }
    ((gpu_node*)pass->velocity)[number * BLOCK_NODES + n] = node;
  }
}

GPU_FUNCTION void add_wall_load(mpm_wall_load* sum, const wall_load* load) {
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

GPU_KERNEL(update_grid) {
  if (pass.control->paused) {
    return;
  }
  const node_step step = node_step_for(&pass.domain, &pass.control->clock);
  lane_tally tally = {0, 0, 0, {{{0}, {0}}}};
  for (int64_t number = gpu_warp(); number < pass.grid.count; number += gpu_warps()) {
    update_block(&pass, &step, number, &tally);
  }

  mpm_gpu_tally* own = &pass.tallies[gpu_warp()];
  MPM_UNROLL
  for (int wall = 0; wall < 2 * MPM_DIM; wall++) {
    if (tally.walls_met >> wall & 1) {
      add_wall_load(&own->walls[wall], &tally.walls[wall]);
    }
  }
  const double mass = warp_sum((double)tally.mass);
  if (gpu_lane() == 0) {
    own->mass = mass;
  }
  raise_to(&pass.control->top_speed_squared, (double)warp_max(tally.top_speed_squared));
}

GPU_KERNEL(tick) {
  mpm_gpu_control* control = pass.control;
  if (gpu_lane() == 0 && !control->paused) {
    clock_tick(&control->clock, sqrt(take_most(&control->top_speed_squared)));
    control->paused = must_rebin(&control->clock, take_most(&control->stray), MPM_DIM) ||
                      control->clock.state != MPM_CLOCK_RUNNING;
  }
}

#endif
