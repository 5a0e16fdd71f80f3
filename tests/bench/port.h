/* The yardstick: MLS-MPM ported directly, with four stages, a dense grid and atomics. */
#ifndef MPM_TESTS_BENCH_PORT_H
#define MPM_TESTS_BENCH_PORT_H

#include <stdint.h>

/* A fluid of density 1 in the unit box, under gravity. Vectors have three numbers a particle. */
typedef struct {
  int cells, threads;
  double stiffness, dt;
  int64_t count;
  double* position;
  const double* velocity;
  const double* volume_ratio;
} port_scene;

/* Takes `steps` steps with the particles in the order given, and leaves their new positions.
 * Returns the seconds that the steps took. */
typedef double (*port_runner)(const port_scene* scene, int steps);

double port_run_2d(const port_scene* scene, int steps);
double port_run_3d(const port_scene* scene, int steps);
double port_run_cuda(const port_scene* scene, int steps);

#endif
