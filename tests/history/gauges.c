/* What gauges read, against closed forms. */
#include "materials/recipe.h"
#include "support/crew.h"
#include "support/harness.h"

static double reading(const mpm_sim* sim, const char* quantity, const char* gauge, int component) {
  char column[64];
  (void)snprintf(column, sizeof column, "%s %s", quantity, gauge);
  return history_at(sim, column, info_of(sim).frame, component);
}

static void check_still_water(const setup* given, double cell) {
  static const char* const names[] = {"Floor", "Corner", "Low", "Middle", "Top", "Air"};
  const double depth = 0.313;
  const double places[][2] = {{0.071, 0},
                              {0, 0},
                              {0.052, 0.3 * cell},
                              {0.067, 0.171},
                              {0.083, depth - cell},
                              {0.06, depth + 0.4 * cell}};
  mpm_scene_def def = room(given, 0.137, 0.4, 0.075, cell);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.137, depth, 0.075)), &(recipe){.name = "Water"});
  for (int n = 0; n < 6; n++) {
    add_gauge(scene, names[n], places[n][0], places[n][1], n == 1 ? 0 : 0.031, false);
  }
  const mpm_run_def run = frames_of(given, 0.1, 2);
  mpm_sim* sim = start_scene(scene, &run);
  for (int frame = 0; frame <= 2; frame += 2) {
    seek(sim, frame);
    for (int n = 0; n < 6; n++) {
      const double pressure = reading(sim, "Pressure", names[n], 0);
      const double head = depth - places[n][1];
      if (frame > 0 && strcmp(names[n], "Top") == 0) {
        /* By now the water stirs a little, which shows beside the weight of one cell. */
        CHECK_NEAR(pressure / (1000 * 9.8), head, 0.02 * cell);
      } else if (head > 0) {
        CHECK_WITHIN(pressure, 1000 * 9.8 * head, 0.01);
      } else {
        CHECK(pressure == 0);
      }
      CHECK_NEAR(reading(sim, "Stress", names[n], 1), -pressure, 0.1);
      CHECK_NEAR(reading(sim, "Level", names[n], 0), depth, (frame > 0 ? 0.1 : 0.01) * cell);
      CHECK_NEAR(reading(sim, "Velocity", names[n], 1), 0, 0.01);
    }
  }
  CHECK(!mpm_sim_next_warning(sim));
  mpm_sim_destroy(sim);
}

static void still_water_reads_its_depth(setup given) {
  check_still_water(&given, 0.025);
  check_still_water(&given, given.block.dimension == 2 ? 0.01 : 0.018);
}

static void still_water_goes_on_reading_it(setup given) {
  for (int fineness = 1; fineness <= 2; fineness++) {
    const double cell = 0.02 / fineness;
    const mpm_scene_def def = room(&given, 0.2037, 0.3, 1, cell);
    mpm_scene* scene = open_scene(&def);
    add_recipe(scene, body_of(box_mesh(0.2037, 0.207, 1)), &(recipe){.name = "Water"});
    add_gauge(scene, "Floor", 0.1, 0, 0, false);
    add_gauge(scene, "Middle", 0.1, 0.1, 0, false);
    const mpm_run_def run = frames_of(&given, 1, 5);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 5);
    CHECK_WITHIN(reading(sim, "Pressure", "Floor", 0), 1000 * 9.8 * 0.207, 0.01);
    CHECK_WITHIN(reading(sim, "Pressure", "Middle", 0), 1000 * 9.8 * 0.107, 0.01);
    mpm_sim_destroy(sim);
  }
}

/* A drop is over the gauge, and a dry place is beside the pool. Gravity is along x. */
static void the_level_passes_over_spray(setup given) {
  mpm_scene_def def = room(&given, 1, 1, 0.1, 0.025);
  def.gravity[0] = -9.8;
  def.gravity[1] = 0;
  def.lower[0] = -0.5;
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(cuboid(-0.5, 0, 0, -0.47, 0.5, 0.1)), &(recipe){.name = "Water"});
  add_recipe(scene, body_of(cuboid(0.3, 0.2, 0.04, 0.32, 0.22, 0.06)), &(recipe){.name = "Water"});
  add_gauge(scene, "Wet", 0, 0.21, 0.05, false);
  add_gauge(scene, "Dry", -0.49, 0.8, 0.05, false);
  const mpm_run_def run = frames_of(&given, 0.1, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 0);
  CHECK_NEAR(reading(sim, "Level", "Wet", 0), -0.47, 0.1 * 0.025);
  CHECK(isnan(reading(sim, "Level", "Dry", 0)) && reading(sim, "Pressure", "Dry", 0) == 0);
  mpm_sim_destroy(sim);
}

/* A block flies and spins. The gauges are on its corner, and at its centre's place at the end. */
static mpm_sim* start_spinning_block(const setup* given, const char* material) {
  mpm_scene_def def = room(given, 1, 1, 0.3, 0.025);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def block = body_of(cuboid(0.21, 0.31, 0.1, 0.41, 0.41, 0.2));
  block.velocity[0] = 30;
  block.angular_velocity[2] = 100;
  add_recipe(
      scene, block,
      &(recipe){material, {{"Density", 1000}, {*material == 'R' ? NULL : "Stiffness", 1e9}}});
  add_gauge(scene, "Corner", 0.41, 0.41, 0.2, true);
  add_gauge(scene, "Path", 0.61, 0.36, 0.15, false);
  const mpm_run_def run = frames_of(given, 0.005, 2);
  return start_scene(scene, &run);
}

static void check_spinning_block(const setup* given, const char* material, double tolerance) {
  mpm_sim* sim = start_spinning_block(given, material);
  seek(sim, 0);
  CHECK_NEAR(reading(sim, "Velocity", "Corner", 1), 100 * 0.1, 0.01);
  CHECK(reading(sim, "Displacement", "Corner", 0) == 0 && reading(sim, "Velocity", "Path", 0) == 0);
  seek(sim, 2);
  const double arm[2] = {0.1 * cos(1) - 0.05 * sin(1), 0.1 * sin(1) + 0.05 * cos(1)};
  CHECK_NEAR(reading(sim, "Displacement", "Corner", 0), 0.3 + arm[0] - 0.1, tolerance * 0.1);
  CHECK_NEAR(reading(sim, "Displacement", "Corner", 1), arm[1] - 0.05, tolerance * 0.1);
  CHECK_NEAR(reading(sim, "Velocity", "Corner", 0), 30 - 100 * arm[1], tolerance * 30);
  CHECK_NEAR(reading(sim, "Velocity", "Path", 0), 30, tolerance * 30);
  CHECK_NEAR(reading(sim, "Displacement", "Path", 0), 0.3, tolerance * 0.1);
  CHECK(isnan(reading(sim, "Level", "Path", 0)));
  mpm_sim_destroy(sim);
}

static void a_gauge_follows_a_spinning_block(setup given) {
  check_spinning_block(&given, "Rigid", 0.002);
  if (given.block.dimension == 2) {
    check_spinning_block(&given, "Jelly", 0.02);
  }
}

/* Sand beside it bears another stress, which the gauge must not mix in. */
static void soil_reads_its_weight(setup given) {
  mpm_scene_def def = room(&given, 0.1, 0.5, 0.05, 0.025);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.1, 0.2, 0.05)), &(recipe){"Sand", {{"PoissonRatio", 0.4}}});
  add_recipe(scene, body_of(cuboid(0, 0.2, 0, 0.1, 0.4, 0.05)), &(recipe){.name = "Sand"});
  add_gauge(scene, "Under", 0.043, 0.193, 0.02, false);
  const mpm_run_def run = frames_of(&given, 0.1, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 0);
  const double weight = 1600 * 9.8 * (0.4 - 0.193);
  CHECK_WITHIN(reading(sim, "Stress", "Under", 1), -weight, 0.01);
  CHECK_WITHIN(reading(sim, "Stress", "Under", 0), -weight * 0.4 / 0.6, 0.01);
  mpm_sim_destroy(sim);
}

static const char* const SHARED[] = {"Pressure Pool", "Level Pool", "Displacement Pool",
                                     "Displacement Jelly", "Stress Jelly"};
enum { SHARED_COUNT = sizeof SHARED / sizeof *SHARED };

typedef struct {
  const setup* given;
  double values[MOST_CREW][SHARED_COUNT];
} trial;

static void read_workshop(int rank, void* context) {
  trial* job = context;
  mpm_scene* scene = workshop(job->given);
  add_gauge(scene, "Pool", 0.12, 0.07, 0.1, false);
  add_gauge(scene, "Jelly", 1.42, 0.17, 0.1, true);
  add_gauge(scene, "Drained", 0.03, 0.1, 0.1, true);
  const mpm_run_def run = workshop_frames(job->given);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 3);
  for (int n = 0; n < SHARED_COUNT; n++) {
    job->values[rank][n] = history_at(sim, SHARED[n], n < 3 ? 1 : 3, 0);
  }
  CHECK(isnan(reading(sim, "Displacement", "Drained", 0)));
  mpm_sim_destroy(sim);
}

static void ranks_read_what_one_does(setup given) {
  given.run.precision = MPM_DOUBLE;
  trial one = {.given = &given};
  trial three = one;
  on_ranks(1, read_workshop, &one);
  on_ranks(3, read_workshop, &three);
  for (int n = 0; n < SHARED_COUNT; n++) {
    CHECK(one.values[0][n] != 0 && three.values[2][n] == three.values[0][n]);
    CHECK_NEAR(three.values[0][n], one.values[0][n], 1e-6 * fabs(one.values[0][n]));
  }
}

static void bad_gauges_are_named(setup given) {
  mpm_scene_def def = room(&given, 1, 1, 1, 0.1);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.3, 0.3, 0.3)), &(recipe){.name = "Jelly"});
  add_gauge(scene, "Far", 2, 0.5, 0.5, false);
  add_gauge(scene, "Aloft", 0.8, 0.8, 0.1, true);
  mpm_error error;
  mpm_gauge_def gauge = {sizeof gauge, "Far", {0, 0, 0}, 0};
  CHECK_FAILURE(mpm_scene_add_gauge(scene, &gauge, &error), MPM_INVALID, &error, "has that Name");
  gauge.name = NULL;
  gauge.position[1] = (double)NAN;
  CHECK_FAILURE(mpm_scene_add_gauge(scene, &gauge, &error), MPM_INVALID, &error,
                "\"Gauge3\": The position");
  for (int n = 2; n < MPM_MAX_GAUGES; n++) {
    add_gauge(scene, NULL, 0.1, 0.1, 0.1, false);
  }
  CHECK_FAILURE(mpm_scene_add_gauge(scene, &gauge, &error), MPM_OVER_LIMIT, &error, "at most 64");
  const mpm_run_def run = frames_of(&given, 0.001, 1);
  mpm_sim* sim = start_scene(scene, &run);
  CHECK(warns_of(sim, "\"Far\", at (2, 0.5, 0), is outside the walls"));
  seek(sim, 1);
  CHECK(warns_of(sim, "\"Aloft\" has no material to follow") && !mpm_sim_next_warning(sim));
  CHECK(isnan(reading(sim, "Pressure", "Aloft", 0)) && reading(sim, "Pressure", "Far", 0) == 0);
  CHECK(mpm_sim_history_components(sim, "Stress Gauge64") == 6);
  mpm_sim_destroy(sim);
}

/* A weightless drop is sheared at 2 a second, and drawn apart. Its middle does not yet know that it
 * has faces. */
static void check_sheared_drop(const setup* given, double stretching) {
  enum { SIDE = 40, GAUGES = 8 };
  double positions[SIDE * SIDE][3] = {0};
  double velocities[SIDE * SIDE][3] = {0};
  for (int n = 0; n < SIDE * SIDE; n++) {
    const int row = n / SIDE;
    positions[n][0] = 0.107 + 0.005 * (n % SIDE);
    positions[n][1] = 0.103 + 0.005 * row;
    velocities[n][0] = 2 * (positions[n][1] - 0.2) + 0.3 * (positions[n][0] - 0.2);
    velocities[n][1] = stretching * (positions[n][1] - 0.2);
  }
  mpm_scene_def def = room(given, 0.4, 0.4, 1, 0.01);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def drop = body_of((mpm_mesh){0});
  drop.count = (int64_t)SIDE * SIDE;
  drop.positions = positions[0];
  drop.velocities = velocities[0];
  add_recipe(scene, drop, &(recipe){"Water", {{"Viscosity", 5}, {"Stiffness", 1e4}}});
  static const char* const names[GAUGES] = {"A", "B", "C", "D", "E", "F", "G", "H"};
  for (int n = 0; n < GAUGES; n++) {
    add_gauge(scene, names[n], 0.18 + 0.006 * n, 0.21 - 0.003 * n, 0, false);
  }
  const mpm_run_def run = frames_of(given, 0.002, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  for (int n = 0; n < GAUGES; n++) {
    CHECK_WITHIN(reading(sim, "Stress", names[n], 3), 5 * 2, 0.01);
  }
  mpm_sim_destroy(sim);
}

/* Its mean stress is a rounding error, which in double precision is a tension. */
static void water_under_no_pressure_reads_its_viscous_stress(setup given) {
  given.run.precision = MPM_DOUBLE;
  for (int n = 1; n <= 3; n++) {
    check_sheared_drop(&given, 0.13 * n);
  }
}

TEST_MAIN(ONCE(water_under_no_pressure_reads_its_viscous_stress),
          SINGLE(still_water_reads_its_depth), ONCE(still_water_goes_on_reading_it),
          SINGLE(the_level_passes_over_spray), SINGLE(a_gauge_follows_a_spinning_block),
          SINGLE(soil_reads_its_weight), SINGLE(ranks_read_what_one_does),
          ONCE(bad_gauges_are_named))
