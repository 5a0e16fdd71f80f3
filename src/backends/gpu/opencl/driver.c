/* The GPU backend's calls to OpenCL. Memory is coarse-grained shared virtual memory, so that the
 * kernels can follow stored pointers as they do in CUDA. The host never maps it. */
#include "backends/gpu/driver.h"

#include "backends/gpu/opencl/programs.h"
#include "support/error.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_ALLOCATIONS = 64 };

typedef struct {
  mpm_opencl_device* device;
  int dimension;
  mpm_precision precision;
  cl_command_queue commands;
  /* A kernel must be told of all the memory that it may reach. */
  void* allocations[MAX_ALLOCATIONS];
  size_t allocation_count;
  int64_t changes;
  struct {
    cl_kernel made;
    int64_t changes_told;
  } kernels[GPU_KERNEL_COUNT];
} opencl_queue;

/* Guards what the whole process shares: the library, the devices and their programs. */
static pthread_mutex_t shared = PTHREAD_MUTEX_INITIALIZER;

static mpm_status unlock_with(mpm_status status) {
  (void)pthread_mutex_unlock(&shared);
  return status;
}

#define WHILE_LOCKED(call) ((void)pthread_mutex_lock(&shared), unlock_with(call))

static mpm_status find(mpm_device_request request, mpm_device_spec* found, mpm_error* why) {
  return WHILE_LOCKED(mpm_opencl_find(request, found, why));
}

static mpm_status open_queue(int device, int dimension, mpm_precision precision, void** opened,
                             mpm_error* why) {
  opencl_queue* queue = *opened = calloc(1, sizeof *queue);
  if (!queue) {
    return MPM_FAIL(why, MPM_DEVICE_FAILURE, "the host has no memory left");
  }
  queue->dimension = dimension;
  queue->precision = precision;
  MPM_TRY(WHILE_LOCKED(mpm_opencl_use(device, &queue->device, why)));
  cl_int result = CL_SUCCESS;
  queue->commands = mpm_cl.CreateCommandQueueWithProperties(queue->device->context,
                                                            queue->device->id, NULL, &result);
  return mpm_opencl_status(result, why);
}

static mpm_status close_queue(void* opened, mpm_error* why) {
  opencl_queue* queue = opened;
  for (int n = 0; n < GPU_KERNEL_COUNT; n++) {
    if (queue->kernels[n].made) {
      (void)mpm_cl.ReleaseKernel(queue->kernels[n].made);
    }
  }
  const cl_int result = queue->commands ? mpm_cl.ReleaseCommandQueue(queue->commands) : CL_SUCCESS;
  free(queue);
  return mpm_opencl_status(result, why);
}

static mpm_status allocate(void* opened, size_t bytes, void** data, mpm_error* why) {
  opencl_queue* queue = opened;
  *data = queue->allocation_count < MAX_ALLOCATIONS
              ? mpm_cl.SVMAlloc(queue->device->context, CL_MEM_READ_WRITE, bytes, 0)
              : NULL;
  if (!*data) {
    return mpm_opencl_status(CL_MEM_OBJECT_ALLOCATION_FAILURE, why);
  }
  queue->allocations[queue->allocation_count++] = *data;
  queue->changes++;
  return MPM_OK;
}

static mpm_status free_memory(void* opened, void* data, mpm_error* why) {
  (void)why;
  opencl_queue* queue = opened;
  size_t n = 0;
  while (queue->allocations[n] != data) {
    n++;
  }
  queue->allocations[n] = queue->allocations[--queue->allocation_count];
  queue->changes++;
  mpm_cl.SVMFree(queue->device->context, data);
  return MPM_OK;
}

static mpm_status zero(void* opened, void* data, size_t bytes, mpm_error* why) {
  const opencl_queue* queue = opened;
  const cl_uchar pattern = 0;
  return mpm_opencl_status(
      mpm_cl.EnqueueSVMMemFill(queue->commands, data, &pattern, 1, bytes, 0, NULL, NULL), why);
}

static mpm_status copy(void* opened, void* to, const void* from, size_t bytes,
                       mpm_copy_direction direction, mpm_error* why) {
  const opencl_queue* queue = opened;
  /* Only a call that blocks reports that an earlier command failed. */
  return mpm_opencl_status(mpm_cl.EnqueueSVMMemcpy(queue->commands, direction != MPM_ON_DEVICE, to,
                                                   from, bytes, 0, NULL, NULL),
                           why);
}

static mpm_status launch(void* opened, mpm_gpu_kernel kernel, int32_t groups,
                         const mpm_gpu_pass* pass, mpm_error* why) {
  opencl_queue* queue = opened;
  cl_kernel* made = &queue->kernels[kernel].made;
  if (!*made) {
    MPM_TRY(WHILE_LOCKED(mpm_opencl_make_kernel(queue->device, queue->dimension, queue->precision,
                                                kernel, made, why)));
  }
  if (queue->kernels[kernel].changes_told != queue->changes) {
    queue->kernels[kernel].changes_told = queue->changes;
    MPM_TRY(mpm_opencl_status(mpm_cl.SetKernelExecInfo(*made, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                       queue->allocation_count * sizeof(void*),
                                                       queue->allocations),
                              why));
  }
  MPM_TRY(mpm_opencl_status(mpm_cl.SetKernelArg(*made, 0, sizeof *pass, pass), why));
  const size_t lanes = GPU_LANES_IN(queue->precision == MPM_DOUBLE);
  const size_t all = lanes * (size_t)groups;
  return mpm_opencl_status(
      mpm_cl.EnqueueNDRangeKernel(queue->commands, *made, 1, NULL, &all, &lanes, 0, NULL, NULL),
      why);
}

static mpm_status wait_for(void* opened, mpm_error* why) {
  const opencl_queue* queue = opened;
  return mpm_opencl_status(mpm_cl.Finish(queue->commands), why);
}

const mpm_gpu_driver mpm_opencl_driver = {.name = "OpenCL",
                                          .find = find,
                                          .open = open_queue,
                                          .close = close_queue,
                                          .allocate = allocate,
                                          .free = free_memory,
                                          .zero = zero,
                                          .copy = copy,
                                          .launch = launch,
                                          .wait = wait_for};
