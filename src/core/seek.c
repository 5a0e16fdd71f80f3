/* Getting to a frame: back to the nearest checkpoint if need be, then forward a frame at a time. */
#include "core/check.h"
#include "core/defs.h"
#include "core/sim.h"
#include "support/arithmetic.h"
#include "support/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  /* Sums are made in this many parts, whatever the thread count. */
  SUM_PARTS = 64,
  /* The work between two reports of progress. */
  PARTICLE_STEPS_A_REPORT = 1 << 24
};

typedef struct {
  mpm_seek_def options;
  int64_t from, to;
  const fenv_t* host;
} journey;

static double seconds_now(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static mpm_status report(const journey* trip, double frame, mpm_error* error) {
  if (!trip->options.progress) {
    return MPM_OK;
  }
  const double fraction = (frame - (double)trip->from) / (double)(trip->to - trip->from);
  arithmetic_leave(trip->host);
  const int cancelled = trip->options.progress(fraction, trip->options.user_data);
  fenv_t unused;
  arithmetic_enter(&unused);
  return cancelled ? MPM_FAIL(error, MPM_CANCELLED, "The update was cancelled.") : MPM_OK;
}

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
  mpm_sums parts[SUM_PARTS] = {0};
  mpm_parallel_for(sim->plan.threads, SUM_PARTS, sum_parts, &(summing){sim, parts});
  for (int part = 0; part < SUM_PARTS; part++) {
    for (int i = 0; i < MPM_SUMS; i++) {
      record->sums.at[i] += parts[part].at[i];
    }
  }
  return mpm_timeline_append(&sim->timeline, &sim->memory, record)
             ? MPM_OK
             : mpm_memory_failure(&sim->memory, error);
}

static mpm_status restore(mpm_sim* sim, int64_t frame, mpm_error* error) {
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
  return MPM_OK;
}

static mpm_status step_through_frame(mpm_sim* sim, int64_t from, mpm_frame_work* work,
                                     const journey* trip, mpm_error* error) {
  const mpm_plan* plan = &sim->plan;
  if (!sim->backend) {
    mpm_backend_setup setup = mpm_plan_backend_setup(plan);
    setup.particles = sim_population(sim).particles;
    setup.memory = &sim->memory;
    MPM_TRY(plan->ops->create(&setup, &sim->backend, error));
  }
  const int64_t steps = 1 + PARTICLE_STEPS_A_REPORT / plan->model.particle_count;
  while (work->clock.state == MPM_CLOCK_RUNNING) {
    if (work->clock.steps > 0) {
      MPM_TRY(report(trip, (double)from + 1 - work->clock.remaining / plan->frame_interval, error));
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

static mpm_status compute_next_frame(mpm_sim* sim, const journey* trip, mpm_error* error) {
  const int64_t from = sim->frame;
  const mpm_frame_record before = *timeline_record(&sim->timeline, from);
  mpm_frame_work work = {.clock = sim->plan.clock};
  clock_begin_frame(&work.clock, sim->plan.frame_interval, before.top_speed);

  sim->frame = MPM_NO_FRAME;
  mpm_status status = step_through_frame(sim, from, &work, trip, error);
  if (status == MPM_OK && from + 1 == sim->timeline.count) {
    mpm_frame_record record = {.steps = before.steps + work.clock.steps,
                               .time_step = work.clock.last_dt,
                               .top_speed = work.clock.top_speed,
                               .grid_mass = work.grid_mass};
    memcpy(record.walls, work.walls, sizeof record.walls);
    status = record_frame(sim, &record, error);
  }
  if (status != MPM_OK) {
    mpm_sim_drop_backend(sim);
    return status;
  }
  sim->frame = from + 1;
  mpm_timeline_offer(&sim->timeline, sim->frame, sim->state.data, sim->plan.state_bytes);
  return MPM_OK;
}

static mpm_status travel(mpm_sim* sim, journey* trip, mpm_error* error) {
  const bool playing = llabs(trip->to - sim->last_sought) == 1 || llabs(trip->to - sim->frame) == 1;
  const double limit = playing ? 0 : trip->options.time_limit;
  const double started = seconds_now();
  sim->last_sought = trip->to;
  if (sim->dead_end.frame > 0 && trip->to >= sim->dead_end.frame) {
    return mpm_clock_failure(&sim->plan, &sim->dead_end.clock, sim->dead_end.frame, error);
  }

  const int64_t checkpoint = mpm_timeline_nearest(&sim->timeline, trip->to);
  if (sim->frame < checkpoint || sim->frame > trip->to) {
    MPM_TRY(restore(sim, checkpoint, error));
  }
  trip->from = sim->frame;
  while (sim->frame < trip->to) {
    if (sim->frame > trip->from && limit > 0 && seconds_now() - started > limit) {
      return MPM_FAIL(
          error, MPM_OUT_OF_TIME,
          "TimeLimit of %g s stopped the jump at time %.6g, short of %.6g. Ask again to "
          "go on from there, or raise TimeLimit.",
          limit, (double)sim->frame * sim->plan.frame_interval,
          (double)trip->to * sim->plan.frame_interval);
    }
    MPM_TRY(report(trip, (double)sim->frame, error));
    MPM_TRY(compute_next_frame(sim, trip, error));
  }
  return MPM_OK;
}

static mpm_status seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options, const fenv_t* host,
                       mpm_error* error) {
  journey trip = {.to = frame, .host = host};
  mpm_seek_def_init(&trip.options, sizeof trip.options);
  if (options) {
    MPM_TRY(mpm_def_import(&trip.options, options, "mpm_seek_def", error));
  }
  MPM_TRY(mpm_check_range("TimeLimit", trip.options.time_limit, 0, MPM_MAX_MAGNITUDE, error));
  MPM_TRY(mpm_check_range("The frame", (double)frame, 0, (double)sim->plan.frame_count - 1, error));
  return travel(sim, &trip, error);
}

mpm_status mpm_sim_seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options,
                        mpm_error* error) {
  if (!sim || !sim->scene) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation has no scene. Configure it first.");
  }
  MPM_IN_OUR_ARITHMETIC(mpm_status, seek(sim, frame, options, &host, error));
}

static int64_t frame_at(const mpm_plan* plan, double time) {
  return (int64_t)fmin(fmax(mpm_frame_before(time, plan->frame_interval), 0),
                       (double)plan->frame_count - 1);
}

int64_t mpm_sim_frame_at(const mpm_sim* sim, double time) {
  if (!sim || !sim->scene) {
    return 0;
  }
  MPM_IN_OUR_ARITHMETIC(int64_t, frame_at(&sim->plan, time));
}
