/* Choosing what runs a scene. */
#include "backends/serial/serial.h"
#include "backends/simd/simd.h"
#include "setup/plan.h"
#include "support/check.h"
#include "support/threads.h"

#include <unistd.h>

/* Auto takes a GPU from this many particles. It is a judgement, which tools/gpu-check can test. It
 * depends on no timing, nor on Threads, so that a run repeats to the bit. */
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

/* On failure `why` is a clause. Only Auto asks for `only_gpus`, and only it takes a failed
 * self-check as final. */
static mpm_status choose_gpu(mpm_backend backend, mpm_device_request request,
                             mpm_gpu_record* records, mpm_plan* plan, mpm_error* why) {
  const mpm_model* model = &plan->model;
  mpm_device_record* record = backend == MPM_BACKEND_CUDA ? &records->cuda : &records->opencl;
  mpm_gpu* gpu = &record->gpu;
  if (!gpu->ops || (request.only_gpus && !gpu->device.is_gpu)) {
    MPM_TRY(mpm_gpu_find(backend, request, gpu, why));
  }
  /* Against all its memory, not what is free, or the same settings could change backend. */
  const double needed = mpm_gpu_estimate_bytes(model);
  if (needed > gpu->device.bytes) {
    return MPM_FAIL(
        why, MPM_OVER_LIMIT,
        "the %s has too little memory, %.0f MiB where the scene would need about %.0f MiB",
        gpu->device.name, gpu->device.bytes / MPM_MIB, needed / MPM_MIB);
  }
  bool* failed = &record->failed[model->domain.dimension - 2][model->precision];
  if (*failed && request.only_gpus) {
    return MPM_FAIL(why, MPM_DEVICE_FAILURE, "the %s failed its self-check", gpu->device.name);
  }
  /* What passed before may have met a fault since. */
  mpm_status status = mpm_gpu_probe(gpu, why);
  status = status == MPM_OK ? mpm_gpu_self_check(record, model, why) : status;
  *failed = status != MPM_OK;
  plan->gpu_newly_distrusted = *failed;
  MPM_TRY(status);
  plan->backend = backend;
  plan->ops = gpu->ops;
  plan->device = gpu->device;
  plan->instruction_set = MPM_INSTRUCTIONS_BASELINE;
  return MPM_OK;
}

/* A device that CUDA has found is not tried again through OpenCL. */
static mpm_status choose_any_gpu(int turn, mpm_gpu_record* records, mpm_plan* plan,
                                 mpm_error* why) {
  const mpm_device_request request = {turn, true};
  mpm_error reasons[2];
  mpm_status status = choose_gpu(MPM_BACKEND_CUDA, request, records, plan, &reasons[0]);
  if (status != MPM_UNAVAILABLE) {
    return status == MPM_OK ? status : MPM_FAIL(why, status, "%s", reasons[0].message);
  }
  status = choose_gpu(MPM_BACKEND_OPENCL, request, records, plan, &reasons[1]);
  if (status != MPM_UNAVAILABLE) {
    return status == MPM_OK ? status : MPM_FAIL(why, status, "%s", reasons[1].message);
  }
  return MPM_FAIL(why, status, "%.200s, and %.200s", reasons[0].message, reasons[1].message);
}

static mpm_status choose_for_user(const mpm_run_def* run, int turn, mpm_gpu_record* gpu,
                                  mpm_plan* plan, mpm_error* error) {
  if (plan->model.expected_count < PARTICLES_FOR_GPU) {
    mpm_error_write(&plan->reason, "a GPU gains little under %d particles", PARTICLES_FOR_GPU);
  } else if (choose_any_gpu(turn, gpu, plan, &plan->reason) == MPM_OK) {
    mpm_error_write(&plan->reason, "there is a GPU, and the scene is large enough to gain");
    return MPM_OK;
  }
  return choose_openmp(run, plan, error);
}

static mpm_status choose(const mpm_run_def* run, int turn, mpm_gpu_record* gpu, mpm_plan* plan,
                         mpm_error* error) {
  switch (run->backend) {
  case MPM_BACKEND_SERIAL:
    return choose_serial(plan);
  case MPM_BACKEND_OPENMP:
    return choose_openmp(run, plan, error);
  case MPM_BACKEND_CUDA:
  case MPM_BACKEND_OPENCL: {
    mpm_error why;
    const mpm_status status =
        choose_gpu(run->backend, (mpm_device_request){turn, false}, gpu, plan, &why);
    return status == MPM_OK
               ? status
               : MPM_FAIL(error, status, "Backend %s cannot run: %.440s. Choose Auto or OpenMP.",
                          run->backend == MPM_BACKEND_CUDA ? "CUDA" : "OpenCL", why.message);
  }
  default:
    return choose_for_user(run, turn, gpu, plan, error);
  }
}

/* Ranks must judge alike which blocks are near a collider, so all run the same code. */
static mpm_status choose_alike(const mpm_run_def* run, mpm_ranks* ranks, mpm_plan* plan,
                               mpm_error* error) {
  int64_t backends[] = {plan->backend, -(int64_t)plan->backend};
  MPM_TRY(mpm_ranks_min(ranks, backends, 2, error));
  if (backends[0] != -backends[1] && plan_is_on_gpu(plan)) {
    mpm_error_write(&plan->reason, "another rank has no GPU that it can use through %s",
                    plan_backend_name(plan));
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
  MPM_TRY(mpm_check_range("Backend", run->backend, MPM_BACKEND_AUTO, MPM_BACKEND_OPENCL, error));
  MPM_TRY(mpm_check_range("instruction_set", run->instruction_set, MPM_INSTRUCTIONS_AUTO,
                          MPM_INSTRUCTIONS_AVX512, error));
  MPM_TRY(mpm_check_range("Threads", (double)run->threads, 0, MPM_MAX_THREADS, error));
  plan->threads = mpm_useful_threads(mpm_plan_max_threads(run, ranks),
                                     model_workload(&plan->model, plan->model.expected_count));
  const int turn = ranks_are_many(ranks) ? (int)ranks->def.machine_rank + 1 : 0;
  MPM_TRY(choose(run, turn, gpu, plan, error));
  return choose_alike(run, ranks, plan, error);
}
