#define MPM_SIMD

#include "backends/simd/node_pass.h"
#include "backends/simd/particle_pass.h"
#include "backends/simd/sort_pass.h"
#include "backends/simd/average_pass.h"

const mpm_openmp_kernels MPM_OF_VARIANT(MPM_JOIN(mpm_openmp, MPM_INSTRUCTIONS)) = {
    .lanes = LANES,
    .register_bytes = sizeof(real),
    .grid_block_bytes = GRID_BLOCK_REALS * sizeof(real),
    .scratch_bytes = sizeof(thread_scratch),
    .contact = &CONTACT_KERNELS,
    .open_leg = open_leg,
    .fused_step = fused_step,
    .close_leg = close_leg,
    .smooth_scatter = smooth_scatter,
    .smooth_gather = smooth_gather,
    .update_grid = update_grid,

    .count_moves = count_moves,
    .move_particles = move_particles,
    .settle_blocks = settle_blocks,
};
