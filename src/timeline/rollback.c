#include "timeline/rollback.h"

#include "support/stopwatch.h"
#include "timeline/frames.h"
#include "timeline/seeding.h"

/* Frames that took less than this are computed again, so that quick ones pay for few copies. */
#define MAX_REPLAY_SECONDS 0.2

/* The copy takes only what the run has left of MemoryLimit, and is not counted against the run, so
 * it never makes one fail. */
static mpm_status copy_current(mpm_timeline* timeline, mpm_rollback* rollback, mpm_error* error) {
  const int64_t count = timeline->solver.particles.count;
  rollback->memory.limit = timeline->memory.limit > timeline->memory.used
                               ? timeline->memory.limit - timeline->memory.used
                               : 0;
  int64_t fits = mpm_buffer_allocate(&rollback->memory, &rollback->copy,
                                     particles_bytes(&timeline->plan.model, count) + 1);
  rollback->ready = false;
  MPM_TRY(mpm_ranks_min(&timeline->ranks, &fits, 1, error));
  if (fits) {
    MPM_TRY(timeline_bring_to_host(timeline, error));
    mpm_frame_copy(timeline, rollback->copy.data);
    rollback->copy_count = count;
    rollback->ready = true;
  }
  return MPM_OK;
}

mpm_status mpm_rollback_prepare(mpm_timeline* timeline, mpm_rollback* rollback, bool may_stop,
                                mpm_error* error) {
  enum { MAY_STOP, UNKEPT, STALE, QUESTIONS };
  const double now = stopwatch_seconds();
  int64_t any[QUESTIONS] = {
      [MAY_STOP] = may_stop,
      [UNKEPT] = !history_keeps(&timeline->history, timeline->frame),
      /* The cache may have thinned a base away, and the disk may have let the run leap. */
      [STALE] = !rollback->ready || now - rollback->base_seconds > MAX_REPLAY_SECONDS ||
                timeline->frame != rollback->finished + 1 ||
                !(rollback->copy.data || history_keeps(&timeline->history, rollback->base))};
  rollback->finished = timeline->frame;
  MPM_TRY(mpm_ranks_max(&timeline->ranks, any, QUESTIONS, error));
  if (!any[MAY_STOP] || (any[UNKEPT] && !any[STALE])) {
    return MPM_OK;
  }
  if (any[UNKEPT]) {
    MPM_TRY(copy_current(timeline, rollback, error));
  } else {
    mpm_rollback_free(rollback);
    rollback->ready = true;
  }
  rollback->base = timeline->frame;
  rollback->base_seconds = stopwatch_seconds();
  return MPM_OK;
}

mpm_status mpm_rollback_apply(mpm_timeline* timeline, const mpm_rollback* rollback,
                              mpm_error* error) {
  if (!rollback->ready) {
    int64_t nearest = 0;
    MPM_TRY(mpm_frame_nearest(timeline, 0, rollback->finished, &nearest, error));
    return mpm_frame_restore(timeline, nearest, NULL, NULL, error);
  }
  MPM_TRY(rollback->copy.data
              ? mpm_frame_restore_copy(timeline, rollback->base, rollback->copy.data,
                                       rollback->copy_count, error)
              : mpm_frame_restore(timeline, rollback->base, NULL, NULL, error));
  while (timeline->frame < rollback->finished) {
    MPM_TRY(mpm_frame_compute_next(timeline, NULL, NULL, error));
  }
  return timeline_bring_to_host(timeline, error);
}

void mpm_rollback_free(mpm_rollback* rollback) {
  mpm_buffer_free(&rollback->memory, &rollback->copy);
}
