/* An averaged channel. Its sums borrow the momentum grid, and go there as a particle's momentum
 * along x and its mass would. */
#ifndef MPM_BACKENDS_GPU_KERNELS_AVERAGE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_AVERAGE_PASS_H

#include "backends/gpu/kernels/particle_pass.h"
#include "physics/transfer/fields.h"

typedef struct {
  average_share share;
  tile_position at;
  uint32_t incompatible;
} participant;

GPU_FUNCTION const mpm_body_material* bin_material(const mpm_gpu_pass* pass, int bin) {
  return &pass->materials[bin_key_body(pass, pass->bins.keys[bin])];
}

GPU_FUNCTION participant participant_at(const mpm_gpu_pass* pass, int bin, int64_t i) {
  const material m = material_from(bin_material(pass, bin));
  const coordinates block = bin_key_block(pass, pass->bins.keys[bin]);
  const binned_particle k = packed_load(pass, pass->packed, i);
  const participant p = {
      channel_share(pass->channel, &m, k.mass, packed_state(pass, pass->packed, i)),
      place_position(&block, &k.place),
      pass->colliders.count > 0
          ? cpic_load(packed_cpic(pass, pass->packed) + i, pass->particle_count).incompatible
          : 0};
  return p;
}

GPU_FUNCTION bool bin_is_averaged(const mpm_gpu_pass* pass, int bin) {
  return channel_is_used(pass->channel, bin_material(pass, bin)->traits);
}

/* Returns the planes that this lane's particles reach. */
GPU_FUNCTION uint32_t average_scatter_bin(const mpm_gpu_pass* pass, tile* t, int bin) {
  uint32_t reach = 0;
  const int64_t end = pass->bins.start[bin + 1];
  for (int64_t first = pass->bins.start[bin]; first < end; first += WARP) {
    if (first + gpu_lane() < end) {
      const participant own = participant_at(pass, bin, first + gpu_lane());
      const particle p = {own.at.offset, vector_splat(0), matrix_zero(), own.share.weight};
      stencil_field sums = {vector_splat(0), matrix_zero()};
      sums.centre.at[0] = own.share.weight * own.share.value;
      reach |= tile_post(t, &own.at, &p, &sums, own.incompatible);
    }
    tile_scatter(t, end - first < WARP ? (int)(end - first) : (int)WARP);
  }
  return reach;
}

GPU_KERNEL(scatter_average) {
  GPU_SHARED(tile, t);
  const int first_bin = pass.first_bin + gpu_warp();
  if (pass.control->paused || share_a_block(&pass, first_bin, first_bin - 1)) {
    return;
  }
  tile_clear_momentum(t);
  uint32_t reach = 0;
  for (int bin = first_bin; share_a_block(&pass, first_bin, bin); bin++) {
    if (bin_is_averaged(&pass, bin)) {
      reach |= average_scatter_bin(&pass, t, bin);
    }
  }
  tile_flush_momentum(t, &pass, first_bin, warp_or(reach));
}

GPU_FUNCTION average_node average_node_at(const mpm_gpu_pass* pass, int64_t bin,
                                          const tile_position* at, int n) {
  int within = 0;
  const int corner = contact_corner(at, n, &within);
  const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + corner];
  const gpu_node sums = ((const gpu_node*)pass->momentum)[block * BLOCK_NODES + within];
  const average_node node = {sums.at[0], sums.at[NODE_MASS]};
  return node;
}

GPU_KERNEL(gather_average) {
  const int bin = gpu_warp();
  if (pass.control->paused || !bin_is_averaged(&pass, bin)) {
    return;
  }
  for (int64_t i = pass.bins.start[bin] + gpu_lane(); i < pass.bins.start[bin + 1]; i += WARP) {
    const participant p = participant_at(&pass, bin, i);
    if (p.share.weight > 0) {
      scalar excess = 0;
      MPM_ROLLED
      for (int n = 0; n < STENCIL_NODES; n++) {
        if (!(p.incompatible >> n & 1)) {
          excess += stencil_weight_at(&p.at.offset, n) *
                    average_excess(&p.share, average_node_at(&pass, bin, &p.at, n));
        }
      }
      const material m = material_from(bin_material(&pass, bin));
      channel_apply(pass.channel, &m, &p.share, excess, packed_state(&pass, pass.packed, i));
    }
  }
}

#endif
