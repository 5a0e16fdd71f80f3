/* The part of a particle's scatter and gather that goes through split nodes. Not for SIMD. */
#ifndef MPM_PHYSICS_CONTACT_TRANSFER_H
#define MPM_PHYSICS_CONTACT_TRANSFER_H

#include "physics/contact/ccd.h"
#include "physics/contact/cpic.h"

/* The most by which the SDF can overstate the distance to a solid voxel. */
#define CONTACT_DOUBT 1.0
/* How far past a wall a collider can push a particle. */
#define CONTACT_MAX_SINKING 1.4

/* For a node that CPIC finds incompatible. */
MPM_INLINE split_node* contact_split_node(const contact_tile* nearby, const tile_position* at,
                                          const cpic_state* cpic, int n) {
  int within = 0;
  contact_block* block = nearby->blocks[contact_corner(at, n, &within)];
  return &block->split_nodes[within][cpic->behind >> n & 1];
}

/* `share` is the momentum and mass that the node would have had. */
MPM_INLINE void split_node_add(split_node* g, const scalar* share, const vector* normal,
                               scalar recoil, const material* m) {
  const scalar mass = share[NODE_MASS];
  FOR_AXES(a) {
    g->at[a] += share[a] - mass * recoil * normal->at[a];
    g->normal[a] += mass * normal->at[a];
  }
  g->at[NODE_MASS] += mass;
  g->volume_fraction += mass * m->volume_per_mass;
}

/* The split nodes' part of a scatter. The nodes' part must leave out those that are incompatible.
 */
MPM_INLINE void contact_scatter(const contact_tile* nearby, const tile_position* at,
                                const cpic_state* cpic, scalar recoil,
                                const stencil_field* momentum, scalar mass, const material* m) {
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    scalar share[NODE_NUMBERS];
    stencil_share(momentum, mass, stencil_weight_at(&at->offset, n), n, share);
    split_node_add(contact_split_node(nearby, at, cpic, n), share, &cpic->normal, recoil, m);
  }
}

/* What all particles share in a gather near colliders. */
typedef struct {
  mpm_collider_set set;
  const mpm_domain* domain;
  scalar rate;            /* dt / dx */
  scalar collider_travel; /* the most, in cells */
  double max_travel;      /* of a particle along an axis */
} contact_step;

MPM_INLINE contact_step contact_step_for(const mpm_collider_set* set, const mpm_domain* domain,
                                         const mpm_clock* clock) {
  const double rate = clock->last_dt / clock->cell_size;
  const contact_step step = {*set, domain, S(rate), S(rate * clock->collider_speed),
                             fmin(clock_travel(clock), MPM_MAX_TRAVEL)};
  return step;
}

MPM_INLINE void contact_correct_travel(const contact_step* step, const tile_position* at,
                                       scalar distance, stencil_sums* sums) {
  vector travel;
  FOR_AXES(a) {
    travel.at[a] = step->rate * sums->velocity.centre.at[a];
  }
  if (distance >
      S(CONTACT_DOUBT) + real_sqrt(vector_dot(&travel, &travel)) + step->collider_travel) {
    return;
  }
  double from[3];
  double to[3];
  position_point(at, from);
  point_of(&travel, to);
  move3(to, 1, from);
  if (ccd_resolve(&step->set, from, to)) {
    FOR_AXES(a) {
      const double boxed =
          fmin(fmax(to[a], -CONTACT_MAX_SINKING), step->domain->cells[a] + CONTACT_MAX_SINKING);
      const double moved = fmin(fmax(boxed - from[a], -step->max_travel), step->max_travel);
      sums->ccd_correction.at[a] = S(moved) - travel.at[a];
    }
  }
}

/* Takes the sums over the nodes themselves, and makes them those over the split nodes where it is
 * marked so. The tile is the one that was scattered to. */
MPM_INLINE void contact_gather(const contact_step* step, const contact_tile* nearby,
                               const tile_position* at, const cpic_state* cpic,
                               stencil_sums* sums) {
  vector split_nodes = vector_splat(0);
  scalar incompatible = 0;
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const scalar weight = stencil_weight_at(&at->offset, n);
    const split_node* g = contact_split_node(nearby, at, cpic, n);
    stencil_add(sums, n, weight, g->at);
    incompatible += weight;
    FOR_AXES(a) {
      split_nodes.at[a] += weight * g->velocity[a];
    }
  }
  if (in_boundary_layer(cpic)) {
    nitsche_gather(cpic, &at->offset, &split_nodes, incompatible, sums);
  }
  sums->volume_fraction /= volume_fraction_beside_plane(cpic->distance);
  contact_correct_travel(step, at, cpic->distance, sums);
}

#endif
