/* What is known of materials whatever the dimension and precision. */
#ifndef MPM_MATERIALS_CATALOGUE_H
#define MPM_MATERIALS_CATALOGUE_H

#include <stdbool.h>
#include <stdint.h>

/* The list of materials. Each has a header, which materials/material.h includes, that defines
 * <prefix>_spec, _deform, _stress, _volume_ratio and _energy. */
#define MPM_MATERIALS(entry) entry(MPM_WATER, water) entry(MPM_FLUID, fluid) entry(MPM_JELLY, jelly)

#define MPM_MATERIAL_KIND(kind, prefix) kind,
enum { MPM_MATERIALS(MPM_MATERIAL_KIND) MPM_MATERIAL_KINDS };

/* Every material's parameters begin with these two. */
enum { MPM_DENSITY, MPM_STIFFNESS };

/* The most parameters that a material has, and the most numbers that one keeps on a particle. */
enum { MPM_MATERIAL_PARAMETERS = 3 };
#define MPM_MATERIAL_STATE (MPM_DIM * MPM_DIM)

typedef struct {
  const char* name;
  const char* unit; /* in SI, as the default is */
  double standard, least, most;
} mpm_parameter_spec;

typedef struct {
  const char* name;
  double (*wave_speed)(const double* parameters, double cell_size);
  int state_numbers[2]; /* in 2D and 3D; they are all 0 at rest */
  bool heeds_fill;      /* its _deform uses the fill that the grid measures */
  int parameter_count;
  mpm_parameter_spec parameters[MPM_MATERIAL_PARAMETERS];
} mpm_material_spec;

typedef struct {
  int64_t kind;
  double parameters[MPM_MATERIAL_PARAMETERS];
} mpm_material;

/* A material on a grid. */
typedef struct {
  mpm_material material;
  double per_cell;      /* 1 / dx */
  double fill_per_mass; /* the cells that a unit of the kernels' mass takes up at rest */
  int32_t state_numbers;
  bool heeds_fill;
} mpm_substance;

#endif
