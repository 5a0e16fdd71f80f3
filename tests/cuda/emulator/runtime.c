/* The CUDA runtime, and the sort and the scan, on the host. Device memory starts full of NaNs, and
 * is poisoned whenever the host has just waited, so that ASan catches the host touching it. */
#include "backends/gpu/kernels/kernels.h"
#include "cuda/emulator/emulator.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOCATIONS = 256 };

emulated_gpu emulator = {.order = SHUFFLED,
                         .driver_version = CUDART_VERSION,
                         .devices = 1,
                         .compute_capability = 90,
                         .total_bytes = (size_t)1 << 40,
                         .calls_left = -1};

static struct {
  char* data;
  size_t bytes;
} allocations[MOST_ALLOCATIONS];
static bool poisoned;
static cudaError_t last_error;
static _Thread_local int current_device;

static void insist(bool condition, const char* what) {
  if (!condition) {
    (void)fprintf(stderr, "The emulated GPU was misused: %s.\n", what);
    abort();
  }
}

static void set_poisoned(bool poison) {
  for (int i = 0; poison != poisoned && i < MOST_ALLOCATIONS; i++) {
    if (allocations[i].data) {
      (poison ? __asan_poison_memory_region : __asan_unpoison_memory_region)(allocations[i].data,
                                                                             allocations[i].bytes);
    }
  }
  poisoned = poison;
}

static bool on_device(const void* data, size_t bytes) {
  for (int i = 0; i < MOST_ALLOCATIONS; i++) {
    const uintptr_t offset = (uintptr_t)data - (uintptr_t)allocations[i].data;
    if (offset < allocations[i].bytes && bytes <= allocations[i].bytes - offset) {
      return true;
    }
  }
  return false;
}

static cudaError_t fail_with(cudaError_t error) {
  last_error = error;
  return error;
}

/* Each call that can fail begins here. */
static cudaError_t begin_call(void) {
  set_poisoned(false);
  const bool fails = emulator.calls_left >= 0 && emulator.calls_left-- == 0;
  return fails ? fail_with(cudaErrorLaunchFailure) : cudaSuccess;
}

#define BEGIN_CALL()                                                                               \
  do {                                                                                             \
    if (begin_call() != cudaSuccess) {                                                             \
      return last_error;                                                                           \
    }                                                                                              \
  } while (0)

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNoDevice ? "none is detected" : "an emulated fault";
}

cudaError_t cudaGetLastError(void) {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = emulator.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  BEGIN_CALL();
  *count = emulator.devices;
  if (emulator.driver_version < CUDART_VERSION) {
    return fail_with(cudaErrorInsufficientDriver);
  }
  return emulator.devices > 0 ? cudaSuccess : fail_with(cudaErrorNoDevice);
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return begin_call();
}

cudaError_t cudaSetDevice(int device) {
  insist(device >= 0 && device < emulator.devices, "no such device");
  current_device = device;
  return begin_call();
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  insist(device == current_device, "asking about another device");
  const int capability = device == 1 && emulator.second_is_old ? 50 : emulator.compute_capability;
  *properties = (struct cudaDeviceProp){"emulated GPU", emulator.total_bytes, capability / 10,
                                        capability % 10};
  return begin_call();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  BEGIN_CALL();
  insist(flags == cudaStreamNonBlocking, "a stream that would hold up the host's own");
  *stream = (cudaStream_t)&emulator;
  emulator.streams++;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  insist(stream, "destroying the default stream");
  emulator.streams--;
  return begin_call();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  insist(stream, "waiting on the default stream");
  BEGIN_CALL();
  emulator.waits++;
  set_poisoned(true);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, size_t bytes) {
  BEGIN_CALL();
  if (emulator.others_bytes + emulator.used_bytes + bytes > emulator.total_bytes ||
      posix_memalign(data, 256, bytes) != 0) {
    return fail_with(cudaErrorMemoryAllocation);
  }
  int i = 0;
  while (allocations[i].data) {
    insist(++i < MOST_ALLOCATIONS, "too many allocations");
  }
  allocations[i].data = memset(*data, 0xff, bytes);
  allocations[i].bytes = bytes;
  emulator.used_bytes += bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* data) {
  const cudaError_t result = begin_call();
  int i = 0;
  while (allocations[i].data != data) {
    insist(++i < MOST_ALLOCATIONS, "freeing what was not allocated");
  }
  emulator.used_bytes -= allocations[i].bytes;
  allocations[i].data = NULL;
  allocations[i].bytes = 0;
  free(data);
  return result;
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  BEGIN_CALL();
  insist(stream && on_device(data, bytes), "clearing what is not the device's");
  memset(data, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  BEGIN_CALL();
  const bool down = kind == cudaMemcpyDeviceToHost;
  insist(stream && on_device(to, bytes) != down &&
             on_device(from, bytes) != (kind == cudaMemcpyHostToDevice),
         "a copy the wrong way");
  memcpy(to, from, bytes);
  emulator.bytes_to_host += down ? bytes : 0;
  return cudaSuccess;
}

typedef struct {
  mpm_gpu_kernel kernel;
  mpm_gpu_pass pass;
} launch;

static void run_lane(const void* context) {
  const launch* job = context;
  job->kernel(job->pass);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid_dim, dim3 block_dim, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  BEGIN_CALL();
  insist(stream && grid_dim.x > 0 && block_dim.x == WARP && shared_bytes == 0, "a bad launch");
  launch job = {(mpm_gpu_kernel)kernel, *(const mpm_gpu_pass*)arguments[0]};
  insist(on_device(job.pass.materials, 1) && on_device(job.pass.control, 1) &&
             on_device(job.pass.sites, 1),
         "a kernel given the host's memory");
  job.pass.domain.cell_size *= emulator.miscomputes ? 1.01 : 1;
  fibers_launch(run_lane, &job, (int)grid_dim.x, emulator.order);
  emulator.launches++;
  return cudaSuccess;
}

/* Like CUB's, it reports an error that an earlier call left behind. */
static cudaError_t begin_algorithm(void* scratch, size_t* bytes, int32_t count) {
  BEGIN_CALL();
  const size_t needed = (size_t)count / 8 + 100;
  insist(!scratch || (*bytes >= needed && on_device(scratch, needed)), "too little scratch");
  *bytes = needed;
  return last_error;
}

cudaError_t mpm_gpu_sort(void* scratch, size_t* bytes, mpm_sort_arrays* arrays, int32_t count,
                         int bits, cudaStream_t stream) {
  const cudaError_t result = begin_algorithm(scratch, bytes, count);
  insist(stream && on_device(arrays->keys[1], (size_t)count * sizeof(uint64_t)), "a bad sort");
  for (int bit = 0; scratch && result == cudaSuccess && bit < bits; bit++) {
    int32_t sorted = 0;
    for (uint64_t side = 0; side < 2; side++) {
      for (int32_t i = 0; i < count; i++) {
        if ((arrays->keys[0][i] >> bit & 1) == side) {
          arrays->keys[1][sorted] = arrays->keys[0][i];
          arrays->values[1][sorted++] = arrays->values[0][i];
        }
      }
    }
    *arrays = (mpm_sort_arrays){{arrays->keys[1], arrays->keys[0]},
                                {arrays->values[1], arrays->values[0]}};
  }
  return result;
}

cudaError_t mpm_gpu_scan(void* scratch, size_t* bytes, int32_t* values, int32_t count,
                         cudaStream_t stream) {
  const cudaError_t result = begin_algorithm(scratch, bytes, count);
  insist(stream && on_device(values, (size_t)count * sizeof *values), "a bad scan");
  for (int32_t i = 1; scratch && result == cudaSuccess && i < count; i++) {
    values[i] += values[i - 1];
  }
  return result;
}
