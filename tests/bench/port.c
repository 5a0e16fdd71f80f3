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

/* The nodes in reach are visited in rows along the last axis. */
static int64_t row_count(const port_scene* scene) {
  return (int64_t)(scene->past[0] - scene->first[0]) *
         (DIM == 3 ? scene->past[1] - scene->first[1] : 1);
}

static int64_t row_start(const port_scene* scene, int64_t row) {
  const int64_t across = DIM == 3 ? scene->past[1] - scene->first[1] : 1;
  const int64_t plane = (scene->first[0] + row / across) * scene->cells;
  return (DIM == 3 ? (plane + scene->first[1] + row % across) * scene->cells : plane) +
         scene->first[DIM - 1];
}

/* A node inside the ball may not move further into it. */
static void meet_ball(const port_scene* scene, float time, int64_t index, port_node* node) {
  float outward[DIM];
  float squared = 0;
  float leaving = 0;
  for (int a = DIM - 1; a >= 0; a--, index /= scene->cells) {
    outward[a] = (float)(index % scene->cells) / (float)scene->cells - scene->ball_center[a] -
                 time * scene->ball_velocity[a];
    squared += outward[a] * outward[a];
    leaving += outward[a] * (node->v[a] - scene->ball_velocity[a]);
  }
  if (squared < scene->ball_radius * scene->ball_radius && leaving < 0) {
    for (int a = 0; a < DIM; a++) {
      node->v[a] -= leaving / squared * outward[a];
    }
  }
}

#ifdef PORT_SOLID
static void smooth_particle(const port_state* state, average_node* nodes, int64_t i,
                            bool scattering) {
  port_particle* p = &state->particles[i];
  const material m = material_from(&state->material.body_material);
  const average_share share = smoothed_pressure_share(&m, 1, (state_view){p->matter.state, 1});
  if (!(share.weight > 0)) {
    return;
  }
  const port_stencil s = port_stencil_of(p, state->cells);
  float excess = 0;
  for (int n = 0; n < STENCIL; n++) {
    float weight;
    float d[DIM];
    average_node* node = &nodes[port_node_of(state->cells, &s, n, &weight, d)];
    if (scattering) {
      port_add(&node->weighted_value, weight * share.weight * share.value);
      port_add(&node->weight, weight * share.weight);
    } else {
      excess += node->weight > 0 ? weight * (average_value(*node) - share.value) : 0;
    }
  }
  if (!scattering) {
    smoothed_pressure_apply(&m, &share, excess, (state_view){p->matter.state, 1});
  }
}

static void smooth(const port_scene* scene, const port_state* state) {
  average_node* nodes = allocate((size_t)port_node_count(scene), sizeof *nodes);
  for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for num_threads(scene->threads)
    for (int64_t i = 0; i < scene->count; i++) {
      smooth_particle(state, nodes, i, pass == 0);
    }
  }
  free(nodes);
}
#endif

static void clear(const port_scene* scene, const port_state* state) {
  const int length = scene->past[DIM - 1] - scene->first[DIM - 1];
#pragma omp parallel for num_threads(scene->threads)
  for (int64_t row = 0; row < row_count(scene); row++) {
    memset(&state->nodes[row_start(scene, row)], 0, (size_t)length * sizeof(port_node));
  }
}

static void update(const port_scene* scene, const port_state* state, float time) {
  const int length = scene->past[DIM - 1] - scene->first[DIM - 1];
#pragma omp parallel for num_threads(scene->threads)
  for (int64_t row = 0; row < row_count(scene); row++) {
    const int64_t start = row_start(scene, row);
    for (int64_t n = start; n < start + length; n++) {
      port_update(state, n);
      if (scene->ball_radius > 0 && state->nodes[n].mass > 0) {
        meet_ball(scene, time, n, &state->nodes[n]);
      }
    }
  }
}

double PORT_RUN(const port_scene* scene, int steps) {
  const port_state state = {allocate((size_t)scene->count, sizeof(port_particle)),
                            allocate((size_t)port_node_count(scene), sizeof(port_node)),
                            scene->cells, scene->dt, port_material_of(scene)};
  port_take_particles(scene, &state.material, state.particles);
  clear(scene, &state); /* pages come in before the timing */

  const double started = seconds_now();
  for (int step = 0; step < steps; step++) {
    clear(scene, &state);
#pragma omp parallel for num_threads(scene->threads) firstprivate(state)
    for (int64_t i = 0; i < scene->count; i++) {
      port_scatter(&state, i);
    }
    update(scene, &state, (float)step * scene->dt);
#ifdef PORT_SOLID
    if ((state.material.body_material.traits & MPM_SMOOTHED) &&
        (step + 1) % MPM_AVERAGING_STEPS == 0) {
      smooth(scene, &state);
    }
#endif
#pragma omp parallel for num_threads(scene->threads) firstprivate(state)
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
