#include "core/materials.h"

#include "core/check.h"

/* The tables are the same in every variant. */
#define MPM_DIM 3
#define MPM_SCALAR_BYTES 8
#include "materials/material.h"

#include <string.h>

static const mpm_material_spec* spec_of(int64_t kind) {
#define MATERIAL_SPEC(kind, prefix) prefix##_spec(),
  const mpm_material_spec* const specs[] = {MPM_MATERIALS(MATERIAL_SPEC)};
  return specs[kind];
}

static mpm_status set_parameter(mpm_material* made, const mpm_parameter* given, mpm_error* error) {
  const mpm_material_spec* spec = spec_of(made->kind);
  const char* name = given->name ? given->name : "";
  for (int i = 0; i < spec->parameter_count; i++) {
    const mpm_parameter_spec* known = &spec->parameters[i];
    if (strcmp(known->name, name) == 0) {
      made->parameters[i] = given->value;
      return mpm_check_range(name, given->value, known->least, known->most, error);
    }
  }
  return MPM_FAIL(error, MPM_INVALID, "%s has no parameter \"%.64s\".", spec->name, name);
}

mpm_status mpm_material_make(const mpm_body_def* body, mpm_material* made, mpm_error* error) {
  const char* name = body->material ? body->material : "";
  *made = (mpm_material){0};
  while (made->kind < MPM_MATERIAL_KINDS && strcmp(spec_of(made->kind)->name, name) != 0) {
    made->kind++;
  }
  if (made->kind == MPM_MATERIAL_KINDS) {
    return MPM_FAIL(error, MPM_INVALID, "There is no Material \"%.64s\". The default is \"%s\".",
                    name, spec_of(MPM_FLUID)->name);
  }
  if (body->parameter_count > 0 && !body->parameters) {
    return MPM_FAIL(error, MPM_INVALID, "parameter_count is %zu, but parameters is NULL.",
                    body->parameter_count);
  }
  const mpm_material_spec* spec = spec_of(made->kind);
  for (int i = 0; i < spec->parameter_count; i++) {
    made->parameters[i] = spec->parameters[i].standard;
  }
  for (size_t i = 0; i < body->parameter_count; i++) {
    MPM_TRY(set_parameter(made, &body->parameters[i], error));
  }
  return MPM_OK;
}

double mpm_material_wave_speed(const mpm_material* given) {
  return spec_of(given->kind)->wave_speed(given->parameters);
}
