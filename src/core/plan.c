#include "core/plan.h"

#include "core/check.h"
#include "core/particles.h"
#include "core/timeline.h"

/* The parts of the machine's memory that a run may take unasked, and that checkpoints ever may. The
 * rest is for the host, which holds copies of what it shows. */
#define STANDARD_MEMORY_SHARE 0.5
#define MOST_CACHE_SHARE 0.25

static void make_model(const mpm_scene* scene, mpm_precision precision, mpm_plan* plan) {
  mpm_model* model = &plan->model;
  model->domain = scene->domain;
  model->precision = precision;
  model->body_count = scene->body_count;
  model->particle_count = scene->particle_count;
  for (int32_t n = 0; n < scene->body_count; n++) {
    const mpm_body* body = &scene->bodies[n];
    model->materials[n] = body->material;
    model->extents[n].particles = (double)body->count;
    for (int a = 0; a < 3; a++) {
      model->extents[n].cells[a] = body->size[a] / scene->domain.cell_size;
    }
    plan->unit_mass += body->particle_mass * (double)body->count / (double)scene->particle_count;
  }
  plan->scene_hash = scene->hash;
  plan->state_bytes =
      (size_t)model->particle_count * (sizeof(mpm_site) + mpm_particle_ops_for(model)->state_bytes);
}

mpm_backend_setup mpm_plan_backend_setup(const mpm_plan* plan) {
  return (mpm_backend_setup){.model = &plan->model,
                             .particles.bytes = plan->state_bytes,
                             .instruction_set = plan->instruction_set,
                             .threads = plan->threads};
}

static mpm_status plan_memory(const mpm_run_def* run, mpm_plan* plan, mpm_error* error) {
  MPM_TRY(mpm_check_range("CacheLimit", run->cache_limit, 0, MPM_MAX_MAGNITUDE, error));
  MPM_TRY(mpm_check_range("MemoryLimit", run->memory_limit, 0, MPM_MAX_MAGNITUDE, error));
  const double machine = mpm_machine_bytes();
  const double limit = run->memory_limit > 0 ? fmin(run->memory_limit * MPM_MIB, machine)
                                             : STANDARD_MEMORY_SHARE * machine;
  plan->memory_limit = (size_t)limit;
  plan->cache_limit = (size_t)fmin(run->cache_limit * MPM_MIB, MOST_CACHE_SHARE * machine);

  const mpm_backend_setup setup = mpm_plan_backend_setup(plan);
  const double needed = (double)plan->state_bytes + plan->ops->estimate_bytes(&setup) +
                        (double)plan->frame_count * sizeof(mpm_frame_record);
  if (needed > limit) {
    return MPM_FAIL(
        error, MPM_OVER_LIMIT,
        "The scene would need about %.1f MiB of memory, and MemoryLimit allows %.5g MiB "
        "of this machine's %.0f. Lower ParticleCount, use a coarser grid%s.",
        needed / MPM_MIB, limit / MPM_MIB, machine / MPM_MIB,
        needed < machine ? ", or raise MemoryLimit" : ", or find a larger machine");
  }
  return MPM_OK;
}

mpm_status mpm_plan_make(const mpm_scene* scene, const mpm_run_def* run, mpm_gpu_record* gpu,
                         mpm_plan* plan, mpm_error* error) {
  if (scene->body_count == 0) {
    return MPM_FAIL(error, MPM_INVALID, "The scene has no body. Add one.");
  }
  MPM_TRY(mpm_check_range("Precision", run->precision, MPM_SINGLE, MPM_DOUBLE, error));
  *plan = (mpm_plan){0};
  make_model(scene, run->precision, plan);
  MPM_TRY(mpm_plan_time(scene, run, plan, error));
  MPM_TRY(mpm_plan_backend(run, gpu, plan, error));
  return plan_memory(run, plan, error);
}

bool mpm_plan_same_frames(const mpm_plan* a, const mpm_plan* b) {
  return a->scene_hash == b->scene_hash && a->model.precision == b->model.precision &&
         a->backend == b->backend && a->instruction_set == b->instruction_set &&
         a->frame_interval == b->frame_interval && a->clock.fixed == b->clock.fixed &&
         a->clock.longest_step == b->clock.longest_step;
}
