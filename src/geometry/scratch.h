/* Working storage that is freed all at once. */
#ifndef MPM_GEOMETRY_SCRATCH_H
#define MPM_GEOMETRY_SCRATCH_H

#include "support/memory.h"

enum { MPM_SCRATCH_ARRAYS = 8 };

typedef struct {
  mpm_memory* memory;
  mpm_buffer arrays[MPM_SCRATCH_ARRAYS];
  int count;
  bool failed;
} mpm_scratch;

/* An array of zeros, or NULL if this request or an earlier one failed: so check only the last. */
void* mpm_scratch_take(mpm_scratch* scratch, int64_t count, size_t item_bytes);
/* Returns whether every request was met, and the work was not cancelled. */
bool mpm_scratch_free(mpm_scratch* scratch);

#endif
