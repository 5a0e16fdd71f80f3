/* The host shares OpenMP's threads with the library, and must find them as they would have been. */
#include "support/harness.h"

#include <omp.h>

static volatile double subnormal = 1e-310;

static void the_hosts_threads_and_settings_are_untouched(setup given) {
  omp_set_num_threads(3);
  given.run.threads = 2;
  given.block.particle_count = 10000;
  given.run.frame_interval = 1e-3;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK(info_of(sim).threads == 2 && omp_get_max_threads() == 3);
  mpm_sim_destroy(sim);

  int keep_subnormals = 0;
#pragma omp parallel reduction(+ : keep_subnormals)
  keep_subnormals += subnormal * 2 > 0;
  CHECK(keep_subnormals == 3);
}

TEST_MAIN(ONCE(the_hosts_threads_and_settings_are_untouched))
