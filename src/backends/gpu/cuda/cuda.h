/* The CUDA backend. Where it is not built, absent.c stands behind this header. */
#ifndef MPM_BACKENDS_GPU_CUDA_CUDA_H
#define MPM_BACKENDS_GPU_CUDA_CUDA_H

#include "backends/gpu/gpu.h"

/* Describes the CUDA device, or returns MPM_UNAVAILABLE with a clause that says
 * why there is none. */
mpm_status mpm_gpu_find(mpm_gpu* gpu, mpm_error* why);

#endif
