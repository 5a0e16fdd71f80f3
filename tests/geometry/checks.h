/* Shorthand for the tests of geometry. What returns no status exits on failure. */
#ifndef MPM_TESTS_GEOMETRY_CHECKS_H
#define MPM_TESTS_GEOMETRY_CHECKS_H

#include "geometry/facet.h"
#include "geometry/fill.h"
#include "geometry/meshes.h"
#include "math/angle.h"
#include "support/harness.h"

#define XYZ(x, y, z) ((const double[3]){x, y, z})

extern mpm_memory test_memory;

/* These three use up the mesh. */
mpm_shape solid_of(mpm_mesh mesh);
mpm_shape region_of(mpm_mesh mesh);
mpm_shape boundary_of(mpm_mesh mesh);
void free_shape(mpm_shape shape);

mpm_filling fill_of(const mpm_shape* shape, const mpm_box* box, double spacing, uint64_t seed);
void free_filling(mpm_filling filling);
const double* point_of(mpm_filling filling, int64_t n);
double total_of(mpm_filling filling);

/* Uses up the shape. It is closed, and its filling has this volume, within this part of it, both
 * by what its points stand for and by the lattice's cells that they take, within 4 %. */
#define CHECK_FILLS(shape, spacing, volume, part)                                                  \
  check_fills_at(__FILE__, __LINE__, shape, spacing, volume, part)
void check_fills_at(const char* file, int line, mpm_shape shape, double spacing, double expected,
                    double part);

#endif
