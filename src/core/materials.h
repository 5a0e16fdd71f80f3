/* Finding a material by name, and checking its parameters against its table. */
#ifndef MPM_CORE_MATERIALS_H
#define MPM_CORE_MATERIALS_H

#include "materials/catalogue.h"
#include "parampm.h"

mpm_status mpm_material_make(const mpm_body_def* body, mpm_material* made, mpm_error* error);
double mpm_material_wave_speed(const mpm_material* given);

#endif
