/* The room that each of a cloud's points has: its Voronoi cell. At the cloud's surface the cell is
 * closed by mirror images of its neighbours, so it is whole at the edge of a lattice too. */
#ifndef MPM_GEOMETRY_VORONOI_H
#define MPM_GEOMETRY_VORONOI_H

#include "geometry/shape.h"

typedef struct {
  double volume; /* points that coincide share it; 0 if there is no other point */
  double gap;    /* to the furthest neighbour that it has a large face with */
  bool on_surface;
  bool in_sdf; /* and no other point is close behind it */
} mpm_voronoi_cell;

/* Of one of the points of a shape from mpm_shape_of_points. */
mpm_voronoi_cell mpm_voronoi_cell_at(const mpm_shape* cloud, const double point[3]);

#endif
