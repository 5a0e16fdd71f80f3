/* The segments that stand for a mesh in 2D: its own, its triangles' outline, or a cut of them. */
#include "geometry/draft.h"

#include <stdlib.h>

static void append(mpm_draft* draft, const double from[3], const double to[3]) {
  mpm_facet* segment = (mpm_facet*)draft->shape.facets.data + draft->shape.count++;
  *segment = (mpm_facet){{{from[0], from[1]}, {to[0], to[1]}}};
}

static const double* corner_of(const mpm_mesh* mesh, int64_t triangle, int corner) {
  return &mesh->points[3 * mesh->triangles[3 * triangle + corner % 3]];
}

/* The triangles' bounds, with no height if they are flat, or if some z makes no sense. */
static mpm_box bounds_of(const mpm_mesh* mesh) {
  mpm_box box = empty_box();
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
    bool is_cut = false;
    for (int c = 0; c < 3; c++) {
      const double* from = corner_of(mesh, t, c);
      const double* to = corner_of(mesh, t, c + 1);
      const bool rises = to[2] > above;
      if (rises != (from[2] > above)) {
        const double* low = rises ? from : to;
        const double* high = rises ? to : from;
        between3(low, high, greater((level - low[2]) / (high[2] - low[2]), 0), ends[rises]);
        is_cut = true;
      }
    }
    if (is_cut && (ends[0][0] != ends[1][0] || ends[0][1] != ends[1][1])) {
      if (!mpm_draft_room(draft, 1)) {
        return false;
      }
      append(draft, ends[0], ends[1]);
    }
  }
  return true;
}

static void turn_anticlockwise(mpm_draft* cover) {
  const mpm_facet* facets = cover->shape.facets.data;
  for (int64_t f = 0; f < cover->shape.count; f++) {
    double normal[3];
    facet_normal(&facets[f], 3, normal);
    if (normal[2] < 0) {
      mpm_draft_flip(cover, f);
    }
  }
}

/* The edges that are left when those of neighbours cancel. Their winding number is the number of
 * triangles over a point, halved if that is always even, as it is under a closed surface. */
static bool add_uncancelled(mpm_draft* draft, const mpm_draft* cover) {
  const mpm_facet* facets = cover->shape.facets.data;
  const mpm_label* labels = cover->labels.data;
  mpm_scratch scratch = {.memory = draft->memory};
  const mpm_ridges ridges = mpm_ridges_find(labels, cover->shape.count, 3, &scratch);
  int64_t total = 0;
  int layers = 2;
  for (int32_t r = 0; r < ridges.count; r++) {
    total += abs(ridges.all[r].net);
    layers = ridges.all[r].net % 2 ? 1 : layers;
  }
  const bool ready = mpm_draft_room(draft, total / layers);
  for (int32_t r = 0; ready && r < ridges.count; r++) {
    const mpm_ridge* ridge = &ridges.all[r];
    const double* ends[2] = {facets[ridge->facet].at[ridge->corner],
                             facets[ridge->facet].at[(ridge->corner + 1) % 3]};
    const int reversed = ridge->net * ridge_sense(&labels[ridge->facet], 3, ridge->corner) < 0;
    for (int copy = 0; copy < abs(ridge->net) / layers; copy++) {
      append(draft, ends[reversed], ends[!reversed]);
    }
  }
  return mpm_scratch_free(&scratch) && ready;
}

static bool add_outline(mpm_draft* draft, const mpm_mesh* mesh, bool is_flat) {
  mpm_draft cover = {.shape = {.dimension = 2, .corners = 3}, .memory = draft->memory};
  bool done = mpm_draft_add(&cover, mesh, 3) && mpm_draft_weld(&cover);
  if (done) {
    turn_anticlockwise(&cover);
  }
  /* The top and the bottom of a solid are no repeats. */
  done = done && (!is_flat || mpm_draft_drop_repeats(&cover)) && add_uncancelled(draft, &cover);
  mpm_draft_free(&cover);
  return done;
}

bool mpm_draft_flatten(mpm_draft* draft, const mpm_mesh* mesh, mpm_mesh_use use) {
  const mpm_box bounds = bounds_of(mesh);
  const bool is_flat = bounds.low[2] == bounds.high[2];
  if (use == MPM_AS_BOUNDARY && !is_flat && !add_cut(draft, mesh, &bounds)) {
    return false;
  }
  if (draft->shape.count == 0 && mesh->triangle_count > 0) {
    draft->order = MPM_ORDER_RIGHT;
    if (!add_outline(draft, mesh, is_flat)) {
      return false;
    }
  }
  if (mesh->segment_count == 0 || (use == MPM_AS_REGION && draft->shape.count > 0)) {
    return true;
  }
  draft->order = draft->shape.count > 0 ? MPM_ORDER_HINTS : MPM_ORDER_UNKNOWN;
  return mpm_draft_add(draft, mesh, 2);
}
