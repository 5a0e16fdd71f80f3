/* The CUDA backend's state on the host, shared by its step and its binning. */
#ifndef MPM_BACKENDS_GPU_CUDA_ENGINE_H
#define MPM_BACKENDS_GPU_CUDA_ENGINE_H

#include "backends/gpu/cuda/device.h"
#include "parallel/halo.h"
#include "backends/workspace.h"

enum {
  /* Enough to fill a large GPU. It is fixed, and not the device's, as it sets the order of sums. */
  MOST_WARPS = 2048,
  /* Two keys and two values. The spare key's room then serves the scans. */
  SORT_ITEM_BYTES = 24,
  HALO_LAYERS = 3 /* nodes, volumes and ghosts */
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
  BUFFER_SUBSTANCES,
  BUFFER_CONTROL,
  BUFFER_TILE_BLOCKS,
  BUFFER_REACH,
  BUFFER_MOMENTUM,
  BUFFER_SPARE_VELOCITY, /* if it does not fit the loan */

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
  BUFFER_STAGED, /* by layer */
  BUFFERS = BUFFER_STAGED + HALO_LAYERS
};

/* The host's, where ranks share the simulation. */
enum {
  HOST_KEYS,
  HOST_NEAR,
  HOST_SLOTS,
  HOST_STAGED = HOST_SLOTS + HALO_LAYERS,
  HOST_BUFFERS = HOST_STAGED + HALO_LAYERS
};

typedef struct {
  mpm_backend_setup setup;
  const mpm_gpu_kernels* kernels;
  mpm_device device;
  mpm_buffer buffers[BUFFERS], on_host[HOST_BUFFERS];
  mpm_loan loan;
  mpm_gpu_pass pass;
  mpm_gpu_control control; /* as last seen */
  int64_t queue_length;    /* how many steps to queue before looking */
  int64_t binned_at;       /* the step of this leg */
  int32_t tallies_used;    /* in this leg */
  union {
    mpm_gpu_tally tallies[MOST_WARPS];
    mpm_sums sums[MOST_WARPS];
    mpm_load loads[MOST_WARPS];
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
  return warps < MOST_WARPS ? (int32_t)warps : MOST_WARPS;
}

static inline bool engine_read_control(mpm_gpu_engine* engine) {
  return mpm_device_download(&engine->device, &engine->control, engine->pass.control,
                             sizeof engine->control);
}

mpm_status mpm_gpu_advance(void* backend, mpm_leg_work* work, int64_t most_steps, mpm_error* error);

/* The room that sorting this many items takes. */
size_t mpm_gpu_sort_bytes(int64_t count);

/* Both leave a zeroed momentum grid, and the colours in `control`. False means that the device
 * failed. */
bool mpm_gpu_bin_by_id(mpm_gpu_engine* engine);
bool mpm_gpu_rebin(mpm_gpu_engine* engine);

/* Where ranks share the simulation, these tell the halo of a new grid; add what the others have
 * scattered, for a step or else for smoothing; and stand in for the tick, leaving `control`
 * current. A failure, of any rank, becomes the device's. */
void mpm_gpu_share_grid(mpm_gpu_engine* engine);
void mpm_gpu_share_scatter(mpm_gpu_engine* engine, bool for_step);
void mpm_gpu_share_tick(mpm_gpu_engine* engine);

#endif
