#include "backends/simd/simd.h"

#include "backends/simd/engine.h"

#include <string.h>

static int32_t packet_numbers(const mpm_model* model) {
  return model->domain.dimension + 2 + model_kept_numbers(model);
}

static double estimate_bytes(const mpm_backend_setup* setup) {
  const mpm_openmp_kernels* kernels = mpm_openmp_kernels_for(setup);
  const mpm_model* model = setup->model;
  const int side = 1 << BLOCK_SHIFT_IN(model->domain.dimension);
  const double blocks = mpm_model_blocks(model, side, 1);
  const double count = (double)model->expected_count;
  const double packets =
      (count / kernels->lanes + blocks) * packet_numbers(model) * (double)kernels->register_bytes;
  const size_t per_block = 2 * (sizeof(mpm_block) + sizeof(mpm_bin) + BLOCK_TABLE_BYTES) +
                           DIRECTIONS_IN(model->domain.dimension) * sizeof(mpm_seat);
  const double grid =
      mpm_model_blocks(model, side, 2) * (double)(kernels->grid_block_bytes + BLOCK_TABLE_BYTES);
  const double lent = (double)model_state_bytes(model, model->expected_count);
  const double spare = loan_fits(lent, packets, grid) ? 0 : grid + (packets > lent ? packets : 0);
  const double momentum = fmax(model->mixed ? 2 * grid : grid, count * sizeof(mpm_seat));
  return 1.0625 * (packets + momentum + spare + blocks * (double)per_block) +
         setup->threads * (double)kernels->scratch_bytes;
}

static void destroy(void* backend) {
  mpm_engine engine = *(mpm_engine*)backend;
  mpm_memory* memory = engine.setup.memory;
  mpm_layout_free(&engine.layout, memory);
  mpm_layout_free(&engine.former, memory);
  mpm_buffer* buffers[] = {&engine.home,
                           &engine.spare_packets,
                           &engine.spare_velocity,
                           &engine.momentum,
                           &engine.former_grid,
                           &engine.seats,
                           &engine.reports,
                           &engine.scratch,
                           &engine.contact_numbers[0],
                           &engine.contact_numbers[1],
                           &engine.contact_blocks[0],
                           &engine.contact_blocks[1],
                           &engine.own};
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
                         .loan = {(char*)setup->particles->sites,
                                  model_state_bytes(setup->model, setup->particles->capacity), 0},
                         .own = own};
  if (!mpm_buffer_allocate(setup->memory, &engine->scratch,
                           (size_t)setup->threads * engine->kernels->scratch_bytes)) {
    destroy(engine);
    return mpm_memory_failure(setup->memory, error);
  }
  memset(engine->scratch.data, 0, engine->scratch.bytes);
  engine->pass = (mpm_pass){
      .model = setup->model,
      .particles = setup->particles,
      .packet_numbers = packet_numbers(setup->model),
      .colliders = {setup->model->colliders, engine->poses, setup->model->collider_count, 0},
      .layout = &engine->layout,
      .former = &engine->former,
      .scratch = engine->scratch.data};
  *backend = engine;
  return MPM_OK;
}

/* Gives a contact block to each grid block near a collider. */
static bool survey(mpm_engine* engine) {
  mpm_memory* memory = engine->setup.memory;
  const mpm_contact_kernels* kernels = engine->kernels->contact;
  const int32_t blocks = engine->layout.grid_keys.count;
  const int64_t turn = engine->pass.clock->steps % 2;
  if (!mpm_buffer_reserve(memory, &engine->contact_numbers[turn],
                          2 * (size_t)blocks * sizeof(int32_t))) {
    return false;
  }
  mpm_contact_grid* contact = &engine->pass.contact;
  int32_t* numbers = engine->contact_numbers[turn].data;
  *contact = (mpm_contact_grid){.slots = numbers, .owners = numbers + blocks};
  engine_run(engine, kernels->find_near, blocks);
  for (int32_t grid = 0; grid < blocks; grid++) {
    if (contact->slots[grid] == 0) {
      contact->owners[contact->count] = grid;
      contact->slots[grid] = contact->count++;
    }
  }
  if (!mpm_buffer_reserve(memory, &engine->contact_blocks[turn],
                          (size_t)contact->count * kernels->block_bytes)) {
    return false;
  }
  contact->blocks = engine->contact_blocks[turn].data;
  engine_run(engine, kernels->survey, contact->count);
  return true;
}

static void place_colliders(mpm_engine* engine) {
  const mpm_model* model = engine->setup.model;
  colliders_place(model->colliders, model->collider_count, engine->pass.clock, engine->poses);
}

static void run_on_all_groups(mpm_engine* engine, mpm_range_task task) {
  engine_run(engine, task, engine->layout.group_keys.count);
}

static mpm_status smooth_pressure(mpm_engine* engine, mpm_error* error) {
  MPM_TRY(mpm_engine_scatter(engine, engine->kernels->smooth_scatter, error));
  MPM_TRY(mpm_engine_share_scatter(engine, false, error));
  run_on_all_groups(engine, engine->kernels->smooth_gather);
  mpm_parallel_clear(engine->setup.threads, engine->pass.momentum,
                     (size_t)engine->layout.grid_keys.count * engine->kernels->grid_block_bytes);
  return MPM_OK;
}

static mpm_status had_memory(const mpm_engine* engine, bool had, mpm_error* error) {
  return had ? MPM_OK : mpm_memory_failure(engine->setup.memory, error);
}

static mpm_status scatter(mpm_engine* engine, mpm_range_task task, mpm_error* error) {
  MPM_TRY(had_memory(engine, engine->setup.model->collider_count == 0 || survey(engine), error));
  MPM_TRY(mpm_engine_scatter(engine, task, error));
  engine->pass.former_grid = NULL;
  return MPM_OK;
}

static int64_t chunks_of(int64_t blocks, int each) {
  return (blocks + each - 1) / each;
}

static bool update_grid(mpm_engine* engine, mpm_leg_work* work, double* top_speed) {
  const int64_t chunks = chunks_of(engine->layout.grid_keys.count, GRID_CHUNK_BLOCKS);
  const int64_t ghost_chunks = chunks_of(engine->pass.contact.count, CONTACT_CHUNK_BLOCKS);
  if (!mpm_engine_house_velocity(engine) ||
      !mpm_buffer_reserve(engine->setup.memory, &engine->reports,
                          (size_t)(chunks + ghost_chunks) * sizeof(mpm_node_report))) {
    return false;
  }
  engine->pass.reports = engine->reports.data;
  engine_run(engine, engine->kernels->update_grid, chunks);
  engine->pass.reports += chunks;
  engine_run(engine, engine->kernels->contact->update_ghosts, ghost_chunks);
  engine->pass.last_contact = engine->pass.contact;
  *top_speed = reports_add_up(engine->reports.data, chunks + ghost_chunks, work);
  return true;
}

/* Of the last scatter. Resets the threads' own. */
static mpm_thread_report take_reports(mpm_engine* engine) {
  mpm_thread_report most = {0};
  for (size_t thread = 0; thread < (size_t)engine->setup.threads; thread++) {
    mpm_thread_report* report =
        (mpm_thread_report*)(engine->pass.scratch + thread * engine->kernels->scratch_bytes);
    most.farthest_stray = fmax(most.farthest_stray, report->farthest_stray);
    most.wave_speed_squared = fmax(most.wave_speed_squared, report->wave_speed_squared);
    *report = (mpm_thread_report){0};
  }
  return most;
}

static mpm_status open_leg(mpm_engine* engine, mpm_error* error) {
  place_colliders(engine);
  MPM_TRY(had_memory(engine, mpm_engine_bin_by_id(engine), error));
  mpm_engine_share_layout(engine);
  return scatter(engine, engine->kernels->open_leg, error);
}

/* And scatters for the next step, unless the leg is done. */
static mpm_status gather(mpm_engine* engine, double stray, mpm_error* error) {
  const mpm_clock* clock = engine->pass.clock;
  if (clock->state == MPM_CLOCK_DONE) {
    MPM_TRY(had_memory(engine, mpm_engine_return_loan(engine), error));
    run_on_all_groups(engine, engine->kernels->close_leg);
    return MPM_OK;
  }
  if (must_rebin(clock, stray, engine->setup.model->domain.dimension)) {
    MPM_TRY(had_memory(engine, mpm_engine_rebin(engine), error));
    mpm_engine_share_layout(engine);
  }
  return scatter(engine, engine->kernels->fused_step, error);
}

static mpm_status step(mpm_engine* engine, mpm_leg_work* work, mpm_error* error) {
  mpm_clock* clock = &work->clock;
  MPM_TRY(clock->steps > 0 ? MPM_OK : open_leg(engine, error));
  const mpm_thread_report scattered = take_reports(engine);
  mpm_step_news news = {0, scattered.wave_speed_squared, scattered.farthest_stray};
  MPM_TRY(mpm_engine_share_scatter(engine, true, error));
  MPM_TRY(had_memory(engine, update_grid(engine, work, &news.top_speed), error));
  MPM_TRY(mpm_halo_tick(engine->setup.halo, clock, &news, error));
  place_colliders(engine);
  if (engine->setup.model->smoothed && clock_smooths(clock)) {
    MPM_TRY(smooth_pressure(engine, error));
  }
  return clock_failed(clock) ? MPM_OK : gather(engine, news.stray, error);
}

static mpm_status advance(void* backend, mpm_leg_work* work, int64_t most_steps, mpm_error* error) {
  mpm_engine* engine = backend;
  engine->work = work;
  engine->pass.clock = &work->clock;
  for (int64_t i = 0; i < most_steps && work->clock.state == MPM_CLOCK_RUNNING; i++) {
    MPM_TRY(step(engine, work, error));
  }
  return MPM_OK;
}

const mpm_backend_ops mpm_openmp = {
    .estimate_bytes = estimate_bytes, .create = create, .destroy = destroy, .advance = advance};
