/* The sets of units that a scene may be in. */
#ifndef MPM_CORE_UNITS_H
#define MPM_CORE_UNITS_H

#include "parampm.h"

typedef struct {
  const char *name, *length, *mass, *time;
  double metres, kilograms, seconds; /* in one of each */
} mpm_unit_set;

static inline mpm_unit_set unit_set_of(mpm_units units) {
  static const mpm_unit_set sets[] = {
      [MPM_UNITS_SI] = {"SI", "m", "kg", "s", 1, 1, 1},
      [MPM_UNITS_MM_T_S] = {"mm-t-s", "mm", "t", "s", 1e-3, 1e3, 1},
      [MPM_UNITS_MM_KG_MS] = {"mm-kg-ms", "mm", "kg", "ms", 1e-3, 1, 1e-3}};
  return sets[units];
}

#endif
