#include "timeline/gauge_fit.h"

#include "math/vector3.h"

#include <stdlib.h>

/* A place with no particle this near is outside the material. */
#define MAX_GAP 1.0
/* Added to the variance along each axis, so that particles in a line or a plane have a fit. */
#define MIN_VARIANCE 1e-5
/* In standard deviations: a slope is followed no further than this from the particles. */
#define MAX_EXTRAPOLATION 4
/* Liquid that is parted by more than this along a plumb line is spray, or another pool. */
#define MAX_COLUMN_GAP 1.25
/* The level is found from the liquid within this of it. */
#define LEVEL_DEPTH 2.5
enum { LEVEL_ROUNDS = 4 };

static bool is_liquid(const mpm_model* model, int32_t body) {
  return material_family_of(model->materials[body].kind) == MPM_LIQUID;
}

static double kernel(double distance_squared, double radius) {
  const double inside = greater(1 - distance_squared / (radius * radius), 0);
  return inside * inside;
}

const mpm_gauge_sample* mpm_gauge_nearest(const mpm_list* samples, const double place[3]) {
  const mpm_gauge_sample* nearest = NULL;
  double least = MAX_GAP * MAX_GAP;
  for (int64_t n = 0; n < samples->count; n++) {
    const mpm_gauge_sample* sample = LIST_OF(mpm_gauge_sample, *samples) + n;
    const double squared = squared_distance3(sample->place, place);
    if (squared < least) {
      least = squared;
      nearest = sample;
    }
  }
  return nearest;
}

/* ---- Moving least squares, which is exact for a linear field, up to the very surface ---- */

/* Stress jumps where bodies meet, but not where liquids do. */
static double fit_weight(const mpm_model* model, const mpm_gauge_sample* sample,
                         const double place[3], int32_t body) {
  const bool joined =
      sample->body == body || (is_liquid(model, body) && is_liquid(model, sample->body));
  return joined ? sample->volume * kernel(squared_distance3(sample->place, place), GAUGE_RADIUS)
                : 0;
}

/* By Cramer's rule. The matrix is symmetric. */
static void solve(double matrix[3][3], const double right[3], double solution[3]) {
  for (int a = 0; a < 3; a++) {
    double cofactors[3];
    cross3(matrix[(a + 1) % 3], matrix[(a + 2) % 3], cofactors);
    solution[a] = dot3(cofactors, right) / dot3(cofactors, matrix[a]);
  }
}

/* A sample's part in the fit is its weight, over the total, times 1 + slope . (offset - mean). */
typedef struct {
  double total, mean[3], slope[3];
} linear_fit;

static linear_fit fit_at(const mpm_model* model, const mpm_list* samples, const double place[3],
                         int32_t body) {
  linear_fit fit = {0};
  double covariance[3][3] = {{0}};
  for (int64_t n = 0; n < samples->count; n++) {
    const mpm_gauge_sample* sample = LIST_OF(mpm_gauge_sample, *samples) + n;
    const double weight = fit_weight(model, sample, place, body);
    double offset[3];
    subtract3(sample->place, place, offset);
    fit.total += weight;
    for (int a = 0; a < 3 && weight > 0; a++) {
      fit.mean[a] += weight * offset[a];
      move3(covariance[a], weight * offset[a], offset);
    }
  }
  double to_place[3];
  for (int a = 0; a < 3; a++) {
    fit.mean[a] /= fit.total;
    to_place[a] = -fit.mean[a];
  }
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++) {
      covariance[a][b] =
          covariance[a][b] / fit.total - fit.mean[a] * fit.mean[b] + (a == b) * MIN_VARIANCE;
    }
  }
  solve(covariance, to_place, fit.slope);
  const double excess = dot3(fit.slope, to_place) / (MAX_EXTRAPOLATION * MAX_EXTRAPOLATION);
  for (int a = 0; a < 3; a++) {
    fit.slope[a] /= greater(excess, 1);
  }
  return fit;
}

void mpm_gauge_fit(const mpm_model* model, const mpm_list* samples, const double place[3],
                   int32_t body, mpm_gauge_reading* reading) {
  const linear_fit fit = fit_at(model, samples, place, body);
  mpm_gauge_values values = {0};
  reading->pore_pressure = 0;
  for (int64_t n = 0; n < samples->count; n++) {
    const mpm_gauge_sample* sample = LIST_OF(mpm_gauge_sample, *samples) + n;
    const double weight = fit_weight(model, sample, place, body);
    if (weight > 0) {
      double offset[3];
      subtract3(sample->place, place, offset);
      subtract3(offset, fit.mean, offset);
      const double part = weight / fit.total * (1 + dot3(fit.slope, offset));
      move3(values.velocity, part, sample->values.velocity);
      move3(values.displacement, part, sample->values.displacement);
      move3(values.stress, part, sample->values.stress);
      move3(values.stress + 3, part, sample->values.stress + 3);
      reading->pore_pressure += part * sample->pore_pressure;
    }
  }
  /* Just above Water, the slope would give a tension that it cannot bear. Its viscous stress stays.
   */
  const double tension = (values.stress[0] + values.stress[1] + values.stress[2]) / 3;
  if (model->materials[body].kind == MPM_WATER && tension > 0) {
    values.stress[0] -= tension;
    values.stress[1] -= tension;
    values.stress[2] = -(values.stress[0] + values.stress[1]);
  }
  reading->values = values;
}

/* ---- The level ---- */

/* A particle, as a slab of its own thickness. */
typedef struct {
  double height, thickness, weight;
} layer;

static int by_height(const void* first, const void* second) {
  const layer* a = first;
  const layer* b = second;
  return a->height != b->height ? (a->height > b->height) - (a->height < b->height)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* If liquid is evenly spread from a base to its surface, its mean height, weighted by height, is
 * two thirds of the way up. That needs no area, so a wall may cut the column. */
static double surface_above(const layer* layers, int64_t count, double base) {
  double first = 0;
  double second = 0;
  for (const layer* own = layers; own < layers + count; own++) {
    const double top = greater(own->height + own->thickness / 2 - base, 0);
    const double bottom = greater(own->height - own->thickness / 2 - base, 0);
    first += own->weight / own->thickness * (top * top - bottom * bottom);
    second += own->weight / own->thickness * (top * top * top - bottom * bottom * bottom);
  }
  return base + second / first;
}

/* Of the unbroken stretch that has the gauge in it, or else of that with the most liquid. */
static double surface_of(layer* layers, int64_t count) {
  qsort(layers, (size_t)count, sizeof *layers, by_height);
  const layer* chosen = layers;
  int64_t length = count;
  double most = 0;
  for (int64_t first = 0, last = 0; first < count; first = ++last) {
    double weight = layers[first].weight;
    while (last + 1 < count && layers[last + 1].height - layers[last].height < MAX_COLUMN_GAP) {
      weight += layers[++last].weight;
    }
    weight = layers[first].height <= 0 && layers[last].height >= 0 ? MPM_FAR : weight;
    if (weight > most) {
      most = weight;
      chosen = layers + first;
      length = last - first + 1;
    }
  }
  const double bottom = chosen->height - chosen->thickness / 2;
  double level = chosen[length - 1].height;
  for (int round = 0; round < LEVEL_ROUNDS; round++) {
    level = surface_above(chosen, length, greater(level - LEVEL_DEPTH, bottom));
  }
  return level;
}

bool mpm_gauge_level(const mpm_model* model, const mpm_list* samples, const double place[3],
                     const double up[3], mpm_memory* memory, double* level) {
  mpm_list layers = {0};
  for (int64_t n = 0; n < samples->count; n++) {
    const mpm_gauge_sample* sample = LIST_OF(mpm_gauge_sample, *samples) + n;
    double offset[3];
    subtract3(sample->place, place, offset);
    const double height = dot3(offset, up);
    move3(offset, -height, up);
    const double weight = sample->volume * kernel(dot3(offset, offset), GAUGE_COLUMN_RADIUS);
    if (weight > 0 && is_liquid(model, sample->body)) {
      layer* own = LIST_ADD(layer, layers, memory);
      if (!own) {
        list_free(&layers, memory);
        return false;
      }
      *own = (layer){height, pow(sample->volume, 1.0 / model->domain.dimension), weight};
    }
  }
  *level = layers.count > 0 ? surface_of(LIST_OF(layer, layers), layers.count) : (double)NAN;
  list_free(&layers, memory);
  return true;
}
