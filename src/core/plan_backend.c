/* Choosing what runs a scene. */
#include "backends/openmp/openmp.h"
#include "core/check.h"
#include "core/plan.h"
#include "support/parallel.h"

MPM_DECLARE_VARIANTS(mpm_backend_ops, mpm_serial);

static mpm_status choose_serial(mpm_plan* plan) {
  static const mpm_backend_ops* const variants[2][2] = MPM_VARIANT_TABLE(mpm_serial);
  plan->backend = MPM_BACKEND_SERIAL;
  plan->ops = variants[plan->model.domain.dimension - 2][plan->model.precision];
  plan->instruction_set = MPM_INSTRUCTIONS_BASELINE;
  plan->threads = 1;
  return MPM_OK;
}

static mpm_status choose_openmp(const mpm_run_def* run, mpm_plan* plan, mpm_error* error) {
  const mpm_instruction_set widest = mpm_openmp_widest();
  if (run->instruction_set > widest) {
    return MPM_FAIL(error, MPM_UNAVAILABLE,
                    "This processor lacks the instruction set asked for. Leave it to Auto.");
  }
  plan->backend = MPM_BACKEND_OPENMP;
  plan->ops = &mpm_openmp;
  plan->instruction_set =
      run->instruction_set == MPM_INSTRUCTIONS_AUTO ? widest : run->instruction_set;
  return MPM_OK;
}

mpm_status mpm_plan_backend(const mpm_run_def* run, mpm_plan* plan, mpm_error* error) {
  MPM_TRY(mpm_check_range("Backend", run->backend, MPM_BACKEND_AUTO, MPM_BACKEND_CUDA, error));
  MPM_TRY(mpm_check_range("instruction_set", run->instruction_set, MPM_INSTRUCTIONS_AUTO,
                          MPM_INSTRUCTIONS_AVX512, error));
  MPM_TRY(mpm_check_range("Threads", (double)run->threads, 0, MPM_MAX_THREADS, error));
  plan->threads = mpm_useful_threads(run->threads, plan->model.particle_count);
  if (run->backend == MPM_BACKEND_CUDA) {
    return MPM_FAIL(error, MPM_UNAVAILABLE,
                    "Backend CUDA cannot run: it was not built. Choose Auto or OpenMP.");
  }
  return run->backend == MPM_BACKEND_SERIAL ? choose_serial(plan) : choose_openmp(run, plan, error);
}
