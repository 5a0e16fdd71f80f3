/* A packet's boundary layer, across its lanes, where the grid's own nodes stand in for the split
 * ones: see stand_ins.h. */
#ifndef MPM_BACKENDS_SIMD_LAYER_PASS_H
#define MPM_BACKENDS_SIMD_LAYER_PASS_H

#include "backends/simd/stencil.h"
#include "physics/contact/boundary_layer.h"

/* How many of its CPIC numbers a substep reads of a packet that is outside the layer. */
enum { CPIC_ALWAYS_READ = CPIC_DISTANCE + 1 };

typedef struct {
  layer_particle own; /* a lane outside the layer has no weight on split nodes, and so no part */
  mask touching;
  row_weights weights;
  records split_nodes; /* what sum_split_nodes gives each lane, and then what they take back */
  uint32_t pushing;    /* a bit for each lane that gives them anything */
} packet_layer;

MPM_INLINE mask cpic_has(const real* cpic, uint32_t flags) {
  return ((mask)cpic[CPIC_SIDES] & (scalar_bits)flags) != 0;
}

/* Whether no lane is in a corner or a slot. */
MPM_INLINE bool meets_one_surface(const real* cpic) {
  return !mask_any((cpic[CPIC_DISTANCE] < S(COLLIDER_FAR)) &
                   cpic_has(cpic, CPIC_CORNERED | CPIC_IN_SLOT));
}

/* Over one lane's split nodes: the sum of their velocities by weight, and last of the weights. */
MPM_INLINE void sum_split_nodes(const tile* t, const row_weights* w, unsigned lane, uint32_t split,
                                records* all) {
  const real* first = (const real*)((const scalar*)t->velocity + w->rows.start[lane]);
  real sums[REALS_PER_RECORD] = {0};
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
#define IS_LAST_NUMBER(i) (-((r * LANES + (i)) % NODE_NUMBERS == NODE_NUMBERS - 1))
    const mask last = {EACH_LANE(IS_LAST_NUMBER)};
    real across = real_splat(0);
    MPM_UNROLL
    for (int row = 0; row < STENCIL_ROWS; row++) {
      const real nodes =
          real_select(last, real_splat(1), first[row_distance(row % 3, row / 3) + r]);
      across += w->across_x[row][lane] * without_nodes(nodes, w, lane, ~split, row, r);
    }
    sums[r % REALS_PER_RECORD] += record_stretched(record_of_lane(&w->along_x, lane), r) * across;
  }
  sums[0] = records_sum(sums[0]);
  memcpy((scalar*)record_of_lane(all, lane), sums, RECORD_NUMBERS * sizeof(scalar));
}

/* The transpose of that sum: adds a lane's record to its split nodes, by weight. */
MPM_INLINE void add_to_split_nodes(tile* t, const row_weights* w, unsigned lane, uint32_t split,
                                   const records* all) {
  real* const first = (real*)((scalar*)t->momentum + w->rows.start[lane]);
  MPM_UNROLL
  for (int r = 0; r < ROW_REALS; r++) {
    const real value = record_stretched(record_of_lane(&w->along_x, lane), r) *
                       record_repeated(record_of_lane(all, lane), r);
    MPM_UNROLL
    for (int row = 0; row < STENCIL_ROWS; row++) {
      first[row_distance(row % 3, row / 3) + r] +=
          w->across_x[row][lane] * without_nodes(value, w, lane, ~split, row, r);
    }
  }
}

MPM_INLINE mask lanes_in_layer(const real* cpic, const material* m) {
  return ((mask)cpic[CPIC_INCOMPATIBLE] != 0) &
         (cpic[CPIC_DISTANCE] < layer_depth(material_is_liquid(m)));
}

/* Returns whether any lane is in the layer. It comes before the packet's own gather, which hides
 * the wait for these sums. */
MPM_INLINE bool find_layer(const tile* t, const vector* place, const real* cpic, const material* m,
                           packet_layer* layer) {
  layer->touching = lanes_in_layer(cpic, m);
  uint32_t lanes = mask_bits(layer->touching);
  if (!lanes) {
    return false;
  }
  prefetch_reals(cpic + CPIC_ALWAYS_READ, CPIC_NUMBERS - CPIC_ALWAYS_READ);
  vector offset;
  row_weights_at(place, &offset, &layer->weights);
  layer->split_nodes = (records){0};
  for (; lanes; lanes &= lanes - 1) {
    const unsigned lane = (unsigned)lowest_bit(lanes);
    sum_split_nodes(t, &layer->weights, lane, cpic_bits(cpic[CPIC_INCOMPATIBLE][lane]),
                    &layer->split_nodes);
  }
  return true;
}

/* Sets the boundary strain. `first` is of the substeps of a hold. */
MPM_INLINE void gather_layer(const vector* offset, const real* cpic, const material* m, bool first,
                             packet_layer* layer, stencil_sums* sums) {
  real parts[NODE_NUMBERS];
  records_to_parts(&layer->split_nodes, parts);
  const real none = real_splat(0);
  vector split_nodes;
  FOR_AXES(a) {
    split_nodes.at[a] = parts[a];
    layer->own.normal.at[a] = real_select(layer->touching, cpic[CPIC_NORMAL + a], none);
  }
  layer->own.distance = real_select(layer->touching, cpic[CPIC_DISTANCE], none);
  layer->own.retraction = real_select(layer->touching, cpic[CPIC_RETRACTION], none);
  layer->own.split_weight = parts[NODE_NUMBERS - 1];
  layer->own.liquid = material_is_liquid(m);
  const real left = layer_gather(&layer->own, offset, &split_nodes, sums);
  if (material_bears_tension(m)) {
    const real whole_strain = sums->boundary_strain;
    const real relief = first ? none : real_select(layer->touching, cpic[CPIC_RELIEF], none);
    const real surface_speed = real_select(layer->touching, cpic[CPIC_SURFACE_SPEED], none);
    layer_limit(m, offset, relief, layer_weight(&layer->own) * (left - surface_speed), sums);
    sums->boundary_strain =
        real_select(cpic_has(cpic, CPIC_HOLDS), whole_strain, sums->boundary_strain);
  }
}

/* Adds the push to the impulse. `rate` is the step over dx. */
MPM_INLINE void push_layer(real* cpic, const material* m, packet_layer* layer, const particle* p,
                           scalar rate, stencil_field* impulse) {
  const layer_particle* own = &layer->own;
  const real stress = along_normal(&impulse->slope, &own->normal);
  if (material_bears_tension(m)) {
    cpic[CPIC_RELIEF] = layer_relief(m, p->mass, rate, stress);
  }
  const real push = layer_push(
      own, &p->offset, real_select(cpic_has(cpic, CPIC_HOLDS), stress, real_positive_part(stress)),
      impulse);
  if (own->liquid) {
    layer_stabilize(p, real_select(layer->touching, real_splat(rate), real_splat(0)), impulse);
  }
  const real recoil = -push / (own->split_weight + S(1e-20));
  real parts[NODE_NUMBERS] = {0};
  FOR_AXES(a) {
    parts[a] = recoil * own->normal.at[a];
  }
  layer->split_nodes = records_from_parts(parts);
  layer->pushing = mask_bits(push != S(0));
}

/* Adds the push's reaction to the tile. */
MPM_INLINE void scatter_layer(tile* t, const real* cpic, const packet_layer* layer, int count) {
  for (uint32_t lanes = layer->pushing & ~(UINT32_MAX << count); lanes; lanes &= lanes - 1) {
    const unsigned lane = (unsigned)lowest_bit(lanes);
    add_to_split_nodes(t, &layer->weights, lane, cpic_bits(cpic[CPIC_INCOMPATIBLE][lane]),
                       &layer->split_nodes);
  }
}

#endif
