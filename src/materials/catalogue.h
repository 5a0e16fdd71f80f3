/* What is known of materials whatever the dimension and precision. */
#ifndef MPM_MATERIALS_CATALOGUE_H
#define MPM_MATERIALS_CATALOGUE_H

#include <stdint.h>

/* The list of materials. Each has a header, which materials/material.h includes, that defines
 * <prefix>_spec, _deform, _stress, _volume_ratio and _energy. */
#define MPM_MATERIALS(entry) entry(MPM_FLUID, fluid)

#define MPM_MATERIAL_KIND(kind, prefix) kind,
enum { MPM_MATERIALS(MPM_MATERIAL_KIND) MPM_MATERIAL_KINDS };

/* Every material's parameters begin with these two. */
enum { MPM_DENSITY, MPM_STIFFNESS };

enum {
  MPM_MATERIAL_PARAMETERS = 2, /* the most that a material has */
  MPM_MATERIAL_STATE = 1       /* the most numbers that one keeps on a particle; all 0 at rest */
};

typedef struct {
  const char* name;
  const char* unit; /* in SI, as the default is */
  double standard, least, most;
} mpm_parameter_spec;

typedef struct {
  const char* name;
  double (*wave_speed)(const double* parameters);
  int parameter_count;
  mpm_parameter_spec parameters[MPM_MATERIAL_PARAMETERS];
} mpm_material_spec;

typedef struct {
  int64_t kind;
  double parameters[MPM_MATERIAL_PARAMETERS];
} mpm_material;

#endif
