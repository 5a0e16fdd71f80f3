/* Each line starts on a facet, so no part is missed for being thin, or small beside its bounds. */
#include "geometry/measure.h"

#include "geometry/line.h"
#include "geometry/samples.h"

/* The part of the light from a shape's inner side that may escape, if it is to be called closed.
 * For a convex shape it is the holes' area over the facets': 1/11 for a cube that lacks one of its
 * twelve triangles, and 1/5 for a cup as deep as it is wide. */
static const double MOST_LEAK = 0.1;

double mpm_shape_overhang(const mpm_shape* shape, const mpm_box* box) {
  double overhang = 0;
  for (int a = 0; box && a < shape->dimension; a++) {
    overhang = greater(overhang, box->low[a] - shape->low[a]);
    overhang = greater(overhang, shape->high[a] - box->high[a]);
  }
  return overhang;
}

mpm_box mpm_shape_overlap(const mpm_shape* shape, const mpm_box* box) {
  mpm_box overlap = {0};
  for (int a = 0; a < shape->dimension; a++) {
    overlap.low[a] = box ? greater(box->low[a], shape->low[a]) : shape->low[a];
    overlap.high[a] = box ? lesser(box->high[a], shape->high[a]) : shape->high[a];
  }
  return overlap;
}

typedef struct {
  const mpm_shape* shape;
  int axis;
  double low, high; /* of the part of each line that counts */
  bool is_simple;   /* no winding number but 0 and 1 has been met */
} sounding;

/* The length inside of the span from a sample to the next crossing, one way along the axis. */
static double sound_span(sounding* sound, const mpm_sample* sample, const mpm_crossings* side,
                         int sense) {
  const double start = sample->point[sound->axis];
  const double end = start + sense * side->nearest;
  const double low = greater(lesser(start, end), sound->low);
  const double length = lesser(greater(start, end), sound->high) - low;
  if (length <= 0) {
    return 0;
  }
  double winding = sense * side->net;
  if (sound->shape->rim_count > 0) {
    double point[3];
    copy3(sample->point, point);
    point[sound->axis] = low + length * sample->chance[0];
    winding = mpm_shape_winding(sound->shape, point);
  }
  sound->is_simple = sound->is_simple && fabs(fabs(winding - 0.5) - 0.5) < 1e-3;
  /* A span that ends on another facet is met from there too. */
  return fabs(winding) > 0.5 ? length / (side->count > 0 ? 2 : 1) : 0;
}

static double sound_both_ways(void* context, const mpm_sample* sample) {
  sounding* sound = context;
  const mpm_line line = mpm_line_along_axis(sound->shape->dimension, sample->point, sound->axis, 1);
  mpm_crossings behind;
  mpm_crossings ahead;
  mpm_line_through(sound->shape, &line, sample->facet, &behind, &ahead);
  return sound_span(sound, sample, &behind, -1) + sound_span(sound, sample, &ahead, 1);
}

double mpm_shape_volume(const mpm_shape* shape, const mpm_box* box, int samples) {
  const mpm_facet* facets = shape->facets.data;
  mpm_box prism = mpm_shape_overlap(shape, box);
  for (int a = 0; a < shape->dimension; a++) {
    if (!(prism.low[a] < prism.high[a]) || shape->corners < 2) {
      return 0;
    }
  }
  double enclosed = 0;
  double facing[3] = {0};
  for (int64_t f = 0; f < shape->count; f++) {
    double normal[3];
    facet_normal(&facets[f], shape->corners, normal);
    enclosed += facet_cone(&facets[f], shape->corners, facets[0].at[0]);
    for (int a = 0; a < 3; a++) {
      facing[a] += fabs(normal[a]);
    }
  }
  /* Across a thin part, not along it; and not down a pipe, where lines would meet nothing. */
  const int axis = largest_axis(facing);
  sounding sound = {shape, axis, prism.low[axis], prism.high[axis], true};
  prism.low[axis] = -MPM_FAR;
  prism.high[axis] = MPM_FAR;
  double direction[3] = {0};
  direction[axis] = 1;
  const bool is_whole = mpm_shape_overhang(shape, box) == 0;
  const mpm_surface surface = {shape, is_whole ? NULL : &prism, direction};
  const double sounded = mpm_surface_integral(&surface, samples, sound_both_ways, &sound);
  const bool is_sealed = shape->rim_count == 0 || fabs(enclosed - sounded) < 0.005 * sounded;
  return is_whole && is_sealed && sound.is_simple ? greater(enclosed, 0) : sounded;
}

double mpm_shape_rough_volume(const mpm_shape* shape, const mpm_box* box) {
  return mpm_shape_volume(shape, box, MPM_ROUGH_SAMPLES);
}

static double share_of_line(void* context, const mpm_sample* sample) {
  const mpm_surface* surface = context;
  const mpm_line line = mpm_line_make(surface->shape->dimension, sample->point, surface->direction);
  mpm_crossings behind;
  mpm_crossings ahead;
  mpm_line_through(surface->shape, &line, sample->facet, &behind, &ahead);
  /* Sharing a line among its crossings is exact for a convex shape, but needs them all sampled. */
  return surface->box ? ahead.count == 0 : 1.0 / (behind.count + 1 + ahead.count);
}

double mpm_shape_shadow(const mpm_shape* shape, const mpm_box* box, const double direction[3],
                        int samples) {
  double along[3];
  import3(shape->dimension, direction, along);
  if (shape->corners < 2 || !(length3(along) > 0)) {
    return 0;
  }
  normalize3(along);
  mpm_surface surface = {shape, mpm_shape_overhang(shape, box) > 0 ? box : NULL, along};
  return mpm_surface_integral(&surface, samples, share_of_line, &surface);
}

double mpm_shape_rough_shadow(const mpm_shape* shape, const double direction[3]) {
  return mpm_shape_shadow(shape, NULL, direction, MPM_ROUGH_SAMPLES);
}

/* 1 if a ray from the facet's inner side, aimed by Lambert's cosine law, meets nothing. */
static double escapes(void* context, const mpm_sample* sample) {
  const mpm_shape* shape = ((const mpm_surface*)context)->shape;
  double direction[3];
  facet_normal((const mpm_facet*)shape->facets.data + sample->facet, shape->corners, direction);
  const mpm_line normal = mpm_line_make(shape->dimension, sample->point, direction);
  const bool is_solid = shape->dimension == 3;
  const double sine = is_solid ? sqrt(sample->chance[0]) : 2 * sample->chance[0] - 1;
  const double bearing = is_solid ? MPM_TURN * sample->chance[1] : 0;
  for (int a = 0; a < 3; a++) {
    direction[a] = sine * (cos(bearing) * normal.axes[0][a] + sin(bearing) * normal.axes[1][a]) -
                   sqrt(1 - sine * sine) * normal.axes[MPM_ALONG][a];
  }
  const mpm_line line = mpm_line_make(shape->dimension, sample->point, direction);
  mpm_crossings behind;
  mpm_crossings ahead;
  mpm_line_through(shape, &line, sample->facet, &behind, &ahead);
  return ahead.count == 0;
}

bool mpm_shape_is_closed(const mpm_shape* shape) {
  mpm_surface surface = {.shape = shape};
  return shape->rim_count == 0 || mpm_surface_integral(&surface, 2 * MPM_ROUGH_SAMPLES, escapes,
                                                       &surface) < MOST_LEAK * shape->area;
}
