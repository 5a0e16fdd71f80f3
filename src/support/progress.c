#include "support/progress.h"

#include <stdatomic.h>
#include <time.h>

/* How long a step will take is not known, so the part done nears the step's end ever more slowly.
 * It is half way there after this many reports. */
enum { HALF_STEP_REPORTS = 40 };

static _Thread_local mpm_progress* current;

static double seconds_now(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void mpm_progress_begin(mpm_progress* progress) {
  progress->outer = current;
  current = progress;
}

static mpm_status cancelled(mpm_error* error) {
  return MPM_FAIL(error, MPM_CANCELLED, "The set-up was cancelled. Ask again to start it afresh.");
}

mpm_status mpm_progress_end(mpm_status status, mpm_error* error) {
  const mpm_progress* ended = current;
  current = ended->outer;
  return ended->cancelled ? cancelled(error) : status;
}

static bool is_watched(void) {
  return current && current->callback;
}

static void report(mpm_progress* progress) {
  const double reports = progress->reports_in_step++;
  const double fraction =
      (progress->steps_done + reports / (reports + HALF_STEP_REPORTS)) / progress->steps;
  const double part = fraction < 1 ? fraction : 1;
  arithmetic_leave(progress->host);
  progress->cancelled = progress->callback(part, progress->user_data) != 0;
  fenv_t unused;
  arithmetic_enter(&unused);
  progress->due = seconds_now() + progress->interval;
}

bool mpm_progress_poll(void) {
  if (!is_watched()) {
    return false;
  }
  if (!current->cancelled && seconds_now() >= current->due) {
    report(current);
  }
  return current->cancelled;
}

mpm_status mpm_progress_check(mpm_error* error) {
  return mpm_progress_poll() ? cancelled(error) : MPM_OK;
}

mpm_status mpm_progress_step(mpm_error* error) {
  if (is_watched()) {
    current->steps_done++;
    current->reports_in_step = 0;
    current->due = 0;
  }
  return mpm_progress_check(error);
}

typedef struct {
  mpm_range_task task;
  const void* context;
  int64_t count, grain;
  _Atomic int64_t* next;
  double due;
} time_slice;

static void work_until_due(const void* context, int64_t begin, int64_t end, int thread) {
  (void)begin;
  (void)end;
  const time_slice* slice = context;
  do {
    const int64_t first = atomic_fetch_add(slice->next, slice->grain);
    if (first >= slice->count) {
      return;
    }
    const int64_t left = slice->count - first;
    slice->task(slice->context, first, first + (left < slice->grain ? left : slice->grain), thread);
  } while (seconds_now() < slice->due);
}

bool mpm_progress_for(int threads, int64_t count, int64_t grain, mpm_range_task task,
                      const void* context) {
  if (!is_watched()) {
    mpm_parallel_for(threads, count, task, context);
    return true;
  }
  _Atomic int64_t next = 0;
  while (!mpm_progress_poll() && next < count) {
    const time_slice slice = {task, context, count, grain, &next, current->due};
    mpm_parallel_for(threads, threads, work_until_due, &slice);
  }
  return !current->cancelled;
}
