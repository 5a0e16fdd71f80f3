/* A stencil node by node, for backends that take one particle at a time. Not for SIMD. */
#ifndef MPM_KERNELS_STENCIL_H
#define MPM_KERNELS_STENCIL_H

#include "kernels/particle.h"

enum { STENCIL_NODES = MPM_DIM == 2 ? 9 : 27 };

/* From the middle node to node n along an axis: -1, 0 or 1. */
MPM_INLINE int stencil_step(int n, int axis) {
  return (axis == 0 ? n : (axis == 1 ? n / 3 : n / 9)) % 3 - 1;
}

MPM_INLINE real stencil_weight(const weights* w, int n) {
  real weight = 1;
  FOR_AXES(a) {
    /* Not an index, which would take the weights out of a device's registers. */
    const int step = stencil_step(n, a);
    weight *= step < 0 ? w->at[a][0] : (step > 0 ? w->at[a][2] : w->at[a][1]);
  }
  return weight;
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
      if (stencil_step(n, b) != 0) {
        sums->velocity.slope.at[a][b] += weight * S(stencil_step(n, b)) * node[a];
      }
    }
  }
  sums->fill += weight * node[NODE_FILL];
}

#endif
