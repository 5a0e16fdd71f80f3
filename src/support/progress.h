/* Reporting how far a long call has come, and hearing that it is cancelled. It belongs to the
 * calling thread, so a loop at any depth can poll it. With none begun, nothing is ever cancelled.
 *
 * A cancelled loop just stops, and what it leaves may only be freed. So whoever would use that, or
 * tell it to other ranks, checks first. */
#ifndef MPM_SUPPORT_PROGRESS_H
#define MPM_SUPPORT_PROGRESS_H

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/threads.h"

#include <stdbool.h>

#define MPM_PROGRESS_INTERVAL 0.05

typedef struct mpm_progress {
  mpm_progress_callback callback; /* may be NULL */
  void* user_data;
  const fenv_t* host;
  double interval; /* between reports, in seconds */
  int steps;

  int steps_done, reports_in_step;
  double due;
  bool cancelled;
  struct mpm_progress* outer; /* of a call whose callback made this one */
} mpm_progress;

void mpm_progress_begin(mpm_progress* progress);
/* Passes the status on, unless it was cancelled: a stopped loop may have looked like any failure.
 */
mpm_status mpm_progress_end(mpm_status status, mpm_error* error);

/* Counts one of the steps as done, and reports it. */
mpm_status mpm_progress_step(mpm_error* error);
/* Reports, if that is due. Returns whether it is cancelled. Not for a parallel task. */
bool mpm_progress_poll(void);
mpm_status mpm_progress_check(mpm_error* error);

/* For item n of a loop whose items each take about as long as reading the clock. */
static inline bool progress_stops_at(int64_t n) {
  return n % 4096 == 0 && mpm_progress_poll();
}

/* As mpm_parallel_for, but between ranges of `grain` items the threads stop for a report that is
 * due. Returns false if it is cancelled. */
bool mpm_progress_for(int threads, int64_t count, int64_t grain, mpm_range_task task,
                      const void* context);

#endif
