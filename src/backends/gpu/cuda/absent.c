#include "backends/gpu/driver.h"
#include "support/error.h"

static mpm_status find(mpm_device_request request, mpm_device_spec* found, mpm_error* why) {
  (void)request;
  (void)found;
  return MPM_FAIL(why, MPM_UNAVAILABLE, "CUDA was not built into this ParaMPM");
}

const mpm_gpu_driver mpm_cuda_driver = {.name = "CUDA", .find = find};
