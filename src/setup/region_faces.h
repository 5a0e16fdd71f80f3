/* What of a seed lies in a region: how much of its volume, and of the free surface. */
#ifndef MPM_SETUP_REGION_FACES_H
#define MPM_SETUP_REGION_FACES_H

#include "geometry/lattice.h"
#include "setup/setup.h"

/* A body and a region. Places are the user's. */
typedef struct {
  const mpm_setup* setup;
  int32_t body;
  const mpm_shape* region;
  mpm_lattice lattice; /* of a body that fills a surface; or else all zero */
} mpm_region_cut;

/* From 0 to 1, for a seed that is a box with these sides. Over a half, its centre is in. */
double mpm_share_in_region(const mpm_region_cut* cut, const double place[3], const double sides[3]);
/* For a seed of the lattice, sets each of its `areas` to the part of its upper face that is free
 * surface in the region, less that of its lower one. A face is surface if the lattice has no point
 * beyond it, so the faces close around the very volume that bears the stress. If it has any, this
 * also sets its index and its arms. */
void mpm_faces_in_region(const mpm_region_cut* cut, const double place[3], mpm_member* member);

/* Over a body's faces under pressure, in cells: their area, and the sums of each as a vector, alone
 * and times its place. */
typedef struct {
  double area, vector[3], moments[3][3];
} mpm_face_sums;

void mpm_face_sums_add(const mpm_setup* setup, const mpm_member* member, const mpm_seed* seed,
                       mpm_face_sums* sums);
/* From each body's sums, over all the ranks. */
void mpm_find_closed_surfaces(const mpm_setup* setup, const mpm_face_sums* by_body,
                              mpm_region* load);

#endif
