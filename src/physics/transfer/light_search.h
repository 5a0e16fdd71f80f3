/* Finding one particle's light nodes, and summing over them. Not for SIMD. */
#ifndef MPM_PHYSICS_TRANSFER_LIGHT_SEARCH_H
#define MPM_PHYSICS_TRANSFER_LIGHT_SEARCH_H

#include "math/stretch.h"
#include "physics/transfer/light_nodes.h"
#include "physics/transfer/stencil.h"

/* Of the determinant of the whole stencil's inertia. With less, a particle keeps all its nodes, or
 * its fit would need a shorter step. */
#define MIN_FIT_INERTIA 0.3

enum { BITS_IN_NUMBER = 14 };

/* A stencil's nodes, where a backend has them. */
typedef struct {
  const scalar* middle;
  int strides[3]; /* in numbers */
} stencil_window;

MPM_INLINE const scalar* window_node(const stencil_window* window, int n) {
  int at = 0;
  FOR_AXES(a) {
    at += stencil_step(n, a) * window->strides[a];
  }
  return window->middle + at;
}

MPM_INLINE light_sums light_sums_over(const stencil_window* window, const vector* offset,
                                      uint32_t nodes) {
  node_field of_numbers = node_field_zero();
  node_field of_ways = node_field_zero();
  const quad from = quad_with(offset, -1);
  for (; nodes; nodes &= nodes - 1) {
    const int n = lowest_bit(nodes);
    const scalar weight = stencil_weight_at(offset, n);
    const quad numbers = quad_load(window_node(window, n));
    const quad way = quad_plus(stencil_steps(n), -1, from);
    of_numbers.centre = quad_plus(of_numbers.centre, weight, numbers);
    of_ways.centre = quad_plus(of_ways.centre, weight, way);
    FOR_AXES(b) {
      of_numbers.slope[b] = quad_plus(of_numbers.slope[b], weight * way.at[b], numbers);
      of_ways.slope[b] = quad_plus(of_ways.slope[b], weight * way.at[b], way);
    }
  }
  light_sums sums;
  sums.weight = of_ways.centre.at[3];
  sums.f_bar = of_numbers.centre.at[NODE_F_BAR];
  FOR_AXES(a) {
    sums.first.at[a] = of_ways.centre.at[a];
    sums.velocity.at[a] = of_numbers.centre.at[a];
    FOR_AXES(b) {
      sums.second.at[a][b] = of_ways.slope[b].at[a];
      sums.moment.at[a][b] = of_numbers.slope[b].at[a];
    }
  }
  return sums;
}

/* Split nodes are never light, and nor are those on or behind the axis. */
MPM_INLINE uint32_t light_nodes_search(const stencil_window* window, const vector* offset,
                                       bool ring, scalar radius, uint32_t incompatible) {
  uint32_t nodes = 0;
  MPM_UNROLL
  for (int n = 0; n < STENCIL_NODES; n++) {
    const scalar capacity = ring ? radius - offset->at[0] + S(stencil_step(n, 0)) : 1;
    nodes |= (uint32_t)(window_node(window, n)[NODE_VOLUME_FRACTION] < S(MPM_LIGHT_NODE) * capacity)
             << n;
  }
  return nodes & ~incompatible;
}

/* For a particle that may have some. Returns those that it has, and sets their sums. */
MPM_INLINE uint32_t light_nodes_sum(bool first, const stencil_window* window, const vector* offset,
                                    bool ring, scalar radius, uint32_t incompatible,
                                    state_view field, light_sums* sums) {
  const uint32_t low = (1U << BITS_IN_NUMBER) - 1;
  const uint32_t nodes =
      first ? light_nodes_search(window, offset, ring, radius, incompatible)
            : (uint32_t)*field.first |
                  (MPM_DIM == 3 ? (uint32_t)*state_at(field, MPM_DIM - 2) << BITS_IN_NUMBER : 0);
  *sums = light_sums_over(window, offset, nodes);
  if (first && nodes) {
    const matrix inertia = inertia_without(sums);
    const matrix relative = matrix_scaled(&inertia, INVERSE_INERTIA);
    if (!(sums->weight < S(0.5) && matrix_determinant(&relative) > S(MIN_FIT_INERTIA))) {
      return 0;
    }
    *state_at(field, MPM_DIM - 2) = S(nodes >> BITS_IN_NUMBER);
    *field.first = S(nodes & low);
  }
  return nodes;
}

#endif
