/* What the host and the kernels share. kernels.cu is built for each dimension and precision.
 *
 * Particles lie sorted by bin, which is one body's particles in one block, and bins by their keys:
 * colour, velocity field, block, body. Blocks of one colour, the parity of their coordinates, share
 * no node, so a launch for each colour adds tiles to the grid in a fixed order and with no atomics.
 */
#ifndef MPM_BACKENDS_GPU_KERNELS_KERNELS_H
#define MPM_BACKENDS_GPU_KERNELS_KERNELS_H

#include "backends/backend.h"
#include "backends/gpu/kernels/primitives.h"
#include "backends/tiling.h"
#include "physics/contact/pose.h"

#include <string.h>

/* The clock runs on the device, so the host can queue many steps and not wait for each. */
typedef struct {
  mpm_clock clock;
  /* Set when the clock stops or particles must be binned again. Queued steps then do nothing. */
  int32_t paused;
  /* Doubles that are not negative, whose bits therefore compare as integers. */
  unsigned long long top_speed_squared, wave_speed_squared, drift;
  int32_t colour_start[9]; /* in bins */
} mpm_gpu_control;

/* Returns one of those maxima, and resets it. */
MPM_INLINE double take_max(unsigned long long* max) {
  const unsigned long long bits = *max;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  *max = 0;
  return value;
}

MPM_INLINE mpm_step_maxima gpu_take_maxima(mpm_gpu_control* control) {
  const mpm_step_maxima maxima = {sqrt(take_max(&control->top_speed_squared)),
                                  take_max(&control->wave_speed_squared),
                                  take_max(&control->drift)};
  return maxima;
}

/* Each warp of the grid update keeps its own, and the host adds them in order. */
typedef struct {
  mpm_load walls[MPM_WALLS]; /* over the subframe */
  double mass;               /* in the last step */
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

/* Every grid block has room for a contact block, so a step needs no count from the device. */
typedef struct {
  void* blocks;
  int32_t* near; /* whether each is in use */
} mpm_gpu_contact;

/* Some numbers of some grid blocks, and room for them end to end. */
typedef struct {
  void* first;
  size_t stride; /* in bytes */
  int32_t numbers, count;
  int32_t* blocks;
  void* staged;
} mpm_gpu_staging;

/* Every kernel's one argument. All pointers are to the device. */
typedef struct {
  mpm_domain domain;
  int32_t particle_count;
  int32_t state_numbers, kept_numbers;
  int32_t axis_bits, field_bits, body_bits; /* of a key */
  int32_t first_bin;                        /* of the colour to do */
  mpm_channel channel;                      /* that is being averaged */
  const mpm_body_material* materials;
  mpm_gpu_control* control;

  mpm_site* sites; /* with `rows`, the particles in id order */
  void* rows;
  void* packed; /* the particles by bin, an array for each of their numbers */
  void* former_packed;

  mpm_gpu_bins bins, former_bins;
  int32_t* tile_blocks; /* by bin and corner: the grid block */
  uint32_t* reach;      /* by bin: a bit for each plane of the tile that its particles reach */

  mpm_gpu_grid grid, former_grid;
  void* momentum; /* all zero between an update and the next scatter */
  void* volumes;  /* likewise, if the model is mixed: each node's fill */
  void* velocity;
  int32_t* velocity_block; /* after re-binning, where each block's velocity still is; or NULL */

  mpm_collider_set colliders;
  mpm_poses* poses;                          /* the same as the set's */
  mpm_gpu_contact even_contact, odd_contact; /* for the scatter after so many steps */
  mpm_load* collider_loads;                  /* by warp and collider, as with the tallies */

  uint8_t* uncounted; /* by grid block: whether another rank reports it. NULL is none. */
  mpm_gpu_staging staging;

  mpm_gpu_items items;
  int32_t* moves; /* by former bin and direction: how many go, and then where; or NULL */
  mpm_gpu_tally* tallies;
  mpm_sums* sums;
} mpm_gpu_pass;

MPM_INLINE int gpu_grid_key_bits(const mpm_gpu_pass* pass) {
  return pass->domain.dimension * pass->axis_bits + pass->field_bits;
}

MPM_INLINE int gpu_colour_shift(const mpm_gpu_pass* pass) {
  return gpu_grid_key_bits(pass) + pass->body_bits;
}

typedef void (*mpm_gpu_kernel)(mpm_gpu_pass pass);

typedef struct {
  size_t scalar_bytes, grid_block_bytes, contact_block_bytes, split_nodes_offset;
  int32_t split_node_numbers;

  /* A warp for each bin. */
  mpm_gpu_kernel transfers[MPM_G2P + 1], scatter_average, gather_average;
  /* A warp for each former bin. */
  mpm_gpu_kernel count_moves, move_particles;
  /* One warp. */
  mpm_gpu_kernel tick, find_colours, place_colliders;
  /* Any number of warps. */
  mpm_gpu_kernel update_grid, survey, update_split_nodes, sum_particles, stage_blocks,
      unstage_blocks;
  mpm_gpu_kernel key_particles, key_tiles, mark_runs, make_bins, make_grid;
} mpm_gpu_kernels;

#endif
