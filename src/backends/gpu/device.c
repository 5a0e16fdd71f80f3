#include "backends/gpu/device.h"

#include "support/error.h"

static void note_shortage(mpm_device* device, size_t more_bytes) {
  const double needed = fmax(device->expected_bytes, (double)(device->memory->used + more_bytes));
  device->status = MPM_FAIL(
      &device->error, MPM_OUT_OF_MEMORY,
      "The GPU has too little memory free: the run needs at least %.1f MiB there. Use fewer "
      "particles or a coarser grid, close other programs that use it, or choose the OpenMP "
      "Backend.",
      needed / MPM_MIB);
}

static bool check_for(mpm_device* device, mpm_status result, const char* doing, size_t more_bytes) {
  if (device_works(device) && result == MPM_OUT_OF_MEMORY) {
    note_shortage(device, more_bytes);
  } else if (device_works(device) && result != MPM_OK) {
    device->status = MPM_FAIL(&device->error, MPM_DEVICE_FAILURE,
                              "%s failed to %s: %.300s. Choose the OpenMP Backend, or restart the "
                              "program to use the GPU again.",
                              device->driver->name, doing, device->cause.message);
  }
  return device_works(device);
}

static bool check(mpm_device* device, mpm_status result, const char* doing) {
  return check_for(device, result, doing, 0);
}

static bool finish_work(mpm_device* device) {
  return check(device, device->driver->wait(device->queue, &device->cause), "run a kernel");
}

void mpm_device_open(mpm_device* device, int number, int dimension, mpm_precision precision) {
  check(device, device->driver->open(number, dimension, precision, &device->queue, &device->cause),
        "start");
}

void mpm_device_close(mpm_device* device) {
  if (device->queue) {
    check(device, device->driver->close(device->queue, &device->cause), "stop");
    device->queue = NULL;
  }
}

mpm_status mpm_device_status(const mpm_device* device, mpm_error* error) {
  if (!device_works(device) && error) {
    *error = device->error;
  }
  return device->status;
}

void mpm_device_free(mpm_device* device, mpm_buffer* buffer) {
  if (buffer->data) {
    finish_work(device);
    check(device, device->driver->free(device->queue, buffer->data, &device->cause), "free memory");
    device->memory->used -= buffer->bytes;
    *buffer = (mpm_buffer){0};
  }
}

void* mpm_device_allocate(mpm_device* device, mpm_buffer* buffer, size_t bytes) {
  if (device_works(device) && bytes > buffer->bytes) {
    mpm_device_free(device, buffer);
    void* data = NULL;
    if (device_works(device)) {
      check_for(device, device->driver->allocate(device->queue, bytes, &data, &device->cause),
                "allocate memory", bytes);
    }
    if (data) {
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
  if (device_works(device) && bytes > 0) {
    check(device, device->driver->zero(device->queue, data, bytes, &device->cause), "clear memory");
  }
}

static bool copy(mpm_device* device, void* to, const void* from, size_t bytes,
                 mpm_copy_direction direction) {
  if (device_works(device) && bytes > 0) {
    check(device, device->driver->copy(device->queue, to, from, bytes, direction, &device->cause),
          "copy memory");
  }
  return device_works(device);
}

void mpm_device_copy(mpm_device* device, void* to, const void* from, size_t bytes) {
  copy(device, to, from, bytes, MPM_ON_DEVICE);
}

bool mpm_device_upload(mpm_device* device, void* to, const void* from, size_t bytes) {
  return copy(device, to, from, bytes, MPM_TO_DEVICE) && finish_work(device);
}

bool mpm_device_download(mpm_device* device, void* to, const void* from, size_t bytes) {
  return copy(device, to, from, bytes, MPM_TO_HOST) && finish_work(device);
}

void mpm_device_launch(mpm_device* device, mpm_gpu_kernel kernel, int32_t groups,
                       const mpm_gpu_pass* pass) {
  if (device_works(device) && groups > 0) {
    check(device, device->driver->launch(device->queue, kernel, groups, pass, &device->cause),
          "launch a kernel");
  }
}
