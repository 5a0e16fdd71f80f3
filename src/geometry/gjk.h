/* The shortest way between the convex hulls of two sets of points, by the algorithm of Gilbert,
 * Johnson and Keerthi 1988. */
#ifndef MPM_GEOMETRY_GJK_H
#define MPM_GEOMETRY_GJK_H

#include <stdint.h>

typedef struct {
  const double (*points)[3];
  int64_t count; /* at least 1 */
} mpm_point_set;

/* From the first to the second. It is 0, or next to that, if they overlap. The nearer `guess` is to
 * its direction, the sooner it is found. */
void mpm_hull_separation(mpm_point_set first, mpm_point_set second, const double guess[3],
                         double separation[3]);

#endif
