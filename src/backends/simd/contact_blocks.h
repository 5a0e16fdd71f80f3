/* The contact blocks, as the SIMD passes see them. What is in them is contact.c's. */
#ifndef MPM_BACKENDS_SIMD_CONTACT_BLOCKS_H
#define MPM_BACKENDS_SIMD_CONTACT_BLOCKS_H

#include "backends/simd/plain_stand_ins.h"
#include "backends/simd/tile.h"

#define CONTACT_KERNELS MPM_OF_VARIANT(MPM_JOIN(mpm_contact, MPM_INSTRUCTIONS))
extern const mpm_contact_kernels CONTACT_KERNELS;

static inline void* contact_block_at(const mpm_contact_grid* contact, int64_t grid) {
  const int32_t slot = contact->slots[grid];
  return slot < 0 ? NULL : contact->blocks + (size_t)slot * CONTACT_KERNELS.block_bytes;
}

/* Returns whether the block's particles have CPIC state to use or to set. At the start of a
 * subframe all do.
 */
static bool find_contact(mpm_transfer kind, const mpm_pass* pass, int32_t block,
                         mpm_packet_contact* contact) {
  *contact = (mpm_packet_contact){.block = hash_table_key(&pass->layout->block_keys, block),
                                  .group = layout_block(pass->layout, block)->group,
                                  .lanes = LANES};
  bool lacking = false;
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int64_t grid = layout_block(pass->layout, block)->grid[corner];
    contact->last[corner] =
        kind == MPM_P2G ? NULL : contact_block_at(&pass->last_contact, grid_as_updated(pass, grid));
    contact->next[corner] = kind == MPM_G2P ? NULL : contact_block_at(&pass->contact, grid);
    lacking |= contact->last[corner] && pass->last_contact.lacking[grid_as_updated(pass, grid)];
    contact->any_last |= contact->last[corner] != NULL;
    contact->any_next |= contact->next[corner] != NULL;
  }
  contact->stood_in =
      contact->any_last && !lacking && CONTACT_KERNELS.stand_ins_serve(pass, contact);
  return kind == MPM_P2G || contact->any_last || contact->any_next;
}

/* A grid block's, or NULL if it has none. */
static inline const plain_stand_ins* plain_stand_ins_at(const mpm_contact_grid* contact,
                                                        int64_t grid) {
  const char* block = contact->count > 0 ? contact_block_at(contact, grid) : NULL;
  const plain_stand_ins* plain = block ? (const void*)(block + CONTACT_KERNELS.plain_offset) : NULL;
  return plain && plain->nodes ? plain : NULL;
}

#endif
