/* Numbers 64-bit keys from 0, in the order that they are added. All zero is an empty table. */
#ifndef MPM_SUPPORT_HASH_TABLE_H
#define MPM_SUPPORT_HASH_TABLE_H

#include "support/hash_probe.h"
#include "support/memory.h"

typedef struct {
  mpm_buffer keys;  /* int64_t, by number */
  mpm_buffer slots; /* int32_t: numbers, or -1 where free */
  int slot_bits;
  int32_t count;
  int64_t capacity; /* the keys that it takes before the slots grow */
} mpm_hash_table;

/* About what a key costs in a table that grows. */
enum { HASH_TABLE_BYTES = 32 };

static inline int64_t key_of_pair(int32_t first, int32_t second) {
  return (int64_t)first << 32 | (uint32_t)second;
}

static inline int64_t hash_table_key(const mpm_hash_table* table, int64_t number) {
  return ((const int64_t*)table->keys.data)[number];
}

static inline int32_t* hash_table_slot(const mpm_hash_table* table, int64_t key) {
  int32_t* slots = table->slots.data;
  return &slots[hash_probe(slots, table->slot_bits, table->keys.data, sizeof key, key)];
}

/* The key's number, or -1. */
static inline int32_t hash_table_find(const mpm_hash_table* table, int64_t key) {
  return table->count > 0 ? *hash_table_slot(table, key) : -1;
}

/* After this, adding up to `capacity` keys in all takes no memory. */
bool mpm_hash_table_reserve(mpm_hash_table* table, mpm_memory* memory, int64_t capacity);

/* Numbers a key that is not in the table, or returns -1 for want of memory. */
int32_t mpm_hash_table_add(mpm_hash_table* table, mpm_memory* memory, int64_t key);

static inline int32_t hash_table_find_or_add(mpm_hash_table* table, mpm_memory* memory,
                                             int64_t key) {
  const int32_t number = hash_table_find(table, key);
  return number >= 0 ? number : mpm_hash_table_add(table, memory, key);
}

void mpm_hash_table_clear(mpm_hash_table* table);
void mpm_hash_table_free(mpm_hash_table* table, mpm_memory* memory);

#endif
