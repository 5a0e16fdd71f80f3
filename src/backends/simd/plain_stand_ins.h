/* The nodes of a block that stand in for split ones, and meet one collider and nothing else. Most
 * do. A substep's grid update takes those across its lanes, with the block's other nodes. */
#ifndef MPM_BACKENDS_SIMD_PLAIN_STAND_INS_H
#define MPM_BACKENDS_SIMD_PLAIN_STAND_INS_H

#include "physics/block.h"

typedef struct {
  scalar masses[BLOCK_NODES];           /* 0 for other nodes */
  scalar normals[MPM_DIM][BLOCK_NODES]; /* 0 for those, and for one that meets no surface */
  uint64_t nodes;                       /* a bit for each. With none, the rest is not set. */
  int32_t collider;                     /* or -1 if none meets it */
} plain_stand_ins;

#endif
