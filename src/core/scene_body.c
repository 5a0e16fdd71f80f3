/* Checking a body or an emitter, and adding it to a scene. */
#include "core/check.h"
#include "core/defs.h"
#include "core/key.h"
#include "core/materials.h"
#include "core/scene.h"
#include "geometry/shape.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdio.h>

static mpm_status check_volume(const char* name, double volume, int64_t dimension,
                               mpm_error* error) {
  return mpm_check_range(name, volume, pow(MPM_LEAST_MAGNITUDE, (double)dimension),
                         pow(MPM_MAX_MAGNITUDE, (double)dimension), error);
}

static mpm_status check_point(const mpm_body_def* def, int64_t i, int64_t dimension,
                              mpm_error* error) {
  MPM_TRY(mpm_check_vector("Position", &def->positions[3 * i], dimension, error));
  if (def->velocities) {
    MPM_TRY(mpm_check_vector("Velocity", &def->velocities[3 * i], dimension, error));
  }
  return def->volumes ? check_volume("Volume", def->volumes[i], dimension, error) : MPM_OK;
}

static mpm_status take_points(const mpm_body_def* def, int64_t dimension, mpm_scene_body* body,
                              mpm_error* error) {
  for (int64_t i = 0; i < def->count; i++) {
    mpm_error cause;
    if (check_point(def, i, dimension, &cause) != MPM_OK) {
      return MPM_FAIL(error, MPM_INVALID, "At point %lld, %s", (long long)i, cause.message);
    }
  }
  for (int a = 0; a < dimension; a++) {
    double least = (double)INFINITY;
    double most = -least;
    for (int64_t i = 0; i < def->count; i++) {
      least = fmin(least, def->positions[3 * i + a]);
      most = fmax(most, def->positions[3 * i + a]);
    }
    body->settings.origin[a] = least;
    body->settings.size[a] = most - least;
  }
  body->positions = def->positions;
  body->velocities = def->velocities;
  body->volumes = def->volumes;
  return MPM_OK;
}

static mpm_status take_box(const mpm_body_def* def, int64_t dimension, mpm_body_settings* settings,
                           mpm_error* error) {
  MPM_TRY(mpm_take_vector("box_origin", def->box_origin, dimension, settings->origin, error));
  MPM_TRY(mpm_take_vector("box_size", def->box_size, dimension, settings->size, error));
  MPM_TRY(mpm_check_components("box_size", def->box_size, dimension, MPM_LEAST_MAGNITUDE,
                               MPM_MAX_MAGNITUDE, error));
  if (settings->volume == 0) {
    settings->volume =
        settings->size[0] * settings->size[1] * (dimension == 3 ? settings->size[2] : 1);
  }
  return MPM_OK;
}

static mpm_status take_body(const mpm_body_def* def, int64_t dimension, mpm_scene_body* body,
                            mpm_error* error) {
  mpm_body_settings* settings = &body->settings;
  MPM_TRY(mpm_material_make(def->material, def->parameters, def->parameter_count,
                            &settings->material, error));
  MPM_TRY(mpm_take_vector("Velocity", def->velocity, dimension, settings->velocity, error));
  MPM_TRY(mpm_take_spin(def->angular_velocity, dimension, settings->angular_velocity, error));
  settings->random_seed = def->random_seed;
  if (def->surface.point_count != 0) {
    settings->source = SOURCE_SURFACE;
    body->surface = def->surface;
    return mpm_mesh_check(&def->surface, (int)dimension, error);
  }
  if (def->count == 0) {
    return MPM_FAIL(error, MPM_INVALID, "It is empty. Give it a surface to fill, or some points.");
  }
  MPM_TRY(mpm_check_range("ParticleCount", (double)def->count, 1, MPM_MAX_PARTICLES, error));
  MPM_TRY(def->volume == 0 ? MPM_OK : check_volume("The volume", def->volume, dimension, error));
  settings->count = def->count;
  settings->volume = def->volume;
  settings->source = def->positions ? SOURCE_POINTS : SOURCE_BOX;
  return def->positions ? take_points(def, dimension, body, error)
                        : take_box(def, dimension, settings, error);
}

static mpm_status take_emitter(const mpm_emitter_def* def, int64_t dimension, mpm_scene_body* body,
                               mpm_error* error) {
  mpm_body_settings* settings = &body->settings;
  MPM_TRY(mpm_material_make(def->material, def->parameters, def->parameter_count,
                            &settings->material, error));
  MPM_TRY(mpm_take_vector("Velocity", def->velocity, dimension, settings->velocity, error));
  if (mpm_length(settings->velocity) < MPM_LEAST_MAGNITUDE) {
    return MPM_FAIL(error, MPM_INVALID, "Velocity is 0%s, so nothing would flow. Give it one.",
                    dimension == 2 ? " along x and y" : "");
  }
  MPM_TRY(mpm_check_range("StartTime", def->start_time, 0, MPM_MAX_MAGNITUDE, error));
  if (def->stop_time != 0 && !(def->stop_time > def->start_time)) {
    return MPM_FAIL(error, MPM_INVALID,
                    "StopTime must be 0, for never, or after StartTime, %.10g, but is %.10g.",
                    def->start_time, def->stop_time);
  }
  settings->start_time = def->start_time;
  settings->stop_time = def->stop_time == 0 ? (double)INFINITY : def->stop_time;
  body->surface = def->surface;
  return mpm_mesh_check(&def->surface, (int)dimension, error);
}

static mpm_status begin_body(const mpm_scene* scene, const char* name, mpm_scene_body* body,
                             mpm_error* error) {
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID, "The scene is NULL. Create one first.");
  }
  if (scene->body_count == MPM_MAX_BODIES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "A scene holds at most %d bodies and emitters. Join those of one material.",
                    MPM_MAX_BODIES);
  }
  return mpm_name_make(name, body_kind(&body->settings), scene->body_count + 1, &body->name, error);
}

static mpm_status append(mpm_scene* scene, mpm_scene_body* body, mpm_error* error) {
  const size_t bytes = (size_t)body->settings.count * sizeof(double);
  const mpm_array arrays[] = {MPM_MESH_ARRAYS(body->surface),
                              {&body->positions, 3 * bytes},
                              {&body->velocities, 3 * bytes},
                              {&body->volumes, bytes}};
  MPM_TRY(mpm_scene_keep(scene, arrays, sizeof arrays / sizeof *arrays, &body->storage, error));
  scene->hash = mpm_key_body(scene->hash, &body->settings);
  scene->bodies[scene->body_count++] = *body;
  return MPM_OK;
}

static mpm_status add_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error) {
  MPM_IMPORT(mpm_body_def, given, def, error);
  mpm_scene_body body = {0};
  MPM_TRY(begin_body(scene, given.name, &body, error));
  const mpm_status status = take_body(&given, scene->def.dimension, &body, error);
  /* The preset's one body has no name, and its messages need none. */
  MPM_TRY(given.name ? mpm_blame("Body", &body.name, status, error) : status);
  return append(scene, &body, error);
}

static mpm_status add_emitter(mpm_scene* scene, const mpm_emitter_def* def, mpm_error* error) {
  MPM_IMPORT(mpm_emitter_def, given, def, error);
  mpm_scene_body body = {.settings.source = SOURCE_STREAM};
  MPM_TRY(begin_body(scene, given.name, &body, error));
  const mpm_status status = take_emitter(&given, scene->def.dimension, &body, error);
  MPM_TRY(mpm_blame("Emitter", &body.name, status, error));
  return append(scene, &body, error);
}

mpm_status mpm_scene_add_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, add_body(scene, def, error));
}

mpm_status mpm_scene_add_emitter(mpm_scene* scene, const mpm_emitter_def* def, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, add_emitter(scene, def, error));
}
