/* The benchmark of materials: each solid beside the fluid, in 3D and single precision.
 *
 *   bench_materials [openmp|avx2|baseline|cuda] [threads] [particles] */
#include "bench/splash.h"
#include "materials/recipe.h"

#include <stdio.h>
#include <stdlib.h>

enum { MATERIALS = 8, ENTRANTS = MATERIALS + 1, FRAMES = 4 };

/* All have the fluid's wave speed of 20, so the splash is as violent for each.
 * Those that can yield do so throughout, which is when they cost most. Sand is denser, so that
 * the mixed scene must also measure each node's fill. */
#define SOLID                                                                                      \
  {"Density", 1}, {"Stiffness", 297}, {                                                            \
    "PoissonRatio", 0.3                                                                            \
  }
static const recipe RECIPES[MATERIALS] = {
    {"Fluid", {{"Density", 1}, {"Stiffness", 400}}},
    {"Jelly", {SOLID}},
    {"Rubber", {SOLID}},
    {"Snow", {SOLID, {"HardeningCoefficient", 1}}},
    {"Sand", {SOLID, {"Density", 1.5}, {"Stiffness", 1.5 * 297}}},
    {"Concrete",
     {SOLID,
      {"TensileStrength", 0.3},
      {"CompressiveStrength", 3},
      {"FractureEnergy", 2e-5},
      {"CrushingEnergy", 2e-3}}},
    {"Metal", {SOLID, {"YieldStress", 1}, {"HardeningModulus", 1}}},
    {"Johnson-Cook",
     {SOLID, {"YieldStress", 0.5}, {"HardeningModulus", 1}, {"SpecificHeat", 0.02}}}};

/* The splash's block, in slices of the materials from `first` on. */
static mpm_sim* start_slices(const setup* given, int first, int count) {
  mpm_scene* scene = empty_box(given);
  for (int n = 0; n < count; n++) {
    mpm_parameter unused[2];
    mpm_body_def slice = block_body(given, unused);
    slice.count /= count;
    slice.box_size[0] /= count;
    slice.box_origin[0] += n * slice.box_size[0];
    add_recipe(scene, slice, &RECIPES[first + n]);
  }
  return start_scene(scene, &given->run);
}

int main(int argc, char** argv) {
  const int64_t count = argc > 3 ? strtol(argv[3], NULL, 10) : MILLION;
  setup given = splash_setup(3, count, argc > 1 ? argv[1] : "openmp", 100);
  given.run.threads = argc > 2 ? strtol(argv[2], NULL, 10) : 2;
  mpm_sim* sims[ENTRANTS];
  timing took[ENTRANTS] = {0};
  for (int n = 0; n < ENTRANTS; n++) {
    sims[n] = n < MATERIALS ? start_slices(&given, n, 1) : start_slices(&given, 0, MATERIALS);
    seek(sims[n], 0);
  }
  /* By turns, so that a change in the machine's speed falls on all alike. */
  for (int frame = 1; frame <= FRAMES; frame++) {
    for (int n = 0; n < ENTRANTS; n++) {
      timed_seek(sims[n], frame, &took[n]);
    }
  }
  printf("%-14s %8s %12s %9s %6s\n", "", "M/s", "% of Fluid", "bytes/p", "steps");
  double parts = 0;
  for (int n = 0; n < ENTRANTS; n++) {
    const mpm_info info = info_of(sims[n]);
    const int64_t bytes = info.device_bytes > 0 ? info.device_bytes : info.peak_memory_bytes;
    printf("%-14s %8.1f %12.0f %9.0f %6lld\n", n < MATERIALS ? RECIPES[n].name : "All, mixed",
           millions_a_second(took[n]),
           100 * millions_a_second(took[n]) / millions_a_second(took[0]),
           (double)bytes / (double)info.particle_count, (long long)info.steps);
    parts += n < MATERIALS ? 1 / (MATERIALS * millions_a_second(took[n])) : 0;
    mpm_sim_destroy(sims[n]);
  }
  printf("A step of the mixed scene costs %+.0f %% beside its parts\n",
         100 * (1 / (parts * millions_a_second(took[MATERIALS])) - 1));
  return EXIT_SUCCESS;
}
