/* The part of a particle's scatter and gather that goes through ghosts. Not for SIMD. */
#ifndef MPM_PHYSICS_CONTACT_TRANSFER_H
#define MPM_PHYSICS_CONTACT_TRANSFER_H

#include "physics/contact/ccd.h"
#include "physics/contact/cpic.h"

/* The most by which a bearing can overstate the distance to a solid voxel. */
#define CONTACT_DOUBT 1.0
/* How far past a wall a collider can push a particle. */
#define CONTACT_MOST_SINKING 1.4

/* For a node that is marked as parted. */
MPM_INLINE ghost* contact_ghost(const contact_tile* nearby, const tile_position* at,
                                const contact_marks* marks, int n) {
  int within = 0;
  contact_block* block = nearby->blocks[contact_corner(at, n, &within)];
  return &block->ghosts[within][marks->behind >> n & 1];
}

/* `share` is the momentum and mass that the node would have had. */
MPM_INLINE void ghost_add(ghost* g, const scalar* share, const vector* normal, scalar recoil,
                          const material* m) {
  const scalar mass = share[NODE_MASS];
  FOR_AXES(a) {
    g->at[a] += share[a] - mass * recoil * normal->at[a];
    g->normal[a] += mass * normal->at[a];
  }
  g->at[NODE_MASS] += mass;
  g->fill += mass * m->fill_per_mass;
}

/* The ghosts' part of a scatter. The nodes' part must leave out those that are parted. */
MPM_INLINE void contact_scatter(const contact_tile* nearby, const tile_position* at,
                                const contact_marks* marks, scalar recoil,
                                const stencil_field* momentum, scalar mass, const material* m) {
  for (uint32_t left = marks->parted; left; left &= left - 1) {
    const int n = lowest_bit(left);
    scalar share[NODE_NUMBERS];
    stencil_share(momentum, mass, stencil_weight_at(&at->offset, n), n, share);
    ghost_add(contact_ghost(nearby, at, marks, n), share, &marks->normal, recoil, m);
  }
}

/* What all particles share in a gather near colliders. */
typedef struct {
  mpm_collider_set set;
  const mpm_domain* domain;
  scalar rate;            /* dt / dx */
  scalar collider_travel; /* the most, in cells */
  double most_travel;     /* of a particle along an axis */
} contact_step;

MPM_INLINE contact_step contact_step_for(const mpm_collider_set* set, const mpm_domain* domain,
                                         const mpm_clock* clock) {
  const double rate = clock->last_dt / clock->cell_size;
  const contact_step step = {*set, domain, S(rate), S(rate * clock->collider_speed),
                             fmin(clock_travel(clock), MPM_MOST_TRAVEL)};
  return step;
}

MPM_INLINE void contact_detour(const contact_step* step, const tile_position* at, scalar distance,
                               stencil_sums* sums) {
  vector travel;
  FOR_AXES(a) {
    travel.at[a] = step->rate * sums->velocity.centre.at[a];
  }
  if (distance >
      S(CONTACT_DOUBT) + real_sqrt(vector_dot(&travel, &travel)) + step->collider_travel) {
    return;
  }
  const mpm_point from = position_point(at);
  mpm_point to = point_along(from, point_of(&travel), 1);
  if (colliders_guard(&step->set, from, &to)) {
    FOR_AXES(a) {
      const double boxed = fmin(fmax(to.at[a], -CONTACT_MOST_SINKING),
                                step->domain->cells[a] + CONTACT_MOST_SINKING);
      const double moved = fmin(fmax(boxed - from.at[a], -step->most_travel), step->most_travel);
      sums->detour.at[a] = S(moved) - travel.at[a];
    }
  }
}

/* Takes the sums over the nodes themselves, and makes them those over the ghosts where it is marked
 * so. The tile is the one that was scattered to. */
MPM_INLINE void contact_gather(const contact_step* step, const contact_tile* nearby,
                               const tile_position* at, const contact_marks* marks,
                               stencil_sums* sums) {
  vector ghosts = vector_splat(0);
  scalar parted = 0;
  for (uint32_t left = marks->parted; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const scalar weight = stencil_weight_at(&at->offset, n);
    const ghost* g = contact_ghost(nearby, at, marks, n);
    stencil_add(sums, n, weight, g->at);
    parted += weight;
    FOR_AXES(a) {
      ghosts.at[a] += weight * g->velocity[a];
    }
  }
  if (is_squeezed(marks)) {
    squeeze_gather(marks, &at->offset, &ghosts, parted, sums);
  }
  sums->fill /= fill_beside_plane(marks->distance);
  contact_detour(step, at, marks->distance, sums);
}

#endif
