/* The GPU benchmark. M/s is millions of particle-steps a second.
 *
 *   bench_gpu cuda|opencl [PARTICLES|probe]     probe only says what would run, or why nothing can
 */
#include "bench/beside_port.h"
#include "bench/splash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNAVAILABLE = 77, FRAME_STEPS = 100, SMALLEST = 1000 };

static int probe(const char* target) {
  const setup given = splash_setup(3, SMALLEST, target, FRAME_STEPS);
  mpm_error error;
  mpm_sim* sim = new_sim();
  const mpm_status status = configure_block(sim, &given, &error);
  const char* words = status == MPM_OK ? mpm_sim_describe(sim) : error.message;
  printf("%.*s\n", (int)strcspn(words, "\n"), words);
  mpm_sim_destroy(sim);
  return status == MPM_UNAVAILABLE ? UNAVAILABLE : status != MPM_OK;
}

typedef struct {
  double millions_a_second, microseconds_a_step, device_bytes_each;
} pace;

/* Over two frames of the block's landing, after one that makes its buffers. */
static pace time_landing(const char* target, int64_t count, const char* material,
                         mpm_method method) {
  setup given = splash_setup(3, count, target, FRAME_STEPS);
  given.run.method = method;
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(&given, parameters);
  body.material = material;
  mpm_scene* scene = empty_box(&given);
  add_body(scene, &body);
  mpm_sim* sim = start_scene(scene, &given.run);
  seek(sim, 1);
  timing took = {0};
  timed_seek(sim, 3, &took);
  const pace found = {millions_a_second(took), (double)count / millions_a_second(took),
                      (double)info_of(sim).device_bytes / (double)count};
  mpm_sim_destroy(sim);
  return found;
}

static void time_materials(const char* target, int64_t count) {
  static const char* const materials[] = {"Fluid", "Jelly", "Sand"};
  printf("\n%lld particles in 3D, in single precision\n%-8s %-9s %8s %17s\n", (long long)count,
         "material", "method", "M/s", "bytes a particle");
  for (int n = 0; n < 6; n++) {
    const pace found =
        time_landing(target, count, materials[n / 2], n % 2 ? MPM_CLASSIC : MPM_ACCURATE);
    printf("%-8s %-9s %8.1f %17.0f\n", materials[n / 2], n % 2 ? "Classic" : "Accurate",
           found.millions_a_second, found.device_bytes_each);
  }
}

static void find_threshold(const char* target, int64_t largest) {
  printf("\nMicroseconds a step, for Fluid\n%9s %10s %10s\n", "particles", target, "openmp");
  int64_t threshold = 0;
  for (int64_t count = SMALLEST; count <= largest && count <= MILLION; count *= 4) {
    const double gpu = time_landing(target, count, "Fluid", MPM_ACCURATE).microseconds_a_step;
    const double cpu = time_landing("openmp", count, "Fluid", MPM_ACCURATE).microseconds_a_step;
    printf("%9lld %10.1f %10.1f\n", (long long)count, gpu, cpu);
    threshold = gpu >= cpu ? 0 : (threshold > 0 ? threshold : count);
  }
  if (threshold > 0) {
    printf("Here Auto should take the GPU from about %lld particles.\n", (long long)threshold);
  } else {
    printf("Here Auto should not take the GPU at any of these sizes.\n");
  }
}

/* As ParaView plays: each frame comes to the host, and its standard arrays are filled. */
static void time_playing(const char* target, int64_t count) {
  enum { FRAMES = 20, STEPS = 50 };
  setup given = splash_setup(3, count, target, STEPS);
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = 0.8 * given.run.frame_interval / STEPS;
  given.run.frame_interval = STEPS * given.run.time_step;
  given.run.cache_limit = default_setup().run.cache_limit;
  mpm_sim* sim = start_block(&given);
  double* values = allocate((size_t)count, 3 * sizeof *values);
  seek(sim, 1);
  const double started = seconds_now();
  for (int frame = 2; frame < 2 + FRAMES; frame++) {
    seek(sim, frame);
    for (mpm_field field = MPM_FIELD_POSITION; field <= MPM_FIELD_MASS; field++) {
      mpm_error error;
      const mpm_type type = field <= MPM_FIELD_ID ? MPM_FLOAT64 : MPM_FLOAT32;
      require(mpm_sim_read(sim, field, type, values, 3 * (size_t)count, &error), &error);
    }
  }
  printf("\n%lld particles at %d steps a frame, read out: %.1f frames a second\n", (long long)count,
         STEPS, FRAMES / (seconds_now() - started));
  free(values);
  mpm_sim_destroy(sim);
}

int main(int argc, char** argv) {
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  mpm_run_def run;
  const bool only_probing = argc > 2 && strcmp(argv[2], "probe") == 0;
  const int64_t count = argc > 2 && !only_probing ? strtoll(argv[2], NULL, 10) : 8LL * MILLION;
  if (argc < 2 || !choose_target(argv[1], &run) || count < SMALLEST) {
    printf("usage: %s cuda|opencl [PARTICLES, from %d|probe]\n", argv[0], SMALLEST);
    return EXIT_FAILURE;
  }
  const char* target = argv[1];
  const int found = probe(target);
  if (found != EXIT_SUCCESS || only_probing) {
    return found;
  }
  time_materials(target, count);
  find_threshold(target, count);
  time_playing(target, count < MILLION ? count : MILLION);
#ifdef WITH_CUDA_PORT
  if (run.backend == MPM_BACKEND_CUDA) {
    if (!port_agrees(port_run_cuda, target)) {
      return EXIT_FAILURE;
    }
    compare_through_splash(port_run_cuda, target, count);
  }
#endif
  return EXIT_SUCCESS;
}
