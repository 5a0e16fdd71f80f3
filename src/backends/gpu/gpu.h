/* A GPU that has been looked for. */
#ifndef MPM_BACKENDS_GPU_GPU_H
#define MPM_BACKENDS_GPU_GPU_H

#include "backends/backend.h"

typedef struct {
  /* Set before it is found: 0 for the calling thread's device, or n to make the nth that, counting
   * from 1 and round again past the last. */
  int wanted;
  const mpm_backend_ops* ops;
  /* Device memory for the first subframe. */
  double (*estimate_bytes)(const mpm_model* model);
  double bytes; /* all that it has */
  char name[64];
} mpm_gpu;

#endif
