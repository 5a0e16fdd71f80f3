/* colliders_sdf for several points, on the host. Not for SIMD.
 *
 * One look-up is a long chain of loads and roots, each waiting for the last. A stage at a time,
 * the processor overlaps the points' chains. */
#ifndef MPM_BACKENDS_SDF_BATCH_H
#define MPM_BACKENDS_SDF_BATCH_H

#include "physics/contact/sdf.h"

enum { SDF_BATCH = 16 };

typedef struct {
  int count;
  double points[SDF_BATCH][3];
  sdf_value nearest[SDF_BATCH];
} sdf_batch;

MPM_OUT_OF_LINE void sdf_batch_find(const mpm_collider_set* set, sdf_batch* batch) {
  const int count = batch->count;
  for (int i = 0; i < count; i++) {
    batch->nearest[i] = sdf_past_the_band();
  }
  for (int n = 0; n < set->count; n++) {
    if (set->distant >> n & 1) {
      continue;
    }
    const mpm_collider* collider = &set->colliders[n];
    double locals[SDF_BATCH][3];
    sample_cell cells[SDF_BATCH];
    sdf_value found[SDF_BATCH];
    for (int i = 0; i < count; i++) {
      pose_to_local(&set->poses[n].now, batch->points[i], locals[i]);
    }
    for (int i = 0; i < count; i++) {
      cells[i] = sdf_locate(collider, locals[i]);
    }
    for (int i = 0; i < count; i++) {
      if (cells[i].first) {
        found[i] = sdf_interpolate(&cells[i]);
      }
    }
    for (int i = 0; i < count; i++) {
      if (cells[i].first) {
        const sdf_value refined = sdf_refine(collider, &cells[i], locals[i], found[i]);
        sdf_take_nearer(set, n, &refined, &batch->nearest[i]);
      }
    }
  }
}

#endif
