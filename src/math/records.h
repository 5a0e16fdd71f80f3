/* Records of four numbers, such as a node's, in SIMD registers.
 *
 * Four registers hold a record for each lane in one of two ways: as parts, a register for each of
 * the four numbers, or as records that lie whole in memory, in whatever order is cheapest. */
#ifndef MPM_MATH_RECORDS_H
#define MPM_MATH_RECORDS_H

#include "math/shuffle.h"

enum {
  RECORD_NUMBERS = 4,
  /* One of these is 1. */
  RECORDS_PER_REAL = (LANES + RECORD_NUMBERS - 1) / RECORD_NUMBERS,
  REALS_PER_RECORD = (RECORD_NUMBERS + LANES - 1) / LANES
};

typedef struct {
  real at[RECORD_NUMBERS];
} records;

/* The lane whose record is the nth. */
MPM_INLINE int record_lane(int n) {
  return GROUP_LANES == RECORD_NUMBERS
             ? n % RECORDS_PER_REAL * RECORD_NUMBERS + n / RECORDS_PER_REAL
             : n;
}

MPM_INLINE const scalar* record_of_lane(const records* all, unsigned lane) {
  const size_t n = GROUP_LANES == RECORD_NUMBERS
                       ? lane % RECORD_NUMBERS * RECORDS_PER_REAL + lane / RECORD_NUMBERS
                       : lane;
  return (const scalar*)all + n * RECORD_NUMBERS;
}

MPM_INLINE records records_from_parts(const real parts[RECORD_NUMBERS]) {
  records all;
#if GROUP_LANES == 4
  transpose_within_groups(parts, all.at);
#else
  lanes_interleave(parts, all.at);
#endif
  return all;
}

MPM_INLINE void records_to_parts(const records* all, real parts[RECORD_NUMBERS]) {
#if GROUP_LANES == 4
  transpose_within_groups(all->at, parts);
#else
  lanes_deinterleave(all->at, parts);
#endif
}

/* Each lane's number, four times over. */
MPM_INLINE records records_from_number(real number) {
  const real parts[RECORD_NUMBERS] = {number, number, number, number};
  return records_from_parts(parts);
}

/* Record j of register i changes places with record i of register j. */
MPM_INLINE void records_transpose(real v[RECORDS_PER_REAL]) {
#define RECORD_START(i) ((i) / RECORD_NUMBERS * RECORD_NUMBERS)
#define EVEN_RECORDS(i) (RECORD_START(i) + (i))
#define ODD_RECORDS(i) (EVEN_RECORDS(i) + RECORD_NUMBERS)
#if LANES == 16
  const real even[2] = {SHUFFLE(v[0], v[1], EVEN_RECORDS), SHUFFLE(v[2], v[3], EVEN_RECORDS)};
  const real odd[2] = {SHUFFLE(v[0], v[1], ODD_RECORDS), SHUFFLE(v[2], v[3], ODD_RECORDS)};
  v[0] = SHUFFLE(even[0], even[1], EVEN_RECORDS);
  v[1] = SHUFFLE(odd[0], odd[1], EVEN_RECORDS);
  v[2] = SHUFFLE(even[0], even[1], ODD_RECORDS);
  v[3] = SHUFFLE(odd[0], odd[1], ODD_RECORDS);
#elif LANES == 8
  const real even = SHUFFLE(v[0], v[1], EVEN_RECORDS);
  v[1] = SHUFFLE(v[0], v[1], ODD_RECORDS);
  v[0] = even;
#else
  (void)v;
#endif
}

/* The rth register of the record repeated: a b c d a b c d ... */
MPM_INLINE real record_repeated(const scalar* record, int r) {
#if LANES == 16
  (void)r;
  return _mm512_broadcast_f32x4(_mm_load_ps(record));
#elif LANES == 8 && MPM_SCALAR_BYTES == 8
  (void)r;
  return _mm512_broadcast_f64x4(_mm256_load_pd(record));
#elif LANES == 8
  (void)r;
  return _mm256_broadcast_ps((const __m128*)record);
#else
  return ((const real*)record)[r % REALS_PER_RECORD];
#endif
}

/* The rth register of the record stretched: a a a a b b b b ... */
MPM_INLINE real record_stretched(const scalar* record, int r) {
#if LANES >= 8
#define STRETCH_FIRST(i) (RECORD_START(i) + (i) / RECORD_NUMBERS)
#define STRETCH_SECOND(i) (STRETCH_FIRST(i) + 2)
  const real all = record_repeated(record, 0);
  return r == 0 ? SHUFFLE(all, all, STRETCH_FIRST) : SHUFFLE(all, all, STRETCH_SECOND);
#else
  return real_splat(record[r / REALS_PER_RECORD]);
#endif
}

/* The sum of a register's records, in each of them. */
MPM_INLINE real records_sum(real v) {
  v = LANES > 4 ? v + SHUFFLE(v, v, SWAP_4) : v;
  return LANES > 8 ? v + SHUFFLE(v, v, SWAP_8) : v;
}

/* The second half of one register, and the first half of the next. */
MPM_INLINE real lanes_between(real first, real next) {
#define HALF_ON(i) ((i) + LANES / 2)
  return SHUFFLE(first, next, HALF_ON);
}

#endif
