/* The grips and the loads, and the material that each took from its region at time 0.
 *
 * A particle of that material carries the number of its seed, which its halves keep if it splits.
 * All else is here, for a unit of volume at rest, and every rank has all of it. */
#ifndef MPM_MODEL_REGIONS_H
#define MPM_MODEL_REGIONS_H

#include "model/particles.h"
#include "support/hash_table.h"
#include "support/list.h"

enum { MPM_MAX_REGIONS = MPM_MAX_COLLIDERS + MPM_MAX_LOADS };

/* A grip or a load. */
typedef struct {
  /* A grip's, in cells from the lower corner. A load's factor is its displacement along x. */
  mpm_collider motion;
  bool held[3];
  double radius; /* of a grip's material from its pivot, in the user's units */
  double pressure, force[3];
  double top_factor;
  bool has_body[MPM_MAX_BODIES];
  /* If a load's faces on a deformable body, and on those bonded to it, are a closed surface: 1 more
   * than the number of the first of those. Or else 0. */
  int16_t closed_surfaces[MPM_MAX_BODIES];
} mpm_region;

/* A turn about an axis moves a point along the other two. */
static inline bool grip_holds_turn(const mpm_region* grip, int axis) {
  return grip->held[(axis + 1) % 3] || grip->held[(axis + 2) % 3];
}

/* A seed that a region has. */
typedef struct {
  int64_t key; /* of the body and the seed */
  /* For a grip, the part of it that is held. For a load, the part of the force that a unit of the
   * user's volume takes. */
  double share;
  /* Of its faces under pressure, by the axis that each is across, and negative for a lower one. In
   * cells, and over its volume; for a ring, the length of its section's face over that. */
  double areas[3];
  double arms[3][3]; /* from it to each of those, in cells */
  /* If it has any: where it began, in cells from the lower corner and in its body's lattice. */
  double place[3];
  int32_t index[3];
  int32_t region;
} mpm_member;

static inline bool member_has_face(const mpm_member* member) {
  return member->areas[0] != 0 || member->areas[1] != 0 || member->areas[2] != 0;
}

typedef struct mpm_regions {
  int32_t grip_count, count; /* the loads follow the grips */
  mpm_region at[MPM_MAX_REGIONS];
  mpm_list members;                /* by key, and then by region */
  double spacings[MPM_MAX_BODIES]; /* of the lattices, in cells */
  /* A body that a region has, and that reaches from wall to wall along an axis, is a piston. */
  bool spans[MPM_MAX_BODIES][3];
} mpm_regions;

/* Whether a pressure acts on the shared field, in a scene with a collider. */
static inline bool model_loads_split_nodes(const mpm_model* model) {
  bool any = false;
  for (int32_t n = model->grip_count; model->regions && n < model->regions->count; n++) {
    const mpm_region* load = &model->regions->at[n];
    for (int32_t body = 0; body < model->body_count; body++) {
      any |=
          load->pressure != 0 && load->has_body[body] && model->materials[body].velocity_field == 0;
    }
  }
  return any && model->collider_count > 0;
}

static inline int32_t member_body(const mpm_member* member) {
  return (int32_t)(member->key >> 32);
}

/* Some consecutive members. */
typedef struct {
  const mpm_member *first, *end;
} mpm_members;

/* Gives a new row the number of its seed, if any region has that. */
void mpm_regions_mark(const mpm_model* model, const mpm_particles* particles, int64_t row,
                      int64_t seed);
/* Those that a particle is. Its state has its numbers `stride` apart. */
mpm_members mpm_members_of(const mpm_model* model, int32_t body, const void* state, int stride);

#endif
