/* Finding a material by name, and checking its parameters against its table. */
#ifndef MPM_CORE_MATERIALS_H
#define MPM_CORE_MATERIALS_H

#include "materials/catalogue.h"
#include "parampm.h"

mpm_status mpm_material_make(const char* name, const mpm_parameter* parameters, size_t count,
                             mpm_material* made, mpm_error* error);
const mpm_material_spec* mpm_material_spec_of(int64_t kind);

#endif
