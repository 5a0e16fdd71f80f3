/* What the strata weigh on each other, and what holds them up. */
#ifndef MPM_TIMELINE_OVERBURDEN_H
#define MPM_TIMELINE_OVERBURDEN_H

#include "timeline/strata.h"

/* One for each stratum. Strata that touch, and were not thrown at each other, make a pile. */
typedef struct {
  double load;      /* the stress along gravity at its level, compression positive */
  int64_t pile;     /* the first stratum of its pile */
  int32_t contacts; /* of all its pile */
} mpm_overburden;

mpm_status mpm_overburden_find(const mpm_strata* strata, mpm_memory* memory, mpm_overburden* all,
                               mpm_error* error);

/* The weight of a cell's depth of a body, on a unit of area. */
static inline double strata_unit_weight(const mpm_strata* strata, int32_t body) {
  const mpm_model* model = &strata->timeline->plan.model;
  return model->materials[body].constants[MPM_DENSITY] * strata->gravity * model->domain.cell_size;
}

static inline double overburden_at(const mpm_strata* strata, const mpm_overburden* all, int64_t n,
                                   double depth) {
  return greater(all[n].load + depth * strata_unit_weight(strata, strata->at[n].body), 0);
}

/* The volume, in the stratum's own columns, of the wedges that would slide off its bare sides. */
double mpm_overburden_wedges(const mpm_strata* strata, int64_t n);

#endif
