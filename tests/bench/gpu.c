/* The GPU benchmark. M/s is millions of particle-steps a second.
 *
 *   bench_gpu [probe]     probe only says what would run, or why nothing can */
#include "bench/beside_port.h"
#include "bench/splash.h"

#include <stdio.h>
#include <stdlib.h>

static bool probe(void) {
  const setup given = splash_setup(3, 1000, "cuda", 50);
  mpm_error error;
  mpm_sim* sim = new_sim();
  const bool runs = configure_block(sim, &given, &error) == MPM_OK;
  printf("%s\n", runs ? mpm_sim_describe(sim) : error.message);
  mpm_sim_destroy(sim);
  return runs;
}

/* As ParaView plays: each frame comes to the host, and its standard arrays are filled. */
static void time_playing(void) {
  enum { FRAMES = 60, STEPS = 50 };
  setup given = splash_setup(3, MILLION, "cuda", STEPS);
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = 0.8 * given.run.frame_interval / STEPS;
  given.run.frame_interval = STEPS * given.run.time_step;
  given.run.cache_limit = default_setup().run.cache_limit;
  mpm_sim* sim = start_block(&given);
  double* values = allocate(MILLION, 3 * sizeof *values);
  seek(sim, 1);
  const double started = seconds_now();
  for (int frame = 2; frame < 2 + FRAMES; frame++) {
    seek(sim, frame);
    for (mpm_field field = MPM_FIELD_POSITION; field <= MPM_FIELD_MASS; field++) {
      mpm_error error;
      const mpm_type type = field <= MPM_FIELD_ID ? MPM_FLOAT64 : MPM_FLOAT32;
      require(mpm_sim_read(sim, field, type, values, (size_t)3 * MILLION, &error), &error);
    }
  }
  printf("\nA million particles at %d steps a frame, read out: %.1f frames a second\n", STEPS,
         FRAMES / (seconds_now() - started));
  free(values);
  mpm_sim_destroy(sim);
}

int main(int argc, char** argv) {
  (void)argv;
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  if (!probe()) {
    return EXIT_FAILURE;
  }
  if (argc > 1) {
    return EXIT_SUCCESS;
  }
  if (!port_agrees(port_run_cuda, "cuda")) {
    return EXIT_FAILURE;
  }
  compare_through_splash(port_run_cuda, "cuda", (int64_t)8 * MILLION);
  time_playing();
  return EXIT_SUCCESS;
}
