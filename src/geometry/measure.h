/* What lines through a shape's facets tell of it as a whole. */
#ifndef MPM_GEOMETRY_MEASURE_H
#define MPM_GEOMETRY_MEASURE_H

#include "geometry/facet.h"

enum { MPM_ROUGH_SAMPLES = 2048, MPM_FINE_SAMPLES = 16384 };

/* The volume of the inside within the box, which may be NULL. It is exact for a watertight shape
 * that is all in the box, unless its parts overlap. */
double mpm_shape_volume(const mpm_shape* shape, const mpm_box* box, int samples);
/* The cross-section of the lines along a direction that last leave the shape in the box. */
double mpm_shape_shadow(const mpm_shape* shape, const mpm_box* box, const double direction[3],
                        int samples);
bool mpm_shape_is_closed(const mpm_shape* shape);

/* How far the shape's bounds reach out of the box, which may be NULL. */
double mpm_shape_overhang(const mpm_shape* shape, const mpm_box* box);
/* Where the shape's bounds and the box overlap. If they do not, some low is above its high. */
mpm_box mpm_shape_overlap(const mpm_shape* shape, const mpm_box* box);

#endif
