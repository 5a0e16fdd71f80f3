/* Grips, loads and Rigid bodies against closed forms and an experiment. docs/validation.md has the
 * sources. No face of any body is on the nodes. */
#include "loads/rigs.h"
#include "validation/measure.h"

/* ---- A thick pipe ---- */

#define BORE 0.1
#define OUTSIDE 0.2
#define INNER_PRESSURE 1e7

static mpm_sim* press_pipe(setup given, bool axisymmetric, double cell, const double centre[2]) {
  given.block.dimension = 2;
  mpm_scene_def def = weightless_room(&given, 0.5, 0.5, 1, cell);
  def.axisymmetric = axisymmetric;
  mpm_scene* scene = open_scene(&def);
  mpm_mesh pipe = cuboid(BORE, 0.104, 0, OUTSIDE, 0.204, 1);
  mpm_mesh bore = slab_x(0, BORE);
  if (!axisymmetric) {
    free_mesh(pipe);
    free_mesh(bore);
    pipe = joined(circle_mesh(OUTSIDE, 360), flipped(circle_mesh(BORE, 360), 0, 1));
    bore = circle_mesh(BORE, 360);
  }
  add_made_of(scene, body_of(moved(pipe, centre[0], centre[1], 0)), steel);
  add_rising_load(scene, load_of(moved(bore, centre[0], centre[1], 0), INNER_PRESSURE, 0, 0), 5e-4);
  mpm_run_def run = frames_of(&given, 1e-3, 1);
  run.damping = 0.5;
  return run_through(scene, &run);
}

/* Lamé's stresses over the pressure are this, plus or minus that at the bore. */
static double lame(double radius, double sign) {
  return BORE * BORE / (OUTSIDE * OUTSIDE - BORE * BORE) *
         (1 + sign * OUTSIDE * OUTSIDE / (radius * radius));
}

/* Means over each eighth of the wall. A circle is steps on the lattice, and those bear too little
 * of the hoop stress. */
static void compare_with_lame(setup given, bool axisymmetric) {
  enum { RINGS = 8 };
  const double cell = refined(0.00615);
  const double centre[2] = {axisymmetric ? 0 : 0.2531, axisymmetric ? 0 : 0.2487};
  mpm_sim* sim = press_pipe(given, axisymmetric, cell, centre);
  double* places = read_field(sim, MPM_FIELD_POSITION);
  double* stresses = read_field(sim, MPM_FIELD_STRESS);
  double sums[RINGS][6] = {{0}}; /* count, radius, and then ours and Lamé's: hoop, radial */
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    const double* s = stresses + 6 * i;
    const double x = places[3 * i] - centre[0];
    const double y = axisymmetric ? 0 : places[3 * i + 1] - centre[1];
    const double r = hypot(x, y);
    const double radial = (s[0] * x * x + 2 * s[3] * x * y + s[1] * y * y) / (r * r);
    const double hoop = axisymmetric ? s[2] : s[0] + s[1] - radial;
    const double own[6] = {
        1, r, hoop / INNER_PRESSURE, lame(r, 1), radial / INNER_PRESSURE, lame(r, -1)};
    const int ring = (int)fmin(fmax(RINGS * (r - BORE) / (OUTSIDE - BORE), 0), RINGS - 1);
    for (int n = 0; n < 6; n++) {
      sums[ring][n] += own[n];
    }
  }
  double worst[2] = {0, 0};
  for (int ring = 0; ring < RINGS; ring++) {
    const double* sum = sums[ring];
    worst[0] = fmax(worst[0], fabs(sum[2] / sum[3] - 1));
    worst[1] = fmax(worst[1], fabs(sum[4] - sum[5]) / sum[0]);
    for (ptrdiff_t n = 1; n < 3; n++) {
      plot_ours(n == 1 ? "hoop" : "radial", sum[1] / sum[0], sum[2 * n] / sum[0]);
      plot_reference(n == 1 ? "hoop" : "radial", sum[1] / sum[0], sum[2 * n + 1] / sum[0]);
    }
  }
  MEASURE_NEAR("Largest error of the hoop stress, %", 100 * worst[0], 0, 3);
  MEASURE_NEAR("Largest error of the radial stress, % of the pressure", 100 * worst[1], 0, 3);
  free(places);
  free(stresses);
  mpm_sim_destroy(sim);
}

static void a_thick_pipe_in_plane_strain(setup given) {
  compare_with_lame(given, false);
}

static void a_thick_pipe_about_its_axis(setup given) {
  compare_with_lame(given, true);
}

/* ---- Three-point bending ---- */

#define SPAN 0.1
#define THICKNESS 0.005
#define STROKE 0.003

/* Of the steel, in plane strain. */
#define BEAM_MODULUS (2e11 / (1 - 0.3 * 0.3))
#define BEAM_YIELD (4e8 * 2 / sqrt(3))
#define BEAM_HARDENING (1e9 * 4 / 3)

static double bending_moment(double curvature) {
  const double core = fmin(2 * BEAM_YIELD / (BEAM_MODULUS * curvature * THICKNESS), 1);
  const double tangent = 1 / (1 / BEAM_MODULUS + 1 / BEAM_HARDENING);
  return curvature * pow(THICKNESS, 3) / 12 *
         (tangent + (BEAM_MODULUS - tangent) * core * (3 - core * core) / 2);
}

/* Of the middle, when that has this curvature. The moment is linear along the span. */
static double deflection(double curvature) {
  enum { SLICES = 2000 };
  double sum = 0;
  for (int n = 0; n < SLICES; n++) {
    const double part = bending_moment(curvature * (n + 0.5) / SLICES) / bending_moment(curvature);
    sum += (1 - part * part) / SLICES;
  }
  return SPAN * SPAN / 8 * curvature * sum;
}

static double force_by_beam_theory(void) {
  double curvature = 0;
  for (int n = 0; n < 40; n++) {
    const double step = ldexp(256, -n);
    curvature += deflection(curvature + step) < STROKE ? step : 0;
  }
  return 4 * bending_moment(curvature) / SPAN;
}

/* Of its middle, from the line between the points that were on the supports. */
static double sag_of(mpm_sim* sim, double middle) {
  const double reach = info_of(sim).cell_size;
  double sag = 0;
  for (int n = -1; n <= 1; n++) {
    const double x = middle + n * SPAN / 2;
    sag += (n == 0 ? -1 : 0.5) *
           spread_between(sim, MPM_FIELD_DISPLACEMENT, 3, 1, 0, x - reach, x + reach).mean;
  }
  return sag;
}

static void a_bent_beam_springs_back(setup given) {
  given.block.dimension = 2;
  const double middle = 0.0703;
  const double foot = 0.0154;
  const mpm_scene_def def = weightless_room(&given, 0.14, 0.04, 1, refined(THICKNESS / 4));
  mpm_scene* scene = open_scene(&def);
  const recipe metal = {"Metal", {{"Stiffness", 2e11}, {"YieldStress", 4e8}}};
  add_recipe(scene, body_of(cuboid(middle - 0.055, foot, 0, middle + 0.055, foot + THICKNESS, 1)),
             &metal);
  for (int side = -1; side <= 1; side += 2) {
    add_collider(scene, collider_of(moved(circle_mesh(0.005, 90), middle + side * SPAN / 2,
                                          foot - 0.005, 0)));
  }
  mpm_collider_def punch =
      collider_of(moved(circle_mesh(0.005, 90), middle, foot + THICKNESS + 0.005, 0));
  enum { ROWS = 101 };
  double times[ROWS];
  double heights[ROWS];
  for (int n = 0; n < ROWS; n++) {
    times[n] = 6e-3 * n / (ROWS - 1);
    heights[n] = -STROKE * pow(sin(TURN / 2 * n / (ROWS - 1)), 2);
  }
  punch.name = "Punch";
  punch.motion = (const mpm_column[]){{"Time", times}, {"Y", heights}};
  punch.motion_columns = 2;
  punch.motion_rows = ROWS;
  add_collider(scene, punch);
  enum { FRAMES = 96, RINGING_FRAMES = 21 }; /* about three periods, once the punch has left */
  const mpm_run_def run = frames_of(&given, 6e-3 / FRAMES, FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double deepest = 0;
  double left = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    seek(sim, frame);
    const double sag = sag_of(sim, middle);
    deepest = fmax(deepest, sag);
    left += frame > FRAMES - RINGING_FRAMES ? sag / RINGING_FRAMES : 0;
    plot_ours("", 1e3 * sag, 1e-3 * latest(sim, "Force Punch", 1));
  }
  const double force = force_by_beam_theory();
  const double springback = force * pow(SPAN / THICKNESS, 3) / (4 * BEAM_MODULUS);
  plot_reference("", 1e3 * STROKE, 1e-3 * force);
  plot_reference("", 1e3 * (STROKE - springback), 0);
  MEASURE("The set that is left, mm", 1e3 * left, 1e3 * (STROKE - springback), 0.1);
  MEASURE_MISS("Springback, mm", 1e3 * (deepest - left), 1e3 * springback, 50 * springback);
  mpm_sim_destroy(sim);
}

/* ---- A drop hammer ---- */

/* In 3D, a quarter of it stands in a corner. */
static void a_hammer_upsets_a_cylinder(setup given) {
  const double radius = 0.005;
  const double height = 0.015;
  const bool solid = given.block.dimension == 3;
  mpm_scene_def def = room(&given, 0.012, 0.03, 0.012, refined(radius / 4.3));
  def.axisymmetric = !solid;
  def.walls[0] = def.walls[4] = MPM_SLIP;
  mpm_scene* scene = open_scene(&def);
  const recipe copper = {"Metal",
                         {{"Density", 8960},
                          {"Stiffness", 1.17e11},
                          {"PoissonRatio", 0.35},
                          {"YieldStress", 2e8},
                          {"HardeningModulus", 4e8}}};
  const double outline[] = {0, 0, radius, 0, radius, height, 0, height};
  add_recipe(scene, body_of(solid ? turned_mesh(outline, 4, 128) : loop_mesh(outline, 4)), &copper);
  const double volume = (solid ? 4 : TURN / 2) * 0.009 * 0.009 * 0.004;
  add_thrown(scene, cuboid(0, height, 0, 0.009, height + 0.004, 0.009), rigid_of(5 / volume), 0, -5,
             0);
  add_grip(scene, grip_of("Guide", slab_y(height, 1), 1, 0, 1));
  const mpm_run_def run = frames_of(&given, 1e-4, 14);
  mpm_sim* sim = run_through(scene, &run);
  CHECK(latest(sim, "Momentum Body2", 1) > 0);

  /* Its energy and its fall go into plastic work and elastic strain. */
  double strain = 0;
  for (int n = 0; n < 50; n++) {
    const double stress = 2e8 + 4e8 * strain;
    const double given_energy = 0.5 * 5 * 5 * 5 + 5 * 9.8 * height * -expm1(-strain);
    const double density = given_energy / (TURN / 2 * radius * radius * height);
    strain = (density - stress * stress / (2 * 1.17e11)) / (2e8 + 4e8 * strain / 2);
  }
  double lowest = (double)INFINITY;
  for (int frame = 0; frame <= 14; frame++) {
    lowest = fmin(lowest, history_at(sim, "Center Body2", frame, 1));
  }
  const double stroke = history_at(sim, "Center Body2", 0, 1) - lowest;
  const double elastic = (2e8 + 4e8 * strain) / 1.17e11;
  MEASURE("The hammer's stroke, mm", 1e3 * stroke, -1e3 * height * expm1(-strain - elastic), 0.03);
  MEASURE("Mean plastic strain", mean_of(sim, MPM_FIELD_PLASTIC_STRAIN, 0, 0), strain, 0.03);
  mpm_sim_destroy(sim);
}

/* ---- Kramer's floating sphere ---- */

enum { HEAVE_FRAMES = 260 };

/* Its height over that at rest, every hundredth of a second. The basin reaches as far as the real
 * one's nearest wall, since a long wave's echo would spoil the last swings. */
static void release_sphere(setup given, double cell, double raised, double* heights) {
  const double basin = reporting() ? 4.22 : 1.5;
  given.block.dimension = 2;
  mpm_scene_def def = room(&given, basin, 1.3, 1, cell);
  def.axisymmetric = 1;
  def.gravity[1] = -9.82;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0, 0, 0, basin, 0.9, 1)), (stuff){"Water", 998.2, 0, 0});
  add_made_of(scene, body_of(moved(circle_mesh(0.15, 360), 0, 0.9 + raised, 0)),
              rigid_of(7.056 / (2 * TURN / 3 * pow(0.15, 3))));
  const mpm_run_def run = frames_of(&given, 0.01, HEAVE_FRAMES);
  mpm_sim* sim = run_through(scene, &run);
  for (int frame = 0; frame <= HEAVE_FRAMES; frame++) {
    heights[frame] = history_at(sim, "Center Body2", frame, 1) - 0.9;
    plot_ours(label_with("", 1e3 * raised, " mm").text, 0.01 * frame, 1e3 * heights[frame]);
  }
  mpm_sim_destroy(sim);
}

/* The period is twice the time between the first two crossings. The decay is fitted to the six
 * extremes that follow the release, or those of them that cross the level. */
static void measure_heave(setup given, double cell, double raised, double period, double decay) {
  double heights[HEAVE_FRAMES + 1];
  release_sphere(given, cell, raised, heights);
  double crossings[7] = {0};
  double times[7] = {0};
  double sizes[7] = {0};
  int count = 0;
  for (int n = 1; n <= HEAVE_FRAMES; n++) {
    if (heights[n] * heights[n - 1] <= 0) {
      if (count == 6) {
        break;
      }
      crossings[++count] = 0.01 * (n - heights[n] / (heights[n] - heights[n - 1]));
    }
    if (fabs(heights[n]) > sizes[count]) {
      sizes[count] = fabs(heights[n]);
      times[count] = 0.01 * n;
    }
  }
  double sums[4] = {0};
  for (int n = 1; n <= count; n++) {
    sums[0] += times[n] / count;
    sums[1] += log(sizes[n]) / count;
    sums[2] += times[n] * times[n] / count;
    sums[3] += times[n] * log(sizes[n]) / count;
  }
  CHECK(count >= 3);
  CHECK_NEAR(sizes[1] / (raised * exp(-decay * period / 2)), 1, 0.2);
  MEASURE(label_with("First period from ", 1e3 * raised, " mm, s").text,
          2 * (crossings[2] - crossings[1]), period, 0.05);
  MEASURE_MISS(label_with("Decay rate from ", 1e3 * raised, " mm, 1/s").text,
               (sums[0] * sums[1] - sums[3]) / (sums[2] - sums[0] * sums[0]), decay, 0.2 * decay);
}

static void a_floating_sphere_heaves(setup given) {
  const double cell = refined(0.0243);
  measure_heave(given, cell, 0.09, 0.8093, 0.801);
  if (reporting()) {
    measure_heave(given, cell, 0.03, 0.7869, 0.831);
    measure_heave(given, cell, 0.15, 0.8671, 0.755);
  }
}

TEST_MAIN(ONCE(a_thick_pipe_in_plane_strain), ONCE(a_thick_pipe_about_its_axis),
          ONCE(a_bent_beam_springs_back), SINGLE(a_hammer_upsets_a_cylinder),
          ONCE(a_floating_sphere_heaves))
