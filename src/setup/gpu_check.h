/* Whether a scene can be trusted to the GPU. */
#ifndef MPM_SETUP_GPU_CHECK_H
#define MPM_SETUP_GPU_CHECK_H

#include "backends/gpu/cuda/cuda.h"

/* What a simulation has learnt of the GPU, so that it looks and checks only once. All zero is
 * nothing. */
typedef struct {
  mpm_gpu gpu;                     /* found, if it has ops */
  bool passed[2][2], failed[2][2]; /* the self-check, by dimension - 2 and precision */
} mpm_gpu_record;

/* Runs a small scene on the GPU and on Serial. Unless they agree, `why` is a clause that says so.
 */
mpm_status mpm_gpu_self_check(const mpm_gpu* gpu, int dimension, mpm_precision precision,
                              mpm_error* why);

#endif
