/* The one rule for the time step, and for when the grid is remapped, which every backend follows
 * through a subframe: a frame, or a part of one.
 *
 * A fused kernel scatters for the next step as it gathers for this one, so a step is chosen from
 * the top speed of the grid update before it, and the fastest wave of the scatter before that.
 *
 * Classic scatters momentum and force together, and so remaps at every step. Accurate holds the
 * grid: a remap scatters momentum alone, and each substep after it force alone. A substep is a half
 * drift, a kick and a half drift, so positions and velocities are of one time at every remap. */
#ifndef MPM_PHYSICS_CLOCK_H
#define MPM_PHYSICS_CLOCK_H

#include "model/domain.h"
#include "support/inline.h"

#include <math.h>
#include <stdbool.h>

/* Classic keeps (wave speed + top speed + collider speed) dt / dx within this, and Accurate the
 * last two. */
#define MPM_CFL 0.4
/* Accurate takes this part of the longest stable step. The bulk viscosity needs the rest. */
#define MPM_HELD_STEP_MARGIN 0.9
/* Classic's. An average costs a step or two, and the smoothed pressure is much the same at anything
 * from 1 to 32. Accurate averages at every remap, or a flow would depend on their number. */
#define MPM_AVERAGING_STEPS 24
/* In cells: how far the fastest node and collider together are planned to go in a hold, and how
 * many times that it may. */
#define MPM_HOLD_TRAVEL 0.4
#define MPM_HOLD_OVERRUN 1.5
/* A longer hold would save nothing, and would take a vibration's velocity for travel. */
#define MPM_MAX_HOLD_STEPS 64
/* The top speed over that of sound, from which a liquid is splashing. Half of that is calm. With
 * the Stiffness that is chosen for Water, it is half the speed that the scene's height can give. */
#define MPM_SPLASH_MACH 0.05

typedef enum {
  MPM_CLOCK_RUNNING,
  MPM_CLOCK_DONE,
  MPM_CLOCK_DIVERGED,
  MPM_CLOCK_TOO_MANY_STEPS
} mpm_clock_state;

/* The passes over the particles in a subframe: a scatter from their state in id order; a gather and
 * the next scatter together (Wang et al. 2020), which is a remap; the same on a held grid; and last
 * a gather back to that state. */
typedef enum { MPM_P2G, MPM_G2P2G, MPM_SUBSTEP, MPM_G2P } mpm_transfer;

/* The steps between two remaps. */
typedef struct {
  int32_t steps;  /* as planned */
  double length;  /* likewise, in time. The weights are those of its middle. */
  double reach;   /* likewise, in cells at the top speed */
  int32_t taken;  /* the steps so far */
  double elapsed; /* likewise, in time */
  double travel;  /* likewise, in cells at the top speed */
} mpm_hold;

typedef struct {
  double cell_size;
  double rest_wave_speed;
  double longest_step;
  double max_steps; /* in this subframe */
  bool fixed;
  /* The run has diverged if a node this heavy passes MPM_MAX_TRAVEL. Infinite unless fixed. */
  double heavy_node;
  double nudge; /* the most cells that a collider moves a particle, beyond what speeds explain */

  bool held;         /* the method is Accurate, and the next group applies */
  bool f_bar;        /* a body needs it, and so a hold needs two substeps */
  bool springs;      /* as the domain's */
  double wave_cfl;   /* wave speed dt / dx is within this */
  double splash_cfl; /* or in a splash within this, if it is more */
  double longest_hold;
  double damping;
  double full_speed_mass; /* a flow's node that is lighter counts less towards the top speed */
  /* For finding the state at rest: nothing moves, though it strains, and velocity decays at the
   * rate `drag`. */
  bool relaxing;
  double drag;

  double end_time;       /* of this subframe */
  double collider_speed; /* the most, in this subframe */

  mpm_clock_state state;
  int64_t steps;     /* taken in this subframe */
  double remaining;  /* of this subframe */
  double top_speed;  /* the last that was finite */
  double wave_speed; /* the present one, but never under that at rest */
  double last_dt;    /* of the last step that was taken */
  double dt;         /* of the step to come */
  double drift;      /* the time that the coming gather spans */
  /* Which of its hold's substeps the coming scatter is for, from 1; or 0 for a remap. Until the
   * next tick it then stands for the grid update that follows. */
  int32_t substep;
  mpm_hold hold, last_hold;
} mpm_clock;

/* The square of the highest frequency of a particle that is alone and has no shear stiffness, in
 * units of (2 c / dx)^2. A ring's is highest on the axis, where its radial gradient counts twice.
 */
MPM_INLINE double lone_particle_mode(const mpm_domain* domain) {
  return domain->axisymmetric ? 5 : domain->dimension;
}

MPM_INLINE double clock_now(const mpm_clock* clock) {
  return clock->end_time - clock->remaining;
}

/* Whether the top speed is that of the particles and of the nodes by their masses, and not simply
 * the fastest node's. */
MPM_INLINE bool clock_weighs_nodes(const mpm_clock* clock) {
  return clock->full_speed_mass > 0 && !clock->springs && !clock->relaxing;
}

MPM_INLINE int clock_min_hold_steps(const mpm_clock* clock) {
  return clock->f_bar ? 2 : 1;
}

MPM_INLINE double clock_wave_cfl(const mpm_clock* clock) {
  const double splashing = 2 * clock->top_speed / (MPM_SPLASH_MACH * clock->wave_speed) - 1;
  return clock->wave_cfl +
         fmin(fmax(splashing, 0.0), 1.0) * fmax(clock->splash_cfl - clock->wave_cfl, 0.0);
}

MPM_INLINE double clock_stable_step(const mpm_clock* clock) {
  if (!clock->held) {
    return MPM_CFL * clock->cell_size /
           (clock->wave_speed + clock->top_speed + clock->collider_speed);
  }
  /* A held grid moves with the material, so the two speeds do not add. */
  const double wave = clock->wave_speed / clock_wave_cfl(clock);
  const double flow = (clock->top_speed + clock->collider_speed) / MPM_CFL;
  return clock->cell_size / sqrt(wave * wave + flow * flow);
}

/* The steps that the rest of the subframe would take at the present speed. */
MPM_INLINE double clock_steps_left(const mpm_clock* clock) {
  const double limit =
      clock->fixed ? clock->longest_step : fmin(clock->longest_step, clock_stable_step(clock));
  const bool whole_hold = clock->held && !clock->fixed && clock->substep == 0;
  /* The margin keeps 0.01 / 2e-4 at 50 steps whichever way it was rounded. */
  return fmax(whole_hold ? (double)clock_min_hold_steps(clock) : 1.0,
              ceil(clock->remaining / limit * (1 - 1e-9)));
}

MPM_INLINE void clock_plan_step(mpm_clock* clock) {
  const double left = clock_steps_left(clock);
  clock->dt = clock->remaining / left;
  clock->state =
      (double)clock->steps + left > clock->max_steps ? MPM_CLOCK_TOO_MANY_STEPS : MPM_CLOCK_RUNNING;
}

/* In cells, over a time. */
MPM_INLINE double clock_top_travel(const mpm_clock* clock, double time) {
  return clock->relaxing ? 0 : (clock->top_speed + clock->collider_speed) * time / clock->cell_size;
}

/* Makes the coming scatter a remap. What is left of the subframe is shared out evenly. */
MPM_INLINE void clock_plan_hold(mpm_clock* clock) {
  clock->substep = 0;
  clock_plan_step(clock);
  const double by_travel = MPM_HOLD_TRAVEL / fmax(clock_top_travel(clock, clock->dt), 1e-30);
  const double most =
      fmin(fmin(by_travel, clock->longest_hold / clock->dt), (double)MPM_MAX_HOLD_STEPS);
  const double left = clock_steps_left(clock);
  const double holds = ceil(left / fmax(floor(most + 0.5), (double)clock_min_hold_steps(clock)));
  const double steps = ceil(left / holds);
  const mpm_hold hold = {
      (int32_t)steps, steps * clock->dt, clock_top_travel(clock, steps * clock->dt), 0, 0, 0};
  clock->last_hold = clock->hold;
  clock->hold = hold;
}

MPM_INLINE void clock_begin_subframe(mpm_clock* clock, double length, double end_time) {
  const mpm_hold none = {0, 0, 0, 0, 0, 0};
  clock->steps = 0;
  clock->remaining = length;
  clock->end_time = end_time;
  clock->drift = 0;
  clock->hold = clock->last_hold = none;
  if (clock->held) {
    clock_plan_hold(clock);
  } else {
    clock_plan_step(clock);
  }
}

/* Call in place of a remap that has been planned. */
MPM_INLINE void clock_end_subframe(mpm_clock* clock) {
  const mpm_hold none = {0, 0, 0, 0, 0, 0};
  clock->hold = none;
  clock->substep = 0;
  clock->state = MPM_CLOCK_DONE;
}

/* The most cells that a particle's weights move in the coming transfer. One that glances off a
 * collider gains twice its speed. */
MPM_INLINE double clock_travel(const mpm_clock* clock) {
  if (!clock->held) {
    return (clock->top_speed + 2 * clock->collider_speed) * clock->last_dt / clock->cell_size +
           clock->nudge;
  }
  if (clock->state == MPM_CLOCK_DONE) {
    return MPM_MAX_TRAVEL; /* they leave their tiles */
  }
  const double planned = (clock->last_hold.reach + clock->hold.reach) / 2;
  return fmin(1.25 * fmax(planned, clock->last_hold.travel) + clock->nudge, MPM_MAX_TRAVEL);
}

/* The time over which forces act in the grid update. */
MPM_INLINE double clock_kick(const mpm_clock* clock) {
  return clock->held && clock->substep == 0 ? 0 : clock->dt;
}

/* What will be left of the subframe after that update. */
MPM_INLINE double clock_remaining_after(const mpm_clock* clock) {
  return clock->remaining - clock_kick(clock);
}

/* Chooses between another substep and a remap. */
MPM_INLINE void clock_continue_hold(mpm_clock* clock) {
  const double travel = clock->hold.travel + clock_top_travel(clock, clock->dt);
  const bool too_far = clock->substep >= clock_min_hold_steps(clock) &&
                       travel > MPM_HOLD_OVERRUN * fmax(MPM_HOLD_TRAVEL, clock->hold.reach);
  if (clock->substep >= clock->hold.steps || too_far) {
    clock_plan_hold(clock);
  } else {
    clock->substep++;
    clock->drift += clock->dt / 2;
  }
}

/* Call after each grid update, with a top speed of infinity if it diverged. If the clock has then
 * failed, do not gather. */
MPM_INLINE void clock_tick(mpm_clock* clock, double top_speed, double wave_speed_squared) {
  clock->wave_speed = fmax(clock->rest_wave_speed, sqrt(wave_speed_squared));
  const bool finite = top_speed < (double)INFINITY;
  /* Only substeps report the particles' speeds, and a remap does not change those. */
  const double kept = clock->substep == 0 && clock_weighs_nodes(clock) ? clock->top_speed : 0;
  clock->top_speed = finite ? fmax(top_speed, kept) : clock->top_speed;
  const double kick = clock_kick(clock);
  if (kick > 0) {
    clock->last_dt = kick;
    clock->remaining -= kick;
    clock->steps++;
    clock->hold.taken++;
    clock->hold.elapsed += kick;
    clock->hold.travel += clock_top_travel(clock, kick);
  }
  clock->drift = clock->held ? kick / 2 : kick;
  if (!finite) {
    clock->state = MPM_CLOCK_DIVERGED;
  } else if (clock->remaining > 0) {
    clock_plan_step(clock);
    if (clock->held) {
      clock_continue_hold(clock);
    }
  } else {
    clock->last_hold = clock->hold;
    clock_end_subframe(clock);
  }
}

MPM_INLINE bool clock_failed(const mpm_clock* clock) {
  return clock->state == MPM_CLOCK_DIVERGED || clock->state == MPM_CLOCK_TOO_MANY_STEPS;
}

/* After a tick that did not fail: the pass that comes next. */
MPM_INLINE mpm_transfer clock_transfer(const mpm_clock* clock) {
  return clock->state == MPM_CLOCK_DONE ? MPM_G2P : (clock->substep > 0 ? MPM_SUBSTEP : MPM_G2P2G);
}

/* Likewise: whether the averaged channels are due before it. */
MPM_INLINE bool clock_averages(const mpm_clock* clock) {
  return clock->held ? clock->substep == 0
                     : clock->state == MPM_CLOCK_DONE || clock->steps % MPM_AVERAGING_STEPS == 0;
}

/* The time whose positions the weights stand for, in the coming scatter and in the last remap. */
MPM_INLINE double clock_weights_time(const mpm_clock* clock) {
  return clock_now(clock) + (clock->held ? clock->hold.length / 2 - clock->hold.elapsed : 0);
}

MPM_INLINE double clock_last_weights_time(const mpm_clock* clock) {
  return clock_now(clock) -
         (clock->held ? clock->last_hold.elapsed - clock->last_hold.length / 2 : clock->last_dt);
}

#endif
