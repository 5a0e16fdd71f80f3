/* The small kernels make one program. Each large one is a program by itself, so that a scene waits
 * only for those that it uses. */
#include "backends/gpu/opencl/programs.h"

#include "backends/gpu/opencl/program_cache.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Written by embed.cmake. */
extern const char mpm_opencl_source[];

#define KERNEL_ROW(index, name, resident) {"mpm_" #name, "GPU_ENTRY(" #name ")\n", (resident) > 0},
static const struct {
  const char *name, *entry;
  bool large;
} kernels[] = {MPM_GPU_KERNELS(KERNEL_ROW)};

/* All that a program is made from. */
typedef struct {
  char options[256];
  const char* texts[GPU_KERNEL_COUNT + 4];
  int source_count, count; /* the rest of the texts are only for the key */
} recipe;

static void write_recipe(const mpm_opencl_device* device, int dimension, mpm_precision precision,
                         mpm_gpu_kernel kernel, recipe* r) {
  (void)snprintf(r->options, sizeof r->options, "%s -DMPM_DIM=%d -DMPM_SCALAR_BYTES=%d",
                 device->options, dimension, precision == MPM_SINGLE ? 4 : 8);
  r->count = 0;
  r->texts[r->count++] = mpm_opencl_source;
  for (mpm_gpu_kernel n = 0; n < GPU_KERNEL_COUNT; n++) {
    if (kernels[kernel].large ? n == kernel : !kernels[n].large) {
      r->texts[r->count++] = kernels[n].entry;
    }
  }
  r->source_count = r->count;
  r->texts[r->count++] = r->options;
  r->texts[r->count++] = device->spec.name;
  r->texts[r->count++] = device->versions;
}

/* NULL if there is none, or the driver will not have it. */
static cl_program from_cache(const mpm_opencl_device* device, const recipe* r, uint64_t key) {
  size_t bytes = 0;
  unsigned char* binary = mpm_program_cache_read(key, &bytes);
  const unsigned char* binaries[] = {binary};
  cl_program program = binary ? mpm_cl.CreateProgramWithBinary(device->context, 1, &device->id,
                                                               &bytes, binaries, NULL, NULL)
                              : NULL;
  free(binary);
  if (program &&
      mpm_cl.BuildProgram(program, 1, &device->id, r->options, NULL, NULL) != CL_SUCCESS) {
    (void)mpm_cl.ReleaseProgram(program);
    program = NULL;
  }
  return program;
}

static void add_to_cache(cl_program program, uint64_t key) {
  size_t bytes = 0;
  (void)mpm_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
  unsigned char* binary = bytes > 0 ? malloc(bytes) : NULL;
  if (binary && mpm_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
                    CL_SUCCESS) {
    mpm_program_cache_write(key, binary, bytes);
  }
  free(binary);
}

/* With the first line of the compiler's log that tells of an error. */
static mpm_status explain_failure(const mpm_opencl_device* device, cl_program program,
                                  cl_int result, mpm_error* why) {
  size_t bytes = 0;
  (void)mpm_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char* log = calloc(bytes + 1, 1);
  if (log) {
    (void)mpm_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  }
  const char* line = log ? strstr(log, "error") : NULL;
  while (line && line > log && line[-1] != '\n') {
    line--;
  }
  line = line ? line : "it gave no reason";
  mpm_error_write(why, "its compiler refused the kernels with error %d (%.*s)", result,
                  (int)strcspn(line, "\n"), line);
  free(log);
  return MPM_DEVICE_FAILURE;
}

static mpm_status build(const mpm_opencl_device* device, recipe* r, cl_program* program,
                        mpm_error* why) {
  const uint64_t key = mpm_program_key(r->texts, r->count);
  *program = from_cache(device, r, key);
  if (*program) {
    return MPM_OK;
  }
  cl_int result = CL_SUCCESS;
  cl_program built = mpm_cl.CreateProgramWithSource(device->context, (cl_uint)r->source_count,
                                                    r->texts, NULL, &result);
  MPM_TRY(mpm_opencl_status(result, why));
  result = mpm_cl.BuildProgram(built, 1, &device->id, r->options, NULL, NULL);
  if (result != CL_SUCCESS) {
    const mpm_status status = explain_failure(device, built, result, why);
    (void)mpm_cl.ReleaseProgram(built);
    return status;
  }
  add_to_cache(built, key);
  *program = built;
  return MPM_OK;
}

mpm_status mpm_opencl_make_kernel(mpm_opencl_device* device, int dimension, mpm_precision precision,
                                  mpm_gpu_kernel kernel, cl_kernel* made, mpm_error* why) {
  /* The list begins with a small one. */
  cl_program* program =
      &device->programs[dimension - 2][precision][kernels[kernel].large ? kernel : 0];
  if (!*program) {
    recipe r;
    write_recipe(device, dimension, precision, kernel, &r);
    MPM_TRY(build(device, &r, program, why));
  }
  cl_int result = CL_SUCCESS;
  *made = mpm_cl.CreateKernel(*program, kernels[kernel].name, &result);
  return mpm_opencl_status(result, why);
}
