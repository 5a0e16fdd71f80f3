#include "timeline/rollback.h"

#include "timeline/timeline.h"
#include "timeline/seeding.h"
#include "support/stopwatch.h"

/* Frames that took less than this are computed again, so that quick ones pay for few copies. */
#define MOST_REPLAY_SECONDS 0.2

/* The copy takes only what the run has left of MemoryLimit, and is not counted against the run, so
 * it never makes one fail. */
static mpm_status copy_current(mpm_sim* sim, mpm_rollback* rollback, mpm_error* error) {
  const int64_t count = sim->population.particles.count;
  rollback->memory.limit =
      sim->memory.limit > sim->memory.used ? sim->memory.limit - sim->memory.used : 0;
  int64_t fits = mpm_buffer_allocate(&rollback->memory, &rollback->copy,
                                     population_bytes(&sim->plan, count) + 1);
  rollback->ready = false;
  MPM_TRY(mpm_ranks_least(&sim->ranks, &fits, 1, error));
  if (fits) {
    MPM_TRY(mpm_frame_bring_to_host(sim, error));
    mpm_population_save(sim, rollback->copy.data);
    rollback->copy_count = count;
    rollback->ready = true;
  }
  return MPM_OK;
}

mpm_status mpm_rollback_prepare(mpm_sim* sim, mpm_rollback* rollback, bool may_stop,
                                mpm_error* error) {
  enum { MAY_STOP, UNKEPT, STALE, QUESTIONS };
  const double now = stopwatch_seconds();
  int64_t any[QUESTIONS] = {
      [MAY_STOP] = may_stop,
      [UNKEPT] = !timeline_keeps(&sim->timeline, sim->frame),
      /* The cache may have thinned a base away, and the disk may have let the run leap. */
      [STALE] = !rollback->ready || now - rollback->base_seconds > MOST_REPLAY_SECONDS ||
                sim->frame != rollback->finished + 1 ||
                !(rollback->copy.data || timeline_keeps(&sim->timeline, rollback->base))};
  rollback->finished = sim->frame;
  MPM_TRY(mpm_ranks_most(&sim->ranks, any, QUESTIONS, error));
  if (!any[MAY_STOP] || (any[UNKEPT] && !any[STALE])) {
    return MPM_OK;
  }
  if (any[UNKEPT]) {
    MPM_TRY(copy_current(sim, rollback, error));
  } else {
    mpm_rollback_free(rollback);
    rollback->ready = true;
  }
  rollback->base = sim->frame;
  rollback->base_seconds = stopwatch_seconds();
  return MPM_OK;
}

mpm_status mpm_rollback_apply(mpm_sim* sim, const mpm_rollback* rollback, mpm_error* error) {
  if (!rollback->ready) {
    int64_t nearest = 0;
    MPM_TRY(mpm_frame_nearest(sim, 0, rollback->finished, &nearest, error));
    return mpm_frame_restore(sim, nearest, error);
  }
  MPM_TRY(rollback->copy.data ? mpm_frame_restore_copy(sim, rollback->base, rollback->copy.data,
                                                       rollback->copy_count, error)
                              : mpm_frame_restore(sim, rollback->base, error));
  while (sim->frame < rollback->finished) {
    MPM_TRY(mpm_frame_compute_next(sim, NULL, NULL, error));
  }
  return mpm_frame_bring_to_host(sim, error);
}

void mpm_rollback_free(mpm_rollback* rollback) {
  mpm_buffer_free(&rollback->memory, &rollback->copy);
}
