/* The volume that a point stands for, from the neighbours of a few of the points. */
#include "geometry/fill.h"
#include "geometry/samples.h"
#include "math/angle.h"

enum {
  SAMPLES = 63,
  NEIGHBOURS = 128, /* enough to reach the next layer of a lattice six times as coarse that way */
  CROWD = 12        /* a cloud's density is that of a ball with this many */
};

typedef struct {
  double offset[3], squared;
  int64_t
      turn; /* its place outward from the point, in the order of the points, which breaks ties */
} neighbour;

typedef struct {
  neighbour at[NEIGHBOURS]; /* nearest first */
  int64_t count;
  int64_t copies; /* of the point itself */
} neighbours;

static bool is_before(const neighbour* one, const neighbour* other) {
  return one->squared < other->squared ||
         (one->squared == other->squared && one->turn < other->turn);
}

static inline void offer(neighbours* near, const neighbour* next) {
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
    neighbour next = {.turn = p < own ? 2 * (own - p) - 1 : 2 * (p - own)};
    import3(cloud->dimension, &cloud->points[3 * p], next.offset);
    move3(next.offset, -1, centre);
    next.squared = dot3(next.offset, next.offset);
    near->copies += next.squared == 0;
    if (next.squared > 0) {
      offer(near, &next);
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
  MPM_TRY(cloud->ranks ? mpm_ranks_add(cloud->ranks, centre, 3, error) : MPM_OK);
  search(cloud, own, centre, near);
  if (!cloud->ranks) {
    return MPM_OK;
  }
  MPM_TRY(mpm_ranks_gather(cloud->ranks, (const int64_t*)near, (int64_t*)found,
                           sizeof *near / sizeof(int64_t), error));
  near->count = near->copies = 0;
  for (const neighbours* some = found; some < found + cloud->ranks->count; some++) {
    near->copies += some->copies;
    for (int64_t n = 0; n < some->count; n++) {
      offer(near, &some->at[n]);
    }
  }
  return MPM_OK;
}

/* The volume of a cube whose edge, face or body, by `rank`, has this measure. */
static double thickened(double measure, int rank, int dimension) {
  return rank > 0 ? pow(measure, (double)dimension / rank) : 0;
}

/* The shortest steps that each leave the span of those before are a basis of a lattice, and in one
 * none is within 45 degrees of that span. Returns how many there are, and their cell's measure. */
static int shortest_steps(const neighbours* near, int most, double* measure) {
  double basis[3][3];
  int rank = 0;
  *measure = 1;
  for (int n = 0; n < near->count && n < most && rank < 3; n++) {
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

static double volume_in_cloud(const neighbours* near, int dimension) {
  static const double unit_ball[4] = {0, 2, MPM_TURN / 2, MPM_TURN * 2 / 3};
  const int crowd = near->count < CROWD ? (int)near->count : CROWD;
  double unused;
  const int rank = shortest_steps(near, 2 * crowd, &unused);
  if (crowd < 1 || rank == 0) {
    return 0;
  }
  const double ball = unit_ball[rank] * pow(near->at[crowd - 1].squared, rank / 2.0);
  return thickened(ball / (crowd + 0.5), rank, dimension);
}

static mpm_status judge(const mpm_cloud* cloud, neighbours* found, double* volume,
                        mpm_error* error) {
  const int64_t count = cloud->count;
  const int dimension = cloud->dimension;
  const int samples = count < SAMPLES ? (int)count : SAMPLES;
  double as_lattice[SAMPLES] = {0};
  double as_cloud[SAMPLES] = {0};
  for (int s = 0; s < samples; s++) {
    /* One from each stretch of the points, at places that fall in step with no row's length. */
    const double place = (s + spread_evenly(s, 2)) / samples;
    neighbours near = {0};
    MPM_TRY(find_neighbours(cloud, count > samples ? (int64_t)(place * (double)count) : s, found,
                            &near, error));
    double cell;
    const int rank = shortest_steps(&near, NEIGHBOURS, &cell);
    insert_in_order(as_lattice, s, thickened(cell, rank, dimension) / (double)near.copies);
    insert_in_order(as_cloud, s, volume_in_cloud(&near, dimension) / (double)near.copies);
  }
  /* The margin is for a lattice that was written with few digits. */
  const bool is_lattice = as_lattice[2 * samples / 3] <= 1.02 * as_lattice[samples / 3];
  *volume = (is_lattice ? as_lattice : as_cloud)[samples / 2];
  return MPM_OK;
}

mpm_status mpm_volume_by_spacing(const mpm_cloud* cloud, mpm_memory* memory, double* volume,
                                 mpm_error* error) {
  mpm_buffer found = {0};
  if (cloud->ranks &&
      !mpm_buffer_allocate(memory, &found, (size_t)cloud->ranks->count * sizeof(neighbours))) {
    return mpm_memory_failure(memory, error);
  }
  const mpm_status status = judge(cloud, found.data, volume, error);
  mpm_buffer_free(memory, &found);
  return status;
}
