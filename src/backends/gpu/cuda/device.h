/* Every call to the CUDA runtime, checked. Work is queued on a stream of our own. The first failure
 * is kept and all later work is skipped, so callers need look only where they wait for a result. */
#ifndef MPM_BACKENDS_GPU_CUDA_DEVICE_H
#define MPM_BACKENDS_GPU_CUDA_DEVICE_H

#include "backends/gpu/gpu.h"
#include "backends/gpu/kernels/kernels.h"

typedef struct {
  cudaStream_t stream;
  mpm_memory* memory;
  double expected_bytes; /* for the message, should memory run out early */
  mpm_buffer scratch;    /* of sorts and scans */
  mpm_status status;
  mpm_error error;
} mpm_device;

/* Sets the name and the bytes. */
mpm_status mpm_device_find(mpm_gpu* gpu, mpm_error* why);

void mpm_device_open(mpm_device* device, mpm_memory* memory, double expected_bytes);
void mpm_device_close(mpm_device* device);
mpm_status mpm_device_status(const mpm_device* device, mpm_error* error);

/* As mpm_buffer_allocate and mpm_buffer_reserve. They return the data. */
void* mpm_device_allocate(mpm_device* device, mpm_buffer* buffer, size_t bytes);
void* mpm_device_reserve(mpm_device* device, mpm_buffer* buffer, size_t bytes);
void mpm_device_free(mpm_device* device, mpm_buffer* buffer);

void mpm_device_zero(mpm_device* device, void* data, size_t bytes);
void mpm_device_copy(mpm_device* device, void* to, const void* from, size_t bytes);
/* These two wait for all the work so far, and return whether it succeeded. */
bool mpm_device_upload(mpm_device* device, void* to, const void* from, size_t bytes);
bool mpm_device_download(mpm_device* device, void* to, const void* from, size_t bytes);

void mpm_device_launch(mpm_device* device, mpm_gpu_kernel kernel, int32_t warps,
                       mpm_gpu_pass* pass);
void mpm_device_sort(mpm_device* device, mpm_sort_arrays* arrays, int32_t count, int bits);
void mpm_device_scan(mpm_device* device, int32_t* values, int32_t count);

#endif
