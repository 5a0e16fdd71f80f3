/* The volume that a point stands for, from the neighbours of a few of the points. */
#include "geometry/neighbours.h"
#include "math/angle.h"

enum {
  SAMPLES = 63,
  CROWD = 12 /* a cloud's density is that of a ball with this many */
};

static double volume_in_cloud(const neighbours* near, int dimension) {
  static const double unit_ball[4] = {0, 2, MPM_TWO_PI / 2, MPM_TWO_PI * 2 / 3};
  const int crowd = near->count < CROWD ? (int)near->count : CROWD;
  double unused;
  const int rank = mpm_shortest_steps(near, 2 * crowd, &unused);
  if (crowd < 1 || rank == 0) {
    return 0;
  }
  const double ball = unit_ball[rank] * pow(near->at[crowd - 1].squared, rank / 2.0);
  return thickened(ball / (crowd + 0.5), rank, dimension);
}

mpm_status mpm_volume_by_spacing(const mpm_cloud* cloud, mpm_memory* memory, double* volume,
                                 mpm_error* error) {
  const int dimension = cloud->dimension;
  const int samples = cloud->count < SAMPLES ? (int)cloud->count : SAMPLES;
  double as_lattice[SAMPLES] = {0};
  double as_cloud[SAMPLES] = {0};
  for (int s = 0; s < samples; s++) {
    neighbours near;
    MPM_TRY(mpm_cloud_neighbours(cloud, mpm_cloud_sample(cloud, s, samples), memory, &near, error));
    insert_in_order(as_lattice, s, mpm_volume_in_lattice(&near, dimension));
    insert_in_order(as_cloud, s, volume_in_cloud(&near, dimension) / (double)near.copies);
  }
  /* The margin is for a lattice that was written with few digits. */
  const bool is_lattice = as_lattice[2 * samples / 3] <= 1.02 * as_lattice[samples / 3];
  *volume = (is_lattice ? as_lattice : as_cloud)[samples / 2];
  return MPM_OK;
}
