/* A collider as backends see it. It is built once, in a frame of its own that moves with it.
 *
 * Lengths are in cells. Space near the surface is cut into bricks, which hold two things: at each
 * whole point the signed distance field (SDF) and the closest-point vector, for forces; and fine
 * voxels that cover the surface without a gap, which no particle may enter. */
#ifndef MPM_MODEL_COLLIDER_H
#define MPM_MODEL_COLLIDER_H

#include "model/block_key.h"

#include "support/hash_probe.h"
#include <stddef.h>

enum {
  BRICK_SIDE = 4,
  BRICK_SAMPLES = BRICK_SIDE + 1, /* along an axis, so that each cell has all its corners */
  BRICK_OCTANTS = 8,
  OCTANT_SIDE = BRICK_SIDE / 2,
  CELL_VOXELS = 8, /* so a cell's row along x is one byte */
  BRICK_VOXELS = BRICK_SIDE * CELL_VOXELS
};

/* Distances are known up to this, which is more than a stencil's diagonal. */
#define COLLIDER_BAND 3.0
#define COLLIDER_FAR 1e6

/* What a particle is moved in a step to get it out of a voxel where it began. */
#define COLLIDER_NUDGE 0.0625

typedef struct {
  block_key key;
  int32_t samples; /* which brick's worth of each are its own, or -1 */
  int32_t voxels;
  /* For each octant, the first piece of a convex edge that is within EDGE_REACH, or -1. */
  int32_t edges[BRICK_OCTANTS];
  float distance;   /* from its middle */
  uint64_t creased; /* a bit for each cell whose corners are not nearest one smooth surface */
} mpm_brick;

#define NO_EDGES                                                                                   \
  { -1, -1, -1, -1, -1, -1, -1, -1 }

typedef struct {
  /* x, y, z from the nearest point, never all zero; and the distance, negative on the inner side.
   */
  float at[4];
} mpm_sample;

/* A convex edge has no surface within EDGE_CLEARANCE of the points EDGE_PROBE past it and above it,
 * so there the surface turns by over 53 degrees. Its pieces are at most EDGE_PIECE long, and act on
 * particles that are within EDGE_REACH of their middles. */
#define EDGE_PROBE 0.75
#define EDGE_CLEARANCE 0.6
#define EDGE_PIECE 0.5
#define EDGE_REACH 1.5

/* A piece of a convex edge, for one side of one face that ends there. */
typedef struct {
  float middle[3];
  float outward[3], normal[3]; /* unit vectors: along the face, and from it */
  int32_t next;                /* of the same octant, or -1 */
} mpm_edge;

/* Binned, a particle's cpic_state are this many more of its numbers. */
enum {
  CPIC_INCOMPATIBLE,
  CPIC_SIDES,
  CPIC_DISTANCE,
  CPIC_RETRACTION,
  CPIC_SURFACE_SPEED,
  CPIC_RELIEF, /* layer_relief. In a corner, whose substeps need no normal, one for each plane. */
  CPIC_NORMAL,
  CPIC_NUMBERS = CPIC_NORMAL + 3
};

/* Where a split_node_state has its mass, in numbers. */
#define SPLIT_STATE_MASS_IN(dimension) (4 + 2 * (dimension))

enum { MOTION_ROTATIONS = 3, MOTION_CHANNELS = 6 };

/* From `time` until the next row's: displacement along x, y, z in the user's units, then rotations
 * about them, each as a cubic in the time since. */
typedef struct {
  double time;
  double cubics[MOTION_CHANNELS][4];
} mpm_motion_row;

enum {
  COLLIDER_BRICKS,
  COLLIDER_SLOTS,
  COLLIDER_SAMPLES,
  COLLIDER_VOXELS,
  COLLIDER_EDGES,
  COLLIDER_ROWS,
  COLLIDER_ARRAYS
};

typedef struct {
  int32_t contact;
  int32_t slot_bits; /* of the hash table of the bricks */
  int64_t row_count;
  double friction;
  double velocity[3], angular_velocity[3];
  double cell_size;
  double anchor[3]; /* its frame's origin at rest, from the lower corner */
  double pivot[3];  /* in its frame */
  double extent[3]; /* of the bricks, from its frame's origin */
  double period[3]; /* if it is repeated along an axis, and moves along that; or else 0 */
  struct {
    const MPM_GLOBAL void* data;
    size_t bytes;
  } arrays[COLLIDER_ARRAYS];
} mpm_collider;

/* Of its brick, for a point of the collider's frame. */
MPM_INLINE int brick_octant(const double point[3]) {
  int octant = 0;
  MPM_UNROLL
  for (int a = 0; a < 3; a++) {
    octant |= ((int)point[a] / OCTANT_SIDE & 1) << a;
  }
  return octant;
}

MPM_INLINE int64_t brick_voxel_rows(int dimension) {
  return (int64_t)BRICK_SIDE * BRICK_VOXELS * (dimension == 3 ? BRICK_VOXELS : 1);
}

/* Which of its brick's rows has a voxel. A cell's are together, in one cache line. */
MPM_INLINE unsigned voxel_row(int dimension, const unsigned voxel[3]) {
  unsigned cell = 0;
  unsigned row = 0;
  MPM_UNROLL
  for (int a = dimension - 1; a >= 0; a--) {
    cell = cell * BRICK_SIDE + voxel[a] / CELL_VOXELS % BRICK_SIDE;
    row = a > 0 ? row * CELL_VOXELS + voxel[a] % CELL_VOXELS : row;
  }
  return cell * (dimension == 2 ? CELL_VOXELS : CELL_VOXELS * CELL_VOXELS) + row;
}

/* From a cell's first sample to that at a corner, whose bits are its steps along the axes. */
MPM_INLINE int sample_corner_offset(int corner) {
  return (corner & 1) + ((corner >> 1 & 1) + (corner >> 2) * BRICK_SAMPLES) * BRICK_SAMPLES;
}

MPM_INLINE const mpm_brick* collider_brick(const mpm_collider* collider, block_key key) {
  const mpm_brick* bricks = (const mpm_brick*)collider->arrays[COLLIDER_BRICKS].data;
  const int32_t* slots = (const int32_t*)collider->arrays[COLLIDER_SLOTS].data;
  const int32_t number = slots[hash_probe(slots, collider->slot_bits, bricks, sizeof *bricks, key)];
  return number < 0 ? NULL : bricks + number;
}

#endif
