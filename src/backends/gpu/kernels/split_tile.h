/* The particles' side of contact with colliders. A bin near one also scatters to a split tile,
 * which has its nodes' split nodes. That is too large for the group's memory, and stays in its
 * buffer. */
#ifndef MPM_BACKENDS_GPU_KERNELS_SPLIT_TILE_H
#define MPM_BACKENDS_GPU_KERNELS_SPLIT_TILE_H

#include "backends/gpu/kernels/near_block.h"
#include "backends/gpu/kernels/scatter.h"
#include "physics/contact/transfer.h"

typedef struct {
  split_node at[TILE_NODES][2]; /* by tile_index and side */
} split_tile;

/* What the split nodes need of a particle, besides its parcel. */
typedef struct {
  contact_reaction reaction; /* its recoil is times the mass, to spare the group's memory */
  uint32_t behind;
  union {
    uint32_t retracted; /* in a remap */
    uint32_t light;     /* in a substep: those that the parcel leaves out, but are not split */
  };
} split_parcel;

GPU_FUNCTION mpm_collider_set collider_set(const mpm_gpu_pass* pass) {
  const mpm_collider_set set = {pass->colliders, pass->poses, pass->collider_count, 0};
  return set;
}

/* NULL if the grid block is far from colliders. */
GPU_FUNCTION near_block* near_block_of(const mpm_gpu_contact* contact, int64_t block) {
  const int32_t slot = contact->slots[block];
  return slot < 0 ? (near_block*)NULL : (near_block*)contact->blocks + slot;
}

GPU_FUNCTION contact_block* contact_of(const mpm_gpu_contact* contact, int64_t block) {
  return (contact_block*)near_block_of(contact, block);
}

/* Likewise, for a bin. */
GPU_FUNCTION split_tile* split_tile_of(const mpm_gpu_pass* pass, int64_t bin) {
  const int32_t slot = pass->reports[bin].split_tile;
  return slot < 0 ? (split_tile*)NULL : (split_tile*)pass->split_tiles + slot;
}

/* A global barrier must follow. */
GPU_FUNCTION void split_tile_clear(split_tile* tile) {
  FOR_SHARED(i, TILE_NODES * 2) {
    tile->at[i / 2][i % 2] = split_node_empty();
  }
}

/* Adds one cell's parcels to the split node of a residue and a side. */
GPU_FUNCTION void split_tile_add_cell(split_tile* tile, const scatter_memory* s,
                                      const split_parcel* parcels, const material* m, bool remap,
                                      int head, int residue, uint32_t side) {
  coordinates node;
  int n = 0;
  int stride = 1;
  FOR_AXES(a) {
    const int first = s->parcels[head].node[a] - 1;
    const int step = (stencil_step(residue, a) + 1 + 3 * TILE_SIDE - first) % 3;
    node.at[a] = first + step;
    n += step * stride;
    stride *= 3;
  }
  split_node sum = split_node_empty();
  bool any = false;
  for (int lane = head; lane >= 0; lane = s->parcels[lane].next) {
    const parcel* given = &s->parcels[lane];
    const split_parcel* more = &parcels[lane];
    if ((given->incompatible & ~(remap ? 0 : more->light)) >> n & 1 &&
        (more->behind >> n & 1) == side) {
      const scalar weight = stencil_weight_at(&given->offset, n);
      const node_field field = node_field_of(&given->field, given->last);
      const quad share = stencil_share(&field, weight, n);
      sum = any ? sum : tile->at[tile_index(&node)][side];
      split_node_add(&sum, n, share, weight, &more->reaction);
      const split_node_layout layout = split_node_layout_of(&given->offset, &more->reaction, m);
      split_node_add_layout(&sum, n, &layout, share.at[NODE_MASS], &more->reaction,
                            remap ? more->retracted : 0);
      any = true;
    }
  }
  if (any) {
    tile->at[tile_index(&node)][side] = sum;
  }
}

/* What scatter_cells leaves out of the linked parcels. It comes before that. */
GPU_FUNCTION void split_tile_scatter(split_tile* tile, const scatter_memory* s,
                                     const split_parcel* parcels, const material* m, bool remap,
                                     int count) {
  FOR_SHARED(task, STENCIL_NODES * 2) {
    for (int cell = 0; cell < count; cell++) {
      split_tile_add_cell(tile, s, parcels, m, remap, s->heads[cell], task / 2, (uint32_t)task % 2);
    }
  }
}

#endif
