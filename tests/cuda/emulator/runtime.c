/* The CUDA runtime, on the host. Device memory starts full of NaNs, and is poisoned whenever the
 * host has just waited, so that ASan catches the host touching it. */
#include "backends/gpu/cuda/entries.h"
#include "cuda/emulator/emulator.h"

#include <cuda_runtime_api.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ALLOCATIONS = 256 };

/* Double precision takes the same paths, so it is not built. */
const mpm_cuda_entries mpm_cuda_2d_double, mpm_cuda_3d_double;
extern const mpm_cuda_entries mpm_cuda_2d_single, mpm_cuda_3d_single;

struct emulated_stream {
  int device;
};

emulated_gpu emulator = {.order = SHUFFLED,
                         .driver_version = CUDART_VERSION,
                         .devices = 1,
                         .compute_capability = 90,
                         .total_bytes = (size_t)1 << 40,
                         .calls_left = -1};

typedef struct {
  char* data;
  size_t bytes;
  int device;
} allocation;

static allocation allocations[MOST_ALLOCATIONS];
/* The latest. An argument may still point into them, if it is not followed: ASan sees to that. */
static allocation freed[MOST_ALLOCATIONS];
static size_t freed_count;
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
      return allocations[i].device == current_device;
    }
  }
  return false;
}

static bool was_freed(const void* data) {
  bool found = false;
  for (int i = 0; i < MOST_ALLOCATIONS; i++) {
    found |= (uintptr_t)data - (uintptr_t)freed[i].data < freed[i].bytes;
  }
  return found;
}

/* Takes any word that is an address in this process for a pointer. */
static void refuse_host_pointers(const void* data, size_t bytes) {
  const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  for (size_t at = 0; at + sizeof(char*) <= bytes; at += sizeof(char*)) {
    char* word = NULL;
    memcpy(&word, (const char*)data + at, sizeof word);
    /* Lower down, ASan's shadow lies where pairs of small numbers would point. */
    if ((uintptr_t)word >> 45 == 2 || (uintptr_t)word >> 45 == 3) {
      insist(on_device(word, 0) || was_freed(word) ||
                 msync(word - (uintptr_t)word % page, 1, MS_ASYNC) != 0,
             "the device was given a pointer to the host's memory");
    }
  }
}

static void use_stream(cudaStream_t stream) {
  insist(stream, "the default stream, which would hold up the host's own work");
  insist(stream->device == current_device, "a stream of a device that is not current");
}

static cudaError_t fail_with(cudaError_t error) {
  last_error = error;
  return error;
}

/* Each call that can fail begins here. */
static cudaError_t begin_call(void) {
  set_poisoned(false);
  const bool fails = emulator.calls_left >= 0 && emulator.calls_left-- == 0;
  return fails || emulator.faulted ? fail_with(cudaErrorLaunchFailure) : cudaSuccess;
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
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  insist(device >= 0 && device < emulator.devices, "no such device");
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  const int capability = device == 1 && emulator.second_is_old ? 50 : emulator.compute_capability;
  *properties = (struct cudaDeviceProp){"emulated GPU", emulator.total_bytes, capability / 10,
                                        capability % 10};
  return begin_call();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  BEGIN_CALL();
  insist(flags == cudaStreamNonBlocking, "a stream that would hold up the host's own");
  static struct emulated_stream streams[] = {{0}, {1}};
  *stream = &streams[current_device];
  emulator.streams++;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  use_stream(stream);
  emulator.streams--;
  return begin_call();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  use_stream(stream);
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
  allocations[i].device = current_device;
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
  freed[freed_count++ % MOST_ALLOCATIONS] = allocations[i];
  allocations[i] = (allocation){0};
  free(data);
  return result;
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  BEGIN_CALL();
  use_stream(stream);
  insist(on_device(data, bytes), "clearing what is not the device's");
  memset(data, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  BEGIN_CALL();
  const bool down = kind == cudaMemcpyDeviceToHost;
  use_stream(stream);
  insist(on_device(to, bytes) != down && on_device(from, bytes) != (kind == cudaMemcpyHostToDevice),
         "a copy the wrong way");
  refuse_host_pointers(from, kind == cudaMemcpyHostToDevice ? bytes : 0);
  memcpy(to, from, bytes);
  emulator.bytes_to_host += down ? bytes : 0;
  return cudaSuccess;
}

typedef struct {
  mpm_cuda_entry kernel;
  mpm_gpu_pass pass;
} launch;

static void run_lane(const void* context) {
  const launch* job = context;
  job->kernel(job->pass);
}

static bool is_one_of(const launch* job, mpm_gpu_kernel first, mpm_gpu_kernel last) {
  const mpm_cuda_entries* entries =
      job->pass.domain.dimension == 2 ? &mpm_cuda_2d_single : &mpm_cuda_3d_single;
  bool found = false;
  for (mpm_gpu_kernel n = first; n <= last; n++) {
    found |= entries->at[n] == job->kernel;
  }
  return found;
}

static void count_substep(const mpm_gpu_control* control) {
  static long launches, waits;
  if (!control->paused && control->clock.substep > 1) {
    const long since = emulator.launches - launches;
    emulator.substeps++;
    emulator.substep_launches =
        since > emulator.substep_launches ? since : emulator.substep_launches;
    emulator.waits_in_holds += emulator.waits - waits;
  }
  launches = emulator.launches;
  waits = emulator.waits;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid_dim, dim3 block_dim, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  BEGIN_CALL();
  use_stream(stream);
  insist(kernel && grid_dim.x > 0 && shared_bytes == 0, "a bad launch");
  launch job = {(mpm_cuda_entry)kernel, *(const mpm_gpu_pass*)arguments[0]};
  refuse_host_pointers(&job.pass, sizeof job.pass);
  if (is_one_of(&job, GPU_SUBSTEP_LIQUIDS, GPU_SUBSTEP_ANY)) {
    count_substep(job.pass.control);
  }
  const bool for_solids = is_one_of(&job, GPU_REMAP_ELASTIC, GPU_REMAP_INELASTIC) ||
                          is_one_of(&job, GPU_SUBSTEP_ELASTIC, GPU_SUBSTEP_INELASTIC);
  job.pass.domain.cell_size *=
      emulator.miscomputes || (emulator.miscomputes_solids && for_solids) ? 1.01 : 1;
  fibers_launch(run_lane, &job, (int)grid_dim.x, (int)block_dim.x, emulator.order);
  emulator.launches++;
  emulator.launches_on[current_device]++;
  return cudaSuccess;
}
