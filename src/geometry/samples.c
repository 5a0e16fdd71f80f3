#include "geometry/samples.h"
#include "support/progress.h"

/* Keeps the side of a plane that `sense` points to. A segment is not closed back on itself. */
static void clip(mpm_polygon* polygon, bool is_segment, int axis, double plane, double sense) {
  bool is_cut = false;
  for (int c = 0; c < polygon->corners; c++) {
    is_cut = is_cut || sense * (polygon->at[c][axis] - plane) < 0;
  }
  if (!is_cut) {
    return;
  }
  const mpm_polygon whole = *polygon;
  polygon->corners = 0;
  for (int c = 0; c < whole.corners; c++) {
    const double* from = whole.at[c];
    const double* to = whole.at[(c + 1) % whole.corners];
    const double height = sense * (from[axis] - plane);
    const double next_height = sense * (to[axis] - plane);
    if (height >= 0 && polygon->corners < MPM_CLIPPED_CORNERS) {
      copy3(from, polygon->at[polygon->corners++]);
    }
    if ((height >= 0) != (next_height >= 0) && !(is_segment && c == 1) &&
        polygon->corners < MPM_CLIPPED_CORNERS) {
      between3(from, to, height / (height - next_height), polygon->at[polygon->corners++]);
    }
  }
}

void mpm_facet_clip(const mpm_shape* shape, int64_t facet, const mpm_box* box,
                    mpm_polygon* polygon) {
  polygon->corners = shape->corners;
  for (int c = 0; c < 3; c++) {
    copy3(((const mpm_facet*)shape->facets.data)[facet].at[c], polygon->at[c]);
  }
  for (int a = 0; box && a < shape->dimension; a++) {
    clip(polygon, shape->corners == 2, a, box->low[a], 1);
    clip(polygon, shape->corners == 2, a, box->high[a], -1);
  }
}

/* Goes through the surface as fans of triangles, or as segments. */
typedef struct {
  const mpm_surface* surface;
  int32_t facet;
  mpm_polygon polygon;
  int last; /* the corner of the polygon that ends the piece */
  mpm_facet piece;
  double area;
} pieces;

static bool next_piece(pieces* walk) {
  const mpm_surface* surface = walk->surface;
  const int corners = surface->shape->corners;
  for (walk->last++; walk->last >= walk->polygon.corners; walk->last = corners - 1) {
    if (++walk->facet >= surface->shape->count || progress_stops_at(walk->facet)) {
      return false;
    }
    mpm_facet_clip(surface->shape, walk->facet, surface->box, &walk->polygon);
  }
  copy3(walk->polygon.at[0], walk->piece.at[0]);
  copy3(walk->polygon.at[walk->last - (corners == 3)], walk->piece.at[1]);
  copy3(walk->polygon.at[walk->last], walk->piece.at[2]);
  double normal[3];
  facet_normal(&walk->piece, corners, normal);
  walk->area = surface->direction ? fabs(dot3(normal, surface->direction)) : length3(normal);
  return true;
}

double mpm_surface_area(const mpm_surface* surface) {
  double area = 0;
  for (pieces walk = {.surface = surface, .facet = -1}; next_piece(&walk);) {
    area += walk.area;
  }
  return area;
}

static mpm_sample sample_piece(const pieces* walk, int n, double part) {
  mpm_sample sample = {.facet = walk->facet, .chance = {spread_evenly(n, 0), spread_evenly(n, 1)}};
  double side[3];
  between3(walk->piece.at[1], walk->piece.at[2], spread_evenly(n, 2), side);
  between3(walk->piece.at[0], side, walk->surface->shape->corners == 3 ? sqrt(part) : part,
           sample.point);
  return sample;
}

double mpm_surface_integral(const mpm_surface* surface, int samples,
                            double (*value)(void* context, const mpm_sample* sample),
                            void* context) {
  const double share = mpm_surface_area(surface) / samples;
  double passed = 0;
  double sum = 0;
  int n = 0;
  for (pieces walk = {.surface = surface, .facet = -1}; next_piece(&walk); passed += walk.area) {
    for (; n < samples && (n + MPM_NEARLY_HALF) * share < passed + walk.area; n++) {
      if (mpm_progress_poll()) {
        return 0;
      }
      const double part = ((n + MPM_NEARLY_HALF) * share - passed) / walk.area;
      const mpm_sample sample = sample_piece(&walk, n, part);
      sum += value(context, &sample);
    }
  }
  return sum * share;
}
