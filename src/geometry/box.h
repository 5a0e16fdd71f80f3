/* Boxes along the axes. */
#ifndef MPM_GEOMETRY_BOX_H
#define MPM_GEOMETRY_BOX_H

#include "math/vector3.h"

#include <stdbool.h>

typedef struct {
  double low[3], high[3];
} mpm_box;

static inline mpm_box box_of_nothing(void) {
  return (mpm_box){{MPM_FAR, MPM_FAR, MPM_FAR}, {-MPM_FAR, -MPM_FAR, -MPM_FAR}};
}

static inline void box_include(mpm_box* box, const double point[3]) {
  for (int a = 0; a < 3; a++) {
    box->low[a] = lesser(box->low[a], point[a]);
    box->high[a] = greater(box->high[a], point[a]);
  }
}

static inline mpm_box box_grown(mpm_box box, double by) {
  for (int a = 0; a < 3; a++) {
    box.low[a] -= by;
    box.high[a] += by;
  }
  return box;
}

static inline bool box_holds(const mpm_box* box, const double* point) {
  bool holds = true;
  for (int a = 0; a < 3; a++) {
    holds &= point[a] >= box->low[a] && point[a] <= box->high[a];
  }
  return holds;
}

static inline bool boxes_meet(const mpm_box* one, const mpm_box* other) {
  bool meet = true;
  for (int a = 0; a < 3; a++) {
    meet &= one->low[a] <= other->high[a] && other->low[a] <= one->high[a];
  }
  return meet;
}

#endif
