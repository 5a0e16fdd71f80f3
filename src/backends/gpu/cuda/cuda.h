/* The CUDA backend. Where it is not built, absent.c stands behind this header. */
#ifndef MPM_BACKENDS_GPU_CUDA_CUDA_H
#define MPM_BACKENDS_GPU_CUDA_CUDA_H

#include "backends/backend.h"

typedef struct {
  /* Set before it is found: 0 for the calling thread's device, or n to make the nth that, counting
   * from 1 and round again past the last. */
  int wanted;
  const mpm_backend_ops* ops;
  /* Device memory for the first leg. */
  double (*estimate_bytes)(const mpm_model* model);
  double bytes; /* all that it has */
  char name[64];
} mpm_gpu;

/* Describes the CUDA device, or returns MPM_UNAVAILABLE with a clause that says
 * why there is none. */
mpm_status mpm_gpu_find(mpm_gpu* gpu, mpm_error* why);

#endif
