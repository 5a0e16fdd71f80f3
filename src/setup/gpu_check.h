/* Whether a scene can be trusted to the GPU. */
#ifndef MPM_SETUP_GPU_CHECK_H
#define MPM_SETUP_GPU_CHECK_H

#include "backends/gpu/gpu.h"

/* What a simulation has learnt of one device, so that it looks and checks only once. */
typedef struct {
  mpm_gpu gpu; /* found, if it has ops */
  /* The self-check, by dimension - 2 and precision. What has passed is also by the kernels that
   * ran: method, colliders, and the last family of materials. It has a bit for each material. */
  bool failed[2][2];
  uint32_t passed[2][2][2][2][MPM_INELASTIC_SOLID + 1];
} mpm_device_record;

/* All zero is nothing. */
typedef struct {
  mpm_device_record cuda, opencl;
} mpm_gpu_record;

/* Runs a small block of each of the scene's materials on the GPU, with the kernels that the scene
 * will use, and on Serial. Unless they agree, `why` is a clause that says so. */
mpm_status mpm_gpu_self_check(mpm_device_record* record, const mpm_model* scene, mpm_error* why);

#endif
