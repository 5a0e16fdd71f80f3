/* Queueing a frame's steps. The host waits only when the device pauses, or its queue runs out. */
#include "backends/cuda/engine.h"

enum { LONGEST_QUEUE = 64 };

static void scatter_by_colour(mpm_gpu_engine* engine, mpm_gpu_kernel kernel) {
  const int32_t* start = engine->control.colour_start;
  for (int colour = 0; colour < 1 << engine->pass.domain.dimension; colour++) {
    engine->pass.first_bin = start[colour];
    engine_launch(engine, kernel, start[colour + 1] - start[colour]);
  }
  engine->pass.velocity_block = NULL;
}

static bool open_frame(mpm_gpu_engine* engine, const mpm_clock* clock) {
  engine->control = (mpm_gpu_control){.clock = *clock};
  engine->binned_at = 0;
  engine->tallies_used = 0;
  mpm_device_zero(&engine->device, engine->pass.tallies, sizeof engine->reports);
  if (!mpm_device_upload(&engine->device, engine->pass.control, &engine->control,
                         sizeof engine->control) ||
      !mpm_gpu_bin_by_id(engine)) {
    return false;
  }
  scatter_by_colour(engine, engine->kernels->open_frame);
  return true;
}

static int32_t update_warps(const mpm_gpu_engine* engine) {
  return warps_for(engine->pass.grid.count, 2);
}

static bool queue_steps(mpm_gpu_engine* engine, int64_t steps) {
  const size_t grid_bytes = engine_grid_bytes(engine);
  void* lent = loan_for_grid(&engine->loan, engine->buffers[BUFFER_PACKED].bytes, grid_bytes);
  engine->pass.velocity =
      lent ? lent : engine_reserve(engine, BUFFER_SPARE_VELOCITY, 1, grid_bytes);
  const int32_t warps = update_warps(engine);
  engine->tallies_used = warps > engine->tallies_used ? warps : engine->tallies_used;
  for (int64_t step = 0; step < steps; step++) {
    engine_launch(engine, engine->kernels->update_grid, warps);
    engine_launch(engine, engine->kernels->tick, 1);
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
  mpm_device_zero(&engine->device, &engine->pass.control->paused, sizeof engine->control.paused);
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

static void close_frame(mpm_gpu_engine* engine, mpm_frame_work* work) {
  return_loan(engine);
  engine->pass.first_bin = 0;
  engine_launch(engine, engine->kernels->close_frame, engine->pass.bins.count);
  const mpm_gpu_tally* tallies = engine->reports.tallies;
  if (!mpm_device_download(&engine->device, engine->reports.tallies, engine->pass.tallies,
                           (size_t)engine->tallies_used * sizeof *tallies)) {
    return;
  }
  for (int32_t warp = 0; warp < engine->tallies_used; warp++) {
    work->grid_mass += warp < update_warps(engine) ? tallies[warp].mass : 0;
    for (int wall = 0; wall < MPM_WALLS; wall++) {
      mpm_wall_load_add(&work->walls[wall], &tallies[warp].walls[wall]);
    }
  }
}

mpm_status mpm_gpu_advance(void* backend, mpm_frame_work* work, int64_t most_steps,
                           mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  mpm_clock* clock = &work->clock;
  const int64_t last_step = clock->steps + most_steps;
  bool working = clock->steps > 0 || open_frame(engine, clock);
  while (working && clock->state == MPM_CLOCK_RUNNING && clock->steps < last_step) {
    const double wanted = fmin((double)(last_step - clock->steps), clock_steps_left(clock));
    working = queue_steps(engine,
                          (int64_t)fmin(wanted, fmin((double)engine->queue_length, LONGEST_QUEUE)));
    *clock = engine->control.clock;
    if (working && !engine->control.paused) {
      engine->queue_length +=
          engine->queue_length < LONGEST_QUEUE ? (engine->queue_length + 1) / 2 : 0;
    } else if (working && clock->state == MPM_CLOCK_RUNNING) {
      working = rebin_and_resume(engine);
    }
  }
  if (working && clock->state == MPM_CLOCK_FRAME_DONE) {
    close_frame(engine, work);
  }
  return mpm_device_status(&engine->device, error);
}
