/* The outline of what triangles cover in the x-y plane. The edges that their neighbours do not
 * cancel bound layers, which may overlap. Those edges are cut where they meet, and the pieces that
 * have nothing on their outer side are the outline. */
#include "geometry/draft.h"
#include "geometry/rim.h"
#include "geometry/walk.h"
#include "support/progress.h"

#include <stdlib.h>

/* Heaps of overlapping triangles cross too often to be worth cutting. */
enum { CUTS_PER_EDGE = 100 };

static void orient_anticlockwise(mpm_draft* cover) {
  const mpm_facet* facets = cover->shape.facets.data;
  for (int64_t f = 0; f < cover->shape.count; f++) {
    double normal[3];
    facet_normal(&facets[f], 3, normal);
    if (normal[2] < 0) {
      mpm_draft_flip(cover, f);
    }
  }
}

static bool add_uncancelled(mpm_draft* layers, const mpm_draft* cover) {
  const mpm_facet* facets = cover->shape.facets.data;
  const mpm_label* labels = cover->labels.data;
  mpm_scratch scratch = {.memory = layers->memory};
  const mpm_ridges ridges = mpm_ridges_find(labels, cover->shape.count, 3, &scratch);
  bool done = true;
  for (int32_t r = 0; r < ridges.count; r++) {
    const mpm_ridge* ridge = &ridges.all[r];
    const double* ends[2] = {facets[ridge->facet].at[ridge->corner],
                             facets[ridge->facet].at[(ridge->corner + 1) % 3]};
    const int reversed = ridge->net * ridge_sense(&labels[ridge->facet], 3, ridge->corner) < 0;
    for (int copy = 0; copy < abs(ridge->net); copy++) {
      done = done && mpm_draft_add_segment(layers, ends[reversed], ends[!reversed]);
    }
  }
  return mpm_scratch_free(&scratch) && done;
}

typedef struct {
  mpm_line line;
  double length, tolerance;
  double* places; /* along the edge, in order */
  int32_t count;
} cuts;

static void add_cut(cuts* edge, double place) {
  if (place > edge->tolerance && place < edge->length - edge->tolerance) {
    edge->places[edge->count++] = place;
  }
}

/* Edges that run together are cut at each other's ends, so that their pieces are repeats. */
static void cut_by(cuts* edge, const mpm_facet* other) {
  double ends[2][3];
  bool touches = false;
  for (int c = 0; c < 2; c++) {
    line_view(&edge->line, other->at[c], ends[c]);
    if (fabs(ends[c][0]) <= edge->tolerance / 2) {
      add_cut(edge, ends[c][MPM_ALONG]);
      touches = true;
    }
  }
  if (!touches && (ends[0][0] > 0) != (ends[1][0] > 0)) {
    between3(ends[0], ends[1], ends[0][0] / (ends[0][0] - ends[1][0]), ends[0]);
    add_cut(edge, ends[0][MPM_ALONG]);
  }
}

static int compare_places(const void* one, const void* other) {
  const double difference = *(const double*)one - *(const double*)other;
  return (difference > 0) - (difference < 0);
}

static void find_cuts(const mpm_shape* layers, const mpm_facet* own, cuts* edge) {
  double along[3];
  subtract3(own->at[1], own->at[0], along);
  edge->line = mpm_line_make(2, own->at[0], along);
  edge->length = length3(along);
  edge->count = 0;
  mpm_walk walk;
  walk_begin(&walk, layers, &edge->line, edge->tolerance, 0, edge->length);
  for (const mpm_node* leaf = walk_next(&walk); leaf; leaf = walk_next(&walk)) {
    for (int32_t f = leaf->first; f < leaf->first + leaf->count; f++) {
      cut_by(edge, (const mpm_facet*)layers->facets.data + f);
    }
  }
  qsort(edge->places, (size_t)edge->count, sizeof *edge->places, compare_places);
}

static bool add_exposed(mpm_draft* draft, const mpm_shape* layers, const mpm_facet* own,
                        const cuts* edge) {
  for (int32_t c = 0; c <= edge->count;) {
    double from[3];
    double to[3];
    double outside[3];
    between3(own->at[0], own->at[1], c > 0 ? edge->places[c - 1] / edge->length : 0, from);
    between3(own->at[0], own->at[1], c < edge->count ? edge->places[c] / edge->length : 1, to);
    between3(from, to, 0.5, outside);
    move3(outside, -edge->tolerance / 4, edge->line.axes[0]);
    const int32_t depth = abs((int32_t)mpm_shape_winding(layers, outside));
    if (mpm_progress_poll() || (depth == 0 && !mpm_draft_add_segment(draft, from, to))) {
      return false;
    }
    /* Each cut sheds at most one layer. */
    c += depth > 1 ? depth : 1;
  }
  return true;
}

static bool joins_up(const mpm_draft* draft) {
  const mpm_rim_edge* gaps = draft->shape.rim.data;
  double length = 0;
  for (int64_t g = 0; g < draft->shape.rim_count; g++) {
    length += sqrt(squared_distance3(gaps[g].from, gaps[g].to));
  }
  return length <= 100 * MPM_WELD_TOLERANCE * draft->diagonal;
}

/* Leaves the draft empty if there are too many cuts, or if the pieces do not join up. */
static bool trim(mpm_draft* draft, const mpm_shape* layers, cuts* edge) {
  const mpm_facet* facets = layers->facets.data;
  int64_t allowed = CUTS_PER_EDGE * layers->count;
  for (int64_t f = 0; f < layers->count && allowed >= 0; f++) {
    find_cuts(layers, &facets[f], edge);
    allowed -= edge->count;
    if (!add_exposed(draft, layers, &facets[f], edge)) {
      return false;
    }
  }
  if (!mpm_draft_weld(draft, MPM_WELD_TOLERANCE) || !mpm_draft_drop_repeats(draft) ||
      !mpm_draft_make_rim(draft)) {
    return false;
  }
  draft->shape.count = allowed >= 0 && joins_up(draft) ? draft->shape.count : 0;
  return true;
}

/* Edges about a tolerance apart neither run together nor part cleanly, so a finer one is tried
 * next. Failing that the layers stand for the outline: they have the same inside. */
static bool outline_layers(mpm_draft* draft, mpm_draft* layers, double diagonal,
                           mpm_scratch* scratch) {
  cuts edge = {.tolerance = MPM_WELD_TOLERANCE * diagonal};
  edge.places = mpm_scratch_take(scratch, 2 * layers->shape.count, sizeof *edge.places);
  bool done = edge.places && mpm_tree_build(&layers->shape, NULL, draft->memory);
  for (int attempt = 0; done && attempt < 2 && draft->shape.count == 0; attempt++) {
    done = trim(draft, &layers->shape, &edge);
    edge.tolerance *= 1e-5;
  }
  if (draft->shape.count == 0) {
    const mpm_draft failed = *draft;
    *draft = *layers;
    *layers = failed;
  }
  return done;
}

bool mpm_draft_outline(mpm_draft* draft, const mpm_mesh* mesh) {
  draft->order = MPM_ORDER_RIGHT;
  mpm_draft layers = *draft;
  mpm_draft cover = {.shape = {.dimension = 2, .corners = 3}, .memory = draft->memory};
  mpm_scratch scratch = {.memory = draft->memory};
  bool done = mpm_draft_add(&cover, mesh, 3) && mpm_draft_weld(&cover, MPM_WELD_TOLERANCE);
  if (done) {
    orient_anticlockwise(&cover);
  }
  done = done && add_uncancelled(&layers, &cover) &&
         (layers.shape.count == 0 || outline_layers(draft, &layers, cover.diagonal, &scratch));
  mpm_draft_free(&cover);
  mpm_draft_free(&layers);
  return mpm_scratch_free(&scratch) && done;
}
