#include "io/arrays.h"

#include <stdio.h>

static int64_t array_bytes(const mpm_named_array* array) {
  return (int64_t)array->count * (array->type[2] - '0');
}

const mpm_named_array* mpm_arrays_find(const mpm_arrays* arrays, const char* name,
                                       int64_t* offset) {
  *offset = 0;
  for (const mpm_named_array* array = arrays->at; array < arrays->at + arrays->count; array++) {
    if (strncmp(array->name, name, sizeof array->name) == 0) {
      return array;
    }
    *offset += array_bytes(array);
  }
  return NULL;
}

void mpm_arrays_add(mpm_arrays* arrays, const char* name, const char* type, int64_t count) {
  int64_t offset = 0;
  if (!mpm_arrays_find(arrays, name, &offset)) {
    mpm_named_array* array = &arrays->at[arrays->count++];
    *array = (mpm_named_array){.count = (uint32_t)count};
    (void)snprintf(array->name, sizeof array->name, "%s", name);
    memcpy(array->type, type, sizeof array->type);
    arrays->row_bytes += array_bytes(array);
  }
}

bool mpm_arrays_check(mpm_arrays* arrays) {
  arrays->row_bytes = 0;
  for (const mpm_named_array* array = arrays->at; array < arrays->at + arrays->count; array++) {
    int64_t offset = 0;
    if (array->type[2] < '1' || array->type[2] > '8' || array->name[sizeof array->name - 1] ||
        mpm_arrays_find(arrays, array->name, &offset) != array) {
      return false;
    }
    arrays->row_bytes += array_bytes(array);
  }
  return arrays->row_bytes > 0 && arrays->row_bytes <= MAX_ROW_BYTES;
}

bool mpm_arrays_bind(const mpm_arrays* file, const mpm_arrays* memory, mpm_binding* binding) {
  binding->count = 0;
  uint16_t in_memory = 0;
  for (const mpm_named_array* array = memory->at; array < memory->at + memory->count; array++) {
    const uint16_t bytes = (uint16_t)array_bytes(array);
    int64_t in_file = 0;
    const mpm_named_array* found = mpm_arrays_find(file, array->name, &in_file);
    if (found) {
      if (found->count != array->count ||
          memcmp(found->type, array->type, sizeof array->type) != 0) {
        return false;
      }
      binding->spans[binding->count].file = (uint16_t)in_file;
      binding->spans[binding->count].memory = in_memory;
      binding->spans[binding->count++].bytes = bytes;
    }
    in_memory += bytes;
  }
  return true;
}
