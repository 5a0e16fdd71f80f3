/* The part of a shape that a point of its lattice stands for, where the surface passes near. */
#ifndef MPM_GEOMETRY_CUT_CELL_H
#define MPM_GEOMETRY_CUT_CELL_H

#include "geometry/lattice.h"

typedef struct {
  double volume;   /* in cells of the lattice */
  double shift[3]; /* from the point to the centroid */
} mpm_cut_cell;

/* The point must be one that fills the shape. A cell that is flush with the surface, or far from
 * it, is exactly whole. */
mpm_cut_cell mpm_cut_cell_at(const mpm_shape* shape, const mpm_lattice* lattice,
                             const int32_t index[3]);

typedef struct {
  double excess; /* in cells, from the whole cell's face out to the surface */
  double weight;
} mpm_cut_face;

/* One of its faces: `way` is 1 or -1. Both numbers are 0 unless the lattice ends there. */
mpm_cut_face mpm_cut_face_at(const mpm_shape* shape, const mpm_lattice* lattice,
                             const int32_t index[3], int axis, int way);

#endif
