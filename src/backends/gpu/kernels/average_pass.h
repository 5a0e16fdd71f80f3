/* An averaged channel, with a group for each bin. Its sums go to the nodes as a particle's momentum
 * along x and its mass would. */
#ifndef MPM_BACKENDS_GPU_KERNELS_AVERAGE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_AVERAGE_PASS_H

#include "backends/gpu/kernels/scatter.h"
#include "physics/contact/cpic_state.h"
#include "physics/transfer/average.h"

typedef struct {
  average_field field;
  tile_position at;
  uint32_t incompatible;
} participant;

GPU_FUNCTION participant participant_at(const mpm_gpu_pass* pass, int64_t i) {
  const material m = material_from(bin_material(pass, gpu_group()));
  const coordinates block = bin_key_block(pass, pass->bins.keys[gpu_group()]);
  const vector place = vector_load(packed_at(pass, 0, i));
  const tile_position at = place_position(&block, &place);
  const participant p = {
      average_field_of((mpm_channel)pass->channel, &m, *packed_at(pass, PACKED_MASS, i).first,
                       packed_at(pass, PACKED_STATE, i), &at.offset),
      at, pass->collider_count > 0 ? cpic_load(packed_cpic(pass, i), PACKET).incompatible : 0};
  return p;
}

GPU_FUNCTION bool bin_is_averaged(const mpm_gpu_pass* pass, int bin) {
  return channel_is_used((mpm_channel)pass->channel, bin_material(pass, bin)->traits);
}

GPU_KERNEL(scatter_average, scatter_memory) {
  if (pass->control->paused || !bin_is_averaged(pass, gpu_group())) {
    return;
  }
  scatter_begin(shared);
  gpu_barrier();
  int64_t first = pass->bins.start[gpu_group()];
  const int64_t end = pass->bins.start[gpu_group() + 1];
  do {
    int cell = -1;
    if (first + gpu_lane() < end) {
      const participant own = participant_at(pass, first + gpu_lane());
      const stencil_field sums = average_to_scatter(&own.field);
      if (own.field.share.weight > 0) {
        cell = scatter_post(shared, &own.at, &sums, own.field.share.weight, own.incompatible);
      }
    }
    scatter_cells(shared, scatter_link(shared, cell), true);
    first += LANES;
  } while (first < end);
  scatter_end(shared, pass, pass->reports[gpu_group()].reach);
}

typedef struct {
  gpu_node nodes[TILE_NODES];
} average_tile;

GPU_FUNCTION excess_sums excess_at(const average_tile* tile, const participant* p) {
  excess_sums excess = excess_sums_zero();
  MPM_ROLLED
  for (int n = 0; n < STENCIL_NODES; n++) {
    coordinates at = p->at.node;
    FOR_AXES(a) {
      at.at[a] += stencil_step(n, a);
    }
    const gpu_node sums = tile->nodes[tile_index(&at)];
    const average_node node = {sums.at[0], sums.at[NODE_MASS]};
    if (!(p->incompatible >> n & 1)) {
      excess_add(&excess, &p->field, n, stencil_weight_at(&p->at.offset, n), node);
    }
  }
  return excess;
}

GPU_KERNEL(gather_average, average_tile) {
  if (pass->control->paused || !bin_is_averaged(pass, gpu_group())) {
    return;
  }
  tile_load(shared->nodes, pass, pass->sums);
  gpu_barrier();
  const int64_t end = pass->bins.start[gpu_group() + 1];
  for (int64_t i = (int64_t)pass->bins.start[gpu_group()] + gpu_lane(); i < end; i += LANES) {
    const participant p = participant_at(pass, i);
    if (p.field.share.weight > 0) {
      const material m = material_from(bin_material(pass, gpu_group()));
      const excess_sums excess = excess_at(shared, &p);
      average_apply((mpm_channel)pass->channel, &m, &p.field, &excess, &p.at.offset,
                    packed_at(pass, PACKED_STATE, i));
    }
  }
}

#endif
