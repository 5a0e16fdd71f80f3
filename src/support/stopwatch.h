/* Real time. It may decide when to report or to stop, and never what a frame holds. */
#ifndef MPM_SUPPORT_STOPWATCH_H
#define MPM_SUPPORT_STOPWATCH_H

#include <time.h>

static inline double stopwatch_seconds(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
