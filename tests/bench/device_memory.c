/* The device memory that a million fluid particles take. It is built against the emulated GPU too,
 * which counts the same bytes, but for the scratch of the real sort. */
#include "bench/splash.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Takes a few steps, with a drift that forces a re-binning, so that every buffer exists. */
static void report(const char* what, setup given, const double* positions) {
  choose_target("cuda", &given.run);
  given.block.velocity[0] = 1000;
  given.run.time_step = 0.39e-3 / (double)given.block.grid_resolution;
  given.run.duration = given.run.frame_interval = 4 * given.run.time_step;
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(&given, parameters);
  body.positions = positions;
  body.volume = 1;
  mpm_scene* scene = empty_box(&given);
  add_body(scene, &body);
  mpm_sim* sim = start_scene(scene, &given.run);
  seek(sim, 1);
  const double bytes = (double)info_of(sim).device_bytes;
  printf("%-40s %6.0f MB, %4.0f bytes a particle\n", what, 1e-6 * bytes, bytes / MILLION);
  mpm_sim_destroy(sim);
}

int main(void) {
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  /* Emulation is far too slow to make the spray, and leaves that to OpenMP. */
  const setup splash = splash_setup(3, MILLION, SPLASH_TARGET, 100);
  report("The block as it lands", splash, NULL);
  report("8 to a cell in a 1024^3 grid", sparse_setup("cuda"), NULL);

  mpm_sim* sim = start_block(&splash);
  seek(sim, mpm_sim_frame_at(sim, SPLASH_SECONDS) + 1);
  const mpm_info info = info_of(sim);
  double* positions = read_field(sim, MPM_FIELD_POSITION);
  mpm_sim_destroy(sim);
  for (int i = 0; i < 3 * MILLION; i++) {
    positions[i] = fmin(fmax(positions[i], info.lower[i % 3]), info.upper[i % 3]);
  }
  report("The spray at the end of the splash", splash, positions);
  free(positions);
  return EXIT_SUCCESS;
}
