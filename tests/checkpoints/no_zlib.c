/* The library as it is built where there is no zlib. */
#include "support/harness.h"

static void only_files_are_refused(setup given) {
  mpm_error error;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK_FAILURE(mpm_sim_save(sim, "unwritten", &error), MPM_UNAVAILABLE, &error, "zlib");
  CHECK_FAILURE(mpm_sim_load(sim, "unwritten", &error), MPM_UNAVAILABLE, &error, "zlib");
  given.run.checkpoint_directory = "unwritten";
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_UNAVAILABLE, &error, "zlib");
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(only_files_are_refused))
