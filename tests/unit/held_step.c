/* What Accurate's step has that the table of invariance does not try: damping, the bulk viscosity,
 * energy in a long run, and what sets the step. */
#include "materials/recipe.h"
#include "support/bodies.h"
#include "validation/measure.h"

static const recipe JELLY = {"Jelly", {{"Stiffness", 1e6}, {"PoissonRatio", 0.3}}};

static mpm_sim* damped(const setup* given, mpm_scene* scene, double damping, double duration) {
  mpm_run_def run = frames_of(given, duration / 20, 20);
  run.damping = damping;
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 20);
  return sim;
}

/* Off the nodes it stands on a collider. It rings for eight periods. */
static mpm_sim* column(const setup* given, double cell, bool on_collider, double damping) {
  mpm_scene_def def = room(given, 0.2, 1.6, 0.2, cell);
  def.walls[0] = def.walls[1] = def.walls[4] = def.walls[5] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  const double base = on_collider ? 3.37 * cell : 0;
  add_recipe(scene, body_of(cuboid(0, base, 0, 0.2, base + 1, 0.2)), &JELLY);
  if (on_collider) {
    add_collider(scene, collider_of(cuboid(-1, -1, -1, 1, base, 1)));
  }
  return damped(given, scene, damping, 0.9);
}

static void damping_brings_a_column_to_rest(setup given) {
  const double modulus = 1e6 * 0.7 / (1.3 * 0.4);
  for (int n = 0; n < (given.block.dimension == 2 ? 3 : 1); n++) {
    const double cell = n == 0 ? 0.1 : 0.05;
    mpm_sim* ringing = column(&given, cell, n == 2, 0);
    mpm_sim* stilled = column(&given, cell, n == 2, 0.7);
    CHECK(history_mean(stilled, "KineticEnergy", 18, 0) <
          1e-4 * history_mean(ringing, "KineticEnergy", 18, 0));
    CHECK_WITHIN(spread_of(stilled, MPM_FIELD_STRESS, 1, -1).mean, -1000 * 9.8 / 2, 0.03);
    /* The springs under it give as much as one more cell would. */
    CHECK_WITHIN(-spread_of(stilled, MPM_FIELD_DISPLACEMENT, 1, -1).least,
                 1000 * 9.8 * (0.5 + cell) / modulus, 0.05);
    mpm_sim_destroy(ringing);
    mpm_sim_destroy(stilled);
  }
}

/* Damping goes by the net force, so it takes nothing from one that contact balances. */
static void a_damped_column_bears_just_the_weight_of_its_lid(setup given) {
  const recipe lids[] = {{"Rigid", {{"Density", 6000}}},
                         {"Jelly", {{"Density", 6000}, {"Stiffness", 1e8}}}};
  for (int n = 0; n < 4; n++) {
    mpm_scene_def def = room(&given, 0.2, 1.6, 0.2, n < 2 ? 0.1 : 0.05);
    def.walls[0] = def.walls[1] = MPM_SLIP;
    mpm_scene* scene = open_scene(&def);
    add_recipe(scene, body_of(cuboid(0, 0, 0, 0.2, 0.53, 0.2)), &JELLY);
    add_recipe(scene, body_of(cuboid(0, 0.53, 0, 0.2, 0.73, 0.2)), &lids[n % 2]);
    mpm_sim* sim = damped(&given, scene, 0.7, 1.5);
    const double weight = 9.8 * 0.2 * (1000 * 0.53 + 6000 * 0.2);
    CHECK_WITHIN(-history_mean(sim, "Force WallYMin", 10, 1), weight, 0.01);
    mpm_sim_destroy(sim);
  }
}

static void damping_leaves_coasting_and_free_fall_alone(setup given) {
  for (int falling = 0; falling < 2; falling++) {
    mpm_scene_def def = room(&given, 2, 2, 1, 0.1);
    def.gravity[1] *= falling;
    mpm_scene* scene = open_scene(&def);
    mpm_body_def block = body_of(cuboid(0.33, 1.41, 0.4, 0.53, 1.61, 0.6));
    block.velocity[0] = 2;
    add_recipe(scene, block, &JELLY);
    mpm_sim* sim = damped(&given, scene, 0.7, 0.4);
    CHECK_WITHIN(spread_of(sim, MPM_FIELD_DISPLACEMENT, 0, -1).mean, 0.8, 1e-3);
    CHECK_NEAR(spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, -1).mean, def.gravity[1] * 0.08, 1e-3);
    mpm_sim_destroy(sim);
  }
}

/* Poiseuille flow, whose stress and weight cancel. */
static void damping_leaves_a_steady_flow_alone(setup given) {
  double momenta[2];
  for (int n = 0; n < 2; n++) {
    mpm_scene_def def = room(&given, 0.1, 1, 1, 0.01);
    def.walls[0] = def.walls[1] = MPM_STICK;
    def.gravity[1] = -0.1;
    mpm_scene* scene = open_scene(&def);
    add_made_of(scene, body_of(cuboid(0, 0.4, 0, 0.1, 0.7, 1)), (stuff){"Water", 1000, 1e4, 50});
    mpm_sim* sim = damped(&given, scene, 0.5 * n, 0.4);
    momenta[n] = history_at(sim, "Momentum", 20, 1);
    mpm_sim_destroy(sim);
  }
  CHECK_WITHIN(momenta[1], momenta[0], 0.01);
}

/* A bar strikes a wall, and a shock of density times sound speed times speed runs up it. Returns
 * the most stress behind that, over the true one. */
static double shock_overshoot(const setup* given, double time_step) {
  mpm_scene_def def = room(given, 0.02, 1.2, 0.02, 0.01);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def bar = body_of(box_mesh(0.02, 1, 0.02));
  bar.velocity[1] = -1;
  add_recipe(scene, bar, &(recipe){"Jelly", {{"Stiffness", 1e9}, {"PoissonRatio", 0}}});
  mpm_run_def run = frames_of(given, 8e-4, 1);
  run.time_step = time_step;
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  const spread stress = spread_of(sim, MPM_FIELD_STRESS, 1, -1);
  CHECK_WITHIN(stress.mean, -0.8e6, 0.02);
  mpm_sim_destroy(sim);
  return stress.least / -1e6;
}

/* With no viscosity it is 1.26. */
static void a_shock_rings_little_at_any_step(setup given) {
  const double fine = shock_overshoot(&given, 1e-6);
  CHECK(fine < 1.2 && shock_overshoot(&given, 0) < 1.2);
  CHECK_WITHIN(shock_overshoot(&given, 1e-7), fine, 0.01);
}

/* F-bar's averages change as the body tumbles through the grid. */
static void rubber_that_bounces_for_long_makes_no_energy_or_volume(setup given) {
  const mpm_scene_def def = room(&given, 1, 1, 1, 0.04);
  mpm_scene* scene = open_scene(&def);
  mpm_body_def block = body_of(cuboid(0.3, 0.5, 0.3, 0.6, 0.7, 0.5));
  block.velocity[0] = 2;
  block.angular_velocity[2] = 5;
  add_recipe(scene, block, &(recipe){"Rubber", {{"Stiffness", 3e5}}});
  mpm_sim* sim = damped(&given, scene, 0, 5);
  for (int frame = 1; frame <= 20; frame++) {
    CHECK(total_energy(sim, frame) < total_energy(sim, frame - 1) + 0.005 * total_energy(sim, 0));
  }
  CHECK_WITHIN(spread_of(sim, MPM_FIELD_VOLUME_RATIO, 0, -1).mean, 1, 0.005);
  mpm_sim_destroy(sim);
}

/* It is let go with no stress, and so rings about that of its spin, which is about 10 kPa. */
static void a_stiff_bar_spins_without_false_stress(setup given) {
  mpm_scene_def def = room(&given, 0.6, 0.6, 1, 0.025);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def bar = body_of(cuboid(0.15, 0.25, 0, 0.45, 0.35, 1));
  bar.angular_velocity[2] = 30;
  add_recipe(scene, bar, &(recipe){"Jelly", {{"Stiffness", 1e9}, {"PoissonRatio", 0.3}}});
  mpm_sim* sim = damped(&given, scene, 0, 0.2);
  CHECK(spread_of(sim, MPM_FIELD_VON_MISES, 0, -1).most < 2.5e4);
  CHECK_WITHIN(history_at(sim, "AngularMomentum", 20, 2), history_at(sim, "AngularMomentum", 0, 2),
               1e-3);
  CHECK_WITHIN(total_energy(sim, 20), total_energy(sim, 0), 1e-3);
  mpm_sim_destroy(sim);
}

/* Weightless, so that it rings in tension as much as in compression. */
static void fluid_gains_no_energy_in_a_collider(setup given) {
  mpm_scene_def def = room(&given, 2, 2, 2, 0.1);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  mpm_body_def fluid = body_of(moved(rotated(box_mesh(0.5, 0.3, 0.3), 2, 0.3), 0.737, 0.71, 0.72));
  fluid.velocity[1] = -0.01;
  add_recipe(scene, fluid, &(recipe){"Fluid", {{"Stiffness", 1e8}, {"Density", 1000}}});
  add_collider(scene,
               collider_of(moved(rotated(box_mesh(0.5, 0.6, 0.3), 2, 0.3), 0.737, 0.71, 0.72)));
  mpm_sim* sim = damped(&given, scene, 0, 0.1);
  CHECK(total_energy(sim, 20) < total_energy(sim, 0));
  mpm_sim_destroy(sim);
}

/* A block drifts onto the floor of a tilted box. A third of them fill its width, corners and all.
 * Weightless, so that they ring in tension as much as in compression. */
static void what_bears_tension_gains_no_energy_in_a_collider(setup given) {
  const recipe kinds[] = {{"Fluid", {{"Stiffness", 1e7}, {"Density", 1000}}},
                          {"Clay", {{"Stiffness", 1e7}, {"PoissonRatio", 0.3}}},
                          {"Sand", {{"Stiffness", 1e7}, {"Cohesion", 5e4}}},
                          {"Snow", {{"Stiffness", 1e7}}},
                          {.name = "Mud"}};
  uint64_t random = 1;
  for (int n = 0; n < (given.block.dimension == 2 ? 60 : 10); n++) {
    mpm_scene_def def = room(&given, 2, 2, 2, 0.1);
    def.gravity[1] = 0;
    def.particles_per_cell = n % 2;
    mpm_scene* scene = open_scene(&def);
    const double tilt = between(&random, 0, 1.5);
    const double x = between(&random, 0.7, 0.8);
    const double width = between(&random, 0.3, 0.6);
    const double gap = n % 3 ? 0.3 : 0;
    mpm_body_def block = body_of(moved(rotated(box_mesh(width, 0.3, 0.3), 2, tilt), x, 0.56, 0.72));
    block.velocity[0] = 0.01 * sin(tilt);
    block.velocity[1] = -0.01 * cos(tilt);
    add_recipe(scene, block, &kinds[n % 5]);
    const mpm_mesh box = cuboid(-gap, 0, -gap, width + gap, 0.6, 0.3 + gap);
    add_collider(scene, collider_of(moved(rotated(box, 2, tilt), x, 0.56, 0.72)));
    mpm_sim* sim = damped(&given, scene, 0, 0.4);
    CHECK(total_energy(sim, 20) < total_energy(sim, 0));
    mpm_sim_destroy(sim);
  }
}

/* A block is thrown about a room, or about a tilted box, at up to half the speed of its sound. */
static void a_splash_gains_no_energy(setup given) {
  uint64_t random = 2;
  for (int n = 0; n < (given.block.dimension == 2 ? 48 : 12); n++) {
    mpm_scene_def def = room(&given, 2, 2, 2, 0.1);
    def.particles_per_cell = n % 2;
    def.gravity[1] = 0;
    mpm_scene* scene = open_scene(&def);
    const double tilt = between(&random, 0, 1.5);
    mpm_body_def block =
        body_of(moved(rotated(box_mesh(0.5, 0.3, 0.3), 2, tilt), 0.77, 0.56, 0.72));
    block.velocity[0] = between(&random, -5, 5);
    block.velocity[1] = between(&random, -9, -6);
    const double stiffness = n / 2 % 2 ? 1e7 : 4e5;
    add_recipe(scene, block,
               &(recipe){n % 3 ? "Fluid" : "Water", {{"Stiffness", stiffness}, {"Density", 1000}}});
    if (n % 3 != 1) {
      const mpm_mesh box = cuboid(-0.3, 0, -0.3, 0.8, 0.6, 0.6);
      add_collider(scene, collider_of(moved(rotated(box, 2, tilt), 0.77, 0.56, 0.72)));
    }
    mpm_sim* sim = damped(&given, scene, 0, 1);
    CHECK(total_energy(sim, 20) < total_energy(sim, 0));
    mpm_sim_destroy(sim);
  }
}

/* Water coasts past a collider that it never meets. Its sound crosses 200 cells. */
static void only_a_splash_takes_the_longer_step_beside_a_collider(setup given) {
  const double speeds[] = {1, 6};
  const double cfls[] = {0.6, 0.858};
  for (int n = 0; n < 2; n++) {
    mpm_scene_def def = room(&given, 2, 1, 1, 0.1);
    def.gravity[1] = 0;
    mpm_scene* scene = open_scene(&def);
    mpm_body_def pool = body_of(cuboid(0.2, 0.6, 0.4, 0.4, 0.8, 0.6));
    pool.velocity[0] = speeds[n];
    add_recipe(scene, pool, &(recipe){"Water", {{"Stiffness", 1e7}, {"Density", 1000}}});
    add_collider(scene, collider_of(cuboid(0.5, -0.1, 0.3, 0.9, 0.2, 0.7)));
    const mpm_run_def run = frames_of(&given, 0.2, 1);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 1);
    CHECK_WITHIN((double)info_of(sim).steps, hypot(200 / cfls[n], 2 * speeds[n] / 0.4), 0.01);
    mpm_sim_destroy(sim);
  }
}

/* All its nodes are nearly empty, and it is far faster than its sound. */
static void a_lone_drop_limits_the_step_by_its_own_speed(setup given) {
  mpm_scene_def def = room(&given, 4, 1, 1, 0.1);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  const double at[3] = {0.337, 0.55, given.block.dimension == 3 ? 0.55 : 0};
  mpm_body_def drop;
  mpm_body_def_init(&drop, sizeof drop);
  drop.count = 1;
  drop.positions = at;
  drop.volume = pow(0.05, (double)given.block.dimension);
  drop.velocity[0] = 10;
  add_recipe(scene, drop, &(recipe){"Water", {{"Stiffness", 1000}}});
  const mpm_run_def run = frames_of(&given, 0.3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  CHECK(info_of(sim).steps >= 75); /* 30 cells, at 0.4 of one in each */
  CHECK_NEAR(spread_of(sim, MPM_FIELD_POSITION, 0, -1).mean, 3.337, 1e-4);
  mpm_sim_destroy(sim);
}

TEST_MAIN(SINGLE(damping_brings_a_column_to_rest),
          ONCE(a_damped_column_bears_just_the_weight_of_its_lid),
          EACH(damping_leaves_coasting_and_free_fall_alone),
          ONCE(damping_leaves_a_steady_flow_alone), ONCE(a_shock_rings_little_at_any_step),
          ONCE(rubber_that_bounces_for_long_makes_no_energy_or_volume),
          ONCE(a_stiff_bar_spins_without_false_stress), SINGLE(fluid_gains_no_energy_in_a_collider),
          SINGLE(what_bears_tension_gains_no_energy_in_a_collider),
          SINGLE(a_splash_gains_no_energy),
          ONCE(only_a_splash_takes_the_longer_step_beside_a_collider),
          SINGLE(a_lone_drop_limits_the_step_by_its_own_speed))
