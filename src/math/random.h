/* Random numbers that can be had in any order: SplitMix64 (Steele, Lea and Flood 2014). */
#ifndef MPM_MATH_RANDOM_H
#define MPM_MATH_RANDOM_H

#include <stdint.h>

static inline uint64_t random_mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

/* A seed's 64 bits for a point of a lattice. */
static inline uint64_t random_bits_at(uint64_t seed, const int32_t index[3]) {
  const uint64_t golden = 0x9e3779b97f4a7c15U; /* 2^64 over the golden ratio */
  uint64_t bits = seed * golden;
  for (int a = 0; a < 3; a++) {
    bits = ((bits ^ bits >> 29) + (uint32_t)index[a] + 1) * golden;
  }
  bits = (bits ^ bits >> 32) * golden;
  return bits ^ bits >> 32;
}

/* The nth of a seed's numbers in [0, 1). */
static inline double random_uniform(uint64_t seed, int64_t n) {
  return (double)(random_mix(random_mix(seed) + (uint64_t)(n + 1) * 0x9e3779b97f4a7c15U) >> 11) *
         0x1p-53;
}

#endif
