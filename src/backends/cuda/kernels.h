/* What the host and the kernels share. kernels.cu is built for each dimension and precision.
 *
 * Particles lie sorted by bin, which is one body's particles in one block, and bins by their keys:
 * colour, block, body. Blocks of one colour, the parity of their coordinates, share no node, so a
 * launch for each colour adds tiles to the grid in a fixed order and with no atomics. */
#ifndef MPM_BACKENDS_CUDA_KERNELS_H
#define MPM_BACKENDS_CUDA_KERNELS_H

#include "backends/backend.h"
#include "backends/cuda/primitives.h"
#include "backends/tiling.h"

/* The clock runs on the device, so the host can queue many steps and not wait for each. */
typedef struct {
  mpm_clock clock;
  /* Set when the clock stops or particles must be binned again. Queued steps then do nothing. */
  int32_t paused;
  /* Doubles that are not negative, whose bits therefore compare as integers. */
  unsigned long long top_speed_squared, stray;
  int32_t colour_start[9]; /* in bins */
} mpm_gpu_control;

/* Each warp of the grid update keeps its own, and the host adds them in order. */
typedef struct {
  mpm_wall_load walls[MPM_WALLS]; /* over the frame */
  double mass;                    /* in the last step */
} mpm_gpu_tally;

typedef struct {
  uint64_t* keys;
  int32_t* start; /* the first particle of each, and then the count of all */
  int32_t count;
} mpm_gpu_bins;

typedef struct {
  uint64_t* keys; /* sorted */
  int32_t count;
} mpm_gpu_grid;

/* Items sorted by key, and the runs of equal keys among them. */
typedef struct {
  uint64_t* keys;
  int32_t* origins; /* where each was before the sort */
  int32_t* runs;    /* how many have begun, up to and with each item */
  int32_t* ends;    /* with `moves`: how many particles the items hold, likewise */
  int32_t count;
} mpm_gpu_items;

/* Every kernel's one argument. All pointers are to the device. */
typedef struct {
  mpm_domain domain;
  int32_t particle_count;
  int32_t axis_bits, body_bits; /* of a key */
  int32_t first_bin;            /* of the colour to do */
  const mpm_material* materials;
  mpm_gpu_control* control;

  mpm_site* sites; /* with `states`, the particles in id order */
  void* states;
  void* packed; /* the particles by bin, an array for each of their numbers */
  void* former_packed;

  mpm_gpu_bins bins, former_bins;
  int32_t* tile_blocks; /* by bin and corner: the grid block */
  uint32_t* reach;      /* by bin: a bit for each plane of the tile that its particles reach */

  mpm_gpu_grid grid, former_grid;
  void* momentum; /* all zero between an update and the next scatter */
  void* velocity;
  int32_t* velocity_block; /* after re-binning, where each block's velocity still is; or NULL */

  mpm_gpu_items items;
  int32_t* moves; /* by former bin and direction: how many go, and then where; or NULL */
  mpm_gpu_tally* tallies;
  mpm_sums* sums;
} mpm_gpu_pass;

MPM_INLINE int gpu_colour_shift(const mpm_gpu_pass* pass) {
  return pass->domain.dimension * pass->axis_bits + pass->body_bits;
}

typedef void (*mpm_gpu_kernel)(mpm_gpu_pass pass);

typedef struct {
  size_t state_bytes, packed_bytes; /* of a particle */
  size_t grid_block_bytes;

  /* A warp for each bin. */
  mpm_gpu_kernel open_frame, fused_step, close_frame;
  /* A warp for each former bin. */
  mpm_gpu_kernel count_moves, move_particles;
  /* One warp. */
  mpm_gpu_kernel tick, find_colours;
  /* Any number of warps. */
  mpm_gpu_kernel update_grid, sum_particles;
  mpm_gpu_kernel key_particles, key_tiles, mark_runs, make_bins, make_grid;
} mpm_gpu_kernels;

#endif
