/* The rim of a shape's holes and cracks, and a tree of its stretches. */
#ifndef MPM_GEOMETRY_RIM_H
#define MPM_GEOMETRY_RIM_H

#include <stdbool.h>
#include <stdint.h>

/* In 3D, an edge of a closed loop, in order. In 2D, a loose start and a loose end of the curves,
 * which are a loop by themselves. */
typedef struct {
  double from[3], to[3];
  int32_t loop;
} mpm_rim_edge;

/* Whole loops, or a run of one loop's edges. */
typedef struct {
  double middle[3], radius;
  double distant; /* how far away it may be taken as a chord and a dipole */
  double area[3]; /* the vector area of the loops, or of the run closed by its chord */
  int32_t begin, end;
  int32_t children; /* the first of two, or 0 for a single edge */
  bool has_chord;
} mpm_rim_node;

#endif
