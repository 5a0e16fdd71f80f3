/* Each work against a closed form, and the balance that they make. */
#include "materials/recipe.h"
#include "support/harness.h"

static double last(const mpm_sim* sim, const char* column) {
  return history_at(sim, column, info_of(sim).frame, 0);
}

static mpm_sim* play(const setup* given, mpm_scene* scene, double duration, int frames) {
  const mpm_run_def run = frames_of(given, duration / frames, frames);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, frames);
  return sim;
}

static void check_loss(const mpm_sim* sim, double energy, double part) {
  printf("       NumericalLoss is %.2f %%\n", 100 * last(sim, "NumericalLoss") / energy);
  CHECK_NEAR(last(sim, "NumericalLoss") / energy, 0, part);
}

static const recipe COPPER = {"Metal",
                              {{"Density", 8930},
                               {"Stiffness", 117e9},
                               {"PoissonRatio", 0.35},
                               {"YieldStress", 400e6},
                               {"HardeningModulus", 100e6}}};

/* A quarter of it, as in validation/metals.c. */
static mpm_sim* strike_taylor_bar(setup given, const recipe* metal, double speed, int cells) {
  const double radius = 3.2e-3;
  const double length = 32.4e-3;
  given.block.dimension = 3;
  mpm_scene_def def = room(&given, 3 * radius, 1.5 * length, 3 * radius, radius / cells);
  def.gravity[1] = 0;
  def.walls[0] = def.walls[4] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def body =
      body_of(turned_mesh((const double[]){0, 0, radius, 0, radius, length, 0, length}, 4, 64));
  body.velocity[1] = -speed;
  add_recipe(scene, body, metal);
  mpm_sim* sim = play(&given, scene, 80e-6, 2);
  CHECK(warns_of(sim, "outside Bounds") && !mpm_sim_next_warning(sim));
  return sim;
}

static void a_taylor_bar_spends_its_energy_in_yielding(setup given) {
  mpm_sim* sim = strike_taylor_bar(given, &COPPER, 227, 6);
  double* strain = read_field(sim, MPM_FIELD_PLASTIC_STRAIN);
  double* masses = read_field(sim, MPM_FIELD_MASS);
  double work = 0;
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    work += (400e6 + 50e6 * strain[i]) * strain[i] * masses[i] / 8930;
  }
  CHECK_WITHIN(last(sim, "PlasticWork"), work, 1e-4);
  check_loss(sim, history_at(sim, "KineticEnergy", 0, 0), 0.03);
  free(strain);
  free(masses);
  mpm_sim_destroy(sim);

  sim = strike_taylor_bar(given, &(recipe){.name = "Johnson-Cook"}, 190, 3);
  double* temperatures = read_field(sim, MPM_FIELD_TEMPERATURE);
  masses = read_field(sim, MPM_FIELD_MASS);
  double heat = 0;
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    heat += 383 * (temperatures[i] - 294) * masses[i];
  }
  CHECK_WITHIN(0.9 * last(sim, "PlasticWork"), heat, 1e-3);
  free(temperatures);
  free(masses);
  mpm_sim_destroy(sim);
}

/* A round tube of the crash example's size, with a dent, is crushed by a quarter. Its first
 * fold closes on the way. */
static void a_tube_spends_its_work_in_folding(setup given) {
  enum { POINTS = 61 };
  double outline[2 * POINTS][2];
  for (int n = 0; n < POINTS; n++) {
    const double y = 0.002 * n;
    const double inner = 0.0275 + 0.0015 * exp(-pow((y - 0.098) / 0.01, 2));
    outline[n][0] = inner + 0.0025;
    outline[2 * POINTS - 1 - n][0] = inner;
    outline[n][1] = outline[2 * POINTS - 1 - n][1] = y;
  }
  for (int cells = 3; cells <= 4; cells++) {
    mpm_scene_def def = room(&given, 0.05, 0.125, 1, 0.0025 / cells);
    def.axisymmetric = 1;
    def.gravity[1] = 0;
    def.walls[2] = MPM_STICK;
    mpm_scene* scene = open_scene(&def);
    add_recipe(scene, body_of(loop_mesh(outline[0], 2 * POINTS)),
               &(recipe){"Metal", {{"YieldStress", 300e6}, {"HardeningModulus", 400e6}}});
    mpm_collider_def barrier = collider_of(cuboid(-0.01, 0.12, 0, 0.06, 0.14, 1));
    barrier.velocity[1] = -15;
    barrier.friction = 0.3;
    add_collider(scene, barrier);
    mpm_sim* sim = play(&given, scene, 0.002, 4);
    CHECK(last(sim, "PlasticWork") > 0.9 * last(sim, "ExternalWork"));
    check_loss(sim, last(sim, "ExternalWork"), 0.03);
    mpm_sim_destroy(sim);
  }
}

static mpm_sim* drop_ball(const setup* given, double cell, double damping) {
  mpm_scene_def def = room(given, 0.3, 0.4, 0.3, cell);
  mpm_scene* scene = open_scene(&def);
  mpm_mesh ball = given->block.dimension == 2 ? circle_mesh(0.05, 128) : sphere_mesh(0.05, 2000);
  add_recipe(scene, body_of(moved(ball, 0.1513, 0.1517, 0.1521)),
             &(recipe){"Jelly", {{"Stiffness", 1e6}, {"PoissonRatio", 0.3}}});
  mpm_run_def run = frames_of(given, 0.05, 5);
  run.damping = damping;
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 5);
  return sim;
}

static void an_elastic_ball_keeps_its_energy(setup given) {
  const bool flat = given.block.dimension == 2;
  for (int cells = flat ? 24 : 12; cells <= (flat ? 36 : 12); cells += 12) {
    mpm_sim* sim = drop_ball(&given, 0.1 / cells, 0);
    CHECK(history_at(sim, "Momentum", 5, 1) > 0);
    check_loss(sim, last(sim, "Mass") * 9.8 * 0.1017, 0.03);
    CHECK(last(sim, "PlasticWork") == 0 && last(sim, "FrictionWork") == 0 &&
          last(sim, "ExternalWork") == 0);
    mpm_sim_destroy(sim);
  }
}

/* A steel angle lands on its corner, and rings. */
static void a_dropped_bracket_keeps_its_energy(setup given) {
  static const double outline[] = {0, 0, 0.05, 0, 0.05, 0.006, 0.006, 0.006, 0.006, 0.04, 0, 0.04};
  for (int cells = 6; cells <= 9; cells += 3) {
    const mpm_scene_def def = room(&given, 0.1, 0.1, 1, 0.006 / cells);
    mpm_scene* scene = open_scene(&def);
    mpm_body_def bracket = body_of(moved(rotated(loop_mesh(outline, 6), 2, 0.3), 0.03, 0.0005, 0));
    bracket.velocity[1] = -2;
    add_recipe(scene, bracket, &(recipe){"Metal", {{"YieldStress", 2e9}}});
    mpm_sim* sim = play(&given, scene, 1e-3, 20);
    CHECK(history_mean(sim, "StrainEnergy", 10, 0) > 0.05 * history_at(sim, "KineticEnergy", 0, 0));
    check_loss(sim, history_at(sim, "KineticEnergy", 0, 0), 0.03);
    mpm_sim_destroy(sim);
  }
}

static void damping_is_external_work(setup given) {
  mpm_sim* sim = drop_ball(&given, 0.1 / 12, 0.3);
  const double fall = last(sim, "Mass") * 9.8 * 0.1017;
  CHECK(last(sim, "ExternalWork") < -0.3 * fall);
  check_loss(sim, fall, 0.03);
  mpm_sim_destroy(sim);
}

typedef enum { ON_WALL, ON_COLLIDER, ON_JELLY, ON_RIGID, FLOORS } floor_kind;

/* It is thrown along the floor; or if that is a collider, lies on it as it moves. */
static void check_sliding(const setup* given, const recipe* block, floor_kind floor) {
  const double base = floor == ON_WALL ? 0 : 0.0613;
  mpm_scene_def def = room(given, 0.6, 0.2, 0.05, 0.0125);
  def.wall_friction = floor == ON_WALL ? 0.3 : 0;
  def.walls[0] = def.walls[1] = floor >= ON_JELLY ? MPM_STICK : MPM_SEPARATE;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def body = body_of(cuboid(0.053, base, 0.0125, 0.253, base + 0.05, 0.0375));
  body.velocity[0] = floor == ON_COLLIDER ? 0 : 1;
  body.initial_stress = MPM_INITIAL_STRESS_WEIGHT;
  add_recipe(scene, body, block);
  if (floor == ON_COLLIDER) {
    mpm_collider_def belt = collider_of(cuboid(-1, -0.1, -0.1, 1, base, 0.15));
    belt.velocity[0] = 1;
    belt.friction = 0.3;
    add_collider(scene, belt);
  } else if (floor != ON_WALL) {
    body = body_of(box_mesh(0.6, base, 0.05));
    body.initial_stress = MPM_INITIAL_STRESS_WEIGHT;
    add_recipe(scene, body,
               floor == ON_RIGID ? &(recipe){.name = "Rigid"}
                                 : &(recipe){"Jelly", {{"Stiffness", 1e7}}});
  }
  mpm_sim* sim = play(given, scene, 0.2, 2);
  const double mass = spread_of(sim, MPM_FIELD_MASS, 0, 0).mean *
                      (double)spread_of(sim, MPM_FIELD_MASS, 0, 0).count;
  const double slid = 0.2 - 0.3 * 9.8 * 0.2 * 0.2 / 2;
  /* A mirror's friction sets it ringing, and the remaps take that. */
  const bool rings = floor == ON_WALL && strcmp(block->name, "Sand") == 0;
  printf("       %s on floor %d\n", block->name, floor);
  CHECK_WITHIN(last(sim, "FrictionWork"), 0.3 * mass * 9.8 * slid, rings ? 0.06 : 0.03);
  CHECK_NEAR(last(sim, "ExternalWork"), floor == ON_COLLIDER ? 0.3 * mass * 9.8 * 0.2 : 0,
             0.03 * mass / 2);
  check_loss(sim, mass / 2, 0.03);
  mpm_sim_destroy(sim);
}

static void friction_works_as_coulomb_says(setup given) {
  const recipe blocks[] = {{"Jelly", {{"Stiffness", 1e7}, {"PoissonRatio", 0.3}}},
                           {.name = "Rigid"},
                           {"Sand", {{"Cohesion", 1e5}}}};
  for (int n = 0; n < (given.block.dimension == 2 ? 3 : 2); n++) {
    for (floor_kind floor = ON_WALL; floor < (given.block.dimension == 2 ? FLOORS : ON_JELLY);
         floor++) {
      check_sliding(&given, &blocks[n], floor);
    }
  }
}

static void a_rigid_impact_is_plastic(setup given) {
  mpm_scene_def def = room(&given, 0.3, 0.4, 0.3, 0.025);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(cuboid(0.1, 0.21, 0.1, 0.2, 0.31, 0.2)),
             &(recipe){"Rigid", {{"Restitution", 0}}});
  mpm_sim* sim = play(&given, scene, 0.3, 3);
  CHECK_WITHIN(last(sim, "PlasticWork"), last(sim, "Mass") * 9.8 * 0.21, 0.01);
  check_loss(sim, last(sim, "PlasticWork"), 0.01);
  mpm_sim_destroy(sim);

  scene = open_scene(&def);
  add_recipe(scene, body_of(cuboid(0.1, 0.21, 0.1, 0.2, 0.31, 0.2)),
             &(recipe){"Rigid", {{"Restitution", 0.5}}});
  sim = play(&given, scene, 0.3, 3);
  CHECK_WITHIN(last(sim, "PlasticWork"), 0.75 * last(sim, "Mass") * 9.8 * 0.21, 0.03);
  check_loss(sim, last(sim, "PlasticWork"), 0.01);
  mpm_sim_destroy(sim);
}

/* A press with a table squeezes a block, and goes part of the way back. One frame has it all. */
static void check_press(const setup* given, const recipe* block, double stroke, double time,
                        double most_lost) {
  mpm_scene_def def = room(given, 0.3, 0.15, 0.1, 0.01);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(cuboid(0.103, 0, 0.03, 0.203, 0.1, 0.07)), block);
  mpm_collider_def press = collider_of(cuboid(-0.1, 0.1, -0.1, 0.4, 0.2, 0.2));
  press.motion = (const mpm_column[]){{"Time", (const double[]){0, time / 2, time}},
                                      {"VelocityY", (const double[]){0, -2 * stroke / time, 0}}};
  press.motion_columns = 2;
  press.motion_rows = 3;
  add_collider(scene, press);
  mpm_sim* sim = play(given, scene, time, 1);
  printf("       %s: PlasticWork is %.1f %%\n", block->name,
         100 * last(sim, "PlasticWork") / last(sim, "ExternalWork"));
  CHECK(last(sim, "ExternalWork") > 0);
  CHECK((last(sim, "PlasticWork") > 0.3 * last(sim, "ExternalWork")) ==
        (strcmp(block->name, "Jelly") != 0));
  check_loss(sim, last(sim, "ExternalWork"), most_lost);
  mpm_sim_destroy(sim);
}

static void a_press_does_the_work_that_each_material_takes(setup given) {
  check_press(&given, &(recipe){.name = "Jelly"}, 0.01, 0.2, 0.03);
  check_press(&given, &(recipe){.name = "Snow"}, 0.02, 0.2, 0.03);
  check_press(&given, &(recipe){"Sand", {{"Cohesion", 1e4}}}, 0.01, 0.05, 0.03);
  check_press(&given, &(recipe){.name = "Concrete"}, 0.0006, 0.002, 0.03);
}

/* Between walls that it sticks to, with gravity along them and its ends open. */
static void viscosity_is_friction(setup given) {
  mpm_scene_def def = room(&given, 0.1, 0.6, 0.1, 0.005);
  def.walls[0] = def.walls[1] = MPM_STICK;
  def.walls[2] = MPM_OPEN;
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(cuboid(0, 0, 0, 0.1, 0.5, 0.1)),
             &(recipe){"Water", {{"Viscosity", 30}, {"Stiffness", 2e5}}});
  mpm_sim* sim = play(&given, scene, 0.2, 4);
  CHECK(last(sim, "Mass") < 0.95 * history_at(sim, "Mass", 0, 0));
  CHECK(last(sim, "FrictionWork") > 2 * last(sim, "KineticEnergy"));
  check_loss(sim, last(sim, "FrictionWork"), 0.03);
  mpm_sim_destroy(sim);
}

/* A ring that is three cells thick loses much in a few bounces, and a splash may. */
static void a_large_loss_is_warned_of_once(setup given) {
  for (int liquid = 0; liquid < 2; liquid++) {
    mpm_scene_def def = room(&given, 0.2, 0.2, 1, 0.004);
    mpm_scene* scene = open_scene(&def);
    mpm_body_def ring = body_of(
        moved(joined(circle_mesh(0.04, 96), flipped(circle_mesh(0.028, 96), 0, 1)), 0.1, 0.05, 0));
    ring.velocity[1] = -3;
    add_recipe(scene, ring, &(recipe){.name = liquid ? "Water" : "Rubber"});
    mpm_sim* sim = play(&given, scene, liquid ? 0.3 : 0.1, 10);
    CHECK(last(sim, "NumericalLoss") > 0.3 * history_at(sim, "KineticEnergy", 0, 0));
    CHECK(liquid || warns_of(sim, "Lower CellSize"));
    CHECK(!mpm_sim_next_warning(sim) && strstr(mpm_sim_describe(sim), "NumericalLoss is "));
    mpm_sim_destroy(sim);
  }
}

TEST_MAIN(ONCE(a_taylor_bar_spends_its_energy_in_yielding), ONCE(a_tube_spends_its_work_in_folding),
          SINGLE(an_elastic_ball_keeps_its_energy), ONCE(a_dropped_bracket_keeps_its_energy),
          ONCE(damping_is_external_work), SINGLE(friction_works_as_coulomb_says),
          SINGLE(a_rigid_impact_is_plastic), ONCE(a_press_does_the_work_that_each_material_takes),
          ONCE(viscosity_is_friction), ONCE(a_large_loss_is_warned_of_once))
