/* Calls the functions that the schemas name. Their headers are included here. */
#ifndef MPM_PHYSICS_TRANSFER_FIELDS_H
#define MPM_PHYSICS_TRANSFER_FIELDS_H

#include "model/grid_channels.h"
#include "physics/boundary/spring_field.h"
#include "physics/transfer/f_bar.h"
#include "physics/transfer/pressure_residual.h"

/* In cells, from where the particle's weights are. It adds up from near 0, so single precision
 * keeps a slow motion, and between frames it is what rounding has left out of the position. */
MPM_INLINE void held_displacement_advance(const particle_step* step, state_view own) {
  FOR_AXES(a) {
    *state_at(own, a) += step->travel.at[a];
  }
}

/* In cells, as the body was at time 0: from a particle of its outermost layer to the nearest point
 * of its surface. It is 0 in the others, and where the surface is not known. */
MPM_INLINE void surface_vector_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* The work of its plastic flow, damage or viscosity so far, in a unit of initial volume. */
MPM_INLINE void dissipation_advance(const particle_step* step, state_view own) {
  *own.first += step->plastic.work;
}

MPM_INLINE real dissipation_of(const material* m, state_view state) {
  return m->field_at[MPM_DISSIPATION] ? *state_at(state, m->field_at[MPM_DISSIPATION])
                                      : real_splat(0);
}

/* See light_nodes.h. */
MPM_INLINE void light_nodes_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* An averaged channel's: see average.h. */
MPM_INLINE void kept_gradient_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* It is left to particle_let_out. */
MPM_INLINE void outflow_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* If a grip or a load has it, 1 more than the number of its seed, in two digits of base 65536. */
MPM_INLINE void region_seed_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* In cells: the whole periods by which it has been wrapped, from where it is to where it would be.
 */
MPM_INLINE void period_shift_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* They are left to solver/dashpots.c. */
MPM_INLINE void dashpots_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* In cells. Mass is in proportion to it. */
MPM_INLINE void initial_radius_advance(const particle_step* step, state_view own) {
  (void)step;
  (void)own;
}

/* In cells, at time 0. Of a ring, it is the area of the section. */
MPM_INLINE real initial_volume(const material* m, real mass, state_view state) {
  const real volume = mass * m->volume_per_mass;
  return MATERIAL_IS_RING(m) ? volume / *state_at(state, m->field_at[MPM_INITIAL_RADIUS]) : volume;
}

/* After the material has deformed. A field's _advance is given its own numbers. */
MPM_INLINE void fields_advance(const material* m, const particle_step* step, state_view state) {
#define FIELD_ADVANCE(index, prefix, ...)                                                          \
  if (m->field_at[index]) {                                                                        \
    const state_view own = {state_at(state, m->field_at[index]), state.stride};                    \
    prefix##_advance(step, own);                                                                   \
  }
  MPM_PARTICLE_FIELDS(FIELD_ADVANCE)
}

/* These two are only for a body that uses the channel. */
MPM_INLINE average_share channel_share(mpm_channel channel, const material* m, real mass,
                                       state_view state) {
#define CHANNEL_SHARE(index, prefix, ...)                                                          \
  case index:                                                                                      \
    return prefix##_share(m, mass, state);
  MATERIAL_SWITCH(channel, MPM_AVERAGED_CHANNELS(CHANNEL_SHARE))
}

/* `excess` is the nodes' average at the particle, less its own value. */
MPM_INLINE void channel_apply(mpm_channel channel, const material* m, const average_share* share,
                              real excess, state_view state) {
#define CHANNEL_APPLY(index, prefix, ...)                                                          \
  case index:                                                                                      \
    prefix##_apply(m, share, excess, state);                                                       \
    break;
  MATERIAL_SWITCH(channel, MPM_AVERAGED_CHANNELS(CHANNEL_APPLY))
}

#endif
