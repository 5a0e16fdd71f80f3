/* The OpenMP backend's state, shared by its operations and its binning. */
#ifndef MPM_BACKENDS_SIMD_ENGINE_H
#define MPM_BACKENDS_SIMD_ENGINE_H

#include "backends/simd/pass.h"
#include "backends/workspace.h"

typedef struct {
  mpm_backend_config config;
  const mpm_simd_kernels* kernels;
  mpm_subframe* work;
  double top_speed;     /* of the last grid update */
  bool springs_pressed; /* since their loads were last added up */
  mpm_pass pass;
  mpm_layout layout, former;
  mpm_workspace workspace;
  mpm_buffer home;                          /* of the packets */
  mpm_buffer spare_packets, spare_velocity; /* for what does not fit the workspace */
  mpm_buffer momentum, held, former_grid, slots, reports, turns, scratch;
  mpm_poses poses[MPM_MAX_COLLIDERS];
  mpm_pose surveyed_poses[MPM_MAX_COLLIDERS];
  mpm_buffer contact_blocks;
  mpm_buffer contact_keys;       /* block_key: where each of those was in the last survey */
  int32_t contact_room;          /* how many there are */
  mpm_buffer contact_numbers[2]; /* used by turns */
  int contact_turn;
  mpm_buffer own; /* holds this struct */
} mpm_engine;

static inline void engine_run(mpm_engine* engine, mpm_range_task task, int64_t count) {
  mpm_parallel_for(engine->config.threads, count, task, &engine->pass);
}

static inline int64_t chunks_of(int64_t blocks, int each) {
  return (blocks + each - 1) / each;
}

/* Gives a contact block to each grid block near a collider. False means want of memory. */
bool mpm_engine_survey(mpm_engine* engine);

/* Runs a task that adds to the grid on every group. It fails if a poll does, or for want of memory.
 */
mpm_status mpm_engine_scatter(mpm_engine* engine, mpm_range_task task, mpm_error* error);

/* Runs one that only reads the grid. Threads take much the same groups as in a scatter. */
void mpm_engine_gather(mpm_engine* engine, mpm_range_task task);

/* Both leave a zeroed momentum grid for the new layout. False means want of memory. */
bool mpm_engine_bin_by_id(mpm_engine* engine);
bool mpm_engine_rebin(mpm_engine* engine);
/* Finds room for the coming grid update to write to. */
bool mpm_engine_allocate_velocity(mpm_engine* engine);
/* Finds room for the displacement gradients of a hold. */
bool mpm_engine_allocate_gradients(mpm_engine* engine);
bool mpm_engine_leave_workspace(mpm_engine* engine);

#endif
