/* Nothing gets through a collider, however thin or fast it is. */
#include "support/harness.h"
#include "support/staging.h"

static const stuff WATER = {"Water", 1000, 1e5, 0};
static const stuff JELLY = {"Jelly", 1000, 1e5, 0};

/* The sheet is at each place within a cell in turn, a node's own included. In single precision
 * the jelly feels the rounding of the water's speed, which only Classic damps. */
static void a_sheet_parts_water_from_jelly(setup given) {
  const double cell = 0.02;
  for (int place = 0; place < 3; place++) {
    const double x = 0.3 + 0.37 * cell * place;
    mpm_scene_def def = room(&given, 0.5, 0.3, 3 * cell, cell);
    def.gravity[1] = 0;
    mpm_scene* scene = open_scene(&def);
    mpm_body_def water = body_of(cuboid(0.1, 0.05, 0, 0.25, 0.25, 3 * cell));
    water.velocity[0] = 2;
    add_made_of(scene, water, WATER);
    add_made_of(scene, body_of(cuboid(x, 0.1, 0, x + 0.1, 0.2, 3 * cell)), JELLY);
    add_collider(scene, collider_of(moved(partition(0.3, 3 * cell), x, 0, 0)));
    mpm_run_def run = frames_of(&given, 0.02, 10);
    run.precision = place == 1 ? MPM_SINGLE : MPM_DOUBLE;
    run.method = place == 1 ? MPM_CLASSIC : MPM_ACCURATE;
    mpm_sim* sim = start_scene(scene, &run);
    for (int frame = 1; frame <= 10; frame++) {
      seek(sim, frame);
      CHECK(spread_of(sim, MPM_FIELD_POSITION, 0, 0).most < x);
      CHECK_NEAR(fastest(sim, 1), 0, 1e-6);
    }
    CHECK(history_mean(sim, "Force Collider1", 1, 0) * 0.2 >
          0.5 * history_at(sim, "Momentum", 0, 0));
    mpm_sim_destroy(sim);
  }
}

static void a_slanted_wall_half_a_cell_thick_stops_a_jet(setup given) {
  const double cell = 0.02;
  const double slant = 0.3;
  const mpm_scene_def def = room(&given, 0.6, 0.3, 3 * cell, cell);
  mpm_scene* scene = open_scene(&def);
  mpm_body_def water = body_of(cuboid(0, 0, 0, 0.2, 0.2, 3 * cell));
  water.velocity[0] = 8;
  add_made_of(scene, water, WATER);
  add_collider(
      scene,
      collider_of(moved(rotated(cuboid(0, -0.1, -0.1, cell / 2, 0.5, 0.2), 2, slant), 0.4, 0, 0)));
  const mpm_run_def run = frames_of(&given, 0.3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  double* position = read_field(sim, MPM_FIELD_POSITION);
  int64_t through = 0;
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    through += (position[3 * i] - 0.4) * cos(slant) + position[3 * i + 1] * sin(slant) > 0;
  }
  free(position);
  CHECK(through == 0 && frame_is_sound(sim));
  mpm_sim_destroy(sim);
}

/* The part of the particles that are within the cup, which is collider 0. */
static double part_in_cup(mpm_sim* sim, double radius, double height) {
  double pose[16];
  CHECK(mpm_sim_collider_pose(sim, 0, pose, NULL) == MPM_OK);
  double* position = read_field(sim, MPM_FIELD_POSITION);
  const int64_t count = info_of(sim).particle_count;
  int64_t inside = 0;
  for (int64_t i = 0; i < count; i++) {
    double local[3] = {0, 0, 0};
    for (int n = 0; n < 9; n++) {
      local[n % 3] += pose[n / 3 * 4 + n % 3] * (position[3 * i + n / 3] - pose[n / 3 * 4 + 3]);
    }
    inside += hypot(local[0], local[2]) < radius && local[1] > 0 && local[1] < height;
  }
  free(position);
  return (double)inside / (double)count;
}

static void a_cup_keeps_its_water_until_it_pours(setup given) {
  const double radius = 0.06;
  const double height = 0.2;
  mpm_scene_def def = room(&given, 0.7, 0.5, 0.2, 0.02);
  def.lower[0] = def.lower[1] = def.lower[2] = -0.2;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene,
              body_of(turned_mesh((const double[]){0, 0, radius, 0, radius, 0.06, 0, 0.06}, 4, 24)),
              WATER);
  mpm_collider_def vessel = collider_of(cup(radius, height));
  const mpm_column table[] = {{"Time", (const double[]){0, 0.3, 0.6, 1.0, 1.4}},
                              {"VelocityX", (const double[]){0, 1, 0, 0, 0}},
                              {"VelocityY", (const double[]){0, 0.5, 0, 0, 0}},
                              {"RotationZ", (const double[]){0, 0, 0, -35, -135}}};
  vessel.motion = table;
  vessel.motion_columns = 4;
  vessel.motion_rows = 5;
  add_collider(scene, vessel);
  const mpm_run_def run = frames_of(&given, 0.025, 80);
  mpm_sim* sim = start_scene(scene, &run);
  /* It keeps its depth. Sloshing raises its middle, so that is judged at its lowest too. */
  double lowest = (double)INFINITY;
  for (int frame = 0; frame <= 40; frame++) {
    seek(sim, frame);
    CHECK_NEAR(part_in_cup(sim, radius, height), 1, 0);
    double pose[16];
    CHECK(mpm_sim_collider_pose(sim, 0, pose, NULL) == MPM_OK);
    const double height_of_middle = spread_of(sim, MPM_FIELD_POSITION, 1, -1).mean - pose[7];
    lowest = frame >= 12 && frame <= 24 ? fmin(lowest, height_of_middle) : lowest;
    CHECK(frame != 24 || height_of_middle > 0.97 * 0.03);
  }
  CHECK(lowest < 1.1 * 0.03);
  seek(sim, 80);
  CHECK_NEAR(part_in_cup(sim, radius, height), 0, 0.05);
  mpm_sim_destroy(sim);
}

/* One particle, with lengths in cells, after it has gone on for a unit of time. */
static mpm_sim* drop_beside(const setup* given, mpm_mesh surface, const double place[3], int axis) {
  mpm_scene_def def = room(given, 8, 8, 8, 1);
  def.lower[0] = def.lower[2] = -8;
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def drop = body_of((mpm_mesh){0});
  drop.count = 1;
  drop.positions = place;
  drop.velocity[axis] = 1;
  add_made_of(scene, drop, WATER);
  add_collider(scene, collider_of(surface));
  const mpm_run_def run = frames_of(given, 1, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  return sim;
}

/* Each is as near a voxel as it can get. If the guard held it and the ghosts did not, it would hang
 * there and gain speed for ever. */
static void no_drop_hangs_on_a_surface(setup given) {
  given.block.dimension = 3;
  mpm_sim* sim =
      drop_beside(&given, moved(partition(8, 8), 3.2, 0, 0), (double[]){3.1243, 3, 3}, 1);
  CHECK_NEAR(spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, -1).mean, 1, 0.01);
  mpm_sim_destroy(sim);

  const mpm_mesh tube = turned_mesh((const double[]){3.155, 0, 3.155, 8}, 2, 200);
  sim = drop_beside(&given, tube, (double[]){3.123, 3, 0.37}, 0);
  CHECK(spread_of(sim, MPM_FIELD_VELOCITY, 0, -1).mean < 0.1);
  mpm_sim_destroy(sim);
}

/* A piston whose table has it cross 20 cells in a hundredth of a frame. */
static mpm_scene* leaping_piston(const setup* given) {
  const mpm_scene_def def = room(given, 1, 0.2, 0.06, 0.02);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0.2, 0, 0, 0.3, 0.1, 0.06)), WATER);
  mpm_collider_def piston = collider_of(moved(partition(0.4, 0.3), 0.1, -0.1, -0.1));
  const mpm_column table[] = {{"Time", (const double[]){0.015, 0.0151}},
                              {"X", (const double[]){0, 0.4}}};
  piston.name = "Piston";
  piston.motion = table;
  piston.motion_columns = piston.motion_rows = 2;
  add_collider(scene, piston);
  return scene;
}

static void a_leap_keeps_speeds_and_memory_bounded(setup given) {
  const mpm_run_def run = frames_of(&given, 0.01, 2);
  mpm_sim* sim = start_scene(leaping_piston(&given), &run);
  seek(sim, 1);
  const int64_t before = info_of(sim).peak_memory_bytes;
  seek(sim, 2);
  CHECK(frame_is_sound(sim));
  CHECK(spread_of(sim, MPM_FIELD_POSITION, 0, -1).least > 0.5);
  CHECK(fastest(sim, -1) < 2 * 0.4 / 1e-4);
  CHECK(info_of(sim).peak_memory_bytes < 2 * before);
  mpm_sim_destroy(sim);
}

static void a_fixed_step_too_long_for_a_collider_is_refused(setup given) {
  mpm_error error;
  mpm_run_def run = frames_of(&given, 0.01, 2);
  run.time_stepping = MPM_FIXED;
  run.time_step = 1e-4;
  CHECK_FAILURE(scene_status(leaping_piston(&given), &run, &error), MPM_UNSTABLE, &error,
                "\"Piston\" reaches a speed of 4e+03");
}

/* The mean velocity of jelly that touches a plate, which sets off at a slant. */
static void velocity_on_plate(const setup* given, mpm_contact contact, double rising,
                              double velocity[2]) {
  mpm_scene_def def = room(given, 0.6, 0.6, 0.3, 0.025);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0.25, 0.3, 0.1, 0.35, 0.35, 0.2)), JELLY);
  mpm_collider_def plate = collider_of(cuboid(0.05, 0.2, 0.05, 0.5, 0.3, 0.25));
  plate.contact = contact;
  plate.velocity[0] = 0.1;
  plate.velocity[1] = rising;
  add_collider(scene, plate);
  const mpm_run_def run = frames_of(given, 0.005, 40);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 40);
  for (int a = 0; a < 2; a++) {
    velocity[a] = history_mean(sim, "Momentum", 10, a) / history_at(sim, "Mass", 0, 0);
  }
  mpm_sim_destroy(sim);
}

static void each_contact_holds_what_it_should(setup given) {
  const double expected[3][2] = {
      [MPM_SEPARATE] = {0, 0}, [MPM_SLIP] = {0, -0.1}, [MPM_STICK] = {0.1, -0.1}};
  for (int contact = 0; contact < 3; contact++) {
    double velocity[2];
    velocity_on_plate(&given, (mpm_contact)contact, -0.1, velocity);
    CHECK_NEAR(velocity[0], expected[contact][0], 0.005);
    CHECK_NEAR(velocity[1], expected[contact][1], 0.005);
  }
}

static void forces_explain_all_change_of_momentum(setup given) {
  static const char* const columns[] = {"Force WallXMin", "Force WallXMax", "Force WallYMin",
                                        "Force WallYMax", "Force Paddle",   "Force WallZMin",
                                        "Force WallZMax"};
  const mpm_scene_def def = room(&given, 0.4, 0.4, 0.08, 0.02);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(0.4, 0.14, 0.08)), WATER);
  mpm_collider_def paddle = collider_of(moved(partition(0.3, 0.06), 0.2, 0.02, 0.01));
  paddle.name = "Paddle";
  paddle.friction = 0.2;
  paddle.angular_velocity[2] = 5;
  add_collider(scene, paddle);
  const mpm_run_def run = frames_of(&given, 0.1, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  const double weight = 9.8 * history_at(sim, "Mass", 0, 0);
  for (int a = 0; a < 2; a++) {
    double force = a == 1 ? -weight : 0;
    for (int n = 0; n < 1 + 2 * given.block.dimension; n++) {
      force -= history_at(sim, columns[n], 1, a);
    }
    CHECK_NEAR(history_at(sim, "Momentum", 1, a) / 0.1, force,
               by_precision(&given, 1e-4, 1e-11) * weight);
  }
  CHECK(history_at(sim, "Torque Paddle", 1, 2) < 0);
  mpm_sim_destroy(sim);
}

/* The same plate is askew in the second run, where no two of its bricks are alike. */
static void a_flat_face_takes_little_memory(setup given) {
  int64_t bytes[2];
  given.block.dimension = 3;
  for (int askew = 0; askew < 2; askew++) {
    const mpm_scene_def def = room(&given, 1, 1, 1, 0.01);
    mpm_scene* scene = open_scene(&def);
    add_made_of(scene, body_of(box_mesh(0.02, 0.02, 0.02)), WATER);
    const mpm_mesh plate = moved(partition(0.8, 0.8), 0.5, 0.1, 0.1);
    for (int64_t n = 0; askew && n < plate.point_count; n++) {
      double* point = (double*)plate.points + 3 * n;
      point[0] += 0.0137 * point[1] + 0.0071 * point[2];
    }
    add_collider(scene, collider_of(plate));
    const mpm_run_def run = frames_of(&given, 1e-4, 1);
    mpm_sim* sim = start_scene(scene, &run);
    bytes[askew] = info_of(sim).memory_bytes;
    mpm_sim_destroy(sim);
  }
  CHECK(3 * bytes[0] < bytes[1]);
}

TEST_MAIN(ONCE(a_flat_face_takes_little_memory), ONCE(no_drop_hangs_on_a_surface),
          SINGLE(a_sheet_parts_water_from_jelly),
          EACH(a_slanted_wall_half_a_cell_thick_stops_a_jet),
          SINGLE(a_cup_keeps_its_water_until_it_pours),
          EACH(a_leap_keeps_speeds_and_memory_bounded),
          ONCE(a_fixed_step_too_long_for_a_collider_is_refused),
          EACH(each_contact_holds_what_it_should), EACH(forces_explain_all_change_of_momentum))
