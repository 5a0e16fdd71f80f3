/* A simulation's life. */
#include "core/sim.h"

#include "core/check.h"
#include "core/defs.h"
#include "support/arithmetic.h"

#include <stdlib.h>

mpm_status mpm_sim_create(mpm_sim** sim, mpm_error* error) {
  if (!sim) {
    return MPM_FAIL(error, MPM_INVALID,
                    "There is nowhere to put the simulation. Pass a pointer to a handle.");
  }
  *sim = calloc(1, sizeof **sim);
  if (!*sim) {
    return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                    "The system refused an allocation of %.1f MiB of memory. Close other programs.",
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
  *sim = (mpm_sim){
      .stage = sim->stage, .gpu = sim->gpu, .warnings = sim->warnings, .frame = MPM_NO_FRAME};
}

void mpm_sim_destroy(mpm_sim* sim) {
  if (sim) {
    drop_run(sim);
    mpm_stage_destroy(sim->stage);
    free(sim);
  }
}

mpm_status mpm_sim_check_idle(const mpm_sim* sim, mpm_error* error) {
  if (!sim || sim->seeking) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation %s.",
                    sim ? "is seeking, and cannot be used from its progress callback. Wait for the "
                          "seek to return"
                        : "is NULL. Create one first");
  }
  return MPM_OK;
}

static mpm_status plan_stage(mpm_sim* sim, const mpm_stage* stage, const mpm_run_def* run,
                             mpm_plan* plan, mpm_error* error) {
  MPM_TRY(mpm_plan_make(stage, run, &sim->gpu, plan, error));
  if (plan->gpu_newly_distrusted) {
    mpm_error_write(
        warnings_add(&sim->warnings),
        "OpenMP runs in place of CUDA: %.400s. Choose the OpenMP Backend to pass over the GPU.",
        plan->reason.message);
  }
  return MPM_OK;
}

static mpm_status make_stage(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                             mpm_stage** stage, mpm_plan* plan, mpm_error* error) {
  size_t limit = 0;
  MPM_TRY(mpm_plan_memory_limit(run, &limit, error));
  MPM_TRY(mpm_stage_begin(scene, run->duration, limit, stage, error));
  MPM_TRY(plan_stage(sim, *stage, run, plan, error));
  MPM_TRY(mpm_stage_finish(*stage, run->threads, error));
  return plan_stage(sim, *stage, run, plan, error);
}

static void adopt_stage(mpm_sim* sim, mpm_stage* stage) {
  mpm_stage_destroy(sim->stage);
  sim->stage = stage;
  for (int n = 0; n < stage->warnings.count; n++) {
    mpm_error_write(warnings_add(&sim->warnings), "%s", stage->warnings.at[n].message);
  }
}

static mpm_status configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                            mpm_error* error) {
  MPM_IMPORT(mpm_run_def, given, run, error);
  MPM_TRY(mpm_check_positive("Duration", given.duration, error));
  mpm_plan plan;
  mpm_stage* fresh = NULL;
  const mpm_status status = sim->stage && sim->stage->key == mpm_stage_key(scene, given.duration)
                                ? plan_stage(sim, sim->stage, &given, &plan, error)
                                : make_stage(sim, scene, &given, &fresh, &plan, error);
  if (status != MPM_OK) {
    mpm_stage_destroy(fresh);
    return status;
  }
  if (fresh || !mpm_plan_same_frames(&sim->plan, &plan)) {
    drop_run(sim);
    if (fresh) {
      adopt_stage(sim, fresh);
    }
    mpm_plan_warn(scene, &plan, &sim->warnings);
    mpm_memory_count(&sim->memory, sim->stage->memory.used);
    sim->timeline.collider_count = sim->stage->collider_count;
  } else if (plan.threads != sim->plan.threads || plan.memory_limit < sim->memory.used) {
    mpm_sim_drop_backend(sim);
  }
  mpm_stage_rename(sim->stage, scene);
  sim->plan = plan;
  sim->memory.limit = plan.memory_limit;
  mpm_timeline_set_limit(&sim->timeline, plan.cache_limit);
  sim->frame = sim->frame < plan.frame_count ? sim->frame : MPM_NO_FRAME;
  return MPM_OK;
}

mpm_status mpm_sim_configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                             mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  if (!scene) {
    return MPM_FAIL(error, MPM_INVALID, "The scene is NULL. Create one first.");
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
