/* Vectors, in double precision whatever the run's. */
#ifndef MPM_MATH_VECTOR3_H
#define MPM_MATH_VECTOR3_H

#include "support/inline.h"
#include <math.h>

#define MPM_FAR ((double)INFINITY)

/* Unlike fmin and fmax, these are one instruction. */
static inline double lesser(double a, double b) {
  return a < b ? a : b;
}

static inline double greater(double a, double b) {
  return a > b ? a : b;
}

MPM_INLINE double dot3(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

MPM_INLINE double length3(const double a[3]) {
  return sqrt(dot3(a, a));
}

MPM_INLINE void copy3(const double from[3], double to[3]) {
  for (int a = 0; a < 3; a++) {
    to[a] = from[a];
  }
}

MPM_INLINE void subtract3(const double a[3], const double b[3], double difference[3]) {
  for (int i = 0; i < 3; i++) {
    difference[i] = a[i] - b[i];
  }
}

MPM_INLINE void move3(double point[3], double times, const double step[3]) {
  for (int a = 0; a < 3; a++) {
    point[a] += times * step[a];
  }
}

MPM_INLINE void cross3(const double a[3], const double b[3], double product[3]) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

MPM_INLINE double squared_distance3(const double a[3], const double b[3]) {
  double difference[3];
  subtract3(a, b, difference);
  return dot3(difference, difference);
}

static inline void between3(const double a[3], const double b[3], double part, double point[3]) {
  for (int i = 0; i < 3; i++) {
    point[i] = a[i] + part * (b[i] - a[i]);
  }
}

static inline void normalize3(double a[3]) {
  const double length = length3(a);
  for (int i = 0; i < 3; i++) {
    a[i] /= length;
  }
}

/* Copies a caller's vector, whose z may be anything in 2D. */
static inline void import3(int dimension, const double from[3], double to[3]) {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = dimension == 3 ? from[2] : 0;
}

/* The axis of the largest. Symmetry makes ties, which rounding must not be left to break. */
static inline int largest_axis(const double size[3]) {
  const int axis = size[1] > 1.00013 * size[0] ? 1 : 0;
  return size[2] > 1.00013 * size[axis] ? 2 : axis;
}

static inline void insert_in_order(double* values, int count, double value) {
  for (; count > 0 && values[count - 1] > value; count--) {
    values[count] = values[count - 1];
  }
  values[count] = value;
}

#endif
