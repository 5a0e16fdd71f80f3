/* The device memory that a million fluid particles take, which is the same on any device.
 *
 *   bench_device_memory cuda|opencl */
#include "bench/splash.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Takes a few steps, with a drift that forces a re-binning, so that every buffer exists. */
static void report(const char* target, const char* what, setup given, mpm_method method,
                   const double* positions) {
  choose_target(target, &given.run);
  given.run.method = method;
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
  printf("%-40s %-9s %4.0f MB\n", what, method == MPM_CLASSIC ? "Classic" : "Accurate",
         1e-6 * bytes);
  mpm_sim_destroy(sim);
}

int main(int argc, char** argv) {
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  const char* target = argc > 1 ? argv[1] : "cuda";
  /* The device may be far too slow to make the spray, so that is left to OpenMP. */
  const setup splash = splash_setup(3, MILLION, "openmp", 100);
  const mpm_method methods[] = {MPM_ACCURATE, MPM_CLASSIC};
  for (int n = 0; n < 2; n++) {
    report(target, "8 to a cell in a 1024^3 grid", sparse_setup(target), methods[n], NULL);
  }

  mpm_sim* sim = start_block(&splash);
  seek(sim, mpm_sim_frame_at(sim, SPLASH_SECONDS) + 1);
  const mpm_info info = info_of(sim);
  double* positions = read_field(sim, MPM_FIELD_POSITION);
  mpm_sim_destroy(sim);
  for (int i = 0; i < 3 * MILLION; i++) {
    positions[i] = fmin(fmax(positions[i], info.lower[i % 3]), info.upper[i % 3]);
  }
  for (int n = 0; n < 2; n++) {
    report(target, "The spray at the end of the splash", splash, methods[n], positions);
  }
  free(positions);
  return EXIT_SUCCESS;
}
