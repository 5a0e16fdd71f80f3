/* The OpenMP backend's loops, which kernels.c builds for each dimension, precision and instruction
 * set. Each is an mpm_range_task whose context is an mpm_pass. */
#ifndef MPM_BACKENDS_OPENMP_KERNELS_H
#define MPM_BACKENDS_OPENMP_KERNELS_H

#include "backends/backend.h"
#include "backends/openmp/layout.h"
#include "backends/tiling.h"
#include "support/parallel.h"

/* The grid is updated in chunks of this many blocks, and the walls' loads are summed by chunk. */
enum { GRID_CHUNK_BLOCKS = 32 };

/* What each thread's scratch space begins with. */
typedef struct {
  double farthest_stray; /* in cells, since it was last reset */
} mpm_thread_report;

typedef struct {
  double top_speed, mass;
  bool meets_walls;
  mpm_wall_load walls[MPM_WALLS]; /* unset unless it does */
} mpm_chunk_report;

typedef struct {
  const mpm_model* model;
  mpm_particles particles;
  const mpm_clock* clock;
  const mpm_layout* layout;
  const mpm_layout* former; /* the one that particles are moving from */
  const int32_t* groups;    /* those to do, within the layout's group_start */
  void* momentum;           /* by grid block; all zero between an update and the next scatter */
  void* velocity;
  /* After re-binning, `velocity` is still numbered as `former` was. This maps to that, or is NULL.
   */
  const int32_t* former_grid;
  mpm_seat* seats;
  mpm_chunk_report* chunks;
  char* scratch; /* scratch_bytes for each thread, zeroed once */
} mpm_pass;

typedef struct {
  int lanes;
  size_t packet_bytes, grid_block_bytes, scratch_bytes;

  /* Over `groups`. */
  mpm_range_task open_frame;  /* from the particles in id order, scatter */
  mpm_range_task fused_step;  /* gather, then scatter for the next step */
  mpm_range_task close_frame; /* gather, to the particles in id order */
  /* Over chunks. */
  mpm_range_task update_grid;
  /* Over ids: tells each of `seats` whose it is. */
  mpm_range_task seat_ids;
  /* Over the bins of `former`, with `seats` by bin and direction. The first leaves in each rank the
   * count that goes that way, and the second takes there the first of their new seats. */
  mpm_range_task count_moves, move_particles;
  /* Over all blocks, after the move. */
  mpm_range_task settle_blocks;
} mpm_openmp_kernels;

#endif
