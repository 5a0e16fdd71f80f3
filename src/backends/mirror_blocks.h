/* The blocks that mirror walls add to a grid on the host. */
#ifndef MPM_BACKENDS_MIRROR_BLOCKS_H
#define MPM_BACKENDS_MIRROR_BLOCKS_H

#include "model/domain.h"
#include "support/hash_table.h"

/* Adds each block that mirror_joins to one that is there. False for want of memory. */
static inline bool mirror_add_blocks(const mpm_domain* domain, mpm_hash_table* keys,
                                     mpm_memory* memory) {
  for (int32_t n = 0; n < keys->count; n++) {
    const block_key key = hash_table_key(keys, n);
    for (int side = 0; side < 2 * domain->dimension; side++) {
      const int axis = side / 2;
      const int step = side % 2 ? 1 : -1;
      if (mirror_joins(domain, axis, block_key_coordinate(key, axis), step) &&
          hash_table_find_or_add(keys, memory, key + step * block_key_corner(1 << axis)) < 0) {
        return false;
      }
    }
  }
  return true;
}

#endif
