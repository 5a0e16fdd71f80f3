/* A packet's sums over its stencils. Along x they run across the particles, one to a lane. A
 * transpose then gives each particle whole rows, and along y and z they run across those. */
#ifndef MPM_BACKENDS_OPENMP_STENCIL_H
#define MPM_BACKENDS_OPENMP_STENCIL_H

#include "backends/openmp/tile.h"

enum { STENCIL_ROWS = MPM_DIM == 2 ? 3 : 9 };

/* ROW_STRIDE numbers for each lane. As `by_number` [n] is number n of every lane. Transposed, as
 * `by_lane` [r][lane] is the rth register of that lane's row. */
typedef union {
  real by_number[ROW_STRIDE];
  real by_lane[ROW_REALS][LANES];
} packet_rows;

MPM_INLINE void rows_to_numbers(packet_rows* rows) {
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
    transpose_groups(rows->by_lane[r]);
    transpose_within_groups(rows->by_lane[r]);
  }
}

MPM_INLINE void numbers_to_rows(packet_rows* rows) {
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
    transpose_within_groups(rows->by_lane[r]);
    transpose_groups(rows->by_lane[r]);
  }
}

/* Splits places into offsets, and the position in the tile of each stencil's first row, where a
 * step along x is `x_stride` and a line is `line_stride`. */
MPM_INLINE whole stencil_locate(const vector* place, int x_stride, int line_stride,
                                vector* offset) {
  const int strides[3] = {x_stride, line_stride, line_stride * TILE_SIDE};
  real start = real_splat(0);
  FOR_AXES(a) {
    start += place_split(place->at[a], &offset->at[a]) * S(strides[a]);
  }
  return real_truncate(start);
}

/* Over three values at steps -1, 0 and 1: sum w value, and sum w value step. */
#define WEIGHTED_SUM(w, value) ((w)[0] * (value)[0] + (w)[2] * (value)[2] + (w)[1] * (value)[1])
#define WEIGHTED_SLOPE(w, value) ((w)[2] * (value)[2] - (w)[0] * (value)[0])

/* One register of one lane's rows, summed along y and z: [0] is the sum, and [a] the slope along a.
 */
MPM_INLINE void gather_lane(const scalar* first, const weights* w, int lane, real sums[MPM_DIM]) {
  const scalar wy[3] = {w->at[1][0][lane], w->at[1][1][lane], w->at[1][2][lane]};
  real planes[STENCIL_ROWS / 3];
  real slopes[STENCIL_ROWS / 3];
  MPM_UNROLL
  for (int k = 0; k < STENCIL_ROWS / 3; k++) {
    real rows[3];
    MPM_UNROLL
    for (int j = 0; j < 3; j++) {
      rows[j] = lanes_load(&first[(ptrdiff_t)(k * TILE_SIDE + j) * LINE_REALS * LANES]);
    }
    planes[k] = WEIGHTED_SUM(wy, rows);
    slopes[k] = WEIGHTED_SLOPE(wy, rows);
  }
#if MPM_DIM == 2
  sums[0] = planes[0];
  sums[1] = slopes[0];
#else
  const scalar wz[3] = {w->at[2][0][lane], w->at[2][1][lane], w->at[2][2][lane]};
  sums[0] = WEIGHTED_SUM(wz, planes);
  sums[1] = WEIGHTED_SUM(wz, slopes);
  sums[2] = WEIGHTED_SLOPE(wz, planes);
#endif
}

/* Sets the offsets, and returns what particle_advance takes. */
MPM_INLINE stencil_sums stencil_gather(const tile* t, const vector* place, vector* offset) {
  const whole start = stencil_locate(place, NODE_NUMBERS, LINE_REALS * LANES, offset);
  const weights w = weights_at(offset);
  packet_rows rows[MPM_DIM];
  MPM_UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    MPM_UNROLL
    for (int r = 0; r < ROW_REALS; r++) {
      real sums[MPM_DIM];
      gather_lane((const scalar*)t->velocity + start[lane] + (ptrdiff_t)r * LANES, &w, lane, sums);
      FOR_AXES(b) {
        rows[b].by_lane[r][lane] = sums[b];
      }
    }
  }

  stencil_field field;
  real fill = real_splat(0);
  FOR_AXES(b) {
    packet_rows turned = rows[b];
    rows_to_numbers(&turned);
    if (b == 0) {
      const real nodes[3] = {turned.by_number[NODE_FILL],
                             turned.by_number[NODE_NUMBERS + NODE_FILL],
                             turned.by_number[2 * NODE_NUMBERS + NODE_FILL]};
      fill = WEIGHTED_SUM(w.at[0], nodes);
    }
    FOR_AXES(a) {
      const real nodes[3] = {turned.by_number[a], turned.by_number[NODE_NUMBERS + a],
                             turned.by_number[2 * NODE_NUMBERS + a]};
      if (b == 0) {
        field.centre.at[a] = WEIGHTED_SUM(w.at[0], nodes);
        field.slope.at[a][0] = WEIGHTED_SLOPE(w.at[0], nodes);
      } else {
        field.slope.at[a][b] = WEIGHTED_SUM(w.at[0], nodes);
      }
    }
  }
  return sums_far_from_colliders(field, fill);
}

/* Weighted along x: for b = 0 the stencil's middle row, otherwise the change in a step along b. */
MPM_INLINE packet_rows rows_to_scatter(const stencil_field* momentum, real mass, const weights* w,
                                       int b) {
  packet_rows rows;
  MPM_UNROLL
  for (int n = 0; n < ROW_STRIDE; n++) {
    const int i = n / NODE_NUMBERS < 3 ? n / NODE_NUMBERS : 2;
    const int a = n % NODE_NUMBERS;
    if (a >= MPM_DIM) {
      rows.by_number[n] = b == 0 && a == NODE_MASS ? w->at[0][i] * mass : real_splat(0);
    } else if (b == 0) {
      const real centre = momentum->centre.at[a];
      const real slope = momentum->slope.at[a][0];
      rows.by_number[n] =
          w->at[0][i] * (i == 1 ? centre : (i == 0 ? centre - slope : centre + slope));
    } else {
      rows.by_number[n] = w->at[0][i] * momentum->slope.at[a][b];
    }
  }
  numbers_to_rows(&rows);
  return rows;
}

/* Clears the nodes whose bits are set in `parted`, in the rth register of a row. */
MPM_INLINE real without_nodes(real row, uint32_t parted, int r) {
#define NODE_BIT(lane) ((scalar_bits)1 << (r * LANES + (lane)) / NODE_NUMBERS)
  const mask bits = {EACH_LANE(NODE_BIT)};
  return (real)((mask)row & ((bits & (scalar_bits)(parted & 7)) == 0));
}

MPM_INLINE void scatter_lane(real* first, const packet_rows rows[MPM_DIM],
                             const real row_weights[STENCIL_ROWS], int lane, uint32_t parted) {
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
    const real middle = rows[0].by_lane[r][lane];
    const real along_y = rows[1].by_lane[r][lane];
#if MPM_DIM == 2
    const real planes[1] = {middle};
#else
    const real along_z = rows[2].by_lane[r][lane];
    const real planes[3] = {middle - along_z, middle, middle + along_z};
#endif
    MPM_UNROLL
    for (int k = 0; k < STENCIL_ROWS / 3; k++) {
      const real values[3] = {planes[k] - along_y, planes[k], planes[k] + along_y};
      MPM_UNROLL
      for (int j = 0; j < 3; j++) {
        first[(k * TILE_SIDE + j) * LINE_ROWS * ROW_REALS + r] +=
            row_weights[3 * k + j][lane] * without_nodes(values[j], parted >> (9 * k + 3 * j), r);
      }
    }
  }
}

/* Splits places into offsets, and what stencil_scatter takes as `start`. */
MPM_INLINE whole stencil_locate_scatter(const vector* place, vector* offset) {
  return stencil_locate(place, ROW_REALS, LINE_ROWS * ROW_REALS, offset);
}

/* Scatters the first `count` lanes. Each leaves out the nodes in its `parted`, unless that is NULL.
 */
MPM_INLINE void stencil_scatter(tile* t, whole start, const particle* p,
                                const stencil_field* momentum, const scalar* parted, int count) {
  const weights w = weights_at(&p->offset);
  packet_rows rows[MPM_DIM];
  FOR_AXES(b) {
    rows[b] = rows_to_scatter(momentum, p->mass, &w, b);
  }
  real row_weights[STENCIL_ROWS];
  MPM_UNROLL
  for (int row = 0; row < STENCIL_ROWS; row++) {
    row_weights[row] =
        MPM_DIM == 2 ? w.at[1][row % 3] : w.at[1][row % 3] * w.at[MPM_DIM - 1][row / 3];
  }
  if (parted) {
    for (int lane = 0; lane < count; lane++) {
      scatter_lane(t->momentum[0][0] + start[lane], rows, row_weights, lane,
                   *(const uint32_t*)&parted[lane]);
    }
  } else {
    for (int lane = 0; lane < count; lane++) {
      scatter_lane(t->momentum[0][0] + start[lane], rows, row_weights, lane, 0);
    }
  }
}

#endif
