/* Working storage that is freed all at once. */
#ifndef MPM_GEOMETRY_SCRATCH_H
#define MPM_GEOMETRY_SCRATCH_H

#include "support/hash_table.h"
#include "support/memory.h"

enum { MPM_SCRATCH_ARRAYS = 8 };

typedef struct {
  mpm_memory* memory;
  mpm_buffer arrays[MPM_SCRATCH_ARRAYS];
  mpm_hash_table tables[2];
  int count;
  bool failed;
} mpm_scratch;

/* An array of zeros, or NULL if this request or an earlier one failed: so check only the last. */
void* mpm_scratch_take(mpm_scratch* scratch, int64_t count, size_t item_bytes);
/* Readies one of the tables for so many keys, or fails as a request for an array does. */
mpm_hash_table* mpm_scratch_table(mpm_scratch* scratch, int which, int64_t max_keys);

/* Returns whether every request was met, and the work was not cancelled. */
bool mpm_scratch_free(mpm_scratch* scratch);

#endif
