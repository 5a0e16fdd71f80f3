/* The geometry that the OpenMP and GPU backends share.
 *
 * A block of particles works in a tile: the 2^dim grid blocks that begin with its own. Binning puts
 * each particle's nearest node in the core, the block's worth in the middle of the tile. So
 * particles can drift a little, and are binned again only when one might leave its tile. */
#ifndef MPM_BACKENDS_TILING_H
#define MPM_BACKENDS_TILING_H

#include "physics/clock.h"

/* A particle moves to one of the 3^dim blocks around its own: direction sum (step[a] + 1) 3^a. */
#define DIRECTIONS_IN(dimension) ((dimension) == 2 ? 9 : 27)

MPM_INLINE int direction_step(int direction, int axis, int dimension) {
  return axis < dimension
             ? (axis == 0 ? direction : (axis == 1 ? direction / 3 : direction / 9)) % 3 - 1
             : 0;
}

/* From a block, or a group, to its neighbour. */
MPM_INLINE block_key direction_key(int direction, int dimension) {
  return block_key_of(direction_step(direction, 0, dimension),
                      direction_step(direction, 1, dimension),
                      direction_step(direction, 2, dimension));
}

/* Whether particles up to `drift` cells outside their cores might leave their tiles in the coming
 * gather. The margin covers the rounding of a particle's speed against the top node's. */
MPM_INLINE bool must_rebin(const mpm_clock* clock, double drift, int dimension) {
  const int slack = (1 << (BLOCK_SHIFT_IN(dimension) - 1)) - 1;
  return clock->substep == 0 && drift + clock_travel(clock) > slack - 0.01;
}

#endif
