/* The history and the fields against the laws that they must obey. */
#include "support/harness.h"
#include "support/staging.h"

static const char* const WALLS[] = {"XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"};

static double wall_load(const mpm_sim* sim, const char* kind, int wall, int64_t frame, int axis) {
  char column[32];
  (void)snprintf(column, sizeof column, "%s Wall%s", kind, WALLS[wall]);
  return history_at(sim, column, frame, axis);
}

/* About the origin. */
static double wall_torque(const mpm_sim* sim, int wall, int64_t frame, int a) {
  const mpm_info info = info_of(sim);
  double centre[3];
  for (int b = 0; b < 3; b++) {
    centre[b] = (info.lower[b] + info.upper[b]) / 2;
  }
  centre[wall / 2] = wall % 2 ? info.upper[wall / 2] : info.lower[wall / 2];
  const int b = (a + 1) % 3;
  const int c = (a + 2) % 3;
  return wall_load(sim, "Torque", wall, frame, a) +
         centre[b] * wall_load(sim, "Force", wall, frame, c) -
         centre[c] * wall_load(sim, "Force", wall, frame, b);
}

static double change_in(const mpm_sim* sim, const char* column, int64_t frame, int axis) {
  return history_at(sim, column, frame, axis) - history_at(sim, column, frame - 1, axis);
}

static void check_wall_balance(const setup* given, int first_wall) {
  mpm_sim* sim = start_two_fluids(given);
  seek(sim, 2);
  const double interval = info_of(sim).frame_interval;
  const double scale = 10 * history_at(sim, "Mass", 0, 0);
  const double tolerance = scale * by_precision(given, 2e-5, 1e-10);
  for (int a = 0; a < 3; a++) {
    double force = 0;
    double torque = 0;
    for (int wall = 0; wall < 2 * given->block.dimension; wall++) {
      force += wall_load(sim, "Force", wall, 2, a);
      torque += wall_torque(sim, wall, 2, a);
    }
    CHECK_NEAR(change_in(sim, "Momentum", 2, a), -force * interval, tolerance);
    /* Accurate conserves it only as the cells shrink. */
    const double slack = given->run.method == MPM_ACCURATE ? 0.02 * fabs(torque) * interval : 0;
    CHECK_NEAR(change_in(sim, "AngularMomentum", 2, a), -torque * interval, tolerance + slack);
    if (a < given->block.dimension) {
      const double outward = wall_load(sim, "Force", 2 * a + first_wall, 2, a);
      CHECK((first_wall ? outward : -outward) * interval > 0.01 * scale);
    }
  }
  mpm_sim_destroy(sim);
}

static void the_walls_take_the_momentum_that_is_lost(setup given) {
  throw_at_corner(&given);
  given.block.gravity[1] = 0;
  given.block.block_size[0] = 0.2;
  check_wall_balance(&given, 0);
  for (int a = 0; a < 3; a++) {
    given.block.block_origin[a] = a == 0 ? 0.48 : 0.57;
    given.block.velocity[a] = 11 - a;
  }
  check_wall_balance(&given, 1);
}

static void falling_trades_height_for_speed(setup given) {
  given.block.particle_count = 300;
  given.block.grid_resolution = 32;
  mpm_sim* sim = start_block(&given);
  seek(sim, 2);
  const double mass = pow(0.3, (double)given.block.dimension);
  const double kinetic = 0.5 * mass * 0.196 * 0.196;
  CHECK_NEAR(history_at(sim, "Time", 2, 0), 0.02, 1e-15);
  CHECK(history_at(sim, "Steps", 2, 0) == 100);
  CHECK_NEAR(history_at(sim, "Mass", 2, 0), mass, 1e-9);
  CHECK_NEAR(history_at(sim, "Momentum", 2, 1), -0.196 * mass, 1e-5 * mass);
  CHECK_NEAR(history_at(sim, "KineticEnergy", 2, 0), kinetic, 1e-4 * kinetic);
  CHECK_NEAR(history_at(sim, "PotentialEnergy", 0, 0), mass * 9.8 * 0.6, mass * 9.8 * 0.02);
  /* Symplectic Euler loses one part in the step count. */
  CHECK_NEAR(total_energy(sim, 2) - total_energy(sim, 0), -kinetic / 100, 1e-3 * kinetic);
  mpm_sim_destroy(sim);
}

static void the_fields_follow_the_fluid_law(setup given) {
  throw_at_corner(&given);
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  double* ratio = read_field(sim, MPM_FIELD_VOLUME_RATIO);
  double* pressure = read_field(sim, MPM_FIELD_PRESSURE);
  double* stress = read_field(sim, MPM_FIELD_STRESS);
  double* von_mises = read_field(sim, MPM_FIELD_VON_MISES);
  double* mass = read_field(sim, MPM_FIELD_MASS);
  double energy = 0;
  for (int64_t i = 0; i < given.block.particle_count; i++) {
    CHECK_NEAR(pressure[i], 400 * (1 - ratio[i]) / ratio[i], 1e-2);
    for (int n = 0; n < 6; n++) {
      CHECK_NEAR(stress[6 * i + n], n < 3 ? -pressure[i] : 0, 1e-9);
    }
    CHECK(von_mises[i] == 0);
    energy += mass[i] * 400 * (ratio[i] - 1 - log(ratio[i]));
  }
  CHECK(energy > 0.01 * total_energy(sim, 0));
  CHECK_NEAR(history_at(sim, "StrainEnergy", 1, 0), energy, 1e-5 * energy);
  CHECK(total_energy(sim, 1) < total_energy(sim, 0));
  free(ratio);
  free(pressure);
  free(stress);
  free(von_mises);
  free(mass);
  mpm_sim_destroy(sim);
}

/* A thrown block in units of `length`, with its box at `origin`. */
static mpm_sim* thrown_block_at(const setup* given, double origin, double length) {
  mpm_scene_def box;
  mpm_scene_def_init(&box, sizeof box);
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(given, parameters);
  box.dimension = given->block.dimension;
  box.cell_size = length / 32;
  parameters[0].value /= pow(length, 3);
  parameters[1].value /= length;
  for (int a = 0; a < 3; a++) {
    box.lower[a] = origin;
    box.upper[a] = origin + length;
    box.gravity[a] *= length;
    body.box_origin[a] = origin + length / 32;
    body.box_size[a] *= length;
    body.velocity[a] *= length;
  }
  mpm_error error;
  mpm_scene* scene = NULL;
  require(mpm_scene_create(&box, &scene, &error), &error);
  add_body(scene, &body);
  mpm_sim* sim = start_scene(scene, &given->run);
  seek(sim, 1);
  return sim;
}

static void units_and_origin_do_not_matter(setup given) {
  throw_at_corner(&given);
  mpm_sim* metres = thrown_block_at(&given, 0, 1);
  mpm_sim* on_a_map = thrown_block_at(&given, 5e6, 1);
  mpm_sim* millimetres = thrown_block_at(&given, 0, 1000);
  CHECK_NEAR(field_difference(metres, on_a_map, MPM_FIELD_DISPLACEMENT), 0, 1e-6);
  CHECK_NEAR(field_difference(metres, millimetres, MPM_FIELD_VOLUME_RATIO), 0, 1e-4);
  mpm_sim_destroy(metres);
  mpm_sim_destroy(on_a_map);
  mpm_sim_destroy(millimetres);
}

TEST_MAIN(BOTH(the_walls_take_the_momentum_that_is_lost), EACH(falling_trades_height_for_speed),
          EACH(the_fields_follow_the_fluid_law), BOTH(units_and_origin_do_not_matter))
