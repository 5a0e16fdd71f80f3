/* A stage's life. */
#include "setup/setup.h"

#include "support/check.h"
#include "scene/key.h"
#include "support/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t mpm_stage_key(const mpm_scene* scene, double duration) {
  for (int32_t n = 0; n < scene->body_count && scene->def.cell_size == 0; n++) {
    if (scene->bodies[n].settings.source == SOURCE_STREAM) {
      return mpm_key_array(mpm_key_of_scene(scene), mpm_key_sum(&duration, 0, 1));
    }
  }
  return mpm_key_of_scene(scene);
}

static mpm_status blame_body(const mpm_stage* stage, int32_t n, mpm_status status,
                             mpm_error* error) {
  const mpm_scene_body* body = &stage->scene->bodies[n];
  return mpm_blame(body_kind(&body->settings), &body->name, status, error);
}

static mpm_status blame_collider(const mpm_stage* stage, int32_t n, mpm_status status,
                                 mpm_error* error) {
  return mpm_blame("Collider", &stage->colliders[n].name, status, error);
}

static mpm_status shape_body(mpm_stage* stage, int32_t n, mpm_error* error) {
  const mpm_scene_body* given = &stage->scene->bodies[n];
  stage->bodies[n].settings = given->settings;
  if (given->surface.point_count == 0) {
    return MPM_OK;
  }
  return mpm_shape_make(&given->surface, (int)stage->scene->def.dimension,
                        stage_is_emitter(stage, n) ? MPM_AS_BOUNDARY : MPM_AS_REGION,
                        &stage->memory, &stage->shapes[n], error);
}

static mpm_status shape_collider(mpm_stage* stage, int32_t n, mpm_error* error) {
  const mpm_scene_collider* given = &stage->scene->colliders[n];
  mpm_stage_collider* collider = &stage->colliders[n];
  MPM_TRY(mpm_shape_make(&given->surface, (int)stage->scene->def.dimension, MPM_AS_BOUNDARY,
                         &stage->memory, &collider->shape, error));
  collider->motion = given->motion;
  for (int a = 0; a < 3 && !given->has_pivot; a++) {
    collider->motion.pivot[a] = (collider->shape.low[a] + collider->shape.high[a]) / 2;
  }
  mpm_buffer* rows = &collider->arrays[COLLIDER_ROWS];
  const size_t bytes = given->motion.arrays[COLLIDER_ROWS].bytes;
  if (!mpm_buffer_allocate(&stage->memory, rows, bytes)) {
    return mpm_memory_failure(&stage->memory, error);
  }
  collider->motion.arrays[COLLIDER_ROWS].data =
      memcpy(rows->data, given->motion.arrays[COLLIDER_ROWS].data, bytes);
  collider->motion.arrays[COLLIDER_ROWS].bytes = rows->bytes;
  return MPM_OK;
}

void mpm_stage_rename(mpm_stage* stage, const mpm_scene* scene) {
  for (int32_t n = 0; n < stage->collider_count; n++) {
    mpm_stage_collider* collider = &stage->colliders[n];
    collider->name = scene->colliders[n].name;
    (void)snprintf(collider->columns[0], sizeof collider->columns[0], "Force %s",
                   scene->colliders[n].name.text);
    (void)snprintf(collider->columns[1], sizeof collider->columns[1], "Torque %s",
                   scene->colliders[n].name.text);
  }
}

static mpm_status number_particles(mpm_stage* stage, mpm_error* error) {
  stage->particle_count = 0;
  for (int32_t n = 0; n < stage->body_count; n++) {
    stage->bodies[n].first_id = stage->particle_count;
    stage->particle_count += stage_is_emitter(stage, n) ? 0 : stage->bodies[n].count;
  }
  if (stage->particle_count > MPM_MAX_PARTICLES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "The bodies have %lld particles between them, and the limit is %d. Raise "
                    "CellSize, or give fewer points.",
                    (long long)stage->particle_count, MPM_MAX_PARTICLES);
  }
  return MPM_OK;
}

mpm_status mpm_stage_begin(const mpm_scene* scene, double duration, size_t memory_limit,
                           int64_t threads, mpm_ranks* ranks, const fenv_t* host, mpm_stage** made,
                           mpm_error* error) {
  if (scene->body_count == 0) {
    return MPM_FAIL(error, MPM_INVALID, "The scene has no body or emitter. Add one.");
  }
  mpm_stage* stage = *made = calloc(1, sizeof *stage);
  if (!stage) {
    return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                    "The system refused an allocation of %.1f MiB of memory. Close other programs.",
                    sizeof *stage / MPM_MIB);
  }
  stage->key = mpm_stage_key(scene, duration);
  stage->ranks = ranks;
  stage->memory.limit = memory_limit;
  stage->scene = scene;
  stage->host = host;
  stage->threads = threads;
  stage->body_count = scene->body_count;
  stage->collider_count = scene->collider_count;
  mpm_stage_rename(stage, scene);
  for (int32_t n = 0; n < stage->body_count; n++) {
    MPM_TRY(blame_body(stage, n, shape_body(stage, n, error), error));
    MPM_TRY(stage_step(stage, error));
  }
  for (int32_t n = 0; n < stage->collider_count; n++) {
    MPM_TRY(blame_collider(stage, n, shape_collider(stage, n, error), error));
    MPM_TRY(stage_step(stage, error));
  }
  MPM_TRY(mpm_stage_lay_out(stage, duration, error));
  for (int32_t n = 0; n < stage->collider_count; n++) {
    MPM_TRY(blame_collider(stage, n, mpm_stage_anchor_collider(stage, n, error), error));
  }
  MPM_TRY(mpm_progress_check(error));
  return number_particles(stage, error);
}

static void free_shapes(mpm_stage* stage) {
  for (int32_t n = 0; n < stage->body_count; n++) {
    mpm_shape_free(&stage->shapes[n], &stage->memory);
  }
  for (int32_t n = 0; n < stage->collider_count; n++) {
    mpm_shape* shape = &stage->colliders[n].shape;
    mpm_buffer_free(&stage->memory, &shape->tree);
    mpm_buffer_free(&stage->memory, &shape->rim);
    mpm_buffer_free(&stage->memory, &shape->rim_tree);
  }
  stage->scene = NULL;
}

mpm_status mpm_stage_finish(mpm_stage* stage, mpm_error* error) {
  const int64_t threads = stage->threads;
  for (int32_t n = 0; n < stage->body_count; n++) {
    const int useful = mpm_useful_threads(threads, stage->bodies[n].count / stage->ranks->count);
    MPM_TRY(blame_body(stage, n, mpm_stage_fill(stage, n, useful, error), error));
    MPM_TRY(stage_step(stage, error));
    MPM_TRY(blame_body(stage, n, mpm_stage_trim(stage, n, useful, error), error));
    MPM_TRY(blame_body(stage, n, mpm_stage_sample_field(stage, n, error), error));
    MPM_TRY(mpm_stage_settle(stage, n, error));
    MPM_TRY(stage_step(stage, error));
  }
  for (int32_t n = 0; n < stage->collider_count; n++) {
    MPM_TRY(blame_collider(stage, n, mpm_stage_build_collider(stage, n, threads, error), error));
    MPM_TRY(stage_step(stage, error));
  }
  free_shapes(stage);
  return number_particles(stage, error);
}

void mpm_stage_destroy(mpm_stage* stage) {
  if (!stage) {
    return;
  }
  free_shapes(stage);
  for (mpm_stage_body* body = stage->bodies; body < stage->bodies + stage->body_count; body++) {
    mpm_buffer_free(&stage->memory, &body->places);
    mpm_buffer_free(&stage->memory, &body->indices);
    mpm_buffer_free(&stage->memory, &body->velocities);
    mpm_buffer_free(&stage->memory, &body->volumes);
  }
  for (int32_t n = 0; n < stage->collider_count; n++) {
    mpm_shape_free(&stage->colliders[n].shape, &stage->memory);
    for (int i = 0; i < COLLIDER_ARRAYS; i++) {
      mpm_buffer_free(&stage->memory, &stage->colliders[n].arrays[i]);
    }
  }
  free(stage);
}
