/* Binning, on the device. The host learns only how many bins and grid blocks there are. */
#include "backends/gpu/cuda/engine.h"

#include "support/error.h"

/* Arrays of a multiple of this many items begin as aligned as an allocation does. */
enum { ITEM_ALIGNMENT = 64 };

static size_t padded(int64_t count) {
  return (size_t)((count + ITEM_ALIGNMENT - 1) / ITEM_ALIGNMENT * ITEM_ALIGNMENT);
}

size_t mpm_gpu_sort_bytes(int64_t count) {
  return padded(count) * SORT_ITEM_BYTES;
}

/* Has `keying` make the items in the buffer, sorts them and finds their runs. Returns how many
 * there are, or 0 if the device failed. */
static int32_t find_runs(mpm_gpu_engine* engine, int buffer, int64_t count, mpm_gpu_kernel keying,
                         int32_t warps, int bits) {
  mpm_device* device = &engine->device;
  if (count > INT32_MAX && device->status == MPM_OK) {
    device->status = MPM_FAIL(
        &device->error, MPM_OVER_LIMIT,
        "The particles are spread over more blocks than CUDA can sort. Use a coarser grid.");
  }
  uint64_t* keys = engine_reserve(engine, buffer, 1, mpm_gpu_sort_bytes(count));
  if (device->status != MPM_OK) {
    return 0;
  }
  int32_t* values = (int32_t*)(keys + 2 * padded(count));
  mpm_gpu_items* items = &engine->pass.items;
  *items = (mpm_gpu_items){.keys = keys, .origins = values, .count = (int32_t)count};
  engine_launch(engine, keying, warps);

  mpm_sort_arrays arrays = {{keys, keys + padded(count)}, {values, values + padded(count)}};
  mpm_device_sort(device, &arrays, items->count, bits);
  items->keys = arrays.keys[0];
  items->origins = arrays.values[0];
  items->runs = (int32_t*)arrays.keys[1];
  items->ends = items->runs + padded(count);
  engine_launch(engine, engine->kernels->mark_runs, warps_for(count, WARP));
  mpm_device_scan(device, items->runs, items->count);
  if (engine->pass.moves) {
    mpm_device_scan(device, items->ends, items->count);
  }
  int32_t runs = 0;
  return mpm_device_download(device, &runs, items->runs + count - 1, sizeof runs) ? runs : 0;
}

static void make_bins(mpm_gpu_engine* engine, int buffer, int64_t items, mpm_gpu_kernel keying,
                      int32_t warps) {
  mpm_gpu_pass* pass = &engine->pass;
  const int bits = gpu_colour_shift(pass) + pass->domain.dimension + 1;
  const int32_t count = find_runs(engine, buffer, items, keying, warps, bits);
  pass->bins.count = count;
  pass->bins.keys = engine_reserve(engine, BUFFER_BIN_KEYS, count, sizeof(uint64_t));
  pass->bins.start = engine_reserve(engine, BUFFER_BIN_STARTS, (int64_t)count + 1, sizeof(int32_t));
  pass->reach = engine_reserve(engine, BUFFER_REACH, count, sizeof(uint32_t));
  engine_launch(engine, engine->kernels->make_bins, warps_for(items, WARP));
  engine_launch(engine, engine->kernels->find_colours, 1);
}

/* Leaves a zeroed momentum grid, and the colours in `control`. */
static mpm_status make_grid(mpm_gpu_engine* engine, bool within_subframe, mpm_error* error) {
  mpm_gpu_pass* pass = &engine->pass;
  const int64_t items = (int64_t)pass->bins.count << pass->domain.dimension;
  const int32_t count = find_runs(engine, BUFFER_ITEMS, items, engine->kernels->key_tiles,
                                  warps_for(items, WARP), gpu_grid_key_bits(pass));
  pass->grid.count = count;
  pass->grid.keys = engine_reserve(engine, BUFFER_GRID_KEYS, count, sizeof(uint64_t));
  pass->tile_blocks = engine_reserve(engine, BUFFER_TILE_BLOCKS, items, sizeof(int32_t));
  pass->velocity_block =
      within_subframe ? engine_reserve(engine, BUFFER_VELOCITY_BLOCKS, count, sizeof(int32_t))
                      : NULL;
  engine_launch(engine, engine->kernels->make_grid, warps_for(items, WARP));

  const mpm_buffer* momentum = &engine->buffers[BUFFER_MOMENTUM];
  const size_t zeroed = within_subframe ? momentum->bytes : 0;
  const size_t volume_bytes =
      engine->config.model->mixed ? BLOCK_NODES * engine->kernels->scalar_bytes : 0;
  pass->momentum = engine_reserve(engine, BUFFER_MOMENTUM, count,
                                  engine->kernels->grid_block_bytes + volume_bytes);
  pass->volumes =
      volume_bytes && pass->momentum ? (char*)pass->momentum + engine_grid_bytes(engine) : NULL;
  if (momentum->bytes != zeroed) {
    mpm_device_zero(&engine->device, momentum->data, momentum->bytes);
  }
  mpm_gpu_share_grid(engine);
  engine_read_control(engine);
  return engine_status(engine, error);
}

mpm_status mpm_gpu_bin(void* backend, mpm_subframe* work, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  engine->work = work;
  engine->control = (mpm_gpu_control){.clock = work->clock};
  engine->binned_at = engine->queue_end = engine->tallies_used = 0;
  mpm_device_zero(&engine->device, engine->pass.tallies, sizeof engine->reports);
  const mpm_buffer* loads = &engine->buffers[BUFFER_COLLIDER_LOADS];
  if (loads->data) {
    mpm_device_zero(&engine->device, loads->data, loads->bytes);
  }
  mpm_device_upload(&engine->device, engine->pass.control, &engine->control,
                    sizeof engine->control);

  /* The momentum grid is not needed yet, and the sort takes its room. */
  const int32_t count = engine->pass.particle_count;
  make_bins(engine, BUFFER_MOMENTUM, count, engine->kernels->key_particles, warps_for(count, WARP));
  return make_grid(engine, false, error);
}

mpm_status mpm_gpu_rebin(void* backend, mpm_error* error) {
  mpm_gpu_engine* engine = backend;
  for (int buffer = 0; buffer < BUFFER_PAIRS_END; buffer += 2) {
    const mpm_buffer spare = engine->buffers[buffer + 1];
    engine->buffers[buffer + 1] = engine->buffers[buffer];
    engine->buffers[buffer] = spare;
  }
  mpm_gpu_pass* pass = &engine->pass;
  pass->former_packed = pass->packed;
  void* home = engine->buffers[BUFFER_PACKED].data;
  /* Binned, a particle is a part of its whole state, so the workspace always has room. */
  pass->packed = pass->packed == home ? engine->workspace.data : home;
  pass->former_bins = pass->bins;
  pass->former_grid = pass->grid;

  const int32_t bins = pass->former_bins.count;
  const int64_t items = (int64_t)bins * DIRECTIONS_IN(pass->domain.dimension);
  pass->moves = engine_reserve(engine, BUFFER_MOVES, items, sizeof(int32_t));
  make_bins(engine, BUFFER_ITEMS, items, engine->kernels->count_moves, bins);
  engine_launch(engine, engine->kernels->move_particles, bins);
  pass->moves = NULL;
  return make_grid(engine, true, error);
}
