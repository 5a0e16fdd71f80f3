/* All that the GPU backend asks of CUDA or of OpenCL. */
#ifndef MPM_BACKENDS_GPU_DRIVER_H
#define MPM_BACKENDS_GPU_DRIVER_H

#include "backends/gpu/kernels/kernels.h"

typedef struct {
  /* 0 for the usual device, or n for the nth, counting from 1 and round again past the last. */
  int turn;
  bool only_gpus; /* OpenCL also has devices that are processors */
} mpm_device_request;

typedef struct {
  int number;
  bool is_gpu;
  double bytes; /* all that it has */
  char name[64];
} mpm_device_spec;

typedef enum { MPM_TO_DEVICE, MPM_TO_HOST, MPM_ON_DEVICE } mpm_copy_direction;

/* Work runs in the order that it is put on a queue. On failure `why` is a clause, and the status
 * MPM_UNAVAILABLE from `find`, or else MPM_OUT_OF_MEMORY or MPM_DEVICE_FAILURE. Addresses on the
 * device can be added to and stored, as the host's can. */
typedef struct {
  const char* name;
  mpm_status (*find)(mpm_device_request request, mpm_device_spec* found, mpm_error* why);
  /* Whatever it sets `queue` to must be closed, after a failure too. */
  mpm_status (*open)(int device, int dimension, mpm_precision precision, void** queue,
                     mpm_error* why);
  mpm_status (*close)(void* queue, mpm_error* why);
  mpm_status (*allocate)(void* queue, size_t bytes, void** data, mpm_error* why);
  mpm_status (*free)(void* queue, void* data, mpm_error* why);
  mpm_status (*zero)(void* queue, void* data, size_t bytes, mpm_error* why);
  mpm_status (*copy)(void* queue, void* to, const void* from, size_t bytes,
                     mpm_copy_direction direction, mpm_error* why);
  mpm_status (*launch)(void* queue, mpm_gpu_kernel kernel, int32_t groups, const mpm_gpu_pass* pass,
                       mpm_error* why);
  mpm_status (*wait)(void* queue, mpm_error* why);
} mpm_gpu_driver;

/* One that is not built has only a name and a `find`. */
extern const mpm_gpu_driver mpm_cuda_driver, mpm_opencl_driver;

#endif
