/* The emulated GPU's make, and the faults that a test may give it. */
#ifndef MPM_TESTS_EMULATOR_H
#define MPM_TESTS_EMULATOR_H

#include "cuda/emulator/fibers.h"

#include <stdbool.h>

typedef struct {
  fiber_order order;
  int driver_version, devices, compute_capability;
  bool second_is_old; /* too old to use, whatever the others are */
  size_t total_bytes;
  size_t others_bytes; /* taken by other programs */
  int calls_left;      /* until the one that fails; negative for none */
  bool faulted;        /* every call fails, as after a fault in a kernel */
  /* The kernels get the cell size wrong: all of them, or all but those for liquids alone. */
  bool miscomputes, miscomputes_solids;

  /* Counts, for the test to read. */
  size_t used_bytes;
  int streams;
  long launches, waits;
  long launches_on[2]; /* by device */
  /* Between the launches of two substeps of one hold: the most launches, and all the waits. */
  long substeps, substep_launches, waits_in_holds;
  size_t bytes_to_host;
} emulated_gpu;

extern emulated_gpu emulator;

#endif
