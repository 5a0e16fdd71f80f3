/* Copying the blocks that other ranks share to where the host can fetch them at once, and back. */
#ifndef MPM_BACKENDS_GPU_KERNELS_STAGING_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_STAGING_PASS_H

#include "backends/gpu/kernels/group.h"
#include "math/real.h"

/* A group for each block. */
GPU_KERNEL(copy_staged, no_memory) {
  const mpm_gpu_staging* job = &pass->staging;
  scalar* block = (scalar*)(job->first + (int64_t)job->blocks[gpu_group()] * job->stride);
  scalar* staged = (scalar*)job->staged + (int64_t)gpu_group() * job->numbers;
  FOR_SHARED(i, job->numbers) {
    (job->returning ? block : staged)[i] = (job->returning ? staged : block)[i];
  }
}

#endif
