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

/* A lid that sticks comes down by a part of the height, and then slides by a tenth of it. */
static void add_lid(mpm_scene* scene, double height, double squeeze, double interval) {
  double times[ROWS];
  double across[ROWS];
  double down[ROWS];
  for (int row = 0; row < ROWS; row++) {
    times[row] = row * interval;
    across[row] = 0.1 * height * fmax(row - SQUEEZING, 0) / SHEARING;
    down[row] =
        height * expm1(-squeeze * (1 - cos(TURN / 2 * fmin(row, SQUEEZING) / SQUEEZING)) / 2);
  }
  mpm_collider_def lid = collider_of(cuboid(-0.1, height, 0, 0.3, 0.3, 1));
  lid.contact = MPM_STICK;
  lid.motion = (const mpm_column[]){{"Time", times}, {"X", across}, {"Y", down}};
  lid.motion_columns = 3;
  lid.motion_rows = ROWS;
  add_collider(scene, lid);
}

/* With no dilation, flow changes no volume, and so no pressure. */
static void sand_sheared_at_constant_volume_keeps_its_pressure(setup given) {
  for (int n = 0; n < (reporting() ? 1 : 3); n++) {
    const double cell = refined(n == 2 ? 0.00625 : 0.01);
    const double height = 0.1 + (n > 0 ? 0.37 * cell : 0);
    mpm_scene* scene = weightless_room(&given, 0.2, 0.15, cell, MPM_STICK);
    add_recipe(scene, body_of(box_mesh(0.2, height, 1)), &(recipe){.name = "Sand"});
    const mpm_run_def run = frames_of(&given, 0.005, ROWS - 1);
    add_lid(scene, height, 0.007, run.frame_interval);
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
    MEASURE("Pressure when squeezed, kPa", first, 0.007 * 1e4 / 1.2, 0.05);
    MEASURE("Furthest from that in the shear, kPa", furthest, first, 0.1);
    mpm_sim_destroy(sim);
  }
}

TEST_MAIN(ONCE(an_unconfined_cylinder_fails_as_mohr_and_coulomb_say),
          ONCE(sand_sheared_at_constant_volume_keeps_its_pressure))
