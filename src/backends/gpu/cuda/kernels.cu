/* In the common subset of C and CUDA C++: the tests compile this file as C. */
#include "backends/gpu/kernels/average_pass.h"
#include "backends/gpu/kernels/contact_pass.h"
#include "backends/gpu/kernels/particle_pass.h"
#include "backends/gpu/kernels/sort_pass.h"
#include "backends/gpu/kernels/staging_pass.h"
#include "physics/transfer/sums.h"

/* Leaves a part of the history's sums for each warp. */
GPU_KERNEL(sum_particles) {
  mpm_sums sums = {{0}};
  FOR_ITEMS(id, pass.particle_count) {
    const mpm_site site = pass.sites[id];
    const particle p = *id_order_row(&pass, id);
    const material m = material_from(&pass.materials[site.body]);
    const material_state state =
        state_load(id_order_state(&pass, id), pass.materials[site.body].material_numbers);
    particle_add_to_sums(&p, state.at, &site, &m, &sums);
  }
  MPM_UNROLL
  for (int i = 0; i < MPM_SUMS; i++) {
    sums.at[i] = warp_sum(sums.at[i]);
  }
  if (gpu_lane() == 0) {
    pass.sums[gpu_warp()] = sums;
  }
}

#ifdef __cplusplus
extern "C"
#endif
    const mpm_gpu_kernels MPM_OF_VARIANT(mpm_gpu) = {
        .scalar_bytes = sizeof(scalar),
        .grid_block_bytes = BLOCK_NODES * sizeof(gpu_node),
        .contact_block_bytes = sizeof(contact_block),
        .split_nodes_offset = offsetof(contact_block, split_nodes),
        .split_node_numbers = SPLIT_NODE_NUMBERS,
        .transfers = {p2g, g2p2g, g2p},
        .scatter_average = scatter_average,
        .gather_average = gather_average,
        .count_moves = count_moves,
        .move_particles = move_particles,
        .tick = tick,
        .find_colours = find_colours,
        .place_colliders = place_colliders,
        .update_grid = update_grid,
        .survey = survey,
        .update_split_nodes = update_split_nodes,
        .sum_particles = sum_particles,
        .stage_blocks = stage_blocks,
        .unstage_blocks = unstage_blocks,
        .key_particles = key_particles,
        .key_tiles = key_tiles,
        .mark_runs = mark_runs,
        .make_bins = make_bins,
        .make_grid = make_grid,
};
