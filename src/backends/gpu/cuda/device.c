#include "backends/gpu/cuda/device.h"

#include "support/error.h"

#include <stdio.h>

enum { MIN_COMPUTE_CAPABILITY = 75 };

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

mpm_status mpm_device_find(mpm_gpu* gpu, mpm_error* why) {
  int count = 0;
  int number = 0;
  struct cudaDeviceProp properties;
  cudaError_t result = cudaGetDeviceCount(&count);
  result = result == cudaSuccess && count == 0 ? cudaErrorNoDevice : result;
  if (result == cudaSuccess && gpu->wanted > 0) {
    result = cudaSetDevice((gpu->wanted - 1) % count);
  }
  result = result == cudaSuccess ? cudaGetDevice(&number) : result;
  result = result == cudaSuccess ? cudaGetDeviceProperties(&properties, number) : result;
  if (result != cudaSuccess) {
    return explain_absence(result, why);
  }
  (void)snprintf(gpu->name, sizeof gpu->name, "%.63s", properties.name);
  gpu->bytes = (double)properties.totalGlobalMem;
  if (10 * properties.major + properties.minor < MIN_COMPUTE_CAPABILITY) {
    return MPM_FAIL(why, MPM_UNAVAILABLE, "the %s has compute capability %d.%d, and 7.5 is needed",
                    gpu->name, properties.major, properties.minor);
  }
  return MPM_OK;
}

static bool working(const mpm_device* device) {
  return device->status == MPM_OK;
}

static void note_shortage(mpm_device* device, size_t more_bytes) {
  const double needed = fmax(device->expected_bytes, (double)(device->memory->used + more_bytes));
  device->status = MPM_FAIL(
      &device->error, MPM_OUT_OF_MEMORY,
      "The GPU has too little memory free: the run needs at least %.1f MiB there. Use fewer "
      "particles or a coarser grid, close other programs that use it, or choose the OpenMP "
      "Backend.",
      needed / MPM_MIB);
}

static bool check_for(mpm_device* device, cudaError_t result, const char* doing,
                      size_t more_bytes) {
  if (result == cudaSuccess) {
    return working(device);
  }
  /* Or the next sort would report it again, even in another simulation. */
  (void)cudaGetLastError();
  if (working(device) && result == cudaErrorMemoryAllocation) {
    note_shortage(device, more_bytes);
  } else if (working(device)) {
    device->status = MPM_FAIL(&device->error, MPM_DEVICE_FAILURE,
                              "CUDA failed to %s: %s. Choose the OpenMP Backend, or restart the "
                              "program to use the GPU again.",
                              doing, cudaGetErrorString(result));
  }
  return false;
}

static bool check(mpm_device* device, cudaError_t result, const char* doing) {
  return check_for(device, result, doing, 0);
}

static bool finish_work(mpm_device* device) {
  return check(device, cudaStreamSynchronize(device->stream), "run a kernel");
}

void mpm_device_open(mpm_device* device, mpm_memory* memory, double expected_bytes) {
  *device = (mpm_device){.memory = memory, .expected_bytes = expected_bytes};
  cudaStream_t stream = NULL;
  if (check(device, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "start")) {
    device->stream = stream;
  }
}

void mpm_device_close(mpm_device* device) {
  mpm_device_free(device, &device->scratch);
  if (device->stream) {
    check(device, cudaStreamDestroy(device->stream), "stop");
  }
}

mpm_status mpm_device_status(const mpm_device* device, mpm_error* error) {
  if (!working(device) && error) {
    *error = device->error;
  }
  return device->status;
}

void mpm_device_free(mpm_device* device, mpm_buffer* buffer) {
  if (buffer->data) {
    finish_work(device);
    check(device, cudaFree(buffer->data), "free memory");
    device->memory->used -= buffer->bytes;
    *buffer = (mpm_buffer){0};
  }
}

void* mpm_device_allocate(mpm_device* device, mpm_buffer* buffer, size_t bytes) {
  if (working(device) && bytes > buffer->bytes) {
    mpm_device_free(device, buffer);
    void* data = NULL;
    if (working(device) && check_for(device, cudaMalloc(&data, bytes), "allocate memory", bytes)) {
      *buffer = (mpm_buffer){data, bytes};
      mpm_memory_count(device->memory, bytes);
    }
  }
  return buffer->data;
}

void* mpm_device_reserve(mpm_device* device, mpm_buffer* buffer, size_t bytes) {
  return mpm_device_allocate(device, buffer, bytes > buffer->bytes ? bytes + bytes / 8 : bytes);
}

void mpm_device_zero(mpm_device* device, void* data, size_t bytes) {
  if (working(device)) {
    check(device, cudaMemsetAsync(data, 0, bytes, device->stream), "clear memory");
  }
}

static bool copy(mpm_device* device, void* to, const void* from, size_t bytes,
                 enum cudaMemcpyKind kind) {
  return working(device) &&
         check(device, cudaMemcpyAsync(to, from, bytes, kind, device->stream), "copy memory");
}

void mpm_device_copy(mpm_device* device, void* to, const void* from, size_t bytes) {
  copy(device, to, from, bytes, cudaMemcpyDeviceToDevice);
}

bool mpm_device_upload(mpm_device* device, void* to, const void* from, size_t bytes) {
  return copy(device, to, from, bytes, cudaMemcpyHostToDevice) && finish_work(device);
}

bool mpm_device_download(mpm_device* device, void* to, const void* from, size_t bytes) {
  return copy(device, to, from, bytes, cudaMemcpyDeviceToHost) && finish_work(device);
}

void mpm_device_launch(mpm_device* device, mpm_gpu_kernel kernel, int32_t warps,
                       mpm_gpu_pass* pass) {
  if (working(device) && warps > 0) {
    void* arguments[] = {pass};
    const dim3 grid_dim = {(unsigned)warps, 1, 1};
    const dim3 block_dim = {WARP, 1, 1};
    check(device,
          cudaLaunchKernel((const void*)kernel, grid_dim, block_dim, arguments, 0, device->stream),
          "launch a kernel");
  }
}

static bool reserve_scratch(mpm_device* device, size_t bytes) {
  /* Never none, since NULL would ask for the size again. */
  mpm_device_reserve(device, &device->scratch, bytes + 1);
  return working(device);
}

void mpm_device_sort(mpm_device* device, mpm_sort_arrays* arrays, int32_t count, int bits) {
  size_t bytes = 0;
  if (working(device) &&
      check(device, mpm_gpu_sort(NULL, &bytes, arrays, count, bits, device->stream),
            "plan a sort") &&
      reserve_scratch(device, bytes)) {
    check(device, mpm_gpu_sort(device->scratch.data, &bytes, arrays, count, bits, device->stream),
          "sort");
  }
}

void mpm_device_scan(mpm_device* device, int32_t* values, int32_t count) {
  size_t bytes = 0;
  if (working(device) &&
      check(device, mpm_gpu_scan(NULL, &bytes, values, count, device->stream), "plan a scan") &&
      reserve_scratch(device, bytes)) {
    check(device, mpm_gpu_scan(device->scratch.data, &bytes, values, count, device->stream),
          "scan");
  }
}
