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
  bool miscomputes;

  /* Counts, for the test to read. */
  size_t used_bytes;
  int streams;
  long launches, waits;
  size_t bytes_to_host;
} emulated_gpu;

extern emulated_gpu emulator;

#endif
