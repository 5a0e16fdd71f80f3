/* Boxes along the axes. */
#ifndef MPM_GEOMETRY_BOX_H
#define MPM_GEOMETRY_BOX_H

#include "geometry/vector.h"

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

#endif
