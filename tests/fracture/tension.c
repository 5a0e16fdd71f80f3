/* Round bars of Metal that are pulled until they neck and break. */
#include "fracture/particles.h"
#include "fracture/steels.h"
#include "validation/measure.h"

#define RADIUS 0.005
#define GRIPPED 0.004 /* of each end */
enum { FRAMES = 60, CURVE_ROWS = 400 };

/* The bar's middle is at y = 0. */
typedef struct {
  double cell, length;        /* between the grips */
  double waist, waist_length; /* the radius at its middle, and the length over which that tapers */
  double speed, pull;         /* of one grip against the other */
  double failure_strain, fracture_energy;
} tensile_test;

static int stretch_evenly(const double* positions, int64_t count, double* velocities, void* test) {
  const tensile_test* t = test;
  for (int64_t i = 0; i < count; i++) {
    velocities[3 * i] = velocities[3 * i + 2] = 0;
    velocities[3 * i + 1] = t->speed * fmax(fmin(positions[3 * i + 1] / t->length, 0.5), -0.5);
  }
  return 0;
}

static void add_grips(mpm_scene* scene, const tensile_test* t) {
  for (int side = -1; side <= 1; side += 2) {
    const double from = side > 0 ? t->length / 2 : -t->length / 2 - 2 * GRIPPED;
    mpm_grip_def grip;
    mpm_grip_def_init(&grip, sizeof grip);
    grip.name = side > 0 ? "Top" : "Bottom";
    grip.region = cuboid(-RADIUS, from, 0, 2 * RADIUS, from + 2 * GRIPPED, 1);
    grip.velocity[1] = side * t->speed / 2;
    mpm_error error;
    require(mpm_scene_add_grip(scene, &grip, &error), &error);
    free_mesh(grip.region);
  }
}

/* Its curve is a measured one, with noise. It begins in motion, so that no wave rings in it. */
static mpm_sim* pull_bar(const setup* given, tensile_test t) {
  mpm_scene_def def = room(given, 2 * RADIUS, 0.1, 1, t.cell);
  def.lower[1] = -0.1 - 0.37 * t.cell;
  def.axisymmetric = 1;
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  const double end = t.length / 2 + GRIPPED;
  const double taper = t.waist_length / 2;
  const double outline[][2] = {{0, -end},       {RADIUS, -end}, {RADIUS, -taper}, {t.waist, 0},
                               {RADIUS, taper}, {RADIUS, end},  {0, end}};
  mpm_body_def bar = body_of(loop_mesh((const double*)outline, 7));
  mpm_parameter* curve = measured_curve(CURVE_ROWS, 0.002, 1);
  mpm_parameter parameters[2 + 2 * CURVE_ROWS] = {{"FailureStrain", t.failure_strain},
                                                  {"FractureEnergy", t.fracture_energy}};
  memcpy(parameters + 2, curve, sizeof(mpm_parameter[2 * CURVE_ROWS]));
  free(curve);
  bar.material = "Metal";
  bar.parameters = parameters;
  bar.parameter_count = sizeof parameters / sizeof *parameters;
  bar.velocity_field = stretch_evenly;
  bar.user_data = &t;
  add_body(scene, &bar);
  free_mesh(bar.surface);
  add_grips(scene, &t);
  const mpm_run_def run = frames_of(given, t.pull / t.speed / FRAMES, FRAMES);
  return start_scene(scene, &run);
}

/* Over the section at time 0. */
static double nominal_stress(const mpm_sim* sim, int frame) {
  return -history_at(sim, "Force Top", frame, 1) / (TURN / 2 * RADIUS * RADIUS);
}

/* From how far the material of a section has moved in, as ln(area at time 0 / area). */
static double strain_of_section(mpm_sim* sim, double y) {
  const double half = info_of(sim).cell_size / 2;
  const double slice[4] = {0, RADIUS, y - half, y + half};
  const double radius = mean_where(sim, MPM_FIELD_POSITION, 0, is_in_box, slice);
  return 2 * log1p(-mean_where(sim, MPM_FIELD_DISPLACEMENT, 0, is_in_box, slice) / radius);
}

static void a_round_bar_gives_back_its_curve_and_necks(setup given) {
  mpm_sim* sim =
      pull_bar(&given, (tensile_test){refined(1e-3), 0.06, RADIUS, 0.02, 10, 0.018, 0, 0});
  double last = 0;
  double worst = 0;
  double peak = 0;
  double strain_at_peak = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    seek(sim, frame);
    const double now = strain_of_section(sim, 0);
    const double strain = (last + now) / 2;
    const double stress = nominal_stress(sim, frame) * exp(strain);
    const double plastic = strain - 2 * 0.3 * stress / 2.1e11;
    last = now;
    if (frame > 2 && plastic < SWIFT_NECKING_STRAIN) {
      worst = fmax(worst, 100 * fabs(stress / swift_stress(plastic) - 1));
    }
    strain_at_peak = nominal_stress(sim, frame) > peak ? plastic : strain_at_peak;
    peak = fmax(peak, nominal_stress(sim, frame));
    plot_ours("", plastic, 1e-6 * stress);
    plot_reference("", plastic, 1e-6 * swift_stress(fmin(fmax(plastic, 0), 0.5)));
  }
  MEASURE_NEAR("Furthest from the curve before the neck, %", worst, 0, 2);
  MEASURE("Plastic strain at the peak of the load", strain_at_peak, SWIFT_NECKING_STRAIN, 0.1);
  CHECK(last > 2 * SWIFT_NECKING_STRAIN && strain_of_section(sim, 0.017) < last / 2);
  mpm_sim_destroy(sim);
}

/* It is in two if the last tenth of the pull does next to no work. */
static bool has_parted(mpm_sim* sim) {
  seek(sim, FRAMES);
  return history_at(sim, "PlasticWork", FRAMES - FRAMES / 10, 0) >
             0.995 * history_at(sim, "PlasticWork", FRAMES, 0) &&
         spread_of(sim, MPM_FIELD_DAMAGE, 0, -1).most == 1;
}

/* Afterwards the failed particles between the halves drift off. */
static void seek_parting(mpm_sim* sim) {
  double peak = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    seek(sim, frame);
    peak = fmax(peak, nominal_stress(sim, frame));
    if (nominal_stress(sim, frame) < 0.1 * peak) {
      return;
    }
  }
}

static void two_steels_part_at_their_own_strains(setup given) {
  const double cell = refined(0.625e-3);
  for (int n = 0; n < 2; n++) {
    const double strain = n ? 1.4 : 0.4;
    mpm_sim* sim = pull_bar(&given, (tensile_test){cell, 0.02, 0.004, 0.02, 20, 0.009, strain, 0});
    seek_parting(sim);
    MEASURE(label_with("ln of the loss of area, at a FailureStrain of ", strain, "").text,
            strain_of_section(sim, 0), strain, 0.15);
    CHECK(has_parted(sim));
    mpm_sim_destroy(sim);
  }
}

/* On cells of this size, and on cells twice as large. */
static void measure_work_to_break(const setup* given, const char* quantity, tensile_test t) {
  double works[2];
  for (int n = 0; n < 2; n++) {
    mpm_sim* sim = pull_bar(given, t);
    CHECK(has_parted(sim));
    works[n] = history_at(sim, "PlasticWork", FRAMES, 0);
    /* The grips' work has gone into the metal, and not to the method. */
    CHECK_NEAR(history_at(sim, "NumericalLoss", FRAMES, 0), 0, 0.1 * works[n]);
    mpm_sim_destroy(sim);
    t.cell *= 2;
  }
  MEASURE(quantity, works[0], works[1], 0.15);
}

static void the_work_to_break_a_bar_converges(setup given) {
  const double cell = refined(5e-4);
  measure_work_to_break(&given, "Work with a waist, against that on cells twice as large, J",
                        (tensile_test){cell, 0.02, 0.004, 0.02, 20, 0.004, 0.4, 0});
  measure_work_to_break(&given, "Work with a sharp notch, likewise, J",
                        (tensile_test){cell, 0.006, 0.003, 0.001, 20, 0.0015, 0.1, 5e4});
}

TEST_MAIN(ONCE(a_round_bar_gives_back_its_curve_and_necks),
          ONCE(two_steels_part_at_their_own_strains), ONCE(the_work_to_break_a_bar_converges))
