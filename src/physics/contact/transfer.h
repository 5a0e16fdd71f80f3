/* The part of a particle's scatter and gather that goes through split nodes. Not for SIMD. */
#ifndef MPM_PHYSICS_CONTACT_TRANSFER_H
#define MPM_PHYSICS_CONTACT_TRANSFER_H

#include "physics/contact/ccd.h"
#include "physics/contact/split_stencil.h"

/* The most by which the SDF can overstate the distance to a solid voxel. */
#define CONTACT_DOUBT 1.0
/* How far past a wall a collider can push a particle. */
#define CONTACT_MAX_SINKING 1.4

/* A particle in a corner takes the planes of the split node that it weighs most. */
typedef struct {
  const packed_corner* corner;
  vector to_node;
} particle_corner;

MPM_INLINE particle_corner corner_of(const contact_tile* nearby, const tile_position* at,
                                     const cpic_state* cpic) {
  int heaviest = lowest_bit(cpic->incompatible);
  scalar most = 0;
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const scalar weight = stencil_weight_at(&at->offset, lowest_bit(left));
    heaviest = weight > most ? lowest_bit(left) : heaviest;
    most = real_max(weight, most);
  }
  int within = 0;
  const contact_block* block = nearby->blocks[contact_corner(at, heaviest, &within)];
  const uint32_t side = cpic->behind >> heaviest & 1;
  const particle_corner found = {&block->corners[within][side],
                                 step_to_node(&at->offset, heaviest)};
  return found;
}

/* The particle's state as it would be beside plane n alone. */
MPM_INLINE cpic_state cpic_beside_plane(const cpic_state* cpic, const particle_corner* own, int n) {
  const sdf_value plane = corner_plane(own->corner, n);
  const scalar height = plane.distance - vector_dot(&plane.normal, &own->to_node);
  const cpic_state beside = {cpic->incompatible,
                             cpic->behind,
                             real_max(height, cpic->distance),
                             plane.normal,
                             0,
                             0,
                             0,
                             false};
  return beside;
}

/* What the boundary layer reads of a particle's material, and keeps from a scatter to a gather. */
typedef struct {
  const material* m;
  state_view reliefs; /* for each plane */
} layer_state;

/* What a particle gives its split nodes, besides their share of its momentum. */
typedef struct {
  uint32_t facing; /* a bit for each that is of its nearest surface, and meets that */
  vector normal;
  scalar recoil; /* the speed, against the normal, that its mass on those must gain */
  bool jammed;
} contact_reaction;

/* Also sets the particle's weight on them. */
MPM_INLINE uint32_t nodes_facing(const mpm_clock* clock, const split_stencil* stencil,
                                 const tile_position* at, const cpic_state* cpic, scalar* weight) {
  uint32_t facing = 0;
  *weight = S(1e-20);
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const bool retracted = clock->substep > 0 && split_stencil_state(stencil, n)->retracted;
    const bool faces = !retracted && cpic_faces(cpic, &at->offset, n);
    facing |= (uint32_t)faces << n;
    *weight += faces ? split_stencil_weight(stencil, n) : 0;
  }
  return facing;
}

MPM_INLINE scalar push_from_plane(const mpm_clock* clock, const cpic_state* cpic, int plane,
                                  scalar split_weight, const particle* p, const layer_state* layer,
                                  stencil_field* impulse) {
  if (layer_is_limited(cpic, layer->m)) {
    *state_at(layer->reliefs, plane) =
        layer_relief(layer->m, p->mass, S(clock->dt / clock->cell_size),
                     along_normal(&impulse->slope, &cpic->normal));
  }
  return nitsche_scatter(cpic, split_weight, p, impulse);
}

MPM_INLINE void push_from_planes(const mpm_clock* clock, const contact_tile* nearby,
                                 const tile_position* at, const cpic_state* cpic,
                                 scalar split_weight, const particle* p, const layer_state* layer,
                                 stencil_field* impulse, contact_reaction* reaction) {
  if (!(cpic->behind & CPIC_CORNERED)) {
    reaction->recoil = push_from_plane(clock, cpic, 0, split_weight, p, layer, impulse);
    return;
  }
  const particle_corner own = corner_of(nearby, at, cpic);
  reaction->normal = vector_splat(0);
  reaction->recoil = 1;
  for (int n = 0; n < own.corner->count; n++) {
    const cpic_state beside = cpic_beside_plane(cpic, &own, n);
    const scalar recoil = push_from_plane(clock, &beside, n, split_weight, p, layer, impulse);
    FOR_AXES(a) {
      reaction->normal.at[a] += recoil * beside.normal.at[a];
    }
  }
}

/* Adds the boundary's push to the momentum. In a hold only a particle that touches faces any split
 * node, so one meets no surface until then. */
MPM_INLINE contact_reaction contact_push(const mpm_clock* clock, const split_stencil* stencil,
                                         const tile_position* at, const cpic_state* cpic,
                                         const particle* p, const layer_state* layer,
                                         stencil_field* momentum) {
  contact_reaction reaction = {cpic->incompatible, cpic->normal, 0, cpic->jammed};
  const bool held = cpic->behind & CPIC_HELD;
  scalar split_weight = 0;
  if (held && clock->substep == 0) {
    /* A remap scatters no force, and its split nodes have yet to find their planes. */
    if (!(cpic->distance < S(TOUCHING_DISTANCE))) {
      reaction.facing = 0;
    } else if (cpic->behind & CPIC_IN_SLOT) {
      reaction.facing = nodes_facing(clock, stencil, at, cpic, &split_weight);
    }
  } else if (clock->springs || !in_boundary_layer(cpic)) {
    reaction.facing = held ? 0 : reaction.facing;
  } else {
    reaction.facing = nodes_facing(clock, stencil, at, cpic, &split_weight);
    push_from_planes(clock, stencil->nearby, at, cpic, split_weight, p, layer, momentum, &reaction);
    if (cpic->behind & CPIC_LIQUID) {
      layer_stabilize(p, S(clock_kick(clock) / clock->cell_size), momentum);
    }
  }
  return reaction;
}

/* `share` is what node n would have had, and `mass` the particle's on it. */
MPM_INLINE void split_node_add(split_node* g, int n, quad share, scalar mass,
                               const contact_reaction* reaction) {
  const scalar facing = reaction->facing >> n & 1 ? mass : 0;
  quad_add_to(g->at, 1,
              quad_plus(share, -facing * reaction->recoil, quad_with(&reaction->normal, 0)));
}

/* For a unit of mass, the sums that only a remap reads. */
typedef struct {
  quad plane; /* at the middle node */
  quad parts;
} split_node_layout;

MPM_INLINE split_node_layout split_node_layout_of(const vector* offset,
                                                  const contact_reaction* reaction,
                                                  const material* m) {
  const split_node_layout layout = {
      quad_with(&reaction->normal, vector_dot(&reaction->normal, offset)),
      quad_of(m->volume_per_mass, S(material_is_liquid(m)), 0, S(reaction->jammed))};
  return layout;
}

MPM_INLINE void split_node_add_layout(split_node* g, int n, const split_node_layout* layout,
                                      scalar mass, const contact_reaction* reaction,
                                      uint32_t retracted) {
  quad plane = layout->plane;
  FOR_AXES(a) {
    plane = quad_plus(plane, stencil_steps(n).at[a], quad_of(0, 0, 0, -reaction->normal.at[a]));
  }
  quad_add_to(g->plane, reaction->facing >> n & 1 ? mass : 0, plane);
  quad_add_to(g->parts, mass, layout->parts);
  if (retracted >> n & 1) {
    g->parts[PART_RETRACTED] += mass;
  }
}

#ifndef MPM_DEVICE_CODE
/* The split nodes' part of a scatter, which also adds the boundary's push to the momentum. The
 * nodes' part follows, and must leave out those that are incompatible. `last` is the particle's
 * mass, or what a substep scatters in its place. */
MPM_INLINE void contact_scatter(const mpm_clock* clock, const contact_tile* nearby,
                                const tile_position* at, const cpic_state* cpic, const particle* p,
                                stencil_field* momentum, scalar last, const layer_state* layer) {
  split_stencil stencil;
  split_stencil_find(nearby, at, cpic, &stencil);
  const contact_reaction reaction = contact_push(clock, &stencil, at, cpic, p, layer, momentum);
  const node_field field = node_field_of(momentum, last);
  const split_node_layout layout = split_node_layout_of(&at->offset, &reaction, layer->m);
  const bool remap = clock->substep == 0;
  const scalar mass = p->mass;
  const uint32_t retracted = cpic->retracted;
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const scalar weight = split_stencil_weight(&stencil, n);
    split_node* g = split_stencil_sums(&stencil, n);
    split_node_add(g, n, stencil_share(&field, weight, n), weight * mass, &reaction);
    if (remap) {
      split_stencil_mark(&stencil, n);
      split_node_add_layout(g, n, &layout, weight * mass, &reaction, retracted);
    }
  }
}
#endif

MPM_INLINE bool gather_measures_volume(const mpm_clock* clock) {
  return !clock->held || clock->substep == 1;
}

MPM_INLINE void correct_volume_fraction(const mpm_clock* clock, const cpic_state* cpic,
                                        stencil_sums* sums) {
  if (gather_measures_volume(clock)) {
    sums->volume_fraction /= volume_fraction_beside_plane(cpic->distance);
  }
}

/* What a surface adds to whole sums. `split_nodes` is the sum of the velocities of those that face
 * it, by weight, and `incompatible` that of the weights. */
MPM_INLINE void gather_beside_plane(const mpm_clock* clock, const tile_position* at,
                                    const cpic_state* cpic, int plane, const layer_state* layer,
                                    const vector* split_nodes, scalar incompatible,
                                    stencil_sums* sums) {
  if (in_boundary_layer(cpic) && !clock->springs) {
    const layer_particle own = layer_particle_of(cpic, incompatible);
    const scalar left = layer_gather(&own, &at->offset, split_nodes, sums);
    if (layer_is_limited(cpic, layer->m)) {
      const scalar relief = clock->substep == 1 ? 0 : *state_at(layer->reliefs, plane);
      /* In a corner the surfaces' speeds are not known. */
      const scalar pressing =
          cpic->behind & CPIC_CORNERED ? 0 : layer_weight(&own) * (left - cpic->surface_speed);
      layer_limit(layer->m, &at->offset, relief, pressing, sums);
    }
  }
  correct_volume_fraction(clock, cpic, sums);
}

/* Takes the sums over the nodes themselves, and makes them those over the split nodes where it is
 * marked so. The tile is the one that was scattered to. */
MPM_INLINE void contact_gather(const mpm_clock* clock, const contact_tile* nearby,
                               const tile_position* at, const cpic_state* cpic,
                               const layer_state* layer, stencil_sums* sums) {
  vector split_nodes = vector_splat(0);
  scalar incompatible = 0;
  split_stencil stencil;
  split_stencil_find(nearby, at, cpic, &stencil);
  node_field whole = node_field_of(&sums->velocity, sums->volume_fraction);
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const scalar weight = split_stencil_weight(&stencil, n);
    const split_node_state* g = split_stencil_state(&stencil, n);
    stencil_add(&whole, n, weight, g->difference);
    if (!g->retracted && cpic_faces(cpic, &at->offset, n)) {
      incompatible += weight;
      FOR_AXES(a) {
        split_nodes.at[a] += weight * g->velocity.at[a];
      }
    }
  }
  *sums = stencil_sums_of(&whole);
  if (!(cpic->behind & CPIC_CORNERED)) {
    gather_beside_plane(clock, at, cpic, 0, layer, &split_nodes, incompatible, sums);
    return;
  }
  const particle_corner own = corner_of(nearby, at, cpic);
  if (own.corner->count == 0) {
    correct_volume_fraction(clock, cpic, sums); /* nothing touches the corner yet */
  }
  for (int n = 0; n < own.corner->count; n++) {
    const cpic_state beside = cpic_beside_plane(cpic, &own, n);
    nitsche_make_room(sums);
    gather_beside_plane(clock, at, &beside, n, layer, &split_nodes, incompatible, sums);
  }
}

/* What all particles share when their weights move near colliders. */
typedef struct {
  mpm_collider_set set;
  const mpm_domain* domain;
  scalar collider_travel; /* the most, in cells */
  double max_travel;      /* of a particle along an axis */
} contact_step;

MPM_INLINE contact_step contact_step_for(const mpm_collider_set* set, const mpm_domain* domain,
                                         const mpm_clock* clock) {
  const double time = fabs(clock_weights_time(clock) - clock_last_weights_time(clock));
  const contact_step step = {*set, domain, S(time / clock->cell_size * clock->collider_speed),
                             clock->relaxing ? 0 : fmin(clock_travel(clock), MPM_MAX_TRAVEL)};
  return step;
}

/* Keeps a travel from crossing a collider. `distance` is at most the particle's from one. */
MPM_INLINE void contact_limit_travel(const contact_step* step, const tile_position* at,
                                     scalar distance, vector* travel) {
  if (distance > S(CONTACT_DOUBT) + real_sqrt(vector_dot(travel, travel)) + step->collider_travel) {
    return;
  }
  double from[3];
  double to[3];
  position_point(at, from);
  point_of(travel, to);
  move3(to, 1, from);
  if (ccd_resolve(&step->set, true, from, to)) {
    FOR_AXES(a) {
      const double boxed =
          fmin(fmax(to[a], -CONTACT_MAX_SINKING), step->domain->extent[a] + CONTACT_MAX_SINKING);
      travel->at[a] = S(fmin(fmax(boxed - from[a], -step->max_travel), step->max_travel));
    }
  }
}

#endif
