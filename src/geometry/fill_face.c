/* The lattice lies across the stream, in the coordinates of a line that is upstream of the shape.
 */
#include "geometry/lattice.h"
#include "geometry/line.h"
#include "geometry/measure.h"
#include "geometry/samples.h"
#include "support/error.h"
#include "support/progress.h"

typedef struct {
  const mpm_shape* shape;
  mpm_line frame;
  mpm_box box;
  mpm_lattice lattice;
} face;

static mpm_line line_at(const face* seen, const double across[3]) {
  mpm_line line = seen->frame;
  move3(line.origin, across[0], line.axes[0]);
  move3(line.origin, across[1], line.axes[1]);
  return line;
}

static mpm_verdict judge(const void* context, const double centre[3], double radius) {
  const face* seen = context;
  const mpm_line line = line_at(seen, centre);
  return mpm_line_may_be_near(seen->shape, &line, radius) ? MPM_SOME : MPM_NONE;
}

static bool wants(const void* context, const double across[3]) {
  const face* seen = context;
  mpm_line line = line_at(seen, across);
  const mpm_crossings crossings = mpm_line_ahead(seen->shape, &line);
  move3(line.origin, crossings.farthest, line.axes[MPM_ALONG]);
  bool is_within = crossings.count > 0;
  for (int a = 0; a < seen->shape->dimension; a++) {
    is_within =
        is_within && line.origin[a] >= seen->box.low[a] && line.origin[a] <= seen->box.high[a];
  }
  return is_within;
}

static void place(const void* context, const int32_t index[3], bool is_deep, double particle[3]) {
  (void)is_deep;
  const face* seen = context;
  double across[3];
  mpm_lattice_probe(&seen->lattice, index, across);
  const mpm_line probe = line_at(seen, across);
  mpm_lattice_point(&seen->lattice, index, across);
  const mpm_line line = line_at(seen, across);
  copy3(line.origin, particle);
  move3(particle, mpm_line_ahead(seen->shape, &probe).farthest, line.axes[MPM_ALONG]);
}

/* The bounds, across the stream, of what is in the box. */
static mpm_box bounds_across(const face* seen, const mpm_box* box) {
  mpm_box bounds = box_of_nothing();
  for (int64_t f = 0; f < seen->shape->count && !progress_stops_at(f); f++) {
    mpm_polygon polygon;
    mpm_facet_clip(seen->shape, f, box, &polygon);
    for (int c = 0; c < polygon.corners; c++) {
      double corner[3];
      line_view(&seen->frame, polygon.at[c], corner);
      box_include(&bounds, corner);
    }
  }
  return bounds;
}

/* A face that lies on a wall is within it. So the box gives way where the shape is flush with it.
 */
static mpm_box yielding_box(const mpm_shape* shape, const mpm_box* box, double slack) {
  mpm_box wider = mpm_shape_overlap(shape, box);
  for (int a = 0; a < shape->dimension; a++) {
    wider.low[a] = wider.low[a] <= shape->low[a] + slack ? -MPM_FAR : wider.low[a];
    wider.high[a] = wider.high[a] >= shape->high[a] - slack ? MPM_FAR : wider.high[a];
  }
  return wider;
}

mpm_status mpm_fill_face(const mpm_shape* shape, const mpm_box* box, const double direction[3],
                         double spacing, mpm_memory* memory, mpm_filling* filling,
                         mpm_error* error) {
  *filling = (mpm_filling){0};
  face seen = {.shape = shape, .box = yielding_box(shape, box, MPM_FLUSH * spacing)};
  const double area = mpm_shape_shadow(shape, &seen.box, direction, MPM_FINE_SAMPLES);
  MPM_TRY(mpm_progress_check(error));
  if (area > 0) {
    seen.frame = mpm_line_make(shape->dimension, shape->low, direction);
    move3(seen.frame.origin, -2 * sqrt(squared_distance3(shape->low, shape->high)),
          seen.frame.axes[MPM_ALONG]);
    const mpm_box bounds = bounds_across(&seen, &seen.box);
    const mpm_chooser chooser = {judge, wants, place, &seen};
    MPM_TRY(mpm_lattice_span(shape->dimension - 1, &bounds, spacing, area, MPM_WHOLE, memory,
                             &seen.lattice, error));
    MPM_TRY(mpm_lattice_fill(&seen.lattice, &chooser, 1, memory, filling, error));
  }
  double* points = filling->points.data;
  for (int64_t n = 0; box && n < 3 * filling->count; n++) {
    const int a = (int)(n % 3);
    points[n] = a < shape->dimension ? lesser(greater(points[n], box->low[a]), box->high[a]) : 0;
  }
  filling->each = filling->count > 0 ? area / (double)filling->count : 0;
  filling->clipped = mpm_shape_overhang(shape, &seen.box) > 0;
  return MPM_OK;
}
