/* Warnings that wait to be taken. All zero is none. */
#ifndef MPM_SUPPORT_WARNINGS_H
#define MPM_SUPPORT_WARNINGS_H

#include "support/error.h"

enum { MAX_WARNINGS = 32 };

typedef struct {
  mpm_error at[MAX_WARNINGS];
  int count, taken;
} mpm_warnings;

/* Where to write the next, with mpm_error_write. NULL once there are too many. */
static inline mpm_error* warnings_add(mpm_warnings* warnings) {
  if (warnings->taken == warnings->count) {
    warnings->count = warnings->taken = 0;
  }
  if (warnings->count == MAX_WARNINGS - 1) {
    mpm_error_write(&warnings->at[warnings->count++],
                    "There are more warnings than these. Mend these to see them.");
  }
  return warnings->count < MAX_WARNINGS ? &warnings->at[warnings->count++] : NULL;
}

#endif
