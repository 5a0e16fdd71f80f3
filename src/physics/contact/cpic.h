/* A particle's side of contact with colliders: which of its nodes it takes split nodes for. Not for
 * SIMD.
 */
#ifndef MPM_PHYSICS_CONTACT_CPIC_H
#define MPM_PHYSICS_CONTACT_CPIC_H

#include "physics/contact/jamming.h"
#include "physics/contact/nitsche.h"
#include "physics/contact/retraction.h"
#include "physics/contact/split_nodes.h"
#include "physics/contact/stencil_sdf.h"

/* A stencil whose middle is further than this from every surface, in cells, meets none. */
#define CONTACT_REACH 2.0
/* A node this near a surface counts as on it. Particles at rest stand about as far off. */
#define CONTACT_SKIN 0.25
/* The same for a held liquid, which stirs beside a free node that is nearer: the boundary's push on
 * that is large, and so is its error. A soil would pay for this with errors in its volume. */
#define LIQUID_CONTACT_SKIN 0.5
/* In cells: a held particle that is nearer a surface touches it. No boundary layer is deeper. */
#define TOUCHING_DISTANCE LIQUID_LAYER_DEPTH
/* What cpic_classify_node leaves past the stencil's bits: signs of a corner or an edge, and of a
 * slot. */
#define CPIC_CROSSING CPIC_CORNERED
#define CPIC_OPPOSED CPIC_HELD

/* The contact blocks of a tile, by corner. NULL where no collider is near. */
typedef struct {
  contact_block* blocks[TILE_CORNERS];
#ifndef MPM_DEVICE_CODE
  stencil_sdf_cache* cache; /* or NULL */
#endif
} contact_tile;

/* Node n of the particle's stencil: its block's corner of the tile, and its number there. */
MPM_INLINE int contact_corner(const tile_position* at, int n, int* within) {
  int corner = 0;
  *within = 0;
  FOR_AXES(a) {
    const int index = at->node.at[a] + stencil_step(n, a);
    corner += (index >> BLOCK_SHIFT) << a;
    *within += (index & (BLOCK_SIDE - 1)) << (a * BLOCK_SHIFT);
  }
  return corner;
}

MPM_INLINE void position_point(const tile_position* at, double point[3]) {
  point_of(&at->offset, point);
  FOR_AXES(a) {
    point[a] += at->block.at[a] * BLOCK_SIDE + at->node.at[a] - MPM_FIRST_NODE;
  }
}

MPM_INLINE bool contact_is_near(const contact_tile* nearby, const tile_position* at) {
  int within = 0;
  const contact_block* block = nearby->blocks[contact_corner(at, STENCIL_NODES / 2, &within)];
  return block && block->sdf[within].distance < S(CONTACT_REACH);
}

MPM_INLINE scalar deepest_skin(bool liquid) {
  return S(liquid ? LIQUID_CONTACT_SKIN : CONTACT_SKIN);
}

/* For a node or a plane with this normal. No stencil from beyond CONTACT_REACH comes within it. */
MPM_INLINE scalar contact_skin(scalar most, const vector* normal) {
  scalar room = S(CONTACT_REACH);
  FOR_AXES(a) {
    room -= real_max(normal->at[a], -normal->at[a]);
  }
  return real_min(room, most);
}

/* Each of the two takes the plane of its nearest surface. A surface parts them if they face away
 * from each other, as across a thin wall; or if they are in different regions and one is behind the
 * other's plane, as in a hollow corner. Round a solid's edge they are in one region.
 *
 * A convex surface falls away below the node's plane, and takes its particles along. In a hold they
 * count as behind the node all the same, or its split node for the other side would get a sliver of
 * their mass. */
MPM_INLINE void cpic_classify_node(scalar skin, bool held, const sdf_value* own,
                                   const sdf_value* node, const vector* to_node, uint32_t bit,
                                   uint32_t* all_incompatible, uint32_t* all_behind) {
  const scalar agreement = vector_dot(&own->normal, &node->normal);
  const bool beyond = node->distance < vector_dot(&node->normal, to_node);
  const scalar height = own->distance + vector_dot(&own->normal, to_node);
  const bool sunk = height < 0;
  const bool behind = beyond & (agreement < S(0.5));
  const bool apart = own->region != node->region;
  const bool incompatible = (node->distance < contact_skin(skin, &node->normal)) |
                            (behind & (agreement < S(-0.5))) |
                            (apart & (behind | sunk) & (node->distance < S(COLLIDER_BAND)));
  *all_incompatible |= bit * incompatible;
  const bool crossing = make_a_corner(agreement) & (node->distance < S(CONTACT_REACH));
  const bool across = held & ((own->region ^ node->region) == 1) & (agreement < S(-0.5));
  *all_behind |=
      bit * (behind | across) | CPIC_CROSSING * crossing |
      CPIC_OPPOSED * ((apart & beyond & !behind) |
                      (incompatible & (agreement < S(-0.5)) & (height > S(LIQUID_CONTACT_SKIN))));
}

MPM_INLINE sdf_value node_sdf(const contact_tile* nearby, const tile_position* at, int n) {
  const sdf_value far = {vector_splat(0), S(COLLIDER_FAR), 0};
  int within = 0;
  const contact_block* block = nearby->blocks[contact_corner(at, n, &within)];
  return block ? block->sdf[within] : far;
}

#ifdef MPM_DEVICE_CODE
MPM_INLINE void cpic_classify_nodes(scalar skin, bool held, const contact_tile* nearby,
                                    const tile_position* at, const sdf_value* own,
                                    cpic_state* cpic) {
  MPM_ROLLED
  for (int n = 0; n < STENCIL_NODES; n++) {
    const sdf_value node = node_sdf(nearby, at, n);
    const vector to_node = step_to_node(&at->offset, n);
    cpic_classify_node(skin, held, own, &node, &to_node, 1U << n, &cpic->incompatible,
                       &cpic->behind);
  }
}
#else
/* Each node's steps from the middle one, and its bit. The compiler makes it a constant. */
typedef struct {
  scalar steps[MPM_DIM][PADDED_STENCIL];
  uint32_t bits[PADDED_STENCIL];
} stencil_table;

MPM_INLINE void stencil_table_make(stencil_table* table) {
  MPM_UNROLL
  for (int n = 0; n < PADDED_STENCIL; n++) {
    FOR_AXES(a) {
      table->steps[a][n] = S(stencil_step(n % STENCIL_NODES, a));
    }
    table->bits[n] = 1U << n % STENCIL_NODES;
  }
}

MPM_INLINE void stencil_sdf_load(const contact_tile* nearby, const tile_position* at,
                                 stencil_sdf* stencil) {
  MPM_UNROLL
  for (int n = 0; n < PADDED_STENCIL; n++) {
    const sdf_value node = node_sdf(nearby, at, n % STENCIL_NODES);
    FOR_AXES(a) {
      stencil->normals[a][n] = node.normal.at[a];
    }
    stencil->distances[n] = node.distance;
    stencil->regions[n] = node.region;
  }
}

/* `room` is used if the tile has no cache. */
MPM_INLINE const stencil_sdf* stencil_sdf_of(const contact_tile* nearby, const tile_position* at,
                                             stencil_sdf* room) {
  int slot = 0;
  int cell = 0;
  FOR_AXES(a) {
    slot = slot * BLOCK_SIDE + (at->node.at[a] & (BLOCK_SIDE - 1));
    cell = cell * 2 * BLOCK_SIDE + at->node.at[a];
  }
  stencil_sdf_cache* cache = nearby->cache;
  stencil_sdf* stencil = cache ? &cache->stencils[slot] : room;
  if (!cache || cache->cells[slot] != cell) {
    stencil_sdf_load(nearby, at, stencil);
  }
  if (cache) {
    cache->cells[slot] = (uint16_t)cell;
  }
  return stencil;
}

MPM_INLINE void cpic_classify_nodes(scalar skin, bool held, const contact_tile* nearby,
                                    const tile_position* at, const sdf_value* own,
                                    cpic_state* cpic) {
  stencil_sdf room;
  const stencil_sdf* stencil = stencil_sdf_of(nearby, at, &room);
  stencil_table table;
  stencil_table_make(&table);
  uint32_t incompatible = 0;
  uint32_t behind = 0;
  for (int n = 0; n < PADDED_STENCIL; n++) {
    sdf_value node = {vector_splat(0), stencil->distances[n], stencil->regions[n]};
    vector to_node;
    FOR_AXES(a) {
      node.normal.at[a] = stencil->normals[a][n];
      to_node.at[a] = table.steps[a][n] - at->offset.at[a];
    }
    cpic_classify_node(skin, held, own, &node, &to_node, table.bits[n], &incompatible, &behind);
  }
  cpic->incompatible = incompatible;
  cpic->behind = behind;
}
#endif

/* A bit for each node of the stencil that is behind the plane, or within its skin. */
MPM_INLINE uint32_t nodes_behind_plane(const sdf_value* plane, const tile_position* at,
                                       const cpic_state* cpic) {
  const scalar skin = contact_skin(deepest_skin(cpic->behind & CPIC_LIQUID), &plane->normal);
  uint32_t behind = 0;
  MPM_ROLLED
  for (int n = 0; n < STENCIL_NODES; n++) {
    const vector to_node = step_to_node(&at->offset, n);
    behind |= (uint32_t)(plane_height(plane, &to_node) < skin) << n;
  }
  return behind;
}

/* A particle is in a corner if more than one of the planes parts it from a node. Where colliders
 * overlap, that node's own SDF may not show it. */
MPM_INLINE void cpic_classify_corner(const mpm_collider_set* set, const tile_position* at,
                                     const double point[3], cpic_state* cpic) {
  const vector here = vector_splat(0);
  corner_planes corner;
  const int count = corner_find(set, point, &here, &corner);
  vector normal = vector_splat(0);
  uint32_t incompatible = 0;
  int parting = 0;
  for (int i = 0; i < count; i++) {
    const uint32_t parted = nodes_behind_plane(&corner.planes[i], at, cpic);
    FOR_AXES(a) {
      normal.at[a] += parted ? S(CORNER_NORMAL_LENGTH) * corner.planes[i].normal.at[a] : 0;
    }
    incompatible |= parted;
    parting += parted != 0;
  }
  if (parting > 1 && corner_has_room(set, point, &corner, count)) {
    cpic->incompatible |= incompatible;
    cpic->behind |= CPIC_CORNERED;
    cpic->normal = normal;
  }
}

/* Whether the node's surface reaches to where its plane parts it from a point. */
MPM_INLINE bool surface_is_between(const mpm_collider_set* set, const double point[3],
                                   const sdf_value* node, const vector* to_node) {
  const scalar depth = vector_dot(&node->normal, to_node);
  if (!(node->distance < depth)) {
    return false;
  }
  double crossing[3];
  double local[3];
  point_of(to_node, local);
  copy3(point, crossing);
  move3(crossing, (double)(1 - node->distance / depth), local);
  pose_to_local(&set->poses[node->region / 2].now, crossing, local);
  return voxel_is_solid(&set->colliders[node->region / 2], local);
}

/* Particles that no surface parts must take the same split node, or their pressures do not balance
 * on it. So those round a solid's edge all take that of the node's nearest face, and those on both
 * sides of a slot take the same one behind each side. */
MPM_INLINE void cpic_choose_sides(const mpm_collider_set* set, const contact_tile* nearby,
                                  const tile_position* at, const double point[3],
                                  const sdf_value* own, cpic_state* cpic) {
  MPM_ROLLED
  for (int n = 0; n < STENCIL_NODES; n++) {
    const sdf_value node = node_sdf(nearby, at, n);
    const vector to_node = step_to_node(&at->offset, n);
    const scalar agreement = vector_dot(&own->normal, &node.normal);
    const bool apart = own->region != node.region;
    if (make_a_corner(agreement) && own->region / 2 == node.region / 2) {
      cpic->behind = (cpic->behind & ~(1U << n)) | (uint32_t)apart << n;
    } else if (apart && agreement >= S(0.5) && surface_is_between(set, point, &node, &to_node)) {
      cpic->incompatible |= 1U << n;
      cpic->behind |= 1U << n | CPIC_IN_SLOT;
    } else if (cpic->incompatible >> n & 1 && agreement < 0 &&
               plane_height(own, &to_node) > S(LIQUID_CONTACT_SKIN)) {
      cpic->behind |= CPIC_IN_SLOT;
    }
  }
}

/* What the classification reads of a particle, besides its position. */
typedef struct {
  const material* m;
  vector velocity;
  const scalar* state; /* only a liquid's is read, which is one number */
} cpic_particle;

/* Retracts the edge that the particle is near, if there is one. */
MPM_INLINE void cpic_retract(const mpm_domain* domain, const mpm_clock* clock,
                             const mpm_collider_set* set, const contact_tile* nearby,
                             const tile_position* at, const sdf_value* own, const cpic_particle* p,
                             cpic_state* cpic) {
  double point[3];
  position_point(at, point);
  const nearby_edge edge = edge_near(set, domain, point, own);
  if (edge.retraction == 0) {
    return;
  }
  if (particle_is_lodged(domain, clock, set, point, own, &p->velocity)) {
    cpic->incompatible |= nodes_behind_plane(own, at, cpic);
    return;
  }
  cpic->retraction = edge.retraction;
  if (material_is_liquid(p->m)) {
    vector relative =
        pose_velocity(&set->poses[own->region / 2], point, clock->cell_size / clock->dt);
    FOR_AXES(a) {
      relative.at[a] -= p->velocity.at[a];
    }
    const scalar pressure = -p->m->constants[MPM_STIFFNESS] * liquid_expansion(p->m, p->state);
    cpic->retraction *= liquid_retraction(domain, &relative, real_max(pressure, 0) / p->m->density);
  }
  for (uint32_t left = cpic->incompatible; left; left &= left - 1) {
    const int n = lowest_bit(left);
    const sdf_value node = node_sdf(nearby, at, n);
    const vector to_node = step_to_node(&at->offset, n);
    cpic->retracted |= (uint32_t)edge_frees(&edge, &to_node, &node) << n;
  }
  /* Nothing parts them from a particle that has passed the edge. */
  if (cpic->retraction == 1 && vector_dot(&edge.middle, &edge.outward) < 0) {
    cpic->incompatible &= ~cpic->retracted;
  }
}

MPM_INLINE bool cpic_is_liquid(const mpm_clock* clock, const material* m) {
  return clock->held && !clock->springs && material_is_liquid(m);
}

/* Before a remap's scatter, for a particle that is near. `own` is the SDF at its `point`, and
 * `cpic` has what cpic_classify_nodes sets. */
MPM_INLINE cpic_state cpic_classify_at(const mpm_domain* domain, const mpm_clock* clock,
                                       const mpm_collider_set* set, const contact_tile* nearby,
                                       const tile_position* at, const double point[3],
                                       sdf_value own, cpic_state cpic, const cpic_particle* p) {
  const bool held = clock->held && !clock->springs;
  const bool liquid = cpic_is_liquid(clock, p->m);
  cpic.distance = own.distance;
  cpic.normal = own.normal;
  const bool crowded = cpic.behind & (CPIC_CROSSING | CPIC_OPPOSED);
  const uint32_t signs = held ? cpic.behind & (CPIC_CROSSING | CPIC_OPPOSED) : 0;
  cpic.behind &= ~(CPIC_CROSSING | CPIC_OPPOSED);
  cpic.behind |= (held ? CPIC_HELD : 0) | (liquid ? CPIC_LIQUID : 0);
  if (signs & CPIC_CROSSING) {
    cpic_classify_corner(set, at, point, &cpic);
  }
  if (signs && !(cpic.behind & CPIC_CORNERED)) {
    cpic_choose_sides(set, nearby, at, point, &own, &cpic);
  }
  if (held && !(cpic.behind & CPIC_CORNERED) && own.distance < S(TOUCHING_DISTANCE)) {
    cpic_retract(domain, clock, set, nearby, at, &own, p, &cpic);
  }
  cpic.jammed = !clock->springs && particle_is_jammed(domain, clock, set, point, &own, &p->velocity,
                                                      crowded && !(cpic.behind & CPIC_CORNERED));
  cpic.behind |= set->colliders[own.region / 2].contact != MPM_SEPARATE ? CPIC_HOLDS : 0;
  if (layer_is_limited(&cpic, p->m)) {
    const vector moving =
        pose_velocity(&set->poses[own.region / 2], point, clock->cell_size / clock->dt);
    cpic.surface_speed = vector_dot(&moving, &own.normal);
  }
  return cpic;
}

MPM_INLINE cpic_state cpic_classify(const mpm_domain* domain, const mpm_clock* clock,
                                    const mpm_collider_set* set, const contact_tile* nearby,
                                    const tile_position* at, const cpic_particle* p) {
  double point[3];
  position_point(at, point);
  const sdf_value own = colliders_sdf(set, point);
  cpic_state cpic = cpic_none();
  cpic_classify_nodes(deepest_skin(cpic_is_liquid(clock, p->m)), clock->held, nearby, at, &own,
                      &cpic);
  return cpic_classify_at(domain, clock, set, nearby, at, point, own, cpic, p);
}

#endif
