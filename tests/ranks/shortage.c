/* Each of one rank's allocations is refused in turn. The program is linked with these wrapped. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

static _Thread_local long until_refusal = -1;

static bool refuses(void) {
  return until_refusal >= 0 && until_refusal-- == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void* __real_aligned_alloc(size_t alignment, size_t size);

void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  return refuses() ? NULL : __real_aligned_alloc(alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static mpm_status configure_seek_and_read(mpm_sim* sim, const mpm_scene* scene,
                                          const mpm_run_def* run, mpm_error* error) {
  double values[3000];
  mpm_status status = mpm_sim_configure(sim, scene, run, error);
  status = status == MPM_OK ? mpm_sim_seek(sim, 2, NULL, error) : status;
  return status == MPM_OK
             ? mpm_sim_read(sim, MPM_FIELD_DISPLACEMENT, MPM_FLOAT64, values, 3000, error)
             : status;
}

typedef struct {
  setup given;
  bool refused; /* in the latest try */
} sweep;

static void refuse_each(int rank, void* context) {
  sweep* job = context;
  mpm_scene* scene = workshop(&job->given);
  mpm_run_def run = frames_of(&job->given, 0.006, 2);
  run.cache_limit = 1;
  uint64_t sound = 0;
  int failures = 0;
  for (long n = -1; n <= 0 || job->refused; n++) {
    mpm_sim* sim = new_sim();
    mpm_error error;
    until_refusal = rank == 1 ? n : -1;
    const mpm_status status = configure_seek_and_read(sim, scene, &run, &error);
    job->refused = rank == 1 ? until_refusal < 0 : job->refused;
    until_refusal = -1;
    if (status != MPM_OK) {
      CHECK_FAILURE(status, MPM_OUT_OF_MEMORY, &error, "On rank 1: ");
      require(configure_seek_and_read(sim, scene, &run, &error), &error);
      failures++;
    }
    sound = n < 0 ? hash_frame(sim) : sound;
    CHECK(hash_frame(sim) == sound);
    mpm_sim_destroy(sim);
  }
  CHECK(failures > 50);
  mpm_scene_destroy(scene);
}

static void a_shortage_on_one_rank_reaches_all_and_spoils_nothing(setup given) {
  on_ranks(2, refuse_each, &(sweep){.given = given});
}

TEST_MAIN(ONCE(a_shortage_on_one_rank_reaches_all_and_spoils_nothing))
