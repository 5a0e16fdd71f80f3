#include "geometry/neighbours.h"

#include "geometry/samples.h"
#include "support/progress.h"

static bool is_before(const neighbour* one, const neighbour* other) {
  return one->squared < other->squared ||
         (one->squared == other->squared && one->order < other->order);
}

void mpm_neighbours_offer(neighbours* near, const neighbour* next) {
  if (near->count < NEIGHBOURS || is_before(next, &near->at[NEIGHBOURS - 1])) {
    int64_t at = near->count < NEIGHBOURS ? near->count++ : NEIGHBOURS - 1;
    for (; at > 0 && is_before(next, &near->at[at - 1]); at--) {
      near->at[at] = near->at[at - 1];
    }
    near->at[at] = *next;
  }
}

/* Among the points held. `own` counts from the first of those, and need not be one. */
static void search(const mpm_cloud* cloud, int64_t own, const double centre[3], neighbours* near) {
  const int64_t held = cloud->held;
  const int64_t start = own < 0 ? 0 : (own > held ? held : own);
  /* Outward from the point, since in ordered points the nearest then come first. */
  for (int64_t n = 0; n < 2 * (start > held - start ? start : held - start) + 1; n++) {
    const int64_t p = n % 2 ? start - (n + 1) / 2 : start + n / 2;
    if (p < 0 || p >= held) {
      continue;
    }
    neighbour next = {.order = p < own ? 2 * (own - p) - 1 : 2 * (p - own)};
    import3(cloud->dimension, &cloud->points[3 * p], next.offset);
    move3(next.offset, -1, centre);
    next.squared = dot3(next.offset, next.offset);
    near->copies += next.squared == 0;
    if (next.squared > 0) {
      mpm_neighbours_offer(near, &next);
    }
  }
}

/* `found` has room for what each rank finds. */
static mpm_status find_neighbours(const mpm_cloud* cloud, int64_t point, neighbours* found,
                                  neighbours* near, mpm_error* error) {
  const int64_t own = point - cloud->first;
  double centre[3] = {0, 0, 0};
  if (own >= 0 && own < cloud->held) {
    import3(cloud->dimension, &cloud->points[3 * own], centre);
  }
  MPM_TRY(cloud->ranks ? mpm_ranks_sum_doubles(cloud->ranks, centre, 3, error) : MPM_OK);
  search(cloud, own, centre, near);
  MPM_TRY(mpm_progress_check(error));
  if (!cloud->ranks) {
    return MPM_OK;
  }
  MPM_TRY(mpm_ranks_gather(cloud->ranks, (const int64_t*)near, (int64_t*)found,
                           sizeof *near / sizeof(int64_t), error));
  near->count = near->copies = 0;
  for (const neighbours* some = found; some < found + cloud->ranks->count; some++) {
    near->copies += some->copies;
    for (int64_t n = 0; n < some->count; n++) {
      mpm_neighbours_offer(near, &some->at[n]);
    }
  }
  return MPM_OK;
}

mpm_status mpm_cloud_neighbours(const mpm_cloud* cloud, int64_t point, mpm_memory* memory,
                                neighbours* near, mpm_error* error) {
  mpm_buffer found = {0};
  if (cloud->ranks &&
      !mpm_buffer_allocate(memory, &found, (size_t)cloud->ranks->count * sizeof(neighbours))) {
    return mpm_memory_failure(memory, error);
  }
  *near = (neighbours){0};
  const mpm_status status = find_neighbours(cloud, point, found.data, near, error);
  mpm_buffer_free(memory, &found);
  return status;
}

int64_t mpm_cloud_sample(const mpm_cloud* cloud, int n, int samples) {
  /* One from each stretch of the points, at places that fall in step with no row's length. */
  const double place = (n + spread_evenly(n, 2)) / samples;
  return cloud->count > samples ? (int64_t)(place * (double)cloud->count) : n;
}

mpm_status mpm_cloud_nearest(const mpm_cloud* cloud, const double place[3], int64_t* point,
                             mpm_error* error) {
  union {
    double squared;
    int64_t bits; /* which compare as it does */
  } own = {MPM_FAR};
  for (int64_t p = 0; p < cloud->held; p++) {
    double at[3];
    import3(cloud->dimension, &cloud->points[3 * p], at);
    if (squared_distance3(at, place) < own.squared) {
      own.squared = squared_distance3(at, place);
      *point = cloud->first + p;
    }
  }
  MPM_TRY(mpm_progress_check(error));
  if (!cloud->ranks) {
    return MPM_OK;
  }
  int64_t min = own.bits;
  MPM_TRY(mpm_ranks_min(cloud->ranks, &min, 1, error));
  *point = min == own.bits ? *point : cloud->count;
  return mpm_ranks_min(cloud->ranks, point, 1, error);
}

int mpm_shortest_steps(const neighbours* near, int max, double* measure) {
  double basis[3][3];
  int rank = 0;
  *measure = 1;
  for (int n = 0; n < near->count && n < max && rank < 3; n++) {
    copy3(near->at[n].offset, basis[rank]);
    for (int b = 0; b < rank; b++) {
      move3(basis[rank], -dot3(basis[rank], basis[b]), basis[b]);
    }
    if (dot3(basis[rank], basis[rank]) > 0.3 * near->at[n].squared) {
      *measure *= length3(basis[rank]);
      normalize3(basis[rank++]);
    }
  }
  return rank;
}

double mpm_volume_in_lattice(const neighbours* near, int dimension) {
  double cell;
  const int rank = mpm_shortest_steps(near, NEIGHBOURS, &cell);
  return thickened(cell, rank, dimension) / (double)near->copies;
}
