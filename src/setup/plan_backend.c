/* Choosing what runs a scene. */
#include "backends/serial/serial.h"
#include "backends/simd/simd.h"
#include "setup/plan.h"
#include "support/check.h"
#include "support/threads.h"

#include <unistd.h>

/* Auto takes a GPU from this many particles. It is a judgement, not a measurement: a step costs the
 * GPU a launch for each colour however few they are. It does not depend on Threads, which must
 * change no bit. */
enum { PARTICLES_FOR_GPU = 100000 };

static mpm_status choose_serial(mpm_plan* plan) {
  plan->backend = MPM_BACKEND_SERIAL;
  plan->ops = serial_ops_for(&plan->model);
  plan->instruction_set = MPM_INSTRUCTIONS_BASELINE;
  plan->threads = 1;
  return MPM_OK;
}

static mpm_status choose_openmp(const mpm_run_def* run, mpm_plan* plan, mpm_error* error) {
  const mpm_instruction_set widest = mpm_simd_widest();
  if (run->instruction_set > widest) {
    return MPM_FAIL(error, MPM_UNAVAILABLE,
                    "This processor lacks the instruction set asked for. Leave it to Auto.");
  }
  plan->backend = MPM_BACKEND_OPENMP;
  plan->ops = &mpm_simd;
  plan->instruction_set =
      run->instruction_set == MPM_INSTRUCTIONS_AUTO ? widest : run->instruction_set;
  return MPM_OK;
}

/* On failure `why` is a clause. A failed self-check is repeated only if the user insists. */
static mpm_status choose_cuda(mpm_gpu_record* record, bool insist, mpm_plan* plan, mpm_error* why) {
  const mpm_model* model = &plan->model;
  mpm_gpu* gpu = &record->gpu;
  if (!gpu->ops) {
    MPM_TRY(mpm_gpu_find(gpu, why));
  }
  /* Against all its memory, not what is free, or the same settings could change backend. */
  const double needed = gpu->estimate_bytes(model);
  if (needed > gpu->bytes) {
    return MPM_FAIL(
        why, MPM_OVER_LIMIT,
        "the %s has too little memory, %.0f MiB where the scene would need about %.0f MiB",
        gpu->name, gpu->bytes / MPM_MIB, needed / MPM_MIB);
  }
  bool* passed = &record->passed[model->domain.dimension - 2][model->precision];
  bool* failed = &record->failed[model->domain.dimension - 2][model->precision];
  if (*failed && !insist) {
    return MPM_FAIL(why, MPM_DEVICE_FAILURE, "the %s failed its self-check", gpu->name);
  }
  if (!*passed) {
    const mpm_status status =
        mpm_gpu_self_check(gpu, model->domain.dimension, model->precision, why);
    *passed = status == MPM_OK;
    *failed = !*passed;
    plan->gpu_newly_distrusted = *failed;
    MPM_TRY(status);
  }
  plan->backend = MPM_BACKEND_CUDA;
  plan->ops = gpu->ops;
  plan->instruction_set = MPM_INSTRUCTIONS_BASELINE;
  return MPM_OK;
}

static mpm_status choose_for_user(const mpm_run_def* run, mpm_gpu_record* gpu, mpm_plan* plan,
                                  mpm_error* error) {
  if (plan->model.expected_count < PARTICLES_FOR_GPU) {
    mpm_error_write(&plan->reason, "a GPU gains little under %d particles", PARTICLES_FOR_GPU);
  } else if (choose_cuda(gpu, false, plan, &plan->reason) == MPM_OK) {
    mpm_error_write(&plan->reason, "there is a GPU, and the scene is large enough to gain");
    return MPM_OK;
  }
  return choose_openmp(run, plan, error);
}

static mpm_status choose(const mpm_run_def* run, mpm_gpu_record* gpu, mpm_plan* plan,
                         mpm_error* error) {
  switch (run->backend) {
  case MPM_BACKEND_SERIAL:
    return choose_serial(plan);
  case MPM_BACKEND_OPENMP:
    return choose_openmp(run, plan, error);
  case MPM_BACKEND_CUDA: {
    mpm_error why;
    const mpm_status status = choose_cuda(gpu, true, plan, &why);
    return status == MPM_OK
               ? status
               : MPM_FAIL(error, status, "Backend CUDA cannot run: %.440s. Choose Auto or OpenMP.",
                          why.message);
  }
  default:
    return choose_for_user(run, gpu, plan, error);
  }
}

/* Ranks must judge alike which blocks are near a collider, so all run the same code. */
static mpm_status choose_alike(const mpm_run_def* run, mpm_ranks* ranks, mpm_plan* plan,
                               mpm_error* error) {
  int64_t backend = plan->backend;
  MPM_TRY(mpm_ranks_min(ranks, &backend, 1, error));
  if (backend != plan->backend) {
    mpm_error_write(&plan->reason, "another rank has no GPU that it can use");
    MPM_TRY(choose_openmp(run, plan, error));
  }
  int64_t instruction_set = plan->instruction_set;
  MPM_TRY(mpm_ranks_min(ranks, &instruction_set, 1, error));
  plan->instruction_set = (mpm_instruction_set)instruction_set;
  return MPM_OK;
}

int64_t mpm_plan_max_threads(const mpm_run_def* run, const mpm_ranks* ranks) {
  if (run->threads > 0 || ranks->def.machine_rank_count == 1) {
    return run->threads;
  }
  const int64_t share = sysconf(_SC_NPROCESSORS_ONLN) / ranks->def.machine_rank_count;
  const int64_t standard = mpm_useful_threads(0, MPM_MAX_PARTICLES);
  return share < 1 ? 1 : (share < standard ? share : standard);
}

mpm_status mpm_plan_backend(const mpm_run_def* run, mpm_ranks* ranks, mpm_gpu_record* gpu,
                            mpm_plan* plan, mpm_error* error) {
  MPM_TRY(mpm_check_range("Backend", run->backend, MPM_BACKEND_AUTO, MPM_BACKEND_CUDA, error));
  MPM_TRY(mpm_check_range("instruction_set", run->instruction_set, MPM_INSTRUCTIONS_AUTO,
                          MPM_INSTRUCTIONS_AVX512, error));
  MPM_TRY(mpm_check_range("Threads", (double)run->threads, 0, MPM_MAX_THREADS, error));
  plan->threads = mpm_useful_threads(mpm_plan_max_threads(run, ranks), plan->model.expected_count);
  gpu->gpu.wanted = ranks_are_many(ranks) ? (int)ranks->def.machine_rank + 1 : 0;
  MPM_TRY(choose(run, gpu, plan, error));
  return choose_alike(run, ranks, plan, error);
}
