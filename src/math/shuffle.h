/* Moving numbers between the lanes of SIMD registers. */
#ifndef MPM_MATH_SHUFFLE_H
#define MPM_MATH_SHUFFLE_H

#include "math/real.h"

/* Cheap shuffles either stay within the 16-byte groups of a register, or move whole groups. */
#define GROUP_LANES (16 / MPM_SCALAR_BYTES)

/* Each pattern gives the source of lane i among the lanes of a and then b. */
#define SHUFFLE(a, b, pattern) __builtin_shufflevector(a, b, EACH_LANE(pattern))
#define EVEN_LANES(i) (2 * (i))
#define ODD_LANES(i) (2 * (i) + 1)
#define ZIP_LOW(i) ((i) % 2 * LANES + (i) / 2)
#define ZIP_HIGH(i) (ZIP_LOW(i) + LANES / 2)
#define GROUP_START(i) ((i) / GROUP_LANES * GROUP_LANES)
#define ZIP_GROUP_LOW(i) ((i) % 2 * LANES + GROUP_START(i) + (i) % GROUP_LANES / 2)
#define ZIP_GROUP_HIGH(i) (ZIP_GROUP_LOW(i) + GROUP_LANES / 2)
#define PAIRS_LOW(i) ((i) / 2 % 2 * LANES + GROUP_START(i) + (i) % 2)
#define PAIRS_HIGH(i) (PAIRS_LOW(i) + 2)
#define LOW_HALVES(i) ((i) + (i) / (LANES / 2) * (LANES / 2))
#define HIGH_HALVES(i) (LOW_HALVES(i) + LANES / 2)
#define SWAP_1(i) ((i) ^ 1)
#define SWAP_2(i) (((i) ^ 2) % LANES)
#define SWAP_4(i) (((i) ^ 4) % LANES)
#define SWAP_8(i) (((i) ^ 8) % LANES)

#if GROUP_LANES == 4
MPM_INLINE void transpose_within_groups(const real from[4], real to[4]) {
  const real low[2] = {SHUFFLE(from[0], from[1], ZIP_GROUP_LOW),
                       SHUFFLE(from[2], from[3], ZIP_GROUP_LOW)};
  const real high[2] = {SHUFFLE(from[0], from[1], ZIP_GROUP_HIGH),
                        SHUFFLE(from[2], from[3], ZIP_GROUP_HIGH)};
  to[0] = SHUFFLE(low[0], low[1], PAIRS_LOW);
  to[1] = SHUFFLE(low[0], low[1], PAIRS_HIGH);
  to[2] = SHUFFLE(high[0], high[1], PAIRS_LOW);
  to[3] = SHUFFLE(high[0], high[1], PAIRS_HIGH);
}
#endif

/* From LANES records of four numbers to one register for each of the four, and back. */
MPM_INLINE void lanes_deinterleave(const real records[4], real parts[4]) {
#if LANES == 8 && GROUP_LANES == 4
  const real paired[4] = {
      SHUFFLE(records[0], records[2], LOW_HALVES), SHUFFLE(records[0], records[2], HIGH_HALVES),
      SHUFFLE(records[1], records[3], LOW_HALVES), SHUFFLE(records[1], records[3], HIGH_HALVES)};
  transpose_within_groups(paired, parts);
#else
  const real even[2] = {SHUFFLE(records[0], records[1], EVEN_LANES),
                        SHUFFLE(records[2], records[3], EVEN_LANES)};
  const real odd[2] = {SHUFFLE(records[0], records[1], ODD_LANES),
                       SHUFFLE(records[2], records[3], ODD_LANES)};
  parts[0] = SHUFFLE(even[0], even[1], EVEN_LANES);
  parts[1] = SHUFFLE(odd[0], odd[1], EVEN_LANES);
  parts[2] = SHUFFLE(even[0], even[1], ODD_LANES);
  parts[3] = SHUFFLE(odd[0], odd[1], ODD_LANES);
#endif
}

MPM_INLINE void lanes_interleave(const real parts[4], real records[4]) {
#if LANES == 8 && GROUP_LANES == 4
  real paired[4];
  transpose_within_groups(parts, paired);
  records[0] = SHUFFLE(paired[0], paired[1], LOW_HALVES);
  records[1] = SHUFFLE(paired[2], paired[3], LOW_HALVES);
  records[2] = SHUFFLE(paired[0], paired[1], HIGH_HALVES);
  records[3] = SHUFFLE(paired[2], paired[3], HIGH_HALVES);
#else
  const real even[2] = {SHUFFLE(parts[0], parts[2], ZIP_LOW),
                        SHUFFLE(parts[0], parts[2], ZIP_HIGH)};
  const real odd[2] = {SHUFFLE(parts[1], parts[3], ZIP_LOW), SHUFFLE(parts[1], parts[3], ZIP_HIGH)};
  records[0] = SHUFFLE(even[0], odd[0], ZIP_LOW);
  records[1] = SHUFFLE(even[0], odd[0], ZIP_HIGH);
  records[2] = SHUFFLE(even[1], odd[1], ZIP_LOW);
  records[3] = SHUFFLE(even[1], odd[1], ZIP_HIGH);
#endif
}

MPM_INLINE scalar lanes_max(real v) {
  v = real_max(v, SHUFFLE(v, v, SWAP_1));
  v = real_max(v, SHUFFLE(v, v, SWAP_2));
  v = real_max(v, SHUFFLE(v, v, SWAP_4));
  return real_max(v, SHUFFLE(v, v, SWAP_8))[0];
}

MPM_INLINE scalar lanes_min(real v) {
  return -lanes_max(-v);
}

MPM_INLINE scalar lanes_sum(real v) {
  v += SHUFFLE(v, v, SWAP_1);
  v = LANES > 2 ? v + SHUFFLE(v, v, SWAP_2) : v;
  v = LANES > 4 ? v + SHUFFLE(v, v, SWAP_4) : v;
  v = LANES > 8 ? v + SHUFFLE(v, v, SWAP_8) : v;
  return v[0];
}

#endif
