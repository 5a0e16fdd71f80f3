/* Checking a mesh, and the stages that make a shape of it. */
#include "geometry/draft.h"
#include "geometry/measure.h"
#include "support/error.h"

/* So that corners, ridges and nodes can be numbered in 32 bits. */
enum { MOST_FACETS = 200000000, MOST_POINTS = 1000000000 };

static mpm_status check_array(const char* name, const void* array, int64_t count, int64_t most,
                              mpm_error* error) {
  if (count < 0) {
    return MPM_FAIL(error, MPM_INVALID, "Its count of %s must not be negative, but is %lld.", name,
                    (long long)count);
  }
  if (count > most) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "It has %lld %s, and the most is %lld. Make it coarser, as with Decimate.",
                    (long long)count, name, (long long)most);
  }
  if (count > 0 && !array) {
    return MPM_FAIL(error, MPM_INVALID, "It has %lld %s, but their array is NULL.",
                    (long long)count, name);
  }
  return MPM_OK;
}

/* Points that no facet uses do no harm, and are not looked at. */
static mpm_status check_corners(const mpm_mesh* mesh, int dimension, int corners,
                                mpm_error* error) {
  const int64_t count = corners == 3 ? mesh->triangle_count : mesh->segment_count;
  const int64_t* indices = corners == 3 ? mesh->triangles : mesh->segments;
  MPM_TRY(check_array(corners == 3 ? "triangles" : "segments", indices, count, MOST_FACETS, error));
  for (int64_t n = 0; n < count * corners; n++) {
    if (indices[n] < 0 || indices[n] >= mesh->point_count) {
      return MPM_FAIL(error, MPM_INVALID,
                      "Its %s %lld uses point %lld, but its points are numbered from 0 to %lld.",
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
  MPM_TRY(check_array("points", mesh->points, mesh->point_count, MOST_POINTS, error));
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

static bool mend(mpm_draft* draft) {
  const bool is_right = draft->order == MPM_ORDER_RIGHT;
  return (is_right || (mpm_draft_drop_repeats(draft) && mpm_draft_agree(draft))) &&
         mpm_tree_build(&draft->shape, draft->labels.data, draft->memory) &&
         (is_right ? mpm_draft_make_rim(draft) : mpm_draft_face_outward(draft));
}

static mpm_status make(mpm_draft* draft, const mpm_mesh* mesh, mpm_mesh_use use, mpm_error* error) {
  mpm_shape* shape = &draft->shape;
  const bool gathered =
      shape->dimension == 3 ? mpm_draft_add(draft, mesh, 3) : mpm_draft_flatten(draft, mesh, use);
  if (!gathered || !mpm_draft_weld(draft, MPM_WELD_TOLERANCE) || !mpm_draft_close_cracks(draft) ||
      (shape->count > 0 && !mend(draft))) {
    return mpm_memory_failure(draft->memory, error);
  }
  if (shape->count == 0) {
    return MPM_FAIL(
        error, MPM_INVALID,
        shape->dimension == 3
            ? "None of its faces has any area. Check its size, and that no Transform "
              "scales it by zero."
            : "Seen along z, as 2D sees it, it has no size. Turn it into the x-y plane, "
              "as with Transform, or set Dimension to 3.");
  }
  for (int64_t f = 0; f < shape->count; f++) {
    shape->area += facet_area((const mpm_facet*)shape->facets.data + f, shape->corners);
  }
  shape->closed = mpm_shape_is_closed(shape);
  return MPM_OK;
}

mpm_status mpm_shape_make(const mpm_mesh* mesh, int dimension, mpm_mesh_use use, mpm_memory* memory,
                          mpm_shape* shape, mpm_error* error) {
  mpm_draft draft = {.shape = {.dimension = dimension, .corners = dimension}, .memory = memory};
  const mpm_status status = make(&draft, mesh, use, error);
  *shape = (mpm_shape){0};
  if (status == MPM_OK) {
    *shape = draft.shape;
    draft.shape = (mpm_shape){0};
  }
  mpm_draft_free(&draft);
  return status;
}

mpm_status mpm_shape_of_points(const double* points, int64_t count, int dimension,
                               mpm_memory* memory, mpm_shape* shape, mpm_error* error) {
  *shape = (mpm_shape){0};
  MPM_TRY(check_array("points", points, count, MOST_POINTS, error));
  if (!mpm_buffer_allocate(memory, &shape->facets, (size_t)count * sizeof(mpm_facet))) {
    return mpm_memory_failure(memory, error);
  }
  shape->dimension = dimension;
  shape->corners = 1;
  shape->count = count;
  mpm_facet* facets = shape->facets.data;
  for (int64_t p = 0; p < count; p++) {
    facets[p] = (mpm_facet){0};
    import3(dimension, &points[3 * p], facets[p].at[0]);
  }
  if (count > 0 && !mpm_tree_build(shape, NULL, memory)) {
    mpm_shape_free(shape, memory);
    return mpm_memory_failure(memory, error);
  }
  return MPM_OK;
}

void mpm_shape_free(mpm_shape* shape, mpm_memory* memory) {
  mpm_buffer_free(memory, &shape->facets);
  mpm_buffer_free(memory, &shape->tree);
  mpm_buffer_free(memory, &shape->rim);
  mpm_buffer_free(memory, &shape->rim_tree);
  *shape = (mpm_shape){0};
}
