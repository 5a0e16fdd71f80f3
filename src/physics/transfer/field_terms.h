/* The terms in which particle fields and averaged channels are written. */
#ifndef MPM_PHYSICS_TRANSFER_FIELD_TERMS_H
#define MPM_PHYSICS_TRANSFER_FIELD_TERMS_H

#include "physics/materials/material.h"

/* A particle's state where its backend keeps it, with the numbers `stride` apart. */
typedef struct {
  real* first;
  int64_t stride;
} state_view;

MPM_INLINE real* state_at(state_view state, int n) {
  return state.first + n * state.stride;
}

MPM_INLINE void state_set_where(mask lanes, state_view state, int n, real value) {
  *state_at(state, n) = real_select(lanes, value, *state_at(state, n));
}

/* What a step has done to a particle. */
typedef struct {
  real expansion; /* the trace of its strain */
  vector travel;  /* in cells */
  plastic_increment plastic;
} particle_step;

/* A particle's part in an average. The nodes sum weight times value, and weight. */
typedef struct {
  real weight; /* 0 if it takes no part */
  real value;
  real gain; /* kept for the channel's _apply */
} average_share;

typedef struct {
  real weighted_value, weight;
} average_node;

MPM_INLINE real average_value(average_node node) {
  return node.weighted_value / real_select(node.weight > S(0), node.weight, real_splat(1));
}

#endif
