/* The Stiffness that is chosen for Water. Sound should be ten times as fast as the fastest flow. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

static const stuff WATER = {"Water", 1000, 0, 0};

static double stiffness_of(mpm_sim* sim) {
  const char* words = "Stiffness chosen as ";
  const char* found = strstr(mpm_sim_describe(sim), words);
  return found ? strtod(found + strlen(words), NULL) : (double)NAN;
}

/* It is rounded up to two digits. Destroys the scene. */
static bool suits(const setup* given, mpm_scene* scene, double density, double speed) {
  const mpm_run_def run = frames_of(given, 1e-3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  const double ratio = stiffness_of(sim) / (density * 100 * speed * speed);
  mpm_sim_destroy(sim);
  return ratio > 0.999 && ratio < 1.1;
}

/* A cube of 0.5, with its top 1.5 above the floor and its left 1.75 from the right wall. */
static mpm_scene* cube_under(const setup* given, double gravity_x, double gravity_y) {
  mpm_scene_def def = room(given, 2, 4, 0.5, 0.25);
  def.gravity[0] = gravity_x;
  def.gravity[1] = gravity_y;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0.25, 1, 0, 0.75, 1.5, 0.5)), WATER);
  return scene;
}

static void it_suits_the_fall_in_any_direction(setup given) {
  CHECK(suits(&given, cube_under(&given, 0, -9.8), 1000, sqrt(2 * 9.8 * 1.5)));
  CHECK(suits(&given, cube_under(&given, 0, 9.8), 1000, sqrt(2 * 9.8 * 3)));
  CHECK(suits(&given, cube_under(&given, 3, -4), 1000, sqrt(2 * (3 * 1.75 + 4 * 1.5))));

  mpm_scene_def in_mm = room(&given, 2000, 4000, 500, 250);
  in_mm.gravity[1] = -9800;
  mpm_scene* scene = open_scene(&in_mm);
  add_made_of(scene, body_of(cuboid(250, 1000, 0, 750, 1500, 500)),
              (stuff){"Water", 1e-9, 0, 1e-9});
  CHECK(suits(&given, scene, 1e-9, sqrt(2 * 9800 * 1500)));
}

static void it_suits_all_that_may_strike_or_press_it(setup given) {
  mpm_scene* scene = cube_under(&given, 0, 0);
  mpm_body_def grain;
  mpm_body_def_init(&grain, sizeof grain);
  grain.material = "Jelly";
  grain.count = 1;
  grain.volume = 1e-3;
  grain.positions = (const double[]){1.5, 3, 0.25};
  grain.velocities = (const double[]){-30, -40, 0};
  add_body(scene, &grain);
  CHECK(suits(&given, scene, 1000, 50));

  /* Long after the run's end, so that a longer run keeps its frames. */
  scene = cube_under(&given, 0, 0);
  mpm_collider_def ram = collider_of(cuboid(1.25, 1, 0, 1.75, 1.5, 0.5));
  ram.motion = (const mpm_column[]){{"Time", (const double[]){0, 100, 100.125}},
                                    {"X", (const double[]){0, 0, -0.875}}};
  ram.motion_columns = 2;
  ram.motion_rows = 3;
  add_collider(scene, ram);
  CHECK(suits(&given, scene, 1000, 7));

  /* A stream may fill the box. */
  scene = cube_under(&given, 0, -9.8);
  mpm_emitter_def tap = emitter_of(moved(partition(0.5, 0.5), 1, 0, 0));
  tap.velocity[0] = 6;
  tap.velocity[1] = 0;
  add_emitter(scene, tap, WATER);
  CHECK(suits(&given, scene, 1000, sqrt(6 * 6 + 2 * 9.8 * 4)));

  /* This weighs as much as 4 of water, on top of 1.5. */
  scene = cube_under(&given, 0, -9.8);
  add_made_of(scene, body_of(cuboid(0.25, 1.5, 0, 0.75, 2, 0.5)), (stuff){"Jelly", 8000, 1e6, 0});
  CHECK(suits(&given, scene, 1000, sqrt(2 * 9.8 * 5.5)));
}

static void with_nothing_to_move_it_water_stays_still(setup given) {
  const mpm_run_def run = frames_of(&given, 1, 2);
  mpm_sim* sim = start_scene(cube_under(&given, 0, 0), &run);
  seek(sim, 2);
  CHECK(stiffness_of(sim) > 0 && fastest(sim, 0) < 1e-6 && info_of(sim).steps < 10);
  mpm_sim_destroy(sim);
}

/* With no initial stress its weight comes on at once, which squashes it twice as far. */
static void deep_water_is_squashed_by_under_a_hundredth(setup given) {
  const mpm_scene_def def = room(&given, 8, 40, 8, 2);
  mpm_scene* scene = open_scene(&def);
  mpm_body_def sea = body_of(cuboid(0, 0, 0, 8, 30, 8));
  sea.initial_stress = MPM_INITIAL_STRESS_NONE;
  add_made_of(scene, sea, WATER);
  const mpm_run_def run = frames_of(&given, 0.05, 12);
  mpm_sim* sim = start_scene(scene, &run);
  double lowest = 15;
  for (int frame = 1; frame <= 12; frame++) {
    seek(sim, frame);
    lowest = fmin(lowest, spread_of(sim, MPM_FIELD_POSITION, 1, 0).mean);
  }
  CHECK(lowest > 0.99 * 15 && lowest < 0.998 * 15 && !mpm_sim_next_warning(sim));
  mpm_sim_destroy(sim);
}

/* Only the last rank holds the fast point. */
static void choose_together(int rank, void* context) {
  (void)rank;
  mpm_scene* scene = cube_under(context, 0, 0);
  mpm_body_def drops;
  mpm_body_def_init(&drops, sizeof drops);
  drops.count = 2;
  drops.volume = 2e-3;
  drops.positions = (const double[]){1.5, 3, 0.25, 1.5, 2, 0.25};
  drops.velocities = (const double[]){0, 0, 0, 0, 20, 0};
  add_body(scene, &drops);
  CHECK(suits(context, scene, 1000, 20));
}

static void every_rank_chooses_the_same(setup given) {
  on_ranks(2, choose_together, &given);
}

TEST_MAIN(SINGLE(it_suits_the_fall_in_any_direction),
          SINGLE(it_suits_all_that_may_strike_or_press_it),
          EACH(with_nothing_to_move_it_water_stays_still),
          SINGLE(deep_water_is_squashed_by_under_a_hundredth), ONCE(every_rank_chooses_the_same))
