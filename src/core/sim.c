/* A simulation's life, and what it says of itself. */
#include "core/sim.h"

#include "core/defs.h"
#include "support/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>

mpm_status mpm_sim_create(mpm_sim** sim, mpm_error* error) {
  if (!sim) {
    return MPM_FAIL(error, MPM_INVALID, "There is nowhere to put the simulation.");
  }
  *sim = calloc(1, sizeof **sim);
  if (!*sim) {
    return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                    "The system refused an allocation of %.1f MiB of memory.",
                    sizeof **sim / MPM_MIB);
  }
  (*sim)->frame = MPM_NO_FRAME;
  return MPM_OK;
}

void mpm_sim_drop_backend(mpm_sim* sim) {
  if (sim->backend) {
    sim->plan.ops->destroy(sim->backend);
    sim->backend = NULL;
  }
}

static void drop_run(mpm_sim* sim) {
  mpm_sim_drop_backend(sim);
  mpm_timeline_free(&sim->timeline, &sim->memory);
  mpm_buffer_free(&sim->memory, &sim->state);
  mpm_scene_destroy(sim->scene);
  *sim = (mpm_sim){.gpu = sim->gpu, .frame = MPM_NO_FRAME};
}

void mpm_sim_destroy(mpm_sim* sim) {
  if (sim) {
    drop_run(sim);
    free(sim);
  }
}

mpm_status mpm_sim_check_idle(const mpm_sim* sim, mpm_error* error) {
  if (!sim || sim->seeking) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation %s.",
                    sim ? "is seeking, and cannot be used from its progress callback" : "is NULL");
  }
  return MPM_OK;
}

static mpm_status configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                            mpm_error* error) {
  MPM_IMPORT(mpm_run_def, given, run, error);
  mpm_plan plan;
  MPM_TRY(mpm_plan_make(scene, &given, &sim->gpu, &plan, error));
  if (!sim->scene || !mpm_plan_same_frames(&sim->plan, &plan)) {
    mpm_scene* copy = NULL;
    MPM_TRY(mpm_scene_copy(scene, &copy, error));
    drop_run(sim);
    sim->scene = copy;
  } else if (plan.threads != sim->plan.threads || plan.memory_limit < sim->memory.used) {
    mpm_sim_drop_backend(sim);
  }
  sim->plan = plan;
  if (plan.gpu_newly_distrusted) {
    mpm_error_write(&sim->warning, "OpenMP runs in place of CUDA: %.440s.", plan.reason.message);
    sim->warning_waits = true;
  }
  sim->memory.limit = plan.memory_limit;
  mpm_timeline_set_limit(&sim->timeline, plan.cache_limit);
  sim->frame = sim->frame < plan.frame_count ? sim->frame : MPM_NO_FRAME;
  return MPM_OK;
}

mpm_status mpm_sim_configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                             mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID, "The scene is NULL.");
  }
  MPM_IN_OUR_ARITHMETIC(mpm_status, configure(sim, scene, run, error));
}

mpm_status mpm_sim_check_current(const mpm_sim* sim, mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  if (sim->frame == MPM_NO_FRAME) {
    return MPM_FAIL(error, MPM_INVALID, "No frame is current. Seek to one first.");
  }
  return MPM_OK;
}

void mpm_sim_info(const mpm_sim* sim, mpm_info* info, size_t size) {
  mpm_info ours = {.frame = MPM_NO_FRAME};
  if (sim && sim->scene) {
    const mpm_plan* plan = &sim->plan;
    const bool current = sim->frame != MPM_NO_FRAME;
    const mpm_frame_record* record = current ? timeline_record(&sim->timeline, sim->frame) : NULL;
    ours = (mpm_info){.backend = plan->backend,
                      .instruction_set = plan->instruction_set,
                      .threads = plan->threads,
                      .dimension = plan->model.domain.dimension,
                      .cell_size = plan->model.domain.cell_size,
                      .frame_count = plan->frame_count,
                      .frame_interval = plan->frame_interval,
                      .frame = sim->frame,
                      .time = current ? (double)sim->frame * plan->frame_interval : 0,
                      .particle_count = plan->model.particle_count,
                      .steps = current ? record->steps : 0,
                      .time_step = current ? record->time_step : plan->clock.dt,
                      .grid_mass = current ? plan->unit_mass * record->grid_mass : 0,
                      .memory_bytes = (int64_t)sim->memory.used,
                      .peak_memory_bytes = (int64_t)sim->memory.peak,
                      .checkpoint_bytes = (int64_t)sim->timeline.cache.used,
                      .device_bytes = (int64_t)sim->device_memory.peak};
    for (int a = 0; a < 3; a++) {
      ours.lower[a] = plan->model.domain.lower[a];
      ours.upper[a] = domain_upper(&plan->model.domain, a);
    }
  }
  mpm_def_export(info, size, &ours, sizeof ours);
}

const char* mpm_sim_describe(mpm_sim* sim) {
  static const char* const backends[] = {"Auto", "Serial", "OpenMP", "CUDA"};
  static const char* const instructions[] = {"Auto", "baseline", "AVX2", "AVX-512"};
  if (!sim || !sim->scene) {
    return "Not configured";
  }
  mpm_info info;
  mpm_sim_info(sim, &info, sizeof info);
  const bool on_gpu = info.backend == MPM_BACKEND_CUDA;
  const char* reason = sim->plan.reason.message;
  char device_memory[48] = "";
  if (on_gpu) {
    (void)snprintf(device_memory, sizeof device_memory, ", GPU %.1f MiB",
                   (double)sim->device_memory.used / MPM_MIB);
  }
  (void)snprintf(sim->description, sizeof sim->description,
                 "%s, %s, %d thread%s, %s precision\n"
                 "Time %.6g after %lld steps, time step %.4g\n"
                 "Memory %.1f MiB, checkpoints %.1f MiB%s%s%s",
                 backends[info.backend],
                 on_gpu ? sim->gpu.gpu.name : instructions[info.instruction_set], (int)info.threads,
                 info.threads == 1 ? "" : "s",
                 sim->plan.model.precision == MPM_SINGLE ? "single" : "double", info.time,
                 (long long)info.steps, info.time_step, (double)info.memory_bytes / MPM_MIB,
                 (double)info.checkpoint_bytes / MPM_MIB, device_memory,
                 *reason ? "\nChosen by Auto: " : "", reason);
  return sim->description;
}

const char* mpm_sim_next_warning(mpm_sim* sim) {
  if (!sim || !sim->warning_waits) {
    return NULL;
  }
  sim->warning_waits = false;
  return sim->warning.message;
}
