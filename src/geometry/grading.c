/* Telling a graded cloud from an even one, as an analysis of variance does: its points' volumes
 * differ more between patches than they do within one. */
#include "geometry/neighbours.h"
#include "geometry/samples.h"

enum {
  PATCHES = 96,
  PATCH_POINTS = 32,
  OUTLIERS = 3, /* patches at each end of the range that are passed over */
};

/* Of the logarithm of the volume. An even cloud's patches span less than so many deviations. */
#define MIN_RANGE 0.03
#define CHANCE_RANGE 1.6

/* Of the nth neighbour, as far as the others tell. */
static double log_volume(const neighbours* near, int n, int dimension) {
  neighbours own; /* too large to clear each time */
  own.count = 0;
  own.copies = 1;
  for (int other = 0; other < near->count; other++) {
    neighbour next = {0};
    subtract3(other == n ? next.offset : near->at[other].offset, near->at[n].offset, next.offset);
    next.squared = dot3(next.offset, next.offset);
    own.copies += next.squared == 0;
    if (next.squared > 0) {
      mpm_neighbours_offer(&own, &next);
    }
  }
  return log(mpm_volume_in_lattice(&own, dimension));
}

static void measure_patch(const neighbours* near, int dimension, double* mean, double* deviation) {
  double sum = 0;
  double squares = 0;
  for (int n = 0; n < PATCH_POINTS; n++) {
    const double value = log_volume(near, n, dimension);
    sum += value;
    squares += value * value;
  }
  *mean = sum / PATCH_POINTS;
  *deviation = sqrt(greater(squares / PATCH_POINTS - *mean * *mean, 0));
}

/* Every other patch is chosen by place, since a coarse part has few of the points. */
static mpm_status choose_patch(const mpm_cloud* cloud, const mpm_box* box, int n, int64_t* point,
                               mpm_error* error) {
  double place[3];
  for (int a = 0; a < 3; a++) {
    place[a] = box->low[a] + spread_evenly(n / 2, a) * (box->high[a] - box->low[a]);
  }
  *point = mpm_cloud_sample(cloud, n / 2, PATCHES / 2);
  return n % 2 ? mpm_cloud_nearest(cloud, place, point, error) : MPM_OK;
}

mpm_status mpm_cloud_is_graded(const mpm_cloud* cloud, const mpm_box* box, mpm_memory* memory,
                               bool* is_graded, mpm_error* error) {
  *is_graded = false;
  double means[PATCHES];
  double deviations[PATCHES];
  for (int n = 0; n < PATCHES; n++) {
    int64_t point = 0;
    neighbours near;
    if (cloud->count < PATCHES / 2) {
      return MPM_OK;
    }
    MPM_TRY(choose_patch(cloud, box, n, &point, error));
    MPM_TRY(mpm_cloud_neighbours(cloud, point, memory, &near, error));
    if (near.count < PATCH_POINTS) {
      return MPM_OK;
    }
    double mean;
    double deviation;
    measure_patch(&near, cloud->dimension, &mean, &deviation);
    insert_in_order(means, n, mean);
    insert_in_order(deviations, n, deviation);
  }
  const double range = means[PATCHES - 1 - OUTLIERS] - means[OUTLIERS];
  *is_graded = range > MIN_RANGE + CHANCE_RANGE * deviations[PATCHES / 2];
  return MPM_OK;
}
