/* The CPU benchmark. M/s is millions of particle-steps a second.
 *
 *   bench_cpu [3d|2d|default|sparse|scaling|check] [seconds of splash] */
#include "bench/splash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2 };

static int by_value(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static double median(double* values, size_t count) {
  qsort(values, count, sizeof *values, by_value);
  return values[count / 2];
}

static void time_default_scene(void) {
  enum { RUNS = 9, FRAMES = 200 };
  double milliseconds[THREADS][RUNS];
  for (int run = 0; run < RUNS; run++) {
    for (int threads = 1; threads <= THREADS; threads++) {
      setup given = default_setup();
      given.run.threads = threads;
      mpm_sim* sim = start_block(&given);
      timing took = {0};
      timed_seek(sim, FRAMES, &took);
      milliseconds[threads - 1][run] = 1e3 * took.seconds / FRAMES;
      mpm_sim_destroy(sim);
    }
  }
  printf("\nDefault scene: %.3f ms a frame with Threads = 1, %.3f ms with Threads = 2\n",
         median(milliseconds[0], RUNS), median(milliseconds[1], RUNS));
}

static void measure_sparse_grid(void) {
  setup given = sparse_setup("openmp");
  given.run.threads = THREADS;
  mpm_sim* sim = start_block(&given);
  seek(sim, 30);
  printf("\nA million particles, 8 to a cell, in a 1024^3 grid: %.0f MB at most in %lld steps\n",
         1e-6 * (double)info_of(sim).peak_memory_bytes, (long long)info_of(sim).steps);
  mpm_sim_destroy(sim);
}

static void measure_scaling(void) {
  printf("\n3D, the first 300 steps or so\n%10s %10s %6s %8s %6s\n", "particles", "ms a step",
         "ratio", "MB", "ratio");
  double last_time = 0;
  double last_bytes = 0;
  for (int64_t count = MILLION / 10; count <= (int64_t)10 * MILLION; count *= 10) {
    setup given = splash_setup(3, count, "openmp", 100);
    given.run.threads = THREADS;
    mpm_sim* sim = start_block(&given);
    seek(sim, 0);
    timing took = {0};
    timed_seek(sim, 3, &took);
    const double time = took.seconds / (double)info_of(sim).steps;
    const double bytes = (double)info_of(sim).peak_memory_bytes;
    if (last_time > 0) {
      printf("%10lld %10.2f %6.1f %8.0f %6.1f\n", (long long)count, 1e3 * time, time / last_time,
             1e-6 * bytes, bytes / last_bytes);
    } else {
      printf("%10lld %10.2f %6s %8.0f\n", (long long)count, 1e3 * time, "", 1e-6 * bytes);
    }
    last_time = time;
    last_bytes = bytes;
    mpm_sim_destroy(sim);
  }
}

int main(int argc, char** argv) {
  static const char* const targets[] = {"avx512", "avx2", NULL};
  const char* only = argc > 1 ? argv[1] : NULL;
  const double duration = argc > 2 ? strtod(argv[2], NULL) : SPLASH_SECONDS;
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  if (!port_agrees(port_run_fluid_2d, 2, "openmp") ||
      !port_agrees(port_run_fluid_3d, 3, "openmp")) {
    return EXIT_FAILURE;
  }
  if (!only || strcmp(only, "3d") == 0) {
    compare_through_splash(3, MILLION, duration, targets, THREADS, port_run_fluid_3d, 4);
  }
  if (!only || strcmp(only, "2d") == 0) {
    compare_through_splash(2, MILLION, duration, targets, THREADS, port_run_fluid_2d, 16);
  }
  if (!only || strcmp(only, "default") == 0) {
    time_default_scene();
  }
  if (!only || strcmp(only, "sparse") == 0) {
    measure_sparse_grid();
  }
  if (!only || strcmp(only, "scaling") == 0) {
    measure_scaling();
  }
  return EXIT_SUCCESS;
}
