/* The CUDA backend's life, and moving the particles to and from the device. */
#include "backends/gpu/cuda/engine.h"

#include "backends/gpu/cuda/cuda.h"
#include "support/error.h"

#include <string.h>

MPM_DECLARE_VARIANTS(mpm_gpu_kernels, mpm_gpu);

static const mpm_gpu_kernels* kernels_for(const mpm_model* model) {
  static const mpm_gpu_kernels* const variants[2][2] = MPM_VARIANT_TABLE(mpm_gpu);
  return variants[model->domain.dimension == 3][model->precision == MPM_DOUBLE];
}

static size_t packed_bytes(const mpm_model* model, int64_t count) {
  const size_t numbers = (size_t)model->domain.dimension + 1 + (size_t)model_kept_numbers(model);
  return (size_t)count * (numbers * kernels_for(model)->scalar_bytes + sizeof(int32_t));
}

static size_t collider_array_bytes(const mpm_model* model) {
  size_t bytes = 0;
  for (int n = 0; n < model->collider_count * COLLIDER_ARRAYS; n++) {
    bytes += model->colliders[n / COLLIDER_ARRAYS].arrays[n % COLLIDER_ARRAYS].bytes;
  }
  return bytes;
}

static double estimate_device_bytes(const mpm_model* model) {
  const mpm_gpu_kernels* kernels = kernels_for(model);
  const int dimension = model->domain.dimension;
  const int side = 1 << BLOCK_SHIFT_IN(dimension);
  const double bin_bytes = DIRECTIONS_IN(dimension) * (SORT_ITEM_BYTES + 4) + (4 << dimension) + 28;
  const double grid =
      1.125 * mpm_model_blocks(model, side, 2) * ((double)kernels->grid_block_bytes + 20);
  const double contact = model->collider_count == 0 ? 0
                                                    : 2.25 * mpm_model_blocks(model, side, 2) *
                                                              (double)kernels->contact_block_bytes +
                                                          (double)collider_array_bytes(model);
  const double state = (double)model_state_bytes(model, model->expected_count);
  const double packed = (double)packed_bytes(model, model->expected_count);
  const double momentum = fmax(model->mixed ? 1.25 * grid : grid,
                               1.125 * (double)mpm_gpu_sort_bytes(model->expected_count));
  return state + packed + momentum + contact + (workspace_fits(state, packed, grid) ? 0 : grid) +
         1.125 * mpm_model_blocks(model, side, 1) * bin_bytes + MAX_WARPS * sizeof(mpm_gpu_tally);
}

static double estimate_host_bytes(const mpm_backend_config* config) {
  (void)config;
  return sizeof(mpm_gpu_engine);
}

static int32_t bits_for(int32_t max) {
  int32_t bits = 0;
  while (max >> bits) {
    bits++;
  }
  return bits;
}

static void* allocate(mpm_gpu_engine* engine, int buffer, size_t bytes) {
  return mpm_device_allocate(&engine->device, &engine->buffers[buffer], bytes);
}

static const void* upload_new(mpm_gpu_engine* engine, int buffer, const void* from, size_t bytes) {
  void* to = allocate(engine, buffer, bytes);
  mpm_device_upload(&engine->device, to, from, bytes);
  return to;
}

/* Each array's size is a multiple of a cache line, so they lie end to end and stay aligned. */
static void set_up_colliders(mpm_gpu_engine* engine) {
  const mpm_model* model = engine->config.model;
  const size_t count = (size_t)model->collider_count;
  mpm_collider colliders[MPM_MAX_COLLIDERS];
  char* next = allocate(engine, BUFFER_COLLIDER_ARRAYS, collider_array_bytes(model));
  for (size_t n = 0; next && n < count; n++) {
    colliders[n] = model->colliders[n];
    for (int i = 0; i < COLLIDER_ARRAYS; i++) {
      const size_t bytes = colliders[n].arrays[i].bytes;
      if (bytes > 0) {
        mpm_device_upload(&engine->device, next, colliders[n].arrays[i].data, bytes);
      }
      colliders[n].arrays[i].data = next;
      next += bytes;
    }
  }
  mpm_gpu_pass* pass = &engine->pass;
  pass->poses = allocate(engine, BUFFER_POSES, count * sizeof(mpm_poses));
  pass->collider_loads =
      allocate(engine, BUFFER_COLLIDER_LOADS, count * MAX_WARPS * sizeof(mpm_load));
  pass->colliders =
      (mpm_collider_set){upload_new(engine, BUFFER_COLLIDERS, colliders, count * sizeof *colliders),
                         pass->poses, model->collider_count, 0};
}

static void set_up_pass(mpm_gpu_engine* engine) {
  const mpm_model* model = engine->config.model;
  mpm_gpu_pass* pass = &engine->pass;
  pass->domain = model->domain;
  pass->state_numbers = model->state_numbers;
  pass->kept_numbers = model_kept_numbers(model);
  pass->body_bits = bits_for(model->body_count - 1);
  int32_t fields = 0;
  for (int n = 0; n < model->body_count; n++) {
    fields |= model->materials[n].velocity_field;
  }
  pass->field_bits = bits_for(fields);
  for (int a = 0; a < model->domain.dimension; a++) {
    const int32_t last_node = model->domain.cells[a] + 2 * MPM_FIRST_NODE;
    const int32_t bits = bits_for(last_node >> BLOCK_SHIFT_IN(model->domain.dimension));
    pass->axis_bits = bits > pass->axis_bits ? bits : pass->axis_bits;
  }

  const int64_t capacity = engine->config.particles->capacity;
  pass->sites = allocate(engine, BUFFER_PARTICLES, model_state_bytes(model, capacity));
  pass->rows = pass->sites ? pass->sites + capacity : NULL;
  pass->packed = allocate(engine, BUFFER_PACKED, packed_bytes(model, capacity));
  engine->workspace = (mpm_workspace){(char*)pass->sites, model_state_bytes(model, capacity), 0};
  pass->control = allocate(engine, BUFFER_CONTROL, sizeof engine->control);
  pass->tallies = allocate(engine, BUFFER_REPORTS, sizeof engine->reports);
  pass->sums = (mpm_sums*)pass->tallies;
  pass->materials = upload_new(engine, BUFFER_MATERIALS, model->materials,
                               (size_t)model->body_count * sizeof(mpm_body_material));
  if (model->collider_count > 0) {
    set_up_colliders(engine);
  }
}

static void destroy(void* backend) {
  mpm_gpu_engine* engine = backend;
  for (int buffer = 0; buffer < BUFFERS; buffer++) {
    mpm_device_free(&engine->device, &engine->buffers[buffer]);
  }
  mpm_device_close(&engine->device);
  for (int buffer = 0; buffer < HOST_BUFFERS; buffer++) {
    mpm_buffer_free(engine->config.memory, &engine->on_host[buffer]);
  }
  mpm_buffer own = engine->own;
  mpm_buffer_free(engine->config.memory, &own);
}

static mpm_status create(const mpm_backend_config* config, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(config->memory, &own, sizeof(mpm_gpu_engine))) {
    return mpm_memory_failure(config->memory, error);
  }
  mpm_gpu_engine* engine = memset(own.data, 0, sizeof *engine);
  engine->own = own;
  engine->config = *config;
  engine->kernels = kernels_for(config->model);
  engine->queue_length = 8;
  mpm_device_open(&engine->device, config->device_memory, estimate_device_bytes(config->model));
  set_up_pass(engine);
  const mpm_status status = engine_status(engine, error);
  if (status == MPM_OK) {
    *backend = engine;
  } else {
    destroy(engine);
  }
  return status;
}

static mpm_status load(void* backend, int64_t first, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const mpm_particles* host = engine->config.particles;
  const size_t count = (size_t)(host->count - first);
  mpm_gpu_pass* pass = &engine->pass;
  pass->particle_count = (int32_t)host->count;
  mpm_device_upload(&engine->device, pass->sites + first, host->sites + first,
                    count * sizeof(mpm_site));
  mpm_device_upload(&engine->device, (char*)pass->rows + (size_t)first * host->row_bytes,
                    particles_row(host, first), count * host->row_bytes);
  return engine_status(engine, error);
}

static mpm_status store(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const mpm_particles* host = engine->config.particles;
  const size_t count = (size_t)engine->pass.particle_count;
  mpm_device_download(&engine->device, host->sites, engine->pass.sites, count * sizeof(mpm_site));
  mpm_device_download(&engine->device, host->rows, engine->pass.rows, count * host->row_bytes);
  return engine_status(engine, error);
}

static mpm_status sum(void* backend, mpm_sums* sums, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const int32_t warps = warps_for(engine->pass.particle_count, 8 * WARP);
  engine_launch(engine, engine->kernels->sum_particles, warps);
  if (mpm_device_download(&engine->device, engine->reports.sums, engine->pass.sums,
                          (size_t)warps * sizeof *sums)) {
    *sums = mpm_sums_total(engine->reports.sums, warps);
  }
  return engine_status(engine, error);
}

mpm_status mpm_gpu_find(mpm_gpu* gpu, mpm_error* why) {
  static const mpm_backend_ops ops = {.estimate_bytes = estimate_host_bytes,
                                      .create = create,
                                      .destroy = destroy,
                                      .bin = mpm_gpu_bin,
                                      .rebin = mpm_gpu_rebin,
                                      .set_time = mpm_gpu_set_time,
                                      .transfer = mpm_gpu_transfer,
                                      .update_grid = mpm_gpu_update_grid,
                                      .reduce = mpm_gpu_reduce,
                                      .scatter = mpm_gpu_scatter,
                                      .gather = mpm_gpu_gather,
                                      .pack = mpm_gpu_pack,
                                      .unpack = mpm_gpu_unpack,
                                      .tick = mpm_gpu_tick,

                                      .load = load,
                                      .store = store,
                                      .sum = sum};
  MPM_TRY(mpm_device_find(gpu, why));
  gpu->ops = &ops;
  gpu->estimate_bytes = estimate_device_bytes;
  return MPM_OK;
}
