#define MPM_SIMD

#include "backends/simd/average_pass.h"
#include "backends/simd/mirror_pass.h"
#include "backends/simd/node_pass.h"
#include "backends/simd/particle_pass.h"
#include "backends/simd/sort_pass.h"
#include "backends/simd/stretch_pass.h"

const mpm_simd_kernels MPM_OF_VARIANT(MPM_JOIN(mpm_simd, MPM_INSTRUCTIONS)) = {
    .lanes = LANES,
    .register_bytes = sizeof(real),
    .grid_block_bytes = GRID_BLOCK_REALS * sizeof(real),
    .scratch_bytes = sizeof(thread_scratch),
    .contact = &CONTACT_KERNELS,
    .transfers = {[MPM_P2G] = p2g, [MPM_G2P2G] = g2p2g, [MPM_SUBSTEP] = substep, [MPM_G2P] = g2p},
    .scatter_average = scatter_average,
    .gather_average = gather_average,
    .update_mirrors = update_mirrors,
    .update_grid = update_grid,
    .sum_springs = sum_springs,
    .find_stretch = find_stretch,

    .count_moves = count_moves,
    .clear_springs = clear_springs,
    .move_particles = move_particles,
    .settle_blocks = settle_blocks,
};
