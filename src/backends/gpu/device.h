/* A queue of work on a device. The first failure is kept and all later work is skipped, so callers
 * need look only where they wait for a result. */
#ifndef MPM_BACKENDS_GPU_DEVICE_H
#define MPM_BACKENDS_GPU_DEVICE_H

#include "backends/gpu/driver.h"
#include "support/memory.h"

/* Set the first three, and the rest to zero. */
typedef struct {
  const mpm_gpu_driver* driver;
  mpm_memory* memory;
  double expected_bytes; /* for the message, should memory run out early */

  void* queue;
  mpm_status status;
  mpm_error cause; /* the driver's own words */
  mpm_error error;
} mpm_device;

void mpm_device_open(mpm_device* device, int number, int dimension, mpm_precision precision);
void mpm_device_close(mpm_device* device);
mpm_status mpm_device_status(const mpm_device* device, mpm_error* error);

static inline bool device_works(const mpm_device* device) {
  return device->status == MPM_OK;
}

/* As mpm_buffer_allocate and mpm_buffer_reserve. They return the data. */
void* mpm_device_allocate(mpm_device* device, mpm_buffer* buffer, size_t bytes);
void* mpm_device_reserve(mpm_device* device, mpm_buffer* buffer, size_t bytes);
void mpm_device_free(mpm_device* device, mpm_buffer* buffer);

void mpm_device_zero(mpm_device* device, void* data, size_t bytes);
void mpm_device_copy(mpm_device* device, void* to, const void* from, size_t bytes);
/* These two wait for all the work so far, and return whether it succeeded. */
bool mpm_device_upload(mpm_device* device, void* to, const void* from, size_t bytes);
bool mpm_device_download(mpm_device* device, void* to, const void* from, size_t bytes);

void mpm_device_launch(mpm_device* device, mpm_gpu_kernel kernel, int32_t groups,
                       const mpm_gpu_pass* pass);

#endif
