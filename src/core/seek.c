/* Getting to a frame: to the nearest checkpoint in memory or on disk, then a frame at a time. */
#include "core/check.h"
#include "core/defs.h"
#include "core/frames.h"
#include "support/arithmetic.h"

#include <stdlib.h>
#include <time.h>

typedef struct {
  mpm_seek_def options;
  int64_t from, to;
  const fenv_t* host;
} journey;

static double seconds_now(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static mpm_status report(const void* context, double frame, mpm_error* error) {
  const journey* trip = context;
  if (!trip->options.progress) {
    return MPM_OK;
  }
  const double fraction = (frame - (double)trip->from) / (double)(trip->to - trip->from);
  arithmetic_leave(trip->host);
  const int cancelled = trip->options.progress(fraction, trip->options.user_data);
  fenv_t unused;
  arithmetic_enter(&unused);
  return cancelled ? MPM_FAIL(error, MPM_CANCELLED, "The update was cancelled. Ask again to go on.")
                   : MPM_OK;
}

static mpm_status go_to_nearest(mpm_sim* sim, int64_t to, mpm_error* error) {
  int64_t cached = 0;
  MPM_TRY(mpm_frame_nearest(sim, to, &cached, error));
  MPM_TRY(mpm_disk_resume(sim, cached, to, error));
  return sim->frame < cached || sim->frame > to ? mpm_frame_restore(sim, cached, error) : MPM_OK;
}

static mpm_status travel(mpm_sim* sim, journey* trip, mpm_error* error) {
  const bool playing = llabs(trip->to - sim->last_sought) == 1 || llabs(trip->to - sim->frame) == 1;
  const double limit = playing ? 0 : trip->options.time_limit;
  const double started = seconds_now();
  sim->last_sought = trip->to;
  if (sim->dead_end.frame > 0 && trip->to >= sim->dead_end.frame) {
    return mpm_clock_failure(&sim->plan, &sim->dead_end.clock, sim->dead_end.frame, error);
  }

  MPM_TRY(go_to_nearest(sim, trip->to, error));
  trip->from = sim->frame;
  while (sim->frame < trip->to) {
    if (sim->frame > trip->from && limit > 0 && seconds_now() - started > limit) {
      return MPM_FAIL(
          error, MPM_OUT_OF_TIME,
          "TimeLimit of %g s stopped the jump at time %.6g, short of %.6g. Ask again to "
          "go on from there, or raise TimeLimit.",
          limit, (double)sim->frame * sim->plan.frame_interval,
          (double)trip->to * sim->plan.frame_interval);
    }
    MPM_TRY(report(trip, (double)sim->frame, error));
    MPM_TRY(mpm_frame_compute_next(sim, report, trip, error));
    MPM_TRY(mpm_disk_keep(sim, error));
    /* That may have closed a gap in the history on disk, beyond which there are checkpoints. */
    if (sim->frame % HISTORY_FILE_ROWS == 0) {
      MPM_TRY(go_to_nearest(sim, trip->to, error));
      trip->from = sim->frame < trip->from ? sim->frame : trip->from;
    }
  }
  return mpm_disk_catch_up(sim, error);
}

static mpm_status seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options, const fenv_t* host,
                       mpm_error* error) {
  journey trip = {.to = frame, .host = host};
  mpm_seek_def_init(&trip.options, sizeof trip.options);
  if (options) {
    MPM_TRY(mpm_def_import(&trip.options, options, "mpm_seek_def", error));
  }
  MPM_TRY(mpm_check_range("TimeLimit", trip.options.time_limit, 0, MPM_MAX_MAGNITUDE, error));
  MPM_TRY(mpm_check_range("The frame", (double)frame, 0, (double)sim->plan.frame_count - 1, error));
  MPM_TRY(mpm_ranks_check_same(&sim->ranks, frame, "frames to seek", error));
  sim->seeking = true;
  const mpm_status status = travel(sim, &trip, error);
  sim->seeking = false;
  MPM_TRY(mpm_frame_bring_to_host(sim, error));
  return status;
}

mpm_status mpm_sim_seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options,
                        mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  if (!sim->stage) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation has no scene. Configure it first.");
  }
  MPM_IN_OUR_ARITHMETIC(mpm_status,
                        mpm_sim_conclude(sim, seek(sim, frame, options, &host, error), error));
}

static int64_t frame_at(const mpm_plan* plan, double time) {
  return (int64_t)fmin(fmax(mpm_frame_before(time, plan->frame_interval), 0),
                       (double)plan->frame_count - 1);
}

int64_t mpm_sim_frame_at(const mpm_sim* sim, double time) {
  if (!sim || !sim->stage) {
    return 0;
  }
  MPM_IN_OUR_ARITHMETIC(int64_t, frame_at(&sim->plan, time));
}
