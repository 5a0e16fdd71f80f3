/* Where a collider's settings and its table put it. */
#include "support/harness.h"
#include "support/staging.h"

#define EMPTY ((double)NAN)
#define COLUMN(name, ...)                                                                          \
  {                                                                                                \
    name, (const double[]) {                                                                       \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }
/* A plate whose first corner is the origin, with a table of so many rows. */
#define PLATE(rows, ...)                                                                           \
  plate_with((const mpm_column[]){__VA_ARGS__},                                                    \
             sizeof((const mpm_column[]){__VA_ARGS__}) / sizeof(mpm_column), rows)

static mpm_collider_def plate_with(const mpm_column* columns, size_t count, int rows) {
  mpm_collider_def plate = collider_of(box_mesh(0.2, 0.2, 0.2));
  plate.name = "Plate";
  plate.motion = columns;
  plate.motion_columns = (int64_t)count;
  plate.motion_rows = rows;
  return plate;
}

static mpm_scene* soft_drop(setup given) {
  given.block.dimension = 3;
  mpm_scene_def def = room(&given, 9, 9, 9, 0.2);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(8, 8, 8, 8.2, 8.2, 8.2)), (stuff){"Fluid", 1, 1, 0});
  return scene;
}

/* Checks where the point (1, 0, 0) has been taken at a time, which is a multiple of 0.5. */
static void check_taken_to(const setup* given, mpm_collider_def plate, double time, double x,
                           double y, double z) {
  mpm_scene* scene = soft_drop(*given);
  add_collider(scene, plate);
  const mpm_run_def run = frames_of(given, 0.5, 8);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, mpm_sim_frame_at(sim, time));
  double pose[16];
  CHECK(mpm_sim_collider_pose(sim, 0, pose, NULL) == MPM_OK);
  CHECK_NEAR(pose[0] + pose[3], x, 1e-12);
  CHECK_NEAR(pose[4] + pose[7], y, 1e-12);
  CHECK_NEAR(pose[8] + pose[11], z, 1e-12);
  mpm_sim_destroy(sim);
}

static void steady_motion_turns_about_the_centre(setup given) {
  mpm_collider_def plate = plate_with(NULL, 0, 0);
  plate.velocity[2] = 0.5;
  plate.angular_velocity[2] = TURN / 4;
  check_taken_to(&given, plate, 1, 0.2, 1, 0.5);
  plate.surface = box_mesh(0.2, 0.2, 0.2);
  plate.center = (const double[]){0, 0, 0};
  check_taken_to(&given, plate, 1, 0, 1, 0.5);
}

static void a_table_is_linear_between_rows_and_still_beyond(setup given) {
  const double expected[4][2] = {{0.5, 1.25}, {1.5, 1.75}, {2.5, 1.75}, {4, 1.25}};
  for (int i = 0; i < 4; i++) {
    check_taken_to(&given, PLATE(3, COLUMN("Time", 1, 2, 3), COLUMN("X", 0.25, 1.25, 0.25)),
                   expected[i][0], expected[i][1], 0, 0);
  }
}

static void velocities_and_accelerations_are_integrated(setup given) {
  check_taken_to(&given,
                 PLATE(3, COLUMN("Time", 0, 1, 2), COLUMN("VelocityY", 0, 1, 2),
                       COLUMN("AccelerationZ", 0, 1, 2), COLUMN("AccelerationY", 9, 9, 9)),
                 1.5, 1, 1.5 * 1.5 / 2, 1.5 * 1.5 * 1.5 / 6);
}

static void turns_are_about_y_then_x_then_z(setup given) {
  mpm_collider_def plate = PLATE(2, COLUMN("Time", 0, 1), COLUMN("RotationX", 0, 90),
                                 COLUMN("RotationY", 0, 90), COLUMN("RotationZ", 0, 90));
  plate.center = (const double[]){0, 0, 0};
  check_taken_to(&given, plate, 1, -1, 0, 0);
}

static void a_table_as_a_spreadsheet_saves_it(setup given) {
  check_taken_to(&given,
                 PLATE(6, COLUMN("\xef\xbb\xbfNote", EMPTY, EMPTY, 7, EMPTY, EMPTY, EMPTY),
                       COLUMN(" velocity_y [m/s]\r", EMPTY, 0, EMPTY, 1, 2, EMPTY),
                       COLUMN("TIME (s)", EMPTY, 0, EMPTY, 1, 2, EMPTY)),
                 1.5, 1, 1.5 * 1.5 / 2, 0);
}

static void check_refused(const setup* given, mpm_collider_def plate, const char* words) {
  mpm_error error;
  mpm_scene* scene = soft_drop(*given);
  CHECK_FAILURE(mpm_scene_add_collider(scene, &plate, &error), MPM_INVALID, &error, words);
  CHECK(strstr(error.message, "\"Plate\""));
  free_mesh(plate.surface);
  mpm_scene_destroy(scene);
}

static void a_bad_table_names_the_column_or_the_row(setup given) {
  check_refused(&given, PLATE(2, COLUMN("t", 0, 1), COLUMN("X", 0, 1)), "no column Time");
  check_refused(&given, PLATE(2, COLUMN("Time", 0, 1), COLUMN("Force", 0, 1)), "no column X");
  check_refused(&given, PLATE(2, COLUMN("Time", 0, 1), COLUMN("X", 0, 1), COLUMN("x", 0, 2)),
                "two columns for X");
  check_refused(&given, PLATE(3, COLUMN("Time", 0, 2, 1), COLUMN("X", 0, 1, 2)),
                "from 2 to 1 in row 3");
  check_refused(&given, PLATE(3, COLUMN("Time", 0, 1, 2), COLUMN("Y", 0, EMPTY, 2)),
                "Column Y of the Motion table has no number within 1e+15 in row 2");
  check_refused(&given, PLATE(0, COLUMN("Time", 0), COLUMN("Y", 0)), "no rows");
}

/* Where a column that is 3 from time 0 to 4 has taken the point (1, 0, 0) by time 2. */
static void check_steady_column(const setup* given, const char* name, double x, double y) {
  mpm_collider_def plate = PLATE(2, COLUMN("Time", 0, 4), COLUMN(name, 3, 3));
  plate.center = (const double[]){0, 0, 0};
  check_taken_to(given, plate, 2, x, y, 0);
}

static void units_are_converted_however_they_are_spelt(setup given) {
  const struct {
    const char* name;
    double moved;
  } cases[] = {{"Y (m)", 3},
               {"Y [cm]", 0.03},
               {"Y（MM）", 0.003},
               {"Y (in)", 0.0762},
               {"Y (ft)", 0.9144},
               {"Y (µm)", 3e-6},
               {"y_mm", 0.003},
               {"Y in mm", 0.003},
               {"Y in", 0.0762},
               {"Y [-]", 3},
               {"Disp Y", 3},
               {"Y-displacement, cm", 0.03},
               {"Uy", 3},
               {"VelocityY (mm/ms)", 6},
               {"Vel. Y (in/sec)", 0.1524},
               {"Velocity (Y) [mm/min]", 1e-4},
               {"Velocity (cm s-1) Y", 0.06},
               {"AccelerationY (g)", 6 * 9.80665},
               {"AccY (Gal)", 0.06},
               {"AccelerationY (m/s^2)", 6},
               {"AccelerationY (mm/s2)", 0.006},
               {"AccelerationY (cm/s²)", 0.06},
               {"AccelerationY (cm/sec/sec)", 0.06},
               {"AccelerationY (ms⁻²)", 6},
               {"accel_y_in/s**2", 0.1524}};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    check_steady_column(&given, cases[n].name, 1, cases[n].moved);
  }
  check_steady_column(&given, "RotationZ (rad)", cos(3), sin(3));
  check_steady_column(&given, "Rot Z (°)", cos(TURN / 120), sin(TURN / 120));
  const char* const times[] = {"Time (ms)", "Time_ms", "t [msec]"};
  for (int n = 0; n < 3; n++) {
    check_taken_to(&given, PLATE(2, COLUMN(times[n], 0, 4000), COLUMN("Y", 0, 1)), 1, 1, 0.25, 0);
  }
}

static void an_unknown_unit_or_one_of_another_quantity_is_refused(setup given) {
  const char* const names[] = {"X (furlong)",     "X (s)",         "X (m/s)",
                               "VelocityX (m)",   "VelocityX (g)", "AccelerationX (m/s)",
                               "RotationX (mm)",  "X (m) (mm)",    "AccelerationX (m/s3)",
                               "VelocityX (m/s2)"};
  for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
    check_refused(&given, PLATE(2, COLUMN("Time", 0, 1), COLUMN(names[n], 0, 1)), "known unit");
  }
  check_refused(&given, PLATE(2, COLUMN("Time (m)", 0, 1), COLUMN("X", 0, 1)), "unit of time");
}

static void what_looks_like_motion_is_never_ignored(setup given) {
  const char* const refused[] = {"Rotation",  "Displacement",    "Position Y", "Y2",
                                 "Y_furlong", "Stroke",          "NS (g)",     "Rz",
                                 "dy",        "AngularVelocityZ"};
  for (size_t n = 0; n < sizeof refused / sizeof *refused; n++) {
    check_refused(&given, PLATE(1, COLUMN("Time", 0), COLUMN("X", 0), COLUMN(refused[n], 0)),
                  refused[n]);
  }
  const char* const ignored[] = {"Notes", "Force Y (kN)", "Fy", "Mass (g)", "Index", "Time step",
                                 "T",     "Accuracy",     ""};
  for (size_t n = 0; n < sizeof ignored / sizeof *ignored; n++) {
    check_taken_to(&given, PLATE(1, COLUMN("Time", 0), COLUMN("X", 1), COLUMN(ignored[n], 5)), 1, 2,
                   0, 0);
  }
}

/* A soft block in 2D, beside a line whose one column goes from 0 to 0.5 as Time goes to 2. */
static mpm_status configure_in(const setup* given, mpm_units units, double density,
                               const char* time, const char* name, double pose[16],
                               mpm_error* error) {
  setup flat = *given;
  flat.block.dimension = 2;
  mpm_scene_def def = room(&flat, 9, 9, 9, 0.2);
  def.gravity[1] = 0;
  def.units = units;
  mpm_scene* scene = open_scene(&def);
  mpm_collider_def plate = PLATE(2, COLUMN(time, 0, 2), COLUMN(name, 0, 0.5));
  mpm_status status = mpm_scene_add_collider(scene, &plate, error);
  free_mesh(plate.surface);
  add_made_of(scene, body_of(cuboid(8, 8, 8, 8.2, 8.2, 8.2)),
              (stuff){"Fluid", density, density, 0});
  const mpm_run_def run = frames_of(&flat, 0.5, 8);
  mpm_sim* sim = NULL;
  CHECK(mpm_sim_create(&sim, NULL) == MPM_OK);
  status = status == MPM_OK ? mpm_sim_configure(sim, scene, &run, error) : status;
  if (status == MPM_OK) {
    seek(sim, 2);
    CHECK(mpm_sim_collider_pose(sim, 0, pose, NULL) == MPM_OK);
  }
  mpm_sim_destroy(sim);
  mpm_scene_destroy(scene);
  return status;
}

static void the_scene_s_units_are_what_a_table_is_converted_to(setup given) {
  const struct {
    mpm_units units;
    double density;
    const char *time, *name;
    double moved;
  } cases[] = {{MPM_UNITS_MM_T_S, 7.85e-9, "Time (s)", "X (cm)", 2.5},
               {MPM_UNITS_MM_KG_MS, 7.85e-6, "Time (s)", "X (m)", 0.25},
               {MPM_UNITS_MM_KG_MS, 7.85e-6, "Time", "VelocityX (m/s)", 0.125},
               {MPM_UNITS_MM_KG_MS, 7.85e-6, "Time (ms)", "AccelerationX (g)", 9.80665e-3 / 24},
               /* These come to the same in the set that the density is in. */
               {MPM_UNITS_SI, 7.85e-9, "Time (s)", "X", 0.25},
               {MPM_UNITS_SI, 7.85e-6, "Time", "VelocityX (m/s)", 0.125},
               {MPM_UNITS_SI, 7.3e-4, "Time", "X", 0.25}};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    double pose[16] = {0};
    CHECK(configure_in(&given, cases[n].units, cases[n].density, cases[n].time, cases[n].name, pose,
                       NULL) == MPM_OK);
    CHECK_NEAR(pose[3], cases[n].moved, 1e-12);
  }
}

static void a_conversion_into_a_set_that_the_densities_belie_is_refused(setup given) {
  const struct {
    mpm_units units;
    double density;
    const char *time, *name, *words;
  } cases[] = {{MPM_UNITS_SI, 7.85e-9, "Time (s)", "X (mm)", "Set Units to mm-t-s"},
               {MPM_UNITS_SI, 7.85e-6, "Time (s)", "X", "Set Units to mm-kg-ms"},
               {MPM_UNITS_MM_T_S, 7850, "Time", "AccelerationX (g)", "Set Units to SI"},
               {MPM_UNITS_SI, 7.3e-4, "Time", "X (in)", "Units SI"}};
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    mpm_error error;
    double pose[16];
    CHECK_FAILURE(configure_in(&given, cases[n].units, cases[n].density, cases[n].time,
                               cases[n].name, pose, &error),
                  MPM_INVALID, &error, cases[n].words);
  }
}

static void in_2d_a_rotation_is_about_z_and_z_alone_is_refused(setup given) {
  mpm_error error;
  double pose[16] = {0};
  CHECK(configure_in(&given, MPM_UNITS_SI, 1, "Time", "Rotation (rad)", pose, NULL) == MPM_OK);
  CHECK_NEAR(pose[4], sin(0.25), 1e-12);
  CHECK_FAILURE(configure_in(&given, MPM_UNITS_SI, 1, "Time", "Z", pose, &error), MPM_INVALID,
                &error, "out of the plane");
}

TEST_MAIN(ONCE(steady_motion_turns_about_the_centre),
          ONCE(a_table_is_linear_between_rows_and_still_beyond),
          ONCE(velocities_and_accelerations_are_integrated), ONCE(turns_are_about_y_then_x_then_z),
          ONCE(a_table_as_a_spreadsheet_saves_it), ONCE(a_bad_table_names_the_column_or_the_row),
          ONCE(units_are_converted_however_they_are_spelt),
          ONCE(an_unknown_unit_or_one_of_another_quantity_is_refused),
          ONCE(what_looks_like_motion_is_never_ignored),
          ONCE(the_scene_s_units_are_what_a_table_is_converted_to),
          ONCE(a_conversion_into_a_set_that_the_densities_belie_is_refused),
          ONCE(in_2d_a_rotation_is_about_z_and_z_alone_is_refused))
