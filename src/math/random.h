/* Random numbers that can be had in any order: SplitMix64 (Steele, Lea and Flood 2014). */
#ifndef MPM_MATH_RANDOM_H
#define MPM_MATH_RANDOM_H

#include <stdint.h>

static inline uint64_t random_mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

/* The nth of a seed's numbers in [0, 1). */
static inline double random_uniform(uint64_t seed, int64_t n) {
  return (double)(random_mix(random_mix(seed) + (uint64_t)(n + 1) * 0x9e3779b97f4a7c15U) >> 11) *
         0x1p-53;
}

#endif
