/* The OpenCL devices that can run the kernels. A process lists them once, and keeps each one's
 * context and programs, which take long to make. */
#ifndef MPM_BACKENDS_GPU_OPENCL_DEVICES_H
#define MPM_BACKENDS_GPU_OPENCL_DEVICES_H

#include "backends/gpu/driver.h"
#include "backends/gpu/opencl/library.h"

typedef struct {
  cl_platform_id platform;
  cl_device_id id;
  mpm_device_spec spec;
  char options[128];  /* for its compiler */
  char versions[256]; /* of the device and its driver */

  cl_context context;
  /* By dimension - 2, precision, and the first kernel that each holds. */
  cl_program programs[2][2][GPU_KERNEL_COUNT];
} mpm_opencl_device;

/* For one thread at a time. */
mpm_status mpm_opencl_find(mpm_device_request request, mpm_device_spec* found, mpm_error* why);
/* One that was found, with its context. */
mpm_status mpm_opencl_use(int number, mpm_opencl_device** device, mpm_error* why);

#endif
