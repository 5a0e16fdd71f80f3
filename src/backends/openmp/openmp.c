#include "backends/openmp/openmp.h"

#include "backends/openmp/engine.h"

#include <string.h>

static double estimate_bytes(const mpm_backend_setup* setup) {
  const mpm_openmp_kernels* kernels = mpm_openmp_kernels_for(setup);
  const mpm_model* model = setup->model;
  const int side = 1 << BLOCK_SHIFT_IN(model->domain.dimension);
  const double blocks = mpm_model_blocks(model, side, 1);
  const double count = (double)model->particle_count;
  const double packets = (count / kernels->lanes + blocks) * (double)kernels->packet_bytes;
  const size_t per_block = 2 * (sizeof(mpm_block) + sizeof(mpm_bin) + BLOCK_TABLE_BYTES) +
                           DIRECTIONS_IN(model->domain.dimension) * sizeof(mpm_seat);
  const double grid =
      mpm_model_blocks(model, side, 2) * (double)(kernels->grid_block_bytes + BLOCK_TABLE_BYTES);
  const double lent = (double)setup->particles.bytes;
  const double spare = loan_fits(lent, packets, grid) ? 0 : grid + (packets > lent ? packets : 0);
  const double momentum = fmax(grid, count * sizeof(mpm_seat));
  return 1.0625 * (packets + momentum + spare + blocks * (double)per_block) +
         setup->threads * (double)kernels->scratch_bytes;
}

static void destroy(void* backend) {
  mpm_engine engine = *(mpm_engine*)backend;
  mpm_memory* memory = engine.setup.memory;
  mpm_layout_free(&engine.layout, memory);
  mpm_layout_free(&engine.former, memory);
  mpm_buffer* buffers[] = {&engine.home,     &engine.spare_packets, &engine.spare_velocity,
                           &engine.momentum, &engine.former_grid,   &engine.seats,
                           &engine.chunks,   &engine.scratch,       &engine.own};
  for (size_t i = 0; i < sizeof buffers / sizeof(mpm_buffer*); i++) {
    mpm_buffer_free(memory, buffers[i]);
  }
}

static mpm_status create(const mpm_backend_setup* setup, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(setup->memory, &own, sizeof(mpm_engine))) {
    return mpm_memory_failure(setup->memory, error);
  }
  mpm_engine* engine = own.data;
  *engine = (mpm_engine){.setup = *setup,
                         .kernels = mpm_openmp_kernels_for(setup),
                         .loan = {(char*)setup->particles.sites, setup->particles.bytes, 0},
                         .own = own};
  if (!mpm_buffer_allocate(setup->memory, &engine->scratch,
                           (size_t)setup->threads * engine->kernels->scratch_bytes)) {
    destroy(engine);
    return mpm_memory_failure(setup->memory, error);
  }
  memset(engine->scratch.data, 0, engine->scratch.bytes);
  engine->pass = (mpm_pass){.model = setup->model,
                            .particles = setup->particles,
                            .layout = &engine->layout,
                            .former = &engine->former,
                            .scratch = engine->scratch.data};
  *backend = engine;
  return MPM_OK;
}

static void scatter_by_colour(mpm_engine* engine, mpm_range_task task) {
  const int32_t* start = engine->layout.colour_start;
  for (int colour = 0; colour < MOST_COLOURS; colour++) {
    engine->pass.groups = (const int32_t*)engine->layout.group_start.data + start[colour];
    engine_run(engine, task, start[colour + 1] - start[colour]);
  }
  engine->pass.former_grid = NULL;
}

static bool update_grid(mpm_engine* engine, mpm_frame_work* work) {
  mpm_memory* memory = engine->setup.memory;
  const size_t blocks = (size_t)engine->layout.grid_keys.count;
  const size_t chunks = (blocks + GRID_CHUNK_BLOCKS - 1) / GRID_CHUNK_BLOCKS;
  if (!mpm_engine_house_velocity(engine) ||
      !mpm_buffer_reserve(memory, &engine->chunks, chunks * sizeof(mpm_chunk_report))) {
    return false;
  }

  engine->pass.chunks = engine->chunks.data;
  engine_run(engine, engine->kernels->update_grid, (int64_t)chunks);

  double top_speed = 0;
  work->grid_mass = 0;
  for (size_t chunk = 0; chunk < chunks; chunk++) {
    const mpm_chunk_report* report = &engine->pass.chunks[chunk];
    top_speed = fmax(top_speed, report->top_speed);
    work->grid_mass += report->mass;
    for (int wall = 0; report->meets_walls && wall < MPM_WALLS; wall++) {
      mpm_wall_load_add(&work->walls[wall], &report->walls[wall]);
    }
  }
  clock_tick(&work->clock, top_speed);
  return true;
}

/* How far particles had strayed after the last scatter. Resets the threads' reports. */
static double take_farthest_stray(mpm_engine* engine) {
  double farthest = 0;
  for (size_t thread = 0; thread < (size_t)engine->setup.threads; thread++) {
    mpm_thread_report* report =
        (mpm_thread_report*)(engine->pass.scratch + thread * engine->kernels->scratch_bytes);
    farthest = fmax(farthest, report->farthest_stray);
    report->farthest_stray = 0;
  }
  return farthest;
}

static bool step(mpm_engine* engine, mpm_frame_work* work) {
  const mpm_clock* clock = &work->clock;
  if (clock->steps == 0) {
    if (!mpm_engine_bin_by_id(engine)) {
      return false;
    }
    scatter_by_colour(engine, engine->kernels->open_frame);
  }
  const double stray = take_farthest_stray(engine);
  if (!update_grid(engine, work)) {
    return false;
  }
  if (clock->state == MPM_CLOCK_FRAME_DONE) {
    if (!mpm_engine_return_loan(engine)) {
      return false;
    }
    engine->pass.groups = engine->layout.group_start.data;
    engine_run(engine, engine->kernels->close_frame, engine->layout.group_keys.count);
  } else if (clock->state == MPM_CLOCK_RUNNING) {
    if (must_rebin(clock, stray, engine->setup.model->domain.dimension) &&
        !mpm_engine_rebin(engine)) {
      return false;
    }
    scatter_by_colour(engine, engine->kernels->fused_step);
  }
  return true;
}

static mpm_status advance(void* backend, mpm_frame_work* work, int64_t most_steps,
                          mpm_error* error) {
  mpm_engine* engine = backend;
  engine->pass.clock = &work->clock;
  for (int64_t i = 0; i < most_steps && work->clock.state == MPM_CLOCK_RUNNING; i++) {
    if (!step(engine, work)) {
      return mpm_memory_failure(engine->setup.memory, error);
    }
  }
  return MPM_OK;
}

const mpm_backend_ops mpm_openmp = {
    .estimate_bytes = estimate_bytes, .create = create, .destroy = destroy, .advance = advance};
