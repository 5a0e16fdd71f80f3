/* The solids at one material point, against closed forms. Stresses are Kirchhoff's, and strains
 * logarithmic. The target is serial, for one number, or baseline, for SIMD. */
#include "materials/specimen.h"

#include <float.h>

static const recipe SOLIDS[] = {{.name = "Jelly"},       {.name = "Rubber"},
                                {.name = "Snow"},        {"Sand", {{"Cohesion", 1e4}}},
                                {.name = "Concrete"},    {.name = "Metal"},
                                {.name = "Johnson-Cook"}};
enum { SOLID_COUNT = sizeof SOLIDS / sizeof *SOLIDS };

#define CHECK_CLOSE(value, expected, part)                                                         \
  CHECK_NEAR(value, expected, (part)*fabs((double)(expected)))

static void logarithms_and_exponentials_keep_their_digits(setup given) {
  const double rounding = 4 * by_precision(&given, (double)FLT_EPSILON, DBL_EPSILON);
  const probe* p = probe_for(&given);
  for (int n = -4000; n <= 4000; n++) {
    const double wide = (double)(float)(n * 0.01999);
    const double large = (double)(float)exp(wide);
    const double small = (double)(float)((n % 2 ? -1 : 1) * exp(-fabs(wide) / 4 - 0.001));
    CHECK_CLOSE(p->function(PROBE_LOG, large), log(large), rounding);
    CHECK_CLOSE(p->function(PROBE_LOG1P, large), log1p(large), rounding);
    CHECK_CLOSE(p->function(PROBE_LOG1P, small), log1p(small), rounding);
    CHECK_CLOSE(p->function(PROBE_EXP, wide), exp(wide), rounding);
    CHECK_CLOSE(p->function(PROBE_EXPM1, wide), expm1(wide), rounding);
    CHECK_CLOSE(p->function(PROBE_EXPM1, small), expm1(small), rounding);
  }
}

/* Each step is a hundredth of what single precision could add to 1. */
static void tiny_strains_add_up_to_hookes_law(setup given) {
  const double z = given.block.dimension == 3 ? 1e-9 : 0;
  const tensor step = {{{-3e-9, 2e-9, z}, {0, 1e-9, -2 * z}, {3 * z, 0, -z}}};
  for (int n = 0; n < SOLID_COUNT; n++) {
    specimen s = specimen_of(&given, &SOLIDS[n]);
    for (int i = 0; i < 100; i++) {
      strain_by(&s, step);
    }
    double energy = 0;
    for (int a = 0; a < 3; a++) {
      for (int b = 0; b < 3; b++) {
        const double expected =
            100 * (s.mu * (step.at[a][b] + step.at[b][a]) + (a == b) * s.lambda * (-2e-9 - z));
        CHECK_NEAR(stress_of(&s, a, b), expected, 1e-4 * 3e-7 * s.young);
        energy += 50 * expected * step.at[a][b];
      }
    }
    CHECK_CLOSE(s.now.energy, energy, 1e-4);
    CHECK_CLOSE(s.now.wave_modulus, s.lambda + 2 * s.mu, 1e-4);
    CHECK(s.now.plastic_strain == 0 && s.now.damage == 0);
  }
}

/* Of Hencky's law, which is the stress of its principal values alone. */
static void close_and_equal_stretches_are_told_apart(setup given) {
  const double gaps[] = {0, 1e-12, 1e-7, 1e-5, 1e-3, 0.4, 0.1, -0.1, -1e-5};
  for (int n = 0; n < 81; n++) {
    specimen s = specimen_of(&given, &(recipe){"Metal", {{"YieldStress", 1e15}}});
    const double base = n % 2 ? 0.3 : -0.2;
    const double e[3] = {base + gaps[n / 9], base + gaps[n % 9], s.dimension == 3 ? base : 0};
    strain_by(&s, diagonal(expm1(e[0]), expm1(e[1]), expm1(e[2])));
    for (int i = 0; i < 9; i++) {
      const double expected = 2 * s.mu * e[i / 3] + s.lambda * (e[0] + e[1] + e[2]);
      CHECK_NEAR(stress_of(&s, i / 3, i % 3), i % 4 ? 0 : expected,
                 by_precision(&given, 1e-6, 1e-14) * s.young);
    }
  }
}

static void a_rigid_rotation_only_turns_the_stress(setup given) {
  for (int n = 0; n < 2 * SOLID_COUNT; n++) {
    specimen s = specimen_of(&given, &SOLIDS[n / 2]);
    squeeze(&s, n % 2 ? -5e-4 : 0, 1);
    const tensor rotation = rotation_by(s.dimension, 0.05);
    tensor strain = rotation;
    for (int a = 0; a < 3; a++) {
      strain.at[a][a] -= 1;
    }
    tensor expected = s.now.stress;
    for (int step = 0; step < 50; step++) {
      s.probe->step(&s.substance, &strain, 1, &s.now);
      expected = turned(&rotation, &expected);
    }
    CHECK_NEAR(largest_entry(&s.now.stress, &expected), 0,
               by_precision(&given, 3e-6, 1e-13) * (s.lambda + 2 * s.mu));
    CHECK(s.now.plastic_strain == 0 && s.now.damage == 0);
  }
}

static void any_gradient_has_a_finite_stress(setup given) {
  const double stretches[] = {-50, -1, -0.5, 0, 1e-20, 1, 2, 1e4};
  for (int n = 0; n < 512 * SOLID_COUNT; n++) {
    specimen s = specimen_of(&given, &SOLIDS[n / 512]);
    /* Unturned, flat is exactly flat. */
    s.axes = n % 3 ? s.axes : diagonal(1, 1, 1);
    for (int step = 0; step < 3; step++) {
      strain_by(&s, diagonal(stretches[n % 8] - 1, stretches[n / 8 % 8] - 1,
                             s.dimension == 3 ? stretches[n / 64 % 8] - 1 : 0));
      const point* p = &s.now;
      CHECK(isfinite(largest_entry(&p->stress, &p->stored_stress) +
                     largest_entry(&p->gradient, NULL) + p->wave_modulus + p->energy +
                     p->plastic_strain + p->temperature));
      CHECK(p->volume_ratio > 0 && isfinite(p->volume_ratio) && p->damage >= 0 && p->damage <= 1);
    }
  }
}

/* A frame begins from the state, and a step within one goes on from its own stress. */
static void the_state_holds_the_stress_and_the_gradient(setup given) {
  for (int n = 0; n < SOLID_COUNT; n++) {
    specimen s = specimen_of(&given, &SOLIDS[n]);
    squeeze(&s, -0.1, 100);
    shear(&s, 0.5, 100);
    CHECK_NEAR(largest_entry(&s.now.stress, &s.now.stored_stress), 0,
               by_precision(&given, 1e-5, 1e-12) * largest_entry(&s.now.stress, NULL));
    const tensor f = turned(&s.axes, &(tensor){{{exp(-0.1), 0.5, 0}, {0, 1, 0}, {0, 0, 1}}});
    CHECK_NEAR(largest_entry(&s.now.gradient, &f), 0, 1e-5);
    CHECK_CLOSE(s.now.volume_ratio, exp(-0.1), 1e-4);
  }
}

/* Against the tangent moduli of a pressure wave and a shear wave along each axis. */
static void no_wave_is_faster_than_is_reported(setup given) {
  const recipe solids[] = {{.name = "Jelly"},
                           {.name = "Rubber"},
                           {"Snow", {{"CriticalCompression", 0.1}, {"CriticalStretch", 0.1}}},
                           {"Metal", {{"YieldStress", 1e15}}}};
  const double stretches[][2] = {{0.7, 0}, {-0.3, 0}, {0.4, 0.4}, {-0.2, -0.2}, {0.5, -0.25}};
  for (int n = 0; n < 20; n++) {
    specimen s = specimen_of(&given, &solids[n / 5]);
    /* Snow is packed, and then eased off its limit. */
    const bool snow = n / 5 == 2;
    stretch_by(&s, snow ? -0.3 : stretches[n % 5][0], snow ? 0 : stretches[n % 5][1]);
    stretch_by(&s, snow ? 0.03 * (1 + n % 5) : 0, 0);
    double fastest_modulus = s.lambda + 2 * s.mu;
    for (int i = 0; i < 4; i++) {
      const int motion = i / 2;
      const int travel = i % 2;
      double stresses[2];
      for (int side = 0; side < 2; side++) {
        specimen nudged = s;
        tensor strain = {{{0}}};
        strain.at[motion][travel] = side ? 1e-3 : -1e-3;
        strain_by(&nudged, strain);
        stresses[side] = stress_of(&nudged, motion, travel);
      }
      fastest_modulus =
          fmax(fastest_modulus, (stresses[1] - stresses[0]) / 2e-3 - stress_of(&s, motion, motion));
    }
    const double reported = fmax(s.now.wave_modulus, s.lambda + 2 * s.mu);
    CHECK(reported > 0.995 * fastest_modulus && reported < 1.3 * fastest_modulus);
  }
}

static void rubber_is_neo_hookean(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Rubber"});
  shear(&s, 2, 10);
  CHECK_CLOSE(stress_of(&s, 0, 1), 2 * s.mu, 1e-5);
  CHECK_CLOSE(stress_of(&s, 0, 0) - stress_of(&s, 1, 1), 4 * s.mu, 1e-5);
  CHECK_CLOSE(s.now.energy, 2 * s.mu, 1e-5);
  for (int n = 0; n < 2; n++) {
    const double stretch = n ? 3 : 0.5;
    s = specimen_of(&given, &(recipe){.name = "Rubber"});
    pull(&s, log(stretch), 0, 100);
    /* The volume ratio that frees its sides, by iteration. */
    double j = 1;
    double across_squared = 0;
    for (int i = 0; i < 200; i++) {
      across_squared = pow(j / stretch, 2.0 / (s.dimension - 1));
      j = 1 + s.mu * (1 - across_squared) / ((s.lambda + s.mu) * j - s.mu);
    }
    CHECK_CLOSE(s.now.volume_ratio, j, 1e-5);
    CHECK_CLOSE(stress_of(&s, 0, 0), s.mu * (stretch * stretch - across_squared), 1e-4);
    CHECK_CLOSE(s.now.energy, s.work, 1e-3);
  }
}

static void rubber_that_is_inside_out_pushes_back(setup given) {
  double energy = 0;
  for (int n = 0; n < 6; n++) {
    const double stretch = 0.75 - 0.5 * n;
    specimen s = specimen_of(&given, &(recipe){.name = "Rubber"});
    strain_by(&s, diagonal(stretch - 1, 0, 0));
    CHECK_CLOSE(stress_of(&s, 0, 0) / stretch, (s.lambda + 2 * s.mu) * (stretch - 1), 1e-5);
    CHECK(s.now.energy > energy);
    energy = s.now.energy;
  }
}

static void metal_yields_and_hardens_in_a_bar(setup given) {
  given.block.dimension = 3;
  for (int sign = -1; sign <= 1; sign += 2) {
    specimen s = specimen_of(&given, &(recipe){.name = "Metal"});
    const double yield_strain = 2.5e8 / 2.1e11;
    pull(&s, sign * 0.999 * yield_strain, 0, 4);
    CHECK_CLOSE(stress_of(&s, 0, 0), sign * 0.999 * 2.5e8, 1e-5);
    CHECK(s.now.plastic_strain == 0);
    pull(&s, sign * 0.002 * yield_strain, 0, 1);
    CHECK(s.now.plastic_strain > 0);
    pull(&s, sign * (0.5 - 0.001 * yield_strain), 0, 200);
    const double stress = 2.5e8 + 0.5 / (1 / 1e9 + 1 / 2.1e11);
    CHECK_CLOSE(stress_of(&s, 0, 0), sign * stress, 1e-4);
    CHECK_CLOSE(s.now.plastic_strain, (stress - 2.5e8) / 1e9, 1e-4);
    CHECK_CLOSE(log(s.now.volume_ratio), sign * stress * 0.4 / 2.1e11, 1e-2);
    /* It is elastic until it has as much stress the other way. */
    pull(&s, -sign * 1.9 * stress / 2.1e11, 0, 4);
    CHECK_CLOSE(stress_of(&s, 0, 0), -sign * 0.9 * stress, 1e-4);
  }
}

static void metal_yields_and_hardens_in_shear(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Metal"});
  shear(&s, 1, 2000);
  const double plastic = (3 * s.mu / sqrt(3) - 2.5e8) / (3 * s.mu + 1e9);
  CHECK_CLOSE(s.now.plastic_strain, plastic, 1e-3);
  CHECK_CLOSE(stress_of(&s, 0, 1), (2.5e8 + 1e9 * plastic) / sqrt(3), 1e-3);
}

static void johnson_cook_hardens_with_strain_and_rate(setup given) {
  const double rates[] = {1e-3, 1, 1e3, 1e5};
  for (int n = 0; n < 8; n++) {
    specimen s = specimen_of(&given, &(recipe){"Johnson-Cook", {{"HeatFraction", 0}}});
    const bool bar = n % 2 && s.dimension == 3;
    s.dt = 0.4 / 500 / rates[n / 2];
    if (bar) {
      pull(&s, n % 4 == 1 ? 0.4 : -0.4, 0, 500);
    } else {
      shear(&s, 0.4 * sqrt(3), 500);
    }
    const double expected =
        (9e7 + 2.92e8 * pow(s.now.plastic_strain, 0.31)) * (1 + 0.025 * log(fmax(rates[n / 2], 1)));
    CHECK_CLOSE(von_mises_of(&s), expected, 1e-3);
    CHECK_CLOSE(s.now.plastic_strain, 0.4 - expected / (bar ? s.young : 3 * s.mu), 1e-3);
    CHECK(s.now.temperature == 294);
  }
}

/* With m = 1, what is left of its strength falls as exp(-the cold work / the heat to melt). */
static void johnson_cook_heats_and_softens(setup given) {
  for (int n = 0; n < 2; n++) {
    const double m = n ? 1.09 : 1;
    specimen s = specimen_of(&given, &(recipe){"Johnson-Cook", {{"SofteningExponent", m}}});
    shear(&s, 5, 5000);
    const double p = s.now.plastic_strain;
    const double warmth = (s.now.temperature - 294) / (1356 - 294);
    CHECK_CLOSE(von_mises_of(&s), (9e7 + 2.92e8 * pow(p, 0.31)) * (1 - pow(warmth, m)), 1e-3);
    if (m == 1) {
      const double cold_work = 9e7 * p + 2.92e8 * pow(p, 1.31) / 1.31;
      CHECK_CLOSE(warmth, -expm1(-0.9 * cold_work / (8960 * 383.0 * (1356 - 294))), 1e-3);
    }
  }
}

/* In plane strain, and flowing along the cone's normal, it has Mohr-Coulomb's strength. */
static void sand_fails_as_mohr_and_coulomb_say(setup given) {
  given.block.dimension = 2;
  for (int n = 0; n < 4; n++) {
    const double degrees = n < 2 ? 35 : 20 * (n - 2);
    const double cohesion = n == 0 ? 0 : 2e3;
    const double side = n == 2 ? 0 : 3e3;
    specimen s = specimen_of(&given, &(recipe){"Sand",
                                               {{"FrictionAngle", degrees},
                                                {"DilationAngle", degrees},
                                                {"Cohesion", cohesion}}});
    const double confined = -side / (2 * s.lambda + 2 * s.mu);
    stretch_by(&s, confined, confined);
    pull(&s, -0.03, side, 150);
    const double root = tan(TURN / 8 + degrees * TURN / 720);
    CHECK_CLOSE(-stress_of(&s, 0, 0), side * root * root + 2 * cohesion * root, 1e-3);
    /* Its sides now move out root^2 times as fast as its ends move in. */
    const double before = s.now.volume_ratio;
    pull(&s, -0.01, side, 50);
    CHECK_NEAR(log(s.now.volume_ratio / before), 0.01 * (root * root - 1), 1e-4);
  }
}

static void sand_shears_at_its_cone_and_keeps_its_volume(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Sand"});
  stretch_by(&s, -1e-3, -1e-3);
  const double pressure = (s.lambda + 2 * s.mu / 3) * s.dimension * 1e-3;
  shear(&s, 0.2, 400);
  const double tangent = tan(TURN / 12);
  CHECK_CLOSE(stress_of(&s, 0, 1), pressure * 3 * tangent / sqrt(9 + 12 * tangent * tangent), 1e-3);
  CHECK_CLOSE(stress_of(&s, 2, 2), -pressure, 1e-3);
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

static void snow_packs_and_breaks_up(setup given) {
  const double stretches[] = {0.98, 0.8, 1.007, 1.2};
  for (int n = 0; n < 4; n++) {
    specimen s = specimen_of(&given, &(recipe){.name = "Snow"});
    squeeze(&s, log(stretches[n]), 50);
    const double elastic = fmin(fmax(stretches[n], 1 - 0.025), 1 + 0.0075);
    const double hardening = exp(10 * (1 - stretches[n] / elastic));
    const double squeezed = hardening * elastic * (elastic - 1);
    CHECK_CLOSE(stress_of(&s, 0, 0), (s.lambda + 2 * s.mu) * squeezed, 1e-4);
    CHECK_CLOSE(stress_of(&s, 1, 1), s.lambda * squeezed, 1e-4);
    CHECK_CLOSE(s.now.energy, (s.lambda / 2 + s.mu) * hardening * pow(elastic - 1, 2), 1e-4);
    CHECK_NEAR(s.now.plastic_strain, sqrt(2.0 / 3) * fabs(log(stretches[n] / elastic)), 1e-5);
  }
}

/* A band is two cells wide. The last cell is so large that the strength must give way. */
static void concrete_spends_its_energies_at_any_cell_size(setup given) {
  const double cells[] = {0.01, 0.1, 2};
  const recipe concrete = {.name = "Concrete"};
  for (int n = 0; n < 3; n++) {
    const double band = 2 * cells[n];
    const double opening = n < 2 ? 1e-4 : 3e-4;
    specimen held = specimen_on_grid(&given, &concrete, cells[n]);
    squeeze(&held, opening / band, 2000);
    CHECK_CLOSE(held.work * band, 135, 0.005);
    CHECK(held.now.damage == 1);

    setup solid = given;
    solid.block.dimension = 3;
    specimen pulled = specimen_on_grid(&solid, &concrete, cells[n]);
    specimen crushed = pulled;
    pull(&pulled, opening / band, 0, 300);
    pull(&crushed, -40 * opening / band, 0, 300);
    CHECK_CLOSE(pulled.work * band, 135, 0.01);
    CHECK_CLOSE(crushed.work * band, 48000, 0.01);
    CHECK(pulled.now.damage == 1 && crushed.now.damage == 1);
    if (n < 2) {
      CHECK_CLOSE(pulled.peak, 3e6, 0.01);
      CHECK_CLOSE(crushed.peak, 3e7, 0.01);
    }
  }
}

static void concrete_fails_by_tension_in_shear(setup given) {
  specimen s = specimen_of(&given, &(recipe){.name = "Concrete"});
  shear(&s, 0.999 * 3e6 / s.mu, 2);
  CHECK(s.now.damage == 0);
  shear(&s, 0.002 * 3e6 / s.mu, 1);
  CHECK(s.now.damage > 0);
}

static void concrete_is_stronger_when_confined(setup given) {
  given.block.dimension = 3;
  specimen s = specimen_of(&given, &(recipe){.name = "Concrete"});
  const double confined = -5e6 / (3 * s.lambda + 2 * s.mu);
  stretch_by(&s, confined, confined);
  pull(&s, -2e-3, 5e6, 400);
  CHECK_CLOSE(s.peak, 3e7 + 5e6 * pow(tan(TURN / 8 + 37 * TURN / 720), 2), 0.01);
}

/* One crack is half open, and the other has made rubble. */
static void a_crack_that_closes_bears_load(setup given) {
  for (int n = 0; n < 2; n++) {
    specimen s = specimen_of(&given, &(recipe){.name = "Concrete"});
    const double opened = n ? 1e-2 : 1e-3;
    squeeze(&s, opened, 100);
    const double damage = s.now.damage;
    CHECK(n ? damage == 1 : damage > 0.9 && damage < 1);
    const double stress = stress_of(&s, 0, 0);
    squeeze(&s, -opened / 2, 10);
    CHECK_NEAR(stress_of(&s, 0, 0), stress / 2, 300);
    squeeze(&s, -opened / 2, 10);
    squeeze(&s, -5e-4, 10);
    CHECK_CLOSE(stress_of(&s, 0, 0) + 2 * stress_of(&s, 1, 1), -5e-4 * (3 * s.lambda + 2 * s.mu),
                1e-3);
    CHECK(s.now.damage == damage);
  }
}

TEST_MAIN(EACH(logarithms_and_exponentials_keep_their_digits),
          EACH(tiny_strains_add_up_to_hookes_law), EACH(close_and_equal_stretches_are_told_apart),
          EACH(a_rigid_rotation_only_turns_the_stress), EACH(any_gradient_has_a_finite_stress),
          EACH(the_state_holds_the_stress_and_the_gradient),
          EACH(no_wave_is_faster_than_is_reported), EACH(rubber_is_neo_hookean),
          EACH(rubber_that_is_inside_out_pushes_back), EACH(metal_yields_and_hardens_in_a_bar),
          EACH(metal_yields_and_hardens_in_shear), EACH(johnson_cook_hardens_with_strain_and_rate),
          EACH(johnson_cook_heats_and_softens), EACH(sand_fails_as_mohr_and_coulomb_say),
          EACH(sand_shears_at_its_cone_and_keeps_its_volume), EACH(sand_stops_dilating),
          EACH(sand_bears_nothing_until_its_gap_has_closed), EACH(snow_packs_and_breaks_up),
          EACH(concrete_spends_its_energies_at_any_cell_size),
          EACH(concrete_fails_by_tension_in_shear), EACH(concrete_is_stronger_when_confined),
          EACH(a_crack_that_closes_bears_load))
