/* What the history keeps of each frame. */
#ifndef MPM_MODEL_FRAME_RECORD_H
#define MPM_MODEL_FRAME_RECORD_H

#include "model/domain.h"
#include "model/sums.h"
#include "support/memory.h"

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
