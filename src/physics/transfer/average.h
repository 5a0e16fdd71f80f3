/* One particle's side of an averaged channel.
 *
 * It scatters its value, and gathers how far the nodes' averages are above that. In a channel that
 * keeps a gradient both transfers are affine, as APIC's are, so a linear field is left as it is, at
 * a surface too. */
#ifndef MPM_PHYSICS_TRANSFER_AVERAGE_H
#define MPM_PHYSICS_TRANSFER_AVERAGE_H

#include "physics/transfer/particle.h"
#ifndef MPM_SIMD
#include "physics/transfer/stencil.h"
#endif

typedef struct {
  average_share share;
  vector gradient; /* its change across a cell */
  real centre;     /* at the stencil's middle node */
} average_field;

/* With e a node's average less the particle's field there: sum w e, and sum w e i. */
typedef struct {
  real value;
  vector slope;
} excess_sums;

/* Where in the state the channel's gradient is, or 0 if it keeps none. */
MPM_INLINE int channel_gradient_at(mpm_channel channel, const material* m) {
#define CHANNEL_GRADIENT(index, prefix, traits, field) channel == (index) ? (field):
  const int field = MPM_AVERAGED_CHANNELS(CHANNEL_GRADIENT) MPM_NO_FIELD;
  return field == MPM_NO_FIELD ? 0 : m->field_at[field];
}

/* Only for a body that uses the channel. */
MPM_INLINE average_field average_field_of(mpm_channel channel, const material* m, real mass,
                                          state_view state, const vector* offset) {
  const int at = channel_gradient_at(channel, m);
  average_field field;
  field.share = channel_share(channel, m, mass, state);
  FOR_AXES(a) {
    field.gradient.at[a] = at ? *state_at(state, at + a) : real_splat(0);
  }
  field.centre = field.share.value - vector_dot(&field.gradient, offset);
  return field;
}

/* The weighted value, as though it were momentum along x. */
MPM_INLINE stencil_field average_to_scatter(const average_field* field) {
  stencil_field sums = {vector_splat(0), matrix_zero()};
  sums.centre.at[0] = field->share.weight * field->centre;
  FOR_AXES(b) {
    sums.slope.at[0][b] = field->share.weight * field->gradient.at[b];
  }
  return sums;
}

MPM_INLINE excess_sums excess_sums_zero(void) {
  const excess_sums none = {real_splat(0), vector_splat(0)};
  return none;
}

#ifndef MPM_SIMD
MPM_INLINE scalar average_field_at(const average_field* field, int n) {
  scalar value = field->centre;
  FOR_AXES(a) {
    value += field->gradient.at[a] * S(stencil_step(n, a));
  }
  return value;
}

MPM_INLINE void excess_add(excess_sums* sums, const average_field* field, int n, scalar weight,
                           average_node node) {
  const scalar excess =
      node.weight > 0 ? weight * (average_value(node) - average_field_at(field, n)) : 0;
  sums->value += excess;
  FOR_AXES(a) {
    sums->slope.at[a] += excess * S(stencil_step(n, a));
  }
}
#endif

MPM_INLINE void average_apply(mpm_channel channel, const material* m, const average_field* field,
                              const excess_sums* excess, const vector* offset, state_view state) {
  const int at = channel_gradient_at(channel, m);
  if (at) {
    FOR_AXES(a) {
      const real change =
          S(INVERSE_INERTIA) * (excess->slope.at[a] - excess->value * offset->at[a]);
      state_set_where(field->share.weight > S(0), state, at + a, field->gradient.at[a] + change);
    }
  }
  channel_apply(channel, m, &field->share, excess->value, state);
}

#endif
