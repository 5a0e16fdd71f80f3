/* The direct port's fluid. */
#ifndef MPM_TESTS_BENCH_PORT_FLUID_H
#define MPM_TESTS_BENCH_PORT_FLUID_H

#include "bench/port.h"

typedef struct {
  float stiffness;
} port_material;

typedef struct {
  float j;
} port_matter;

static inline port_material port_material_of(const port_scene* scene) {
  const port_material made = {(float)scene->parameters[0].value};
  return made;
}

static inline port_matter port_matter_of(const port_material* m, const port_scene* scene,
                                         int64_t i) {
  (void)m;
  const port_matter made = {scene->deformation[i]};
  return made;
}

/* Adds the Kirchhoff stress, times `factor`. */
PORT_FUNCTION void port_add_stress(const port_material* m, const port_matter* matter, float factor,
                                   float sum[MPM_DIM][MPM_DIM]) {
  for (int a = 0; a < MPM_DIM; a++) {
    sum[a][a] += factor * m->stiffness * (matter->j - 1);
  }
}

PORT_FUNCTION void port_deform(const port_material* m, port_matter* matter, float dt,
                               float c[MPM_DIM][MPM_DIM], const float x[MPM_DIM], float fill) {
  (void)m, (void)x, (void)fill;
  float trace = 0;
  for (int a = 0; a < MPM_DIM; a++) {
    trace += c[a][a];
  }
  matter->j *= 1 + dt * trace;
}

#endif
