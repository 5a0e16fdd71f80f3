/* The serial backend's sparse grid: a block exists once it has been touched. */
#ifndef MPM_BACKENDS_SERIAL_GRID_H
#define MPM_BACKENDS_SERIAL_GRID_H

#include "backends/host_contact.h"
#include "backends/host_mirror.h"
#include "backends/mirror_blocks.h"
#include "physics/transfer/fields.h"

#include <string.h>

typedef struct {
  scalar sums[BLOCK_NODES][NODE_NUMBERS]; /* of a scatter */
  scalar nodes[BLOCK_NODES][NODE_NUMBERS];
  scalar masses[BLOCK_NODES], f_bar_weights[BLOCK_NODES];
  scalar volume_fraction[BLOCK_NODES];
  average_node averages[BLOCK_NODES];
  int32_t contact; /* which of the grid's contact blocks is its own, or -1 */
} grid_block;

typedef struct {
  mpm_memory* memory;
  const mpm_body_material* materials;
  mpm_collider_set colliders;
  mpm_hash_table keys;
  mpm_buffer blocks, contacts;
  int32_t contact_count;
} sparse_grid;

static inline void grid_clear(sparse_grid* grid) {
  mpm_hash_table_clear(&grid->keys);
  grid->contact_count = 0;
}

static inline void grid_free(sparse_grid* grid) {
  mpm_hash_table_free(&grid->keys, grid->memory);
  mpm_buffer_free(grid->memory, &grid->blocks);
  mpm_buffer_free(grid->memory, &grid->contacts);
}

static inline grid_block* grid_nth_block(const sparse_grid* grid, int64_t n) {
  return (grid_block*)grid->blocks.data + n;
}

static inline contact_block* grid_contact(const sparse_grid* grid, const grid_block* block) {
  return block->contact < 0 ? NULL : (contact_block*)grid->contacts.data + block->contact;
}

/* Of the block that holds a stencil's node n. */
static inline block_key stencil_key(const sparse_grid* grid, const mpm_site* site, int n) {
  int block[3] = {0, 0, 0};
  FOR_AXES(a) {
    block[a] = (site->node[a] + stencil_step(n, a)) >> BLOCK_SHIFT;
  }
  return block_key_of(block[0], block[1], block[2]) +
         block_key_field(grid->materials[site->body].velocity_field);
}

static inline bool grid_add_contact(sparse_grid* grid, const coordinates* at, grid_block* block) {
  if (!mpm_buffer_grow(grid->memory, &grid->contacts,
                       ((size_t)grid->contact_count + 1) * sizeof(contact_block))) {
    return false;
  }
  block->contact = grid->contact_count++;
  contact_survey_block(&grid->colliders, at, grid_contact(grid, block));
  return true;
}

/* Gives storage to the keys from `first` on. These all return false for want of memory. */
static inline bool grid_make_blocks(sparse_grid* grid, int32_t first) {
  if (!mpm_buffer_grow(grid->memory, &grid->blocks,
                       (size_t)grid->keys.count * sizeof(grid_block))) {
    return false;
  }
  for (int32_t n = first; n < grid->keys.count; n++) {
    grid_block* block = memset(grid_nth_block(grid, n), 0, sizeof *block);
    block->contact = -1;
    const coordinates at = block_coordinates(hash_table_key(&grid->keys, n));
    if (colliders_near_block(&grid->colliders, &at) && !grid_add_contact(grid, &at, block)) {
      return false;
    }
  }
  return true;
}

/* Makes a block exist. */
static inline bool grid_touch(sparse_grid* grid, block_key key) {
  const int32_t first = grid->keys.count;
  return hash_table_find(&grid->keys, key) >= 0 ||
         (mpm_hash_table_add(&grid->keys, grid->memory, key) >= 0 && grid_make_blocks(grid, first));
}

static inline bool grid_add_mirror_blocks(sparse_grid* grid, const mpm_domain* domain) {
  const int32_t first = grid->keys.count;
  return mirror_add_blocks(domain, &grid->keys, grid->memory) && grid_make_blocks(grid, first);
}

/* The block of a stencil's node n, which exists, and the node's number there. Pointers to blocks
 * last until the next grid_touch. */
static inline grid_block* grid_find(const sparse_grid* grid, const mpm_site* site, int n,
                                    int* within) {
  *within = 0;
  FOR_AXES(a) {
    *within += ((site->node[a] + stencil_step(n, a)) & (BLOCK_SIDE - 1)) << (BLOCK_SHIFT * a);
  }
  return grid_nth_block(grid, *hash_table_slot(&grid->keys, stencil_key(grid, site, n)));
}

/* A particle in the tile that begins with its stencil's first node. */
static inline tile_position grid_contact_tile(const sparse_grid* grid, const mpm_site* site,
                                              const vector* offset, contact_tile* tile) {
  tile_position at = {.offset = *offset};
  FOR_AXES(a) {
    at.block.at[a] = (site->node[a] - 1) >> BLOCK_SHIFT;
    at.node.at[a] = site->node[a] - at.block.at[a] * BLOCK_SIDE;
  }
  tile->cache = NULL;
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int32_t n =
        hash_table_find(&grid->keys, stencil_key(grid, site, 0) + block_key_corner(corner));
    tile->blocks[corner] = n < 0 ? NULL : grid_contact(grid, grid_nth_block(grid, n));
  }
  return at;
}

#endif
