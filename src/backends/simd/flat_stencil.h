/* A short way to what cpic_classify_nodes finds in a hold. Not for SIMD.
 *
 * Where a stencil meets one surface that is nearly flat, all the particles on one side take the
 * same split nodes: those in its skin, and those beyond it. That is found once for as long as the
 * colliders stand still, with how far a particle's plane may be from the middle node's. */
#ifndef MPM_BACKENDS_SIMD_FLAT_STENCIL_H
#define MPM_BACKENDS_SIMD_FLAT_STENCIL_H

#include "physics/contact/cpic.h"

#include <stdatomic.h>

/* A node's normal is within this cosine of the middle one's, and a particle's within this length of
 * that. So the two are within 60 degrees, and make no corner. */
#define FLAT_COSINE 0.66
#define FLAT_TILT 0.15
/* In cells: the furthest that a particle is from a node of its stencil, and the unit of slack. */
#define STENCIL_REACH 2.6
#define SLACK_UNIT (1.0 / 512)

typedef struct {
  uint64_t incompatible : 27, behind : 27;
  /* How much higher than the middle node's plane a particle's may put the nodes beyond the surface.
   */
  uint64_t slack : 8;
  uint64_t known : 1, liquid : 1;
} flat_stencil;

/* By middle node, and by whether the particle is beyond the surface from that. All zero is none
 * known. Two threads may find the same one at once. */
typedef struct {
  _Atomic uint64_t at[BLOCK_NODES][2];
} flat_stencils;

/* `plane` is the middle node's, as it faces the particles of its region. */
MPM_OUT_OF_LINE flat_stencil flat_stencil_of(const stencil_sdf* stencil, const sdf_value* plane,
                                             bool liquid) {
  stencil_table table;
  stencil_table_make(&table);
  uint32_t incompatible = 0;
  uint32_t behind = 0;
  int32_t slack = UINT8_MAX;
  for (int n = 0; n < PADDED_STENCIL; n++) {
    vector normal;
    vector step;
    FOR_AXES(a) {
      normal.at[a] = stencil->normals[a][n];
      step.at[a] = table.steps[a][n];
    }
    const scalar agreement = vector_dot(&plane->normal, &normal);
    const bool near = stencil->distances[n] < S(COLLIDER_BAND);
    const bool in_skin = stencil->distances[n] < contact_skin(deepest_skin(liquid), &normal);
    const bool beside = (stencil->regions[n] == plane->region) & (agreement > S(FLAT_COSINE));
    const bool beyond =
        (stencil->regions[n] == (plane->region ^ 1)) & (agreement < S(-FLAT_COSINE));
    incompatible |= table.bits[n] * (in_skin | beyond);
    behind |= table.bits[n] * beyond;
    /* One in the skin is taken anyway, but must not look like the far side of a slot. */
    const scalar room = S(in_skin) * S(LIQUID_CONTACT_SKIN) - plane_height(plane, &step);
    const int32_t own = beyond ? (int32_t)(room * S(1 / SLACK_UNIT)) - 1 : UINT8_MAX;
    const int32_t allowed = near & !beside & !beyond ? 0 : own;
    slack = allowed < slack ? allowed : slack;
  }
  return (flat_stencil){incompatible, behind, slack > 0 ? (uint32_t)slack : 0, true, liquid};
}

/* Returns false if the particle must go the long way. `kept` and `sdf` are of the block that has
 * its middle node, n. */
MPM_INLINE bool flat_stencil_classify(flat_stencils* kept, const sdf_value* sdf, int n, bool liquid,
                                      const contact_tile* nearby, const tile_position* at,
                                      const sdf_value* own, cpic_state* cpic) {
  const int32_t beyond = own->region ^ sdf[n].region;
  if (beyond > 1) {
    return false;
  }
  const scalar sign = S(1 - 2 * beyond);
  sdf_value plane = {vector_splat(0), sign * sdf[n].distance, own->region};
  vector tilt;
  FOR_AXES(a) {
    plane.normal.at[a] = sign * sdf[n].normal.at[a];
    tilt.at[a] = own->normal.at[a] - plane.normal.at[a];
  }
  const scalar tilted = real_sqrt(vector_dot(&tilt, &tilt));
  if (!(tilted < S(FLAT_TILT))) {
    return false;
  }
  union {
    uint64_t word;
    flat_stencil flat;
  } found = {atomic_load_explicit(&kept->at[n][beyond], memory_order_relaxed)};
  if (!found.flat.known || found.flat.liquid != liquid) {
    stencil_sdf room;
    found.flat = flat_stencil_of(stencil_sdf_of(nearby, at, &room), &plane, liquid);
    atomic_store_explicit(&kept->at[n][beyond], found.word, memory_order_relaxed);
  }
  cpic->incompatible = found.flat.incompatible;
  cpic->behind = found.flat.behind;
  const scalar higher =
      real_max(own->distance - plane_height(&plane, &at->offset), 0) + S(STENCIL_REACH) * tilted;
  return higher < S(found.flat.slack) * S(SLACK_UNIT);
}

#endif
