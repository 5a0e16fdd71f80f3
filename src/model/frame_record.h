/* What the history keeps of each frame. */
#ifndef MPM_MODEL_FRAME_RECORD_H
#define MPM_MODEL_FRAME_RECORD_H

#include "model/domain.h"
#include "support/memory.h"

/* Sums over particles, in the kernels' units, with positions from the lower corner. */
#define MPM_SUM_LIST(sum)                                                                          \
  sum(MPM_SUM_MASS, "Mass", 1) sum(MPM_SUM_MOMENTUM, "Momentum", 3)                                \
      sum(MPM_SUM_ANGULAR_MOMENTUM, "AngularMomentum", 3)                                          \
          sum(MPM_SUM_MASS_MOMENT, "MassMoment", 3)                                                \
              sum(MPM_SUM_KINETIC_ENERGY, "KineticEnergy", 1)                                      \
                  sum(MPM_SUM_STRAIN_ENERGY, "StrainEnergy", 1)                                    \
                      sum(MPM_SUM_GONE, "Gone", 1) /* how many have passed an open wall */

#define MPM_SUM_INDEX(index, name, count) index, index##_LAST = (index) + (count)-1,
enum { MPM_SUM_LIST(MPM_SUM_INDEX) MPM_SUMS };

typedef struct {
  double at[MPM_SUMS];
} mpm_sums;

static inline mpm_sums mpm_sums_total(const mpm_sums* parts, int count) {
  mpm_sums total = {{0}};
  for (int part = 0; part < count; part++) {
    for (int i = 0; i < MPM_SUMS; i++) {
      total.at[i] += parts[part].at[i];
    }
  }
  return total;
}

typedef struct {
  mpm_buffer checkpoint; /* this rank's particles, or empty */
  int64_t own_count;     /* of those */
  /* Files hold the rest, in the order that io/rows.c lists. */
  int64_t particle_count; /* on all ranks, as the rest is */

  int64_t steps;                /* since time 0 */
  double time_step;             /* the last taken */
  double top_speed, wave_speed; /* which set the next */
  double grid_mass;
  mpm_sums sums;

  mpm_load loads[]; /* the walls, then the colliders */
} mpm_frame_record;

static inline size_t frame_record_bytes(int32_t collider_count) {
  return sizeof(mpm_frame_record) + (size_t)(MPM_WALLS + collider_count) * sizeof(mpm_load);
}

#endif
