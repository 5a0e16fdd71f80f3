/* A particle's weights on its split nodes, and where those are. Not for SIMD.
 *
 * The host finds them for the whole stencil at once, a register of nodes at a time. A device has no
 * room for such a table, and finds each as it is asked for. */
#ifndef MPM_PHYSICS_CONTACT_SPLIT_STENCIL_H
#define MPM_PHYSICS_CONTACT_SPLIT_STENCIL_H

#include "physics/contact/cpic.h"

#ifdef MPM_DEVICE_CODE
typedef struct {
  const contact_tile* nearby;
  const tile_position* at;
  uint32_t behind;
} split_stencil;

MPM_INLINE void split_stencil_find(const contact_tile* nearby, const tile_position* at,
                                   const cpic_state* cpic, split_stencil* stencil) {
  stencil->nearby = nearby;
  stencil->at = at;
  stencil->behind = cpic->behind;
}

MPM_INLINE scalar split_stencil_weight(const split_stencil* stencil, int n) {
  return stencil_weight_at(&stencil->at->offset, n);
}

MPM_INLINE contact_block* split_stencil_block(const split_stencil* stencil, int n, size_t* number) {
  int within = 0;
  contact_block* block = stencil->nearby->blocks[contact_corner(stencil->at, n, &within)];
  *number = 2 * within + (stencil->behind >> n & 1);
  return block;
}
#else
typedef struct {
  const contact_tile* nearby;
  scalar weights[PADDED_STENCIL];
  uint32_t corners[PADDED_STENCIL];
  uint32_t numbers[PADDED_STENCIL]; /* twice the node's in its block, and its side */
} split_stencil;

MPM_INLINE void split_stencil_find(const contact_tile* nearby, const tile_position* at,
                                   const cpic_state* cpic, split_stencil* stencil) {
  stencil_table table;
  stencil_table_make(&table);
  const vector offset = at->offset;
  const coordinates middle = at->node;
  const uint32_t behind = cpic->behind;
  stencil->nearby = nearby;
  for (int n = 0; n < PADDED_STENCIL; n++) {
    scalar weight = 1;
    uint32_t corner = 0;
    uint32_t number = (behind & table.bits[n]) != 0;
    FOR_AXES(a) {
      const uint32_t index = (uint32_t)(middle.at[a] + (int32_t)table.steps[a][n]);
      weight *= weight_at_step(offset.at[a], table.steps[a][n]);
      corner += index >> BLOCK_SHIFT << a;
      number += index % BLOCK_SIDE << (a * BLOCK_SHIFT + 1);
    }
    stencil->weights[n] = weight;
    stencil->corners[n] = corner;
    stencil->numbers[n] = number;
  }
}

MPM_INLINE scalar split_stencil_weight(const split_stencil* stencil, int n) {
  return stencil->weights[n];
}

MPM_INLINE contact_block* split_stencil_block(const split_stencil* stencil, int n, size_t* number) {
  *number = stencil->numbers[n];
  return stencil->nearby->blocks[stencil->corners[n]];
}

MPM_INLINE void split_stencil_mark(const split_stencil* stencil, int n) {
  stencil->nearby->blocks[stencil->corners[n]]->scattered |= (uint64_t)1 << stencil->numbers[n] / 2;
}
#endif

MPM_INLINE split_node* split_stencil_sums(const split_stencil* stencil, int n) {
  size_t number = 0;
  contact_block* block = split_stencil_block(stencil, n, &number);
  return (split_node*)block->split_nodes + number;
}

MPM_INLINE const split_node_state* split_stencil_state(const split_stencil* stencil, int n) {
  size_t number = 0;
  const contact_block* block = split_stencil_block(stencil, n, &number);
  return (const split_node_state*)block->states + number;
}

#endif
