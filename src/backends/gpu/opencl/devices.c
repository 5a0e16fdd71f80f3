#include "backends/gpu/opencl/devices.h"

#include "support/error.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 32, LOCAL_BYTES = 48 << 10, TEXT_BYTES = 1024 };

static mpm_opencl_device devices[MAX_DEVICES];
static int device_count;
static bool listed;
/* Why the last GPU was passed over, and the last device of any kind. */
static mpm_error gpu_refusal, any_refusal;

/* A property of either width, or 0 if the device does not know it. */
static cl_ulong number_of(cl_device_id id, cl_device_info property) {
  union {
    cl_ulong wide;
    cl_uint narrow;
  } value = {0};
  size_t bytes = 0;
  if (mpm_cl.GetDeviceInfo(id, property, sizeof value, &value, &bytes) != CL_SUCCESS) {
    return 0;
  }
  return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

static const char* text_of(cl_device_id id, cl_device_info property, char text[TEXT_BYTES]) {
  return mpm_cl.GetDeviceInfo(id, property, TEXT_BYTES, text, NULL) == CL_SUCCESS ? text : "";
}

static bool has_version_2(cl_device_id id) {
  char text[TEXT_BYTES];
  return strstr(text_of(id, CL_DEVICE_OPENCL_C_VERSION, text), "OpenCL C 2.") != NULL;
}

/* What the kernels need and the device lacks, or NULL. Version 3 made optional what 2 requires. */
static const char* lack_of(cl_device_id id) {
  const cl_ulong atomics = CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
  if (!number_of(id, CL_DEVICE_AVAILABLE) || !number_of(id, CL_DEVICE_COMPILER_AVAILABLE)) {
    return "a working compiler";
  }
  if (!has_version_2(id) && !number_of(id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)) {
    return "the generic address space";
  }
  if (!has_version_2(id) && (~number_of(id, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & atomics)) {
    return "atomics across the device";
  }
  if (!(number_of(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) ||
      number_of(id, CL_DEVICE_ADDRESS_BITS) != 8 * sizeof(void*)) {
    return "shared virtual memory";
  }
  if (!number_of(id, CL_DEVICE_DOUBLE_FP_CONFIG)) {
    return "double precision, which the clock and the colliders use in any run";
  }
  if (number_of(id, CL_DEVICE_LOCAL_MEM_SIZE) < LOCAL_BYTES ||
      number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < GPU_LANES_IN(false)) {
    return "work-groups of 128 with 48 KiB of local memory";
  }
  return NULL;
}

static void consider(cl_platform_id platform, cl_device_id id) {
  char texts[2][TEXT_BYTES];
  const cl_ulong type = number_of(id, CL_DEVICE_TYPE);
  mpm_opencl_device* device = &devices[device_count];
  *device = (mpm_opencl_device){
      .platform = platform,
      .id = id,
      .spec = {.number = device_count,
               .bytes = (double)number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
               .is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU)}};
  (void)snprintf(device->spec.name, sizeof device->spec.name, "%.63s",
                 text_of(id, CL_DEVICE_NAME, texts[0]));
  const char* lack = lack_of(id);
  if (lack) {
    mpm_error_write(&any_refusal, "the %s lacks %s", device->spec.name, lack);
    gpu_refusal = device->spec.is_gpu ? any_refusal : gpu_refusal;
    return;
  }
  const bool exact =
      number_of(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  (void)snprintf(device->options, sizeof device->options, "-w -cl-std=CL%d.0%s%s",
                 has_version_2(id) ? 2 : 3, exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                 device->spec.is_gpu ? "" : " -DMPM_OPENCL_ON_PROCESSOR");
  (void)snprintf(device->versions, sizeof device->versions, "%.127s %.127s",
                 text_of(id, CL_DEVICE_VERSION, texts[0]),
                 text_of(id, CL_DRIVER_VERSION, texts[1]));
  device_count++;
}

static void list_devices(void) {
  mpm_error_write(&gpu_refusal, "OpenCL has no GPU");
  mpm_error_write(&any_refusal, "OpenCL has no device");
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  if (mpm_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
    return;
  }
  for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (mpm_cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) ==
        CL_SUCCESS) {
      for (cl_uint n = 0; n < count && n < MAX_DEVICES && device_count < MAX_DEVICES; n++) {
        consider(platforms[p], ids[n]);
      }
    }
  }
}

mpm_status mpm_opencl_find(mpm_device_request request, mpm_device_spec* found, mpm_error* why) {
  MPM_TRY(mpm_opencl_load(why));
  if (!listed) {
    list_devices();
    listed = true;
  }
  int gpus[MAX_DEVICES];
  int gpu_count = 0;
  for (int n = 0; n < device_count; n++) {
    gpus[gpu_count] = n;
    gpu_count += devices[n].spec.is_gpu;
  }
  if (gpu_count == 0 && (request.only_gpus || device_count == 0)) {
    return MPM_FAIL(why, MPM_UNAVAILABLE, "%s",
                    (request.only_gpus ? &gpu_refusal : &any_refusal)->message);
  }
  const int turn = request.turn > 0 ? request.turn - 1 : 0;
  *found = devices[gpu_count > 0 ? gpus[turn % gpu_count] : turn % device_count].spec;
  return MPM_OK;
}

mpm_status mpm_opencl_use(int number, mpm_opencl_device** device, mpm_error* why) {
  mpm_opencl_device* own = *device = &devices[number];
  cl_int result = CL_SUCCESS;
  if (!own->context) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)own->platform, 0};
    own->context = mpm_cl.CreateContext(properties, 1, &own->id, NULL, NULL, &result);
  }
  return mpm_opencl_status(result, why);
}
