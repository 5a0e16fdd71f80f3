#include "io/format_1.h"

enum { LIQUID, ELASTIC, INELASTIC };

static const struct {
  const char* material;
  int family;
  const char* own[2];
} STATES[] = {{"Water", LIQUID, {NULL}},
              {"Fluid", LIQUID, {NULL}},
              {"Jelly", ELASTIC, {NULL}},
              {"Rubber", ELASTIC, {NULL}},
              {"Snow", INELASTIC, {"PlasticStrain"}},
              {"Sand", INELASTIC, {"PlasticStrain"}},
              {"Concrete", INELASTIC, {"TensileDamage", "CompressiveDamage"}},
              {"Metal", INELASTIC, {"PlasticStrain"}},
              {"Johnson-Cook", INELASTIC, {"PlasticStrain", "HomologousTemperature"}}};

void mpm_format_1_history(int64_t surfaces, mpm_arrays* arrays) {
  static const mpm_named_array columns[] = {
      {"Particles", "<i8", 1},  {"Steps", "<i8", 1},         {"TimeStep", "<f8", 1},
      {"TopSpeed", "<f8", 1},   {"WaveSpeed", "<f8", 1},     {"GridMass", "<f8", 1},
      {"Mass", "<f8", 1},       {"Momentum", "<f8", 3},      {"AngularMomentum", "<f8", 3},
      {"MassMoment", "<f8", 3}, {"KineticEnergy", "<f8", 1}, {"StrainEnergy", "<f8", 1},
      {"Gone", "<f8", 1}};
  for (size_t n = 0; n < sizeof columns / sizeof *columns; n++) {
    mpm_arrays_add(arrays, columns[n].name, columns[n].type, columns[n].count);
  }
  mpm_arrays_add(arrays, "Loads", "<f8", 6 * surfaces);
}

static void add_state(mpm_arrays* arrays, const char* real, int64_t dimension, size_t n) {
  if (STATES[n].family == LIQUID) {
    mpm_arrays_add(arrays, "J-1", real, 1);
    return;
  }
  mpm_arrays_add(arrays, "F-I", real, dimension * dimension);
  if (STATES[n].family == INELASTIC) {
    mpm_arrays_add(arrays, "Be-I", real, 2 * dimension);
    const char* const names[] = {"PlasticVolume",  "Gap", "UnsmoothedStrain", STATES[n].own[0],
                                 STATES[n].own[1], NULL};
    for (const char* const* name = names; *name; name++) {
      mpm_arrays_add(arrays, *name, real, 1);
    }
  }
}

void mpm_format_1_particle(int dimension, int number_bytes, int64_t state_numbers,
                           const char* material, mpm_arrays* arrays) {
  const char* real = number_bytes == 4 ? "<f4" : "<f8";
  mpm_arrays_add(arrays, "Id", "<i8", 1);
  mpm_arrays_add(arrays, "Body", "<u4", 1);
  mpm_arrays_add(arrays, "Seed", "<u4", 1);
  mpm_arrays_add(arrays, "Node", "<i4", dimension);
  mpm_arrays_add(arrays, "Offset", real, dimension);
  mpm_arrays_add(arrays, "Velocity", real, dimension);
  mpm_arrays_add(arrays, "Affine", real, (int64_t)dimension * dimension);
  mpm_arrays_add(arrays, "Mass", real, 1);
  if (!material) {
    mpm_arrays_add(arrays, "State", real, state_numbers);
  }
  for (size_t n = 0; material && n < sizeof STATES / sizeof *STATES; n++) {
    if (strcmp(STATES[n].material, material) == 0) {
      add_state(arrays, real, dimension, n);
    }
  }
}
