/* What a grid block has on the device, besides its nodes, if it is near a collider. */
#ifndef MPM_BACKENDS_GPU_KERNELS_NEAR_BLOCK_H
#define MPM_BACKENDS_GPU_KERNELS_NEAR_BLOCK_H

#include "physics/contact/split_nodes.h"

typedef struct {
  contact_block contact;
  collider_loads taken[BLOCK_NODES]; /* from each node in the last step */
} near_block;

#endif
