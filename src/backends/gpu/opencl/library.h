/* The OpenCL library, which is loaded when it is first needed, so that ParaMPM loads without it. */
#ifndef MPM_BACKENDS_GPU_OPENCL_LIBRARY_H
#define MPM_BACKENDS_GPU_OPENCL_LIBRARY_H

#include "parampm.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(function) \
  function(GetPlatformIDs) function(GetDeviceIDs) function(GetDeviceInfo) \
  function(CreateContext) function(CreateCommandQueueWithProperties) function(ReleaseCommandQueue) \
  function(CreateProgramWithSource) function(CreateProgramWithBinary) function(BuildProgram) \
  function(GetProgramInfo) function(GetProgramBuildInfo) function(ReleaseProgram) \
  function(CreateKernel) function(ReleaseKernel) function(SetKernelArg) \
  function(SetKernelExecInfo) function(EnqueueNDRangeKernel) function(Finish) \
  function(SVMAlloc) function(SVMFree) function(EnqueueSVMMemcpy) function(EnqueueSVMMemFill)
// clang-format on

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name takes none */
#define OPENCL_POINTER(name) __typeof__(cl##name)* name;
typedef struct {
  OPENCL_FUNCTIONS(OPENCL_POINTER)
} mpm_opencl_library;

/* Set once mpm_opencl_load has succeeded. */
extern mpm_opencl_library mpm_cl;

/* For one thread at a time. On failure `why` is a clause. */
mpm_status mpm_opencl_load(mpm_error* why);

/* The status for an OpenCL result, and on failure a clause. */
mpm_status mpm_opencl_status(cl_int result, mpm_error* why);

#endif
