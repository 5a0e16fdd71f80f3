/* The yardstick: MLS-MPM ported directly, with four stages, a dense grid and atomics. */
#ifndef MPM_TESTS_BENCH_PORT_H
#define MPM_TESTS_BENCH_PORT_H

#include <parampm.h>

/* One material of density 1 in the unit box, under gravity, with 2^dim particles to a cell at rest.
 * Vectors have three numbers a particle. tools/benchmark/port.py has this struct too. */
typedef struct {
  int32_t cells, threads;
  int32_t first[3], past[3]; /* the nodes that particles can reach; no others are visited */
  float dt;
  float ball_radius; /* 0 if there is none */
  float ball_center[3], ball_velocity[3];
  const char* material;
  const mpm_parameter* parameters; /* the first is Stiffness */
  size_t parameter_count;
  int64_t count;
  float* position;
  const float* velocity;
  const float* deformation; /* a fluid's J, or the elastic part of a solid's F, row by row */
} port_scene;

/* Each takes `steps` steps with the particles in the order given, leaves their new positions, and
 * returns the seconds that the steps took. */
double port_run_fluid_2d(const port_scene* scene, int steps);
double port_run_fluid_3d(const port_scene* scene, int steps);
double port_run_solid_3d(const port_scene* scene, int steps);
double port_run_cuda(const port_scene* scene, int steps); /* a 3D fluid, on the whole grid */

#endif
