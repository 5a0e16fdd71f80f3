/* An averaged channel. A node's sums are the first two of its numbers in the momentum grid. */
#ifndef MPM_BACKENDS_SIMD_AVERAGE_PASS_H
#define MPM_BACKENDS_SIMD_AVERAGE_PASS_H

#include "backends/simd/scratch.h"
#include "backends/simd/stencil.h"
#include "physics/transfer/fields.h"

typedef struct {
  average_share share;
  row_weights weights;
  const scalar* incompatible; /* NULL if no lane is */
} participants;

/* Returns whether any lane takes part. */
static bool participants_of(const mpm_pass* pass, const material* m, packet* k, participants* p) {
  p->share = channel_share(pass->channel, m, k->mass, (state_view){k->kept, 1});
  if (!(lanes_max(p->share.weight) > 0)) {
    return false;
  }
  vector offset;
  row_weights_at(&k->place, &offset, &p->weights);
  const real* cpic = k->kept + pass->model->state_numbers;
  const bool near_colliders =
      pass->colliders.count > 0 && lanes_min(cpic[CPIC_DISTANCE]) < S(COLLIDER_FAR);
  p->incompatible = near_colliders ? (const scalar*)&cpic[CPIC_INCOMPATIBLE] : NULL;
  return true;
}

static void participants_scatter(const participants* p, tile* t, int count) {
  stencil_field sums = {vector_splat(0), matrix_zero()};
  sums.centre.at[0] = p->share.weight * p->share.value;
  sums.centre.at[1] = p->share.weight;
  stencil_scatter(t, &p->weights, &sums, real_splat(0), p->incompatible, count);
}

/* In place of a velocity, each node has its average first. */
static void tile_load_averages(tile* t, const mpm_block* block, const mpm_pass* pass) {
  tile_lines(LINE_LOAD, t, block, corners_in(pass->momentum, block), 0);
  for (int z = block->low[2]; z <= block->high[2]; z++) {
    for (int y = block->low[1]; y <= block->high[1]; y++) {
      real* line = t->velocity[z * TILE_SIDE + y];
      for (int i = 0; i < LINE_REALS; i += REALS_PER_RECORD) {
        line[i] = average_value((average_node){line[i], SHUFFLE(line[i], line[i], SWAP_1)});
      }
    }
  }
}

MPM_INLINE scalar lane_excess(const participants* p, const tile* t, unsigned lane,
                              uint32_t incompatible) {
  const row_weights* w = &p->weights;
  const real* first = (const real*)((const scalar*)t->velocity + w->rows.start[lane]);
  real excess = real_splat(0);
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r += REALS_PER_RECORD) {
    real across = real_splat(0);
    MPM_UNROLL
    for (int row = 0; row < STENCIL_ROWS; row++) {
      const real above = first[row_distance(row % 3, row / 3) + r] - p->share.value[lane];
      across += w->across_x[row][lane] * without_nodes(above, w, lane, incompatible, row, r);
    }
    excess += record_stretched(record_of_lane(&w->along_x, lane), r) * across;
  }
  return records_sum(excess)[0];
}

static real participants_gather(const participants* p, const tile* t, int count) {
  real excess = real_splat(0);
  for (int lane = 0; lane < LANES; lane++) {
    const unsigned own = (unsigned)(lane < count ? lane : count - 1);
    const uint32_t incompatible = p->incompatible ? cpic_bits(p->incompatible[own]) : 0;
    ((scalar*)&excess)[lane] =
        incompatible ? lane_excess(p, t, own, incompatible) : lane_excess(p, t, own, 0);
  }
  return excess;
}

static void average_block(const mpm_pass* pass, const mpm_block* block, tile* t, bool scattering) {
  bool any = false;
  for (int32_t n = block->first_bin; n >= 0; n = layout_bin(pass->layout, n)->next) {
    const mpm_bin* bin = layout_bin(pass->layout, n);
    const mpm_body_material* body_material = &pass->model->materials[bin->body];
    const material m = material_from(body_material);
    packet* k = bin_packets(pass, pass->layout, bin);
    for (int64_t left = channel_is_used(pass->channel, body_material->traits) ? bin->count : 0;
         left > 0; left -= LANES, k = packet_after(pass, k, 1)) {
      prefetch_packet(packet_after(pass, k, PACKETS_AHEAD), body_material->state_numbers);
      participants p;
      if (!participants_of(pass, &m, k, &p)) {
        continue;
      }
      if (scattering) {
        participants_scatter(&p, t, lanes_in_use(left));
      } else {
        if (!any) {
          tile_load_averages(t, block, pass);
        }
        channel_apply(pass->channel, &m, &p.share, participants_gather(&p, t, lanes_in_use(left)),
                      (state_view){k->kept, 1});
      }
      any = true;
    }
  }
  if (scattering && any) {
    tile_flush_momentum(t, block, pass);
  }
}

static void average_groups(const mpm_pass* pass, int64_t begin, int64_t end, int thread,
                           bool scattering) {
  const int32_t* order = pass->layout->order.data;
  thread_scratch* scratch = (thread_scratch*)pass->scratch + thread;
  for (int64_t i = layout_group_start(pass->layout, begin);
       i < layout_group_start(pass->layout, end); i++) {
    average_block(pass, layout_block(pass->layout, order[i]), &scratch->tile, scattering);
  }
}

static void scatter_average(const void* pass, int64_t begin, int64_t end, int thread) {
  average_groups(pass, begin, end, thread, true);
}

static void gather_average(const void* pass, int64_t begin, int64_t end, int thread) {
  average_groups(pass, begin, end, thread, false);
}

#endif
