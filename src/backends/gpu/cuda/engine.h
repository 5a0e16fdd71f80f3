/* The CUDA backend's state on the host, shared by its operations and its binning. */
#ifndef MPM_BACKENDS_GPU_CUDA_ENGINE_H
#define MPM_BACKENDS_GPU_CUDA_ENGINE_H

#include "backends/gpu/cuda/device.h"
#include "backends/workspace.h"

enum {
  /* Enough to fill a large GPU. It is fixed, and not the device's, as it sets the order of sums. */
  MAX_WARPS = 2048,
  /* Two keys and two values. The spare key's room then serves the scans. */
  SORT_ITEM_BYTES = 24
};

/* The device's buffers. Binning swaps those that come in pairs with the one that follows. */
enum {

  BUFFER_BIN_KEYS,
  BUFFER_FORMER_BIN_KEYS,
  BUFFER_BIN_STARTS,
  BUFFER_FORMER_BIN_STARTS,
  BUFFER_GRID_KEYS,
  BUFFER_FORMER_GRID_KEYS,
  BUFFER_PAIRS_END,
  BUFFER_PARTICLES = BUFFER_PAIRS_END,
  BUFFER_PACKED,
  BUFFER_MATERIALS,
  BUFFER_CONTROL,
  BUFFER_TILE_BLOCKS,
  BUFFER_REACH,
  BUFFER_MOMENTUM,
  BUFFER_SPARE_VELOCITY, /* if it does not fit the workspace */

  BUFFER_VELOCITY_BLOCKS,
  BUFFER_ITEMS,
  BUFFER_MOVES,
  BUFFER_REPORTS,
  BUFFER_COLLIDERS,
  BUFFER_COLLIDER_ARRAYS,
  BUFFER_POSES,
  BUFFER_COLLIDER_LOADS,
  BUFFER_EVEN_CONTACT,
  BUFFER_ODD_CONTACT,
  BUFFER_UNCOUNTED,
  BUFFER_STAGED, /* by channel */
  BUFFERS = BUFFER_STAGED + MPM_CHANNELS
};

/* The host's, where ranks share the simulation. */
enum {
  HOST_KEYS,
  HOST_NEAR,
  HOST_SLOTS,
  HOST_STAGED = HOST_SLOTS + MPM_CHANNELS,
  HOST_BUFFERS = HOST_STAGED + MPM_CHANNELS
};

typedef struct {
  mpm_backend_config config;
  const mpm_gpu_kernels* kernels;
  mpm_device device;
  mpm_buffer buffers[BUFFERS], on_host[HOST_BUFFERS];
  mpm_workspace workspace;
  mpm_gpu_pass pass;
  mpm_gpu_control control; /* as last seen */
  mpm_subframe* work;
  mpm_gpu_staging staged[MPM_CHANNELS];
  int64_t queue_length; /* how many steps to queue before looking */
  int64_t queue_end;    /* the step at which to look */
  double looked_at, steps_a_second;
  int64_t binned_at;    /* the step of this subframe */
  int32_t tallies_used; /* in this subframe */
  union {
    mpm_gpu_tally tallies[MAX_WARPS];
    mpm_sums sums[MAX_WARPS];
    mpm_load loads[MAX_WARPS];
  } reports;
  mpm_buffer own; /* holds this struct */
} mpm_gpu_engine;

static inline void* engine_reserve(mpm_gpu_engine* engine, int buffer, int64_t count, size_t each) {
  return mpm_device_reserve(&engine->device, &engine->buffers[buffer], (size_t)count * each);
}

static inline size_t engine_grid_bytes(const mpm_gpu_engine* engine) {
  return (size_t)engine->pass.grid.count * engine->kernels->grid_block_bytes;
}

static inline void engine_launch(mpm_gpu_engine* engine, mpm_gpu_kernel kernel, int32_t warps) {
  mpm_device_launch(&engine->device, kernel, warps, &engine->pass);
}

static inline int32_t warps_for(int64_t tasks, int each) {
  const int64_t warps = (tasks + each - 1) / each;
  return warps < MAX_WARPS ? (int32_t)warps : MAX_WARPS;
}

static inline bool engine_read_control(mpm_gpu_engine* engine) {
  return mpm_device_download(&engine->device, &engine->control, engine->pass.control,
                             sizeof engine->control);
}

static inline mpm_status engine_status(const mpm_gpu_engine* engine, mpm_error* error) {
  return mpm_device_status(&engine->device, error);
}

/* Those of mpm_backend_ops. */
mpm_status mpm_gpu_bin(void* backend, mpm_subframe* work, mpm_error* error);
mpm_status mpm_gpu_rebin(void* backend, mpm_error* error);
mpm_status mpm_gpu_set_time(void* backend, mpm_error* error);
mpm_status mpm_gpu_transfer(void* backend, mpm_transfer kind, mpm_error* error);
mpm_status mpm_gpu_update_grid(void* backend, mpm_error* error);
mpm_status mpm_gpu_reduce(void* backend, mpm_step_maxima* maxima, mpm_error* error);
mpm_status mpm_gpu_tick(void* backend, bool* rebin, mpm_error* error);
mpm_status mpm_gpu_scatter(void* backend, mpm_channel channel, mpm_error* error);
mpm_status mpm_gpu_gather(void* backend, mpm_channel channel, mpm_error* error);
mpm_status mpm_gpu_pack(void* backend, mpm_channel channel, mpm_halo_layer* layer,
                        mpm_error* error);
mpm_status mpm_gpu_unpack(void* backend, mpm_channel channel, mpm_error* error);

/* The room that sorting this many items takes. */
size_t mpm_gpu_sort_bytes(int64_t count);

/* Tells any halo of a new grid. */
void mpm_gpu_share_grid(mpm_gpu_engine* engine);

#endif
