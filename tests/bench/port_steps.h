/* The direct port's stages, each for one particle or node. The includer defines MPM_DIM,
 * PORT_FUNCTION, PORT_UNROLL and port_add, an atomic addition; and PORT_SOLID, for solids. */
#ifndef MPM_TESTS_BENCH_PORT_STEPS_H
#define MPM_TESTS_BENCH_PORT_STEPS_H

#ifdef PORT_SOLID
#include "bench/port_solid.h"
#else
#include "bench/port_fluid.h"
#endif

enum { DIM = MPM_DIM, STENCIL = DIM == 2 ? 9 : 27 };

typedef struct {
  float x[DIM], v[DIM], c[DIM][DIM];
  port_matter matter;
} port_particle;

typedef struct {
  float v[DIM], mass;
} port_node;

typedef struct {
  port_particle* particles;
  port_node* nodes; /* the last axis runs fastest */
  int cells;
  float dt;
  port_material material;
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

/* The index of the stencil's nth node, with its weight and the vector to it. */
PORT_FUNCTION int64_t port_node_of(int cells, const port_stencil* s, int n, float* weight,
                                   float d[DIM]) {
  const int steps[3] = {n / 9, n / 3 % 3, n % 3};
  const float dx = 1 / (float)cells;
  int64_t index = 0;
  *weight = 1;
  for (int a = 0; a < DIM; a++) {
    const int step = steps[3 - DIM + a];
    index = index * cells + s->base[a] + step;
    *weight *= s->w[a][step];
    d[a] = ((float)step - s->from_base[a]) * dx;
  }
  return index;
}

PORT_FUNCTION void port_scatter(const port_state* state, int64_t i) {
  port_particle p = state->particles[i];
  const port_stencil s = port_stencil_of(&p, state->cells);
  const float cells = (float)state->cells;
  port_add_stress(&state->material, &p.matter, -state->dt * 4 * cells * cells, p.c);
  PORT_UNROLL
  for (int n = 0; n < STENCIL; n++) {
    float weight;
    float d[DIM];
    port_node* node = &state->nodes[port_node_of(state->cells, &s, n, &weight, d)];
    port_add(&node->mass, weight);
    for (int a = 0; a < DIM; a++) {
      float carried = p.v[a];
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
  for (int a = DIM - 1; a >= 0; a--, index /= state->cells) {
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
  float mass = 0;
  PORT_UNROLL
  for (int n = 0; n < STENCIL; n++) {
    float weight;
    float d[DIM];
    const port_node* node = &state->nodes[port_node_of(state->cells, &s, n, &weight, d)];
    mass += weight * node->mass;
    for (int a = 0; a < DIM; a++) {
      v[a] += weight * node->v[a];
      for (int b = 0; b < DIM; b++) {
        c[a][b] += weight * node->v[a] * d[b];
      }
    }
  }
  for (int a = 0; a < DIM; a++) {
    for (int b = 0; b < DIM; b++) {
      p.c[a][b] = inverse_inertia * c[a][b];
    }
  }
  port_deform(&state->material, &p.matter, state->dt, p.c, p.x, mass / (1 << DIM));
  for (int a = 0; a < DIM; a++) {
    p.v[a] = v[a];
    p.x[a] += state->dt * v[a];
  }
  state->particles[i] = p;
}

static inline int64_t port_node_count(const port_scene* scene) {
  return (int64_t)scene->cells * scene->cells * (DIM == 3 ? scene->cells : 1);
}

/* Into zeroed particles. */
static inline void port_take_particles(const port_scene* scene, const port_material* m,
                                       port_particle* particles) {
  for (int64_t i = 0; i < scene->count; i++) {
    for (int a = 0; a < DIM; a++) {
      particles[i].x[a] = scene->position[3 * i + a];
      particles[i].v[a] = scene->velocity[3 * i + a];
    }
    particles[i].matter = port_matter_of(m, scene, i);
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
