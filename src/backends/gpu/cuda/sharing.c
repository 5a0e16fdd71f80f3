/* The CUDA backend's side of the halo. Shared blocks go by way of the host, so MPI need know
 * nothing of the device. */
#include "backends/gpu/cuda/engine.h"

#include <string.h>

static bool working(const mpm_gpu_engine* engine) {
  return engine->device.status == MPM_OK;
}

/* NULL after any failure. */
static void* reserve_on_host(mpm_gpu_engine* engine, int buffer, size_t bytes) {
  mpm_memory* memory = engine->config.memory;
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
      engine->config.halo ? fetch(engine, HOST_KEYS, pass->grid.keys, sizeof *keys) : NULL;
  if (!keys) {
    return;
  }
  const int bits = pass->axis_bits;
  const block_key wrap = ((block_key)1 << bits) - 1;
  for (block_key* key = keys; key < keys + pass->grid.count; key++) {
    const int field = (int)(*key >> pass->domain.dimension * bits);
    const int z = pass->domain.dimension == 3 ? (int)(*key >> 2 * bits & wrap) : 0;
    *key = block_key_of((int)(*key & wrap), (int)(*key >> bits & wrap), z) + block_key_field(field);
  }
  halo_set_blocks(engine->config.halo, keys, pass->grid.count);
}

static size_t staged_bytes(const mpm_gpu_engine* engine, const mpm_gpu_staging* staging) {
  return (size_t)staging->count * (size_t)staging->numbers * engine->kernels->scalar_bytes;
}

static void launch_staging(mpm_gpu_engine* engine, const mpm_gpu_staging* staging,
                           mpm_gpu_kernel kernel) {
  engine->pass.staging = *staging;
  engine_launch(engine, kernel, warps_for(staging->count, 1));
}

/* Brings channel n of the shared blocks to the host. `near`, unless NULL, says which have it. */
static mpm_halo_layer bring(mpm_gpu_engine* engine, int n, const int32_t* near) {
  mpm_gpu_staging* staging = &engine->staged[n];
  const mpm_halo* halo = engine->config.halo;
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

/* Where a channel is on the device. `first` is NULL if it is not in use. */
static mpm_gpu_staging locate(const mpm_gpu_engine* engine, mpm_channel channel,
                              const mpm_gpu_contact* contact) {
  const mpm_gpu_kernels* kernels = engine->kernels;
  if (channel == MPM_SPLIT_NODES) {
    return (mpm_gpu_staging){
        .first = contact->blocks ? (char*)contact->blocks + kernels->split_nodes_offset : NULL,
        .stride = kernels->contact_block_bytes,
        .numbers = kernels->split_node_numbers};
  }
  const size_t bytes =
      channel == MPM_VOLUME ? BLOCK_NODES * kernels->scalar_bytes : kernels->grid_block_bytes;
  return (mpm_gpu_staging){.first =
                               channel == MPM_VOLUME ? engine->pass.volumes : engine->pass.momentum,
                           .stride = bytes,
                           .numbers = (int32_t)(bytes / kernels->scalar_bytes)};
}

mpm_status mpm_gpu_pack(void* backend, mpm_channel channel, mpm_halo_layer* layer,
                        mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  mpm_gpu_pass* pass = &engine->pass;
  if (channel == MPM_MOMENTUM) {
    pass->uncounted = engine_reserve(engine, BUFFER_UNCOUNTED, pass->grid.count, 1);
    mpm_device_upload(&engine->device, pass->uncounted, halo_uncounted(engine->config.halo),
                      (size_t)pass->grid.count);
  }
  const mpm_gpu_contact* contact =
      engine->work->clock.steps % 2 ? &pass->odd_contact : &pass->even_contact;
  engine->staged[channel] = locate(engine, channel, contact);
  if (engine->staged[channel].first) {
    *layer =
        bring(engine, channel,
              channel == MPM_SPLIT_NODES ? fetch(engine, HOST_NEAR, contact->near, sizeof(int32_t))
                                         : NULL);
  }
  return engine_status(engine, error);
}

mpm_status mpm_gpu_unpack(void* backend, mpm_channel channel, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  const mpm_gpu_staging* staging = &engine->staged[channel];
  if (staging->count > 0) {
    mpm_device_upload(&engine->device, staging->staged, engine->on_host[HOST_STAGED + channel].data,
                      staged_bytes(engine, staging));
    launch_staging(engine, staging, engine->kernels->unstage_blocks);
  }
  return engine_status(engine, error);
}
