/* A hierarchy of boxes around a shape's facets. */
#ifndef MPM_GEOMETRY_TREE_H
#define MPM_GEOMETRY_TREE_H

#include "geometry/facet.h"

/* No tree is deeper, so a walk needs no more stack. */
enum { MPM_TREE_DEPTH = 100 };

typedef struct {
  double middle[3], half[3];
  int32_t first; /* facet of a leaf, or else of the two children, which are side by side */
  int32_t count; /* of facets; 0 unless it is a leaf */
} mpm_node;

typedef struct {
  int32_t vertex[3];
  int32_t part;
} mpm_label;

/* Sets the tree and the bounds of a shape with facets. It reorders them, and any labels too. */
bool mpm_tree_build(mpm_shape* shape, mpm_label* labels, mpm_memory* memory);

/* The nearest facet within `reach` other than `skipped`, or -1. */
int32_t mpm_tree_nearest(const mpm_shape* shape, const double point[3], double reach,
                         int32_t skipped);

#endif
