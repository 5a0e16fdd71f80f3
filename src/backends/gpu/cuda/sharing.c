/* The CUDA backend's side of the halo. Shared blocks go by way of the host, which also ticks the
 * clock, so MPI need know nothing of the device. */
#include "backends/gpu/cuda/engine.h"

#include <string.h>

static bool working(const mpm_gpu_engine* engine) {
  return engine->device.status == MPM_OK;
}

/* NULL after any failure. */
static void* reserve_on_host(mpm_gpu_engine* engine, int buffer, size_t bytes) {
  mpm_memory* memory = engine->setup.memory;
  if (working(engine) && !mpm_buffer_reserve(memory, &engine->on_host[buffer], bytes)) {
    engine->device.status = mpm_memory_failure(memory, &engine->device.error);
  }
  return working(engine) ? engine->on_host[buffer].data : NULL;
}

static void* fetch(mpm_gpu_engine* engine, int buffer, const void* from, size_t each) {
  const size_t bytes = (size_t)engine->pass.grid.count * each;
  void* to = reserve_on_host(engine, buffer, bytes);
  return mpm_device_download(&engine->device, to, from, bytes) ? to : NULL;
}

void mpm_gpu_share_grid(mpm_gpu_engine* engine) {
  const mpm_gpu_pass* pass = &engine->pass;
  block_key* keys =
      engine->setup.halo ? fetch(engine, HOST_KEYS, pass->grid.keys, sizeof *keys) : NULL;
  if (!keys) {
    return;
  }
  const int bits = pass->axis_bits;
  const block_key wrap = ((block_key)1 << bits) - 1;
  for (block_key* key = keys; key < keys + pass->grid.count; key++) {
    *key = block_key_of((int)(*key & wrap), (int)(*key >> bits & wrap), (int)(*key >> 2 * bits));
  }
  halo_set_blocks(engine->setup.halo, keys, pass->grid.count);
}

static size_t staged_bytes(const mpm_gpu_engine* engine, const mpm_gpu_staging* staging) {
  return (size_t)staging->count * (size_t)staging->numbers * engine->kernels->scalar_bytes;
}

static void launch_staging(mpm_gpu_engine* engine, const mpm_gpu_staging* staging,
                           mpm_gpu_kernel kernel) {
  engine->pass.staging = *staging;
  engine_launch(engine, kernel, warps_for(staging->count, 1));
}

/* Brings the nth layer of the shared blocks to the host. `near`, unless NULL, says which have it.
 */
static mpm_halo_layer bring(mpm_gpu_engine* engine, int n, mpm_gpu_staging* staging,
                            const int32_t* near) {
  const mpm_halo* halo = engine->setup.halo;
  const size_t slot_bytes = (size_t)engine->pass.grid.count * sizeof(int32_t);
  int32_t* slots = reserve_on_host(engine, HOST_SLOTS + n, 2 * slot_bytes);
  if (!slots) {
    return (mpm_halo_layer){0};
  }
  int32_t* blocks = slots + engine->pass.grid.count;
  memset(slots, 0xff, slot_bytes);
  for (int64_t i = 0; i < halo->shared_count; i++) {
    const int32_t block = ((const int32_t*)halo->shared.data)[i];
    if (slots[block] < 0 && (!near || near[block])) {
      blocks[staging->count] = block;
      slots[block] = staging->count++;
    }
  }
  const size_t bytes = staged_bytes(engine, staging);
  const size_t list_bytes = (size_t)staging->count * sizeof *blocks;
  void* numbers = reserve_on_host(engine, HOST_STAGED + n, bytes);
  staging->staged = engine_reserve(engine, BUFFER_STAGED + n, 1, bytes + list_bytes);
  if (working(engine) && bytes > 0) {
    staging->blocks = (int32_t*)((char*)staging->staged + bytes);
    mpm_device_upload(&engine->device, staging->blocks, blocks, list_bytes);
    launch_staging(engine, staging, engine->kernels->stage_blocks);
    mpm_device_download(&engine->device, numbers, staging->staged, bytes);
  }
  const size_t each = (size_t)staging->numbers;
  return (mpm_halo_layer){numbers, each * engine->kernels->scalar_bytes, each, slots};
}

static void find_halo(mpm_gpu_engine* engine) {
  mpm_halo* halo = engine->setup.halo;
  mpm_gpu_pass* pass = &engine->pass;
  engine->device.status = mpm_halo_find(halo, &engine->device.error);
  pass->uncounted = engine_reserve(engine, BUFFER_UNCOUNTED, pass->grid.count, 1);
  mpm_device_upload(&engine->device, pass->uncounted, halo_uncounted(halo),
                    (size_t)pass->grid.count);
}

void mpm_gpu_share_scatter(mpm_gpu_engine* engine, bool for_step) {
  if (!engine->setup.halo || !working(engine)) {
    return;
  }
  find_halo(engine);
  const mpm_gpu_pass* pass = &engine->pass;
  const mpm_gpu_kernels* kernels = engine->kernels;
  const int32_t node_numbers = (int32_t)(kernels->grid_block_bytes / kernels->scalar_bytes);
  mpm_gpu_staging stagings[HALO_LAYERS] = {
      {.first = pass->momentum, .stride = kernels->grid_block_bytes, .numbers = node_numbers}};
  mpm_halo_layer layers[HALO_LAYERS] = {bring(engine, 0, stagings, NULL)};
  int count = 1;
  if (for_step && pass->volumes) {
    stagings[count] = (mpm_gpu_staging){.first = pass->volumes,
                                        .stride = BLOCK_NODES * kernels->scalar_bytes,
                                        .numbers = BLOCK_NODES};
    layers[count] = bring(engine, count, &stagings[count], NULL);
    count++;
  }
  if (for_step && pass->colliders.count > 0 && working(engine)) {
    const mpm_gpu_contact* contact =
        engine->control.clock.steps % 2 ? &pass->odd_contact : &pass->even_contact;
    stagings[count] = (mpm_gpu_staging){.first = (char*)contact->blocks + kernels->ghosts_offset,
                                        .stride = kernels->contact_block_bytes,
                                        .numbers = HALO_GHOST_NUMBERS};
    layers[count] = bring(engine, count, &stagings[count],
                          fetch(engine, HOST_NEAR, contact->near, sizeof(int32_t)));
    count++;
  }
  if (working(engine)) {
    engine->device.status = mpm_halo_add(engine->setup.halo, layers, count, &engine->device.error);
  }
  for (int n = 0; n < count; n++) {
    if (stagings[n].count > 0) {
      mpm_device_upload(&engine->device, stagings[n].staged, layers[n].first,
                        staged_bytes(engine, &stagings[n]));
      launch_staging(engine, &stagings[n], kernels->unstage_blocks);
    }
  }
}

static double take_most(unsigned long long* bits) {
  double most = 0;
  memcpy(&most, bits, sizeof most);
  *bits = 0;
  return most;
}

void mpm_gpu_share_tick(mpm_gpu_engine* engine) {
  if (!engine_read_control(engine)) {
    return;
  }
  mpm_gpu_control* control = &engine->control;
  mpm_step_news news = {sqrt(take_most(&control->top_speed_squared)),
                        take_most(&control->wave_speed_squared), take_most(&control->stray)};
  engine->device.status =
      mpm_halo_tick(engine->setup.halo, &control->clock, &news, &engine->device.error);
  control->paused = gpu_must_pause(&control->clock, news.stray, engine->pass.domain.dimension);
  mpm_device_upload(&engine->device, engine->pass.control, control, sizeof *control);
}
