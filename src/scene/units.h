/* The sets of units that a scene may be in, and the units that a table may be in. */
#ifndef MPM_SCENE_UNITS_H
#define MPM_SCENE_UNITS_H

#include "parampm.h"

#include <stdbool.h>

typedef struct {
  const char *name, *length, *mass, *time, *stress;
  double metres, kilograms, seconds; /* in one of each */
} mpm_unit_set;

static inline mpm_unit_set unit_set_of(mpm_units units) {
  static const mpm_unit_set sets[] = {
      [MPM_UNITS_SI] = {"SI", "m", "kg", "s", "Pa", 1, 1, 1},
      [MPM_UNITS_MM_T_S] = {"mm-t-s", "mm", "t", "s", "MPa", 1e-3, 1e3, 1},
      [MPM_UNITS_MM_KG_MS] = {"mm-kg-ms", "mm", "kg", "ms", "GPa", 1e-3, 1, 1e-3}};
  return sets[units];
}

enum { MPM_UNIT_SETS = MPM_UNITS_MM_KG_MS + 1 };

typedef enum { OF_LENGTH, OF_VELOCITY, OF_ACCELERATION, OF_ANGLE, OF_TIME } mpm_quantity;

/* One of the two is 1. Dividing, where it can, takes 100 ms to the same number as 0.1 s. */
typedef struct {
  double times, over;
} mpm_conversion;

/* From a unit as people spell it into a set, or for an angle into degrees. False unless it is a
 * known unit of that quantity. */
bool mpm_unit_convert(const char* unit, mpm_quantity quantity, mpm_units into,
                      mpm_conversion* conversion);

/* Refuses a scene whose densities show that a table was converted into the wrong set. */
mpm_status mpm_units_check(const mpm_scene* scene, mpm_error* error);

/* Not tolower, which follows the host's locale. */
static inline char lower_case(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

#endif
