/* Metals against Taylor bars and a closed form. docs/validation.md has the sources. */
#include "materials/recipe.h"
#include "validation/measure.h"

typedef struct {
  double length, radius;
} bar_size;

/* In 3D a quarter of a bar stands in the corner of three frictionless walls. 2D is axisymmetric. */
static mpm_sim* strike_wall(setup given, int dimension, const recipe* metal, bar_size bar,
                            double speed, double duration) {
  given.block.dimension = dimension;
  const double cell = refined(bar.radius / 4);
  mpm_scene_def def = room(&given, 3 * bar.radius, 1.5 * bar.length, 3 * bar.radius, cell);
  def.gravity[1] = 0;
  def.walls[0] = def.walls[4] = MPM_SLIP;
  def.axisymmetric = dimension == 2;
  mpm_scene* scene = open_scene(&def);
  const double outline[] = {0, 0, bar.radius, 0, bar.radius, bar.length, 0, bar.length};
  mpm_body_def body = body_of(turned_mesh(outline, 4, 128));
  body.velocity[1] = -speed;
  add_recipe(scene, body, metal);
  const mpm_run_def run = frames_of(&given, duration, 1);
  return start_scene(scene, &run);
}

/* How far a particle's own cube of material reaches along a direction: half its side, strained. */
static double reach(const double* gradient, const double direction[3], double side) {
  double squared = 0;
  for (int b = 0; b < 3; b++) {
    const double along = direction[0] * gradient[b] + direction[1] * gradient[3 + b] +
                         direction[2] * gradient[6 + b];
    squared += along * along;
  }
  return side / 2 * sqrt(squared);
}

/* Follows the particles that began in the plane beside the wall at z = 0, on the bar's skin. */
static bar_size final_size(mpm_sim* sim, bar_size bar, const char* curve) {
  seek(sim, 0);
  double* first = read_field(sim, MPM_FIELD_POSITION);
  const double side = info_of(sim).cell_size / 2;
  const int64_t seeds = info_of(sim).particle_count; /* halves that are new come after those */
  seek(sim, 1);
  double* last = read_field(sim, MPM_FIELD_POSITION);
  double* gradient = read_field(sim, MPM_FIELD_DEFORMATION_GRADIENT);
  double top = 0;
  double foot = (double)INFINITY;
  double widest = 0;
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    const double* at = last + 3 * i;
    const double half_height = reach(gradient + 9 * i, (const double[]){0, 1, 0}, side);
    top = fmax(top, at[1] + half_height);
    foot = fmin(foot, at[1] - half_height);
  }
  for (int64_t i = 0; i < seeds; i++) {
    const double* at = last + 3 * i;
    if (first[3 * i + 2] < side && first[3 * i] > bar.radius - side) {
      const double radius = hypot(at[0], at[2]);
      const double outward[3] = {at[0] / radius, 0, at[2] / radius};
      const double skin = radius + reach(gradient + 9 * i, outward, side);
      widest = fmax(widest, skin);
      plot_ours(curve, 1e3 * (at[1] - foot), 1e3 * skin);
    }
  }
  free(first);
  free(last);
  free(gradient);
  return (bar_size){top - foot, widest};
}

static void compare_axisymmetric(setup given, const recipe* metal, bar_size bar, double speed,
                                 double duration, bar_size in_3d) {
  mpm_sim* sim = strike_wall(given, 2, metal, bar, speed, duration);
  const bar_size after = final_size(sim, bar, label_with("Axisymmetric, ", speed, " m/s").text);
  MEASURE(label_with("Axisymmetric over 3D: length at ", speed, " m/s").text,
          after.length / in_3d.length, 1, 0.02);
  MEASURE(label_with("Axisymmetric over 3D: foot at ", speed, " m/s").text,
          after.radius / in_3d.radius, 1, 0.02);
  mpm_sim_destroy(sim);
}

/* Kamoulakos 1990. */
static void taylor_bar_of_von_mises_metal(setup given) {
  const recipe copper = {"Metal",
                         {{"Density", 8930},
                          {"Stiffness", 117e9},
                          {"PoissonRatio", 0.35},
                          {"YieldStress", 400e6},
                          {"HardeningModulus", 100e6}}};
  const bar_size bar = {32.4e-3, 3.2e-3};
  mpm_sim* sim = strike_wall(given, 3, &copper, bar, 227, 80e-6);
  const bar_size after = final_size(sim, bar, "");
  MEASURE("Length, mm", 1e3 * after.length, 21.42, 0.03);
  MEASURE("Radius of the foot, mm", 1e3 * after.radius, 7.22, 0.08);
  plot_reference("", 0, 7.22);
  plot_reference("", 21.42, 3.2);
  compare_axisymmetric(given, &copper, bar, 227, 80e-6, after);
  mpm_sim_destroy(sim);
}

/* Johnson and Holmquist 1988. The bars have left the wall by the end. */
static void taylor_bars_of_ofhc_copper(setup given) {
  const double shear = 46e9;
  const double bulk = 129e9;
  const recipe copper = {"Johnson-Cook",
                         {{"Stiffness", 9 * bulk * shear / (3 * bulk + shear)},
                          {"PoissonRatio", (3 * bulk - 2 * shear) / (6 * bulk + 2 * shear)}}};
  const bar_size bar = {25.4e-3, 3.81e-3};
  const double shots[3][3] = {{130, 19.56, 9.91}, {146, 18.69, 10.67}, {190, 16.21, 13.56}};
  for (int n = 0; n < 3; n++) {
    const double speed = shots[n][0];
    const label curve = label_with("", speed, " m/s");
    mpm_sim* sim = strike_wall(given, 3, &copper, bar, speed, 120e-6);
    const bar_size after = final_size(sim, bar, curve.text);
    MEASURE(label_with("Length at ", speed, " m/s, mm").text, 1e3 * after.length, shots[n][1],
            0.08);
    MEASURE(label_with("Diameter of the foot at ", speed, " m/s, mm").text, 2e3 * after.radius,
            shots[n][2], 0.12);
    plot_reference(curve.text, 0, shots[n][2] / 2);
    plot_reference(curve.text, shots[n][1], 3.81);
    CHECK(history_at(sim, "Momentum", 1, 1) > 0);
    CHECK(spread_of(sim, MPM_FIELD_TEMPERATURE, 0, -1).most > 320);
    compare_axisymmetric(given, &copper, bar, speed, 120e-6, after);
    mpm_sim_destroy(sim);
  }
}

/* Its strains are under 3e-7, which is twice the spacing of single precision at 1. It rings from
 * its unstressed start, so the stress is a mean over two periods. */
static void steel_column_bears_its_weight(setup given) {
  enum { BANDS = 4, FRAMES = 80 };
  const double wave_speed = sqrt(2.1e11 * 0.7 / (1.3 * 0.4) / 7850);
  mpm_scene_def def = room(&given, 0.05, 1.2, 0.05, refined(0.025));
  def.walls[0] = def.walls[1] = def.walls[2] = def.walls[4] = def.walls[5] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.05, 1, 0.05)), &(recipe){.name = "Metal"});
  const mpm_run_def run = frames_of(&given, 8 / wave_speed / FRAMES, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double stresses[BANDS] = {0};
  for (int frame = 1; frame <= FRAMES; frame++) {
    seek(sim, frame);
    double* position = read_field(sim, MPM_FIELD_POSITION);
    double* stress = read_field(sim, MPM_FIELD_STRESS);
    const int64_t count = info_of(sim).particle_count;
    for (int64_t i = 0; i < count; i++) {
      stresses[(int)(BANDS * (1 - position[3 * i + 1]))] -=
          stress[6 * i + 1] * BANDS / FRAMES / (double)count;
    }
    free(position);
    free(stress);
  }
  for (int band = 0; band < BANDS; band++) {
    const double depth = (band + 0.5) / BANDS;
    measure_band("Stress", depth, 7850, stresses[band] / (7850 * 9.8 * depth), 0.02);
  }
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(taylor_bar_of_von_mises_metal), ONCE(taylor_bars_of_ofhc_copper),
          SINGLE(steel_column_bears_its_weight))
