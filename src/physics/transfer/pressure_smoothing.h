/* One particle's part in smoothing the pressure.
 *
 * A cell has more particles than it has ways to move, so a flow that keeps its volume squeezes some
 * and stretches others, and the grid cannot undo it. As in the F-bar method of Zhao, Jiang and Choo
 * 2023, the volume strain is averaged through the nodes. Here that is done every few steps, and
 * each particle takes part by as much as it has flowed since, or elastic material would creep.
 *
 * It is the pressure that is averaged, weighted by compliance, so that the sum of the volumes is
 * kept even where materials meet. A node holds the sums of weight times tension, and of weight. */
#ifndef MPM_PHYSICS_TRANSFER_PRESSURE_SMOOTHING_H
#define MPM_PHYSICS_TRANSFER_PRESSURE_SMOOTHING_H

#include "physics/materials/material.h"

/* A flow that is small beside this counts for little, even where there is no elastic strain. */
#define SMOOTHING_MIN_STRAIN 1e-4

typedef struct {
  real weight; /* 0 if it takes no part */
  real tension;
  real strain_per_tension;
} smoothing_share;

typedef struct {
  real weighted_tension, weight;
} smoothing_node;

/* The state's numbers are `stride` apart, here and below. */
MPM_INLINE smoothing_share smoothing_share_of(const material* m, real mass, const real* state,
                                              int64_t stride) {
  const real flow = state[(INELASTIC_INTERNAL + RECENT_FLOW) * stride];
  symmetric e = symmetric_isotropic(real_splat(0));
  FOR_SLOTS(n) {
    e.at[n] = state[(INELASTIC_ELASTIC_PART + n) * stride];
  }
  const scalar bulk = m->constants[MPM_LAMBDA] + S(2.0 / 3) * m->constants[MPM_MU];
  const real elastic = S(0.5) * real_sqrt(symmetric_norm_squared(&e));
  const real volume = S(0.5) * real_log1p(real_max(symmetric_expansion(&e), real_splat(S(-0.999))));
  smoothing_share share;
  share.strain_per_tension = flow / ((flow + elastic + S(SMOOTHING_MIN_STRAIN)) * bulk);
  share.weight = mass * m->volume_per_mass * share.strain_per_tension;
  share.tension = bulk * (volume + state[(INELASTIC_INTERNAL + GAP) * stride]);
  return share;
}

MPM_INLINE real smoothing_tension(smoothing_node node) {
  return node.weighted_tension / real_select(node.weight > S(0), node.weight, real_splat(1));
}

/* `excess` is how far the stencil's tensions are above the particle's, weighted. The step that
 * follows sorts the change into elastic strain and gap. */
MPM_INLINE void smoothing_apply(const smoothing_share* share, real excess, real* state,
                                int64_t stride) {
  const real change =
      real_select(share->weight > S(0), share->strain_per_tension * excess, real_splat(0));
  const real growth = real_expm1(S(2.0 / 3) * real_clamp(change, -1, 1));
  FOR_SLOTS(n) {
    real* entry = &state[(INELASTIC_ELASTIC_PART + n) * stride];
    *entry += growth * (n < 3 ? *entry + S(1) : *entry);
  }
  state[(INELASTIC_INTERNAL + RECENT_FLOW) * stride] = real_splat(0);
}

#ifndef MPM_SIMD
/* One node's part in that. */
MPM_INLINE scalar smoothing_excess(const smoothing_share* share, smoothing_node node) {
  return node.weight > 0 ? smoothing_tension(node) - share->tension : 0;
}
#endif

#endif
