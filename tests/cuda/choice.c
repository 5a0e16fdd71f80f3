/* The choice of backend, with the real CUDA runtime or none, on whatever machine this is. */
#include "support/harness.h"

static void auto_takes_cuda_if_it_runs_and_otherwise_says_why(setup given) {
  mpm_error error;
  given.block.particle_count = 100000;
  given.run.backend = MPM_BACKEND_CUDA;
  const mpm_status status = setup_status(&given, 0, &error);
  given.run.backend = MPM_BACKEND_AUTO;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK(frame_is_sound(sim) && !mpm_sim_next_warning(sim));
  const mpm_backend chosen = info_of(sim).backend;
  CHECK(status == MPM_OK ? chosen == MPM_BACKEND_CUDA
                         : chosen == MPM_BACKEND_OPENMP || chosen == MPM_BACKEND_OPENCL);
  const char* reason = strstr(mpm_sim_describe(sim), "Chosen by Auto: ");
  CHECK(reason);
  if (chosen == MPM_BACKEND_OPENMP && reason) {
    /* CUDA's reason, and then OpenCL's. */
    char clause[200];
    reason += strlen("Chosen by Auto: ");
    (void)snprintf(clause, sizeof clause, "%.*s", (int)strcspn(reason, ","), reason);
    CHECK_FAILURE(status, MPM_UNAVAILABLE, &error, clause);
    CHECK(strstr(reason, ", and "));
    CHECK((strstr(error.message, "not built") == NULL) == WITH_CUDA);
  }
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(auto_takes_cuda_if_it_runs_and_otherwise_says_why))
