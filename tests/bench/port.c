/* The direct port on OpenMP. */
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define PORT_FUNCTION static inline
#define PORT_UNROLL _Pragma("GCC unroll 27")

static inline void port_add(float* sum, float value) {
#pragma omp atomic
  *sum += value;
}

#include "bench/port_steps.h"

double PORT_RUN(const port_scene* scene, int steps) {
  const int64_t nodes = port_node_count(scene);
  const port_state state = {allocate((size_t)scene->count, sizeof(port_particle)),
                            allocate((size_t)nodes, sizeof(port_node)), scene->cells,
                            (float)scene->dt, (float)scene->stiffness};
  port_take_particles(scene, state.particles);
  memset(state.nodes, 1, (size_t)nodes * sizeof(port_node)); /* pages come in before the timing */

  const double started = seconds_now();
#pragma omp parallel num_threads(scene->threads)
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int64_t n = 0; n < nodes; n++) {
      state.nodes[n] = (port_node){0};
    }
#pragma omp for
    for (int64_t i = 0; i < scene->count; i++) {
      port_scatter(&state, i);
    }
#pragma omp for
    for (int64_t n = 0; n < nodes; n++) {
      port_update(&state, n);
    }
#pragma omp for
    for (int64_t i = 0; i < scene->count; i++) {
      port_gather(&state, i);
    }
  }
  const double seconds = seconds_now() - started;

  port_give_positions(scene, state.particles);
  free(state.particles);
  free(state.nodes);
  return seconds;
}
