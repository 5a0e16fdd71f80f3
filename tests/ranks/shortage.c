/* Each of one rank's allocations is refused in turn. The program is linked with these wrapped. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

enum { MOST_VALUES = 600 };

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

typedef struct {
  setup given;
  bool refused; /* in the latest try */
} sweep;

static void configure_despite_refusals(int rank, mpm_sim* sim, const mpm_scene* scene,
                                       const mpm_run_def* run) {
  for (long n = 0;; n++) {
    mpm_error error;
    until_refusal = rank == 1 ? n : -1;
    const mpm_status status = mpm_sim_configure(sim, scene, run, &error);
    if (status == MPM_OK) {
      CHECK(n > 20);
      return;
    }
    CHECK_FAILURE(status, MPM_OUT_OF_MEMORY, &error, "On rank 1: ");
  }
}

static mpm_status seek_and_read(mpm_sim* sim, double* values, mpm_error* error) {
  const mpm_status status = mpm_sim_seek(sim, 2, NULL, error);
  return status == MPM_OK
             ? mpm_sim_read(sim, MPM_FIELD_DISPLACEMENT, MPM_FLOAT64, values, MOST_VALUES, error)
             : status;
}

/* Another interval loses the frames, and keeps the bodies filled. */
static void forget_frames(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run) {
  mpm_run_def other = *run;
  other.frame_interval /= 2;
  CHECK(mpm_sim_configure(sim, scene, &other, NULL) == MPM_OK);
  CHECK(mpm_sim_configure(sim, scene, run, NULL) == MPM_OK);
}

static void refuse_each(int rank, void* context) {
  sweep* job = context;
  mpm_scene* scene = workshop(&job->given);
  mpm_run_def run = frames_of(&job->given, 0.006, 2);
  run.cache_limit = 1;
  mpm_sim* sim = new_sim();
  configure_despite_refusals(rank, sim, scene, &run);
  until_refusal = -1;
  mpm_error error;
  double sound[MOST_VALUES] = {0};
  require(seek_and_read(sim, sound, &error), &error);
  int failures = 0;
  for (long n = 0; job->refused; n++) {
    double values[MOST_VALUES] = {0};
    forget_frames(sim, scene, &run);
    until_refusal = rank == 1 ? n : -1;
    const mpm_status status = seek_and_read(sim, values, &error);
    job->refused = rank == 1 ? until_refusal < 0 : job->refused;
    until_refusal = -1;
    if (status != MPM_OK) {
      CHECK_FAILURE(status, MPM_OUT_OF_MEMORY, &error, "On rank 1: ");
      failures++;
    }
    require(seek_and_read(sim, values, &error), &error);
    for (int i = 0; i < MOST_VALUES; i++) {
      CHECK(values[i] == sound[i]);
    }
  }
  CHECK(failures > 50 && sound[0] != 0);
  mpm_sim_destroy(sim);
  mpm_scene_destroy(scene);
}

static void a_shortage_on_one_rank_reaches_all_and_spoils_nothing(setup given) {
  on_ranks(2, refuse_each, &(sweep){given, true});
}

TEST_MAIN(ONCE(a_shortage_on_one_rank_reaches_all_and_spoils_nothing))
