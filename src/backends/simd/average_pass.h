/* An averaged channel. A node's sums are the first two of its numbers in the momentum grid. */
#ifndef MPM_BACKENDS_SIMD_AVERAGE_PASS_H
#define MPM_BACKENDS_SIMD_AVERAGE_PASS_H

#include "backends/simd/scratch.h"
#include "backends/simd/stencil.h"
#include "physics/transfer/average.h"

typedef struct {
  average_field field;
  vector offset;
  row_weights weights;
  const scalar* incompatible; /* NULL if no lane is */
} participants;

/* Returns whether any lane takes part. */
static bool participants_of(const mpm_pass* pass, const material* m, packet* k, participants* p) {
  (void)stencil_locate(&k->place, &p->offset);
  p->field = average_field_of(pass->channel, m, k->mass, (state_view){k->kept, 1}, &p->offset);
  if (!(lanes_max(p->field.share.weight) > 0)) {
    return false;
  }
  row_weights_at(&k->place, &p->offset, &p->weights);
  const real* cpic = k->kept + pass->model->state_numbers;
  const bool near_colliders =
      pass->colliders.count > 0 && lanes_min(cpic[CPIC_DISTANCE]) < S(COLLIDER_FAR);
  p->incompatible = near_colliders ? (const scalar*)&cpic[CPIC_INCOMPATIBLE] : NULL;
  return true;
}

static void participants_scatter(const participants* p, tile* t, int count) {
  stencil_field sums = average_to_scatter(&p->field);
  sums.centre.at[1] = p->field.share.weight;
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

/* Sets one lane of the sums. Unless the field is `affine` it has no gradient, and needs no slope.
 */
MPM_INLINE void lane_excess(const participants* p, const tile* t, unsigned lane,
                            uint32_t incompatible, bool affine, excess_sums* sums) {
  const row_weights* w = &p->weights;
  const real* first = (const real*)((const scalar*)t->velocity + w->rows.start[lane]);
  excess_sums by_node = excess_sums_zero();
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r += REALS_PER_RECORD) {
    const real along_x = row_steps(r) - w->rows.shift[lane];
    excess_sums across = excess_sums_zero();
    MPM_UNROLL
    for (int row = 0; row < STENCIL_ROWS; row++) {
      const int steps[3] = {0, row % 3 - 1, row / 3 - 1};
      real above = first[row_distance(row % 3, row / 3) + r] - p->field.centre[lane];
      FOR_AXES(a) {
        if (affine && (a == 0 || steps[a])) {
          above -= p->field.gradient.at[a][lane] * (a == 0 ? along_x : real_splat(S(steps[a])));
        }
      }
      above = w->across_x[row][lane] * without_nodes(above, w, lane, incompatible, row, r);
      across.value += above;
      FOR_AXES(a) {
        across.slope.at[a] =
            steps[a] ? across.slope.at[a] + S(steps[a]) * above : across.slope.at[a];
      }
    }
    across.slope.at[0] = along_x * across.value;
    const real weight = record_stretched(record_of_lane(&w->along_x, lane), r);
    by_node.value += weight * across.value;
    FOR_AXES(a) {
      by_node.slope.at[a] += weight * across.slope.at[a];
    }
  }
  ((scalar*)&sums->value)[lane] = records_sum(by_node.value)[0];
  for (int a = 0; affine && a < MPM_DIM; a++) {
    ((scalar*)&sums->slope.at[a])[lane] = records_sum(by_node.slope.at[a])[0];
  }
}

/* A lane that is not in use repeats the last that is. */
static excess_sums participants_gather(const participants* p, const tile* t, int count,
                                       bool affine) {
  excess_sums sums = excess_sums_zero();
  for (unsigned lane = 0; lane < (unsigned)count; lane++) {
    const uint32_t incompatible = p->incompatible ? cpic_bits(p->incompatible[lane]) : 0;
    if (affine) {
      lane_excess(p, t, lane, incompatible, true, &sums);
    } else if (incompatible) {
      lane_excess(p, t, lane, incompatible, false, &sums);
    } else {
      lane_excess(p, t, lane, 0, false, &sums);
    }
  }
  scalar(*numbers)[LANES] = (void*)&sums;
  for (int lane = count; lane < LANES; lane++) {
    for (int n = 0; n <= MPM_DIM; n++) {
      numbers[n][lane] = numbers[n][count - 1];
    }
  }
  return sums;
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
        const excess_sums excess = participants_gather(&p, t, lanes_in_use(left),
                                                       channel_gradient_at(pass->channel, &m) > 0);
        average_apply(pass->channel, &m, &p.field, &excess, &p.offset, (state_view){k->kept, 1});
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
