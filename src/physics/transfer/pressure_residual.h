/* A metal's pressure is smoothed by the square of that filter, and with a gradient. The plain
 * filter would also flatten the true step in pressure across a bent wall, and the work to rebuild
 * that is lost.
 *
 * So one channel leaves each particle its pressure's difference from the nodes' average, and the
 * next smooths that residual in place of the pressure. */
#ifndef MPM_PHYSICS_TRANSFER_PRESSURE_RESIDUAL_H
#define MPM_PHYSICS_TRANSFER_PRESSURE_RESIDUAL_H

#include "physics/transfer/pressure_smoothing.h"

/* Of the plastic strain: the most that it is taken to have got the volume wrong by. A change of
 * volume itself makes a particle yield, so with no limit a residual that bears load would creep
 * without end. With much less, noise is left in the pressure. */
#define MAX_VOLUME_ERROR 0.2

/* The field lasts only from the one channel to the other. */
MPM_INLINE void pressure_residual_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

MPM_INLINE average_share averaged_pressure_share(const material* m, real mass, state_view state) {
  return smoothed_pressure_share(m, mass, state);
}

MPM_INLINE void averaged_pressure_apply(const material* m, const average_share* share, real excess,
                                        state_view state) {
  *state_at(state, m->field_at[MPM_PRESSURE_RESIDUAL]) =
      real_select(share->weight > S(0), -excess, real_splat(0));
}

MPM_INLINE average_share smoothed_residual_share(const material* m, real mass, state_view state) {
  average_share share = smoothed_pressure_share(m, mass, state);
  share.value = *state_at(state, m->field_at[MPM_PRESSURE_RESIDUAL]);
  const real most = S(MAX_VOLUME_ERROR) * *state_at(state, m->field_at[MPM_UNSMOOTHED_STRAIN]);
  const real wanted = share.gain * real_max(share.value, -share.value);
  const real part = real_min(most / real_max(wanted, real_splat(S(1e-30))), real_splat(1));
  share.gain *= part;
  share.weight *= part;
  return share;
}

MPM_INLINE void smoothed_residual_apply(const material* m, const average_share* share, real excess,
                                        state_view state) {
  smoothed_pressure_apply(m, share, excess, state);
  *state_at(state, m->field_at[MPM_PRESSURE_RESIDUAL]) = real_splat(0);
}

#endif
