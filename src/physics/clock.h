/* The one rule for the time step, which every backend follows through a subframe: a frame, or a
 * part of one.
 *
 * A fused kernel scatters for the next step as it gathers for this one, so a step is chosen from
 * the top speed of the grid update before it, and the fastest wave of the scatter before that. */
#ifndef MPM_PHYSICS_CLOCK_H
#define MPM_PHYSICS_CLOCK_H

#include "model/domain.h"
#include "support/inline.h"

#include <math.h>
#include <stdbool.h>

/* Adaptive keeps (wave speed + top speed + collider speed) dt / dx within this. */
#define MPM_CFL 0.4
/* An average costs a step or two. The smoothed pressure is much the same at anything from 1 to 32.
 */
#define MPM_AVERAGING_STEPS 24

typedef enum {
  MPM_CLOCK_RUNNING,
  MPM_CLOCK_DONE,
  MPM_CLOCK_DIVERGED,
  MPM_CLOCK_TOO_MANY_STEPS
} mpm_clock_state;

typedef struct {
  double cell_size;
  double rest_wave_speed;
  double longest_step;
  double max_steps; /* in this subframe */
  bool fixed;
  /* The run has diverged if a node this heavy passes MPM_MAX_TRAVEL. Infinite unless fixed. */
  double heavy_node;
  double nudge; /* the most cells that a collider moves a particle, beyond what speeds explain */

  double end_time;       /* of this subframe */
  double collider_speed; /* the most, in this subframe */

  mpm_clock_state state;
  int64_t steps;     /* taken in this subframe */
  double remaining;  /* of this subframe */
  double top_speed;  /* the last that was finite */
  double wave_speed; /* the present one, but never under that at rest */
  double last_dt;    /* of the step whose grid was last updated */
  double dt;         /* of the step to come */
} mpm_clock;

MPM_INLINE double clock_stable_step(const mpm_clock* clock) {
  return MPM_CFL * clock->cell_size /
         (clock->wave_speed + clock->top_speed + clock->collider_speed);
}

/* The steps that the rest of the subframe would take at the present speed. */
MPM_INLINE double clock_steps_left(const mpm_clock* clock) {
  const double limit =
      clock->fixed ? clock->longest_step : fmin(clock->longest_step, clock_stable_step(clock));
  /* The margin keeps 0.01 / 2e-4 at 50 steps whichever way it was rounded. */
  return fmax(1.0, ceil(clock->remaining / limit * (1 - 1e-9)));
}

MPM_INLINE void clock_plan_step(mpm_clock* clock) {
  const double left = clock_steps_left(clock);
  clock->dt = clock->remaining / left;
  clock->state =
      (double)clock->steps + left > clock->max_steps ? MPM_CLOCK_TOO_MANY_STEPS : MPM_CLOCK_RUNNING;
}

MPM_INLINE void clock_begin_subframe(mpm_clock* clock, double length, double end_time) {
  clock->steps = 0;
  clock->remaining = length;
  clock->end_time = end_time;
  clock_plan_step(clock);
}

/* The most cells that a particle moves in the gather after the last grid update. One that glances
 * off a collider gains twice its speed. */
MPM_INLINE double clock_travel(const mpm_clock* clock) {
  return (clock->top_speed + 2 * clock->collider_speed) * clock->last_dt / clock->cell_size +
         clock->nudge;
}

/* Call after each grid update, with a top speed of infinity if it diverged. If the clock has then
 * failed, do not gather. */
MPM_INLINE void clock_tick(mpm_clock* clock, double top_speed, double wave_speed_squared) {
  clock->wave_speed = fmax(clock->rest_wave_speed, sqrt(wave_speed_squared));
  const bool finite = top_speed < (double)INFINITY;
  clock->top_speed = finite ? top_speed : clock->top_speed;
  clock->last_dt = clock->dt;
  clock->remaining -= clock->dt;
  clock->steps++;
  if (!finite) {
    clock->state = MPM_CLOCK_DIVERGED;
  } else if (clock->remaining > 0) {
    clock_plan_step(clock);
  } else {
    clock->state = MPM_CLOCK_DONE;
  }
}

/* After a tick: whether the averaged channels are due before the gather. */
MPM_INLINE bool clock_averages(const mpm_clock* clock) {
  return clock->state == MPM_CLOCK_DONE ||
         (clock->state == MPM_CLOCK_RUNNING && clock->steps % MPM_AVERAGING_STEPS == 0);
}

MPM_INLINE bool clock_failed(const mpm_clock* clock) {
  return clock->state == MPM_CLOCK_DIVERGED || clock->state == MPM_CLOCK_TOO_MANY_STEPS;
}

#endif
