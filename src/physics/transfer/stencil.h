/* A stencil node by node, for backends that take one particle at a time. Not for SIMD. */
#ifndef MPM_PHYSICS_TRANSFER_STENCIL_H
#define MPM_PHYSICS_TRANSFER_STENCIL_H

#include "physics/transfer/particle.h"

enum { STENCIL_NODES = MPM_DIM == 2 ? 9 : 27 };

/* From the middle node to node n along an axis: -1, 0 or 1. */
MPM_INLINE int stencil_step(int n, int axis) {
  /* Two bits for each n. */
  const uint64_t steps =
      axis == 0 ? 0x24924924924924 : (axis == 1 ? 0x2a540a9502a540 : 0x2aaaa555540000);
  return (int)(steps >> 2 * n & 3) - 1;
}

MPM_INLINE real stencil_weight(const weights* w, int n) {
  real weight = 1;
  FOR_AXES(a) {
    weight *= w->at[a][stencil_step(n, a) + 1];
  }
  return weight;
}

/* The same, for a node that the compiler does not know. On a device it takes no branch, and no
 * index that would move the weights out of registers. */
MPM_INLINE real stencil_weight_at(const vector* offset, int n) {
#ifdef MPM_DEVICE_CODE
  real weight = 1;
  FOR_AXES(a) {
    const real step = S(stencil_step(n, a));
    const real f = offset->at[a];
    const real outer = S(0.5) * (S(0.5) + step * f) * (S(0.5) + step * f);
    weight *= step * step * outer + (1 - step * step) * (S(0.75) - f * f);
  }
  return weight;
#else
  const weights w = weights_at(offset);
  return stencil_weight(&w, n);
#endif
}

/* The momentum and mass that a particle gives node n. */
MPM_INLINE void stencil_share(const stencil_field* momentum, real mass, real weight, int n,
                              real share[NODE_NUMBERS]) {
  share[2] = 0;
  FOR_AXES(a) {
    real value = momentum->centre.at[a];
    FOR_AXES(b) {
      value += momentum->slope.at[a][b] * S(stencil_step(n, b));
    }
    share[a] = weight * value;
  }
  share[NODE_MASS] = weight * mass;
}

MPM_INLINE stencil_sums stencil_sums_zero(void) {
  const stencil_field none = {vector_splat(0), matrix_zero()};
  return sums_far_from_colliders(none, 0);
}

/* Adds node n's velocity and fill to the sums. */
MPM_INLINE void stencil_add(stencil_sums* sums, int n, real weight, const real node[NODE_NUMBERS]) {
  FOR_AXES(a) {
    sums->velocity.centre.at[a] += weight * node[a];
    FOR_AXES(b) {
      if (!MPM_IS_CONSTANT(n) || stencil_step(n, b) != 0) {
        sums->velocity.slope.at[a][b] += weight * S(stencil_step(n, b)) * node[a];
      }
    }
  }
  sums->volume_fraction += weight * node[NODE_VOLUME_FRACTION];
}

#endif
