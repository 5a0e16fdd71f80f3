/* The grid update, with a lane for each node. It leaves the mirrors to finish_step. */
#ifndef MPM_BACKENDS_GPU_KERNELS_NODE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_NODE_PASS_H

#include "backends/gpu/kernels/tally.h"
#include "backends/gpu/kernels/tile_sums.h"

/* Returns the node's new numbers. */
GPU_FUNCTION gpu_node update_node(const mpm_gpu_pass* pass, const node_step* step, int64_t i,
                                  node_tally* tally) {
  const int64_t number = i / BLOCK_NODES;
  const int n = (int)(i % BLOCK_NODES);
  scalar volume = 0;
  const gpu_node sums =
      pass->summed ? ((const gpu_node*)pass->sums)[i] : sum_node(pass, number, n, &volume);
  const coordinates block = grid_block_at(pass, number);
  const unsigned walls = walls_reached(&pass->domain, &block);
  const vector place = node_place(&block, n);
  const int64_t held = number * HELD_BLOCK_NUMBERS + n;
  gpu_node node = sums;
  if (step->substep > 0) {
    scalar* mass = (scalar*)pass->held_nodes + held;
    node = ((const gpu_node*)pass->grid.nodes)[i];
    node_substep(step, walls, &place, sums.at, *mass, mass + BLOCK_NODES, node.at, tally);
    if (walls) {
      ((gpu_node*)pass->sums)[i] = sums;
    }
  } else {
    if (step->remap) {
      ((scalar*)pass->held_nodes)[held] = sums.at[NODE_MASS];
    }
    if (!pass->mixed) {
      volume = sums.at[NODE_MASS] * S(pass->materials[0].volume_per_mass);
    } else if (pass->summed) {
      volume = ((const scalar*)pass->volumes)[i];
    }
    node_update(step, walls, &place, volume, node.at, tally);
  }
  ((gpu_node*)pass->grid.nodes)[i] = node;
  return node;
}

GPU_FUNCTION void update_split_nodes(const mpm_gpu_pass* pass, int64_t i, const gpu_node* own,
                                     node_tally* tally) {
  const int64_t number = i / BLOCK_NODES;
  const int n = (int)(i % BLOCK_NODES);
  near_block* near = near_block_of(&pass->contact, number);
  if (!near) {
    return;
  }
  if (!pass->summed) {
    sum_split_nodes(pass, number, n, &near->contact);
  }
  const mpm_collider_set set = collider_set(pass);
  const coordinates block = grid_block_at(pass, number);
  const split_node_step step =
      split_node_step_for(&set, &pass->domain, &pass->control->clock, &block);
  near->taken[n].colliders[0] = -1;
  if (split_nodes_in_use(&step, &near->contact, n)) {
    split_nodes_update(&step, &near->contact, n, own->at, tally, &near->taken[n]);
  } else if (step.nodes.substep == 0) {
    split_nodes_leave_unused(&near->contact, n);
  }
}

/* One number of a collider's load, over the nodes that this group has updated. */
GPU_FUNCTION double collider_load(const mpm_gpu_pass* pass, int collider, int number) {
  enum { BLOCKS = LANES / BLOCK_NODES }; /* that a group takes at a time */
  double sum = 0;
  for (int64_t own = 0;; own++) {
    const int64_t block = (own / BLOCKS * gpu_groups() + gpu_group()) * BLOCKS + own % BLOCKS;
    if (block >= pass->grid.count) {
      return sum;
    }
    const near_block* near = near_block_of(&pass->contact, block);
    for (int n = 0; near && is_counted(pass, block) && n < BLOCK_NODES; n++) {
      const collider_loads* taken = &near->taken[n];
      for (int slot = 0; slot < MPM_DIM && taken->colliders[slot] >= 0; slot++) {
        const scalar* load = (const scalar*)&taken->loads[slot];
        sum += taken->colliders[slot] == collider ? (double)load[number] : 0;
      }
    }
  }
}

/* Takes up the bins' maxima too, so that finish_step has only the groups' to look through. */
GPU_FUNCTION void find_maxima(const mpm_gpu_pass* pass, tally_memory* shared) {
  double speed = (double)shared->tallies[gpu_lane()].top_speed_squared;
  double wave = 0;
  double drift = 0;
  FOR_ITEMS(bin, pass->bins.count) {
    speed = fmax(speed, pass->reports[bin].speed_squared);
    wave = fmax(wave, pass->reports[bin].wave_speed_squared);
    drift = fmax(drift, pass->reports[bin].drift);
  }
  double* maxima = shared->maxima[gpu_lane()];
  maxima[MAX_SPEED_SQUARED] = speed;
  maxima[MAX_WAVE_SPEED_SQUARED] = wave;
  maxima[MAX_DRIFT] = drift;
}

GPU_FUNCTION void update_nodes(const mpm_gpu_pass* pass, tally_memory* shared, bool contact) {
  if (pass->control->paused) {
    return;
  }
  tally_begin(pass, shared);
  gpu_barrier();
  node_tally* tally = &shared->tallies[gpu_lane()];
  FOR_COUNTING(counted) {
    *tally = node_tally_zero();
    FOR_ITEMS(i, (int64_t)pass->grid.count * BLOCK_NODES) {
      if (is_counted(pass, i / BLOCK_NODES) == counted) {
        const gpu_node own = update_node(pass, &shared->step, i, tally);
        if (contact) {
          update_split_nodes(pass, i, &own, tally);
        }
      }
    }
  }
  find_maxima(pass, shared);
  gpu_global_barrier();
  tally_add(pass, shared, true);
  FOR_SHARED(n, contact ? pass->collider_count * LOAD_NUMBERS : 0) {
    double* totals = (double*)&pass->collider_loads[(int64_t)gpu_group() * pass->collider_count];
    totals[n] += collider_load(pass, n / LOAD_NUMBERS, n % LOAD_NUMBERS);
  }
}

GPU_KERNEL(update_grid, tally_memory) {
  update_nodes(pass, shared, false);
}

GPU_KERNEL(update_grid_with_contact, tally_memory) {
  update_nodes(pass, shared, true);
}

#endif
