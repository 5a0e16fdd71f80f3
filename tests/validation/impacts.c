/* Hard blows, which must leave a sound frame and make no energy. */
#include "materials/recipe.h"
#include "validation/measure.h"

/* A block in the corner, moving into it, for the time that its waves take to cross it twenty times
 * and at most for 0.1 s. */
static void throw_into_corner(const setup* given, const recipe* made_of, const char* curve) {
  enum { FRAMES = 40 };
  const mpm_scene_def def =
      room(given, 1, 1, 1, refined(given->block.dimension == 2 ? 0.02 : 0.05));
  mpm_scene* scene = open_scene(&def);
  mpm_body_def block = body_of(box_mesh(0.2, 0.2, 0.2));
  block.velocity[0] = block.velocity[1] = -10;
  add_recipe(scene, block, made_of);
  double values[2];
  for (int n = 0; n < 2; n++) {
    values[n] = made_of->parameters[0].name ? made_of->parameters[n].value
                                            : mpm_material_parameter(made_of->name, n).value;
  }
  const double duration = fmin(20 * 0.2 / sqrt(values[1] / values[0]), 0.1);
  const mpm_run_def run = frames_of(given, duration / FRAMES, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double most = 0;
  for (int frame = 0; frame <= FRAMES; frame++) {
    seek(sim, frame);
    CHECK(frame_is_sound(sim));
    const double energy = total_energy(sim, frame) / total_energy(sim, 0);
    most = energy <= most ? most : energy;
    plot_ours(curve, (double)frame / FRAMES, energy);
  }
  char quantity[64];
  (void)snprintf(quantity, sizeof quantity, "%s: most energy, over the first", curve);
  MEASURE(quantity, most, 1, 0.01);
  CHECK(history_mean(sim, "Force WallXMin", 1, 0) < 0);
  plot_reference("", 0, 1);
  plot_reference("", 1, 1);
  mpm_sim_destroy(sim);
}

static void each_material_is_thrown_into_a_corner(setup given) {
  for (int n = 0; mpm_material_name(n); n++) {
    throw_into_corner(&given, &(recipe){.name = mpm_material_name(n)}, mpm_material_name(n));
  }
}

static void a_stiff_solid_is_thrown_into_a_corner(setup given) {
  throw_into_corner(&given, &(recipe){"Jelly", {{"Density", 1000}, {"Stiffness", 2e9}}}, "Jelly");
}

TEST_MAIN(SINGLE(each_material_is_thrown_into_a_corner),
          SINGLE(a_stiff_solid_is_thrown_into_a_corner))
