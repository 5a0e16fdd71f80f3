/* A stencil node by node, for backends that take one particle at a time. Not for SIMD. */
#ifndef MPM_PHYSICS_TRANSFER_STENCIL_H
#define MPM_PHYSICS_TRANSFER_STENCIL_H

#include "math/quad.h"
#include "physics/transfer/particle.h"

enum { STENCIL_NODES = MPM_DIM == 2 ? 9 : 27 };

#define STENCIL_ROW(f, y, z) f(-1, y, z), f(0, y, z), f(1, y, z)
#define STENCIL_PLANE(f, z) STENCIL_ROW(f, -1, z), STENCIL_ROW(f, 0, z), STENCIL_ROW(f, 1, z)
#define EACH_STENCIL_NODE(f) STENCIL_PLANE(f, -1), STENCIL_PLANE(f, 0), STENCIL_PLANE(f, 1)
#define STEPS_AS_INTS(x, y, z)                                                                     \
  { x, y, z }
#define STEPS_AS_QUAD(x, y, z)                                                                     \
  {                                                                                                \
    { x, y, MPM_DIM == 3 ? (z) : 0, 0 }                                                            \
  }

/* From the middle node to node n along an axis: -1, 0 or 1. */
MPM_INLINE int stencil_step(int n, int axis) {
#if defined(MPM_DEVICE_CODE) || defined(__CUDACC__)
  /* Two bits for each n, since a table would be in slow memory. */
  const uint64_t steps =
      axis == 0 ? 0x24924924924924 : (axis == 1 ? 0x2a540a9502a540 : 0x2aaaa555540000);
  return (int)(steps >> 2 * n & 3) - 1;
#else
  static const int steps[27][3] = {EACH_STENCIL_NODE(STEPS_AS_INTS)};
  return steps[n][axis];
#endif
}

/* Along all the axes, with no conversion on the host. What is past them is 0. */
MPM_INLINE quad stencil_steps(int n) {
#if defined(MPM_DEVICE_CODE) || defined(__CUDACC__)
  return quad_of(S(stencil_step(n, 0)), S(stencil_step(n, 1)),
                 MPM_DIM == 3 ? S(stencil_step(n, 2)) : 0, 0);
#else
  static const quad steps[27] = {EACH_STENCIL_NODE(STEPS_AS_QUAD)};
  return steps[n];
#endif
}

MPM_INLINE real stencil_weight(const weights* w, int n) {
  real weight = 1;
  FOR_AXES(a) {
    weight *= w->at[a][stencil_step(n, a) + 1];
  }
  return weight;
}

/* Along one axis. It takes no branch, and no index that would move the weights out of registers. */
MPM_INLINE real weight_at_step(real offset, real step) {
  const real outer = S(0.5) * (S(0.5) + step * offset) * (S(0.5) + step * offset);
  return step * step * outer + (1 - step * step) * (S(0.75) - offset * offset);
}

/* stencil_weight, for a node that the compiler does not know. */
MPM_INLINE real stencil_weight_at(const vector* offset, int n) {
#ifdef MPM_DEVICE_CODE
  real weight = 1;
  FOR_AXES(a) {
    weight *= weight_at_step(offset->at[a], S(stencil_step(n, a)));
  }
  return weight;
#else
  const weights w = weights_at(offset);
  return stencil_weight(&w, n);
#endif
}

MPM_INLINE quad quad_with(const vector* v, scalar last) {
  return quad_of(v->at[0], v->at[1], MPM_DIM == 3 ? v->at[MPM_DIM - 1] : 0, last);
}

/* A stencil_field and one more number, as a node has them. */
typedef struct {
  quad centre, slope[MPM_DIM];
} node_field;

MPM_INLINE node_field node_field_of(const stencil_field* field, scalar last) {
  node_field made;
  made.centre = quad_with(&field->centre, last);
  FOR_AXES(b) {
    vector column;
    FOR_AXES(a) {
      column.at[a] = field->slope.at[a][b];
    }
    made.slope[b] = quad_with(&column, 0);
  }
  return made;
}

/* What a particle gives node n. */
MPM_INLINE quad stencil_share(const node_field* field, scalar weight, int n) {
  quad value = field->centre;
  FOR_AXES(b) {
    value = quad_plus(value, stencil_steps(n).at[b], field->slope[b]);
  }
  return quad_scaled(value, weight);
}

MPM_INLINE node_field node_field_zero(void) {
  const stencil_field none = {vector_splat(0), matrix_zero()};
  return node_field_of(&none, 0);
}

/* Adds node n's numbers to a gather's sums. */
MPM_INLINE void stencil_add(node_field* sums, int n, scalar weight,
                            const scalar node[NODE_NUMBERS]) {
  const quad own = quad_load(node);
  sums->centre = quad_plus(sums->centre, weight, own);
  FOR_AXES(b) {
    if (!MPM_IS_CONSTANT(n) || stencil_step(n, b) != 0) {
      sums->slope[b] = quad_plus(sums->slope[b], weight * stencil_steps(n).at[b], own);
    }
  }
}

MPM_INLINE stencil_sums stencil_sums_of(const node_field* sums) {
  stencil_field velocity;
  FOR_AXES(a) {
    velocity.centre.at[a] = sums->centre.at[a];
    FOR_AXES(b) {
      velocity.slope.at[a][b] = sums->slope[b].at[a];
    }
  }
  return sums_far_from_colliders(velocity, sums->centre.at[NODE_VOLUME_FRACTION]);
}

#endif
