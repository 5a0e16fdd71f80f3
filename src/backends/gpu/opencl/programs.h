/* Building the kernels for an OpenCL device. */
#ifndef MPM_BACKENDS_GPU_OPENCL_PROGRAMS_H
#define MPM_BACKENDS_GPU_OPENCL_PROGRAMS_H

#include "backends/gpu/opencl/devices.h"

/* For one thread at a time. The caller releases it. */
mpm_status mpm_opencl_make_kernel(mpm_opencl_device* device, int dimension, mpm_precision precision,
                                  mpm_gpu_kernel kernel, cl_kernel* made, mpm_error* why);

#endif
