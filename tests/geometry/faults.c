/* Bad meshes and want of memory are errors that say why, and leave nothing behind. */
#include "geometry/checks.h"

static int refusal = -1; /* counts down to the allocation that fails */

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void* __real_aligned_alloc(size_t alignment, size_t bytes);

void* __wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return refusal-- == 0 ? NULL : __real_aligned_alloc(alignment, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static void check_refused(mpm_mesh mesh, int dimension, const char* words) {
  mpm_error error;
  mpm_shape shape = {0};
  mpm_status status = mpm_mesh_check(&mesh, dimension, &error);
  if (status == MPM_OK) {
    status = mpm_shape_make(&mesh, dimension, MPM_AS_REGION, &test_memory, &shape, &error);
  }
  CHECK_FAILURE(status, MPM_INVALID, &error, words);
  CHECK(shape.count == 0 && test_memory.used == 0);
}

static void a_bad_mesh_is_refused_with_the_cause(setup given) {
  (void)given;
  const double points[] = {0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, (double)NAN, 0, 0, 0, 1e20};
  check_refused((mpm_mesh){0}, 3, "empty");
  check_refused((mpm_mesh){NULL, 3, NULL, 0, NULL, 0}, 3, "3 points, but their array is NULL");
  check_refused((mpm_mesh){points, 3, NULL, -1, NULL, 0}, 3, "triangles must not be negative");
  check_refused((mpm_mesh){points, 3, NULL, 0, NULL, 1}, 2, "1 segments, but their array is NULL");
  check_refused((mpm_mesh){points, 3, NULL, 0, NULL, 0}, 2, "no faces or lines");
  check_refused((mpm_mesh){points, 3, NULL, 0, (int64_t[]){0, 1}, 1}, 3, "set Dimension to 2");
  check_refused((mpm_mesh){points, 3, NULL, 0, (int64_t[]){0, -1}, 1}, 2,
                "segment 0 uses point -1");
  const struct {
    int64_t corners[3];
    int dimension;
    const char* words;
  } triangles[] = {{{0, 1, 6}, 3, "triangle 0 uses point 6"},
                   {{0, 1, 4}, 2, "point 4 has y = nan"},
                   {{0, 1, 5}, 3, "point 5 has z = 1e+20"},
                   {{0, 1, 3}, 3, "None of its faces has any area"},
                   {{1, 1, 1}, 3, "None of its faces has any area"},
                   {{0, 1, 2}, 2, "Turn it into the x-y plane"}};
  for (int n = 0; n < 6; n++) {
    check_refused((mpm_mesh){points, 6, triangles[n].corners, 1, NULL, 0}, triangles[n].dimension,
                  triangles[n].words);
  }
}

static void a_fill_that_is_too_large_is_refused_at_once(setup given) {
  (void)given;
  const mpm_shape cube = solid_of(box_mesh(1, 1, 1));
  mpm_memory memory = {.limit = 1 << 20};
  mpm_filling filling;
  mpm_error error;
  const double spacings[] = {5e-4, 1e-15, 0.01};
  const char* words[] = {"about 8e+09 particles", "Raise CellSize", "MemoryLimit allows 1 MiB"};
  for (int n = 0; n < 3; n++) {
    CHECK_FAILURE(
        mpm_fill_inside(&cube, NULL, spacings[n], 0, MPM_WHOLE, 1, &memory, &filling, &error),
        MPM_OVER_LIMIT, &error, words[n]);
  }
  CHECK_FAILURE(mpm_fill_face(&cube, NULL, XYZ(1, 0, 0), 1e-6, &memory, &filling, &error),
                MPM_OVER_LIMIT, &error, "about 1e+12 particles");
  CHECK(memory.peak == 0 && filling.count == 0);
  free_shape(cube);
}

typedef enum { SOLID, REGION, BOUNDARY, CLOUD, INSIDE, FACE, JOBS } job;

static mpm_status attempt(job which, const mpm_mesh* mesh, const mpm_shape* cube,
                          mpm_memory* memory, mpm_error* error) {
  mpm_shape shape = {0};
  mpm_filling filling = {0};
  const mpm_status status =
      which == INSIDE ? mpm_fill_inside(cube, NULL, 0.1, 0, MPM_WHOLE, 1, memory, &filling, error)
      : which == FACE ? mpm_fill_face(cube, NULL, XYZ(1, 0, 0), 0.05, memory, &filling, error)
      : which == CLOUD
          ? mpm_shape_of_points(mesh->points, mesh->point_count, 3, memory, &shape, error)
          : mpm_shape_make(mesh, which == SOLID ? 3 : 2,
                           which == REGION ? MPM_AS_REGION : MPM_AS_BOUNDARY, memory, &shape,
                           error);
  CHECK(status == MPM_OK || (memory->used == 0 && shape.count == 0 && filling.count == 0));
  mpm_shape_free(&shape, memory);
  mpm_buffer_free(memory, &filling.points);
  CHECK(memory->used == 0);
  return status;
}

static void any_allocation_may_fail(setup given) {
  (void)given;
  const mpm_mesh touching = joined(box_mesh(1, 1, 1), moved(box_mesh(1, 1, 1), 1, 0, 0));
  const mpm_mesh mesh = joined(touching, flipped(holed(sphere_mesh(0.7, 64), 20, 20), 0, 1));
  const mpm_shape cube = solid_of(box_mesh(1, 1, 1));
  for (job which = SOLID; which < JOBS; which++) {
    int failures = 0;
    for (bool refused = true; refused; failures += refused) {
      mpm_memory memory = {.limit = 1 << 30};
      mpm_error error;
      refusal = failures;
      const mpm_status status = attempt(which, &mesh, &cube, &memory, &error);
      refused = refusal < 0;
      refusal = -1;
      CHECK(refused ? status == MPM_OUT_OF_MEMORY && strstr(error.message, "MiB")
                    : status == MPM_OK);
    }
    CHECK(failures >= 3);
  }
  free_shape(cube);
  free_mesh(mesh);
}

TEST_MAIN(ONCE(a_bad_mesh_is_refused_with_the_cause),
          ONCE(a_fill_that_is_too_large_is_refused_at_once), ONCE(any_allocation_may_fail))
