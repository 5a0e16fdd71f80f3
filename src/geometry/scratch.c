#include "geometry/scratch.h"
#include "support/progress.h"

#include <string.h>

void* mpm_scratch_take(mpm_scratch* scratch, int64_t count, size_t item_bytes) {
  const size_t bytes = (size_t)(count + 1) * item_bytes;
  mpm_buffer array = {0};
  scratch->failed = scratch->failed || mpm_progress_poll() ||
                    scratch->count == MPM_SCRATCH_ARRAYS ||
                    !mpm_buffer_allocate(scratch->memory, &array, bytes);
  if (scratch->failed) {
    return NULL;
  }
  scratch->arrays[scratch->count++] = array;
  return memset(array.data, 0, bytes);
}

mpm_hash_table* mpm_scratch_table(mpm_scratch* scratch, int which, int64_t max_keys) {
  mpm_hash_table* table = &scratch->tables[which];
  mpm_hash_table_clear(table);
  scratch->failed = scratch->failed || !mpm_hash_table_reserve(table, scratch->memory, max_keys);
  return table;
}

bool mpm_scratch_free(mpm_scratch* scratch) {
  mpm_hash_table_free(&scratch->tables[0], scratch->memory);
  mpm_hash_table_free(&scratch->tables[1], scratch->memory);
  while (scratch->count > 0) {
    mpm_buffer_free(scratch->memory, &scratch->arrays[--scratch->count]);
  }
  return !scratch->failed && !mpm_progress_poll();
}
