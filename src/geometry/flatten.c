/* The segments that stand for a mesh in 2D: its own, its triangles' outline, or a cut of them. */
#include "geometry/draft.h"
#include "support/progress.h"

static const double* corner_of(const mpm_mesh* mesh, int64_t triangle, int corner) {
  return &mesh->points[3 * mesh->triangles[3 * triangle + corner % 3]];
}

/* The triangles' bounds, with no height if they are flat, or if some z makes no sense. */
static mpm_box bounds_of(const mpm_mesh* mesh) {
  mpm_box box = box_of_nothing();
  bool sensible = true;
  for (int64_t n = 0; n < 3 * mesh->triangle_count; n++) {
    const double* point = &mesh->points[3 * mesh->triangles[n]];
    box_include(&box, point);
    sensible = sensible && fabs(point[2]) < 1e100;
  }
  const double width = hypot(box.high[0] - box.low[0], box.high[1] - box.low[1]);
  if (!sensible || box.high[2] - box.low[2] <= MPM_WELD_TOLERANCE * width) {
    box.low[2] = box.high[2] = 0;
  }
  return box;
}

static bool add_cut(mpm_draft* draft, const mpm_mesh* mesh, const mpm_box* bounds) {
  const double level = (bounds->low[2] + bounds->high[2]) / 2;
  /* What lies on the level is below it, whichever way it was rounded. */
  const double above = level + MPM_WELD_TOLERANCE * (bounds->high[2] - bounds->low[2]);
  for (int64_t t = 0; t < mesh->triangle_count; t++) {
    double ends[2][3] = {{0}};
    for (int c = 0; c < 3; c++) {
      const double* from = corner_of(mesh, t, c);
      const double* to = corner_of(mesh, t, c + 1);
      const bool rises = to[2] > above;
      if (rises != (from[2] > above)) {
        const double* low = rises ? from : to;
        const double* high = rises ? to : from;
        between3(low, high, greater((level - low[2]) / (high[2] - low[2]), 0), ends[rises]);
      }
    }
    const bool has_length = ends[0][0] != ends[1][0] || ends[0][1] != ends[1][1];
    if (progress_stops_at(t) || (has_length && !mpm_draft_add_segment(draft, ends[0], ends[1]))) {
      return false;
    }
  }
  return true;
}

bool mpm_draft_flatten(mpm_draft* draft, const mpm_mesh* mesh, mpm_mesh_use use) {
  const mpm_box bounds = bounds_of(mesh);
  const bool is_flat = bounds.low[2] == bounds.high[2];
  if (use == MPM_AS_BOUNDARY && !is_flat && !add_cut(draft, mesh, &bounds)) {
    return false;
  }
  if (draft->shape.count == 0 && !mpm_draft_outline(draft, mesh)) {
    return false;
  }
  if (mesh->segment_count == 0 || (use == MPM_AS_REGION && draft->shape.count > 0)) {
    return true;
  }
  draft->order = draft->shape.count > 0 ? MPM_ORDER_HINTS : MPM_ORDER_UNKNOWN;
  return mpm_draft_add(draft, mesh, 2);
}
