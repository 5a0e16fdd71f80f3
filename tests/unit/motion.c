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
                       COLUMN(" velocity_y [m/s]\r", EMPTY, 0, 0, 1, 2, 0),
                       COLUMN("TIME (s)", EMPTY, 0, 0, 1, 2, 0)),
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
  check_refused(&given, PLATE(2, COLUMN("Time", 0, 1), COLUMN("Stroke", 0, 1)), "no column X");
  check_refused(&given, PLATE(2, COLUMN("Time", 0, 1), COLUMN("X", 0, 1), COLUMN("x", 0, 2)),
                "two columns for X");
  check_refused(&given, PLATE(3, COLUMN("Time", 0, 2, 1), COLUMN("X", 0, 1, 2)),
                "from 2 to 1 in row 3");
  check_refused(&given, PLATE(3, COLUMN("Time", 0, 1, 2), COLUMN("Y", 0, EMPTY, 2)),
                "Column Y of the Motion table has no number within 1e+15 in row 2");
  check_refused(&given, PLATE(0, COLUMN("Time", 0), COLUMN("Y", 0)), "no rows");
}

TEST_MAIN(ONCE(steady_motion_turns_about_the_centre),
          ONCE(a_table_is_linear_between_rows_and_still_beyond),
          ONCE(velocities_and_accelerations_are_integrated), ONCE(turns_are_about_y_then_x_then_z),
          ONCE(a_table_as_a_spreadsheet_saves_it), ONCE(a_bad_table_names_the_column_or_the_row))
