/* The order of the MLS-MPM step (Hu et al. 2018), for every backend and any number of ranks. */
#include "solver/step.h"

#include "backends/tiling.h"

/* In cells. Ranks end a subframe to migrate once their particles may have mingled this far. That
 * costs about five steps, and this is at least sixty. */
#define MAX_TRAVEL_BETWEEN_MIGRATIONS 24.0

typedef struct {
  const mpm_backend_ops* ops;
  void* backend;
  const mpm_model* model;
  mpm_halo* halo; /* NULL with one rank */
  mpm_subframe* work;
  double travel; /* in this subframe, in cells, at the top speed */
} stepping;

#define BACKEND(operation, ...)                                                                    \
  (run->ops->operation ? run->ops->operation(run->backend, __VA_ARGS__) : MPM_OK)

static bool is_scattered(const stepping* run, int channel) {
  return channel != MPM_VOLUME || run->work->clock.substep == 0;
}

/* Adds what other ranks have scattered to some consecutive channels. */
static mpm_status exchange_halo(const stepping* run, int first, int count, mpm_error* error) {
  if (!run->halo) {
    return MPM_OK;
  }
  mpm_halo_layer layers[MPM_CHANNELS] = {0};
  MPM_TRY(mpm_halo_find(run->halo, error));
  for (int n = first; n < first + count; n++) {
    MPM_TRY(is_scattered(run, n) ? BACKEND(pack, (mpm_channel)n, &layers[n], error) : MPM_OK);
  }
  MPM_TRY(mpm_halo_add(run->halo, &layers[first], count, error));
  for (int n = first; n < first + count; n++) {
    MPM_TRY(is_scattered(run, n) ? BACKEND(unpack, (mpm_channel)n, error) : MPM_OK);
  }
  return MPM_OK;
}

/* Counts the step, and chooses the next from the fastest node and wave on any rank. */
static mpm_status tick(stepping* run, bool* rebin, mpm_error* error) {
  if (run->ops->tick && !run->halo) {
    return run->ops->tick(run->backend, rebin, error);
  }
  mpm_step_maxima own = {0};
  MPM_TRY(BACKEND(reduce, &own, error));
  double max[] = {own.top_speed, own.wave_speed_squared, own.drift};
  MPM_TRY(run->halo ? mpm_ranks_max_doubles(run->halo->ranks, max, 3, error) : MPM_OK);
  mpm_clock* clock = &run->work->clock;
  clock_tick(clock, max[0], max[1]);
  *rebin = must_rebin(clock, max[2], run->model->domain.dimension);
  run->travel += clock_top_travel(clock, clock->drift);
  /* The end of a subframe averages, so only such a step can end it and leave the run as it was. */
  if (run->halo && !clock_failed(clock) && clock_averages(clock) &&
      run->travel > MAX_TRAVEL_BETWEEN_MIGRATIONS) {
    clock_end_subframe(clock);
  }
  return MPM_OK;
}

static mpm_status average(const stepping* run, mpm_channel channel, mpm_error* error) {
  MPM_TRY(BACKEND(scatter, channel, error));
  MPM_TRY(exchange_halo(run, channel, 1, error));
  return BACKEND(gather, channel, error);
}

/* From the end of one scatter to the end of the next. The clock says whether that is a remap's or a
 * substep's, and so is all that tells Accurate from Classic. */
static mpm_status take_step(stepping* run, mpm_error* error) {
  const mpm_clock* clock = &run->work->clock;
  bool rebin = false;
  MPM_TRY(exchange_halo(run, MPM_MOMENTUM, MPM_STEP_CHANNELS, error));
  MPM_TRY(BACKEND(update_grid, error));
  MPM_TRY(tick(run, &rebin, error));
  if (clock_failed(clock)) {
    return MPM_OK;
  }
  MPM_TRY(BACKEND(set_time, error));
  for (mpm_channel channel = (mpm_channel)MPM_STEP_CHANNELS;
       clock_averages(clock) && channel < MPM_CHANNELS; channel++) {
    MPM_TRY(channel_is_used(channel, run->model->traits) ? average(run, channel, error) : MPM_OK);
  }
  const mpm_transfer next = clock_transfer(clock);
  MPM_TRY(rebin && next == MPM_G2P2G ? BACKEND(rebin, error) : MPM_OK);
  return BACKEND(transfer, next, error);
}

static mpm_status take_subframe(stepping* run, mpm_error* error) {
  MPM_TRY(BACKEND(bin, run->work, error));
  MPM_TRY(BACKEND(set_time, error));
  MPM_TRY(BACKEND(transfer, MPM_P2G, error));
  while (run->work->clock.state == MPM_CLOCK_RUNNING) {
    MPM_TRY(take_step(run, error));
    MPM_TRY(subframe_poll(run->work, error));
  }
  return MPM_OK;
}

/* A rank with no particles has no backend, and only keeps step with the others. */
static mpm_status advance_own(mpm_solver* solver, mpm_subframe* work, mpm_error* error) {
  static const mpm_backend_ops idle = {0};
  const bool any = solver->particles.count > 0;
  MPM_TRY(any ? mpm_solver_ready_backend(solver, error) : MPM_OK);
  halo_set_blocks(solver->config.halo, NULL, 0);
  work->grid_mass = 0;
  stepping run = {any ? solver->ops : &idle,
                  solver->backend,
                  solver->config.model,
                  solver->config.halo,
                  work,
                  0};
  return take_subframe(&run, error);
}

mpm_status mpm_solver_advance(mpm_solver* solver, mpm_subframe* work, int64_t* steps,
                              mpm_error* error) {
  mpm_clock* clock = &work->clock;
  int64_t count = solver->particles.count;
  MPM_TRY(mpm_ranks_sum(solver->halo.ranks, &count, 1, error));
  while (count > 0) {
    MPM_TRY(advance_own(solver, work, error));
    if (clock_failed(clock)) {
      break;
    }
    *steps += clock->steps;
    clock->max_steps = (double)(MPM_MAX_STEPS_PER_FRAME - *steps);
    if (!(clock->remaining > 0)) {
      break;
    }
    MPM_TRY(mpm_solver_migrate(solver, error));
    clock_begin_subframe(clock, clock->remaining, clock->end_time);
  }
  return MPM_OK;
}
