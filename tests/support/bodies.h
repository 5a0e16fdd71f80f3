/* Shorthand for the tests of contact between bodies. */
#ifndef MPM_TESTS_BODIES_H
#define MPM_TESTS_BODIES_H

#include "support/staging.h"

#include <math.h>
#include <stdlib.h>

static const stuff steel = {"Metal", 7850, 2.1e11, 0.3};
static const stuff water = {"Water", 1000, 0, 0};

static inline stuff rigid_of(double density) {
  return (stuff){"Rigid", density, 0, 0};
}

static inline void add_thrown(mpm_scene* scene, mpm_mesh surface, stuff made_of, double speed_x,
                              double speed_y, double friction) {
  mpm_body_def body = body_of(surface);
  body.velocity[0] = speed_x;
  body.velocity[1] = speed_y;
  body.friction = friction;
  add_made_of(scene, body, made_of);
}

static inline double mean_of(mpm_sim* sim, mpm_field field, int component, int body) {
  return spread_of(sim, field, component, body).mean;
}

static inline double between(uint64_t* state, double low, double high) {
  return low + (high - low) * (next_random(state) + 1) / 2;
}

/* Turned about the z axis through the origin, and then moved there. */
static inline mpm_mesh tilted(mpm_mesh mesh, double radians, double x, double y) {
  return moved(rotated(mesh, 2, radians), x, y, 0);
}

#endif
