/* Liquids and soils meet walls and colliders at their surfaces, wherever the nodes fall. The
 * longest runs are made only for tools/validate. */
#include "materials/recipe.h"
#include "validation/drift.h"
#include "validation/measure.h"

#define GRAVITY 9.8
/* Of a cell. */
#define SHIFT 0.37

static const recipe WATER = {.name = "Water"};
static const recipe SOFT_SAND = {"Sand", {{"Stiffness", 1e6}}};

static void add_named(mpm_scene* scene, mpm_mesh surface, const char* name, double rising) {
  mpm_collider_def collider = collider_of(surface);
  collider.name = name;
  collider.velocity[1] = rising;
  add_collider(scene, collider);
}

/* With no thickness, from `left` to `right`. */
static mpm_mesh shelf(double left, double right, double height) {
  return moved(rotated(partition(right - left, 1), 2, -TURN / 4), left, height, 0);
}

typedef enum { WALLS, THIN_TANK, BLOCK_ON_FLOOR, TANK, TILTED_TANK, VESSELS } vessel;

/* Water 1 by 0.5, or as much. `shift` is a length. */
static mpm_scene* still_water(const setup* given, vessel kind, double cell, double shift) {
  const bool on_floor = kind == WALLS || kind == BLOCK_ON_FLOOR;
  mpm_scene_def def = room(given, on_floor ? 1 + shift : 1.3, 0.9, 1, cell);
  def.lower[0] = def.lower[1] = on_floor ? 0 : -0.2 - shift;
  mpm_scene* scene = open_scene(&def);
  if (kind == TILTED_TANK) {
    const double tilt = 0.3;
    const double rise = sin(tilt);
    const double outline[] = {
        0,   0, cos(tilt), rise, cos(tilt) - (0.65 - rise) * tan(tilt), 0.65, -0.65 * tan(tilt),
        0.65};
    add_recipe(scene, body_of(moved(loop_mesh(outline, 4), 0.1, -0.15, 0)), &WATER);
    add_collider(scene, collider_of(moved(rotated(box_mesh(1, 0.8, 1), 2, tilt), 0.1, -0.15, 0)));
    return scene;
  }
  add_recipe(scene, body_of(box_mesh(on_floor ? 1 + shift : 1, 0.5, 1)), &WATER);
  const double t = 0.4 * cell;
  const double thin[] = {-t, -t, 1 + t, -t, 1 + t, 0.7, 1, 0.7, 1, 0, 0, 0, 0, 0.7, -t, 0.7};
  if (kind == BLOCK_ON_FLOOR) {
    add_collider(scene, collider_of(cuboid(0.4 + shift, -0.1, 0, 0.6 + shift, 0.2, 1)));
  } else if (kind != WALLS) {
    add_collider(scene, collider_of(kind == TANK ? box_mesh(1, 0.7, 1) : loop_mesh(thin, 8)));
  }
  return scene;
}

/* In mm. */
static double drift_in_nine_seconds(const setup* given, mpm_scene* scene, const char* curve) {
  const mpm_run_def run = frames_of(given, 0.1, 90);
  mpm_sim* sim = start_scene(scene, &run);
  double drift = 0;
  for (int frame = 0; frame <= 90; frame += 10) {
    seek(sim, frame);
    drift = 1e3 * mean_drift(sim);
    plot_ours(curve, info_of(sim).time, drift);
    plot_reference("", info_of(sim).time, 0);
  }
  mpm_sim_destroy(sim);
  return drift;
}

/* It stirs there, and several times as much if holds are long. */
static void water_in_a_tilted_tank_keeps_within_a_cell_for_five_seconds(setup given) {
  const double cell = 0.025;
  const mpm_run_def run = frames_of(&given, 0.1, 50);
  mpm_sim* sim = start_scene(still_water(&given, TILTED_TANK, cell, SHIFT * cell), &run);
  seek(sim, 50);
  CHECK(mean_drift(sim) < cell);
  mpm_sim_destroy(sim);
}

static void water_stays_still_off_the_nodes(setup given) {
  const char* const names[VESSELS] = {"Between walls", "In a tank 0.4 of a cell thick",
                                      "Over a block", "In a tank", "In a tilted tank"};
  const double cell = refined(0.025);
  for (vessel kind = WALLS; kind < (reporting() ? VESSELS : TANK); kind++) {
    const double shift = (kind == WALLS ? 1 - SHIFT : SHIFT) * cell;
    const double drift =
        drift_in_nine_seconds(&given, still_water(&given, kind, cell, shift), names[kind]);
    char name[64];
    (void)snprintf(name, sizeof name, "%s, mm", names[kind]);
    MEASURE_NEAR(name, drift, 0, 12);
  }
}

/* A block flies at an upper wall, or at a collider, whose surface is at x = 0.5. Returns the gap in
 * cells when it has lost a twentieth of its momentum. */
static double gap_at_impact(const setup* given, const recipe* made_of, double cell, double shift,
                            bool collider) {
  mpm_scene_def def = room(given, collider ? 0.7 : 0.5, 0.1, 1, cell);
  def.lower[0] = -shift * cell;
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def block = body_of(cuboid(0.4 - 3 * cell, 0, 0, 0.5 - 3 * cell, 0.1, 1));
  block.velocity[0] = 1;
  add_recipe(scene, block, made_of);
  if (collider) {
    add_collider(scene, collider_of(cuboid(0.5, -0.1, 0, 0.6, 0.2, 1)));
  }
  const mpm_run_def run = frames_of(given, cell / 20, 100);
  mpm_sim* sim = start_scene(scene, &run);
  int frame = 0;
  do {
    seek(sim, ++frame);
  } while (frame < 100 &&
           history_at(sim, "Momentum", frame, 0) > 0.95 * history_at(sim, "Momentum", 0, 0));
  const double gap = (0.5 - spread_of(sim, MPM_FIELD_POSITION, 0, -1).most) / cell - 0.25;
  mpm_sim_destroy(sim);
  return gap;
}

static void nothing_acts_until_the_gap_is_half_a_cell(setup given) {
  for (int n = 0; n < 32; n++) {
    const double gap = gap_at_impact(&given, n & 1 ? &WATER : &SOFT_SAND, n & 2 ? 0.025 : 0.0125,
                                     0.03 + 0.25 * (n >> 3), n & 4);
    CHECK_NEAR(gap, 0.25, 0.3);
  }
}

/* The upper of two sheets rises, from half a cell above one that is still. */
static void a_collider_acts_with_another_just_behind(setup given) {
  for (int n = 0; n < 4; n++) {
    const double cell = n % 2 ? 0.0125 : 0.025;
    const double height = 0.1 + (n / 2 ? SHIFT : 0.8) * cell;
    const mpm_scene_def def = room(&given, 0.2, 0.4, 1, cell);
    mpm_scene* scene = open_scene(&def);
    add_recipe(scene, body_of(cuboid(0, height, 0, 0.2, height + 0.1, 1)), &SOFT_SAND);
    add_named(scene, shelf(-0.1, 0.3, height - cell / 2), "Lower", 0);
    add_named(scene, shelf(-0.1, 0.3, height), "Upper", cell);
    const mpm_run_def run = frames_of(&given, 0.05, 5);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 5);
    const double weight = GRAVITY * history_at(sim, "Mass", 0, 0);
    CHECK_NEAR(history_mean(sim, "Force Upper", 2, 1), -weight, 0.03 * weight);
    CHECK_NEAR(history_mean(sim, "Force Lower", 2, 1), 0, 0.01 * weight);
    CHECK_NEAR(spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, -1).mean, 0.25 * cell, 0.02 * cell);
    mpm_sim_destroy(sim);
  }
}

/* A liquid one cell deep is squeezed by a twentieth between two colliders. One cell gives its
 * pressure only roughly. */
static void both_sides_of_a_slot_one_cell_wide_act(setup given) {
  const double stiffness = 1e5;
  const double strain = 0.05;
  for (int n = 0; n < 4; n++) {
    const double cell = n % 2 ? 0.0125 : 0.025;
    const double low = 0.1 + (n / 2 ? SHIFT : 0.8) * cell;
    mpm_scene_def def = room(&given, 0.2, 0.3, 1, cell);
    def.gravity[1] = 0;
    mpm_scene* scene = open_scene(&def);
    add_made_of(scene, body_of(cuboid(0, low, 0, 0.2, low + cell, 1)),
                (stuff){"Fluid", 1000, stiffness, 0});
    add_named(scene, cuboid(-0.1, 0.02, 0, 0.3, low, 1), "Lower", 0);
    add_named(scene, cuboid(-0.1, low + cell, 0, 0.3, 0.28, 1), "Upper", -strain * cell);
    const mpm_run_def run = frames_of(&given, 0.1, 10);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 10);
    const double force = 0.2 * stiffness * (1 / (1 - 0.95 * strain) - 1);
    CHECK_WITHIN(history_at(sim, "Force Upper", 10, 1), force, 0.5);
    CHECK_WITHIN(history_at(sim, "Force Lower", 10, 1), -force, 0.5);
    mpm_sim_destroy(sim);
  }
}

/* A smooth wall moves at this speed from 4 m of sand on a smooth floor. K is its thrust over that
 * of a liquid as heavy, once the sand has yielded. */
static double earth_pressure(const setup* given, double cell, double speed, const char* curve) {
  enum { FRAMES = 10 };
  const double length = 12 + SHIFT * cell;
  const mpm_scene_def def = room(given, 14, 5.5, 1, cell);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(length, 4, 1)), &(recipe){"Sand", {{"Stiffness", 5e7}}});
  mpm_collider_def wall = collider_of(cuboid(length, -1, 0, length + 1, 5.2, 1));
  wall.name = "Wall";
  wall.velocity[0] = speed;
  add_collider(scene, wall);
  const mpm_run_def run = frames_of(given, 0.2, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, FRAMES);
  const double liquid = 0.5 * 1600 * GRAVITY * 4 * 4;
  for (int frame = 1; frame <= FRAMES; frame++) {
    plot_ours(curve, 0.2 * frame, history_at(sim, "Force Wall", frame, 0) / liquid);
    plot_reference(curve, 0.2 * frame, speed > 0 ? 1.0 / 3 : 3);
  }
  const double ratio = history_mean(sim, "Force Wall", FRAMES / 2 + 1, 0) / liquid;
  mpm_sim_destroy(sim);
  return ratio;
}

static void a_moving_wall_meets_rankines_pressures(setup given) {
  for (int coarse = 0; coarse < (reporting() ? 1 : 2); coarse++) {
    const double cell = refined(coarse ? 0.5 : 0.25);
    MEASURE("Active K", earth_pressure(&given, cell, 0.01, "Active"), 1.0 / 3, 0.08);
    MEASURE("Passive K", earth_pressure(&given, cell, -0.05, "Passive"), 3, 0.08);
  }
}

/* A dam breaks on a round pile 0.12 wide. It is half the scene, and the plane of symmetry slips. */
static double impulse_on_pile(const setup* given, double cell,
                              void (*plot)(const char*, double, double)) {
  enum { FRAMES = 12 };
  mpm_scene_def def = room(given, 0.8, 0.4, 0.2, cell);
  def.walls[1] = MPM_OPEN;
  def.walls[4] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(0.3, 0.2, 0.2)), (stuff){"Water", 1000, 4e5, 0});
  const double outline[] = {0, -0.1, 0.06, -0.1, 0.06, 0.5, 0, 0.5};
  add_named(scene, moved(turned_mesh(outline, 4, 64), 0.5074, 0, 0), "Pile", 0);
  const mpm_run_def run = frames_of(given, 0.05, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, FRAMES);
  for (int frame = 1; frame <= FRAMES; frame++) {
    plot("", 0.05 * frame, 2 * history_at(sim, "Force Pile", frame, 0));
  }
  const double impulse = 2 * 0.05 * FRAMES * history_mean(sim, "Force Pile", 1, 0);
  mpm_sim_destroy(sim);
  return impulse;
}

static void a_wave_loads_a_pile_as_on_finer_cells(setup given) {
  given.block.dimension = 3;
  const double cell = refined(0.02);
  const double coarse = impulse_on_pile(&given, cell, plot_ours);
  const double fine = impulse_on_pile(&given, cell / 3, plot_reference);
  MEASURE("Impulse, N s", coarse, fine, 0.15);
}

int main(int argc, char** argv) {
  enum { LONG_CASES = 1 };
  const test_case cases[] = {ONCE(water_stays_still_off_the_nodes),
                             ONCE(water_in_a_tilted_tank_keeps_within_a_cell_for_five_seconds),
                             ONCE(nothing_acts_until_the_gap_is_half_a_cell),
                             ONCE(a_collider_acts_with_another_just_behind),
                             ONCE(both_sides_of_a_slot_one_cell_wide_act),
                             ONCE(a_moving_wall_meets_rankines_pressures),
                             ONCE(a_wave_loads_a_pile_as_on_finer_cells)};
  return run_cases(argc, argv, cases,
                   sizeof cases / sizeof *cases - (reporting() ? 0 : LONG_CASES));
}
