/* The search of an mpm_hash_table, which a device can also make: Fibonacci hashing and linear
 * probing. */
#ifndef MPM_SUPPORT_HASH_PROBE_H
#define MPM_SUPPORT_HASH_PROBE_H

#include "support/inline.h"

#include <stddef.h>
#include <stdint.h>

/* Which of 2^bits slots holds the key's number, or is the free one that would. The keys are by
 * number, `stride` bytes apart. */
MPM_INLINE uint64_t hash_probe(const int32_t* slots, int bits, const void* keys, size_t stride,
                               int64_t key) {
  uint64_t slot = (uint64_t)key * 0x9E3779B97F4A7C15U >> (64 - bits);
  while (slots[slot] >= 0 &&
         *(const int64_t*)((const char*)keys + (size_t)slots[slot] * stride) != key) {
    slot = (slot + 1) & (((uint64_t)1 << bits) - 1);
  }
  return slot;
}

#endif
