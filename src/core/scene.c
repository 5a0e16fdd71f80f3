/* A scene's life, and its box of walls. */
#include "core/scene.h"

#include "core/check.h"
#include "core/defs.h"
#include "support/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* FNV-1a. */
#define HASH_START 0xcbf29ce484222325U
static uint64_t hash_bytes(uint64_t hash, const void* bytes, size_t count) {
  for (size_t i = 0; bytes && i < count; i++) {
    hash = (hash ^ ((const unsigned char*)bytes)[i]) * 0x100000001b3U;
  }
  return hash;
}

static mpm_status refused(size_t bytes, mpm_error* error) {
  return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                  "The system refused an allocation: the scene needs %.1f MiB more memory.",
                  (double)bytes / MPM_MIB);
}

static mpm_status make_domain(const mpm_scene_def* def, mpm_domain* domain, mpm_error* error) {
  MPM_TRY(mpm_check_dimension(def->dimension, error));
  MPM_TRY(mpm_check_vector("The lower of Bounds", def->lower, def->dimension, error));
  MPM_TRY(mpm_check_vector("The upper of Bounds", def->upper, def->dimension, error));
  MPM_TRY(mpm_check_positive("CellSize", def->cell_size, error));
  MPM_TRY(mpm_check_vector("Gravity", def->gravity, def->dimension, error));
  *domain = (mpm_domain){.cell_size = def->cell_size, .dimension = (int32_t)def->dimension};
  for (int a = 0; a < def->dimension; a++) {
    const double cells =
        ceil((def->upper[a] - def->lower[a]) / def->cell_size - MPM_WALL_TOLERANCE);
    if (cells < 1 || cells > MPM_MAX_CELLS) {
      return MPM_FAIL(error, MPM_INVALID,
                      "Bounds must span from 1 to %d cells of CellSize %g along %c, but run from "
                      "%.10g to %.10g.",
                      MPM_MAX_CELLS, def->cell_size, "xyz"[a], def -> lower[a], def -> upper[a]);
    }
    domain->cells[a] = (int32_t)cells;
    domain->lower[a] = def->lower[a];
    domain->gravity[a] = def->gravity[a];
  }
  return MPM_OK;
}

static mpm_status create(const mpm_scene_def* def, mpm_scene** scene, mpm_error* error) {
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID, "There is nowhere to put the scene.");
  }
  *scene = NULL;
  MPM_IMPORT(mpm_scene_def, given, def, error);
  mpm_domain domain;
  MPM_TRY(make_domain(&given, &domain, error));
  *scene = calloc(1, sizeof **scene);
  if (!*scene) {
    return refused(sizeof **scene, error);
  }
  (*scene)->domain = domain;
  (*scene)->hash = hash_bytes(HASH_START, &domain, sizeof domain);
  return MPM_OK;
}

mpm_status mpm_scene_create(const mpm_scene_def* def, mpm_scene** scene, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, create(def, scene, error));
}

void mpm_scene_destroy(mpm_scene* scene) {
  for (int32_t body = 0; scene && body < scene->body_count; body++) {
    free(scene->points[body].positions);
    free(scene->points[body].velocities);
  }
  free(scene);
}

static size_t points_bytes(int64_t count) {
  return (size_t)count * 3 * sizeof(double);
}

mpm_status mpm_points_copy(const double* points, int64_t count, int dimension, double** copy,
                           mpm_error* error) {
  *copy = NULL;
  if (!points) {
    return MPM_OK;
  }
  *copy = malloc(points_bytes(count));
  if (!*copy) {
    return refused(points_bytes(count), error);
  }
  for (int64_t i = 0; i < 3 * count; i++) {
    (*copy)[i] = i % 3 < dimension ? points[i] : 0;
  }
  return MPM_OK;
}

void mpm_scene_append(mpm_scene* scene, const mpm_body* body, mpm_body_points points) {
  scene->bodies[scene->body_count] = *body;
  scene->points[scene->body_count] = points;
  scene->body_count++;
  scene->particle_count += body->count;
  scene->hash = hash_bytes(scene->hash, body, sizeof *body);
  scene->hash = hash_bytes(scene->hash, points.positions, points_bytes(body->count));
  scene->hash = hash_bytes(scene->hash, points.velocities, points_bytes(body->count));
}

mpm_status mpm_scene_copy(const mpm_scene* scene, mpm_scene** copy, mpm_error* error) {
  mpm_scene* made = malloc(sizeof *made);
  if (!made) {
    return refused(sizeof *made, error);
  }
  *made = *scene;
  memset(made->points, 0, sizeof made->points);
  mpm_status status = MPM_OK;
  for (int32_t body = 0; body < scene->body_count && status == MPM_OK; body++) {
    const int64_t count = scene->bodies[body].count;
    const mpm_body_points* from = &scene->points[body];
    status = mpm_points_copy(from->positions, count, 3, &made->points[body].positions, error);
    if (status == MPM_OK) {
      status = mpm_points_copy(from->velocities, count, 3, &made->points[body].velocities, error);
    }
  }
  if (status != MPM_OK) {
    mpm_scene_destroy(made);
    return status;
  }
  *copy = made;
  return MPM_OK;
}
