/* Where the OpenMP backend keeps each particle.
 *
 * Blocks are worked on in boxes called groups, a group to a thread, so that the grid they share
 * stays in its cache. Groups of one colour, the parity of their coordinates, share no node, and so
 * can be added to the grid at once without atomics. */
#ifndef MPM_BACKENDS_SIMD_LAYOUT_H
#define MPM_BACKENDS_SIMD_LAYOUT_H

#include "backends/tiling.h"
#include "support/hash_table.h"

enum { MAX_COLOURS = 8 };

/* One body's particles in one block, in consecutive SIMD packets. */
typedef struct {
  int64_t first_packet;
  int32_t count;
  int32_t body;
  int32_t block;
  int32_t next; /* in the same block, or -1 */
} mpm_bin;

typedef struct {
  int32_t first_bin;
  int32_t group;             /* its number in group_keys */
  int32_t grid[MAX_COLOURS]; /* the tile's grid blocks, by corner */
  float drift;               /* of its particles from the core, in the last remap */
  uint8_t low[3], high[3];   /* the tile's nodes that its particles reach */
} mpm_block;

typedef struct {
  mpm_hash_table block_keys, group_keys, grid_keys;
  mpm_buffer blocks, bins;
  mpm_buffer placed_groups; /* all of them, from one end of the scene to the other */
  mpm_buffer order;         /* int32_t: the blocks, by colour and then by group */
  mpm_buffer group_start;   /* int32_t: where in `order` each group begins, and the last ends */
  mpm_buffer group_cursor;  /* int32_t: for sorting */
  int32_t colour_start[MAX_COLOURS + 1]; /* likewise for each colour, in groups */

  int32_t bin_count;
  int64_t packet_count;
  void* packets; /* the engine finds room for them */
} mpm_layout;

/* A place in a bin. */
typedef struct {
  int32_t bin, index;
} mpm_slot;

static inline mpm_block* layout_block(const mpm_layout* layout, int64_t number) {
  return (mpm_block*)layout->blocks.data + number;
}

static inline mpm_bin* layout_bin(const mpm_layout* layout, int64_t number) {
  return (mpm_bin*)layout->bins.data + number;
}

static inline int64_t layout_group_start(const mpm_layout* layout, int64_t group) {
  return ((const int32_t*)layout->group_start.data)[group];
}

static inline int group_colour(block_key group) {
  int colour = 0;
  for (int a = 0; a < 3; a++) {
    colour |= (block_key_coordinate(group, a) & 1) << a;
  }
  return colour;
}

/* A layout is made by clearing it, claiming slots for all particles and finishing it. The order of
 * the claims is the order of the sums. False means want of memory. */
void mpm_layout_clear(mpm_layout* layout);
bool mpm_layout_claim(mpm_layout* layout, mpm_memory* memory, block_key key, int32_t body,
                      int32_t count, mpm_slot* first);
bool mpm_layout_finish(mpm_layout* layout, mpm_memory* memory, int dimension, int lanes);
void mpm_layout_free(mpm_layout* layout, mpm_memory* memory);

#endif
