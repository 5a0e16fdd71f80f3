/* Copying the blocks that other ranks share to where the host can fetch them at once, and back. */
#ifndef MPM_BACKENDS_GPU_KERNELS_STAGING_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_STAGING_PASS_H

#include "backends/gpu/kernels/warp.h"

GPU_FUNCTION void copy_staged(const mpm_gpu_staging* staging, bool to_grid) {
  for (int64_t n = gpu_warp(); n < staging->count; n += gpu_warps()) {
    scalar* grid = (scalar*)((char*)staging->first + (size_t)staging->blocks[n] * staging->stride);
    scalar* staged = (scalar*)staging->staged + n * staging->numbers;
    for (int i = gpu_lane(); i < staging->numbers; i += WARP) {
      (to_grid ? grid : staged)[i] = (to_grid ? staged : grid)[i];
    }
  }
}

GPU_KERNEL(stage_blocks) {
  copy_staged(&pass.staging, false);
}

GPU_KERNEL(unstage_blocks) {
  copy_staged(&pass.staging, true);
}

#endif
