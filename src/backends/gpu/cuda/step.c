/* Queueing a leg's steps. The host waits only when the device pauses, or its queue runs out. */
#include "backends/gpu/cuda/engine.h"

enum { LONGEST_QUEUE = 64 };

static int32_t update_warps(const mpm_gpu_engine* engine) {
  return warps_for(engine->pass.grid.count, 2);
}

static void launch_for_colliders(mpm_gpu_engine* engine, mpm_gpu_kernel kernel, int32_t warps) {
  if (engine->pass.colliders.count > 0) {
    engine_launch(engine, kernel, warps);
  }
}

/* Fits to the grid the contact blocks of the scatter after so many steps. They may be lost. */
static void house_contact(mpm_gpu_engine* engine, int64_t steps) {
  mpm_gpu_pass* pass = &engine->pass;
  if (pass->colliders.count == 0) {
    return;
  }
  const size_t each = engine->kernels->contact_block_bytes;
  char* data = engine_reserve(engine, BUFFER_EVEN_CONTACT + (int)(steps % 2), pass->grid.count,
                              each + sizeof(int32_t));
  *(steps % 2 ? &pass->odd_contact : &pass->even_contact) =
      (mpm_gpu_contact){data, data ? (int32_t*)(data + (size_t)pass->grid.count * each) : NULL};
}

static void launch_by_colour(mpm_gpu_engine* engine, mpm_gpu_kernel kernel) {
  const int32_t* start = engine->control.colour_start;
  for (int colour = 0; colour < 1 << engine->pass.domain.dimension; colour++) {
    engine->pass.first_bin = start[colour];
    engine_launch(engine, kernel, start[colour + 1] - start[colour]);
  }
}

/* Between a grid update and its gather, when the momentum grid is all zero. */
static void smooth_pressure_if(mpm_gpu_engine* engine, bool due) {
  if (due && engine->setup.model->smoothed) {
    launch_by_colour(engine, engine->kernels->smoothing_scatter);
    mpm_gpu_share_scatter(engine, false);
    engine_launch(engine, engine->kernels->smoothing_gather, engine->pass.bins.count);
    mpm_device_zero(&engine->device, engine->pass.momentum, engine_grid_bytes(engine));
  }
}

static void unpause(mpm_gpu_engine* engine) {
  mpm_device_zero(&engine->device, &engine->pass.control->paused, sizeof engine->control.paused);
}

static void scatter_by_colour(mpm_gpu_engine* engine, mpm_gpu_kernel kernel) {
  launch_for_colliders(engine, engine->kernels->place_colliders, 1);
  launch_for_colliders(engine, engine->kernels->survey, update_warps(engine));
  launch_by_colour(engine, kernel);
  engine->pass.velocity_block = NULL;
}

static bool open_leg(mpm_gpu_engine* engine, const mpm_clock* clock) {
  engine->control = (mpm_gpu_control){.clock = *clock};
  engine->binned_at = 0;
  engine->tallies_used = 0;
  mpm_device_zero(&engine->device, engine->pass.tallies, sizeof engine->reports);
  const mpm_buffer* loads = &engine->buffers[BUFFER_COLLIDER_LOADS];
  if (loads->data) {
    mpm_device_zero(&engine->device, loads->data, loads->bytes);
  }
  if (!mpm_device_upload(&engine->device, engine->pass.control, &engine->control,
                         sizeof engine->control) ||
      !mpm_gpu_bin_by_id(engine)) {
    return false;
  }
  house_contact(engine, 0);
  scatter_by_colour(engine, engine->kernels->open_leg);
  return true;
}

static bool queue_steps(mpm_gpu_engine* engine, int64_t steps) {
  const size_t grid_bytes = engine_grid_bytes(engine);
  void* lent = loan_for_grid(&engine->loan, engine->buffers[BUFFER_PACKED].bytes, grid_bytes);
  engine->pass.velocity =
      lent ? lent : engine_reserve(engine, BUFFER_SPARE_VELOCITY, 1, grid_bytes);
  house_contact(engine, engine->control.clock.steps + 1);
  const int32_t warps = update_warps(engine);
  engine->tallies_used = warps > engine->tallies_used ? warps : engine->tallies_used;
  for (int64_t step = 0; step < steps; step++) {
    mpm_gpu_share_scatter(engine, true);
    engine_launch(engine, engine->kernels->update_grid, warps);
    launch_for_colliders(engine, engine->kernels->update_ghosts, warps);
    if (engine->setup.halo) {
      mpm_gpu_share_tick(engine);
      smooth_pressure_if(engine, !engine->control.paused && clock_smooths(&engine->control.clock));
    } else {
      engine_launch(engine, engine->kernels->tick, 1);
      smooth_pressure_if(engine, step_smooths(engine->control.clock.steps + step + 1));
    }
    scatter_by_colour(engine, engine->kernels->fused_step);
  }
  return engine_read_control(engine);
}

/* Takes up the step that paused between its grid update and its gather. */
static bool rebin_and_resume(mpm_gpu_engine* engine) {
  /* The next pause is likely as far off as this one was. */
  engine->queue_length = engine->control.clock.steps - engine->binned_at + 1;
  engine->binned_at = engine->control.clock.steps;
  if (!mpm_gpu_rebin(engine)) {
    return false;
  }
  unpause(engine);
  smooth_pressure_if(engine, clock_smooths(&engine->control.clock));
  house_contact(engine, engine->control.clock.steps);
  scatter_by_colour(engine, engine->kernels->fused_step);
  return true;
}

static void return_loan(mpm_gpu_engine* engine) {
  mpm_gpu_pass* pass = &engine->pass;
  const mpm_buffer* home = &engine->buffers[BUFFER_PACKED];
  if (engine->loan.grid_bytes > 0) {
    mpm_device_copy(&engine->device, pass->momentum, pass->velocity, engine_grid_bytes(engine));
    pass->velocity = pass->momentum;
  }
  if (pass->packed != home->data) {
    mpm_device_copy(&engine->device, home->data, pass->packed, home->bytes);
    pass->packed = home->data;
  }
}

static void add_collider_loads(mpm_gpu_engine* engine, mpm_leg_work* work) {
  const int32_t colliders = engine->pass.colliders.count;
  const int32_t count = engine->tallies_used * colliders;
  for (int32_t first = 0; first < count; first += MOST_WARPS) {
    const int32_t some = count - first < MOST_WARPS ? count - first : MOST_WARPS;
    if (!mpm_device_download(&engine->device, engine->reports.loads,
                             engine->pass.collider_loads + first,
                             (size_t)some * sizeof(mpm_load))) {
      return;
    }
    for (int32_t i = 0; i < some; i++) {
      mpm_load_add(&work->loads[MPM_WALLS + (first + i) % colliders], &engine->reports.loads[i]);
    }
  }
}

static void close_leg(mpm_gpu_engine* engine, mpm_leg_work* work) {
  if (engine->setup.model->smoothed) {
    unpause(engine);
  }
  smooth_pressure_if(engine, true);
  return_loan(engine);
  engine->pass.first_bin = 0;
  engine_launch(engine, engine->kernels->close_leg, engine->pass.bins.count);
  add_collider_loads(engine, work);
  work->grid_mass = 0;
  const mpm_gpu_tally* tallies = engine->reports.tallies;
  if (!mpm_device_download(&engine->device, engine->reports.tallies, engine->pass.tallies,
                           (size_t)engine->tallies_used * sizeof *tallies)) {
    return;
  }
  for (int32_t warp = 0; warp < engine->tallies_used; warp++) {
    work->grid_mass += warp < update_warps(engine) ? tallies[warp].mass : 0;
    for (int wall = 0; wall < MPM_WALLS; wall++) {
      mpm_load_add(&work->loads[wall], &tallies[warp].walls[wall]);
    }
  }
}

mpm_status mpm_gpu_advance(void* backend, mpm_leg_work* work, int64_t most_steps,
                           mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  mpm_clock* clock = &work->clock;
  const int64_t last_step = clock->steps + most_steps;
  bool working = clock->steps > 0 || open_leg(engine, clock);
  while (working && clock->state == MPM_CLOCK_RUNNING && clock->steps < last_step) {
    const double wanted = fmin((double)(last_step - clock->steps), clock_steps_left(clock));
    const double most = engine->setup.halo ? 1 : fmin((double)engine->queue_length, LONGEST_QUEUE);
    working = queue_steps(engine, (int64_t)fmin(wanted, most));
    *clock = engine->control.clock;
    if (working && !engine->control.paused) {
      engine->queue_length +=
          engine->queue_length < LONGEST_QUEUE ? (engine->queue_length + 1) / 2 : 0;
    } else if (working && clock->state == MPM_CLOCK_RUNNING) {
      working = rebin_and_resume(engine);
    }
  }
  if (working && clock->state == MPM_CLOCK_DONE) {
    close_leg(engine, work);
  }
  return mpm_device_status(&engine->device, error);
}
