/* Lines start on the facets, so that no part is missed for being thin, or small beside its bounds.
 */
#include "geometry/measure.h"

#include "geometry/fill.h"
#include "geometry/line.h"
#include "geometry/samples.h"
#include "math/angle.h"
#include "support/progress.h"

/* The part of the light from a shape's inner side that may escape, if it is to be called closed.
 * For a convex shape it is the holes' area over the facets': 1/11 for a cube that lacks one of its
 * twelve triangles, and 1/5 for a cup as deep as it is wide. */
static const double MAX_LEAK = 0.1;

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
  double low, high;  /* of the part of each line that counts */
  double negligible; /* a span between facets that coincide */
  double crowding;   /* how densely the even lines lie, in the density that one facet gives */
  bool is_simple;    /* no winding number but 0 and 1 has been met */
} sounding;

/* The length inside, between two places that are measured along the axis from the sample. */
static double sound_span(sounding* sound, const mpm_sample* sample, double from, double to,
                         double winding) {
  const double origin = sample->point[sound->axis];
  const double start = greater(from, sound->low - origin);
  const double length = lesser(to, sound->high - origin) - start;
  if (length <= sound->negligible) {
    return 0;
  }
  if (sound->shape->rim_count > 0) {
    double point[3];
    copy3(sample->point, point);
    point[sound->axis] += start + length * sample->chance[0];
    winding = mpm_shape_winding(sound->shape, point);
  }
  sound->is_simple = sound->is_simple && fabs(fabs(winding - 0.5) - 0.5) < 1e-3;
  return fabs(winding) > 0.5 ? length : 0;
}

/* The length inside of the whole line, over the density of lines there: any of its crossings could
 * have been sampled. This is the balance heuristic of Veach and Guibas 1995. */
static double sound_line(void* context, const mpm_sample* sample) {
  sounding* sound = context;
  const mpm_line line = mpm_line_along_axis(sound->shape->dimension, sample->point, sound->axis, 1);
  mpm_hit last = {.place = -MPM_FAR};
  double length = 0;
  int32_t winding = 0;
  int32_t crossings = 0;
  for (int count = MPM_HITS; count == MPM_HITS; crossings += count) {
    mpm_hit hits[MPM_HITS];
    count = mpm_line_hits(sound->shape, &line, last, hits);
    for (int h = 0; h < count; h++) {
      length += sound_span(sound, sample, last.place, hits[h].place, winding);
      last = hits[h];
      winding -= last.sense;
    }
  }
  length += sound_span(sound, sample, last.place, MPM_FAR, winding);
  return length / (crossings + sound->crowding);
}

/* As many lines again are spread evenly over the box. They find what has few facets, or none. */
static double sound_box(sounding* sound, mpm_box box, int samples) {
  const int dimension = sound->shape->dimension;
  const int across[2] = {(sound->axis + 1) % dimension, (sound->axis + 2) % 3};
  double size[3];
  subtract3(box.high, box.low, size);
  mpm_box prism = box;
  prism.low[sound->axis] = -MPM_FAR;
  prism.high[sound->axis] = MPM_FAR;
  double direction[3] = {0};
  direction[sound->axis] = 1;
  const mpm_surface surface = {
      sound->shape, mpm_shape_overhang(sound->shape, &prism) > 0 ? &prism : NULL, direction};
  const double area = mpm_surface_area(&surface);
  sound->crowding = area / size[across[0]] / (dimension == 3 ? size[across[1]] : 1);
  double sum = 0;
  for (int n = 0; n < samples && area > 0 && !mpm_progress_poll(); n++) {
    mpm_sample sample = {.chance = {spread_evenly(n, 0)}};
    copy3(box.low, sample.point);
    sample.point[across[0]] += (n + MPM_NEARLY_HALF) / samples * size[across[0]];
    sample.point[across[1]] += dimension == 3 ? spread_evenly(n, 2) * size[across[1]] : 0;
    sum += sound_line(sound, &sample);
  }
  return sum * area / samples + mpm_surface_integral(&surface, samples, sound_line, sound);
}

double mpm_shape_volume(const mpm_shape* shape, const mpm_box* box, int samples) {
  const mpm_facet* facets = shape->facets.data;
  const mpm_box overlap = mpm_shape_overlap(shape, box);
  for (int a = 0; a < shape->dimension; a++) {
    if (!(overlap.low[a] < overlap.high[a]) || shape->corners < 2) {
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
  const double negligible = 1e-7 * (overlap.high[axis] - overlap.low[axis]);
  sounding sound = {shape, axis, overlap.low[axis], overlap.high[axis], negligible, 0, true};
  const double sounded = sound_box(&sound, overlap, samples / 2);
  const bool is_whole = mpm_shape_overhang(shape, box) == 0;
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
  const double azimuth = is_solid ? MPM_TWO_PI * sample->chance[1] : 0;
  for (int a = 0; a < 3; a++) {
    direction[a] = sine * (cos(azimuth) * normal.axes[0][a] + sin(azimuth) * normal.axes[1][a]) -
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
                                                       &surface) < MAX_LEAK * shape->area;
}
