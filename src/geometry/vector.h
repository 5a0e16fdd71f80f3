/* Vectors, boxes and facets, in double precision whatever the run's. */
#ifndef MPM_GEOMETRY_VECTOR_H
#define MPM_GEOMETRY_VECTOR_H

#include "geometry/fill.h"

#include <math.h>

#define MPM_FAR ((double)INFINITY)
#define MPM_TURN 6.283185307179586

/* Unlike fmin and fmax, these are one instruction. */
static inline double lesser(double a, double b) {
  return a < b ? a : b;
}

static inline double greater(double a, double b) {
  return a > b ? a : b;
}

static inline double dot3(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double length3(const double a[3]) {
  return sqrt(dot3(a, a));
}

static inline void copy3(const double from[3], double to[3]) {
  for (int a = 0; a < 3; a++) {
    to[a] = from[a];
  }
}

static inline void subtract3(const double a[3], const double b[3], double difference[3]) {
  for (int i = 0; i < 3; i++) {
    difference[i] = a[i] - b[i];
  }
}

static inline void move3(double point[3], double times, const double step[3]) {
  for (int a = 0; a < 3; a++) {
    point[a] += times * step[a];
  }
}

static inline void cross3(const double a[3], const double b[3], double product[3]) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

static inline double squared_distance3(const double a[3], const double b[3]) {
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

static inline mpm_box box_of_nothing(void) {
  return (mpm_box){{MPM_FAR, MPM_FAR, MPM_FAR}, {-MPM_FAR, -MPM_FAR, -MPM_FAR}};
}

static inline void box_include(mpm_box* box, const double point[3]) {
  for (int a = 0; a < 3; a++) {
    box->low[a] = lesser(box->low[a], point[a]);
    box->high[a] = greater(box->high[a], point[a]);
  }
}

static inline mpm_box box_of_facets(const mpm_facet* facets, int64_t count, int corners) {
  mpm_box box = box_of_nothing();
  for (int64_t f = 0; f < count; f++) {
    for (int c = 0; c < corners; c++) {
      box_include(&box, facets[f].at[c]);
    }
  }
  return box;
}

/* The outward normal, as long as the facet is large. A segment has the inside on its left. */
static inline void facet_normal(const mpm_facet* facet, int corners, double normal[3]) {
  double first[3];
  double second[3] = {0, 0, 2};
  subtract3(facet->at[1], facet->at[0], first);
  if (corners == 3) {
    subtract3(facet->at[2], facet->at[0], second);
  }
  cross3(first, second, normal);
  for (int a = 0; a < 3; a++) {
    normal[a] /= 2;
  }
}

static inline double facet_area(const mpm_facet* facet, int corners) {
  double normal[3];
  facet_normal(facet, corners, normal);
  return length3(normal);
}

static inline void facet_middle(const mpm_facet* facet, int corners, double middle[3]) {
  between3(facet->at[0], facet->at[corners > 1], 0.5, middle);
  if (corners == 3) {
    between3(middle, facet->at[2], 1.0 / 3, middle);
  }
}

/* The signed volume of the cone from an apex to the facet. */
static inline double facet_cone(const mpm_facet* facet, int corners, const double apex[3]) {
  double normal[3];
  double arm[3];
  facet_normal(facet, corners, normal);
  subtract3(facet->at[0], apex, arm);
  return dot3(normal, arm) / corners;
}

#endif
