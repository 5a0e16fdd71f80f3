/* The kernels of one dimension and precision, as cudaLaunchKernel takes them. */
#ifndef MPM_BACKENDS_GPU_CUDA_ENTRIES_H
#define MPM_BACKENDS_GPU_CUDA_ENTRIES_H

#include "backends/gpu/kernels/kernels.h"

typedef void (*mpm_cuda_entry)(mpm_gpu_pass pass);

typedef struct {
  mpm_cuda_entry at[GPU_KERNEL_COUNT];
} mpm_cuda_entries;

#endif
