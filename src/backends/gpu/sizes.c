#include "backends/gpu/sizes.h"

#include "backends/gpu/kernels/near_block.h"

const mpm_gpu_sizes MPM_OF_VARIANT(mpm_gpu_sizes) = {
    .scalar = sizeof(scalar),
    .grid_block = sizeof(scalar) * NODE_NUMBERS * BLOCK_NODES,
    .held_block = sizeof(scalar) * HELD_BLOCK_NUMBERS,
    .contact_block = sizeof(near_block),
    .split_nodes_offset = offsetof(near_block, contact.split_nodes),
    .split_nodes = sizeof(scalar) * SPLIT_NODE_NUMBERS};
