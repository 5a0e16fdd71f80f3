/* What a particle remembers of the colliders from a scatter to the gather after it. */
#ifndef MPM_PHYSICS_CONTACT_CPIC_STATE_H
#define MPM_PHYSICS_CONTACT_CPIC_STATE_H

#include "model/collider.h"
#include "math/tensor.h"

#include <string.h>

/* Bits are kept as the first four bytes of a number, which is only ever copied. */
MPM_INLINE uint32_t marks_bits(scalar number) {
  uint32_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

MPM_INLINE scalar marks_number(uint32_t bits) {
  scalar number = 0;
  memcpy(&number, &bits, sizeof bits);
  return number;
}

#ifndef MPM_SIMD
typedef struct {
  uint32_t parted; /* a bit for each node of the stencil that it takes a ghost for */
  uint32_t behind; /* which ghost */
  scalar distance; /* from the nearest surface */
  vector normal;
} contact_marks;

MPM_INLINE contact_marks contact_marks_none(void) {
  const contact_marks none = {0, 0, S(COLLIDER_FAR), vector_splat(0)};
  return none;
}

MPM_INLINE bool contact_marks_any(const contact_marks* marks) {
  return marks->distance < S(COLLIDER_FAR);
}

MPM_INLINE contact_marks contact_marks_load(const scalar* first, int64_t stride) {
  contact_marks marks = contact_marks_none();
  marks.distance = first[MARK_DISTANCE * stride];
  if (contact_marks_any(&marks)) {
    marks.parted = marks_bits(first[MARK_PARTED * stride]);
    marks.behind = marks_bits(first[MARK_BEHIND * stride]);
    FOR_AXES(a) {
      marks.normal.at[a] = first[(MARK_NORMAL + a) * stride];
    }
  }
  return marks;
}

MPM_INLINE void contact_marks_store(scalar* first, int64_t stride, const contact_marks* marks) {
  first[MARK_PARTED * stride] = marks_number(marks->parted);
  first[MARK_BEHIND * stride] = marks_number(marks->behind);
  first[MARK_DISTANCE * stride] = marks->distance;
  FOR_AXES(a) {
    first[(MARK_NORMAL + a) * stride] = marks->normal.at[a];
  }
}
#endif

#endif
