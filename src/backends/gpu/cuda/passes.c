/* Queueing the kernels. The host waits only when its queue of steps runs out. */
#include "backends/gpu/cuda/engine.h"
#include "support/stopwatch.h"

enum { LONGEST_QUEUE = 64 };

/* A queue takes no longer than this, if the caller is waiting to hear of progress. */
#define POLL_SECONDS 0.1

static int32_t update_warps(const mpm_gpu_engine* engine) {
  return warps_for(engine->pass.grid.count, 2);
}

static void launch_for_colliders(mpm_gpu_engine* engine, mpm_gpu_kernel kernel, int32_t warps) {
  if (engine->pass.colliders.count > 0) {
    engine_launch(engine, kernel, warps);
  }
}

/* Fits to the grid the contact blocks of the coming scatter. */
static void allocate_contact(mpm_gpu_engine* engine) {
  mpm_gpu_pass* pass = &engine->pass;
  const int64_t steps = engine->work->clock.steps;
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

static void leave_workspace(mpm_gpu_engine* engine) {
  mpm_gpu_pass* pass = &engine->pass;
  const mpm_buffer* home = &engine->buffers[BUFFER_PACKED];
  if (engine->workspace.grid_bytes > 0) {
    mpm_device_copy(&engine->device, pass->momentum, pass->velocity, engine_grid_bytes(engine));
    pass->velocity = pass->momentum;
  }
  if (pass->packed != home->data) {
    mpm_device_copy(&engine->device, home->data, pass->packed, home->bytes);
    pass->packed = home->data;
  }
}

static void add_collider_loads(mpm_gpu_engine* engine, mpm_subframe* work) {
  const int32_t colliders = engine->pass.colliders.count;
  const int32_t count = engine->tallies_used * colliders;
  for (int32_t first = 0; first < count; first += MAX_WARPS) {
    const int32_t some = count - first < MAX_WARPS ? count - first : MAX_WARPS;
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

static void g2p(mpm_gpu_engine* engine, mpm_subframe* work) {
  leave_workspace(engine);
  engine->pass.first_bin = 0;
  engine_launch(engine, engine->kernels->transfers[MPM_G2P], engine->pass.bins.count);
  add_collider_loads(engine, work);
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

mpm_status mpm_gpu_transfer(void* backend, mpm_transfer kind, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  if (kind == MPM_G2P) {
    g2p(engine, engine->work);
  } else {
    allocate_contact(engine);
    launch_for_colliders(engine, engine->kernels->survey, update_warps(engine));
    launch_by_colour(engine, engine->kernels->transfers[kind]);
    engine->pass.velocity_block = NULL;
  }
  return engine_status(engine, error);
}

mpm_status mpm_gpu_update_grid(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const size_t grid_bytes = engine_grid_bytes(engine);
  void* borrowed =
      workspace_for_grid(&engine->workspace, engine->buffers[BUFFER_PACKED].bytes, grid_bytes);
  engine->pass.velocity =
      borrowed ? borrowed : engine_reserve(engine, BUFFER_SPARE_VELOCITY, 1, grid_bytes);
  const int32_t warps = update_warps(engine);
  engine->tallies_used = warps > engine->tallies_used ? warps : engine->tallies_used;
  engine_launch(engine, engine->kernels->update_grid, warps);
  launch_for_colliders(engine, engine->kernels->update_split_nodes, warps);
  return engine_status(engine, error);
}

mpm_status mpm_gpu_scatter(void* backend, mpm_channel channel, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  engine->pass.channel = channel;
  launch_by_colour(engine, engine->kernels->scatter_average);
  return engine_status(engine, error);
}

mpm_status mpm_gpu_gather(void* backend, mpm_channel channel, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  engine->pass.channel = channel;
  engine_launch(engine, engine->kernels->gather_average, engine->pass.bins.count);
  mpm_device_zero(&engine->device, engine->pass.momentum, engine_grid_bytes(engine));
  return engine_status(engine, error);
}

mpm_status mpm_gpu_reduce(void* backend, mpm_step_maxima* maxima, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  if (engine_read_control(engine)) {
    *maxima = gpu_take_maxima(&engine->control);
  }
  return engine_status(engine, error);
}

mpm_status mpm_gpu_set_time(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  /* Among ranks it is the host's clock that ticks. */
  if (engine->config.halo) {
    engine->control.clock = engine->work->clock;
    mpm_device_upload(&engine->device, engine->pass.control, &engine->control,
                      sizeof engine->control);
  }
  launch_for_colliders(engine, engine->kernels->place_colliders, 1);
  return engine_status(engine, error);
}

static void begin_queue(mpm_gpu_engine* engine) {
  const mpm_clock* clock = &engine->work->clock;
  const double longest =
      engine->work->poll ? fmax(POLL_SECONDS * engine->steps_a_second, 1) : LONGEST_QUEUE;
  const double length = fmin((double)engine->queue_length, fmin(longest, LONGEST_QUEUE));
  engine->queue_end = clock->steps + (int64_t)fmin(length, clock_steps_left(clock));
  engine->looked_at = stopwatch_seconds();
}

/* Waits for the device, and takes its clock. Returns whether it has paused. */
static bool end_queue(mpm_gpu_engine* engine) {
  const int64_t first = engine->control.clock.steps;
  if (!engine_read_control(engine)) {
    return false;
  }
  const int64_t steps = engine->control.clock.steps;
  engine->work->clock = engine->control.clock;
  engine->queue_end = steps;
  engine->steps_a_second = (double)(steps - first) / (stopwatch_seconds() - engine->looked_at);
  if (!engine->control.paused) {
    engine->queue_length +=
        engine->queue_length < LONGEST_QUEUE ? (engine->queue_length + 1) / 2 : 0;
    return false;
  }
  if (engine->control.clock.state == MPM_CLOCK_RUNNING) {
    /* The next pause is likely as far off as this one was. */
    engine->queue_length = steps - engine->binned_at + 1;
    engine->binned_at = steps;
  }
  mpm_device_zero(&engine->device, &engine->pass.control->paused, sizeof engine->control.paused);
  return true;
}

mpm_status mpm_gpu_tick(void* backend, bool* rebin, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  mpm_clock* clock = &engine->work->clock;
  if (clock->steps == engine->queue_end) {
    begin_queue(engine);
  }
  engine_launch(engine, engine->kernels->tick, 1);
  *rebin = ++clock->steps == engine->queue_end && end_queue(engine);
  return engine_status(engine, error);
}
