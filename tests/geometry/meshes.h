/* Meshes for the tests, and the flaws that real ones have. What makes a mesh gives each facet its
 * own points, as an STL file does, and faces them outward. What takes a mesh by value uses it up.
 */
#ifndef MPM_TESTS_MESHES_H
#define MPM_TESTS_MESHES_H

#include <parampm.h>

mpm_mesh box_mesh(double x, double y, double z); /* from the origin to there; its top, +y, last */
/* About the origin, of about this many triangles, in rings from -y to +y. */
mpm_mesh sphere_mesh(double radius, int64_t triangles);
/* An outline of x, y pairs, turned about the y axis. It faces out if it runs upward. */
mpm_mesh turned_mesh(const double* outline, int count, int sectors);
mpm_mesh sheet_mesh(double x, double y, int squares); /* flat, facing +z, so many along a side */
mpm_mesh circle_mesh(double radius, int segments);
mpm_mesh loop_mesh(const double* outline, int count); /* segments around x, y pairs */

mpm_mesh joined(mpm_mesh first, mpm_mesh second);
mpm_mesh moved(mpm_mesh mesh, double x, double y, double z);
mpm_mesh scaled(mpm_mesh mesh, double factor);
mpm_mesh rotated(mpm_mesh mesh, int axis, double radians);
/* Turns over facets first, first + stride and so on. */
mpm_mesh flipped(mpm_mesh mesh, int64_t first, int64_t stride);
/* Drops `count` facets from `first` on. */
mpm_mesh holed(mpm_mesh mesh, int64_t first, int64_t count);
/* Shrinks each facet about its middle by this part, which opens a crack along every edge. */
mpm_mesh cracked(mpm_mesh mesh, double part);
/* Moves each coordinate at random by up to this much. */
mpm_mesh shaken(mpm_mesh mesh, double distance);
mpm_mesh shuffled(mpm_mesh mesh);
void free_mesh(mpm_mesh mesh);

/* The next of a fixed sequence of numbers in [-1, 1). */
double next_random(uint64_t* state);

#endif
