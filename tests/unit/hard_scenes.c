/* Scenes that crash other MPM codes run under Adaptive, and give an error under Fixed. */
#include "support/harness.h"

static void check_runs(const setup* given, int64_t frames) {
  mpm_sim* sim = start_block(given);
  seek(sim, frames);
  CHECK(frame_is_sound(sim));
  const double start =
      history_at(sim, "KineticEnergy", 0, 0) + history_at(sim, "PotentialEnergy", 0, 0);
  CHECK(history_at(sim, "KineticEnergy", frames, 0) < start);
  mpm_sim_destroy(sim);
}

/* The block as it is when about to land. */
static void just_above_the_floor(setup* given, int64_t resolution) {
  given->block.particle_count = 400;
  given->block.grid_resolution = resolution;
  given->block.block_origin[1] = 2.5 / (double)resolution;
  given->block.velocity[1] = -2.9;
  for (int a = 0; a < 3; a++) {
    given->block.block_size[a] = (given->block.dimension == 2 ? 10 : 4) / (double)resolution;
  }
}

static void a_fine_grid_runs(setup given) {
  just_above_the_floor(&given, 200);
  check_runs(&given, 2);
}

static void a_long_step_runs(setup given) {
  just_above_the_floor(&given, 128);
  given.run.time_step = 2.8e-4;
  check_runs(&given, 2);
  given.run.time_step = 1e9;
  check_runs(&given, 1);
}

static void a_stiff_fluid_runs(setup given) {
  just_above_the_floor(&given, 32);
  given.block.stiffness = 2e6;
  given.block.block_origin[1] = 2.0 / 32;
  given.run.frame_interval = 1e-3;
  check_runs(&given, 2);
}

static void a_soft_fluid_under_strong_gravity_runs(setup given) {
  just_above_the_floor(&given, 32);
  given.block.stiffness = 1e-6;
  given.block.velocity[1] = 0;
  given.block.gravity[1] = -1e4;
  given.run.time_step = 0;
  check_runs(&given, 2);
}

static void a_block_thrown_into_a_corner_runs(setup given) {
  throw_at_corner(&given);
  given.block.particle_count = 400;
  for (int speed = 10; speed <= 1000; speed *= 10) {
    for (int a = 0; a < 3; a++) {
      given.block.velocity[a] = -speed;
    }
    given.run.frame_interval = 0.1 / speed;
    check_runs(&given, 6);
  }
}

static void the_finest_grid_runs_at_both_ends(setup given) {
  just_above_the_floor(&given, MPM_MAX_CELLS);
  given.run.frame_interval = 2e-6;
  given.run.duration = 1e-5;
  for (int end = 0; end < 2; end++) {
    for (int a = 0; a < 3; a++) {
      given.block.block_origin[a] =
          end ? 1 - 3.0 / MPM_MAX_CELLS - given.block.block_size[a] : 2.0 / MPM_MAX_CELLS;
      given.block.velocity[a] = end ? 10 : -10;
    }
    check_runs(&given, 2);
  }
}

static double number_after(const char* message, const char* words) {
  const char* found = strstr(message, words);
  return found ? strtod(found + strlen(words), NULL) : (double)NAN;
}

static void fixed_names_the_largest_stable_step(setup given) {
  mpm_error error;
  just_above_the_floor(&given, 200);
  given.run.time_stepping = MPM_FIXED;
  CHECK_FAILURE(setup_status(&given, 0, &error), MPM_UNSTABLE, &error, "largest stable");
  given.run.time_step = number_after(error.message, "at most ");
  CHECK_NEAR(given.run.time_step, 0.59 / 200 / 20, 1e-6);
  given.block.block_origin[1] = 0.5;
  CHECK(setup_status(&given, 1, &error) == MPM_OK);
}

static void a_diverged_run_keeps_its_earlier_frames(setup given) {
  mpm_error error;
  given.block.particle_count = 200;
  given.block.grid_resolution = 32;
  given.block.stiffness = 1;
  given.block.gravity[1] = -300;
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = 4e-3;
  given.run.frame_interval = 8e-3;
  mpm_sim* sim = start_block(&given);
  seek(sim, 2);
  const uint64_t before = hash_frame(sim);
  for (int again = 0; again < 2; again++) {
    CHECK_FAILURE(mpm_sim_seek(sim, 20, NULL, &error), MPM_UNSTABLE, &error, "diverged");
    seek(sim, 2);
    CHECK(hash_frame(sim) == before);
  }
  CHECK(number_after(error.message, "largest stable step is about ") < given.run.time_step);

  given.run.time_stepping = MPM_ADAPTIVE;
  CHECK(configure_block(sim, &given, &error) == MPM_OK);
  seek(sim, 8);
  CHECK(frame_is_sound(sim));
  mpm_sim_destroy(sim);
}

/* Below the limit on sound alone, but not once the fluid is crushed. */
static void fixed_reports_a_blow_up(setup given) {
  mpm_error error;
  throw_at_corner(&given);
  given.block.particle_count = 400;
  given.block.velocity[0] = given.block.velocity[1] = -15;
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = 0.01 / 11;
  CHECK_FAILURE(setup_status(&given, 10, &error), MPM_UNSTABLE, &error, "diverged");
  given.run.time_step = number_after(error.message, "largest stable step is about ");
  CHECK(setup_status(&given, 3, &error) == MPM_OK);
}

TEST_MAIN(EACH(fixed_reports_a_blow_up), BOTH(a_fine_grid_runs), BOTH(a_long_step_runs),
          BOTH(a_stiff_fluid_runs), BOTH(a_soft_fluid_under_strong_gravity_runs),
          BOTH(a_block_thrown_into_a_corner_runs), BOTH(the_finest_grid_runs_at_both_ends),
          EACH(fixed_names_the_largest_stable_step), BOTH(a_diverged_run_keeps_its_earlier_frames))
