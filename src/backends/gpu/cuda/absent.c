#include "backends/gpu/cuda/cuda.h"
#include "support/error.h"

mpm_status mpm_gpu_find(mpm_gpu* gpu, mpm_error* why) {
  (void)gpu;
  return MPM_FAIL(why, MPM_UNAVAILABLE, "CUDA was not built into this ParaMPM");
}
