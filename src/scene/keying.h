/* Making the 64-bit keys by which a scene and a run are known. Checkpoints on disk are filed under
 * them, so they must be the same on every machine and in every release.
 *
 * No struct is hashed whole. Each setting goes in under its name, and not at all if it is zero, so
 * a later one that is zero when unused changes no key. */
#ifndef MPM_SCENE_KEYING_H
#define MPM_SCENE_KEYING_H

#include "math/random.h"

#include <stdbool.h>
#include <string.h>

static inline uint64_t key_with(uint64_t key, uint64_t word) {
  return random_mix(random_mix(key + 0x9e3779b97f4a7c15U) ^ word);
}

/* Of 8-byte numbers that stand in an array from index `first`. The parts of an array add up. */
static inline uint64_t key_sum(const void* numbers, int64_t first, int64_t count) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < count; i++) {
    uint64_t word = 0;
    memcpy(&word, (const char*)numbers + (size_t)i * sizeof word, sizeof word);
    sum += key_with((uint64_t)(first + i), word);
  }
  return sum;
}

static inline uint64_t key_with_name(uint64_t key, const char* name) {
  for (; *name; name++) {
    key = key_with(key, (unsigned char)*name);
  }
  return key_with(key, 0);
}

static inline uint64_t key_with_whole(uint64_t key, const char* name, uint64_t value) {
  return value == 0 ? key : key_with(key_with_name(key, name), value);
}

static inline uint64_t key_with_number(uint64_t key, const char* name, double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return key_with_whole(key, name, bits);
}

static inline uint64_t key_with_vector(uint64_t key, const char* name, const double values[3]) {
  const bool zero = values[0] == 0 && values[1] == 0 && values[2] == 0;
  return zero ? key : key_with(key_with_name(key, name), key_sum(values, 0, 3));
}

#endif
