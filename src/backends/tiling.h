/* The geometry that the OpenMP and CUDA backends share.
 *
 * A block of particles works in a tile: the 2^dim grid blocks that begin with its own. Binning puts
 * each particle's nearest node in the core, the block's worth in the middle of the tile. So
 * particles can stray a little, and are binned again only when one might leave its tile. */
#ifndef MPM_BACKENDS_TILING_H
#define MPM_BACKENDS_TILING_H

#include "model/block_key.h"
#include "physics/clock.h"

/* The passes over the particles in a leg: a scatter from their state in id order, then a gather
 * and the next scatter together, as often as it takes, and last a gather back to that state. */
typedef enum { OPEN_LEG, FUSED_STEP, CLOSE_LEG } pass_kind;

/* A particle moves to one of the 3^dim blocks around its own: direction sum (step[a] + 1) 3^a. */
#define DIRECTIONS_IN(dimension) ((dimension) == 2 ? 9 : 27)

MPM_INLINE int direction_step(int direction, int axis, int dimension) {
  return axis < dimension
             ? (axis == 0 ? direction : (axis == 1 ? direction / 3 : direction / 9)) % 3 - 1
             : 0;
}

/* The coordinate of the block whose core holds a node. */
MPM_INLINE int block_of_node(int node, int dimension) {
  return (node - (1 << (BLOCK_SHIFT_IN(dimension) - 1))) >> BLOCK_SHIFT_IN(dimension);
}

/* Whether particles up to `stray` cells outside their cores might leave their tiles in the coming
 * gather. The margin covers the rounding of a particle's speed against the top node's. */
MPM_INLINE bool must_rebin(const mpm_clock* clock, double stray, int dimension) {
  const int slack = (1 << (BLOCK_SHIFT_IN(dimension) - 1)) - 1;
  return stray + clock_travel(clock) > slack - 0.01;
}

#endif
