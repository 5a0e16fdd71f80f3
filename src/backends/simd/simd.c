#include "backends/simd/simd.h"

#include "backends/simd/access.h"
#include "backends/simd/engine.h"

#include <string.h>

static int32_t packet_numbers(const mpm_model* model) {
  return model->domain.dimension + 2 + model_kept_numbers(model);
}

static double estimate_bytes(const mpm_backend_config* config) {
  const mpm_simd_kernels* kernels = mpm_simd_kernels_for(config);
  const mpm_model* model = config->model;
  const int side = 1 << BLOCK_SHIFT_IN(model->domain.dimension);
  const double blocks = mpm_model_blocks(model, side, 1);
  const double count = (double)model->expected_count;
  const double packets =
      (count / kernels->lanes + blocks) * packet_numbers(model) * (double)kernels->register_bytes;
  const size_t per_block = 2 * (sizeof(mpm_block) + sizeof(mpm_bin) + HASH_TABLE_BYTES) +
                           DIRECTIONS_IN(model->domain.dimension) * sizeof(mpm_slot);
  const double grid =
      mpm_model_blocks(model, side, 2) * (double)(kernels->grid_block_bytes + HASH_TABLE_BYTES);
  const double borrowed = (double)model_state_bytes(model, model->expected_count);
  const double spare =
      workspace_fits(borrowed, packets, grid) ? 0 : grid + (packets > borrowed ? packets : 0);
  const double momentum = fmax(model->mixed ? 2 * grid : grid, count * sizeof(mpm_slot));
  const double held = model->method == MPM_ACCURATE ? grid / 2 : 0;
  return 1.0625 * (packets + momentum + held + spare + blocks * (double)per_block) +
         config->threads * (double)kernels->scratch_bytes;
}

static void destroy(void* backend) {
  mpm_engine engine = *(mpm_engine*)backend;
  mpm_memory* memory = engine.config.memory;
  mpm_layout_free(&engine.layout, memory);
  mpm_layout_free(&engine.former, memory);
  mpm_buffer* buffers[] = {&engine.home,
                           &engine.spare_packets,
                           &engine.spare_velocity,
                           &engine.momentum,
                           &engine.held,
                           &engine.former_grid,
                           &engine.slots,
                           &engine.reports,
                           &engine.turns,
                           &engine.scratch,
                           &engine.contact_numbers[0],
                           &engine.contact_numbers[1],
                           &engine.contact_blocks,
                           &engine.contact_keys,
                           &engine.own};
  for (size_t i = 0; i < sizeof buffers / sizeof(mpm_buffer*); i++) {
    mpm_buffer_free(memory, buffers[i]);
  }
}

static mpm_status create(const mpm_backend_config* config, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(config->memory, &own, sizeof(mpm_engine))) {
    return mpm_memory_failure(config->memory, error);
  }
  mpm_engine* engine = own.data;
  *engine =
      (mpm_engine){.config = *config,
                   .kernels = mpm_simd_kernels_for(config),
                   .workspace = {(char*)config->particles->sites,
                                 model_state_bytes(config->model, config->particles->capacity), 0},
                   .own = own};
  if (!mpm_buffer_allocate(config->memory, &engine->scratch,
                           (size_t)config->threads * engine->kernels->scratch_bytes)) {
    destroy(engine);
    return mpm_memory_failure(config->memory, error);
  }
  memset(engine->scratch.data, 0, engine->scratch.bytes);
  engine->pass = (mpm_pass){
      .model = config->model,
      .particles = config->particles,
      .packet_numbers = packet_numbers(config->model),
      .colliders = {config->model->colliders, engine->poses, config->model->collider_count, 0},
      .layout = &engine->layout,
      .former = &engine->former,
      .scratch = engine->scratch.data};
  *backend = engine;
  return MPM_OK;
}

static mpm_status had_memory(const mpm_engine* engine, bool had, mpm_error* error) {
  return had ? MPM_OK : mpm_memory_failure(engine->config.memory, error);
}

static mpm_status bin(void* backend, mpm_subframe* work, mpm_error* error) {
  mpm_engine* engine = backend;
  engine->work = work;
  engine->springs_pressed = false;
  engine->pass.clock = &work->clock;
  return had_memory(engine, mpm_engine_bin_by_id(engine), error);
}

/* At the end of a hold, before its room is put to other use. */
static bool sum_springs(mpm_engine* engine) {
  const int64_t chunks =
      engine->springs_pressed ? chunks_of(engine->layout.bin_count, SPRING_CHUNK_BINS) : 0;
  engine->springs_pressed = false;
  if (!mpm_buffer_reserve(engine->config.memory, &engine->reports,
                          (size_t)chunks * sizeof(mpm_node_report))) {
    return false;
  }
  engine->pass.reports = engine->reports.data;
  engine_run(engine, engine->kernels->sum_springs, chunks);
  reports_add_loads(engine->reports.data, chunks, engine->work);
  return true;
}

static mpm_status rebin(void* backend, mpm_error* error) {
  return had_memory(backend, sum_springs(backend) && mpm_engine_rebin(backend), error);
}

static mpm_status set_time(void* backend, mpm_error* error) {
  (void)error;
  mpm_engine* engine = backend;
  const mpm_model* model = engine->config.model;
  colliders_place(model->colliders, model->collider_count, engine->pass.clock, engine->poses);
  return MPM_OK;
}

static mpm_status transfer(void* backend, mpm_transfer kind, mpm_error* error) {
  mpm_engine* engine = backend;
  const mpm_range_task task = engine->kernels->transfers[kind];
  if (kind == MPM_SUBSTEP) {
    engine->springs_pressed = engine->config.model->domain.springs;
  } else {
    MPM_TRY(had_memory(engine, sum_springs(engine), error));
  }
  if (kind == MPM_G2P) {
    MPM_TRY(had_memory(engine, mpm_engine_leave_workspace(engine), error));
    mpm_engine_gather(engine, task);
    return MPM_OK;
  }
  const bool ready = kind == MPM_SUBSTEP
                         ? engine->pass.clock->substep > 1 || mpm_engine_allocate_gradients(engine)
                         : engine->config.model->collider_count == 0 || mpm_engine_survey(engine);
  MPM_TRY(had_memory(engine, ready, error));
  MPM_TRY(mpm_engine_scatter(engine, task, error));
  engine->pass.former_grid = NULL;
  return MPM_OK;
}

/* A few chunks take less time than starting the threads, unless they are `slow`: those of surfaces
 * in 3D. */
static void run_chunks(mpm_engine* engine, mpm_range_task task, int64_t chunks, bool slow) {
  enum { FEW_CHUNKS = 4 };
  mpm_parallel_for(slow || chunks > FEW_CHUNKS ? engine->config.threads : 1, chunks, task,
                   &engine->pass);
}

static mpm_status update_grid(void* backend, mpm_error* error) {
  mpm_engine* engine = backend;
  const int64_t chunks =
      chunks_of(engine->layout.grid_keys.count, grid_chunk_blocks(&engine->layout));
  const int64_t split_node_chunks = chunks_of(engine->pass.contact.count, CONTACT_CHUNK_BLOCKS);
  const bool substep = engine->pass.clock->substep > 0;
  const mpm_domain* domain = &engine->config.model->domain;
  const int64_t mirror_chunks =
      substep && (!domain->springs || wall_is_axis(domain, 0)) ? chunks : 0;
  const int64_t reports = mirror_chunks + chunks + split_node_chunks;
  if (!(substep || mpm_engine_allocate_velocity(engine)) ||
      !mpm_buffer_reserve(engine->config.memory, &engine->reports,
                          (size_t)reports * sizeof(mpm_node_report))) {
    return mpm_memory_failure(engine->config.memory, error);
  }
  engine->pass.uncounted = halo_uncounted(engine->config.halo);
  engine->pass.reports = engine->reports.data;
  run_chunks(engine, engine->kernels->contact->collect_sums, substep ? split_node_chunks : 0,
             false);
  run_chunks(engine, engine->kernels->update_mirrors, mirror_chunks, domain->dimension == 3);
  engine->pass.reports += mirror_chunks;
  run_chunks(engine, engine->kernels->update_grid, chunks, false);
  engine->pass.reports += chunks;
  run_chunks(engine, engine->kernels->contact->update_split_nodes, split_node_chunks,
             domain->dimension == 3);
  engine->pass.last_contact = engine->pass.contact;
  engine->top_speed = reports_add_up(engine->reports.data, reports, engine->work);
  return MPM_OK;
}

static mpm_thread_report* thread_report(const mpm_engine* engine, size_t thread) {
  return (mpm_thread_report*)(engine->pass.scratch + thread * engine->kernels->scratch_bytes);
}

/* Resets the threads' own. */
static mpm_status reduce(void* backend, mpm_step_maxima* maxima, mpm_error* error) {
  (void)error;
  mpm_engine* engine = backend;
  *maxima = (mpm_step_maxima){.top_speed = engine->top_speed};
  for (size_t thread = 0; thread < (size_t)engine->config.threads; thread++) {
    mpm_thread_report* report = thread_report(engine, thread);
    maxima->top_speed = fmax(maxima->top_speed, sqrt(report->speed_squared));
    maxima->drift = fmax(maxima->drift, report->drift);
    maxima->wave_speed_squared = fmax(maxima->wave_speed_squared, report->wave_speed_squared);
    *report = (mpm_thread_report){0};
  }
  return MPM_OK;
}

static mpm_status find_stretch(void* backend, bool* stretched, mpm_error* error) {
  (void)error;
  mpm_engine* engine = backend;
  engine_run(engine, engine->kernels->find_stretch, engine->layout.bin_count);
  *stretched = false;
  for (size_t thread = 0; thread < (size_t)engine->config.threads; thread++) {
    *stretched |= thread_report(engine, thread)->stretched;
    thread_report(engine, thread)->stretched = false;
  }
  return MPM_OK;
}

static mpm_status scatter_average(void* backend, mpm_channel channel, mpm_error* error) {
  mpm_engine* engine = backend;
  engine->pass.channel = channel;
  return mpm_engine_scatter(engine, engine->kernels->scatter_average, error);
}

static mpm_status gather_average(void* backend, mpm_channel channel, mpm_error* error) {
  (void)error;
  mpm_engine* engine = backend;
  engine->pass.channel = channel;
  mpm_engine_gather(engine, engine->kernels->gather_average);
  mpm_parallel_clear(engine->config.threads, engine->pass.momentum,
                     (size_t)engine->layout.grid_keys.count * engine->kernels->grid_block_bytes);
  return MPM_OK;
}

static mpm_status pack(void* backend, mpm_channel channel, mpm_halo_layer* layer,
                       mpm_error* error) {
  (void)error;
  mpm_engine* engine = backend;
  mpm_pass* pass = &engine->pass;
  const mpm_contact_kernels* contact = engine->kernels->contact;
  const size_t bytes = engine->kernels->grid_block_bytes;
  void* grid = channel == MPM_VOLUME ? pass->volumes : pass->momentum;
  if (channel == MPM_SPLIT_NODES && pass->contact.count > 0) {
    pass->exchanged = true;
    *layer =
        (mpm_halo_layer){pass->contact.blocks + contact->split_nodes_offset, contact->block_bytes,
                         contact->split_node_numbers, pass->contact.slots};
  } else if (channel != MPM_SPLIT_NODES && grid) {
    *layer = (mpm_halo_layer){grid, bytes, bytes / model_scalar_bytes(pass->model), NULL};
  }
  return MPM_OK;
}

static mpm_status pack_nodes(void* backend, mpm_halo_layer layers[MPM_NODE_LAYERS],
                             mpm_error* error) {
  (void)error;
  const mpm_engine* engine = backend;
  const mpm_pass* pass = &engine->pass;
  const mpm_contact_kernels* contact = engine->kernels->contact;
  const size_t bytes = engine->kernels->grid_block_bytes;
  const size_t scalar = model_scalar_bytes(pass->model);
  layers[MPM_NODES] = (mpm_halo_layer){pass->velocity, bytes, bytes / scalar, NULL};
  const size_t starts[] = {contact->states_offset, contact->corners_offset, contact->corners_end};
  for (int n = 0; pass->contact.count > 0 && n < 2; n++) {
    layers[MPM_SPLIT_STATES + n] =
        (mpm_halo_layer){pass->contact.blocks + starts[n], contact->block_bytes,
                         (starts[n + 1] - starts[n]) / scalar, pass->contact.slots};
  }
  return MPM_OK;
}

const mpm_backend_ops mpm_simd = {
    .estimate_bytes = estimate_bytes,
    .create = create,
    .destroy = destroy,
    .bin = bin,
    .rebin = rebin,
    .set_time = set_time,
    .transfer = transfer,
    .update_grid = update_grid,
    .reduce = reduce,
    .scatter = scatter_average,
    .gather = gather_average,
    .pack = pack,
    .pack_nodes = pack_nodes,
    .find_stretch = find_stretch,
    .copy_nodes = mpm_simd_copy_nodes,
    .visit = mpm_simd_visit,
    .visits_in_parts = true,
};
