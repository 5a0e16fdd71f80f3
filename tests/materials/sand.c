/* Sand at one material point: against Mohr-Coulomb's closed forms, and against triaxial tests. */
#include "materials/specimen.h"
#include "validation/measure.h"

static double sine_of(double degrees) {
  return sin(degrees * TURN / 360);
}

/* The greatest principal compression over the least, at failure with no cohesion. */
static double flow_number(double degrees) {
  return (1 + sine_of(degrees)) / (1 - sine_of(degrees));
}

static specimen sand_of(const setup* given, double friction, double dilation, double cohesion) {
  return specimen_of(given, &(recipe){"Sand",
                                      {{"FrictionAngle", friction},
                                       {"DilationAngle", dilation},
                                       {"Cohesion", cohesion}}});
}

/* In 2D, the pressure is in the plane. */
static void confine(specimen* s, double pressure) {
  const double strain = -pressure / (s->dimension * s->lambda + 2 * s->mu);
  stretch_by(s, strain, strain);
}

/* In 3D these are triaxial compression and extension, on the two edges. In 2D they are in plane
 * strain, on a face. The first is the unconfined cylinder, of 34.6 kPa. */
static void sand_fails_and_dilates_as_mohr_and_coulomb_say(setup given) {
  const struct {
    double friction, dilation, cohesion, side;
  } tests[] = {
      {30, 0, 1e4, 0}, {45, 0, 0, 1e4}, {35, 35, 2e3, 2e4}, {0, 0, 2e3, 2e4}, {40, 10, 0, 5e3}};
  for (int n = 0; n < 10; n++) {
    const bool shortened = n % 2 == 0;
    const double side = tests[n / 2].side;
    specimen s =
        sand_of(&given, tests[n / 2].friction, tests[n / 2].dilation, tests[n / 2].cohesion);
    confine(&s, side);
    pull(&s, shortened ? -0.03 : 0.03, side, 30);
    const double ratio = flow_number(tests[n / 2].friction);
    const double unconfined = 2 * tests[n / 2].cohesion * sqrt(ratio);
    CHECK_CLOSE(-stress_of(&s, 0, 0),
                shortened ? side * ratio + unconfined : (side - unconfined) / ratio, 1e-3);
    const double before = s.now.volume_ratio;
    pull(&s, shortened ? -0.01 : 0.01, side, 10);
    const double spreading = flow_number(tests[n / 2].dilation);
    CHECK_NEAR(log(s.now.volume_ratio / before),
               0.01 * (shortened ? spreading - 1 : 1 - 1 / spreading), 1e-5);
  }
}

/* Koiter's rule, at a random step from a random stress: the stress ends within all six planes, and
 * the flow is a sum of the normals of those that it ends on, none of them taken backwards. */
static void any_return_is_to_a_face_an_edge_or_the_apex(setup given) {
  enum { ELASTIC, FACE, COMPRESSION, EXTENSION, APEX, ENDINGS };
  const double rounding = by_precision(&given, 2e-8, 1e-15); /* as a strain */
  int endings[ENDINGS] = {0};
  uint64_t random = 11;
  for (int n = 0; n < 3000; n++) {
    const double friction = 30 * (1 + next_random(&random));
    const double dilation = n % 2 ? 0 : friction * fabs(next_random(&random));
    const double cohesion = n % 3 ? 5e3 * fabs(next_random(&random)) : 0;
    specimen s =
        specimen_of(&given, &(recipe){"Sand",
                                      {{"FrictionAngle", friction},
                                       {"DilationAngle", dilation},
                                       {"Cohesion", cohesion},
                                       {"PoissonRatio", 0.15 + 0.3 * next_random(&random)}}});
    double trial[3] = {0};
    for (int a = 0; a < s.dimension; a++) {
      trial[a] = n % 5 == 0 && a == 1 ? trial[0] : 4e-3 * next_random(&random) - 1e-3;
    }
    strain_by(&s, diagonal(expm1(trial[0]), expm1(trial[1]), expm1(trial[2])));
    int high = 0;
    int low = 2;
    double elastic[3];
    double flow[3];
    const double sum = stress_of(&s, 0, 0) + stress_of(&s, 1, 1) + stress_of(&s, 2, 2);
    for (int a = 0; a < 3; a++) {
      high = trial[a] > trial[high] ? a : high;
      low = trial[a] < trial[low] ? a : low;
      elastic[a] = (stress_of(&s, a, a) - s.lambda * sum / (3 * s.lambda + 2 * s.mu)) / (2 * s.mu);
      flow[a] = trial[a] - elastic[a];
      CHECK_NEAR(stress_of(&s, a, (a + 1) % 3), 0, rounding * s.young);
    }
    const int middle = high != 0 && low != 0 ? 0 : (high != 1 && low != 1 ? 1 : 2);
    const double most = stress_of(&s, high, high);
    const double least = stress_of(&s, low, low);
    const double excess = (most - least + (most + least) * sine_of(friction) -
                           2 * cohesion * cos(friction * TURN / 360)) /
                          (s.lambda + 2 * s.mu);
    const double above = elastic[high] - elastic[middle];
    const double below = elastic[middle] - elastic[low];
    CHECK(excess < rounding && above > -rounding && below > -rounding);
    if (s.now.plastic_strain == 0 && excess < -rounding) {
      CHECK_NEAR(fabs(flow[0]) + fabs(flow[1]) + fabs(flow[2]), 0, 3 * rounding);
      endings[ELASTIC]++;
      continue;
    }
    CHECK_NEAR(excess, 0, rounding);
    const double stretched = flow[high] + fmax(flow[middle], 0);
    const double squeezed = -flow[low] - fmin(flow[middle], 0);
    const double surplus = stretched - flow_number(dilation) * squeezed;
    if (above + below < rounding) {
      CHECK(surplus > -30 * rounding);
      endings[APEX]++;
      continue;
    }
    CHECK_NEAR(surplus, 0, 30 * rounding);
    CHECK(flow[high] > -rounding && flow[low] < rounding);
    CHECK(above < rounding || flow[middle] < rounding);
    CHECK(below < rounding || flow[middle] > -rounding);
    endings[above < rounding ? COMPRESSION : below < rounding ? EXTENSION : FACE]++;
  }
  for (int ending = 0; ending < ENDINGS; ending++) {
    CHECK(endings[ending] > 30);
  }
}

static void sand_shears_at_its_strength_and_keeps_its_pressure(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Sand"});
  confine(&s, 58e3);
  shear(&s, 0.2, 400);
  CHECK_CLOSE(stress_of(&s, 0, 1), 58e3 * sine_of(30), 1e-3);
  CHECK_CLOSE(stress_of(&s, 0, 0) + stress_of(&s, 1, 1), -2 * 58e3, 1e-3);
  CHECK_CLOSE(s.now.plastic_strain, (0.2 - stress_of(&s, 0, 1) / s.mu) / sqrt(3), 1e-2);
}

static void sand_stops_dilating(setup given) {
  given.block.dimension = 2;
  specimen s = specimen_of(&given, &(recipe){"Sand", {{"DilationAngle", 30}, {"Cohesion", 1e3}}});
  pull(&s, -0.4, 0, 400);
  CHECK_NEAR(log(s.now.volume_ratio), 0.2, 0.005);
}

static void sand_bears_nothing_until_its_gap_has_closed(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Sand"});
  squeeze(&s, 0.2, 20);
  CHECK_NEAR(largest_entry(&s.now.stress, NULL), 0, 1e-6 * s.young);
  squeeze(&s, -0.199, 20);
  CHECK_NEAR(largest_entry(&s.now.stress, NULL), 0, 1e-6 * s.young);
  squeeze(&s, -0.003, 20);
  CHECK_CLOSE(stress_of(&s, 0, 0) + 2 * stress_of(&s, 1, 1), -0.002 * (3 * s.lambda + 2 * s.mu),
              1e-3);
}

/* Wichtmann's drained tests. Each sand's constants are from its test at 100 kPa alone. */
static void karlsruhe_sand_peaks_in_triaxial_tests(setup given) {
  const struct {
    const char* name;
    double friction, dilation, stiffness, sides[4], peaks[4];
  } sands[] = {{"Loose", 33.7, 1.4, 8.9e6, {51, 100, 200, 299}, {128, 250, 512, 725}},
               {"Dense", 42.1, 16.5, 33e6, {51, 101, 201, 301}, {212, 411, 843, 1223}}};
  given.block.dimension = 3;
  for (int n = 0; n < 8; n++) {
    const double side = sands[n / 4].sides[n % 4];
    const double measured = sands[n / 4].peaks[n % 4];
    specimen s = specimen_of(&given, &(recipe){"Sand",
                                               {{"Stiffness", sands[n / 4].stiffness},
                                                {"FrictionAngle", sands[n / 4].friction},
                                                {"DilationAngle", sands[n / 4].dilation}}});
    /* The cell holds the Cauchy stress. */
    confine(&s, 1e3 * side);
    double peak = 0;
    for (int step = 0; step < 150; step++) {
      pull(&s, -1e-3, 1e3 * side * s.now.volume_ratio, 1);
      peak = fmax(peak, 1e-3 * von_mises_of(&s) / s.now.volume_ratio);
    }
    char quantity[64];
    (void)snprintf(quantity, sizeof quantity, "%s, at %g kPa: the peak, kPa", sands[n / 4].name,
                   side);
    MEASURE(quantity, peak, measured, 0.05);
    plot_ours(sands[n / 4].name, side, peak);
    plot_reference(sands[n / 4].name, side, measured);
  }
}

TEST_MAIN(EACH(sand_fails_and_dilates_as_mohr_and_coulomb_say),
          EACH(any_return_is_to_a_face_an_edge_or_the_apex),
          EACH(sand_shears_at_its_strength_and_keeps_its_pressure), EACH(sand_stops_dilating),
          EACH(sand_bears_nothing_until_its_gap_has_closed),
          ONCE(karlsruhe_sand_peaks_in_triaxial_tests))
