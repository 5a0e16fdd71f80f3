/* Binning from id order. Each thread sorts a run of rows into bins of its own, and the runs then
 * claim their slots in order. That gives the layout that one thread would, row by row. */
#ifndef MPM_BACKENDS_SIMD_COUNTING_SORT_H
#define MPM_BACKENDS_SIMD_COUNTING_SORT_H

#include "backends/simd/engine.h"

/* Each run may have a bin for every block, which takes memory, and time on one thread. */
enum { MAX_SORT_RUNS = 16 };

typedef struct {
  _Alignas(64) mpm_layout bins; /* never finished */
  mpm_memory memory;            /* its share of what is left */
  bool complete;
} mpm_sort_run;

typedef struct {
  mpm_engine* engine;
  mpm_slot* slots; /* by row, in its run's bins */
  int count;
  mpm_sort_run runs[MAX_SORT_RUNS];
} mpm_counting_sort;

/* Claims a slot in the engine's layout for each particle. False means want of memory. */
bool mpm_counting_sort_count(mpm_counting_sort* sort, mpm_engine* engine, mpm_slot* slots);
/* Once the layout is finished and has packets, tells each slot whose it is. */
void mpm_counting_sort_place(mpm_counting_sort* sort);
/* After a failure too. */
void mpm_counting_sort_free(mpm_counting_sort* sort);

#endif
