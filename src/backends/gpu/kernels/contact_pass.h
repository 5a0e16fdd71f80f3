/* The kernels that run only if there are colliders: placing them, and the nodes' side of contact.
 */
#ifndef MPM_BACKENDS_GPU_KERNELS_CONTACT_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_CONTACT_PASS_H

#include "backends/gpu/kernels/node_pass.h"
#include "physics/contact/split_nodes.h"

GPU_KERNEL(place_colliders) {
  FOR_ITEMS(n, pass.colliders.count) {
    collider_place(&pass.colliders.colliders[n], &pass.control->clock, &pass.poses[n]);
  }
}

GPU_KERNEL(survey) {
  if (pass.control->paused) {
    return;
  }
  const mpm_gpu_contact contact = contact_after(&pass, pass.control->clock.steps);
  for (int64_t number = gpu_warp(); number < pass.grid.count; number += gpu_warps()) {
    const coordinates block = grid_key_block(&pass, pass.grid.keys[number]);
    const bool near = colliders_near_block(&pass.colliders, &block);
    if (gpu_lane() == 0) {
      contact.near[number] = near;
    }
    for (int n = gpu_lane(); near && n < BLOCK_NODES; n += WARP) {
      split_nodes_survey(&pass.colliders, &block, n, (contact_block*)contact.blocks + number);
    }
  }
}

/* A lane for each node, from `first`. */
GPU_FUNCTION void update_some_split_nodes(const mpm_gpu_pass* pass, const split_node_step* step,
                                          contact_block* contact, const gpu_node* nodes, int first,
                                          node_tally* tally) {
  const int n = first + gpu_lane();
  const bool in_use = split_nodes_in_use(contact, n);
  const int own = split_nodes_collider(contact, n);
  const surface_load load =
      in_use ? split_nodes_update(step, contact, n, nodes[n].at, tally) : surface_load_zero();
  const uint32_t met = warp_or((uint32_t)in_use << own);
  for (int collider = 0; collider < pass->colliders.count; collider++) {
    if (met >> collider & 1) {
      const surface_load part = collider == own ? load : surface_load_zero();
      add_surface_load(&pass->collider_loads[gpu_warp() * pass->colliders.count + collider], &part);
    }
  }
}

GPU_FUNCTION void update_uncounted_split_nodes(const split_node_step* step, contact_block* contact,
                                               const gpu_node* nodes, int first) {
  const int n = first + gpu_lane();
  node_tally ignored = node_tally_zero();
  if (split_nodes_in_use(contact, n)) {
    split_nodes_update(step, contact, n, nodes[n].at, &ignored);
  }
}

/* Follows update_grid, with as many warps. */
GPU_KERNEL(update_split_nodes) {
  if (pass.control->paused) {
    return;
  }
  const mpm_gpu_contact contact = contact_after(&pass, pass.control->clock.steps);
  node_tally tally = node_tally_zero();
  unsigned walls = 0;
  for (int64_t number = gpu_warp(); number < pass.grid.count; number += gpu_warps()) {
    if (contact.near[number]) {
      const coordinates block = grid_key_block(&pass, pass.grid.keys[number]);
      const split_node_step step =
          split_node_step_for(&pass.colliders, &pass.domain, &pass.control->clock, &block);
      contact_block* split_nodes = (contact_block*)contact.blocks + number;
      const gpu_node* nodes = (const gpu_node*)pass.velocity + number * BLOCK_NODES;
      for (int first = 0; first < BLOCK_NODES; first += WARP) {
        if (is_counted(&pass, number)) {
          update_some_split_nodes(&pass, &step, split_nodes, nodes, first, &tally);
        } else {
          update_uncounted_split_nodes(&step, split_nodes, nodes, first);
        }
      }
      walls |= step.walls;
    }
  }
  add_tally(&pass, &tally, walls);
}

#endif
