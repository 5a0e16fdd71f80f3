/* The GPU backend's calls to the CUDA runtime. A thread's current device is shared with the host
 * program, so each call sets ours and then puts the host's back. */
#include "backends/gpu/driver.h"

#include "backends/gpu/cuda/entries.h"
#include "model/model.h"
#include "support/error.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

MPM_DECLARE_VARIANTS(mpm_cuda_entries, mpm_cuda);

typedef struct {
  int device, hosts_device;
  cudaStream_t stream;
  const mpm_cuda_entries* entries;
  unsigned lanes;
} cuda_queue;

static mpm_status explain_absence(cudaError_t result, mpm_error* why) {
  int driver = 0;
  (void)cudaGetLastError();
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0 ||
      result == cudaErrorStubLibrary) {
    return MPM_FAIL(why, MPM_UNAVAILABLE, "there is no driver for an NVIDIA GPU");
  }
  if (result == cudaErrorInsufficientDriver) {
    return MPM_FAIL(why, MPM_UNAVAILABLE,
                    "the NVIDIA driver is for CUDA %d.%d, and %d.%d is needed", driver / 1000,
                    driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  }
  return MPM_FAIL(why, MPM_UNAVAILABLE, "there is no device (%s)", cudaGetErrorString(result));
}

static mpm_status find(mpm_device_request request, mpm_device_spec* found, mpm_error* why) {
  int count = 0;
  struct cudaDeviceProp properties;
  cudaError_t result = cudaGetDeviceCount(&count);
  result = result == cudaSuccess && count == 0 ? cudaErrorNoDevice : result;
  if (result == cudaSuccess && request.turn > 0) {
    found->number = (request.turn - 1) % count;
  } else if (result == cudaSuccess) {
    result = cudaGetDevice(&found->number);
  }
  result = result == cudaSuccess ? cudaGetDeviceProperties(&properties, found->number) : result;
  if (result != cudaSuccess) {
    return explain_absence(result, why);
  }
  (void)snprintf(found->name, sizeof found->name, "%.63s", properties.name);
  found->is_gpu = true;
  found->bytes = (double)properties.totalGlobalMem;
  if (10 * properties.major + properties.minor < MPM_OLDEST_CUDA_ARCHITECTURE) {
    return MPM_FAIL(why, MPM_UNAVAILABLE,
                    "the %s has compute capability %d.%d, and this build needs %d.%d", found->name,
                    properties.major, properties.minor, MPM_OLDEST_CUDA_ARCHITECTURE / 10,
                    MPM_OLDEST_CUDA_ARCHITECTURE % 10);
  }
  return MPM_OK;
}

static cudaError_t enter(cuda_queue* queue) {
  int current = 0;
  queue->hosts_device = queue->device;
  const cudaError_t result = cudaGetDevice(&current);
  if (result != cudaSuccess || current == queue->device) {
    return result;
  }
  queue->hosts_device = current;
  return cudaSetDevice(queue->device);
}

static mpm_status leave(const cuda_queue* queue, cudaError_t result, mpm_error* why) {
  if (queue->hosts_device != queue->device) {
    const cudaError_t restored = cudaSetDevice(queue->hosts_device);
    result = result == cudaSuccess ? restored : result;
  }
  if (result == cudaSuccess) {
    return MPM_OK;
  }
  /* Or the host program would take it for its own. */
  (void)cudaGetLastError();
  return MPM_FAIL(why, result == cudaErrorMemoryAllocation ? MPM_OUT_OF_MEMORY : MPM_DEVICE_FAILURE,
                  "%s", cudaGetErrorString(result));
}

/* Returns the status of a call that is made on the queue's device. */
#define RETURN_ON_DEVICE(queue, call)                                                              \
  const cudaError_t entered = enter(queue);                                                        \
  return leave(queue, entered == cudaSuccess ? (call) : entered, why)

static mpm_status open_queue(int device, int dimension, mpm_precision precision, void** opened,
                             mpm_error* why) {
  static const mpm_cuda_entries* const variants[2][2] = MPM_VARIANT_TABLE(mpm_cuda);
  cuda_queue* queue = *opened = malloc(sizeof *queue);
  if (!queue) {
    return MPM_FAIL(why, MPM_DEVICE_FAILURE, "the host has no memory left");
  }
  *queue = (cuda_queue){.device = device,
                        .entries = variants[dimension == 3][precision == MPM_DOUBLE],
                        .lanes = GPU_LANES_IN(precision == MPM_DOUBLE)};
  RETURN_ON_DEVICE(queue, cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking));
}

static mpm_status destroy_stream(cuda_queue* queue, mpm_error* why) {
  (void)enter(queue);
  return leave(queue, cudaStreamDestroy(queue->stream), why);
}

static mpm_status close_queue(void* opened, mpm_error* why) {
  cuda_queue* queue = opened;
  const mpm_status status = queue->stream ? destroy_stream(queue, why) : MPM_OK;
  free(queue);
  return status;
}

static mpm_status allocate(void* queue, size_t bytes, void** data, mpm_error* why) {
  RETURN_ON_DEVICE(queue, cudaMalloc(data, bytes));
}

static mpm_status free_memory(void* queue, void* data, mpm_error* why) {
  (void)enter(queue);
  return leave(queue, cudaFree(data), why);
}

static mpm_status zero(void* opened, void* data, size_t bytes, mpm_error* why) {
  cuda_queue* queue = opened;
  RETURN_ON_DEVICE(queue, cudaMemsetAsync(data, 0, bytes, queue->stream));
}

static mpm_status copy(void* opened, void* to, const void* from, size_t bytes,
                       mpm_copy_direction direction, mpm_error* why) {
  static const enum cudaMemcpyKind kinds[] = {[MPM_TO_DEVICE] = cudaMemcpyHostToDevice,
                                              [MPM_TO_HOST] = cudaMemcpyDeviceToHost,
                                              [MPM_ON_DEVICE] = cudaMemcpyDeviceToDevice};
  cuda_queue* queue = opened;
  RETURN_ON_DEVICE(queue, cudaMemcpyAsync(to, from, bytes, kinds[direction], queue->stream));
}

static mpm_status launch(void* opened, mpm_gpu_kernel kernel, int32_t groups,
                         const mpm_gpu_pass* pass, mpm_error* why) {
  cuda_queue* queue = opened;
  void* arguments[] = {(void*)pass};
  const dim3 grid = {(unsigned)groups, 1, 1};
  const dim3 block = {queue->lanes, 1, 1};
  RETURN_ON_DEVICE(queue, cudaLaunchKernel((const void*)queue->entries->at[kernel], grid, block,
                                           arguments, 0, queue->stream));
}

static mpm_status wait_for(void* opened, mpm_error* why) {
  cuda_queue* queue = opened;
  RETURN_ON_DEVICE(queue, cudaStreamSynchronize(queue->stream));
}

const mpm_gpu_driver mpm_cuda_driver = {.name = "CUDA",
                                        .find = find,
                                        .open = open_queue,
                                        .close = close_queue,
                                        .allocate = allocate,
                                        .free = free_memory,
                                        .zero = zero,
                                        .copy = copy,
                                        .launch = launch,
                                        .wait = wait_for};
