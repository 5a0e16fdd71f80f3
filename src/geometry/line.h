/* Where a line crosses a shape. One that meets an edge or a vertex exactly is taken to pass just
 * beside it, on the same side for every facet, so that no crossing is lost or counted twice. */
#ifndef MPM_GEOMETRY_LINE_H
#define MPM_GEOMETRY_LINE_H

#include "geometry/facet.h"

enum { MPM_ALONG = 2 };

/* The axes are right-handed: two across the line, then one along it. In 2D the second is z. */
typedef struct {
  double origin[3];
  double axes[3][3];
} mpm_line;

mpm_line mpm_line_make(int dimension, const double origin[3], const double direction[3]);
/* `sense` is 1 or -1. */
mpm_line mpm_line_along_axis(int dimension, const double origin[3], int axis, double sense);

/* A point in the line's coordinates. */
static inline void line_view(const mpm_line* line, const double point[3], double seen[3]) {
  double offset[3];
  subtract3(point, line->origin, offset);
  for (int a = 0; a < 3; a++) {
    seen[a] = dot3(line->axes[a], offset);
  }
}

/* 1 if an edge, in the line's coordinates, goes anticlockwise about it, and -1 if clockwise. It is
 * exact, and breaks ties as if the line were at (e, e^2) (Edelsbrunner and Muecke 1990). */
static inline int line_orientation(const double from[3], const double to[3]) {
  double left = from[0] * to[1];
  double right = from[1] * to[0];
  if (left == right) {
    left = fma(from[0], to[1], -left);
    right = fma(from[1], to[0], -right);
    if (left == right) {
      left = from[1] != to[1] ? from[1] : to[0];
      right = from[1] != to[1] ? to[1] : from[0];
    }
  }
  return (left > right) - (left < right);
}

/* The crossings on one side of a place on the line. */
typedef struct {
  int32_t count;
  int32_t net; /* those that leave the inside, going along, less those that enter */
  double farthest;
} mpm_crossings;

/* From the origin on. */
mpm_crossings mpm_line_ahead(const mpm_shape* shape, const mpm_line* line);
/* Behind and ahead of a facet that the origin is on. Facets that coincide have a fixed order. */
void mpm_line_through(const mpm_shape* shape, const mpm_line* line, int32_t facet,
                      mpm_crossings* behind, mpm_crossings* ahead);

enum { MPM_HITS = 1024 };

typedef struct {
  double place; /* along the line */
  int32_t facet;
  int32_t sense; /* 1 if the line leaves the inside, and -1 if it enters */
} mpm_hit;

/* The next crossings after one, in order. Returns how many: MPM_HITS if there may be more. */
int mpm_line_hits(const mpm_shape* shape, const mpm_line* line, mpm_hit after,
                  mpm_hit hits[MPM_HITS]);

/* The last facet that it crosses within a length of its origin, or -1. */
int32_t mpm_line_last_facet(const mpm_shape* shape, const mpm_line* line, double length);

/* False only if the whole line stays further than `reach` from the shape. */
bool mpm_line_may_be_near(const mpm_shape* shape, const mpm_line* line, double reach);

#endif
