/* The measures of one triangle or segment. */
#ifndef MPM_GEOMETRY_FACET_H
#define MPM_GEOMETRY_FACET_H

#include "geometry/box.h"
#include "geometry/shape.h"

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
