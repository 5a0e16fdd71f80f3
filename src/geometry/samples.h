/* Integrals over a shape's facets, from evenly spread samples. */
#ifndef MPM_GEOMETRY_SAMPLES_H
#define MPM_GEOMETRY_SAMPLES_H

#include "geometry/facet.h"

/* A sample's place in its share: the very middle could be just where two facets meet. */
#define MPM_NEARLY_HALF 0.4817

/* The nth of one of three sequences, which together fill the unit cube evenly. */
static inline double spread_evenly(int n, int sequence) {
  const double irrational[3] = {sqrt(2), sqrt(3), (sqrt(5) - 1) / 2};
  const double multiple = (n + 1) * irrational[sequence];
  return multiple - floor(multiple);
}

/* A triangle gains at most a corner from each face of a box. */
enum { MPM_CLIPPED_CORNERS = 9 };

typedef struct {
  double at[MPM_CLIPPED_CORNERS][3];
  int corners;
} mpm_polygon;

/* What of a facet lies in the box, which may be NULL. */
void mpm_facet_clip(const mpm_shape* shape, int64_t facet, const mpm_box* box,
                    mpm_polygon* polygon);

typedef struct {
  int32_t facet;
  double point[3];
  double chance[2]; /* more numbers that spread evenly over [0, 1) */
} mpm_sample;

typedef struct {
  const mpm_shape* shape;
  const mpm_box* box;      /* only what lies in it counts; or NULL */
  const double* direction; /* areas are as seen along it; or NULL */
} mpm_surface;

double mpm_surface_area(const mpm_surface* surface);
double mpm_surface_integral(const mpm_surface* surface, int samples,
                            double (*value)(void* context, const mpm_sample* sample),
                            void* context);

#endif
