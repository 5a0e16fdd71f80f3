/* The stages that make a shape. */
#include "geometry/draft.h"
#include "geometry/measure.h"
#include "support/error.h"
#include "support/progress.h"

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
  if (!gathered || !mpm_draft_weld(draft, MPM_WELD_TOLERANCE) || !mpm_draft_close_cracks(draft)) {
    return mpm_memory_failure(draft->memory, error);
  }
  if (shape->count > 0) {
    MPM_TRY(mpm_shape_check_layers(shape, error));
    MPM_TRY(mend(draft) ? MPM_OK : mpm_memory_failure(draft->memory, error));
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
  MPM_TRY(mpm_shape_check_tangle(shape, use, error));
  for (int64_t f = 0; f < shape->count; f++) {
    shape->area += facet_area((const mpm_facet*)shape->facets.data + f, shape->corners);
  }
  shape->closed = mpm_shape_is_closed(shape);
  return mpm_progress_check(error);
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
  MPM_TRY(mpm_points_check(points, count, error));
  if (!mpm_buffer_allocate(memory, &shape->facets, (size_t)count * sizeof(mpm_facet))) {
    return mpm_memory_failure(memory, error);
  }
  shape->dimension = dimension;
  shape->corners = 1;
  shape->count = count;
  mpm_facet* facets = shape->facets.data;
  for (int64_t p = 0; p < count && !progress_stops_at(p); p++) {
    facets[p] = (mpm_facet){0};
    import3(dimension, &points[3 * p], facets[p].at[0]);
  }
  if (mpm_progress_poll() || (count > 0 && !mpm_tree_build(shape, NULL, memory))) {
    mpm_shape_free(shape, memory);
    return mpm_memory_failure(memory, error);
  }
  return MPM_OK;
}
