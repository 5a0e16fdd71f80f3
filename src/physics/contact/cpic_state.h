/* What a particle remembers of the colliders from a scatter to the gather after it. */
#ifndef MPM_PHYSICS_CONTACT_CPIC_STATE_H
#define MPM_PHYSICS_CONTACT_CPIC_STATE_H

#include "math/tensor.h"
#include "model/collider.h"

#include <string.h>

/* Bits are kept as the first four bytes of a number, which is only ever copied. */
MPM_INLINE uint32_t cpic_bits(scalar number) {
  uint32_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

MPM_INLINE scalar cpic_number(uint32_t bits) {
  scalar number = 0;
  memcpy(&number, &bits, sizeof bits);
  return number;
}

/* Past the stencil's bits in `behind`: whether it meets colliders at the nodes of a held grid. */
#define CPIC_HELD (1U << 27)
/* Whether the nearest surface can pull. */
#define CPIC_HOLDS (1U << 28)
/* And whether it is in a corner. Its normal is then as corner.h says. */
#define CPIC_CORNERED (1U << 29)
/* Or in a slot, so that some of its split nodes are the other side's. */
#define CPIC_IN_SLOT (1U << 30)
/* Whether it is held and a liquid, whose boundary layer is another. */
#define CPIC_LIQUID (1U << 31)

#ifndef MPM_SIMD
typedef struct {
  uint32_t incompatible; /* a bit for each node of the stencil that it takes a split node for */
  uint32_t behind;       /* which split node */
  scalar distance;       /* from the nearest surface */
  vector normal;
  scalar retraction;    /* the part of its contact that an edge takes away */
  uint32_t retracted;   /* the nodes that the edge frees. Only a remap has these. */
  scalar surface_speed; /* along the normal, if layer_limit needs it */
  bool jammed;          /* only in a remap */
} cpic_state;

MPM_INLINE cpic_state cpic_none(void) {
  const cpic_state none = {0, 0, S(COLLIDER_FAR), vector_splat(0), 0, 0, 0, false};
  return none;
}

MPM_INLINE bool cpic_is_near(const cpic_state* cpic) {
  return cpic->distance < S(COLLIDER_FAR);
}

MPM_INLINE cpic_state cpic_load(const scalar* first, int64_t stride) {
  cpic_state cpic = cpic_none();
  cpic.distance = first[CPIC_DISTANCE * stride];
  if (cpic_is_near(&cpic)) {
    cpic.incompatible = cpic_bits(first[CPIC_INCOMPATIBLE * stride]);
    cpic.behind = cpic_bits(first[CPIC_SIDES * stride]);
    cpic.surface_speed = first[CPIC_SURFACE_SPEED * stride];
    cpic.retraction = first[CPIC_RETRACTION * stride];
    FOR_AXES(a) {
      cpic.normal.at[a] = first[(CPIC_NORMAL + a) * stride];
    }
  }
  return cpic;
}

MPM_INLINE void cpic_store(scalar* first, int64_t stride, const cpic_state* cpic) {
  first[CPIC_INCOMPATIBLE * stride] = cpic_number(cpic->incompatible);
  first[CPIC_SIDES * stride] = cpic_number(cpic->behind);
  first[CPIC_DISTANCE * stride] = cpic->distance;
  first[CPIC_SURFACE_SPEED * stride] = cpic->surface_speed;
  first[CPIC_RETRACTION * stride] = cpic->retraction;
  FOR_AXES(a) {
    first[(CPIC_NORMAL + a) * stride] = cpic->normal.at[a];
  }
}
#endif

#endif
