/* A particle as contact between fields sees it. */
#ifndef MPM_CONTACT_SAMPLE_H
#define MPM_CONTACT_SAMPLE_H

#include "math/vector3.h"
#include "model/particles.h"

typedef struct {
  int32_t body;
  int32_t node[3];        /* the nearest to its weights */
  double offset[3];       /* of those from the node */
  double position[3];     /* its own, likewise */
  double normal[3];       /* of its body's surface; 0 within the body, or where that is not known */
  double volume, spacing; /* at rest; a ring's volume is its section's times its radius */
  double radius;          /* of a sphere that is within the body, and touches that surface */
  double push[3];         /* that takes one of the shared field out of solids */
  int32_t turn;           /* of its visit, in its backend */
} mpm_contact_sample;

/* The state follows the offset, the velocity, the affine velocity and the mass. */
static inline int row_state_at(const mpm_model* model) {
  return model->domain.dimension * (model->domain.dimension + 2) + 1;
}

static inline const void* row_state_of(const mpm_model* model, const void* row) {
  return (const char*)row + (size_t)row_state_at(model) * model_scalar_bytes(model);
}

/* At time 0. A ring's is that of its section. */
static inline double particle_spacing(const mpm_model* model, int32_t body, double mass,
                                      const void* state, int stride) {
  const int radius = model->materials[body].field_at[MPM_INITIAL_RADIUS];
  const double volume = mass * model->materials[body].volume_per_mass /
                        (radius ? row_get(model, state, radius * stride) : 1);
  return model->domain.dimension == 2 ? sqrt(volume) : cbrt(volume);
}

/* Along each axis, of the nodes before, at and after the nearest. */
static inline void spline_weights(int dimension, const double offset[3], double weights[3][3]) {
  for (int a = 0; a < 3; a++) {
    const double f = offset[a];
    weights[a][0] = 0.5 * (0.5 - f) * (0.5 - f);
    weights[a][1] = a < dimension ? 0.75 - f * f : 1;
    weights[a][2] = 0.5 * (0.5 + f) * (0.5 + f);
  }
}

/* Along an axis, of a place in cells from node 0. */
static inline int32_t node_nearest(double place) {
  return (int32_t)(place + 0.5);
}

static inline int64_t cell_key(int32_t velocity_field, const int32_t node[3]) {
  const int64_t row = (int64_t)2 * MPM_MAX_CELLS;
  return node[0] + row * (node[1] + row * (node[2] + row * velocity_field));
}

/* Sets the nearest node, and the offset from it. */
static inline void sample_locate(mpm_contact_sample* sample, int dimension, const double place[3]) {
  for (int a = 0; a < dimension; a++) {
    sample->node[a] = node_nearest(place[a]);
    sample->offset[a] = place[a] - sample->node[a];
  }
}

/* Of its centre, from a node. */
static inline double sample_along(const mpm_contact_sample* sample, const int32_t origin[3],
                                  const double direction[3]) {
  double sum = 0;
  for (int a = 0; a < 3; a++) {
    sum += (sample->node[a] - origin[a] + sample->position[a]) * direction[a];
  }
  return sum;
}

/* F's columns. `state` has its numbers `stride` apart. */
static inline void solid_axes(const mpm_model* model, const void* state, int stride,
                              double axes[3][3]) {
  const int dimension = model->domain.dimension;
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++) {
      const bool stored = a < dimension && b < dimension;
      axes[b][a] = (a == b) + (stored ? row_get(model, state, (a * dimension + b) * stride) : 0);
    }
  }
}

/* Returns a solid's particle's distance from its surface at time 0, and sets the present normal by
 * Nanson's formula. Both are 0 if it has no surface vector. */
static inline double solid_surface(const mpm_model* model, int32_t body, const void* state,
                                   int stride, double normal[3]) {
  const int at = model->materials[body].field_at[MPM_SURFACE_VECTOR];
  double surface[3] = {0, 0, 0};
  for (int a = 0; at && a < model->domain.dimension; a++) {
    surface[a] = row_get(model, state, (at + a) * stride);
  }
  normal[0] = normal[1] = normal[2] = 0;
  if (dot3(surface, surface) == 0) {
    return 0;
  }
  double axes[3][3];
  solid_axes(model, state, stride, axes);
  for (int a = 0; a < 3; a++) {
    double face[3];
    cross3(axes[(a + 1) % 3], axes[(a + 2) % 3], face);
    move3(normal, surface[a], face);
  }
  if (dot3(normal, normal) > 0) {
    normalize3(normal);
  }
  return length3(surface);
}

#endif
