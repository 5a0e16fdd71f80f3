/* What is known of materials whatever the dimension and precision. */
#ifndef MPM_MODEL_MATERIALS_H
#define MPM_MODEL_MATERIALS_H

#include <stdbool.h>
#include <stdint.h>

/* The materials, by family. Each has a header that defines <prefix>_spec, and the functions that
 * its family's header calls: material.h, elastic.h or inelastic.h. */
#define MPM_LIQUIDS(entry) entry(MPM_WATER, water) entry(MPM_FLUID, fluid)
#define MPM_ELASTIC_SOLIDS(entry) entry(MPM_JELLY, jelly) entry(MPM_RUBBER, rubber)
#define MPM_INELASTIC_SOLIDS(entry)                                                                \
  entry(MPM_SNOW, snow) entry(MPM_SAND, sand) entry(MPM_CONCRETE, concrete)                        \
      entry(MPM_METAL, metal) entry(MPM_JOHNSON_COOK, johnson_cook)
#define MPM_MATERIALS(entry)                                                                       \
  MPM_LIQUIDS(entry) MPM_ELASTIC_SOLIDS(entry) MPM_INELASTIC_SOLIDS(entry)

#define MPM_MATERIAL_KIND(kind, prefix) kind,
enum { MPM_MATERIALS(MPM_MATERIAL_KIND) MPM_MATERIAL_KINDS };

/* A kind was checked when its body was made, and saying so lets the compiler drop the test. */
#define MATERIAL_SWITCH(kind, cases)                                                               \
  switch (kind) {                                                                                  \
  default:                                                                                         \
    __builtin_unreachable();                                                                       \
    cases                                                                                          \
  }

/* Every material's parameters begin with the first two, and every solid's with all three. */
enum { MPM_DENSITY, MPM_STIFFNESS, MPM_POISSON_RATIO, MPM_OWN_PARAMETERS };

/* A material's constants are its parameters, and then what is derived from them: for a solid the
 * Lame moduli, and any of its own. */
enum {
  MPM_MATERIAL_PARAMETERS = 13,
  MPM_MU = MPM_MATERIAL_PARAMETERS,
  MPM_LAMBDA,
  MPM_OWN_CONSTANTS,
  MPM_MATERIAL_CONSTANTS = MPM_OWN_CONSTANTS + 5
};

/* The numbers that a material keeps on a particle, in 2D and 3D. */
#define MPM_INELASTIC_STATE(dimension, own) ((dimension) * ((dimension) + 2) + (own))
#define MPM_INELASTIC_STATES(own)                                                                  \
  { MPM_INELASTIC_STATE(2, own), MPM_INELASTIC_STATE(3, own) }
/* The most of any. */
#define MPM_MATERIAL_STATE MPM_INELASTIC_STATE(MPM_DIM, 5)

typedef struct {
  const char* name;
  const char* unit; /* in SI, as the default is */
  double standard, min, max;
} mpm_parameter_spec;

#define MPM_SOLID_PARAMETERS(density, stiffness, poisson_ratio)                                    \
  {"Density", "kg/m3", density, 1e-15, 1e15}, {"Stiffness", "Pa", stiffness, 1e-15, 1e15}, {       \
    "PoissonRatio", "", poisson_ratio, -0.99, 0.499                                                \
  }

enum {
  MPM_USES_VOLUME_FRACTION = 1, /* its _deform uses the fill that the grid measures */
  MPM_SMOOTHED = 2 /* it flows without changing its volume, so its pressure needs smoothing */
};

typedef struct {
  const char* name;
  /* Sets the derived constants, and returns the speed of waves at rest. */
  double (*derive)(double* constants, double cell_size);
  int state_numbers[2]; /* in 2D and 3D; they are all 0 at rest */
  int traits;
  int lesser, greater; /* parameters that must be in this order, or both 0 */
  mpm_parameter_spec parameters[MPM_MATERIAL_PARAMETERS]; /* any not in use have no name */
} mpm_material_spec;

typedef struct {
  int64_t kind;
  double parameters[MPM_MATERIAL_PARAMETERS];
} mpm_material;

/* A material on a grid. */
typedef struct {
  double constants[MPM_MATERIAL_CONSTANTS];
  float single_constants[MPM_MATERIAL_CONSTANTS];
  double wave_speed;      /* at rest */
  double per_cell;        /* 1 / dx */
  double volume_per_mass; /* the cells that a unit of the kernels' mass takes up at rest */
  int32_t kind, state_numbers;
  int32_t velocity_field; /* bodies that share one share their nodes */
  bool uses_volume_fraction, smoothed;
} mpm_body_material;

#endif
