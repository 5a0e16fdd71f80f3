/* What the history keeps of each frame. */
#ifndef MPM_MODEL_FRAME_RECORD_H
#define MPM_MODEL_FRAME_RECORD_H

#include "model/domain.h"
#include "support/memory.h"

/* Sums over particles, in the kernels' units, with positions from the lower corner. */
enum {
  MPM_SUM_MASS = 0,
  MPM_SUM_MOMENTUM = 1,
  MPM_SUM_ANGULAR_MOMENTUM = 4,
  MPM_SUM_MASS_MOMENT = 7,
  MPM_SUM_KINETIC_ENERGY = 10,
  MPM_SUM_STRAIN_ENERGY = 11,
  MPM_SUM_GONE = 12, /* how many have passed an open wall */
  MPM_SUMS = 13
};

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
  int64_t particle_count;       /* on all ranks, as the rest is */
  int64_t own_count;            /* in this rank's checkpoint */
  int64_t steps;                /* since time 0 */
  double time_step;             /* the last taken */
  double top_speed, wave_speed; /* which set the next */
  double grid_mass;
  mpm_sums sums;
  mpm_buffer checkpoint; /* the particles' state, or empty */
  mpm_load loads[];      /* the walls, then the colliders */
} mpm_frame_record;

static inline size_t frame_record_bytes(int32_t collider_count) {
  return sizeof(mpm_frame_record) + (size_t)(MPM_WALLS + collider_count) * sizeof(mpm_load);
}

#endif
