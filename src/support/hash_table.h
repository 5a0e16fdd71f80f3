/* Numbers the blocks that exist, in the order that they are first named. All zero is empty. */
#ifndef MPM_SUPPORT_HASH_TABLE_H
#define MPM_SUPPORT_HASH_TABLE_H

#include "model/block_key.h"
#include "support/memory.h"

typedef struct {
  mpm_buffer keys;  /* block_key, by number */
  mpm_buffer slots; /* int32_t: an open-addressed hash table of numbers, -1 where free */
  int slot_bits;
  int32_t count;
} mpm_hash_table;

/* About what a block costs in a table. */
enum { HASH_TABLE_BYTES = 32 };

static inline block_key hash_table_key(const mpm_hash_table* table, int64_t number) {
  return ((const block_key*)table->keys.data)[number];
}

/* The slot that holds the key, or the free one that would. */
static inline int32_t* hash_table_slot(const mpm_hash_table* table, block_key key) {
  int32_t* slots = table->slots.data;
  const uint64_t wrap = ((uint64_t)1 << table->slot_bits) - 1;
  uint64_t slot = block_key_slot(key, table->slot_bits);
  while (slots[slot] >= 0 && hash_table_key(table, slots[slot]) != key) {
    slot = (slot + 1) & wrap;
  }
  return &slots[slot];
}

/* The block's number, or -1. */
static inline int32_t hash_table_find(const mpm_hash_table* table, block_key key) {
  return table->count > 0 ? *hash_table_slot(table, key) : -1;
}

/* Numbers a block that is not in the table, or returns -1 for want of memory. */
int32_t mpm_hash_table_add(mpm_hash_table* table, mpm_memory* memory, block_key key);

static inline int32_t hash_table_find_or_add(mpm_hash_table* table, mpm_memory* memory,
                                             block_key key) {
  const int32_t number = hash_table_find(table, key);
  return number >= 0 ? number : mpm_hash_table_add(table, memory, key);
}

void mpm_hash_table_clear(mpm_hash_table* table);
void mpm_hash_table_free(mpm_hash_table* table, mpm_memory* memory);

#endif
