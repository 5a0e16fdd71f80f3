/* A packet's sums over its stencils. The weights are found across the particles, one to a lane. The
 * sums run across each particle's rows of nodes. */
#ifndef MPM_BACKENDS_SIMD_STENCIL_H
#define MPM_BACKENDS_SIMD_STENCIL_H

#include "backends/simd/tile.h"
#include "physics/contact/cpic_state.h"

enum { STENCIL_PLANES = MPM_DIM == 2 ? 1 : 3, STENCIL_ROWS = 3 * STENCIL_PLANES };

/* Where each lane's stencil is in the tile. */
typedef struct {
  whole start; /* its first row, in numbers */
  real shift;  /* its first node within that row: 0 or 1 */
} stencil_rows;

/* Also sets the offsets. */
MPM_INLINE stencil_rows stencil_locate(const vector* place, vector* offset) {
  const int strides[3] = {ROWS_APART ? LANES : ROW_STEP * NODE_NUMBERS, LINE_REALS * LANES,
                          TILE_SIDE * LINE_REALS * LANES};
  const real node = place_split(place->at[0], &offset->at[0]);
  const real row = ROW_STEP == 1 ? node : real_floor(S(0.5) * node);
  real start = row * S(strides[0]);
  MPM_UNROLL
  for (int a = 1; a < MPM_DIM; a++) {
    start += place_split(place->at[a], &offset->at[a]) * S(strides[a]);
  }
  return (stencil_rows){real_truncate(start), ROW_STEP == 1 ? real_splat(0) : node - S(2) * row};
}

/* The weight along x of a row's nth node. */
MPM_INLINE real row_weight(const weights* w, real shift, int n) {
  const real none = real_splat(0);
  const real unshifted = n < 3 ? w->at[0][n] : none;
  return ROW_STEP == 1 ? unshifted
                       : real_select(shift > S(0), n > 0 ? w->at[0][n - 1] : none, unshifted);
}

/* From a stencil's first row to another, in registers. */
MPM_INLINE ptrdiff_t row_distance(int j, int k) {
  return (ptrdiff_t)(k * TILE_SIDE + j) * LINE_REALS;
}

/* For each number in a row's rth register, the nodes from the row's second to its own. */
MPM_INLINE real row_steps(int r) {
#define NODE_STEP(i) ((r * LANES + (i)) / NODE_NUMBERS - 1)
  return __builtin_convertvector((whole){EACH_LANE(NODE_STEP)}, real);
}

/* ---- Gather ---- */

/* Over three values at steps -1, 0 and 1: sum w value, and sum w value step. */
#define WEIGHTED_SUM(w, value) ((w)[0] * (value)[0] + (w)[2] * (value)[2] + (w)[1] * (value)[1])
#define WEIGHTED_SLOPE(w, value) ((w)[2] * (value)[2] - (w)[0] * (value)[0])

/* One register of one lane's rows, summed along y and z: [0] is the sum, and [a] the slope along a.
 */
MPM_INLINE void gather_lane(const real* first, const weights* w, int lane, real sums[MPM_DIM]) {
  const scalar(*own)[3][LANES] = (const void*)w;
  const scalar wy[3] = {own[1][0][lane], own[1][1][lane], own[1][2][lane]};
  real planes[STENCIL_PLANES];
  real slopes[STENCIL_PLANES];
  MPM_UNROLL
  for (int k = 0; k < STENCIL_PLANES; k++) {
    real rows[3];
    MPM_UNROLL
    for (int j = 0; j < 3; j++) {
      rows[j] = real_kept_apart(first[row_distance(j, k)]);
    }
    planes[k] = WEIGHTED_SUM(wy, rows);
    slopes[k] = WEIGHTED_SLOPE(wy, rows);
  }
#if MPM_DIM == 2
  sums[0] = planes[0];
  sums[1] = slopes[0];
#else
  const scalar wz[3] = {own[2][0][lane], own[2][1][lane], own[2][2][lane]};
  sums[0] = WEIGHTED_SUM(wz, planes);
  sums[1] = WEIGHTED_SUM(wz, slopes);
  sums[2] = WEIGHTED_SLOPE(wz, planes);
#endif
}

typedef struct {
  stencil_rows rows;
  weights w;
  records along_x[ROW_NODES]; /* the weights */
  records centre, slope[MPM_DIM];
} gathering;

/* Sets the ith register of the records. The slope along x is about the row's second node. */
MPM_INLINE void gather_records(const tile* t, gathering* g, int i) {
  real centre = real_splat(S(-0.0)); /* adding to minus zero is no operation, so it costs none */
  vector slope = vector_splat(S(-0.0));
  MPM_UNROLL
  for (int first = 0; first < ROW_NODES; first += RECORDS_PER_REAL) {
    real nodes[MPM_DIM][RECORDS_PER_REAL];
    MPM_UNROLL
    for (int n = 0; n < RECORDS_PER_REAL; n++) {
      const int lane = record_lane(i / REALS_PER_RECORD * RECORDS_PER_REAL + n);
      const real* row =
          (const real*)((const scalar*)t->velocity + ((int32_t*)&g->rows.start)[lane]);
      real sums[MPM_DIM];
      gather_lane(row + first * NODE_NUMBERS / LANES + i % REALS_PER_RECORD, &g->w, lane, sums);
      FOR_AXES(b) {
        nodes[b][n] = sums[b];
      }
    }
    FOR_AXES(b) {
      records_transpose(nodes[b]);
      MPM_UNROLL
      for (int n = 0; n < RECORDS_PER_REAL; n++) {
        const real weighted = g->along_x[first + n].at[i] * nodes[b][n];
        if (b > 0) {
          slope.at[b] += weighted;
        } else {
          centre += weighted;
          slope.at[0] = first + n == 1 ? slope.at[0] : slope.at[0] + S(first + n - 1) * weighted;
        }
      }
    }
  }
  g->centre.at[i] = centre;
  FOR_AXES(b) {
    g->slope[b].at[i] = slope.at[b];
  }
}

/* Sets the offsets, and returns what particle_advance takes. */
MPM_INLINE stencil_sums stencil_gather(const tile* t, const vector* place, vector* offset) {
  gathering g;
  g.rows = stencil_locate(place, offset);
  g.w = weights_at(offset);
  MPM_UNROLL
  for (int n = 0; n < ROW_NODES; n++) {
    g.along_x[n] = records_from_number(row_weight(&g.w, g.rows.shift, n));
  }
  _Pragma("GCC unroll 1") for (int i = 0; i < RECORD_NUMBERS; i++) {
    gather_records(t, &g, i);
  }

  stencil_field field;
  real centre[NODE_NUMBERS];
  records_to_parts(&g.centre, centre);
  FOR_AXES(b) {
    real slope[NODE_NUMBERS];
    records_to_parts(&g.slope[b], slope);
    FOR_AXES(a) {
      field.centre.at[a] = centre[a];
      field.slope.at[a][b] =
          b == 0 && ROW_STEP > 1 ? slope[a] - g.rows.shift * centre[a] : slope[a];
    }
  }
  return sums_far_from_colliders(field, centre[NODE_VOLUME_FRACTION]);
}

/* ---- Scatter ---- */

/* A node's weight is its row's times its own within that. */
typedef struct {
  stencil_rows rows;
  records along_x;
  real across_x[STENCIL_ROWS];
} row_weights;

/* Also sets the offsets. */
MPM_INLINE void row_weights_at(const vector* place, vector* offset, row_weights* found) {
  found->rows = stencil_locate(place, offset);
  const weights w = weights_at(offset);
  real parts[NODE_NUMBERS];
  MPM_UNROLL
  for (int n = 0; n < NODE_NUMBERS; n++) {
    parts[n] = row_weight(&w, found->rows.shift, n);
  }
  found->along_x = records_from_parts(parts);
  MPM_UNROLL
  for (int row = 0; row < STENCIL_ROWS; row++) {
    found->across_x[row] =
        MPM_DIM == 2 ? w.at[1][row % 3] : w.at[1][row % 3] * w.at[MPM_DIM - 1][row / 3];
  }
}

/* Momentum and mass, at a row's second node. */
typedef struct {
  records centre, slope[MPM_DIM];
} record_field;

MPM_INLINE void record_field_of(const stencil_field* momentum, real mass, real shift,
                                record_field* field) {
  real parts[NODE_NUMBERS] = {0};
  FOR_AXES(b) {
    FOR_AXES(a) {
      parts[a] = momentum->slope.at[a][b];
    }
    field->slope[b] = records_from_parts(parts);
  }
  FOR_AXES(a) {
    parts[a] = momentum->centre.at[a];
    if (ROW_STEP > 1) {
      parts[a] -= shift * momentum->slope.at[a][0];
    }
  }
  parts[NODE_MASS] = mass;
  field->centre = records_from_parts(parts);
}

/* Of the rth register of one of a lane's rows, clears the nodes whose bits are set in
 * `incompatible`. A row's spare node has no weight, so it may take the bit of the row beside. */
MPM_INLINE real without_nodes(real nodes, const row_weights* w, unsigned lane,
                              uint32_t incompatible, int row, int r) {
#define NODE_BIT(i) ((scalar_bits)1 << (3 * row + (r * LANES + (i)) / NODE_NUMBERS))
  const mask bits = {EACH_LANE(NODE_BIT)};
  const uint32_t shifted = incompatible << (int)w->rows.shift[lane];
  return (real)((mask)nodes & ((bits & (scalar_bits)shifted) == 0));
}

MPM_INLINE void scatter_lane(tile* t, const row_weights* w, const record_field* field,
                             unsigned lane, uint32_t incompatible) {
  real* const first = (real*)((scalar*)t->momentum + w->rows.start[lane]);
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
    const real steps = row_steps(r);
    const real weight = record_stretched(record_of_lane(&w->along_x, lane), r);
    const real centre = record_repeated(record_of_lane(&field->centre, lane), r);
    vector slope;
    FOR_AXES(b) {
      slope.at[b] = record_repeated(record_of_lane(&field->slope[b], lane), r);
    }
    const real middle = real_kept_apart(weight * (centre + steps * slope.at[0]));
    const real along_y = real_kept_apart(weight * slope.at[1]);
#if MPM_DIM == 2
    const real planes[1] = {middle};
#else
    const real along_z = real_kept_apart(weight * slope.at[2]);
    const real planes[3] = {middle - along_z, middle, middle + along_z};
#endif
    MPM_UNROLL
    for (int k = 0; k < STENCIL_PLANES; k++) {
      const real values[3] = {planes[k] - along_y, planes[k], planes[k] + along_y};
      MPM_UNROLL
      for (int j = 0; j < 3; j++) {
        first[row_distance(j, k) + r] +=
            w->across_x[3 * k + j][lane] *
            without_nodes(values[j], w, lane, incompatible, 3 * k + j, r);
      }
    }
  }
}

/* Scatters the first `count` lanes. Each leaves out the nodes in its `incompatible`, unless that is
 * NULL.
 */
MPM_INLINE void stencil_scatter(tile* t, const row_weights* w, const stencil_field* momentum,
                                real mass, const scalar* incompatible, int count) {
  record_field field;
  record_field_of(momentum, mass, w->rows.shift, &field);
  if (incompatible) {
    for (int lane = 0; lane < count; lane++) {
      scatter_lane(t, w, &field, (unsigned)lane, cpic_bits(incompatible[lane]));
    }
  } else {
    for (int lane = 0; lane < count; lane++) {
      scatter_lane(t, w, &field, (unsigned)lane, 0);
    }
  }
}

#endif
