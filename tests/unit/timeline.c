/* Frames, steps, checkpoints, cancelling and the time limit. */
#include "support/harness.h"

static void times_find_their_frames(setup given) {
  mpm_sim* sim = start_block(&given);
  CHECK(info_of(sim).frame_count == 201 && info_of(sim).frame == -1);
  for (int frame = 0; frame <= 200; frame++) {
    CHECK(mpm_sim_frame_at(sim, frame / 100.0) == frame);
    CHECK(mpm_sim_frame_at(sim, (float)(frame / 100.0)) == frame);
    CHECK(mpm_sim_frame_at(sim, (frame + 0.99) / 100) == frame);
  }
  CHECK(mpm_sim_frame_at(sim, -1) == 0 && mpm_sim_frame_at(sim, NAN) == 0);
  CHECK(mpm_sim_frame_at(sim, INFINITY) == 200);
  given.run.frame_interval = 0.3;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && info_of(sim).frame_count == 7);
  mpm_sim_destroy(sim);
}

static void steps_land_evenly_on_the_frame(setup given) {
  given.block.particle_count = 10;
  given.run.frame_interval = 2.01e-3;
  for (mpm_time_stepping stepping = MPM_ADAPTIVE; stepping <= MPM_FIXED; stepping++) {
    given.run.time_stepping = stepping;
    mpm_sim* sim = start_block(&given);
    seek(sim, 3);
    CHECK(info_of(sim).steps == 33);
    CHECK_NEAR(info_of(sim).time_step, 2.01e-3 / 11, 1e-15);
    mpm_sim_destroy(sim);
  }
}

static void the_stable_step_counts_sound_and_speed(setup given) {
  given.block.velocity[0] = 5;
  given.block.gravity[1] = 0;
  given.run.time_step = 0;
  given.run.frame_interval = 0.0101;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK(info_of(sim).steps == 41); /* 0.0101 (20 + 5) / (0.4 / 64) is 40.4 */
  mpm_sim_destroy(sim);
}

/* Nearly empty nodes leap at the impact, though no particle does. That is not divergence. */
static void fixed_runs_through_the_splash_just_under_its_limit(setup given) {
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = 0.01 / 22;
  for (given.block.random_seed = 0; given.block.random_seed < 10; given.block.random_seed++) {
    CHECK(setup_status(&given, 40, NULL) == MPM_OK);
  }
}

static void gravity_shortens_the_step_of_a_soft_fluid(setup given) {
  given.block.stiffness = 1e-6;
  given.run.time_step = 0;
  given.run.frame_interval = 0.1;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK_NEAR(history_at(sim, "Momentum", 1, 1) / history_at(sim, "Mass", 1, 0), -0.98, 1e-5);
  mpm_sim_destroy(sim);
}

typedef struct {
  const mpm_sim* sim;
  int frames;
  double last;
} watcher;

/* No frame is current in the middle of one. */
static int watch(double fraction, void* user_data) {
  watcher* seen = user_data;
  CHECK(fraction >= seen->last && fraction <= 1);
  seen->last = fraction;
  seen->frames += info_of(seen->sim).frame >= 0;
  return 0;
}

static int frames_computed(mpm_sim* sim, int64_t frame) {
  watcher seen = {.sim = sim};
  const mpm_seek_def options = {sizeof options, watch, &seen, 0};
  CHECK(mpm_sim_seek(sim, frame, &options, NULL) == MPM_OK);
  return seen.frames;
}

static void checkpoints_stay_evenly_spread(setup given) {
  given.block.particle_count = 64;
  mpm_sim* sim = start_block(&given);
  CHECK(frames_computed(sim, 100) == 100);
  CHECK(frames_computed(sim, 37) == 0);
  given.run.cache_limit = (double)info_of(sim).checkpoint_bytes / 100 * 13 / (1 << 20);
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  for (int frame = 100; frame >= 0; frame -= 7) {
    CHECK(frames_computed(sim, frame) == frame % 8);
  }
  mpm_sim_destroy(sim);
}

static void only_a_change_of_physics_restarts_the_run(setup given) {
  given.block.particle_count = 10000;
  given.run.frame_interval = 4e-4;
  mpm_sim* sim = start_block(&given);
  seek(sim, 3);
  given.run.threads = 1;
  given.run.duration = 5;
  given.run.cache_limit = 100;
  given.block.velocity[2] = NAN;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK(frames_computed(sim, 4) == 1);

  double* const physics[] = {&given.block.stiffness,     &given.block.block_origin[0],
                             &given.block.block_size[1], &given.block.gravity[1],
                             &given.run.frame_interval,  &given.run.time_step};
  for (size_t i = 0; i < sizeof physics / sizeof physics[0]; i++) {
    *physics[i] *= 0.9;
    CHECK(configure_block(sim, &given, NULL) == MPM_OK);
    CHECK(frames_computed(sim, 4) == 4);
  }
  const uint64_t before = hash_frame(sim);
  given.block.random_seed++;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK(frames_computed(sim, 4) == 4 && hash_frame(sim) != before);
  mpm_sim_destroy(sim);
}

static void rows_of_the_history_can_be_read_alone(setup given) {
  given.block.particle_count = 64;
  given.run.cache_limit = 0;
  mpm_sim* sim = start_block(&given);
  seek(sim, 5);
  double rows[6];
  mpm_error error;
  CHECK(mpm_sim_read_history_rows(sim, "Momentum", 4, 2, rows, 6, &error) == MPM_OK);
  for (int i = 0; i < 6; i++) {
    CHECK(rows[i] == history_at(sim, "Momentum", 4 + i / 3, i % 3));
  }
  CHECK(mpm_sim_read_history_rows(sim, "Time", 6, 0, rows, 0, &error) == MPM_OK);
  CHECK_FAILURE(mpm_sim_read_history_rows(sim, "Time", 5, 2, rows, 6, &error), MPM_INVALID, &error,
                "count of rows");
  CHECK_FAILURE(mpm_sim_read_history_rows(sim, "Time", -1, 1, rows, 6, &error), MPM_INVALID, &error,
                "first row");
  CHECK_FAILURE(mpm_sim_read_history_rows(sim, "Momentum", 0, 2, rows, 5, &error), MPM_INVALID,
                &error, "6 values");
  seek(sim, 3);
  CHECK(info_of(sim).history_revision == 0);
  mpm_sim_destroy(sim);
}

static void the_time_limit_cuts_jumps_but_not_play(setup given) {
  given.run.cache_limit = 0;
  mpm_sim* sim = start_block(&given);
  const mpm_seek_def hurried = {.size = sizeof hurried, .time_limit = 1e-12};
  mpm_error error;
  for (int reached = 1; reached <= 2; reached++) {
    CHECK_FAILURE(mpm_sim_seek(sim, 9, &hurried, &error), MPM_OUT_OF_TIME, &error, "TimeLimit");
    CHECK(info_of(sim).frame == reached);
  }
  CHECK(mpm_sim_seek(sim, 10, &hurried, &error) == MPM_OK);
  CHECK(mpm_sim_seek(sim, 9, &hurried, &error) == MPM_OK);
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(times_find_their_frames), EACH(steps_land_evenly_on_the_frame),
          EACH(the_stable_step_counts_sound_and_speed),
          EACH(gravity_shortens_the_step_of_a_soft_fluid),
          ONCE(fixed_runs_through_the_splash_just_under_its_limit),
          ONCE(checkpoints_stay_evenly_spread), ONCE(only_a_change_of_physics_restarts_the_run),
          ONCE(rows_of_the_history_can_be_read_alone), ONCE(the_time_limit_cuts_jumps_but_not_play))
