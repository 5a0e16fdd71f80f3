#ifndef MPM_BACKENDS_SIMD_SCRATCH_H
#define MPM_BACKENDS_SIMD_SCRATCH_H

#include "backends/simd/lookahead.h"

/* What each thread has to itself. */
typedef struct {
  mpm_thread_report report;
  lookahead ahead;
  tile tile;
} thread_scratch;

#endif
