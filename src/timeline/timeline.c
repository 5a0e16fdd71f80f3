#include "timeline/timeline.h"

#include "timeline/emitters.h"
#include "timeline/seeding.h"
#include "support/error.h"
#include "support/threads.h"
#include "support/stopwatch.h"

enum {
  /* Sums are made in this many parts, whatever the thread count. */
  SUM_PARTS = 64,
  /* Between two reports of progress, which make a device wait. */
  MOST_DEVICE_STEPS = 256
};
#define DEVICE_REPORT_SECONDS 0.1

typedef struct {
  const mpm_population* all;
  mpm_sums* parts;
} summing;

static void sum_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const summing* job = context;
  const int64_t count = job->all->particles.count;
  for (int64_t part = begin; part < end; part++) {
    mpm_particle_ops_for(&job->all->plan->model)
        ->add_to_sums(job->all, count * part / SUM_PARTS, count * (part + 1) / SUM_PARTS,
                      &job->parts[part]);
  }
}

/* On all the ranks. */
static mpm_status count_particles(mpm_sim* sim, int64_t* count, mpm_error* error) {
  *count = sim->population.particles.count;
  return mpm_ranks_total(&sim->ranks, count, 1, error);
}

static mpm_status record_frame(mpm_sim* sim, int64_t frame, mpm_frame_record* record,
                               mpm_load* loads, mpm_error* error) {
  if (sim->host_behind) {
    MPM_TRY(sim->plan.ops->sum(sim->backend, &record->sums, error));
  } else {
    mpm_sums parts[SUM_PARTS] = {0};
    mpm_parallel_for(sim->plan.threads, SUM_PARTS, sum_parts, &(summing){&sim->population, parts});
    record->sums = mpm_sums_total(parts, SUM_PARTS);
  }
  const size_t load_bytes = (size_t)(MPM_WALLS + sim->stage->collider_count) * sizeof *loads;
  MPM_TRY(mpm_ranks_add(&sim->ranks, record->sums.at, MPM_SUMS, error));
  MPM_TRY(mpm_ranks_add(&sim->ranks, &record->grid_mass, 1, error));
  MPM_TRY(
      mpm_ranks_add(&sim->ranks, (double*)loads, (int64_t)(load_bytes / sizeof(double)), error));
  MPM_TRY(count_particles(sim, &record->particle_count, error));
  record->particle_count -= (int64_t)record->sums.at[MPM_SUM_GONE];
  return mpm_timeline_set(&sim->timeline, &sim->memory, frame, record, loads)
             ? MPM_OK
             : mpm_memory_failure(&sim->memory, error);
}

mpm_status mpm_frame_nearest(mpm_sim* sim, int64_t from, int64_t to, int64_t* frame,
                             mpm_error* error) {
  *frame = to;
  do {
    to = *frame;
    *frame = mpm_timeline_nearest(&sim->timeline, from, to);
    MPM_TRY(mpm_ranks_least(&sim->ranks, frame, 1, error));
  } while (*frame != to);
  return MPM_OK;
}

mpm_status mpm_frame_restore_copy(mpm_sim* sim, int64_t frame, const void* copy, int64_t count,
                                  mpm_error* error) {
  MPM_TRY(mpm_population_reserve(sim, count, error));
  mpm_population_restore(sim, copy, count);
  sim->backend_rows = 0;
  sim->host_behind = false;
  sim->frame = frame;
  return MPM_OK;
}

mpm_status mpm_frame_restore(mpm_sim* sim, int64_t frame, mpm_error* error) {
  if (frame > 0) {
    const mpm_frame_record* record = timeline_record(&sim->timeline, frame);
    return mpm_frame_restore_copy(sim, frame, record->checkpoint.data, record->own_count, error);
  }
  const mpm_plan* plan = &sim->plan;
  MPM_TRY(mpm_population_reserve(sim, mpm_population_seed_count(sim->stage), error));
  sim->frame = MPM_NO_FRAME;
  sim->backend_rows = 0;
  mpm_population_seed(sim);
  MPM_TRY(mpm_population_divide(sim, error));
  if (sim->timeline.count == 0) {
    mpm_load none[MPM_MOST_SURFACES] = {0};
    mpm_frame_record first = {.time_step = plan->clock.dt,
                              .top_speed = plan->clock.top_speed,
                              .wave_speed = plan->clock.wave_speed};
    MPM_TRY(record_frame(sim, 0, &first, none, error));
  }
  sim->frame = frame;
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

static mpm_status ready_backend(mpm_sim* sim, mpm_error* error) {
  const mpm_backend_ops* ops = sim->plan.ops;
  if (!sim->backend) {
    mpm_backend_setup setup = mpm_plan_backend_setup(&sim->plan);
    setup.particles = &sim->population.particles;
    setup.memory = &sim->memory;
    setup.device_memory = &sim->device_memory;
    setup.halo = ranks_are_many(&sim->ranks) ? &sim->halo : NULL;
    MPM_TRY(ops->create(&setup, &sim->backend, error));
    sim->backend_rows = 0;
  }
  if (ops->load && sim->backend_rows < sim->population.particles.count) {
    MPM_TRY(ops->load(sim->backend, sim->backend_rows, error));
  }
  sim->backend_rows = sim->population.particles.count;
  sim->host_behind = ops->store != NULL;
  return MPM_OK;
}

/* A frame under way. */
typedef struct {
  int64_t from;
  double interval;
  mpm_leg_work work;
  int64_t steps; /* in the legs before this one */
  mpm_emitters emitters;
  mpm_reporter report;
  void* context;
} frame_work;

static mpm_status report_progress(void* context, mpm_error* error) {
  const frame_work* frame = context;
  const mpm_clock* clock = &frame->work.clock;
  return frame->report(frame->context, (clock->end_time - clock->remaining) / frame->interval,
                       error);
}

/* A device runs ahead of the host, so it is given as many steps as it takes between two reports. */
static mpm_status advance_device(mpm_sim* sim, mpm_leg_work* work, mpm_error* error) {
  const int64_t before = work->clock.steps;
  const int64_t most = sim->device_steps > 0 ? sim->device_steps : 1;
  const double started = stopwatch_seconds();
  MPM_TRY(sim->plan.ops->advance(sim->backend, work, most, error));
  const double rate = (double)(work->clock.steps - before) / (stopwatch_seconds() - started);
  sim->device_steps = (int64_t)fmin(rate * DEVICE_REPORT_SECONDS, MOST_DEVICE_STEPS);
  return MPM_OK;
}

static mpm_status advance(mpm_sim* sim, mpm_leg_work* work, mpm_error* error) {
  if (sim->population.particles.count == 0) {
    return mpm_halo_stand_by(&sim->halo, &sim->plan.model, work, error);
  }
  MPM_TRY(ready_backend(sim, error));
  while (work->clock.state == MPM_CLOCK_RUNNING) {
    MPM_TRY(sim->host_behind && work->poll
                ? advance_device(sim, work, error)
                : sim->plan.ops->advance(sim->backend, work, MPM_MAX_STEPS_PER_FRAME, error));
    MPM_TRY(leg_poll(work, error));
  }
  return MPM_OK;
}

static mpm_status take_leg(mpm_sim* sim, frame_work* frame, mpm_error* error) {
  const mpm_plan* plan = &sim->plan;
  mpm_clock* clock = &frame->work.clock;
  MPM_TRY(advance(sim, &frame->work, error));
  if (clock_failed(clock)) {
    sim->dead_end.frame = frame->from + 1;
    sim->dead_end.clock = *clock;
    return mpm_clock_failure(plan, clock, frame->from + 1, error);
  }
  frame->steps += clock->steps;
  clock->most_steps = (double)(MPM_MAX_STEPS_PER_FRAME - frame->steps);
  return MPM_OK;
}

static mpm_status divide(mpm_sim* sim, mpm_error* error) {
  MPM_TRY(ranks_are_many(&sim->ranks) ? mpm_frame_bring_to_host(sim, error) : MPM_OK);
  return mpm_population_divide(sim, error);
}

/* Takes the leg that the clock has begun, in parts if the ranks cut it short. */
static mpm_status finish_leg(mpm_sim* sim, frame_work* frame, mpm_error* error) {
  mpm_clock* clock = &frame->work.clock;
  int64_t count = 0;
  MPM_TRY(count_particles(sim, &count, error));
  MPM_TRY(count > 0 ? take_leg(sim, frame, error) : MPM_OK);
  while (count > 0 && clock->remaining > 0) {
    MPM_TRY(divide(sim, error));
    clock_begin_leg(clock, clock->remaining, clock->end_time);
    MPM_TRY(take_leg(sim, frame, error));
  }
  return MPM_OK;
}

static mpm_status emit(mpm_sim* sim, frame_work* frame, double from, double to, mpm_error* error) {
  const mpm_stage* stage = sim->stage;
  if (mpm_population_emitted(stage, to) == mpm_population_emitted(stage, from)) {
    return MPM_OK;
  }
  MPM_TRY(mpm_emitters_emit(sim, &frame->emitters, from, to, error));
  mpm_clock* clock = &frame->work.clock;
  for (int32_t n = 0; n < stage->body_count; n++) {
    clock->top_speed =
        fmax(clock->top_speed, stage_is_emitter(stage, n) ? stage->bodies[n].top_speed : 0);
  }
  return MPM_OK;
}

/* Liquid is displaced in short legs, since all of a layer at once would be a blast. */
static mpm_status begin_leg(mpm_sim* sim, frame_work* frame, double now, mpm_error* error) {
  mpm_clock* clock = &frame->work.clock;
  bool crowded = false;
  MPM_TRY(mpm_emitters_find_crowding(sim, &frame->emitters, now, &crowded, error));
  mpm_plan_leg(sim->stage, &sim->plan, frame->from, now, crowded, clock);
  if (crowded) {
    mpm_emitters_displace(sim, &frame->emitters, clock->remaining);
  }
  return leg_poll(&frame->work, error);
}

static mpm_status step_through_frame(mpm_sim* sim, frame_work* frame, mpm_error* error) {
  const double frame_end = (double)(frame->from + 1) * frame->interval;
  double now = (double)frame->from * frame->interval;
  while (now < frame_end) {
    MPM_TRY(begin_leg(sim, frame, now, error));
    const double end = frame->work.clock.end_time;
    MPM_TRY(finish_leg(sim, frame, error));
    MPM_TRY(emit(sim, frame, now, end, error));
    MPM_TRY(end < frame_end ? divide(sim, error) : MPM_OK);
    now = end;
  }
  /* A device makes the history's sums, so it needs any new rows. */
  return sim->plan.ops->sum && sim->population.particles.count > 0 ? ready_backend(sim, error)
                                                                   : MPM_OK;
}

static mpm_status compute_next(mpm_sim* sim, frame_work* frame, mpm_error* error) {
  const mpm_frame_record* before = timeline_record(&sim->timeline, frame->from);
  mpm_frame_record record = {.steps = before->steps};
  mpm_clock* clock = &frame->work.clock;
  clock->top_speed = before->top_speed;
  clock->wave_speed = before->wave_speed;
  clock->last_dt = before->time_step;
  MPM_TRY(step_through_frame(sim, frame, error));
  record.steps += frame->steps;
  record.time_step = clock->last_dt;
  record.top_speed = clock->top_speed;
  record.wave_speed = clock->wave_speed;
  record.grid_mass = frame->work.grid_mass;
  /* Even if it has a record, since one from a file may be another backend's. */
  MPM_TRY(record_frame(sim, frame->from + 1, &record, frame->work.loads, error));
  mpm_particles* particles = &sim->population.particles;
  int64_t count = 0;
  MPM_TRY(count_particles(sim, &count, error));
  if (timeline_record(&sim->timeline, frame->from + 1)->particle_count < count) {
    MPM_TRY(mpm_frame_bring_to_host(sim, error));
    particles->count = mpm_particle_ops_for(&sim->plan.model)->remove_gone(&sim->population);
    sim->backend_rows = 0;
  }
  return divide(sim, error);
}

mpm_status mpm_frame_compute_next(mpm_sim* sim, mpm_reporter report, void* context,
                                  mpm_error* error) {
  /* If another rank stops here, for a cancel or the time limit, all keep their frame. */
  MPM_TRY(mpm_ranks_agree(&sim->ranks, error));
  frame_work frame = {.from = sim->frame,
                      .interval = sim->plan.frame_interval,
                      .work = {.clock = sim->plan.clock, .poll = report ? report_progress : NULL},
                      .report = report,
                      .context = context};
  frame.work.poll_context = &frame;
  sim->frame = MPM_NO_FRAME;
  const mpm_status status = compute_next(sim, &frame, error);
  mpm_emitters_free(&frame.emitters, &sim->memory);
  if (status != MPM_OK) {
    return abandon(sim, status);
  }
  sim->frame = frame.from + 1;
  const size_t bytes = population_bytes(&sim->plan, sim->population.particles.count);
  if (mpm_timeline_wants(&sim->timeline, sim->frame, bytes)) {
    MPM_TRY(mpm_frame_bring_to_host(sim, error));
    void* checkpoint = mpm_timeline_make_room(&sim->timeline, sim->frame, bytes);
    if (checkpoint) {
      mpm_population_save(sim, checkpoint);
      timeline_record(&sim->timeline, sim->frame)->own_count = sim->population.particles.count;
    }
  }
  return MPM_OK;
}
