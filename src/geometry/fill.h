/* Where particles go: through the inside of a shape, or over its face as seen along a stream. */
#ifndef MPM_GEOMETRY_FILL_H
#define MPM_GEOMETRY_FILL_H

#include "geometry/box.h"
#include "geometry/shape.h"
#include "parallel/ranks.h"

/* Points that each stand for the same volume, or area. All zero is empty. */
typedef struct {
  mpm_buffer points; /* x, y, z of each, as doubles */
  int64_t count;
  double each;
  double whole; /* the volume that all the parts of an inside stand for */
  bool clipped; /* the shape reaches out of the box, by more than a hundredth of a spacing */
} mpm_filling;

/* Which of several consecutive parts of the points to make. Any count of them gives the same points
 * in the same order, in parts of about one size. */
typedef struct {
  int number, count;
} mpm_part;

#define MPM_WHOLE ((mpm_part){0, 1})

/* To a few per cent, in milliseconds: what of the inside lies in the box, or all of it if the box
 * is NULL. A thin shell is not missed. In 2D, an area. */
double mpm_shape_rough_volume(const mpm_shape* shape, const mpm_box* box);
/* Likewise, the area of its shadow along a unit direction. In 2D, a length. */
double mpm_shape_rough_shadow(const mpm_shape* shape, const double direction[3]);

/* A lattice through what of the inside lies in the box. Along each axis a whole number of spacings,
 * as near `spacing` as can be, spans the overlap of the box and the shape's bounds, with a point in
 * the middle of each; so a block is filled exactly. `each` is the true volume over the count. Any
 * seed but 0 moves each point by up to a quarter of a spacing, within the shape. There may be none.
 */
mpm_status mpm_fill_inside(const mpm_shape* shape, const mpm_box* box, double spacing,
                           uint64_t seed, mpm_part part, int threads, mpm_memory* memory,
                           mpm_filling* filling, mpm_error* error);

/* The same for its shadow along a unit direction: each point is where a line of the lattice last
 * leaves the shape, and `each` is the shadow's area over the count. */
mpm_status mpm_fill_face(const mpm_shape* shape, const mpm_box* box, const double direction[3],
                         double spacing, mpm_memory* memory, mpm_filling* filling,
                         mpm_error* error);

/* Of `count` points, the `held` from `first` on. The other ranks have the rest. */
typedef struct {
  const double* points;
  int64_t first, held, count;
  int dimension;
  mpm_ranks* ranks; /* NULL if these are all */
} mpm_cloud;

/* The volume that each of some points stands for, judged by their spacing: exactly for a lattice,
 * roughly for a cloud. A sheet or a line of points is taken to be one spacing thick. 0 if they all
 * coincide. It has the same bits however they are shared. */
mpm_status mpm_volume_by_spacing(const mpm_cloud* cloud, mpm_memory* memory, double* volume,
                                 mpm_error* error);
/* Whether their spacing differs from place to place by more than chance would make it. `box` is the
 * one around them all. */
mpm_status mpm_cloud_is_graded(const mpm_cloud* cloud, const mpm_box* box, mpm_memory* memory,
                               bool* is_graded, mpm_error* error);

#endif
