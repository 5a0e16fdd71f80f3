/* Checking a body, and placing its particles. */
#include "core/check.h"
#include "core/defs.h"
#include "core/materials.h"
#include "core/scene.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdlib.h>

mpm_status mpm_check_box(const mpm_domain* domain, const char* origin_name, const double* origin,
                         const char* size_name, const double* size, mpm_error* error) {
  MPM_TRY(mpm_check_components(size_name, size, domain->dimension, MPM_LEAST_MAGNITUDE,
                               MPM_MAX_MAGNITUDE, error));
  const double tolerance = MPM_WALL_TOLERANCE * domain->cell_size;
  for (int a = 0; a < domain->dimension; a++) {
    const double lower = domain->lower[a];
    const double upper = domain_upper(domain, a);
    if (!(origin[a] >= lower - tolerance && origin[a] + size[a] <= upper + tolerance)) {
      return MPM_FAIL(error, MPM_INVALID,
                      "%s and %s must keep the block between the walls, from %.10g to %.10g along "
                      "%c, but it runs from %.10g to %.10g.",
                      origin_name, size_name, lower, upper, "xyz"[a], origin[a],
                      origin[a] + size[a]);
    }
  }
  return MPM_OK;
}

static mpm_status take_box(const mpm_domain* domain, const mpm_body_def* def, mpm_body* body,
                           mpm_error* error) {
  MPM_TRY(mpm_check_box(domain, "box_origin", def->box_origin, "box_size", def->box_size, error));
  for (int a = 0; a < domain->dimension; a++) {
    body->origin[a] = def->box_origin[a];
    body->size[a] = def->box_size[a];
  }
  body->random_seed = def->random_seed;
  return MPM_OK;
}

static mpm_status take_positions(const mpm_domain* domain, const mpm_body_def* def, mpm_body* body,
                                 mpm_error* error) {
  const double tolerance = MPM_WALL_TOLERANCE * domain->cell_size;
  for (int a = 0; a < domain->dimension; a++) {
    const double lower = domain->lower[a];
    const double upper = domain_upper(domain, a);
    double least = (double)INFINITY;
    double most = -least;
    for (int64_t i = 0; i < def->count; i++) {
      const double x = def->positions[3 * i + a];
      if (!(x >= lower - tolerance && x <= upper + tolerance)) {
        return MPM_FAIL(error, MPM_INVALID,
                        "Position %lld must be between the walls, from %.10g to %.10g along %c, "
                        "but is %.10g.",
                        (long long)i, lower, upper, "xyz"[a], x);
      }
      least = fmin(least, x);
      most = fmax(most, x);
    }
    body->origin[a] = least;
    body->size[a] = most - least;
  }
  return MPM_OK;
}

static mpm_status take_velocities(int dimension, const mpm_body_def* def, mpm_body* body,
                                  mpm_error* error) {
  static const double still[3] = {0};
  MPM_TRY(mpm_check_vector("Velocity", def->velocity, dimension, error));
  for (int64_t i = 0; i < (def->velocities ? def->count : 1); i++) {
    const double* own = def->velocities ? &def->velocities[3 * i] : still;
    MPM_TRY(mpm_check_vector("Each of the velocities", own, dimension, error));
    double speed = 0;
    for (int a = 0; a < (dimension == 2 ? 2 : 3); a++) {
      body->velocity[a] = def->velocity[a];
      speed = hypot(speed, def->velocity[a] + own[a]);
    }
    body->top_speed = fmax(body->top_speed, speed);
  }
  return MPM_OK;
}

static mpm_status take_mass(int dimension, const mpm_body_def* def, mpm_body* body,
                            mpm_error* error) {
  double volume = def->volume;
  if (volume == 0 && !def->positions) {
    volume = body->size[0] * body->size[1] * (dimension == 3 ? body->size[2] : 1);
  } else {
    MPM_TRY(mpm_check_range("The volume", volume, pow(MPM_LEAST_MAGNITUDE, dimension),
                            pow(MPM_MAX_MAGNITUDE, dimension), error));
  }
  body->particle_mass = body->material.parameters[MPM_DENSITY] * volume / (double)def->count;
  return MPM_OK;
}

static mpm_status add_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error) {
  const mpm_domain* domain = &scene->domain;
  if (scene->body_count == MPM_MAX_BODIES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT, "A scene holds at most %d bodies.", MPM_MAX_BODIES);
  }
  mpm_body body = {.first_id = scene->particle_count, .count = def->count};
  MPM_TRY(mpm_check_range("ParticleCount", (double)def->count, 1,
                          (double)(MPM_MAX_PARTICLES - scene->particle_count), error));
  MPM_TRY(mpm_material_make(def, &body.material, error));
  MPM_TRY(def->positions ? take_positions(domain, def, &body, error)
                         : take_box(domain, def, &body, error));
  MPM_TRY(take_velocities(domain->dimension, def, &body, error));
  MPM_TRY(take_mass(domain->dimension, def, &body, error));

  mpm_body_points points;
  MPM_TRY(mpm_points_copy(def->positions, def->count, domain->dimension, &points.positions, error));
  const mpm_status status =
      mpm_points_copy(def->velocities, def->count, domain->dimension, &points.velocities, error);
  if (status != MPM_OK) {
    free(points.positions);
    return status;
  }
  mpm_scene_append(scene, &body, points);
  return MPM_OK;
}

static mpm_status add_named_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error) {
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID, "The scene is NULL.");
  }
  MPM_IMPORT(mpm_body_def, given, def, error);
  const mpm_status status = add_body(scene, &given, error);
  if (status != MPM_OK && error && given.name) {
    const mpm_error cause = *error;
    mpm_error_write(error, "Body \"%.64s\": %.400s", given.name, cause.message);
  }
  return status;
}

mpm_status mpm_scene_add_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, add_named_body(scene, def, error));
}

int32_t mpm_scene_body_of(const mpm_scene* scene, int64_t id) {
  int32_t body = 0;
  while (id >= scene->bodies[body].first_id + scene->bodies[body].count) {
    body++;
  }
  return body;
}

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

/* The nth of a seed's numbers in [0, 1), without those before it. */
static double uniform(uint64_t seed, int64_t n) {
  return (double)(mix(mix(seed) + (uint64_t)(n + 1) * 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
}

void mpm_scene_seed(const mpm_scene* scene, int32_t body, int64_t id, double place[3],
                    double velocity[3]) {
  const mpm_body* shape = &scene->bodies[body];
  const mpm_body_points* points = &scene->points[body];
  const mpm_domain* domain = &scene->domain;
  for (int a = 0; a < 3; a++) {
    const int64_t n = 3 * (id - shape->first_id) + a;
    const double from_corner =
        points->positions
            ? points->positions[n] - domain->lower[a]
            : shape->origin[a] - domain->lower[a] + shape->size[a] * uniform(shape->random_seed, n);
    /* Far from the origin, rounding alone can put a body that is flush past the wall. */
    place[a] = fmin(fmax(from_corner / domain->cell_size, 0), domain->cells[a]);
    velocity[a] = shape->velocity[a] + (points->velocities ? points->velocities[n] : 0);
  }
}
