/* The frames of a run and the limits on its steps. */
#include "scene/materials.h"
#include "setup/estimate.h"
#include "setup/plan.h"
#include "solver/wave_limit.h"
#include "support/check.h"

#include <stdio.h>

enum { STANDARD_FRAMES = 200 };

/* Fixed is refused past this wave speed dt / dx. The falling block diverges from about 0.61. */
#define MAX_FIXED_CFL 0.59
/* In the lightest particle's mass. In a sound run near that limit, nodes of a thousandth of one may
 * cross a cell for a step. In one that diverges, those of a tenth do within a step or two. */
#define HEAVY_NODE 0.05
/* Adaptive keeps g dt^2 / dx within this, which matters only to a very soft material. */
#define MAX_FALL 0.2

/* Fixed is refused if a collider would move further than this in a step, in cells. A particle that
 * it strikes goes twice as far, and that must be within MPM_MAX_TRAVEL. */
#define MAX_COLLIDER_TRAVEL 0.45
/* In steps. A subframe costs about four to begin and end. */
#define SUBFRAME_SLACK 8

double mpm_frame_before(double time, double interval) {
  /* The margin covers a time that has been through single precision, as files' times often have. */
  const double frames = time / interval;
  return floor(frames * (1 + 1e-7) + 1e-6);
}

/* Down to three digits, so that the number in a message is itself allowed. */
static double round_down(double value) {
  const double unit = pow(10, floor(log10(value)) - 2);
  return floor(value / unit) * unit;
}

mpm_status mpm_plan_frames(const mpm_run_def* run, int64_t* count, double* interval,
                           mpm_error* error) {
  MPM_TRY(mpm_check_positive("Duration", run->duration, error));

  MPM_TRY(mpm_check_zero_or_positive("FrameInterval", run->frame_interval, error));
  *interval = run->frame_interval > 0 ? run->frame_interval : run->duration / STANDARD_FRAMES;
  const double frames = mpm_frame_before(run->duration, *interval);
  if (frames < 1) {
    return MPM_FAIL(error, MPM_INVALID,
                    "FrameInterval must be from 0 to Duration, %.10g, but is %.10g.", run->duration,
                    run->frame_interval);
  }
  if (frames > MPM_MAX_FRAMES) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "The run would need %.10g frames, and the limit is %d. Raise FrameInterval to "
                    "%.10g or more, or shorten Duration.",
                    frames, MPM_MAX_FRAMES, run->duration / MPM_MAX_FRAMES);
  }
  *count = (int64_t)frames + 1;
  return MPM_OK;
}

static mpm_status take_fixed_step(double time_step, mpm_clock* clock, mpm_error* error) {
  const double stable = MAX_FIXED_CFL * clock->cell_size / clock->wave_speed;
  if (time_step == 0 || time_step > stable * (1 + 1e-12)) {
    return MPM_FAIL(
        error, time_step == 0 ? MPM_INVALID : MPM_UNSTABLE,
        "With Fixed TimeStepping, TimeStep must be above 0 and at most %.3g, the largest "
        "stable step for this Stiffness and grid, but is %.10g. Change it, or choose "
        "Adaptive.",
        round_down(stable), time_step);
  }
  clock->longest_step = time_step;
  return MPM_OK;
}

static mpm_status check_colliders(const mpm_setup* setup, const mpm_run_def* run,
                                  mpm_error* error) {
  int32_t which = 0;
  const double speed = mpm_fastest_collider(setup, 0, run->duration, &which);
  if (speed * run->time_step <= MAX_COLLIDER_TRAVEL * setup->domain.cell_size) {
    return MPM_OK;
  }
  return MPM_FAIL(error, MPM_UNSTABLE,
                  "%s \"%s\" reaches a speed of %.3g, so with Fixed TimeStepping TimeStep must "
                  "be at most %.3g. Lower it, or choose Adaptive.",
                  setup_mover(setup, which).kind, setup_mover(setup, which).name, speed,
                  round_down(MAX_COLLIDER_TRAVEL * setup->domain.cell_size / speed));
}

static double least_particle_mass(const mpm_setup* setup, const mpm_plan* plan, int32_t body) {
  return plan->model.materials[body].constants[MPM_DENSITY] * setup->bodies[body].min_volume *
         domain_unit_depth(&setup->domain) / plan->unit_mass;
}

/* That of the shared field's lightest particle. Returns 0 if there is no such bound, as where a
 * solid may split or a ring may near its axis. */
static double full_speed_mass(const mpm_setup* setup, const mpm_plan* plan) {
  double least = setup->domain.axisymmetric ? 0 : (double)INFINITY;
  for (int32_t n = 0; n < setup->body_count; n++) {
    const mpm_body_material* own = &plan->model.materials[n];
    if (own->velocity_field == 0 && own->kind != MPM_RIGID) {
      least = fmin(least, material_flows(own->kind) ? least_particle_mass(setup, plan, n) : 0);
    }
  }
  return isfinite(least) ? least : 0;
}

static void take_bodies(const mpm_setup* setup, mpm_plan* plan) {
  mpm_clock* clock = &plan->clock;
  for (int32_t n = 0; n < setup->body_count; n++) {
    const mpm_setup_body* body = &setup->bodies[n];
    clock->rest_wave_speed = fmax(clock->rest_wave_speed, plan->model.materials[n].wave_speed);
    clock->top_speed = fmax(clock->top_speed, body->top_speed);
    if (clock->fixed) {
      clock->heavy_node = fmin(clock->heavy_node, HEAVY_NODE * least_particle_mass(setup, plan, n));
    }
    if (setup_is_emitter(setup, n)) {
      plan->subframe_slack = fmin(plan->subframe_slack, body->period / 2);
    }
  }
  clock->wave_speed = clock->rest_wave_speed;
}

static void hold_the_grid(const mpm_model* model, double damping, mpm_clock* clock) {
  clock->held = true;
  clock->longest_hold =
      sqrt(MPM_HOLD_TRAVEL * clock->cell_size / fmax(mpm_length(model->domain.gravity), 1e-300)) /
      2;
  clock->damping = damping;
  mpm_limit_by_waves(model, clock);
}

mpm_status mpm_plan_time(const mpm_setup* setup, const mpm_run_def* run, mpm_plan* plan,
                         mpm_error* error) {
  MPM_TRY(mpm_check_range("TimeStepping", run->time_stepping, MPM_ADAPTIVE, MPM_FIXED, error));
  MPM_TRY(mpm_check_zero_or_positive("TimeStep", run->time_step, error));
  MPM_TRY(mpm_plan_frames(run, &plan->frame_count, &plan->frame_interval, error));

  mpm_clock* clock = &plan->clock;
  *clock = (mpm_clock){.cell_size = setup->domain.cell_size,
                       .longest_step = run->time_step > 0 ? run->time_step : (double)INFINITY,
                       .max_steps = MPM_MAX_STEPS_PER_FRAME,
                       .fixed = run->time_stepping == MPM_FIXED,
                       .heavy_node = (double)INFINITY,
                       .nudge = setup->collider_count > 0 ? 1.25 * COLLIDER_NUDGE : 0};
  plan->subframe_slack = (double)INFINITY;
  take_bodies(setup, plan);
  if (run->method == MPM_ACCURATE) {
    hold_the_grid(&plan->model, run->damping, clock);
    clock->full_speed_mass = full_speed_mass(setup, plan);
  }
  const double gravity = mpm_length(plan->model.domain.gravity);
  if (clock->fixed) {
    MPM_TRY(take_fixed_step(run->time_step, clock, error));
    MPM_TRY(check_colliders(setup, run, error));
  } else if (gravity > 0) {
    clock->longest_step = fmin(clock->longest_step, sqrt(MAX_FALL * clock->cell_size / gravity));
  }
  plan->subframe_slack = fmin(plan->subframe_slack,
                              SUBFRAME_SLACK * fmin(clock->longest_step, clock_stable_step(clock)));
  clock_begin_subframe(clock, plan->frame_interval, plan->frame_interval);
  if (!clock_failed(clock)) {
    mpm_plan_subframe(setup, plan, 0, 0, false, clock);
  }
  mpm_estimate_workload(setup, plan);
  return clock_failed(clock) ? mpm_clock_failure(plan, clock, 1, error) : MPM_OK;
}

mpm_status mpm_clock_failure(const mpm_plan* plan, const mpm_clock* clock, int64_t frame,
                             mpm_error* error) {
  const double time = clock_now(clock);
  if (clock->state == MPM_CLOCK_TOO_MANY_STEPS) {
    const bool capped = clock->fixed || clock->longest_step < clock_stable_step(clock);
    char cure[128];
    (void)snprintf(
        cure, sizeof cure,
        "lower Stiffness of %s, any Viscosity or the fastest Velocity, or use a coarser grid",
        mpm_material_spec_of(plan->model.materials[mpm_plan_fastest_wave(plan)].kind)->name);
    return MPM_FAIL(
        error, MPM_OVER_LIMIT,
        "From time %.6g the run would need %.10g steps a frame, each of %.3g, and the "
        "limit is %d. Shorten FrameInterval, or %s.",
        time,
        MPM_MAX_STEPS_PER_FRAME - clock->max_steps + (double)clock->steps + clock_steps_left(clock),
        clock->dt, MPM_MAX_STEPS_PER_FRAME,
        capped ? "raise TimeStep (with Adaptive, strong Gravity also shortens the step)" : cure);
  }
  const double stable = fmin(clock_stable_step(clock), clock->last_dt / 2);
  return MPM_FAIL(
      error, MPM_UNSTABLE,
      "The run diverged at time %.6g with a step of %.3g. At the speed it had reached, "
      "%.3g, the largest stable step is about %.3g. Lower TimeStep%s. Frames up to time "
      "%.6g can still be shown.",
      time, clock->last_dt, clock->top_speed, round_down(stable),
      clock->fixed ? ", or choose Adaptive TimeStepping" : "",
      (double)(frame - 1) * plan->frame_interval);
}
