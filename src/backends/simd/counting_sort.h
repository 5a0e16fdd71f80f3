/* Binning from id order. Each thread sorts a run of rows into bins of its own, and the runs then
 * claim their seats in order. That gives the layout that one thread would, row by row. */
#ifndef MPM_BACKENDS_SIMD_COUNTING_SORT_H
#define MPM_BACKENDS_SIMD_COUNTING_SORT_H

#include "backends/simd/engine.h"

/* Each run may have a bin for every block, which takes memory, and time on one thread. */
enum { MOST_CENSUS_RUNS = 16 };

typedef struct {
  _Alignas(64) mpm_layout bins; /* never finished */
  mpm_memory memory;            /* its share of what is left */
  bool complete;
} mpm_census_run;

typedef struct {
  mpm_engine* engine;
  mpm_seat* seats; /* by row, in its run's bins */
  int count;
  mpm_census_run runs[MOST_CENSUS_RUNS];
} mpm_census;

/* Claims a seat in the engine's layout for each particle. False means want of memory. */
bool mpm_census_take(mpm_census* census, mpm_engine* engine, mpm_seat* seats);
/* Once the layout is finished and has packets, tells each seat whose it is. */
void mpm_census_seat(mpm_census* census);
/* After a failure too. */
void mpm_census_free(mpm_census* census);

#endif
