/* A setup's life. */
#include "setup/setup.h"

#include "scene/key.h"
#include "support/check.h"
#include "support/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t mpm_setup_key(const mpm_scene* scene, double duration) {
  for (int32_t n = 0; n < scene->body_count && scene->def.cell_size == 0; n++) {
    if (scene->bodies[n].settings.source == SOURCE_STREAM) {
      return key_with(mpm_key_of_scene(scene), key_sum(&duration, 0, 1));
    }
  }
  return mpm_key_of_scene(scene);
}

static mpm_status blame_body(const mpm_setup* setup, int32_t n, mpm_status status,
                             mpm_error* error) {
  const mpm_scene_body* body = &setup->scene->bodies[n];
  return mpm_blame(body_kind(&body->settings), &body->name, status, error);
}

static mpm_status blame_collider(const mpm_setup* setup, int32_t n, mpm_status status,
                                 mpm_error* error) {
  return mpm_blame("Collider", &setup->colliders[n].name, status, error);
}

static mpm_status shape_body(mpm_setup* setup, int32_t n, mpm_error* error) {
  const mpm_scene_body* given = &setup->scene->bodies[n];
  setup->bodies[n].settings = given->settings;
  if (given->surface.point_count == 0) {
    return MPM_OK;
  }
  return mpm_shape_make(&given->surface, (int)setup->scene->def.dimension,
                        setup_is_emitter(setup, n) ? MPM_AS_BOUNDARY : MPM_AS_REGION,
                        &setup->memory, &setup->shapes[n], error);
}

static mpm_status shape_collider(mpm_setup* setup, int32_t n, mpm_error* error) {
  const mpm_scene_collider* given = &setup->scene->colliders[n];
  mpm_setup_collider* collider = &setup->colliders[n];
  MPM_TRY(mpm_shape_make(&given->surface, (int)setup->scene->def.dimension, MPM_AS_BOUNDARY,
                         &setup->memory, &collider->shape, error));
  collider->motion = given->motion;
  for (int a = 0; a < 3 && !given->has_pivot; a++) {
    collider->motion.pivot[a] = (collider->shape.low[a] + collider->shape.high[a]) / 2;
  }
  mpm_buffer* rows = &collider->arrays[COLLIDER_ROWS];
  const size_t bytes = given->motion.arrays[COLLIDER_ROWS].bytes;
  if (!mpm_buffer_allocate(&setup->memory, rows, bytes)) {
    return mpm_memory_failure(&setup->memory, error);
  }
  collider->motion.arrays[COLLIDER_ROWS].data =
      memcpy(rows->data, given->motion.arrays[COLLIDER_ROWS].data, bytes);
  collider->motion.arrays[COLLIDER_ROWS].bytes = rows->bytes;
  return MPM_OK;
}

void mpm_setup_rename(mpm_setup* setup, const mpm_scene* scene) {
  for (int32_t n = 0; n < setup->collider_count; n++) {
    mpm_setup_collider* collider = &setup->colliders[n];
    collider->name = scene->colliders[n].name;
    (void)snprintf(collider->columns[0], sizeof collider->columns[0], "Force %s",
                   scene->colliders[n].name.text);
    (void)snprintf(collider->columns[1], sizeof collider->columns[1], "Torque %s",
                   scene->colliders[n].name.text);
  }
}

static mpm_status number_particles(mpm_setup* setup, mpm_error* error) {
  setup->particle_count = 0;
  for (int32_t n = 0; n < setup->body_count; n++) {
    setup->bodies[n].first_id = setup->particle_count;
    setup->particle_count += setup_is_emitter(setup, n) ? 0 : setup->bodies[n].count;
  }
  if (setup->particle_count > MPM_MAX_PARTICLES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "The bodies have %lld particles between them, and the limit is %d. Raise "
                    "CellSize, or give fewer points.",
                    (long long)setup->particle_count, MPM_MAX_PARTICLES);
  }
  return MPM_OK;
}

mpm_status mpm_setup_begin(const mpm_scene* scene, double duration, size_t memory_limit,
                           int64_t threads, mpm_ranks* ranks, const fenv_t* host, mpm_setup** made,
                           mpm_error* error) {
  if (scene->body_count == 0) {
    return MPM_FAIL(error, MPM_INVALID, "The scene has no body or emitter. Add one.");
  }
  mpm_setup* setup = *made = calloc(1, sizeof *setup);
  if (!setup) {
    return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                    "The system refused an allocation of %.1f MiB of memory. Close other programs.",
                    sizeof *setup / MPM_MIB);
  }
  setup->key = mpm_setup_key(scene, duration);
  setup->ranks = ranks;
  setup->memory.limit = memory_limit;
  setup->scene = scene;
  setup->host = host;
  setup->threads = threads;
  setup->body_count = scene->body_count;
  setup->collider_count = scene->collider_count;
  mpm_setup_rename(setup, scene);
  for (int32_t n = 0; n < setup->body_count; n++) {
    MPM_TRY(blame_body(setup, n, shape_body(setup, n, error), error));
    MPM_TRY(setup_step(setup, error));
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    MPM_TRY(blame_collider(setup, n, shape_collider(setup, n, error), error));
    MPM_TRY(setup_step(setup, error));
  }
  MPM_TRY(mpm_setup_choose_grid(setup, duration, error));
  for (int32_t n = 0; n < setup->collider_count; n++) {
    MPM_TRY(blame_collider(setup, n, mpm_setup_anchor_collider(setup, n, error), error));
  }
  mpm_setup_choose_stiffness(setup);
  MPM_TRY(mpm_progress_check(error));
  return number_particles(setup, error);
}

static void free_shapes(mpm_setup* setup) {
  for (int32_t n = 0; n < setup->body_count; n++) {
    mpm_shape_free(&setup->shapes[n], &setup->memory);
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    mpm_shape* shape = &setup->colliders[n].shape;
    mpm_buffer_free(&setup->memory, &shape->tree);
    mpm_buffer_free(&setup->memory, &shape->rim);
    mpm_buffer_free(&setup->memory, &shape->rim_tree);
  }
  setup->scene = NULL;
}

mpm_status mpm_setup_finish(mpm_setup* setup, mpm_error* error) {
  const int64_t threads = setup->threads;
  for (int32_t n = 0; n < setup->body_count; n++) {
    const int useful = mpm_useful_threads(threads, setup->bodies[n].count / setup->ranks->count);
    MPM_TRY(blame_body(setup, n, mpm_setup_fill(setup, n, useful, error), error));
    MPM_TRY(setup_step(setup, error));
    MPM_TRY(blame_body(setup, n, mpm_setup_trim(setup, n, useful, error), error));
    MPM_TRY(blame_body(setup, n, mpm_setup_sample_field(setup, n, error), error));
    MPM_TRY(mpm_setup_settle(setup, n, error));
    MPM_TRY(setup_step(setup, error));
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    MPM_TRY(blame_collider(setup, n, mpm_setup_build_collider(setup, n, threads, error), error));
    MPM_TRY(setup_step(setup, error));
  }
  /* Again, now that the speeds of all the particles are known. */
  mpm_setup_choose_stiffness(setup);
  free_shapes(setup);
  return number_particles(setup, error);
}

void mpm_setup_destroy(mpm_setup* setup) {
  if (!setup) {
    return;
  }
  free_shapes(setup);
  for (mpm_setup_body* body = setup->bodies; body < setup->bodies + setup->body_count; body++) {
    mpm_buffer_free(&setup->memory, &body->places);
    mpm_buffer_free(&setup->memory, &body->indices);
    mpm_buffer_free(&setup->memory, &body->velocities);
    mpm_buffer_free(&setup->memory, &body->volumes);
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    mpm_shape_free(&setup->colliders[n].shape, &setup->memory);
    for (int i = 0; i < COLLIDER_ARRAYS; i++) {
      mpm_buffer_free(&setup->memory, &setup->colliders[n].arrays[i]);
    }
  }
  free(setup);
}
