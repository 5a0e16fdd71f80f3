/* The CUDA backend's life, and moving the particles to and from the device. */
#include "backends/cuda/engine.h"

#include "support/error.h"

#include <string.h>

MPM_DECLARE_VARIANTS(mpm_gpu_kernels, mpm_gpu);

static const mpm_gpu_kernels* kernels_for(const mpm_model* model) {
  static const mpm_gpu_kernels* const variants[2][2] = MPM_VARIANT_TABLE(mpm_gpu);
  return variants[model->domain.dimension - 2][model->precision];
}

static size_t packed_bytes(const mpm_model* model) {
  return (size_t)model->particle_count * kernels_for(model)->packed_bytes;
}

static double estimate_device_bytes(const mpm_model* model) {
  const mpm_gpu_kernels* kernels = kernels_for(model);
  const int dimension = model->domain.dimension;
  const int side = 1 << BLOCK_SHIFT_IN(dimension);
  const double bin_bytes = DIRECTIONS_IN(dimension) * (SORT_ITEM_BYTES + 4) + (4 << dimension) + 28;
  const double grid =
      1.125 * mpm_model_blocks(model, side, 2) * ((double)kernels->grid_block_bytes + 20);
  const double state =
      (double)model->particle_count * (double)(sizeof(mpm_site) + kernels->state_bytes);
  const double packed = (double)packed_bytes(model);
  const double momentum = fmax(grid, 1.125 * (double)mpm_gpu_sort_bytes(model->particle_count));
  return state + packed + momentum + (loan_fits(state, packed, grid) ? 0 : grid) +
         1.125 * mpm_model_blocks(model, side, 1) * bin_bytes + MOST_WARPS * sizeof(mpm_gpu_tally);
}

static double estimate_host_bytes(const mpm_backend_setup* setup) {
  (void)setup;
  return sizeof(mpm_gpu_engine);
}

static int32_t bits_for(int32_t most) {
  int32_t bits = 0;
  while (most >> bits) {
    bits++;
  }
  return bits;
}

static void* allocate(mpm_gpu_engine* engine, int buffer, size_t bytes) {
  return mpm_device_allocate(&engine->device, &engine->buffers[buffer], bytes);
}

static void set_up_pass(mpm_gpu_engine* engine) {
  const mpm_model* model = engine->setup.model;
  mpm_gpu_pass* pass = &engine->pass;
  pass->domain = model->domain;
  pass->particle_count = (int32_t)model->particle_count;
  pass->body_bits = bits_for(model->body_count - 1);
  for (int a = 0; a < model->domain.dimension; a++) {
    const int32_t last_node = model->domain.cells[a] + 2 * MPM_FIRST_NODE;
    const int32_t bits = bits_for(last_node >> BLOCK_SHIFT_IN(model->domain.dimension));
    pass->axis_bits = bits > pass->axis_bits ? bits : pass->axis_bits;
  }

  pass->sites = allocate(engine, BUFFER_PARTICLES, engine->setup.particles.bytes);
  pass->states = pass->sites ? pass->sites + model->particle_count : NULL;
  pass->packed = allocate(engine, BUFFER_PACKED, packed_bytes(model));
  engine->loan = (mpm_loan){(char*)pass->sites, engine->setup.particles.bytes, 0};
  pass->control = allocate(engine, BUFFER_CONTROL, sizeof engine->control);
  pass->tallies = allocate(engine, BUFFER_REPORTS, sizeof engine->reports);
  pass->sums = (mpm_sums*)pass->tallies;
  const size_t bytes = (size_t)model->body_count * sizeof(mpm_material);
  void* materials = allocate(engine, BUFFER_MATERIALS, bytes);
  mpm_device_upload(&engine->device, materials, model->materials, bytes);
  pass->materials = materials;
}

static void destroy(void* backend) {
  mpm_gpu_engine* engine = backend;
  for (int buffer = 0; buffer < BUFFERS; buffer++) {
    mpm_device_free(&engine->device, &engine->buffers[buffer]);
  }
  mpm_device_close(&engine->device);
  mpm_buffer own = engine->own;
  mpm_buffer_free(engine->setup.memory, &own);
}

static mpm_status create(const mpm_backend_setup* setup, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(setup->memory, &own, sizeof(mpm_gpu_engine))) {
    return mpm_memory_failure(setup->memory, error);
  }
  mpm_gpu_engine* engine = memset(own.data, 0, sizeof *engine);
  engine->own = own;
  engine->setup = *setup;
  engine->kernels = kernels_for(setup->model);
  engine->queue_length = 8;
  mpm_device_open(&engine->device, setup->device_memory, estimate_device_bytes(setup->model));
  set_up_pass(engine);
  const mpm_status status = mpm_device_status(&engine->device, error);
  if (status == MPM_OK) {
    *backend = engine;
  } else {
    destroy(engine);
  }
  return status;
}

static mpm_status load(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const mpm_particles* host = &engine->setup.particles;
  mpm_device_upload(&engine->device, engine->pass.sites, host->sites, host->bytes);
  return mpm_device_status(&engine->device, error);
}

static mpm_status store(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const mpm_particles* host = &engine->setup.particles;
  mpm_device_download(&engine->device, host->sites, engine->pass.sites, host->bytes);
  return mpm_device_status(&engine->device, error);
}

static mpm_status sum(void* backend, mpm_sums* sums, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const int32_t warps = warps_for(engine->pass.particle_count, 8 * WARP);
  engine_launch(engine, engine->kernels->sum_particles, warps);
  if (mpm_device_download(&engine->device, engine->reports.sums, engine->pass.sums,
                          (size_t)warps * sizeof *sums)) {
    *sums = mpm_sums_total(engine->reports.sums, warps);
  }
  return mpm_device_status(&engine->device, error);
}

mpm_status mpm_gpu_find(mpm_gpu* gpu, mpm_error* why) {
  static const mpm_backend_ops ops = {.estimate_bytes = estimate_host_bytes,
                                      .create = create,
                                      .destroy = destroy,
                                      .advance = mpm_gpu_advance,
                                      .load = load,
                                      .store = store,
                                      .sum = sum};
  MPM_TRY(mpm_device_find(gpu, why));
  gpu->ops = &ops;
  gpu->estimate_bytes = estimate_device_bytes;
  return MPM_OK;
}
