#include "backends/gpu/opencl/library.h"

#include "support/error.h"

#include <dlfcn.h>
#include <stdbool.h>

mpm_opencl_library mpm_cl;

mpm_status mpm_opencl_load(mpm_error* why) {
  if (mpm_cl.GetPlatformIDs) {
    return MPM_OK;
  }
  /* It is never unloaded, since drivers leave threads running. */
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    return MPM_FAIL(why, MPM_UNAVAILABLE, "there is no OpenCL library (libOpenCL.so.1)");
  }
  mpm_opencl_library found;
  int missing = 0;
#define LOOK_UP(name)                                                                              \
  found.name = (__typeof__(found.name))dlsym(library, "cl" #name);                                 \
  missing += !found.name;
  OPENCL_FUNCTIONS(LOOK_UP)
  if (missing > 0) {
    (void)dlclose(library);
    return MPM_FAIL(why, MPM_UNAVAILABLE, "the OpenCL library is older than version 2.0");
  }
  mpm_cl = found;
  return MPM_OK;
}

mpm_status mpm_opencl_status(cl_int result, mpm_error* why) {
  if (result == CL_SUCCESS) {
    return MPM_OK;
  }
  /* Drivers also give CL_OUT_OF_RESOURCES for a fault in a kernel, so it is no sign of a shortage.
   */
  const bool shortage = result == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return MPM_FAIL(why, shortage ? MPM_OUT_OF_MEMORY : MPM_DEVICE_FAILURE, "its error %d", result);
}
