#include "geometry/table.h"

#include <string.h>

uint64_t mpm_key_hash(const int32_t key[3], uint64_t seed) {
  const uint64_t golden = 0x9e3779b97f4a7c15U; /* 2^64 over the golden ratio */
  uint64_t bits = seed * golden;
  for (int a = 0; a < 3; a++) {
    bits = ((bits ^ bits >> 29) + (uint32_t)key[a] + 1) * golden;
  }
  bits = (bits ^ bits >> 32) * golden;
  return bits ^ bits >> 32;
}

mpm_table mpm_table_make(mpm_scratch* scratch, int64_t max_keys) {
  int64_t slots = 4;
  while (2 * slots < 3 * max_keys) {
    slots *= 2;
  }
  mpm_table table = {.mask = (uint64_t)slots - 1};
  table.keys = mpm_scratch_take(scratch, max_keys, sizeof *table.keys);
  table.slots = mpm_scratch_take(scratch, slots, sizeof *table.slots);
  return table;
}

static int32_t* slot_of(const mpm_table* table, const int32_t key[3]) {
  uint64_t at = mpm_key_hash(key, 0) & table->mask;
  while (table->slots[at] &&
         memcmp(table->keys[table->slots[at] - 1], key, sizeof *table->keys) != 0) {
    at = (at + 1) & table->mask;
  }
  return &table->slots[at];
}

int32_t mpm_table_find(const mpm_table* table, const int32_t key[3]) {
  return *slot_of(table, key) - 1;
}

int32_t mpm_table_add(mpm_table* table, const int32_t key[3]) {
  int32_t* slot = slot_of(table, key);
  if (!*slot) {
    memcpy(table->keys[table->count], key, sizeof *table->keys);
    *slot = ++table->count;
  }
  return *slot - 1;
}
