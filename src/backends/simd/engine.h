/* The OpenMP backend's state, shared by its step and its binning. */
#ifndef MPM_BACKENDS_SIMD_ENGINE_H
#define MPM_BACKENDS_SIMD_ENGINE_H

#include "parallel/halo.h"
#include "backends/workspace.h"
#include "backends/simd/kernels.h"

typedef struct {
  mpm_backend_setup setup;
  const mpm_openmp_kernels* kernels;
  const mpm_leg_work* work;
  mpm_pass pass;
  mpm_layout layout, former;
  mpm_loan loan;
  mpm_buffer home;                          /* of the packets */
  mpm_buffer spare_packets, spare_velocity; /* for what does not fit the loan */
  mpm_buffer momentum, former_grid, seats, reports, scratch;
  mpm_poses poses[MPM_MAX_COLLIDERS];
  mpm_buffer contact_numbers[2], contact_blocks[2]; /* used by turns */
  mpm_buffer own;                                   /* holds this struct */
} mpm_engine;

const mpm_openmp_kernels* mpm_openmp_kernels_for(const mpm_backend_setup* setup);

static inline void engine_run(mpm_engine* engine, mpm_range_task task, int64_t count) {
  mpm_parallel_for(engine->setup.threads, count, task, &engine->pass);
}

/* Runs a task that adds to the grid on every group. It fails only if a poll does. */
mpm_status mpm_engine_scatter(mpm_engine* engine, mpm_range_task task, mpm_error* error);

/* Both leave a zeroed momentum grid for the new layout. False means want of memory. */
bool mpm_engine_bin_by_id(mpm_engine* engine);
bool mpm_engine_rebin(mpm_engine* engine);
/* Finds room for the coming grid update to write to. */
bool mpm_engine_house_velocity(mpm_engine* engine);
bool mpm_engine_return_loan(mpm_engine* engine);

/* Where ranks share the simulation, these tell the halo of a new layout, and add to the grid what
 * the other ranks have scattered: for a step, or else for smoothing. */
void mpm_engine_share_layout(mpm_engine* engine);
mpm_status mpm_engine_share_scatter(mpm_engine* engine, bool for_step, mpm_error* error);

#endif
