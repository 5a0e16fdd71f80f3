/* The GPU backend's side of the halo. Shared blocks go by way of the host, so MPI need know
 * nothing of the device. */
#include "backends/gpu/engine.h"

#include <string.h>

/* NULL after any failure. */
static void* reserve_on_host(mpm_gpu_engine* engine, int buffer, size_t bytes) {
  mpm_memory* memory = engine->config.memory;
  if (device_works(&engine->device) &&
      !mpm_buffer_reserve(memory, &engine->on_host[buffer], bytes)) {
    engine->device.status = mpm_memory_failure(memory, &engine->device.error);
  }
  return device_works(&engine->device) ? engine->on_host[buffer].data : NULL;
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
  return (size_t)staging->count * (size_t)staging->numbers * engine->sizes->scalar;
}

static void launch_staging(mpm_gpu_engine* engine, const mpm_gpu_staging* staging, bool returning) {
  engine->pass.staging = *staging;
  engine->pass.staging.returning = returning;
  engine_launch(engine, GPU_COPY_STAGED, staging->count);
}

/* Brings channel n of the shared blocks to the host. `own`, unless NULL, says where each grid block
 * has it, or is -1. */
static mpm_halo_layer bring(mpm_gpu_engine* engine, int n, const int32_t* own) {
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
    if (slots[block] < 0 && (!own || own[block] >= 0)) {
      blocks[staging->count] = own ? own[block] : block;
      slots[block] = staging->count++;
    }
  }
  const size_t bytes = staged_bytes(engine, staging);
  const size_t list_bytes = (size_t)staging->count * sizeof *blocks;
  void* numbers = reserve_on_host(engine, HOST_STAGED + n, bytes);
  staging->staged = engine_reserve(engine, BUFFER_STAGED + n, 1, bytes + list_bytes);
  if (device_works(&engine->device) && bytes > 0) {
    staging->blocks = (int32_t*)((char*)staging->staged + bytes);
    mpm_device_upload(&engine->device, staging->blocks, blocks, list_bytes);
    launch_staging(engine, staging, false);
    mpm_device_download(&engine->device, numbers, staging->staged, bytes);
  }
  const size_t each = (size_t)staging->numbers;
  return (mpm_halo_layer){numbers, each * engine->sizes->scalar, each, slots};
}

/* Where a channel is on the device. `first` is NULL if it is not in use. */
static mpm_gpu_staging locate(const mpm_gpu_engine* engine, mpm_channel channel) {
  const mpm_gpu_sizes* sizes = engine->sizes;
  const mpm_gpu_pass* pass = &engine->pass;
  if (channel == MPM_SPLIT_NODES) {
    char* blocks = pass->contact.blocks;
    return (mpm_gpu_staging){.first = blocks ? blocks + sizes->split_nodes_offset : NULL,
                             .stride = (int32_t)sizes->contact_block,
                             .numbers = (int32_t)(sizes->split_nodes / sizes->scalar)};
  }
  const size_t bytes = channel == MPM_VOLUME ? BLOCK_NODES * sizes->scalar : sizes->grid_block;
  return (mpm_gpu_staging){.first = channel == MPM_VOLUME ? pass->volumes : pass->sums,
                           .stride = (int32_t)bytes,
                           .numbers = (int32_t)(bytes / sizes->scalar)};
}

mpm_status mpm_gpu_pack(void* backend, mpm_channel channel, mpm_halo_layer* layer,
                        mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  mpm_gpu_pass* pass = &engine->pass;
  if (channel == MPM_MOMENTUM) {
    pass->uncounted = engine_reserve(engine, BUFFER_UNCOUNTED, pass->grid.count, 1);
    mpm_device_upload(&engine->device, pass->uncounted, halo_uncounted(engine->config.halo),
                      (size_t)pass->grid.count);
    engine_launch_for(engine, GPU_SUM_TILES, engine_node_count(engine));
    pass->summed = true;
  }
  engine->staged[channel] = locate(engine, channel);
  if (engine->staged[channel].first) {
    *layer = bring(engine, channel,
                   channel == MPM_SPLIT_NODES
                       ? fetch(engine, HOST_CONTACT_SLOTS, pass->contact.slots, sizeof(int32_t))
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
    launch_staging(engine, staging, true);
  }
  return engine_status(engine, error);
}
