/* Before a remap: finding the grid blocks and the bins that are near colliders, and surveying those
 * blocks. Which slot each takes is a matter of chance, and changes no result. */
#ifndef MPM_BACKENDS_GPU_KERNELS_CONTACT_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_CONTACT_PASS_H

#include "backends/gpu/kernels/split_tile.h"

GPU_KERNEL(find_contact, no_memory) {
  const mpm_collider_set set = collider_set(pass);
  FOR_ITEMS(number, pass->grid.count) {
    const coordinates block = grid_block_at(pass, number);
    pass->contact.slots[number] =
        colliders_near_block(&set, &block) ? gpu_arrive(&pass->control->contact_blocks) : -1;
  }
}

GPU_KERNEL(find_split_tiles, no_memory) {
  FOR_ITEMS(bin, pass->bins.count) {
    bool near = false;
    for (int corner = 0; corner < TILE_CORNERS; corner++) {
      near |= pass->contact.slots[pass->tile_blocks[bin * TILE_CORNERS + corner]] >= 0;
    }
    pass->reports[bin].split_tile = near ? gpu_arrive(&pass->control->split_tiles) : -1;
  }
}

GPU_KERNEL(survey, no_memory) {
  const mpm_collider_set set = collider_set(pass);
  FOR_ITEMS(i, (int64_t)pass->grid.count * BLOCK_NODES) {
    contact_block* contact = contact_of(&pass->contact, i / BLOCK_NODES);
    if (contact) {
      const coordinates block = grid_block_at(pass, i / BLOCK_NODES);
      split_nodes_survey(&set, &block, (int)(i % BLOCK_NODES), contact);
    }
  }
}

#endif
