#include "setup/gpu_check.h"

#include "api/sim.h"
#include "support/error.h"

/* A fast block in a corner: in a dozen steps it meets the walls, is squeezed and is binned again.
 */
enum { PARTICLES = 128, CELLS = 16, NUMBERS = 3 * PARTICLES };
#define SPEED 20.0
#define FRAME_TIME 0.008

static mpm_status run_to_first_frame(const mpm_gpu* gpu, const mpm_scene* scene,
                                     const mpm_run_def* run, double velocities[NUMBERS],
                                     mpm_error* error) {
  mpm_sim* sim = NULL;
  MPM_TRY(mpm_sim_create(&sim, error));
  sim->gpu = (mpm_gpu_record){.gpu = *gpu, .passed = {{true, true}, {true, true}}};
  mpm_status status = mpm_sim_configure(sim, scene, run, error);
  status = status == MPM_OK ? mpm_sim_seek(sim, 1, NULL, error) : status;
  status = status == MPM_OK
               ? mpm_sim_read(sim, MPM_FIELD_VELOCITY, MPM_FLOAT64, velocities, NUMBERS, error)
               : status;
  mpm_sim_destroy(sim);
  return status;
}

static mpm_status run_both(const mpm_gpu* gpu, int dimension, mpm_precision precision,
                           double velocities[2][NUMBERS], mpm_error* error) {
  mpm_block_def block;
  mpm_block_def_init(&block, sizeof block);
  block.dimension = dimension;
  block.particle_count = PARTICLES;
  block.grid_resolution = CELLS;
  for (int a = 0; a < 3; a++) {
    block.block_origin[a] = 0.14;
    block.velocity[a] = a == 0 ? SPEED : -SPEED / 4;
  }
  mpm_run_def run;
  mpm_run_def_init(&run, sizeof run);
  run.precision = precision;
  run.time_stepping = MPM_FIXED;
  run.duration = run.frame_interval = FRAME_TIME;
  run.time_step = FRAME_TIME / 12;
  run.cache_limit = 0;

  mpm_scene* scene = NULL;
  mpm_status status = mpm_scene_create_block(&block, &scene, error);
  for (int i = 0; i < 2 && status == MPM_OK; i++) {
    run.backend = i == 0 ? MPM_BACKEND_SERIAL : MPM_BACKEND_CUDA;
    status = run_to_first_frame(gpu, scene, &run, velocities[i], error);
  }
  mpm_scene_destroy(scene);
  return status;
}

mpm_status mpm_gpu_self_check(const mpm_gpu* gpu, int dimension, mpm_precision precision,
                              mpm_error* why) {
  double velocities[2][NUMBERS];
  mpm_error error;
  const mpm_status status = run_both(gpu, dimension, precision, velocities, &error);
  if (status != MPM_OK) {
    return MPM_FAIL(why, status == MPM_OUT_OF_MEMORY ? status : MPM_DEVICE_FAILURE,
                    "the self-check of the %s did not finish (%.300s)", gpu->name, error.message);
  }
  const double tolerance = SPEED * (precision == MPM_SINGLE ? 1e-4 : 1e-10);
  for (int i = 0; i < NUMBERS; i++) {
    if (!(fabs(velocities[1][i] - velocities[0][i]) <= tolerance)) {
      return MPM_FAIL(why, MPM_DEVICE_FAILURE,
                      "the %s failed its self-check, with a velocity of %.9g where Serial has %.9g",
                      gpu->name, velocities[1][i], velocities[0][i]);
    }
  }
  return MPM_OK;
}
