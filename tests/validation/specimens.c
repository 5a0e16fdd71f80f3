/* Sand in a testing machine: specimens of many particles between moving plates. */
#include "materials/recipe.h"
#include "validation/measure.h"

static mpm_scene* weightless_room(const setup* given, double width, double height, double cell,
                                  mpm_contact base) {
  mpm_scene_def def = room(given, width, height, width, cell);
  def.gravity[1] = 0;
  def.walls[0] = def.walls[1] = def.walls[4] = MPM_SLIP;
  def.walls[2] = base;
  return open_scene(&def);
}

/* A quarter of a cylinder 0.1 across and 0.1 high, between smooth plates. It yields at a strain of
 * 0.35 %, and is taken to 1 %. */
static void an_unconfined_cylinder_fails_as_mohr_and_coulomb_say(setup given) {
  enum { FRAMES = 20 };
  given.block.dimension = 3;
  for (int n = 0; n < (reporting() ? 1 : 3); n++) {
    const double cell = refined(n == 2 ? 0.075 / 9 : 0.0125);
    const double height = 0.1 + (n > 0 ? 0.37 * cell : 0);
    const double degrees = n == 1 ? 45 : 30;
    mpm_scene* scene = weightless_room(&given, 0.075, 0.125, cell, MPM_SLIP);
    const double outline[] = {0, 0, 0.05, 0, 0.05, height, 0, height};
    add_recipe(scene, body_of(turned_mesh(outline, 4, 64)),
               &(recipe){"Sand", {{"FrictionAngle", degrees}, {"Cohesion", 1e4}}});
    mpm_collider_def plate = collider_of(cuboid(-0.1, height, -0.1, 0.2, 0.2, 0.2));
    plate.velocity[1] = -0.025;
    add_collider(scene, plate);
    const mpm_run_def run = frames_of(&given, 0.002, FRAMES);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, FRAMES);
    const double area = TURN / 8 * 0.05 * 0.05;
    const double strength = 20 * tan(TURN / 8 + degrees * TURN / 720);
    for (int frame = 1; frame <= FRAMES; frame++) {
      const double strain = 0.025 * run.frame_interval * (frame - 0.5) / height;
      plot_ours("", 100 * strain, -1e-3 * history_at(sim, "Force WallYMin", frame, 1) / area);
      plot_reference("", 100 * strain, fmin(1e4 * strain, strength));
    }
    MEASURE("Strength, kPa", -1e-3 * history_mean(sim, "Force WallYMin", FRAMES - 4, 1) / area,
            strength, 0.04);
    mpm_sim_destroy(sim);
  }
}

enum { SQUEEZING = 5, SHEARING = 20, ROWS = SQUEEZING + SHEARING + 1 };

#define INTERVAL 0.005

/* From 0 to 1 as `part` does, beginning and ending at rest. */
static double eased(double part) {
  return (1 - cos(TURN / 2 * fmin(fmax(part, 0), 1))) / 2;
}

/* A lid that sticks comes down by a part of the height, and then slides by a tenth of it. */
static void add_lid(mpm_scene* scene, double height, double squeeze) {
  double times[ROWS];
  double across[ROWS];
  double down[ROWS];
  for (int row = 0; row < ROWS; row++) {
    times[row] = row * INTERVAL;
    across[row] = 0.1 * height * fmax(row - SQUEEZING, 0) / SHEARING;
    down[row] = height * expm1(-squeeze * eased((double)row / SQUEEZING));
  }
  mpm_collider_def lid = collider_of(cuboid(-0.1, height, 0, 0.3, 0.3, 1));
  lid.contact = MPM_STICK;
  lid.motion = (const mpm_column[]){{"Time", times}, {"X", across}, {"Y", down}};
  lid.motion_columns = 3;
  lid.motion_rows = ROWS;
  add_collider(scene, lid);
}

/* Two smooth plates squeeze a square's area by a part. Then one moves in by a tenth, and the other
 * out so as to keep the area. */
static void add_plates(mpm_scene* scene, double side, double squeeze) {
  for (int axis = 0; axis < 2; axis++) {
    double times[ROWS];
    double places[ROWS];
    for (int row = 0; row < ROWS; row++) {
      const double stretch = (axis ? -0.1 : 0.1) * eased((double)(row - SQUEEZING) / SHEARING);
      times[row] = row * INTERVAL;
      places[row] = side * expm1(stretch - squeeze / 2 * eased((double)row / SQUEEZING));
    }
    mpm_collider_def plate =
        collider_of(cuboid(axis ? -0.1 : side, axis ? side : -0.1, -0.1, 0.3, 0.3, 0.3));
    plate.name = axis ? "Lid" : "Side";
    plate.motion = (const mpm_column[]){{"Time", times}, {axis ? "Y" : "X", places}};
    plate.motion_columns = 2;
    plate.motion_rows = ROWS;
    add_collider(scene, plate);
  }
}

/* With no dilation, flow changes no volume, and so no pressure. */
static mpm_sim* measure_shearing(const setup* given, mpm_scene* scene, double squeeze) {
  const mpm_run_def run = frames_of(given, INTERVAL, ROWS - 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, SQUEEZING);
  const double first = 1e-3 * spread_of(sim, MPM_FIELD_PRESSURE, 0, -1).mean;
  double furthest = first;
  for (int frame = SQUEEZING; frame < ROWS; frame++) {
    seek(sim, frame);
    const double pressure = 1e-3 * spread_of(sim, MPM_FIELD_PRESSURE, 0, -1).mean;
    furthest = fabs(pressure - first) > fabs(furthest - first) ? pressure : furthest;
    plot_ours("", 10.0 * (frame - SQUEEZING) / SHEARING, pressure);
    plot_reference("", 10.0 * (frame - SQUEEZING) / SHEARING, first);
  }
  MEASURE("Pressure when squeezed, kPa", first, squeeze * 1e4 / 1.2, 0.05);
  MEASURE("Furthest from that in the shear, kPa", furthest, first, 0.1);
  return sim;
}

static void sand_sheared_at_constant_volume_keeps_its_pressure(setup given) {
  for (int n = 0; n < (reporting() ? 1 : 3); n++) {
    const double cell = refined(n == 2 ? 0.00625 : 0.01);
    const double height = 0.1 + (n > 0 ? 0.37 * cell : 0);
    mpm_scene* scene = weightless_room(&given, 0.2, 0.15, cell, MPM_STICK);
    add_recipe(scene, body_of(box_mesh(0.2, height, 1)), &(recipe){.name = "Sand"});
    add_lid(scene, height, 0.007);
    mpm_sim_destroy(measure_shearing(&given, scene, 0.007));
  }
}

static void sand_between_two_plates_keeps_its_pressure(setup given) {
  for (int n = 0; n < (reporting() ? 1 : 3); n++) {
    const double cell = refined(n == 2 ? 0.005 : 0.01);
    const double side = 0.1 + (n > 0 ? 0.37 * cell : 0);
    mpm_scene* scene = weightless_room(&given, 0.14, 0.14, cell, MPM_SLIP);
    add_recipe(scene, body_of(box_mesh(side, side, 1)), &(recipe){.name = "Sand"});
    add_plates(scene, side, 0.007);
    mpm_sim* sim = measure_shearing(&given, scene, 0.007);
    /* Each plate takes its own force, in the corner too. */
    const double on_wall = -history_at(sim, "Force WallXMin", SQUEEZING, 0);
    CHECK_WITHIN(history_at(sim, "Force Side", SQUEEZING, 0), on_wall, 0.01);
    CHECK_NEAR(history_at(sim, "Force Side", SQUEEZING, 1), 0, 0.01 * on_wall);
    mpm_sim_destroy(sim);
  }
}

/* A box takes the place of the walls, so in 3D there are corners of one, two and three colliders.
 */
static void sand_in_a_box_keeps_its_pressure(setup given) {
  const bool flat = given.block.dimension == 2;
  const double cell = flat ? 0.01 : 0.02;
  mpm_scene_def def = room(&given, 0.2, 0.2, 0.2, cell);
  def.gravity[1] = 0;
  def.lower[0] = -3.29 * cell;
  def.lower[1] = -3.6 * cell;
  def.lower[2] = -3.45 * cell;
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.1, 0.1, 0.1)), &(recipe){.name = "Sand"});
  add_collider(scene, collider_of(box_mesh(0.2, 0.2, 0.1)));
  add_plates(scene, 0.1, 0.007);
  mpm_sim_destroy(measure_shearing(&given, scene, 0.007));
}

TEST_MAIN(ONCE(an_unconfined_cylinder_fails_as_mohr_and_coulomb_say),
          ONCE(sand_sheared_at_constant_volume_keeps_its_pressure),
          ONCE(sand_between_two_plates_keeps_its_pressure),
          SINGLE(sand_in_a_box_keeps_its_pressure))
