/* Refusing a mesh that no shape can be made of. */
#include "geometry/shape.h"
#include "support/error.h"

#include <math.h>

/* So that corners, ridges and nodes can be numbered in 32 bits. */
enum { MAX_FACETS = 200000000, MAX_POINTS = 1000000000 };

static mpm_status check_array(const char* name, const void* array, int64_t count, int64_t max,
                              mpm_error* error) {
  if (count < 0) {
    return MPM_FAIL(error, MPM_INVALID, "Its count of %s must not be negative, but is %lld.", name,
                    (long long)count);
  }
  if (count > max) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "It has %lld %s, and the most is %lld. Make it coarser, as with Decimate.",
                    (long long)count, name, (long long)max);
  }
  if (count > 0 && !array) {
    return MPM_FAIL(error, MPM_INVALID,
                    "It has %lld %s, but their array is NULL. Give it, or a count of 0.",
                    (long long)count, name);
  }
  return MPM_OK;
}

mpm_status mpm_points_check(const double* points, int64_t count, mpm_error* error) {
  return check_array("points", points, count, MAX_POINTS, error);
}

/* Points that no facet uses do no harm, and are not looked at. */
static mpm_status check_corners(const mpm_mesh* mesh, int dimension, int corners,
                                mpm_error* error) {
  const int64_t count = corners == 3 ? mesh->triangle_count : mesh->segment_count;
  const int64_t* indices = corners == 3 ? mesh->triangles : mesh->segments;
  MPM_TRY(check_array(corners == 3 ? "triangles" : "segments", indices, count, MAX_FACETS, error));
  for (int64_t n = 0; n < count * corners; n++) {
    if (indices[n] < 0 || indices[n] >= mesh->point_count) {
      return MPM_FAIL(error, MPM_INVALID,
                      "Its %s %lld uses point %lld, but its points are numbered from 0 to %lld. "
                      "Correct that index.",
                      corners == 3 ? "triangle" : "segment", (long long)(n / corners),
                      (long long)indices[n], (long long)mesh->point_count - 1);
    }
    for (int a = 0; a < dimension; a++) {
      const double value = mesh->points[3 * indices[n] + a];
      if (!(fabs(value) <= MPM_MAX_MAGNITUDE)) {
        return MPM_FAIL(error, MPM_INVALID,
                        "Its point %lld has %c = %g, which must be a number from %g to %g. Mend or "
                        "remove that point.",
                        (long long)indices[n], "xyz"[a], value, -MPM_MAX_MAGNITUDE,
                        MPM_MAX_MAGNITUDE);
      }
    }
  }
  return MPM_OK;
}

mpm_status mpm_mesh_check(const mpm_mesh* mesh, int dimension, mpm_error* error) {
  MPM_TRY(mpm_points_check(mesh->points, mesh->point_count, error));
  if (mesh->point_count == 0) {
    return MPM_FAIL(error, MPM_INVALID, "It is empty. Give it a surface that has points.");
  }
  MPM_TRY(check_corners(mesh, dimension, 3, error));
  if (dimension == 2) {
    MPM_TRY(check_corners(mesh, dimension, 2, error));
  }
  if (mesh->triangle_count > 0 || (dimension == 2 && mesh->segment_count > 0)) {
    return MPM_OK;
  }
  if (mesh->segment_count > 0) {
    return MPM_FAIL(error, MPM_INVALID,
                    "It has lines but no faces, and 3D needs a surface. Make one, as with Tube or "
                    "Linear Extrusion, or set Dimension to 2.");
  }
  return MPM_FAIL(error, MPM_INVALID,
                  "It has points but no faces%s. Make a surface of them, as with Delaunay %dD.",
                  dimension == 2 ? " or lines" : "", dimension);
}
