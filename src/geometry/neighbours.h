/* The nearest neighbours of one of a cloud's points. It takes a pass over them all and no tree, so
 * it suits a few samples of points that ranks may share. */
#ifndef MPM_GEOMETRY_NEIGHBOURS_H
#define MPM_GEOMETRY_NEIGHBOURS_H

#include "geometry/fill.h"

/* Enough to reach the next layer of a lattice six times as coarse that way. */
enum { NEIGHBOURS = 128 };

typedef struct {
  double offset[3], squared;
  int64_t
      order; /* its place outward from the point, in the order of the points, which breaks ties */
} neighbour;

typedef struct {
  neighbour at[NEIGHBOURS]; /* nearest first */
  int64_t count;
  int64_t copies; /* of the point itself */
} neighbours;

/* Keeps it if it is among the nearest. */
void mpm_neighbours_offer(neighbours* near, const neighbour* next);

/* The point that is the nth of so many samples. */
int64_t mpm_cloud_sample(const mpm_cloud* cloud, int n, int samples);
/* The first of the points that are nearest to a place. */
mpm_status mpm_cloud_nearest(const mpm_cloud* cloud, const double place[3], int64_t* point,
                             mpm_error* error);
mpm_status mpm_cloud_neighbours(const mpm_cloud* cloud, int64_t point, mpm_memory* memory,
                                neighbours* near, mpm_error* error);

/* The volume of a cube whose edge, face or body, by `rank`, has this measure. */
static inline double thickened(double measure, int rank, int dimension) {
  return rank > 0 ? pow(measure, (double)dimension / rank) : 0;
}

/* The shortest steps that each leave the span of those before are a basis of a lattice, and in one
 * none is within 45 degrees of that span. Returns how many there are, and their cell's measure. */
int mpm_shortest_steps(const neighbours* near, int max, double* measure);
/* The volume of the point, if they are a lattice. */
double mpm_volume_in_lattice(const neighbours* near, int dimension);

#endif
