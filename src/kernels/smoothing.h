/* One particle's part in smoothing the pressure. Not for SIMD.
 *
 * A cell has more particles than it has ways to move, so a flow that keeps its volume squeezes some
 * and stretches others, and the grid cannot undo it. As in the F-bar method of Zhao, Jiang and Choo
 * 2023, the volume strain is averaged through the nodes. Here that is done every few steps, and
 * each particle takes part by as much as it has flowed since, or elastic material would creep.
 *
 * It is the pressure that is averaged, weighted by compliance, so that the sum of the volumes is
 * kept even where materials meet. A node holds the sums of weight times tension, and of weight. */
#ifndef MPM_KERNELS_SMOOTHING_H
#define MPM_KERNELS_SMOOTHING_H

#include "kernels/stencil.h"

/* A flow that is small beside this counts for little, even where there is no elastic strain. */
#define SMOOTHING_LEAST_STRAIN 1e-4

typedef struct {
  scalar weight; /* 0 if it takes no part */
  scalar tension;
  scalar strain_per_tension;
} smoothing_share;

typedef struct {
  scalar weighted_tension, weight;
} smoothing_node;

/* The state's numbers are `stride` apart, here and below. */
MPM_INLINE smoothing_share smoothing_share_of(const material* m, scalar mass, const scalar* state,
                                              int64_t stride) {
  smoothing_share share = {0, 0, 0};
  const scalar flow = state[(INELASTIC_PAST + RECENT_FLOW) * stride];
  if (flow > 0) {
    symmetric e = symmetric_isotropic(0);
    FOR_SLOTS(n) {
      e.at[n] = state[(INELASTIC_ELASTIC_PART + n) * stride];
    }
    const scalar bulk = m->constants[MPM_LAMBDA] + S(2.0 / 3) * m->constants[MPM_MU];
    const scalar elastic = S(0.5) * real_sqrt(symmetric_norm_squared(&e));
    const scalar volume = S(0.5) * real_log1p(real_max(symmetric_expansion(&e), S(-0.999)));
    share.strain_per_tension = flow / ((flow + elastic + S(SMOOTHING_LEAST_STRAIN)) * bulk);
    share.weight = mass * m->fill_per_mass * share.strain_per_tension;
    share.tension = bulk * (volume + state[(INELASTIC_PAST + GAP) * stride]);
  }
  return share;
}

/* How far a node's tension is above the particle's. */
MPM_INLINE scalar smoothing_excess(const smoothing_share* share, smoothing_node node) {
  return node.weight > 0 ? node.weighted_tension / node.weight - share->tension : 0;
}

/* `excess` is the stencil's weighted sum of those. The step that follows sorts the change into
 * elastic strain and gap. */
MPM_INLINE void smoothing_apply(const smoothing_share* share, scalar excess, scalar* state,
                                int64_t stride) {
  const scalar change = real_clamp(share->strain_per_tension * excess, -1, 1);
  const scalar growth = real_expm1(S(2.0 / 3) * change);
  FOR_SLOTS(n) {
    scalar* entry = &state[(INELASTIC_ELASTIC_PART + n) * stride];
    *entry += growth * (n < 3 ? *entry + 1 : *entry);
  }
  state[(INELASTIC_PAST + RECENT_FLOW) * stride] = 0;
}

#endif
