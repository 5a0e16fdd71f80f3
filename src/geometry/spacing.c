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
  double offset[NEIGHBOURS][3], squared[NEIGHBOURS]; /* nearest first */
  int count;
  int64_t copies; /* of the point itself */
} neighbours;

static void find_neighbours(const double* points, int64_t count, int dimension, int64_t own,
                            neighbours* near) {
  double centre[3];
  import3(dimension, &points[3 * own], centre);
  double farthest = MPM_FAR;
  /* Outward from the point, since in ordered points the nearest then come first. */
  for (int64_t n = 0; n < 2 * (own > count - own ? own : count - own) + 1; n++) {
    const int64_t p = n % 2 ? own - (n + 1) / 2 : own + n / 2;
    if (p < 0 || p >= count) {
      continue;
    }
    double offset[3];
    import3(dimension, &points[3 * p], offset);
    move3(offset, -1, centre);
    const double squared = dot3(offset, offset);
    near->copies += squared == 0;
    if (squared > 0 && squared < farthest) {
      int at = near->count < NEIGHBOURS ? near->count++ : NEIGHBOURS - 1;
      for (; at > 0 && near->squared[at - 1] > squared; at--) {
        near->squared[at] = near->squared[at - 1];
        copy3(near->offset[at - 1], near->offset[at]);
      }
      near->squared[at] = squared;
      copy3(offset, near->offset[at]);
      farthest = near->count < NEIGHBOURS ? MPM_FAR : near->squared[NEIGHBOURS - 1];
    }
  }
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
    copy3(near->offset[n], basis[rank]);
    for (int b = 0; b < rank; b++) {
      move3(basis[rank], -dot3(basis[rank], basis[b]), basis[b]);
    }
    if (dot3(basis[rank], basis[rank]) > 0.3 * near->squared[n]) {
      *measure *= length3(basis[rank]);
      normalize3(basis[rank++]);
    }
  }
  return rank;
}

static double volume_in_cloud(const neighbours* near, int dimension) {
  static const double unit_ball[4] = {0, 2, MPM_TURN / 2, MPM_TURN * 2 / 3};
  const int crowd = near->count < CROWD ? near->count : CROWD;
  double unused;
  const int rank = shortest_steps(near, 2 * crowd, &unused);
  if (crowd < 1 || rank == 0) {
    return 0;
  }
  const double ball = unit_ball[rank] * pow(near->squared[crowd - 1], rank / 2.0);
  return thickened(ball / (crowd + 0.5), rank, dimension);
}

double mpm_volume_by_spacing(const double* points, int64_t count, int dimension) {
  const int samples = count < SAMPLES ? (int)count : SAMPLES;
  double as_lattice[SAMPLES] = {0};
  double as_cloud[SAMPLES] = {0};
  for (int s = 0; s < samples; s++) {
    /* One from each stretch of the points, at places that fall in step with no row's length. */
    const double place = (s + spread_evenly(s, 2)) / samples;
    neighbours near = {0};
    find_neighbours(points, count, dimension,
                    count > samples ? (int64_t)(place * (double)count) : s, &near);
    double cell;
    const int rank = shortest_steps(&near, NEIGHBOURS, &cell);
    insert_in_order(as_lattice, s, thickened(cell, rank, dimension) / (double)near.copies);
    insert_in_order(as_cloud, s, volume_in_cloud(&near, dimension) / (double)near.copies);
  }
  /* The margin is for a lattice that was written with few digits. */
  const bool is_lattice = as_lattice[2 * samples / 3] <= 1.02 * as_lattice[samples / 3];
  return (is_lattice ? as_lattice : as_cloud)[samples / 2];
}
