#include "support/hash_table.h"

#include <string.h>

enum { MIN_SLOT_BITS = 6, SLOTS_PER_KEY = 4 };

static void empty_slots(mpm_hash_table* table) {
  memset(table->slots.data, 0xff, sizeof(int32_t) << table->slot_bits);
}

static bool make_slots(mpm_hash_table* table, mpm_memory* memory, int64_t min_slots) {
  int bits = MIN_SLOT_BITS;
  while ((int64_t)1 << bits < min_slots) {
    bits++;
  }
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

/* Such tables are large and short-lived, so they are kept fuller. */
bool mpm_hash_table_reserve(mpm_hash_table* table, mpm_memory* memory, int64_t capacity) {
  const bool done = mpm_buffer_grow(memory, &table->keys, (size_t)capacity * sizeof(int64_t)) &&
                    make_slots(table, memory, capacity + capacity / 2 + 1);
  table->capacity = done ? capacity : table->capacity;
  return done;
}

int32_t mpm_hash_table_add(mpm_hash_table* table, mpm_memory* memory, int64_t key) {
  const int64_t count = (int64_t)table->count + 1;
  if (count > INT32_MAX || !mpm_buffer_grow(memory, &table->keys, (size_t)count * sizeof key)) {
    return -1;
  }
  if (count > table->capacity) {
    if (!make_slots(table, memory, SLOTS_PER_KEY * count)) {
      return -1;
    }
    table->capacity = ((int64_t)1 << table->slot_bits) / SLOTS_PER_KEY;
  }
  ((int64_t*)table->keys.data)[table->count] = key;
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
