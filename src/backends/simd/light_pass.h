/* A packet's light nodes. Each lane's are summed by contact.c, and the fit is across the lanes. */
#ifndef MPM_BACKENDS_SIMD_LIGHT_PASS_H
#define MPM_BACKENDS_SIMD_LIGHT_PASS_H

#include "backends/simd/packet.h"
#include "backends/simd/stencil.h"
#include "physics/transfer/light_nodes.h"

typedef struct {
  light_sums sums;
  node_fit fit;
  vector owed;
  real left_out; /* of the scatter: the bits of those and of any incompatible nodes */
} packet_light_nodes;

/* Returns whether any lane has some. `incompatible` is NULL far from colliders. */
MPM_INLINE bool sum_light_nodes(const mpm_contact_kernels* kernels, const hold_step* step,
                                const nearby_walls* walls, const material* m, const tile* t,
                                packet* k, real volume_fraction, const real* incompatible,
                                int count, packet_light_nodes* light) {
  const state_view field = light_nodes_in(m, (state_view){k->kept, 1});
  const vector from_middle = place_from_middle(&k->place);
  const real radius = radius_at(walls, &from_middle);
  const uint32_t wanted = mask_bits(may_have_light_nodes(step, field, volume_fraction, radius));
  if (!wanted) {
    return false;
  }
  vector offset;
  const stencil_rows rows = stencil_locate(&k->place, &offset);
  const whole firsts = rows.start + real_truncate(rows.shift) * NODE_NUMBERS;
  light->sums = light_sums_zero();
  light->left_out = incompatible ? *incompatible : real_splat(0);
  const mpm_packet_light given = {.tile = t->velocity,
                                  .firsts = (const int32_t*)&firsts,
                                  .line_numbers = LINE_REALS * LANES,
                                  .lanes = LANES,
                                  .count = count,
                                  .first = step->substep == 1,
                                  .wanted = wanted & ~(UINT32_MAX << count),
                                  .offset = &offset,
                                  .radius = m->axisymmetric ? &radius : NULL,
                                  .field = field.first,
                                  .sums = &light->sums,
                                  .left_out = &light->left_out};
  return kernels->sum_light_nodes(&given);
}

#endif
