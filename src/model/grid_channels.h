/* The schema of the grid: what particles add to its nodes. Ranks add up each channel's sums on the
 * blocks that they share. */
#ifndef MPM_MODEL_GRID_CHANNELS_H
#define MPM_MODEL_GRID_CHANNELS_H

#include "model/materials.h"
#include "support/inline.h"

/* Quantities that are averaged through the nodes, every few steps:
 *
 *   channel(index, prefix, the traits of the bodies that take part, the field with its gradient)
 *
 * Each defines <prefix>_share and <prefix>_apply: see physics/transfer/fields.h. They use the same
 * storage in turn, so one more takes no memory. */
// clang-format off
#define MPM_AVERAGED_CHANNELS(channel)                                                             \
  channel(MPM_SEEPAGE, seepage, MPM_SEEPS, MPM_NO_FIELD) \
  channel(MPM_SMOOTHED_EXCESS, smoothed_excess, MPM_HAS_PORE_WATER, MPM_NO_FIELD) \
  channel(MPM_SMOOTHED_PRESSURE, smoothed_pressure, MPM_SMOOTHED, MPM_NO_FIELD) \
  channel(MPM_AVERAGED_PRESSURE, averaged_pressure, MPM_SMOOTHED_TWICE, MPM_PRESSURE_GRADIENT) \
  channel(MPM_SMOOTHED_RESIDUAL, smoothed_residual, MPM_SMOOTHED_TWICE, MPM_RESIDUAL_GRADIENT)
// clang-format on

typedef enum {
  MPM_MOMENTUM,    /* and mass */
  MPM_VOLUME,      /* only in a mixed model, or on Serial */
  MPM_SPLIT_NODES, /* only near colliders */
  MPM_AVERAGED_CHANNELS(MPM_INDEX) MPM_CHANNELS
} mpm_channel;

/* Those that every P2G fills come first. */
enum { MPM_STEP_CHANNELS = MPM_SPLIT_NODES + 1 };

#define MPM_CHANNEL_IS_USED(index, prefix, needed, gradient)                                       \
  (channel == (index) && (traits & (needed))) ||
MPM_INLINE bool channel_is_used(mpm_channel channel, int traits) {
  return MPM_AVERAGED_CHANNELS(MPM_CHANNEL_IS_USED) false;
}

#endif
