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
    weight *= w->at[a][stencil_step(n, a) + 1];
  }
  return weight;
}

/* The field's value at node n. */
MPM_INLINE vector stencil_value(const stencil_field* field, int n) {
  vector value = field->centre;
  FOR_AXES(a) {
    FOR_AXES(b) {
      value.at[a] += field->slope.at[a][b] * S(stencil_step(n, b));
    }
  }
  return value;
}

/* Adds node n's velocity to the sums that particle_advance takes. */
MPM_INLINE void stencil_add(stencil_field* sums, int n, real weight, const real* velocity) {
  FOR_AXES(a) {
    sums->centre.at[a] += weight * velocity[a];
    FOR_AXES(b) {
      if (stencil_step(n, b) != 0) {
        sums->slope.at[a][b] += weight * S(stencil_step(n, b)) * velocity[a];
      }
    }
  }
}

#endif
