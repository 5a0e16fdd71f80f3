/* The falling block, a preset scene. */
#include "api/defs.h"
#include "scene/scene.h"
#include "support/arithmetic.h"
#include "support/check.h"

#include <string.h>

enum { MIN_RESOLUTION = 8, CELLS_BELOW_WALL = 2, CELLS_ABOVE_WALL = 3 };

static mpm_status create_box(const mpm_block_def* block, mpm_scene** scene, mpm_error* error) {
  MPM_TRY(mpm_check_range("GridResolution", (double)block->grid_resolution, MIN_RESOLUTION,
                          MPM_MAX_CELLS, error));
  mpm_scene_def box;
  mpm_scene_def_init(&box, sizeof box);
  box.dimension = block->dimension;
  box.cell_size = 1 / (double)block->grid_resolution;
  for (int a = 0; a < 3; a++) {
    box.lower[a] = CELLS_BELOW_WALL * box.cell_size;
    box.upper[a] = 1 - CELLS_ABOVE_WALL * box.cell_size;
    box.gravity[a] = block->gravity[a];
  }
  return mpm_scene_create(&box, scene, error);
}

static mpm_status add_fluid(const mpm_block_def* block, mpm_scene* scene, mpm_error* error) {
  mpm_domain domain;
  MPM_TRY(mpm_domain_make(&scene->def, &domain, error));
  MPM_TRY(
      mpm_check_range("ParticleCount", (double)block->particle_count, 1, MPM_MAX_PARTICLES, error));
  MPM_TRY(mpm_check_box(&domain, "BlockOrigin", block->block_origin, "BlockSize", block->block_size,
                        error));
  const mpm_parameter parameters[] = {{"Density", 1}, {"Stiffness", block->stiffness}};
  mpm_body_def body;
  mpm_body_def_init(&body, sizeof body);
  body.material = "Fluid";
  body.parameters = parameters;
  body.parameter_count = sizeof parameters / sizeof parameters[0];
  body.count = block->particle_count;
  body.random_seed = block->random_seed;
  memcpy(body.box_origin, block->block_origin, sizeof body.box_origin);
  memcpy(body.box_size, block->block_size, sizeof body.box_size);
  memcpy(body.velocity, block->velocity, sizeof body.velocity);
  return mpm_scene_add_body(scene, &body, error);
}

static mpm_status create_block(const mpm_block_def* def, mpm_scene** scene, mpm_error* error) {
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID,
                    "There is nowhere to put the scene. Pass a pointer to a handle.");
  }
  *scene = NULL;
  MPM_IMPORT(mpm_block_def, block, def, error);
  MPM_TRY(create_box(&block, scene, error));
  const mpm_status status = add_fluid(&block, *scene, error);
  if (status != MPM_OK) {
    mpm_scene_destroy(*scene);
    *scene = NULL;
  }
  return status;
}

mpm_status mpm_scene_create_block(const mpm_block_def* def, mpm_scene** scene, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, create_block(def, scene, error));
}
