/* How the lanes of a work-group share out work, and find their order among those that are alike. */
#ifndef MPM_BACKENDS_GPU_KERNELS_GROUP_H
#define MPM_BACKENDS_GPU_KERNELS_GROUP_H

#include "backends/gpu/kernels/primitives.h"

enum { LANE_WORDS = LANES / 32 };

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
/* These share out 0 to count - 1 among the lanes of a launch, and among those of a group. */
#define FOR_ITEMS(i, count)                                                                        \
  for (int64_t i = (int64_t)gpu_group() * LANES + gpu_lane(); (i) < (count);                       \
       (i) += (int64_t)gpu_groups() * LANES)
#define FOR_SHARED(i, count) for (int i = gpu_lane(); (i) < (count); (i) += LANES)
#define FOR_WORDS(word, count)                                                                     \
  MPM_UNROLL                                                                                       \
  for (int word = 0; (word) < (count); (word)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where the nth of so many equal parts of `count` items begins. */
GPU_FUNCTION int64_t part_start(int32_t count, int32_t parts, int32_t n) {
  const int64_t start = (int64_t)(count / parts + 1) * n;
  return start < count ? start : count;
}

/* A set of small numbers, in the group's memory. */
GPU_FUNCTION void set_add(uint32_t* set, int member) {
  gpu_atomic_or(&set[member >> 5], 1U << (member & 31));
}

/* The bits of a word that stand for numbers under `limit`. */
GPU_FUNCTION uint32_t bits_under(int limit, int word) {
  return limit >> 5 == word ? (1U << (limit & 31)) - 1 : (limit >> 5 > word ? ~0U : 0);
}

GPU_FUNCTION int set_count_under(const uint32_t* set, int words, int limit) {
  int count = 0;
  FOR_WORDS(word, words) {
    count += gpu_count_bits(set[word] & bits_under(limit, word));
  }
  return count;
}

typedef struct __attribute__((aligned(4 * LANE_WORDS))) {
  uint32_t words[LANE_WORDS];
} lane_set;

GPU_FUNCTION void lanes_clear(lane_set* lanes) {
  const lane_set none = {{0}};
  *lanes = none;
}

/* The first lane after this one, or -1. */
GPU_FUNCTION int lanes_next(const lane_set* lanes) {
  int next = -1;
  FOR_WORDS(word, LANE_WORDS) {
    const uint32_t later = lanes->words[word] & ~bits_under(gpu_lane() + 1, word);
    next = next < 0 && later ? 32 * word + lowest_bit(later) : next;
  }
  return next;
}

/* Gives out consecutive places for each of some labels, as a stable counting sort does. */
typedef struct {
  lane_set asking[DIGITS];
  int32_t next[DIGITS];
} dispenser;

GPU_FUNCTION void dispenser_begin(dispenser* d, int label, int32_t first) {
  lanes_clear(&d->asking[label]);
  d->next[label] = first;
}

/* Every lane calls it, with a label of -1 if it wants no place. */
GPU_FUNCTION int32_t dispense(dispenser* d, int label) {
  gpu_barrier();
  if (label >= 0) {
    set_add(d->asking[label].words, gpu_lane());
  }
  gpu_barrier();
  int32_t place = 0;
  bool last = false;
  if (label >= 0) {
    place = d->next[label] + set_count_under(d->asking[label].words, LANE_WORDS, gpu_lane());
    last = lanes_next(&d->asking[label]) < 0;
  }
  gpu_barrier();
  if (last) {
    dispenser_begin(d, label, place + 1);
  }
  return place;
}

#endif
