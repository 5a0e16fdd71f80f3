/* The schema of the grid: what particles add to its nodes. Ranks add up each channel's sums on the
 * blocks that they share. */
#ifndef MPM_MODEL_GRID_CHANNELS_H
#define MPM_MODEL_GRID_CHANNELS_H

typedef enum {
  MPM_MOMENTUM,    /* and mass */
  MPM_VOLUME,      /* only in a mixed model, or on Serial */
  MPM_SPLIT_NODES, /* only near colliders */
  MPM_STEP_CHANNELS,
  MPM_SMOOTHED_PRESSURE = MPM_STEP_CHANNELS,
  MPM_CHANNELS
} mpm_channel;

#endif
