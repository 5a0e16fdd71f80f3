/* Running out of memory is an error, never a crash. The linker sends the allocators here. */
#include "support/harness.h"
#include "support/staging.h"

static int allocations_left = -1; /* until the one that fails; negative for none */

static bool allowed(void) {
  return allocations_left < 0 || allocations_left-- > 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void* __real_malloc(size_t bytes);
void* __real_calloc(size_t count, size_t bytes);
void* __real_realloc(void* data, size_t bytes);
void* __real_aligned_alloc(size_t alignment, size_t bytes);

void* __wrap_malloc(size_t bytes) {
  return allowed() ? __real_malloc(bytes) : NULL;
}

void* __wrap_calloc(size_t count, size_t bytes) {
  return allowed() ? __real_calloc(count, bytes) : NULL;
}

void* __wrap_realloc(void* data, size_t bytes) {
  return allowed() ? __real_realloc(data, bytes) : NULL;
}

void* __wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return allowed() ? __real_aligned_alloc(alignment, bytes) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static mpm_status run_to(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                         mpm_error* error) {
  const mpm_status status = mpm_sim_configure(sim, scene, run, error);
  return status == MPM_OK ? mpm_sim_seek(sim, 2, NULL, error) : status;
}

/* Fails each allocation in turn, up to frame 2. */
static void check_every_allocation(mpm_scene* scene, const mpm_run_def* run) {
  mpm_sim* sim = new_sim();
  CHECK(run_to(sim, scene, run, NULL) == MPM_OK);
  const uint64_t expected = hash_frame(sim);
  mpm_sim_destroy(sim);

  int errors = 0;
  bool one_failed = true;
  for (int nth = 0; one_failed; nth++) {
    mpm_error error;
    sim = new_sim();
    allocations_left = nth;
    const mpm_status status = run_to(sim, scene, run, &error);
    one_failed = allocations_left < 0;
    allocations_left = -1;
    /* A checkpoint is not needed, so failing to make one is no error. */
    if (status != MPM_OK) {
      CHECK_FAILURE(status, MPM_OUT_OF_MEMORY, &error, "MiB");
      CHECK(run_to(sim, scene, run, &error) == MPM_OK);
      errors++;
    }
    CHECK(hash_frame(sim) == expected);
    mpm_sim_destroy(sim);
  }
  CHECK(errors >= 5);
  mpm_scene_destroy(scene);
}

static void any_allocation_may_fail(setup given) {
  throw_at_corner(&given);
  given.block.particle_count = 30;
  mpm_scene* scene = NULL;
  CHECK(mpm_scene_create_block(&given.block, &scene, NULL) == MPM_OK);
  check_every_allocation(scene, &given.run);
  given.run = frames_of(&given, 0.006, 2);
  check_every_allocation(workshop(&given), &given.run);
}

static void a_scene_too_large_is_refused_before_allocating(setup given) {
  mpm_error error;
  mpm_sim* sim = new_sim();
  given.block.particle_count = MPM_MAX_PARTICLES;
  given.run.memory_limit = 1000;
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_OVER_LIMIT, &error, "would need about");
  CHECK(info_of(sim).peak_memory_bytes == 0);
  mpm_sim_destroy(sim);
}

static void the_estimate_is_near_what_is_used(setup given) {
  mpm_error error;
  given.block.particle_count = 27000;
  given.block.grid_resolution = given.block.dimension == 2 ? 274 : 50;
  given.block.velocity[0] = 60;
  given.run.frame_interval = 1.8 / 60 / (double)given.block.grid_resolution;
  given.run.duration = given.run.frame_interval;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const double used = (double)info_of(sim).peak_memory_bytes / (1 << 20);
  mpm_sim_destroy(sim);
  given.run.memory_limit = 0.9 * used;
  CHECK_FAILURE(setup_status(&given, 0, &error), MPM_OVER_LIMIT, &error, "MemoryLimit");
  given.run.memory_limit = 1.6 * used;
  CHECK(setup_status(&given, 0, &error) == MPM_OK);
}

static void the_grid_is_sparse(setup given) {
  int64_t bytes[2];
  for (int i = 0; i < 2; i++) {
    given.block.grid_resolution = i ? 16384 : 64;
    for (int a = 0; a < 3; a++) {
      given.block.block_origin[a] = 0.5;
      given.block.block_size[a] = 6 / (double)given.block.grid_resolution;
    }
    given.run.frame_interval = 0.05 / (double)given.block.grid_resolution;
    given.run.duration = given.run.frame_interval;
    mpm_sim* sim = start_block(&given);
    seek(sim, 1);
    bytes[i] = info_of(sim).peak_memory_bytes + info_of(sim).device_bytes;
    mpm_sim_destroy(sim);
  }
  CHECK(bytes[1] == bytes[0] && bytes[0] > 0);
}

TEST_MAIN(ONCE(any_allocation_may_fail), EACH(a_scene_too_large_is_refused_before_allocating),
          EACH(the_estimate_is_near_what_is_used), EACH(the_grid_is_sparse))
