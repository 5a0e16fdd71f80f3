#include "core/frames.h"

#include "support/error.h"
#include "support/parallel.h"

#include <string.h>

enum {
  /* Sums are made in this many parts, whatever the thread count. */
  SUM_PARTS = 64,
  /* The work between two reports of progress, which make a device wait. */
  PARTICLE_STEPS_A_REPORT = 1 << 24,
  DEVICE_REPORT_FACTOR = 32
};

static void seed_range(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_sim* sim = context;
  const mpm_population all = sim_population(sim);
  mpm_particle_ops_for(&sim->plan.model)->seed(&all, begin, end);
}

typedef struct {
  const mpm_sim* sim;
  mpm_sums* parts;
} summing;

static void sum_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const summing* job = context;
  const mpm_population all = sim_population(job->sim);
  const mpm_model* model = &job->sim->plan.model;
  for (int64_t part = begin; part < end; part++) {
    mpm_particle_ops_for(model)->add_to_sums(&all, model->particle_count * part / SUM_PARTS,
                                             model->particle_count * (part + 1) / SUM_PARTS,
                                             &job->parts[part]);
  }
}

static mpm_status record_frame(mpm_sim* sim, mpm_frame_record* record, mpm_error* error) {
  if (sim->host_behind) {
    MPM_TRY(sim->plan.ops->sum(sim->backend, &record->sums, error));
  } else {
    mpm_sums parts[SUM_PARTS] = {0};
    mpm_parallel_for(sim->plan.threads, SUM_PARTS, sum_parts, &(summing){sim, parts});
    record->sums = mpm_sums_total(parts, SUM_PARTS);
  }
  return mpm_timeline_append(&sim->timeline, &sim->memory, record)
             ? MPM_OK
             : mpm_memory_failure(&sim->memory, error);
}

mpm_status mpm_frame_restore(mpm_sim* sim, int64_t frame, mpm_error* error) {
  const mpm_plan* plan = &sim->plan;
  if (!mpm_buffer_allocate(&sim->memory, &sim->state, plan->state_bytes)) {
    return mpm_memory_failure(&sim->memory, error);
  }
  if (frame > 0) {
    memcpy(sim->state.data, timeline_record(&sim->timeline, frame)->checkpoint.data,
           plan->state_bytes);
  } else {
    mpm_parallel_for(plan->threads, plan->model.particle_count, seed_range, sim);
  }
  if (sim->timeline.count == 0) {
    mpm_frame_record first = {.time_step = plan->clock.dt, .top_speed = plan->clock.top_speed};
    MPM_TRY(record_frame(sim, &first, error));
  }
  sim->frame = frame;
  sim->backend_behind = true;
  return MPM_OK;
}

static mpm_status ready_backend(mpm_sim* sim, mpm_error* error) {
  const mpm_backend_ops* ops = sim->plan.ops;
  if (!sim->backend) {
    mpm_backend_setup setup = mpm_plan_backend_setup(&sim->plan);
    setup.particles = sim_population(sim).particles;
    setup.memory = &sim->memory;
    setup.device_memory = &sim->device_memory;
    MPM_TRY(ops->create(&setup, &sim->backend, error));
    sim->backend_behind = true;
  }
  if (sim->backend_behind && ops->load) {
    MPM_TRY(ops->load(sim->backend, error));
  }
  sim->backend_behind = false;
  return MPM_OK;
}

static mpm_status step_through_frame(mpm_sim* sim, int64_t from, mpm_frame_work* work,
                                     mpm_reporter report, const void* context, mpm_error* error) {
  const mpm_plan* plan = &sim->plan;
  MPM_TRY(ready_backend(sim, error));
  sim->host_behind = plan->ops->store != NULL;
  const int64_t steps = 1 + (int64_t)PARTICLE_STEPS_A_REPORT *
                                (sim->host_behind ? DEVICE_REPORT_FACTOR : 1) /
                                plan->model.particle_count;
  while (work->clock.state == MPM_CLOCK_RUNNING) {
    if (work->clock.steps > 0) {
      MPM_TRY(
          report(context, (double)from + 1 - work->clock.remaining / plan->frame_interval, error));
    }
    MPM_TRY(plan->ops->advance(sim->backend, work, steps, error));
  }
  if (clock_failed(&work->clock)) {
    sim->dead_end.frame = from + 1;
    sim->dead_end.clock = work->clock;
    return mpm_clock_failure(plan, &work->clock, from + 1, error);
  }
  return MPM_OK;
}

/* Leaves no frame current, and passes the status on. */
static mpm_status abandon(mpm_sim* sim, mpm_status status) {
  mpm_sim_drop_backend(sim);
  sim->host_behind = false;
  sim->frame = MPM_NO_FRAME;
  return status;
}

mpm_status mpm_frame_bring_to_host(mpm_sim* sim, mpm_error* error) {
  const mpm_status status = sim->host_behind ? sim->plan.ops->store(sim->backend, error) : MPM_OK;
  sim->host_behind = false;
  return status == MPM_OK ? status : abandon(sim, status);
}

mpm_status mpm_frame_compute_next(mpm_sim* sim, mpm_reporter report, const void* context,
                                  mpm_error* error) {
  const int64_t from = sim->frame;
  const mpm_frame_record before = *timeline_record(&sim->timeline, from);
  mpm_frame_work work = {.clock = sim->plan.clock};
  clock_begin_frame(&work.clock, sim->plan.frame_interval, before.top_speed);

  sim->frame = MPM_NO_FRAME;
  mpm_status status = step_through_frame(sim, from, &work, report, context, error);
  if (status == MPM_OK && from + 1 == sim->timeline.count) {
    mpm_frame_record record = {.steps = before.steps + work.clock.steps,
                               .time_step = work.clock.last_dt,
                               .top_speed = work.clock.top_speed,
                               .grid_mass = work.grid_mass};
    memcpy(record.walls, work.walls, sizeof record.walls);
    status = record_frame(sim, &record, error);
  }
  if (status != MPM_OK) {
    return abandon(sim, status);
  }
  sim->frame = from + 1;
  if (mpm_timeline_wants(&sim->timeline, sim->frame, sim->plan.state_bytes)) {
    MPM_TRY(mpm_frame_bring_to_host(sim, error));
    mpm_timeline_offer(&sim->timeline, sim->frame, sim->state.data, sim->plan.state_bytes);
  }
  return MPM_OK;
}
