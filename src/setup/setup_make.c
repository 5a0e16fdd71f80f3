/* A setup's life. */
#include "setup/setup.h"

#include "scene/key.h"
#include "setup/groundwater.h"
#include "setup/sides.h"
#include "support/check.h"
#include "support/threads.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t mpm_setup_key(const mpm_scene* scene, const mpm_run_def* run) {
  const uint64_t key = key_with(mpm_key_of_scene(scene), run->method);
  for (int32_t n = 0; n < scene->body_count && scene->def.cell_size == 0; n++) {
    if (scene->bodies[n].settings.source == SOURCE_STREAM) {
      return key_with(key, key_sum(&run->duration, 0, 1));
    }
  }
  return key;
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
  return setup_keep_rows(setup, &collider->arrays[COLLIDER_ROWS], &collider->motion, error);
}

void mpm_setup_rename(mpm_setup* setup, const mpm_scene* scene) {
  for (int32_t n = 0; n < setup->collider_count; n++) {
    setup->colliders[n].name = scene->colliders[n].name;
  }
  for (int32_t n = 0; n < scene->grip_count; n++) {
    setup->grip_names[n] = scene->grips[n].part.name;
  }
}

static void set_first_ids(mpm_setup* setup) {
  setup->particle_count = 0;
  for (int32_t n = 0; n < setup->body_count; n++) {
    setup->bodies[n].first_id = setup->particle_count;
    setup->particle_count += setup_is_emitter(setup, n) ? 0 : setup->bodies[n].count;
  }
}

static mpm_status number_particles(mpm_setup* setup, mpm_error* error) {
  set_first_ids(setup);
  if (setup->particle_count > MPM_MAX_PARTICLES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "The bodies have %lld particles between them, and the limit is %d. Raise "
                    "CellSize, or give fewer points.",
                    (long long)setup->particle_count, MPM_MAX_PARTICLES);
  }
  return MPM_OK;
}

mpm_status mpm_setup_begin(const mpm_scene* scene, const mpm_run_def* run, size_t memory_limit,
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
  setup->key = mpm_setup_key(scene, run);
  setup->method = run->method;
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
  MPM_TRY(mpm_setup_choose_grid(setup, run->duration, error));
  for (int32_t n = 0; n < setup->collider_count; n++) {
    MPM_TRY(blame_collider(setup, n, mpm_setup_anchor_repeated(setup, n, error), error));
  }
  MPM_TRY(mpm_setup_water_table(setup, error));
  MPM_TRY(mpm_setup_begin_regions(setup, error));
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
  for (int32_t n = 0; n < setup->regions.count; n++) {
    mpm_shape_free(&setup->region_shapes[n], &setup->memory);
  }
  setup->scene = NULL;
}

static void swap_extents(mpm_setup* setup) {
  for (int a = 0; a < 3; a++) {
    const double kept = setup->domain.extent[a];
    setup->domain.extent[a] = setup->other_extent[a];
    setup->other_extent[a] = kept;
  }
}

static void swap_bodies(mpm_setup* setup, int32_t n) {
  const mpm_setup_body kept = setup->bodies[n];
  setup->bodies[n] = setup->other_bodies[n];
  setup->other_bodies[n] = kept;
  setup->bodies[n].settings = kept.settings;
  setup->bodies[n].chosen_stiffness = kept.chosen_stiffness;
}

void mpm_setup_stand_walls(mpm_setup* setup, bool on_whole_cells) {
  if (setup->on_whole_cells != on_whole_cells) {
    setup->on_whole_cells = on_whole_cells;
    swap_extents(setup);
    for (int32_t n = 0; n < setup->body_count; n++) {
      if (setup->other_bodies[n].count > 0) {
        swap_bodies(setup, n);
      }
    }
    set_first_ids(setup);
  }
}

static mpm_status seed_body(mpm_setup* setup, int32_t n, int threads, mpm_error* error) {
  MPM_TRY(blame_body(setup, n, mpm_setup_fill(setup, n, threads, error), error));
  MPM_TRY(mpm_ranks_agree(setup->ranks, error));
  MPM_TRY(blame_body(setup, n, mpm_setup_trim(setup, n, threads, error), error));
  MPM_TRY(blame_body(setup, n, mpm_setup_sample_field(setup, n, error), error));
  return mpm_setup_settle(setup, n, error);
}

/* By more than single precision makes one that is flush. */
static bool reaches_past_bounds(const mpm_setup* setup, int32_t n) {
  const mpm_box own = mpm_setup_body_box(setup, n);
  bool past = false;
  for (int a = 0; a < 3; a++) {
    const double wall = domain_upper(&setup->domain, a);
    past |= setup->other_extent[a] > setup->domain.extent[a] &&
            own.high[a] > wall + FLT_EPSILON * fabs(wall);
  }
  return past;
}

/* Before it is seeded between Bounds. Its warnings are not of this run. */
static mpm_status seed_between_whole_cells(mpm_setup* setup, int32_t n, int threads,
                                           mpm_error* error) {
  mpm_setup_body* other = &setup->other_bodies[n];
  const mpm_buffer* volumes = &setup->bodies[n].volumes;
  *other = setup->bodies[n];
  other->volumes = (mpm_buffer){0};
  if (volumes->data) {
    if (!mpm_buffer_allocate(&setup->memory, &other->volumes, volumes->bytes)) {
      return mpm_memory_failure(&setup->memory, error);
    }
    memcpy(other->volumes.data, volumes->data, volumes->bytes);
  }
  const int warned = setup->warnings.count;
  swap_extents(setup);
  const mpm_status status = seed_body(setup, n, threads, error);
  swap_extents(setup);
  swap_bodies(setup, n);
  setup->warnings.count = warned;
  return status;
}

mpm_status mpm_setup_finish(mpm_setup* setup, mpm_error* error) {
  const int64_t threads = setup->threads;
  for (int32_t n = 0; n < setup->body_count; n++) {
    const int useful = mpm_useful_threads(threads, setup->bodies[n].count / setup->ranks->count);
    MPM_TRY(reaches_past_bounds(setup, n) ? seed_between_whole_cells(setup, n, useful, error)
                                          : MPM_OK);
    MPM_TRY(seed_body(setup, n, useful, error));
    MPM_TRY(setup_step(setup, error));
    MPM_TRY(mpm_setup_cut_cells(setup, n, useful, error));
    MPM_TRY(mpm_setup_find_surface(setup, n, useful, error));
    MPM_TRY(setup_step(setup, error));
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    MPM_TRY(blame_collider(setup, n, mpm_setup_build_repeated(setup, n, threads, error), error));
    MPM_TRY(setup_step(setup, error));
  }
  MPM_TRY(mpm_setup_finish_regions(setup, error));
  MPM_TRY(mpm_setup_side_seeds(setup, error));
  /* Again, now that the speeds of all the particles are known. */
  mpm_setup_choose_stiffness(setup);
  free_shapes(setup);
  return number_particles(setup, error);
}

static void free_body(mpm_memory* memory, mpm_setup_body* body) {
  mpm_buffer_free(memory, &body->places);
  mpm_buffer_free(memory, &body->indices);
  mpm_buffer_free(memory, &body->velocities);
  mpm_buffer_free(memory, &body->volumes);
  mpm_buffer_free(memory, &body->cut_cells);
  mpm_buffer_free(memory, &body->surface_vectors);
}

void mpm_setup_destroy(mpm_setup* setup) {
  if (!setup) {
    return;
  }
  free_shapes(setup);
  for (int32_t n = 0; n < setup->body_count; n++) {
    free_body(&setup->memory, &setup->bodies[n]);
    free_body(&setup->memory, &setup->other_bodies[n]);
  }
  for (int32_t n = 0; n < setup->collider_count; n++) {
    mpm_shape_free(&setup->colliders[n].shape, &setup->memory);
    for (int i = 0; i < COLLIDER_ARRAYS; i++) {
      mpm_buffer_free(&setup->memory, &setup->colliders[n].arrays[i]);
    }
  }
  for (int32_t n = 0; n < setup->regions.count; n++) {
    mpm_buffer_free(&setup->memory, &setup->region_rows[n]);
  }
  mpm_buffer_free(&setup->memory, &setup->table_columns);
  mpm_buffer_free(&setup->memory, &setup->sides.rows);
  list_free(&setup->sides.seeds, &setup->memory);
  list_free(&setup->regions.members, &setup->memory);
  free(setup);
}
