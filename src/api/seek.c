/* Getting to a frame: to the nearest checkpoint in memory or on disk, then a frame at a time. */
#include "support/check.h"
#include "api/defs.h"
#include "io/listing.h"
#include "timeline/timeline.h"
#include "timeline/rollback.h"
#include "support/arithmetic.h"
#include "support/stopwatch.h"

#include <stdlib.h>

#define REPORT_SECONDS 0.1
/* In time limits. Up to here a frame may finish, since the work on one that is cut is lost. */
#define MOST_OVERRUN 1.25

typedef struct {
  mpm_seek_def options;
  int64_t from, to;
  double frame_interval;
  double time_limit;        /* the one in force, or 0 */
  double started, reported; /* in seconds */
  double fraction;          /* last reported */
  mpm_rollback rollback;
  const fenv_t* host;
} journey;

static mpm_status report(journey* trip, double frame, mpm_error* error) {
  if (!trip->options.progress) {
    return MPM_OK;
  }
  const double fraction = (frame - (double)trip->from) / (double)(trip->to - trip->from);
  trip->fraction = fmin(fmax(fraction, trip->fraction), 1);
  arithmetic_leave(trip->host);
  const int cancelled = trip->options.progress(trip->fraction, trip->options.user_data);
  fenv_t unused;
  arithmetic_enter(&unused);
  trip->reported = stopwatch_seconds();
  return cancelled ? MPM_FAIL(error, MPM_CANCELLED, "The update was cancelled. Ask again to go on.")
                   : MPM_OK;
}

/* A seek that has not gained a frame goes on, or asking again would never get anywhere. */
static mpm_status check_time(const journey* trip, int64_t finished, double seconds,
                             mpm_error* error) {
  if (finished <= trip->from || trip->time_limit == 0 || seconds <= trip->time_limit) {
    return MPM_OK;
  }
  return MPM_FAIL(error, MPM_OUT_OF_TIME,
                  "TimeLimit of %g s stopped the jump at time %.6g, short of %.6g. Ask again to "
                  "go on from there, or raise TimeLimit.",
                  trip->time_limit, (double)finished * trip->frame_interval,
                  (double)trip->to * trip->frame_interval);
}

static mpm_status watch_frame(void* context, double frame, mpm_error* error) {
  journey* trip = context;
  const double now = stopwatch_seconds();
  if (trip->rollback.ready) {
    MPM_TRY(check_time(trip, trip->rollback.finished, (now - trip->started) / MOST_OVERRUN, error));
  }
  return now - trip->reported < REPORT_SECONDS ? MPM_OK : report(trip, frame, error);
}

/* Looking no further back than this for a checkpoint keeps play as quick at any frame. */
static int64_t frame_at_hand(const mpm_sim* sim, int64_t to) {
  return sim->frame > 0 && sim->frame <= to ? sim->frame : 0;
}

static mpm_status go_to_nearest(mpm_sim* sim, int64_t to, mpm_error* error) {
  int64_t nearest = 0;
  MPM_TRY(mpm_frame_nearest(sim, frame_at_hand(sim, to), to, &nearest, error));
  MPM_TRY(mpm_disk_resume(sim, nearest, to, error));
  if (sim->frame >= nearest && sim->frame <= to) {
    return MPM_OK;
  }
  /* A damaged file may have cost the current frame. */
  MPM_TRY(mpm_frame_nearest(sim, 0, nearest, &nearest, error));
  return mpm_frame_restore(sim, nearest, error);
}

static mpm_status gain_frame(mpm_sim* sim, journey* trip, mpm_error* error) {
  const bool may_stop = trip->options.progress || trip->time_limit > 0;
  MPM_TRY(check_time(trip, sim->frame, stopwatch_seconds() - trip->started, error));
  MPM_TRY(report(trip, (double)sim->frame, error));
  const double started = stopwatch_seconds();
  MPM_TRY(mpm_rollback_prepare(sim, &trip->rollback, may_stop, error));
  MPM_TRY(mpm_frame_compute_next(sim, may_stop ? watch_frame : NULL, trip, error));
  MPM_TRY(mpm_disk_keep(sim, error));
  mpm_pace_add_frame(&sim->pace, &sim->plan, sim->frame, stopwatch_seconds() - started);
  return MPM_OK;
}

static mpm_status travel(mpm_sim* sim, journey* trip, mpm_error* error) {
  const bool playing = llabs(trip->to - sim->last_sought) == 1 || llabs(trip->to - sim->frame) == 1;
  trip->time_limit = playing ? 0 : trip->options.time_limit;
  trip->started = stopwatch_seconds();
  sim->last_sought = trip->to;
  if (sim->dead_end.frame > 0 && trip->to >= sim->dead_end.frame) {
    return mpm_clock_failure(&sim->plan, &sim->dead_end.clock, sim->dead_end.frame, error);
  }

  MPM_TRY(go_to_nearest(sim, trip->to, error));
  trip->from = sim->frame;
  while (sim->frame < trip->to) {
    MPM_TRY(gain_frame(sim, trip, error));
    /* That may have closed a gap in the history on disk, beyond which there are checkpoints. */
    if (sim->frame % HISTORY_FILE_ROWS == 0) {
      MPM_TRY(go_to_nearest(sim, trip->to, error));
      trip->from = sim->frame < trip->from ? sim->frame : trip->from;
    }
  }
  return mpm_disk_catch_up(sim, error);
}

static mpm_status check_and_travel(mpm_sim* sim, journey* trip, const mpm_seek_def* options,
                                   mpm_error* error) {
  mpm_seek_def_init(&trip->options, sizeof trip->options);
  if (options) {
    MPM_TRY(mpm_def_import(&trip->options, options, "mpm_seek_def", error));
  }
  MPM_TRY(mpm_check_range("TimeLimit", trip->options.time_limit, 0, MPM_MAX_MAGNITUDE, error));
  MPM_TRY(
      mpm_check_range("The frame", (double)trip->to, 0, (double)sim->plan.frame_count - 1, error));
  MPM_TRY(mpm_ranks_check_same(&sim->ranks, trip->to, "frames to seek", error));
  sim->seeking = true;
  const mpm_status status = travel(sim, trip, error);
  sim->seeking = false;
  MPM_TRY(mpm_frame_bring_to_host(sim, error));
  return status;
}

static mpm_status seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options, const fenv_t* host,
                       mpm_error* error) {
  journey trip = {.to = frame, .frame_interval = sim->plan.frame_interval, .host = host};
  mpm_status status = mpm_sim_conclude(sim, check_and_travel(sim, &trip, options, error), error);
  if ((status == MPM_CANCELLED || status == MPM_OUT_OF_TIME) && sim->frame == MPM_NO_FRAME) {
    const mpm_status back =
        mpm_sim_conclude(sim, mpm_rollback_apply(sim, &trip.rollback, error), error);
    status = back == MPM_OK ? status : back;
  }
  mpm_rollback_free(&trip.rollback);
  return status;
}

mpm_status mpm_sim_seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options,
                        mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  if (!sim->stage) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation has no scene. Configure it first.");
  }
  MPM_IN_OUR_ARITHMETIC(mpm_status, seek(sim, frame, options, &host, error));
}

static double seek_seconds(const mpm_sim* sim, int64_t to) {
  const mpm_folder* folder = &sim->disk.folder;
  const int64_t cached = mpm_timeline_nearest(&sim->timeline, frame_at_hand(sim, to), to);
  const int64_t filed =
      cached < to && *folder->directory.text ? mpm_listing_nearest(folder, cached, to) : 0;
  return mpm_pace_seconds(&sim->pace, &sim->plan, filed > cached ? filed : cached, to);
}

double mpm_sim_seek_seconds(const mpm_sim* sim, int64_t frame) {
  if (!sim || !sim->stage || frame < 0 || frame >= sim->plan.frame_count) {
    return 0;
  }
  MPM_IN_OUR_ARITHMETIC(double, seek_seconds(sim, frame));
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
