/* Choosing among the points of a lattice, at a cost that follows those chosen and not its size. */
#ifndef MPM_GEOMETRY_LATTICE_H
#define MPM_GEOMETRY_LATTICE_H

#include "geometry/fill.h"

/* What reaches out of the box by less than this part of a spacing is flush with it. */
#define MPM_FLUSH 0.01

typedef struct {
  int rank; /* the number of axes */
  int32_t counts[3];
  double low[3], step[3];
  mpm_part part; /* to fill */
} mpm_lattice;

typedef enum { MPM_SOME, MPM_NONE, MPM_ALL } mpm_verdict;

typedef struct {
  /* Which of the points in a ball are wanted. MPM_SOME is always a safe answer. */
  mpm_verdict (*judge)(const void* context, const double centre[3], double radius);
  bool (*wants)(const void* context, const double point[3]);
  /* Where the particle goes. It `is_deep` if all within half a spacing was judged to be wanted. */
  void (*place)(const void* context, const int32_t index[3], bool is_deep, double particle[3]);
  const void* context;
} mpm_chooser;

/* Spans the box with whole spacings. `measure` is the volume, area or length to be filled: it fails
 * if the points for that would be too many. A count is 0 if the box is under half a spacing. */
mpm_status mpm_lattice_span(int rank, const mpm_box* box, double spacing, double measure,
                            mpm_part part, const mpm_memory* memory, mpm_lattice* lattice,
                            mpm_error* error);

void mpm_lattice_point(const mpm_lattice* lattice, const int32_t index[3], double point[3]);
/* Of the cell that a point is in. */
void mpm_lattice_index(const mpm_lattice* lattice, const double point[3], int32_t index[3]);
/* Where `wants` is asked about a point: a hair aside, so that if it lies exactly on a facet the
 * answer is not left to rounding, which changes with the units and the origin. */
void mpm_lattice_probe(const mpm_lattice* lattice, const int32_t index[3], double point[3]);

/* Sets the filling's points and count, in an order that depends only on which were chosen. */
mpm_status mpm_lattice_fill(const mpm_lattice* lattice, const mpm_chooser* chooser, int threads,
                            mpm_memory* memory, mpm_filling* filling, mpm_error* error);

#endif
