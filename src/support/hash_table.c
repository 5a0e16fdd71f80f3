#include "support/hash_table.h"

#include <string.h>

enum { MIN_SLOT_BITS = 6, SLOTS_PER_BLOCK = 4 };

static void empty_slots(mpm_hash_table* table) {
  memset(table->slots.data, 0xff, sizeof(int32_t) << table->slot_bits);
}

static bool double_slots(mpm_hash_table* table, mpm_memory* memory) {
  const int bits = table->slot_bits > 0 ? table->slot_bits + 1 : MIN_SLOT_BITS;
  mpm_buffer slots = {0};
  if (!mpm_buffer_allocate(memory, &slots, sizeof(int32_t) << bits)) {
    return false;
  }
  mpm_buffer_free(memory, &table->slots);
  table->slots = slots;
  table->slot_bits = bits;
  empty_slots(table);
  for (int32_t number = 0; number < table->count; number++) {
    *hash_table_slot(table, hash_table_key(table, number)) = number;
  }
  return true;
}

int32_t mpm_hash_table_add(mpm_hash_table* table, mpm_memory* memory, block_key key) {
  const size_t count = (size_t)table->count + 1;
  const bool crowded = count * SLOTS_PER_BLOCK > (size_t)1 << table->slot_bits;
  if (count > INT32_MAX || !mpm_buffer_grow(memory, &table->keys, count * sizeof key) ||
      (crowded && !double_slots(table, memory))) {
    return -1;
  }
  ((block_key*)table->keys.data)[table->count] = key;
  *hash_table_slot(table, key) = table->count;
  return table->count++;
}

void mpm_hash_table_clear(mpm_hash_table* table) {
  if (table->count > 0) {
    empty_slots(table);
  }
  table->count = 0;
}

void mpm_hash_table_free(mpm_hash_table* table, mpm_memory* memory) {
  mpm_buffer_free(memory, &table->keys);
  mpm_buffer_free(memory, &table->slots);
  *table = (mpm_hash_table){0};
}
