/* The principal values of a symmetric tensor, and tensors that share its axes.
 *
 * As in Scherzinger and Dohrmann 2008, the value that lies furthest from the other two comes from
 * the characteristic cubic, where it is always a simple root, and the other two from the plane
 * across its axis. No axis in that plane is ever found, so equal values need no special case. */
#ifndef MPM_MATH_EIGEN_H
#define MPM_MATH_EIGEN_H

#include "math/tensor.h"

/* Under this a deviator has no direction. Its square is still a normal number. */
#define EIGEN_MIN_NORM (MPM_SCALAR_BYTES == 4 ? S(1e-18) : S(1e-150))

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_PRINCIPAL(i)                                                                           \
  MPM_UNROLL                                                                                       \
  for (int i = 0; (i) < 3; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Principal values. There are three in 2D too, and the first is along z. */
typedef struct {
  real at[3];
} principal;

/* With n the axes of those values. */
typedef struct {
  symmetric first; /* n0 n0^T */
  symmetric split; /* n1 n1^T - n2 n2^T */
} principal_axes;

MPM_INLINE real principal_sum(const principal* p) {
  return p->at[0] + p->at[1] + p->at[2];
}

MPM_INLINE real principal_dot(const principal* p, const principal* q) {
  return p->at[0] * q->at[0] + p->at[1] * q->at[1] + p->at[2] * q->at[2];
}

MPM_INLINE real principal_min(const principal* p) {
  return real_min(p->at[0], real_min(p->at[1], p->at[2]));
}

MPM_INLINE real principal_max(const principal* p) {
  return real_max(p->at[0], real_max(p->at[1], p->at[2]));
}

/* From differences, so that it sums to 0 however small it is beside the mean. */
MPM_INLINE principal principal_deviator(const principal* p) {
  principal deviator;
  deviator.at[0] = S(1.0 / 3) * ((p->at[0] - p->at[1]) + (p->at[0] - p->at[2]));
  deviator.at[1] = S(1.0 / 3) * ((p->at[1] - p->at[0]) + (p->at[1] - p->at[2]));
  deviator.at[2] = -(deviator.at[0] + deviator.at[1]);
  return deviator;
}

MPM_INLINE symmetric symmetric_deviator(const symmetric* s) {
  const principal diagonal = {{s->at[0], s->at[1], s->at[2]}};
  const principal own = principal_deviator(&diagonal);
  const symmetric deviator = {{own.at[0], own.at[1], own.at[2], s->at[3], s->at[4], s->at[5]}};
  return deviator;
}

/* No principal value is greater. It is the greatest where the other two are equal. */
MPM_INLINE real eigenvalue_bound(const symmetric* s) {
  const symmetric deviator = symmetric_deviator(s);
  return S(1.0 / 3) * symmetric_trace(s) +
         real_sqrt(S(2.0 / 3) * symmetric_norm_squared(&deviator));
}

#if MPM_DIM == 2
/* Sets the first axis and returns its value. `across` is the deviator in the plane across it. */
MPM_INLINE real eigen_first(const symmetric* s, symmetric* first, symmetric* across) {
  *first = *across = symmetric_isotropic(real_splat(0));
  first->at[2] = real_splat(1);
  across->at[0] = S(0.5) * (s->at[0] - s->at[1]);
  across->at[1] = -across->at[0];
  across->at[3] = s->at[3];
  return s->at[2];
}
#else
/* Of x^3 - 3 x = constant, which is within 2. The chord is within 0.014 of it. */
MPM_INLINE real outermost_root(real constant) {
  const real size = real_min(real_max(constant, -constant), real_splat(2));
  real x = S(1.7320508) + S(0.1339746) * size;
  MPM_UNROLL
  for (int i = 0; i < (MPM_SCALAR_BYTES == 4 ? 2 : 3); i++) {
    x -= ((x * x - S(3)) * x - size) / (S(3) * x * x - S(3));
  }
  return real_select(constant < S(0), -x, x);
}

MPM_INLINE real eigen_first(const symmetric* s, symmetric* first, symmetric* across) {
  const symmetric deviator = symmetric_deviator(s);
  const real size = real_sqrt(S(1.0 / 6) * symmetric_norm_squared(&deviator));
  symmetric unit = symmetric_scaled(&deviator, S(1) / real_max(size, real_splat(EIGEN_MIN_NORM)));
  const real root = outermost_root(symmetric_determinant(&unit));
  FOR_AXES(a) {
    unit.at[a] -= root;
  }
  const symmetric dyad = symmetric_adjugate(&unit);
  *first = symmetric_scaled(&dyad, S(1) / symmetric_trace(&dyad));
  const real value = root * size;
  FOR_SLOTS(n) {
    across->at[n] = deviator.at[n] - S(1.5) * value * first->at[n];
  }
  FOR_AXES(a) {
    across->at[a] += S(0.5) * value;
  }
  return S(1.0 / 3) * symmetric_trace(s) + value;
}
#endif

MPM_INLINE principal eigen_decompose(const symmetric* s, principal_axes* axes) {
  symmetric across;
  const real first = eigen_first(s, &axes->first, &across);
  const real middle = S(0.5) * (MPM_DIM == 2 ? s->at[0] + s->at[1] : symmetric_trace(s) - first);
  const real radius = real_sqrt(S(0.5) * symmetric_norm_squared(&across));
  axes->split = symmetric_scaled(&across, S(1) / real_max(radius, real_splat(EIGEN_MIN_NORM)));
  const principal values = {{first, middle + radius, middle - radius}};
  return values;
}

/* The values must be equal where those of the tensor that gave the axes were. */
MPM_INLINE symmetric eigen_compose(const principal* values, const principal_axes* axes) {
  const real middle = S(0.5) * (values->at[1] + values->at[2]);
  const real radius = S(0.5) * (values->at[1] - values->at[2]);
  symmetric s = symmetric_isotropic(middle);
  FOR_SLOTS(n) {
    s.at[n] += (values->at[0] - middle) * axes->first.at[n] + radius * axes->split.at[n];
  }
  return s;
}

#endif
