/* Jelly and contact against closed forms. */
#include "support/staging.h"
#include "validation/measure.h"

#define GRAVITY 9.8
/* As good as 0, which would be taken for the default. */
#define NO_POISSON 1e-9

/* The time at which a history column has changed sign so many times. */
static double time_of_crossing(const mpm_sim* sim, const char* column, int component,
                               int crossings) {
  const mpm_info info = info_of(sim);
  for (int64_t frame = 2; frame <= info.frame; frame++) {
    const double before = history_at(sim, column, frame - 1, component);
    const double after = history_at(sim, column, frame, component);
    if ((before < 0) != (after < 0) && --crossings == 0) {
      return info.frame_interval * ((double)frame - after / (after - before));
    }
  }
  return (double)NAN;
}

static double bar_period(const setup* given, double cell, bool plotted) {
  const double length = 25;
  const int along = (int)lround(2 * length / cell);
  const int across = given->block.dimension == 2 ? 4 : 16;
  mpm_scene_def def = room(given, 30, 2 * cell, 2 * cell, cell);
  def.gravity[1] = 0;
  def.walls[0] = MPM_STICK;
  mpm_body_def bar = body_of((mpm_mesh){0});
  bar.count = (int64_t)along * across;
  double(*positions)[3] = allocate((size_t)bar.count, sizeof *positions);
  double(*velocities)[3] = allocate((size_t)bar.count, sizeof *velocities);
  for (int i = 0; i < bar.count; i++) {
    const int steps[3] = {i / across, i % 4, i % across / 4};
    for (int a = 0; a < 3; a++) {
      positions[i][a] = (steps[a] + 0.5) * cell / 2;
    }
    velocities[i][0] = 0.01 * sin(TURN / 4 * positions[i][0] / length);
  }
  bar.positions = positions[0];
  bar.velocities = velocities[0];
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, bar, (stuff){"Jelly", 1, 100, NO_POISSON});
  free(positions);
  free(velocities);
  const mpm_run_def run = frames_of(given, 0.1, 130);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 130);
  for (int frame = 0; plotted && frame <= 130; frame += 2) {
    plot_ours("", 0.1 * frame,
              history_at(sim, "Momentum", frame, 0) / history_at(sim, "Momentum", 0, 0));
    plot_reference("", 0.1 * frame, cos(TURN * 0.01 * frame));
  }
  const double period =
      time_of_crossing(sim, "Momentum", 0, 3) - time_of_crossing(sim, "Momentum", 0, 1);
  mpm_sim_destroy(sim);
  return period;
}

static void bar_has_its_period(setup given) {
  const double cell = refined(0.5);
  const double coarse = bar_period(&given, cell, true);
  const double fine = bar_period(&given, cell / 2, false);
  MEASURE("Period", coarse, 10, 0.01);
  CHECK_NEAR(fine, 10, 0.1);
  CHECK(fabs(fine - 10) < fabs(coarse - 10));
}

/* It rings from its unstressed start, so the stress is a mean over four periods. */
static void column_bears_its_weight(setup given) {
  enum { BANDS = 4, FRAMES = 160 };
  const stuff jelly = {"Jelly", 1000, 1e7, 0.3};
  const double wave_speed = sqrt(jelly.stiffness * 0.7 / (1.3 * 0.4) / jelly.density);
  mpm_scene_def def = room(&given, 0.05, 1.2, 0.05, refined(0.025));
  def.walls[0] = def.walls[1] = def.walls[2] = def.walls[4] = def.walls[5] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(0.05, 1, 0.05)), jelly);
  const mpm_run_def run = frames_of(&given, 16 / wave_speed / FRAMES, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double stresses[BANDS] = {0};
  double expected[BANDS] = {0};
  double sideways = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    seek(sim, frame);
    double* position = read_field(sim, MPM_FIELD_POSITION);
    double* stress = read_field(sim, MPM_FIELD_STRESS);
    const int64_t count = info_of(sim).particle_count;
    for (int64_t i = 0; i < count; i++) {
      const double depth = 1 - position[3 * i + 1];
      const int band = (int)fmin(BANDS * depth, BANDS - 1);
      stresses[band] += stress[6 * i + 1];
      expected[band] -= jelly.density * GRAVITY * depth;
      sideways += band == 1 ? stress[6 * i + 2] : 0;
    }
    free(position);
    free(stress);
  }
  for (int band = 0; band < BANDS; band++) {
    measure_band("Stress", (band + 0.5) / BANDS, jelly.density, stresses[band] / expected[band],
                 0.02);
  }
  MEASURE("Sideways over vertical stress", sideways / stresses[1], 0.3 / 0.7, 0.02);
  mpm_sim_destroy(sim);
}

/* Let go under its weight, it swings about its static shape. */
static void cantilever_sags_and_swings(setup given) {
  enum { FRAMES = 130 };
  const double cell = refined(0.1 / 12);
  mpm_scene_def def = room(&given, 1.1, 0.3, 1, cell);
  def.walls[0] = MPM_STICK;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0, 0.1, 0, 1, 0.2, 1)), (stuff){"Jelly", 1000, 1e9, 0.3});
  const mpm_run_def run = frames_of(&given, 0.0005, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double tips[FRAMES + 1];
  for (int frame = 0; frame <= FRAMES; frame++) {
    seek(sim, frame);
    tips[frame] = -spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, -1).least;
    const double time = frame * run.frame_interval;
    plot_ours("", 1e3 * time, 1e3 * tips[frame]);
    plot_reference("", 1e3 * time, 1.354 * (1 - cos(TURN * 16.9 * time)));
  }
  const double period = time_of_crossing(sim, "Momentum", 1, 2);
  const int frames =
      period < FRAMES * run.frame_interval ? (int)lround(period / run.frame_interval) : FRAMES;
  double sag = 0;
  for (int frame = 0; frame < frames; frame++) {
    sag += tips[frame] / frames;
  }
  MEASURE("Mean sag of the tip, mm", 1e3 * sag, 1.354, 0.05);
  MEASURE("Frequency, Hz", 1 / period, 16.9, 0.05);
  mpm_sim_destroy(sim);
}

/* A slope of 30 degrees down along x: a mesh, or the floor under tilted gravity. The closed form is
 * a rigid block's, so this one starts under its weight. Dropped, it would ring and shiver downhill.
 */
static double acceleration_down_slope(const setup* given, double friction, bool on_mesh) {
  const double angle = TURN / 12;
  const double tilt = on_mesh ? -angle : 0;
  mpm_scene_def def = room(given, 1.2, 0.3, 0.3, refined(0.025));
  def.lower[0] = -0.1;
  def.lower[1] = on_mesh ? -0.7 : 0;
  def.wall_friction = friction;
  def.gravity[0] = GRAVITY * sin(angle + tilt);
  def.gravity[1] = -GRAVITY * cos(angle + tilt);
  mpm_scene* scene = open_scene(&def);
  mpm_body_def block = body_of(rotated(cuboid(0.05, 0, 0.1, 0.35, 0.1, 0.15), 2, tilt));
  block.initial_stress = MPM_INITIAL_STRESS_WEIGHT;
  add_made_of(scene, block, (stuff){"Jelly", 1000, 1e7, 0.3});
  if (on_mesh) {
    mpm_collider_def slope =
        collider_of(rotated(rotated(partition(1.3, 0.3), 2, -TURN / 4), 2, tilt));
    slope.friction = friction;
    add_collider(scene, slope);
  }
  const mpm_run_def run = frames_of(given, 0.1, 5);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 5);
  double gained = 0;
  for (int a = 0; a < 2; a++) {
    gained += (a == 0 ? cos(tilt) : sin(tilt)) *
              (history_at(sim, "Momentum", 5, a) - history_at(sim, "Momentum", 1, a));
  }
  gained /= history_at(sim, "Mass", 5, 0);
  mpm_sim_destroy(sim);
  return gained / 0.4;
}

static void check_slope(const setup* given, bool on_mesh, double part) {
  const double frictions[] = {0, 0.3, 0.7};
  const double expected[] = {4.9, 2.354, 0};
  for (int n = 0; n < 3; n++) {
    const double acceleration = acceleration_down_slope(given, frictions[n], on_mesh);
    MEASURE_NEAR(label_with("Acceleration at a friction of ", frictions[n], ", m/s2").text,
                 acceleration, expected[n], part * expected[n > 0]);
    plot_ours("", frictions[n], acceleration);
    plot_reference("", frictions[n], expected[n]);
  }
}

static void block_slides_down_a_wall(setup given) {
  check_slope(&given, false, 0.02);
}

static void block_slides_down_a_mesh(setup given) {
  check_slope(&given, true, 0.05);
}

static void collider_weighs_ten_kilograms(setup given) {
  const double depth = given.block.dimension == 3 ? 0.2 : 1;
  const mpm_scene_def def = room(&given, 0.6, 0.5, 0.4, refined(0.025));
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0.3, 0.21, 0.1, 0.5, 0.31, 0.3)),
              (stuff){"Jelly", 10 / (0.2 * 0.1 * depth), 1e6, 0.3});
  mpm_collider_def scale = collider_of(cuboid(0.05, 0.11, 0.05, 0.55, 0.21, 0.35));
  scale.name = "Scale";
  scale.friction = 0.5;
  add_collider(scene, scale);
  const mpm_run_def run = frames_of(&given, 0.02, 25);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 25);
  for (int frame = 1; frame <= 25; frame++) {
    plot_ours("", 0.02 * frame, -history_at(sim, "Force Scale", frame, 1));
    plot_reference("", 0.02 * frame, 98);
  }
  MEASURE("Mean force, N", -history_mean(sim, "Force Scale", 5, 1), 98, 0.01);
  MEASURE("Mean torque, N m", -history_mean(sim, "Torque Scale", 5, 2), 98 * 0.1, 0.01);
  CHECK(history_mean(sim, "Force WallYMin", 1, 1) == 0);
  mpm_sim_destroy(sim);
}

/* In 3D they are balls. They meet off centre, and one spins. */
static mpm_sim* two_discs(const setup* given, mpm_method method, double cell, int frames) {
  mpm_scene_def def = room(given, 1.4, 1.4, 0.6, cell);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  for (int n = 0; n < 2; n++) {
    mpm_body_def disc = body_of(moved(sphere_mesh(0.2, 800), 0.45 + 0.5 * n, 0.65 + 0.1 * n, 0.3));
    disc.velocity[0] = n == 0 ? 0.15 : -0.1;
    disc.angular_velocity[2] = 0.3 * n;
    add_made_of(scene, disc, (stuff){"Jelly", 1000, 1000 + 1000 * n, 0.3});
  }
  mpm_run_def run = frames_of(given, 0.03, frames);
  run.method = method;
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, frames);
  return sim;
}

static double change_in(const mpm_sim* sim, const char* column) {
  double change = 0;
  for (int a = 0; a < 3; a++) {
    change += fabs(history_at(sim, column, info_of(sim).frame, a) - history_at(sim, column, 0, a));
  }
  return change;
}

/* Only Classic keeps angular momentum to rounding. Accurate's error must fall with the cells. */
static void two_discs_keep_their_momentum(setup given) {
  enum { FRAMES = 60 };
  const double cell = refined(0.04);
  mpm_sim* sim = two_discs(&given, MPM_ACCURATE, cell, FRAMES);
  const double rounding = by_precision(&given, 1e-5, 1e-12) * 0.15 * history_at(sim, "Mass", 0, 0);
  double most_energy = 0;
  double most_strain = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    const double energy = total_energy(sim, frame) / total_energy(sim, 0);
    most_energy = fmax(most_energy, energy);
    plot_ours("", 0.03 * frame, energy);
    plot_reference("", 0.03 * frame, 1);
    most_strain =
        fmax(most_strain, history_at(sim, "StrainEnergy", frame, 0) / total_energy(sim, 0));
  }
  MEASURE_NEAR("Change of momentum", change_in(sim, "Momentum"), 0, rounding);
  MEASURE_MISS("Change of angular momentum", change_in(sim, "AngularMomentum"), 0, rounding);
  MEASURE("Most energy, over the first", most_energy, 1, 0.01);
  CHECK(most_strain > 0.3);

  mpm_sim* classic = two_discs(&given, MPM_CLASSIC, cell, FRAMES);
  CHECK_NEAR(change_in(classic, "Momentum"), 0, rounding);
  MEASURE_NEAR("Change of angular momentum, by Classic", change_in(classic, "AngularMomentum"), 0,
               rounding);
  mpm_sim_destroy(classic);
  if (given.block.dimension == 2) {
    mpm_sim* finer = two_discs(&given, MPM_ACCURATE, cell / 2, FRAMES);
    CHECK(change_in(finer, "AngularMomentum") < change_in(sim, "AngularMomentum") / 2);
    mpm_sim_destroy(finer);
  }
  mpm_sim_destroy(sim);
}

TEST_MAIN(SINGLE(bar_has_its_period), EACH(column_bears_its_weight),
          ONCE(cantilever_sags_and_swings), SINGLE(block_slides_down_a_wall),
          SINGLE(block_slides_down_a_mesh), EACH(collider_weighs_ten_kilograms),
          EACH(two_discs_keep_their_momentum))
