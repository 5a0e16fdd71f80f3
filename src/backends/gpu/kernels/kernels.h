/* What the host and the kernels share. The kernels are built for each dimension and precision.
 *
 * Particles lie sorted by bin, which is one body's particles in one block, and within that by cell.
 * A work-group scatters each bin to a tile of its own, and the grid update adds up a node's tiles
 * in the order of their bins. So no sum needs an atomic, and none depends on what ran first. */
#ifndef MPM_BACKENDS_GPU_KERNELS_KERNELS_H
#define MPM_BACKENDS_GPU_KERNELS_KERNELS_H

#include "backends/tiling.h"
#include "model/grid_channels.h"
#include "model/sums.h"
#include "physics/contact/pose.h"

/* Of a work-group. In double precision the tiles leave less room for the lanes' own memory. */
#define GPU_LANES_IN(double_precision) ((double_precision) ? 64 : 128)

/* kernel(index, function, resident)
 *
 * `resident` is 0 for a small kernel. For a large one it is how many groups must fit in the 65,536
 * registers of an NVIDIA multiprocessor: 6 leave a lane 80, 5 leave 96, and 3 leave 168. */
// clang-format off
#define MPM_GPU_KERNELS(kernel) \
  kernel(GPU_SCAN, scan, 0) \
  kernel(GPU_COUNT_DIGITS, count_digits, 0) \
  kernel(GPU_PLACE_DIGITS, place_digits, 0) \
  kernel(GPU_KEY_PARTICLES, key_particles, 0) \
  kernel(GPU_COUNT_MOVES, count_moves, 0) \
  kernel(GPU_MARK_RUNS, mark_runs, 0) \
  kernel(GPU_MAKE_BINS, make_bins, 0) \
  kernel(GPU_LIST_MOVES, list_moves, 0) \
  kernel(GPU_FILL_BINS, fill_bins, 0) \
  kernel(GPU_KEY_TILES, key_tiles, 0) \
  kernel(GPU_MAKE_GRID, make_grid, 0) \
  kernel(GPU_LINK_GRID, link_grid, 0) \
  kernel(GPU_SUM_TILES, sum_tiles, 0) \
  kernel(GPU_COPY_STAGED, copy_staged, 0) \
  kernel(GPU_FIND_CONTACT, find_contact, 0) \
  kernel(GPU_FIND_SPLIT_TILES, find_split_tiles, 0) \
  kernel(GPU_SURVEY, survey, 1) \
  kernel(GPU_UPDATE_GRID, update_grid, 6) \
  kernel(GPU_UPDATE_GRID_WITH_CONTACT, update_grid_with_contact, 1) \
  kernel(GPU_FINISH_STEP, finish_step, 1) \
  kernel(GPU_REMAP_LIQUIDS, remap_liquids, 6) \
  kernel(GPU_REMAP_ELASTIC, remap_elastic, 2) \
  kernel(GPU_REMAP_INELASTIC, remap_inelastic, 2) \
  kernel(GPU_REMAP_ANY, remap_any, 1) \
  kernel(GPU_SUBSTEP_LIQUIDS, substep_liquids, 6) \
  kernel(GPU_SUBSTEP_ELASTIC, substep_elastic, 3) \
  kernel(GPU_SUBSTEP_INELASTIC, substep_inelastic, 3) \
  kernel(GPU_SUBSTEP_LIQUIDS_WITH_CONTACT, substep_liquids_with_contact, 5) \
  kernel(GPU_SUBSTEP_ANY, substep_any, 3) \
  kernel(GPU_FIND_SPRINGS, find_springs, 1) \
  kernel(GPU_SUM_SPRINGS, sum_springs, 1) \
  kernel(GPU_SCATTER_AVERAGE, scatter_average, 0) \
  kernel(GPU_GATHER_AVERAGE, gather_average, 0) \
  kernel(GPU_FIND_STRETCH, find_stretch, 0) \
  kernel(GPU_SUM_PARTICLES, sum_particles, 0)
// clang-format on

typedef enum { MPM_GPU_KERNELS(MPM_INDEX) GPU_KERNEL_COUNT } mpm_gpu_kernel;

/* Binned particles lie in packets of this many, number by number. So lanes read side by side, and
 * one address serves for all of a particle's numbers. */
enum { PACKET = 32 };

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS }; /* of the radix sort */

/* As mpm_step_maxima. */
enum { MAX_SPEED_SQUARED, MAX_WAVE_SPEED_SQUARED, MAX_DRIFT, GPU_MAXIMA };

/* The clock runs on the device, so the host can queue many steps and not wait for each. */
typedef struct {
  mpm_clock clock;
  double maxima[GPU_MAXIMA];
  /* Set when the host must look before the next transfer. Queued steps then do nothing. */
  int32_t paused;
  int32_t arrivals; /* of finish_step's groups */
  int32_t contact_blocks, split_tiles;
  int32_t stretched;
} mpm_gpu_control;

/* What finish_step is to do. */
enum { FINISH_MIRRORS = 1, FINISH_MAXIMA = 2, FINISH_TICK = 4, FINISH_POSES = 8 };

/* Each group of the grid update keeps its own, and they are added in order. */
typedef struct {
  double maxima[GPU_MAXIMA];
  double mass;               /* in the last step */
  mpm_load walls[MPM_WALLS]; /* over the subframe */
  mpm_works works;           /* likewise */
} mpm_gpu_tally;

/* What a bin's last scatter found. */
typedef struct {
  uint32_t reach;     /* a bit for each plane of the tile that its particles reach */
  int32_t split_tile; /* which is its own, or -1 far from colliders */
  double wave_speed_squared, speed_squared, drift;
} mpm_gpu_bin_report;

typedef struct {
  MPM_GLOBAL uint64_t* keys; /* sorted: velocity field, block, body */
  MPM_GLOBAL int32_t* start; /* the first particle of each, and then the count of all */
  int32_t count;
} mpm_gpu_bins;

typedef struct {
  MPM_GLOBAL uint64_t* keys; /* sorted */
  MPM_GLOBAL void* nodes;    /* as the last update left them */
  int32_t count;
} mpm_gpu_grid;

/* Items to sort by key, and then the runs of equal keys among them. */
typedef struct {
  MPM_GLOBAL uint64_t *keys, *spare_keys;
  MPM_GLOBAL int32_t *origins, *spare_origins; /* where each was before the sort */
  MPM_GLOBAL int32_t* runs;                    /* how many have begun, up to and with each item */
  MPM_GLOBAL int32_t* ends;         /* with `moves`: how many particles the items hold, likewise */
  MPM_GLOBAL int32_t* digit_counts; /* by digit and group */
  int32_t count;
  int32_t shift; /* to the digit being sorted */
} mpm_gpu_items;

typedef struct {
  MPM_GLOBAL int32_t* values;
  MPM_GLOBAL int32_t* totals; /* by group */
  int32_t count;
  int32_t totals_known;
} mpm_gpu_scan;

/* The contact blocks of one remap. */
typedef struct {
  MPM_GLOBAL void* blocks;
  MPM_GLOBAL int32_t* slots; /* by grid block: which is its own, or -1 */
} mpm_gpu_contact;

/* Some numbers of some blocks, and room for them end to end. */
typedef struct {
  MPM_GLOBAL char* first;
  MPM_GLOBAL int32_t* blocks;
  MPM_GLOBAL void* staged;
  int32_t stride; /* in bytes */
  int32_t numbers, count;
  int32_t returning; /* to the blocks */
} mpm_gpu_staging;

/* Every kernel's one argument. */
typedef struct {
  mpm_domain domain;
  int32_t particle_count;
  int32_t state_numbers, remainder_at, kept_numbers;
  int32_t axis_bits, field_bits, body_bits; /* of a key */
  int32_t collider_count;
  int32_t held, mixed;
  int32_t transfer; /* for remap_any: which it is */
  int32_t channel;  /* that is being summed: an averaged one, or MPM_MOMENTUM for a step's */
  int32_t summed;   /* the tiles are already in `sums`, with what other ranks have added */
  int32_t finish;
  int32_t tally_count;
  int32_t body; /* whose sums the history wants */
  const MPM_GLOBAL mpm_body_material* materials;
  MPM_GLOBAL mpm_gpu_control* control;

  MPM_GLOBAL mpm_site* sites; /* with `rows`, the particles in id order */
  MPM_GLOBAL void* rows;
  MPM_GLOBAL void* packed; /* the particles by bin */
  /* Where they were before the last re-binning. Through a hold it has their H, and the impulses of
   * any springs. */
  MPM_GLOBAL void* spare_packed;

  mpm_gpu_bins bins, former_bins;
  MPM_GLOBAL mpm_gpu_bin_report* reports;
  /* These two are by bin and corner: the grid block, and the nodes' sums. */
  MPM_GLOBAL int32_t* tile_blocks;
  MPM_GLOBAL void* tiles;

  mpm_gpu_grid grid, former_grid;
  /* The corners of tiles, listed by grid block, and where each block's begin. */
  MPM_GLOBAL int32_t *sources, *first_source;
  /* The nodes' sums, where they outlast a kernel: for mirrors, other ranks and averages. */
  MPM_GLOBAL void* sums;
  MPM_GLOBAL void* volumes;      /* likewise, for other ranks if the model is mixed */
  MPM_GLOBAL void* held_nodes;   /* HELD_BLOCK_NUMBERS for each block */
  MPM_GLOBAL int32_t* around;    /* by grid block and direction: those that mirrors join it to */
  MPM_GLOBAL uint8_t* uncounted; /* by grid block: whether another rank reports it. NULL is none. */
  MPM_GLOBAL mpm_gpu_tally* tallies;

  const MPM_GLOBAL mpm_collider* colliders;
  MPM_GLOBAL mpm_poses* poses;
  mpm_gpu_contact contact, last_contact; /* of the coming scatter, and of the one before */
  MPM_GLOBAL void* split_tiles;
  MPM_GLOBAL mpm_load* collider_loads; /* by group and collider, as with the tallies */

  mpm_gpu_items items;
  mpm_gpu_scan scan;
  MPM_GLOBAL int32_t* moves; /* by former bin and direction: how many go, and then where; or NULL */
  MPM_GLOBAL int32_t* order; /* by bin, where each particle is: its row, or its former number */
  MPM_GLOBAL int32_t* mirror_ends; /* by bin: the blocks that mirrors add to the tiles so far */
  mpm_gpu_staging staging;
} mpm_gpu_pass;

MPM_INLINE int gpu_grid_key_bits(const mpm_gpu_pass* pass) {
  return pass->domain.dimension * pass->axis_bits + pass->field_bits;
}

MPM_INLINE int gpu_bin_key_bits(const mpm_gpu_pass* pass) {
  return gpu_grid_key_bits(pass) + pass->body_bits;
}

/* After a tick: whether the host must see the clock before it queues more. It needs to know how
 * long a hold is, and before a remap how many blocks are near colliders. */
MPM_INLINE bool gpu_host_must_look(const mpm_gpu_pass* pass, const mpm_clock* clock) {
  return clock->state != MPM_CLOCK_RUNNING ||
         (clock->substep == 0 && (pass->held || pass->collider_count > 0));
}

#endif
