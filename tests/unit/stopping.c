/* Progress, cancelling, the time limit and the pace. The program is linked with a clock of its own,
 * which moves on by a tick whenever it is read, so that nothing here depends on the machine's
 * speed. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

#include <time.h>

static _Thread_local double now, tick;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's name */
int __wrap_clock_gettime(clockid_t which, struct timespec* time) {
  (void)which;
  now += tick;
  *time = (struct timespec){(time_t)now, (long)(1e9 * fmod(now, 1))};
  return 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

typedef struct {
  mpm_sim* sim;
  int64_t slow_from; /* the frame from which the clock ticks slowly */
  bool cancels;      /* in the middle of a frame, once steps have overwritten the last */
  int within;        /* how many calls there have been in the middle of one */
  double fraction, frame_start;
} watcher;

static int watch(double fraction, void* user_data) {
  watcher* seen = user_data;
  CHECK(fraction >= seen->fraction && fraction <= 1);
  seen->fraction = fraction;
  const int64_t frame = info_of(seen->sim).frame;
  tick = frame >= seen->slow_from ? 0.11 : tick;
  seen->within += frame < 0;
  seen->frame_start = frame < 0 ? seen->frame_start : fraction;
  return seen->cancels && fraction > seen->frame_start + 1e-6;
}

static mpm_status watch_seek(watcher* seen, int64_t frame, double time_limit, mpm_error* error) {
  const mpm_seek_def options = {sizeof options, watch, seen, time_limit};
  tick = 1e-9;
  return mpm_sim_seek(seen->sim, frame, &options, error);
}

/* Twenty steps a frame. */
static mpm_sim* start_small(setup given, int64_t particles, double cache_limit) {
  given.block.particle_count = particles;
  given.block.grid_resolution = 16;
  given.run.frame_interval = 4e-3;
  given.run.cache_limit = cache_limit;
  return start_block(&given);
}

static uint64_t hash_at(mpm_sim* sim, int64_t frame) {
  seek(sim, frame);
  return hash_frame(sim);
}

static void a_slow_frame_reports_however_few_its_particles(setup given) {
  mpm_sim* unwatched = start_small(given, 8, 1);
  watcher seen = {.sim = start_small(given, 8, 1)};
  CHECK(watch_seek(&seen, 1, 0, NULL) == MPM_OK && seen.within >= 10);
  CHECK(hash_frame(seen.sim) == hash_at(unwatched, 1));
  mpm_sim_destroy(seen.sim);
  mpm_sim_destroy(unwatched);
}

/* It has one step, of more particles than two threads take between polls. */
static void a_long_step_reports_too(setup given) {
  if (given.run.backend != MPM_BACKEND_OPENMP) {
    return;
  }
  given.run.frame_interval = 1e-4;
  given.block.grid_resolution = 128;
  given.block.block_size[0] = given.block.block_size[1] = 0.5;
  given.run.threads = 2;
  int calls[2];
  for (int n = 0; n < 2; n++) {
    given.block.particle_count = n == 0 ? 1000 : 1100000;
    mpm_sim* unwatched = start_block(&given);
    watcher seen = {.sim = start_block(&given)};
    CHECK(watch_seek(&seen, 1, 0, NULL) == MPM_OK);
    seek(unwatched, 1);
    CHECK(field_difference(seen.sim, unwatched, MPM_FIELD_VELOCITY) == 0);
    calls[n] = seen.within;
    mpm_sim_destroy(seen.sim);
    mpm_sim_destroy(unwatched);
  }
  CHECK(calls[1] > calls[0]);
}

static void cancel_in_each_frame(int rank, void* context) {
  const setup* given = context;
  mpm_sim* unbroken = start_small(*given, 8, 1);
  for (int trial = 0; trial < 4; trial++) {
    const int64_t finished = trial % 2 ? 3 : 0;
    watcher seen = {
        .sim = start_small(*given, 8, trial < 2 ? 0 : 1), .slow_from = finished, .cancels = true};
    mpm_error error;
    /* The last rank alone has a callback. */
    CHECK_FAILURE(rank + 1 == info_of(seen.sim).rank_count
                      ? watch_seek(&seen, 5, 0, &error)
                      : mpm_sim_seek(seen.sim, 5, NULL, &error),
                  MPM_CANCELLED, &error, "cancelled");
    CHECK(info_of(seen.sim).frame == finished && info_of(seen.sim).history_revision == 0);
    CHECK(hash_frame(seen.sim) == hash_at(unbroken, finished));
    CHECK(hash_at(seen.sim, finished + 1) == hash_at(unbroken, finished + 1));
    mpm_sim_destroy(seen.sim);
  }
  mpm_sim_destroy(unbroken);
}

static void a_cancel_leaves_the_last_finished_frame_with_any_cache(setup given) {
  cancel_in_each_frame(0, &given);
}

static void a_cancel_on_one_rank_leaves_it_on_all(setup given) {
  on_ranks(2, cancel_in_each_frame, &given);
}

static void cancel_where_idle(int rank, void* context) {
  (void)rank;
  watcher seen = {.sim = start_small(*(const setup*)context, 1, 0), .slow_from = 1};
  seek(seen.sim, 0);
  seen.cancels = info_of(seen.sim).particle_count == 0;
  CHECK(watch_seek(&seen, 3, 0, NULL) == MPM_CANCELLED && info_of(seen.sim).frame == 1);
  mpm_sim_destroy(seen.sim);
}

static void a_rank_with_no_particles_can_cancel(setup given) {
  on_ranks(2, cancel_where_idle, &given);
}

static void the_time_limit_cuts_any_frame_but_the_first(setup given) {
  mpm_sim* unbroken = start_small(given, 8, 1);
  watcher seen = {.sim = start_small(given, 8, 0), .slow_from = 2};
  mpm_error error;
  CHECK_FAILURE(watch_seek(&seen, 9, 0.6, &error), MPM_OUT_OF_TIME, &error, "at time 0.008,");
  CHECK(hash_frame(seen.sim) == hash_at(unbroken, 2));
  seen.fraction = 0;
  CHECK(watch_seek(&seen, 9, 0.6, &error) == MPM_OUT_OF_TIME);
  CHECK(hash_frame(seen.sim) == hash_at(unbroken, 3));
  mpm_sim_destroy(seen.sim);
  mpm_sim_destroy(unbroken);
}

static int take_a_minute(double fraction, void* sim) {
  (void)fraction;
  now += info_of(sim).frame < 0 ? 60 : 0;
  tick = info_of(sim).frame < 0 ? 1e-9 : 0.11;
  return 0;
}

static void the_estimate_goes_by_the_frames_computed(setup given) {
  mpm_sim* sim = start_small(given, 8, 1);
  CHECK(info_of(sim).estimated_seconds < 1);
  const mpm_seek_def options = {sizeof options, take_a_minute, sim, 0};
  CHECK(mpm_sim_seek(sim, 4, &options, NULL) == MPM_OK);
  CHECK_NEAR(info_of(sim).estimated_seconds, 500 * 60, 500);
  CHECK(strstr(mpm_sim_describe(sim), "takes about 8.4 hours, with 8.3 hours left"));
  CHECK_NEAR(mpm_sim_seek_seconds(sim, 14), 10 * 60, 10);
  CHECK(mpm_sim_seek_seconds(sim, 2) == 0 && mpm_sim_seek_seconds(sim, 4) == 0);
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(a_long_step_reports_too), ONCE(the_estimate_goes_by_the_frames_computed),
          ONCE(a_slow_frame_reports_however_few_its_particles),
          SINGLE(a_cancel_leaves_the_last_finished_frame_with_any_cache),
          ONCE(a_cancel_on_one_rank_leaves_it_on_all), ONCE(a_rank_with_no_particles_can_cancel),
          ONCE(the_time_limit_cuts_any_frame_but_the_first))
