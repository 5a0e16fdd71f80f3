/* The direct port's stages, each for one particle or node. PORT_DIM is 2 or 3. The includer defines
 * PORT_FUNCTION, PORT_UNROLL and port_add, an atomic addition. */
#ifndef MPM_TESTS_BENCH_PORT_STEPS_H
#define MPM_TESTS_BENCH_PORT_STEPS_H

#include "bench/port.h"

enum { DIM = PORT_DIM, STENCIL = DIM == 2 ? 9 : 27 };

typedef struct {
  float x[DIM], v[DIM], c[DIM][DIM], j;
} port_particle;

typedef struct {
  float v[DIM], mass;
} port_node;

typedef struct {
  port_particle* particles;
  port_node* nodes;
  int cells;
  float dt, stiffness;
} port_state;

typedef struct {
  int base[DIM];
  float from_base[DIM], w[DIM][3];
} port_stencil;

PORT_FUNCTION port_stencil port_stencil_of(const port_particle* p, int cells) {
  port_stencil s;
  for (int a = 0; a < DIM; a++) {
    s.base[a] = (int)(p->x[a] * (float)cells - 0.5F);
    const float f = s.from_base[a] = p->x[a] * (float)cells - (float)s.base[a];
    s.w[a][0] = 0.5F * (1.5F - f) * (1.5F - f);
    s.w[a][1] = 0.75F - (f - 1) * (f - 1);
    s.w[a][2] = 0.5F * (f - 0.5F) * (f - 0.5F);
  }
  return s;
}

/* The stencil's nth node, with its weight and the vector to it. */
PORT_FUNCTION port_node* port_node_of(const port_state* state, const port_stencil* s, int n,
                                      float* weight, float d[DIM]) {
  const int steps[3] = {n % 3, n / 3 % 3, n / 9};
  const float dx = 1 / (float)state->cells;
  int64_t index = 0;
  *weight = 1;
  for (int a = DIM - 1; a >= 0; a--) {
    index = index * state->cells + s->base[a] + steps[a];
    *weight *= s->w[a][steps[a]];
    d[a] = ((float)steps[a] - s->from_base[a]) * dx;
  }
  return &state->nodes[index];
}

PORT_FUNCTION void port_scatter(const port_state* state, int64_t i) {
  const port_particle p = state->particles[i];
  const port_stencil s = port_stencil_of(&p, state->cells);
  const float cells = (float)state->cells;
  const float stress = -state->dt * 4 * cells * cells * state->stiffness * (p.j - 1);
  PORT_UNROLL
  for (int n = 0; n < STENCIL; n++) {
    float weight;
    float d[DIM];
    port_node* node = port_node_of(state, &s, n, &weight, d);
    port_add(&node->mass, weight);
    for (int a = 0; a < DIM; a++) {
      float carried = p.v[a] + stress * d[a];
      for (int b = 0; b < DIM; b++) {
        carried += p.c[a][b] * d[b];
      }
      port_add(&node->v[a], weight * carried);
    }
  }
}

PORT_FUNCTION void port_update(const port_state* state, int64_t index) {
  port_node* node = &state->nodes[index];
  if (node->mass <= 0) {
    return;
  }
  for (int a = 0; a < DIM; a++, index /= state->cells) {
    const int64_t at = index % state->cells;
    const float v = node->v[a] / node->mass - (a == 1 ? state->dt * 9.8F : 0);
    node->v[a] = (at <= 2 && v < 0) || (at >= state->cells - 3 && v > 0) ? 0 : v;
  }
}

PORT_FUNCTION void port_gather(const port_state* state, int64_t i) {
  port_particle p = state->particles[i];
  const port_stencil s = port_stencil_of(&p, state->cells);
  const float inverse_inertia = 4 * (float)state->cells * (float)state->cells;
  float v[DIM] = {0};
  float c[DIM][DIM] = {{0}};
  PORT_UNROLL
  for (int n = 0; n < STENCIL; n++) {
    float weight;
    float d[DIM];
    const port_node* node = port_node_of(state, &s, n, &weight, d);
    for (int a = 0; a < DIM; a++) {
      v[a] += weight * node->v[a];
      for (int b = 0; b < DIM; b++) {
        c[a][b] += weight * node->v[a] * d[b];
      }
    }
  }
  float trace = 0;
  for (int a = 0; a < DIM; a++) {
    p.v[a] = v[a];
    p.x[a] += state->dt * v[a];
    for (int b = 0; b < DIM; b++) {
      p.c[a][b] = inverse_inertia * c[a][b];
    }
    trace += p.c[a][a];
  }
  p.j *= 1 + state->dt * trace;
  state->particles[i] = p;
}

static inline int64_t port_node_count(const port_scene* scene) {
  return (int64_t)scene->cells * scene->cells * (DIM == 3 ? scene->cells : 1);
}

/* Into zeroed particles. */
static inline void port_take_particles(const port_scene* scene, port_particle* particles) {
  for (int64_t i = 0; i < scene->count; i++) {
    for (int a = 0; a < DIM; a++) {
      particles[i].x[a] = (float)scene->position[3 * i + a];
      particles[i].v[a] = (float)scene->velocity[3 * i + a];
    }
    particles[i].j = (float)scene->volume_ratio[i];
  }
}

static inline void port_give_positions(const port_scene* scene, const port_particle* particles) {
  for (int64_t i = 0; i < scene->count; i++) {
    for (int a = 0; a < DIM; a++) {
      scene->position[3 * i + a] = particles[i].x[a];
    }
  }
}

#endif
