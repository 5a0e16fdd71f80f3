/* Scenes that start in equilibrium under their weight, and must stay there. Each runs on two sizes
 * of cell, and also off the grid's nodes. */
#include "materials/recipe.h"
#include "validation/measure.h"

typedef struct {
  double cell, shift;
} placing;

/* tools/validate refines the first alone. */
static int placings(void) {
  return reporting() ? 1 : 3;
}

static placing placing_of(int n, double coarse_cell) {
  const double cell = refined(n == 2 ? coarse_cell / 2 : coarse_cell);
  return (placing){cell, n == 0 ? 0 : 0.37 * cell};
}

/* The most that any particle has in a frame, over gravity's. */
static double top_acceleration(mpm_sim* sim, int frames) {
  seek(sim, 0);
  double* before = read_field(sim, MPM_FIELD_VELOCITY);
  double top = 0;
  for (int frame = 1; frame <= frames; frame++) {
    seek(sim, frame);
    double* now = read_field(sim, MPM_FIELD_VELOCITY);
    double change = 0;
    for (int64_t i = 0; i < 3 * info_of(sim).particle_count; i += 3) {
      change = fmax(change, hypot(hypot(now[i] - before[i], now[i + 1] - before[i + 1]),
                                  now[i + 2] - before[i + 2]));
    }
    const double acceleration = change * frame / (9.8 * info_of(sim).time);
    plot_ours("", info_of(sim).time, acceleration);
    plot_reference("", info_of(sim).time, 0);
    top = fmax(top, acceleration);
    free(before);
    before = now;
  }
  free(before);
  return top;
}

static const recipe FILL = {
    "Sand", {{"Density", 1900}, {"Stiffness", 5e7}, {"FrictionAngle", 35}, {"Cohesion", 5e3}}};

/* It is 10 high, with sides of 2 to 1. Off the nodes it stands on a collider. */
static void an_embankment_stays_still(setup given) {
  enum { FRAMES = 30 };
  for (int n = 0; n < placings(); n++) {
    const placing at = placing_of(n, 1);
    mpm_scene_def def = room(&given, 60, 14, 1, at.cell);
    def.walls[2] = MPM_STICK;
    mpm_scene* scene = open_scene(&def);
    const double base = n == 1 ? 2 + at.shift : 0;
    const double outline[] = {5, 0, 55, 0, 35, 10, 25, 10};
    add_recipe(scene, body_of(moved(loop_mesh(outline, 4), at.shift, base, 0)), &FILL);
    if (base > 0) {
      mpm_collider_def ground = collider_of(cuboid(2, -1, 0, 58, base, 1));
      ground.contact = MPM_STICK;
      add_collider(scene, ground);
    }
    const mpm_run_def run = frames_of(&given, 0.01, FRAMES);
    mpm_sim* sim = start_scene(scene, &run);
    MEASURE_NEAR("Top acceleration, g", top_acceleration(sim, FRAMES), 0, 0.01);
    MEASURE_NEAR("Settlement, mm", -1e3 * spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, -1).least, 0,
                 1);
    mpm_sim_destroy(sim);
  }
}

/* The embankment's section, turned about its axis. */
static void a_mound_stays_still(setup given) {
  given.block.dimension = 3;
  mpm_scene_def def = room(&given, 60, 16, 60, 2);
  def.walls[2] = MPM_STICK;
  mpm_scene* scene = open_scene(&def);
  const double outline[] = {0, 0, 25, 0, 5, 10, 0, 10};
  add_recipe(scene, body_of(moved(turned_mesh(outline, 4, 24), 30.3, 0, 29.4)), &FILL);
  const mpm_run_def run = frames_of(&given, 0.02, 10);
  mpm_sim* sim = start_scene(scene, &run);
  CHECK_NEAR(top_acceleration(sim, 10), 0, 0.01);
  mpm_sim_destroy(sim);
}

/* K is the thrust over that of a liquid as heavy. Elasticity gives nu / (1 - nu). */
static void sand_presses_steadily_on_a_wall(setup given) {
  enum { FRAMES = 20 };
  for (int n = 0; n < placings(); n++) {
    const placing at = placing_of(n, 0.25);
    const mpm_scene_def def = room(&given, n == 0 ? 4 : 5, 5, 1, at.cell);
    mpm_scene* scene = open_scene(&def);
    const double side = 4 + at.shift;
    add_recipe(scene, body_of(box_mesh(side, side, 1)), &(recipe){.name = "Sand"});
    if (n > 0) {
      mpm_collider_def wall = collider_of(cuboid(side, -1, 0, 4.8, 4.6, 1));
      wall.name = "Wall";
      wall.friction = 0.4;
      add_collider(scene, wall);
    }
    const mpm_run_def run = frames_of(&given, 0.01, FRAMES);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, FRAMES);
    double least = (double)INFINITY;
    double most = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
      const double ratio = history_at(sim, n > 0 ? "Force Wall" : "Force WallXMax", frame, 0) /
                           (0.5 * 1600 * 9.8 * side * side);
      least = fmin(least, ratio);
      most = fmax(most, ratio);
      plot_ours("", frame * run.frame_interval, ratio);
      plot_reference("", frame * run.frame_interval, 0.3 / 0.7);
    }
    MEASURE("Least K", least, 0.3 / 0.7, 0.01);
    MEASURE("Greatest K", most, 0.3 / 0.7, 0.01);
    mpm_sim_destroy(sim);
  }
}

/* With no initial stress the floor's load swings between none and twice the weight. */
static void water_weighs_steadily_on_its_floor(setup given) {
  enum { FRAMES = 40 };
  for (int n = 0; n < placings(); n++) {
    const placing at = placing_of(n, 0.025);
    const mpm_scene_def def = room(&given, 1, 0.6, 1, at.cell);
    mpm_scene* scene = open_scene(&def);
    const double depth = 0.5 + at.shift;
    add_recipe(scene, body_of(box_mesh(1, depth, 1)), &(recipe){.name = "Water"});
    const mpm_run_def run = frames_of(&given, 0.005, FRAMES);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, FRAMES);
    double swing = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
      const double part = -history_at(sim, "Force WallYMin", frame, 1) / (1000 * 9.8 * depth);
      swing = fmax(swing, fabs(part - 1));
      plot_ours("", frame * run.frame_interval, part);
      plot_reference("", frame * run.frame_interval, 1);
    }
    MEASURE_NEAR("Greatest error of the load, %", 100 * swing, 0, 1);
    MEASURE_NEAR("Top speed, mm/s", 1e3 * fastest(sim, -1), 0, 3);
    mpm_sim_destroy(sim);
  }
}

TEST_MAIN(ONCE(an_embankment_stays_still), ONCE(a_mound_stays_still),
          ONCE(sand_presses_steadily_on_a_wall), ONCE(water_weighs_steadily_on_its_floor))
