/* The stages of an MLS-MPM step after clearing the grid, as Hu et al. 2018 give them, and those of
 * a substep on a held grid. Through a hold a row has its remainder and H in place of v and C. */
#ifndef MPM_BACKENDS_SERIAL_PASSES_H
#define MPM_BACKENDS_SERIAL_PASSES_H

#include "backends/serial/grid.h"
#include "physics/boundary/spring_load.h"
#include "physics/boundary/spring_survey.h"
#include "physics/transfer/average.h"
#include "physics/transfer/light_search.h"

/* What a particle's springs keep through a hold. */
typedef struct {
  vector arms[SPRING_SLOTS], impulses[SPRING_SLOTS];
} held_springs;

typedef struct {
  const mpm_model* model;
  const mpm_particles* particles;
  mpm_subframe* work;
  sparse_grid* grid;
  cpic_state* cpic;      /* by row, if there are colliders */
  vector* reliefs;       /* likewise */
  held_springs* springs; /* by row, if the particles have any */
  /* Of the transfer under way. */
  hold_step hold;
  contact_step contact;
  double wave_speed_squared, speed_squared; /* the most so far */
} serial_step;

/* A row, and what follows from its site. */
typedef struct {
  mpm_site* site;
  particle* p;
  state_view state;
  material material;
  nearby_walls walls;
  cpic_state* cpic; /* NULL if there are no colliders */
} serial_particle;

static inline serial_particle particle_at(const serial_step* step, int64_t row) {
  mpm_site* site = &step->particles->sites[row];
  particle* p = particles_row(step->particles, row);
  const mpm_body_material* body_material = &step->model->materials[site->body];
  coordinates node;
  FOR_AXES(a) {
    node.at[a] = site->node[a];
  }
  return (serial_particle){
      site,
      p,
      {row_state(p), 1},
      material_from(body_material),
      walls_near(&step->model->domain, &node, body_material->uses_volume_fraction),
      step->cpic ? &step->cpic[row] : NULL};
}

static inline layer_state boundary_layer_of(const serial_step* step, const serial_particle* own) {
  return (layer_state){&own->material, {step->reliefs[own->cpic - step->cpic].at, 1}};
}

static inline spring_scene scene_around(const serial_step* step, const mpm_site* site) {
  spring_scene scene = {&step->model->domain, &step->work->clock, step->grid->colliders, {{0}}};
  FOR_AXES(a) {
    scene.node.at[a] = site->node[a];
  }
  return scene;
}

static inline particle_springs springs_of(const serial_step* step, const serial_particle* own) {
  held_springs* held = &step->springs[own->site - step->particles->sites];
  return (particle_springs){springs_in(&own->material, own->state),
                            {(scalar*)held->arms, 1},
                            {(scalar*)held->impulses, 1}};
}

static inline void find_springs(const serial_step* step, const serial_particle* own) {
  spring_scene scene = scene_around(step, own->site);
  const particle_springs springs = springs_of(step, own);
  const scalar distance = own->cpic ? own->cpic->distance : S(COLLIDER_FAR);
  if (springs_need_survey(&scene, &own->walls, springs.field, &own->p->offset, distance)) {
    scene.colliders.count = distance < S(COLLIDER_FAR) ? scene.colliders.count : 0;
    springs_survey(&scene, &own->material, own->p->mass, own->state, &own->p->offset, &springs);
  }
}

static inline bool has_springs(const serial_step* step, const serial_particle* own) {
  return step->springs && springs_in_use(springs_in(&own->material, own->state));
}

static inline void gather_springs(const serial_step* step, const serial_particle* own,
                                  stencil_sums* sums, spring_touches* touches) {
  const spring_scene scene = scene_around(step, own->site);
  const particle_springs springs = springs_of(step, own);
  springs_touch(&scene, &springs, &own->p->offset, touches);
  springs_gather(&step->hold, own->p->mass * own->material.volume_per_mass, &own->p->offset,
                 springs.field, touches, sums);
}

static inline void sum_springs(const serial_step* step, const serial_particle* own) {
  const spring_scene scene = scene_around(step, own->site);
  const particle_springs springs = springs_of(step, own);
  const uint64_t surfaces = springs_surfaces(springs.field);
  mpm_node_report report;
  report_begin(&report);
  for (int surface = 0; surfaces >> surface; surface++) {
    if (surfaces >> surface & 1) {
      surface_load load = surface_load_zero();
      springs_add_load(&scene, &springs, &own->p->offset, surface, true, &load);
      report_add_load(&report, surface, &load);
    }
  }
  surface_works works = {0, 0};
  springs_add_works(&own->material, &springs, true, &works);
  report_add_works(&report, &works);
  reports_add_loads(&report, 1, step->work);
}

/* Makes a particle's stencil exist. Its corners between them touch every block that it does. */
static inline bool touch_stencil(sparse_grid* grid, const mpm_site* site) {
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int n = 2 * (corner & 1) + 6 * (corner >> 1 & 1) + 18 * (corner >> 2);
    if (!grid_touch(grid, stencil_key(grid, site, n))) {
      return false;
    }
  }
  return true;
}

/* Adds a field, and `last` as the mass, to the split nodes and to the nodes that are not light. */
MPM_OUT_OF_LINE void scatter(serial_step* step, const serial_particle* own, const particle* p,
                             stencil_field field, scalar last, uint32_t light, const response* r) {
  step->wave_speed_squared = fmax(step->wave_speed_squared, (double)particle_raise_wave(p, r, 0) /
                                                                (double)own->material.density);
  const uint32_t incompatible = own->cpic ? own->cpic->incompatible : 0;
  if (incompatible) {
    contact_tile tile;
    const tile_position at = grid_contact_tile(step->grid, own->site, &p->offset, &tile);
    const layer_state layer = boundary_layer_of(step, own);
    contact_scatter(&step->work->clock, &tile, &at, own->cpic, p, &field, last, &layer);
  }
  const weights w = weights_at(&p->offset);
  const node_field given = node_field_of(&field, last);
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!((incompatible | light) >> n & 1)) {
      int within = 0;
      grid_block* block = grid_find(step->grid, own->site, n, &within);
      const quad share = stencil_share(&given, stencil_weight(&w, n), n);
      quad_add_to(block->sums[within], 1, share);
      block->volume_fraction[within] += share.at[NODE_MASS] * own->material.volume_per_mass;
    }
  }
}

typedef struct {
  uint32_t nodes;
  node_fit fit;
  vector owed;
} light_nodes;

static inline uint32_t sum_light_nodes(const serial_step* step, const serial_particle* own,
                                       scalar volume_fraction, light_sums* sums) {
  const state_view field = light_nodes_in(&own->material, own->state);
  const scalar radius = radius_at(&own->walls, &own->p->offset);
  if (!step->springs || !may_have_light_nodes(&step->hold, field, volume_fraction, radius)) {
    return 0;
  }
  scalar nodes[STENCIL_NODES][NODE_NUMBERS];
  for (int n = 0; n < STENCIL_NODES; n++) {
    int within = 0;
    const grid_block* block = grid_find(step->grid, own->site, n, &within);
    memcpy(nodes[n], block->nodes[within], sizeof nodes[n]);
  }
  const stencil_window window = {&nodes[0][0] + (ptrdiff_t)(STENCIL_NODES / 2) * NODE_NUMBERS,
                                 {NODE_NUMBERS, 3 * NODE_NUMBERS, 9 * NODE_NUMBERS}};
  return light_nodes_sum(step->hold.substep == 1, &window, &own->p->offset,
                         own->material.axisymmetric, radius,
                         own->cpic ? own->cpic->incompatible : 0, field, sums);
}

MPM_OUT_OF_LINE stencil_sums gather(const serial_step* step, const serial_particle* own,
                                    light_nodes* light) {
  const weights w = weights_at(&own->p->offset);
  node_field gathered = node_field_zero();
  for (int n = 0; n < STENCIL_NODES; n++) {
    int within = 0;
    const grid_block* block = grid_find(step->grid, own->site, n, &within);
    stencil_add(&gathered, n, stencil_weight(&w, n), block->nodes[within]);
  }
  stencil_sums sums = stencil_sums_of(&gathered);
  light_sums over_light;
  light->nodes = sum_light_nodes(step, own, sums.volume_fraction, &over_light);
  if (own->cpic && cpic_is_near(own->cpic)) {
    contact_tile tile;
    const tile_position at = grid_contact_tile(step->grid, own->site, &own->p->offset, &tile);
    const layer_state layer = boundary_layer_of(step, own);
    contact_gather(&step->work->clock, &tile, &at, own->cpic, &layer, &sums);
  }
  if (light->nodes) {
    light->fit = node_fit_without(&over_light);
    light->owed = light_nodes_gather(&step->hold, &over_light, &light->fit, &own->p->offset,
                                     light_nodes_in(&own->material, own->state), &sums);
  }
  return sums;
}

/* `distance` is at most the particle's from a collider. */
MPM_OUT_OF_LINE void move(const serial_step* step, const serial_particle* own, vector travel,
                          scalar distance) {
  particle* p = own->p;
  if (distance < S(COLLIDER_FAR)) {
    contact_tile tile;
    const tile_position at = grid_contact_tile(step->grid, own->site, &p->offset, &tile);
    contact_limit_travel(&step->contact, &at, distance, &travel);
  }
  particle_let_out(&step->hold, p, own->state, &own->material, &own->walls, &p->offset, &travel);
  const vector nodes = particle_move(p, &travel);
  FOR_AXES(a) {
    own->site->node[a] += (int32_t)nodes.at[a];
  }
}

MPM_OUT_OF_LINE vector move_weights(const serial_step* step, const serial_particle* own) {
  return particle_move_weights(&step->hold, own->p, own->state, &own->material, &own->walls,
                               &own->p->offset);
}

/* Whether a collider is near. Its stencil must exist. */
MPM_OUT_OF_LINE bool find_collider(const serial_step* step, const serial_particle* own,
                                   contact_tile* tile, tile_position* at) {
  *at = grid_contact_tile(step->grid, own->site, &own->p->offset, tile);
  return contact_is_near(tile, at);
}

/* Particle to grid, in a remap. The first of a subframe also takes a held particle to the middle of
 * its hold. False for want of memory. */
static inline bool particle_to_grid(serial_step* step, int64_t row, bool first) {
  const mpm_clock* clock = &step->work->clock;
  const serial_particle own = particle_at(step, row);
  contact_tile tile;
  tile_position at;
  if (first && clock->held) {
    if (own.cpic && !touch_stencil(step->grid, own.site)) {
      return false;
    }
    const bool near = own.cpic && find_collider(step, &own, &tile, &at);
    move(step, &own, move_weights(step, &own), near ? 0 : S(COLLIDER_FAR));
  }
  if (!touch_stencil(step->grid, own.site)) {
    return false;
  }
  if (own.cpic) {
    const cpic_particle p = {&own.material, own.p->velocity, own.state.first};
    *own.cpic =
        find_collider(step, &own, &tile, &at)
            ? cpic_classify(&step->model->domain, clock, &step->grid->colliders, &tile, &at, &p)
            : cpic_none();
  }
  if (step->springs) {
    find_springs(step, &own);
  }
  const response r = material_response(&own.material, own.state.first, &own.p->affine);
  const scalar rate = S(clock_kick(clock) / clock->cell_size);
  scatter(step, &own, own.p, particle_momentum(own.p, &r.stress, &own.material, rate), own.p->mass,
          0, &r);
  return true;
}

/* Grid to particle, in a remap. */
static inline void grid_to_particle(const serial_step* step, int64_t row) {
  const serial_particle own = particle_at(step, row);
  light_nodes light;
  stencil_sums sums = gather(step, &own, &light);
  spring_touches touches;
  const bool sprung = has_springs(step, &own);
  if (sprung) {
    sum_springs(step, &own);
    gather_springs(step, &own, &sums, &touches);
  }
  vector travel;
  if (step->work->clock.held) {
    const vector remainder = own.p->velocity;
    particle_end_hold(&step->hold, own.p, &remainder, own.state.first, own.state, &own.material,
                      &sums, &own.walls, &own.p->offset);
    if (sprung) {
      springs_end_hold(&touches, own.p);
    }
    if (light.nodes) {
      light_nodes_end_hold(&light.owed, light_nodes_in(&own.material, own.state), own.p);
    }
    travel = move_weights(step, &own);
  } else {
    response unused;
    travel = particle_advance(own.p, own.state.first, own.state, &own.material, &sums,
                              step->hold.drift, &own.walls, &own.p->offset, &unused);
  }
  move(step, &own, travel, own.cpic ? own.cpic->distance : S(COLLIDER_FAR));
}

/* Both transfers of a substep. */
static inline void substep(serial_step* step, int64_t row) {
  const serial_particle own = particle_at(step, row);
  light_nodes light;
  stencil_sums sums = gather(step, &own, &light);
  spring_touches touches;
  const bool sprung = has_springs(step, &own);
  if (sprung) {
    gather_springs(step, &own, &sums, &touches);
  }
  particle p = *own.p;
  substep_result result =
      particle_substep(&step->hold, &p, &own.p->velocity, &own.p->affine, own.state.first,
                       own.state, &own.material, &sums, &own.walls, &p.offset);
  if (sprung) {
    const particle_springs springs = springs_of(step, &own);
    springs_scatter(&step->hold, &own.material, p.mass, &p.offset, &springs, &touches,
                    &result.impulse);
  }
  if (light.nodes) {
    light_nodes_scatter(&light.fit, &light.owed, p.mass, &p.offset, &result.impulse);
  }
  step->speed_squared = (double)particle_raise_speed(&step->hold, &p, S(step->speed_squared));
  scatter(step, &own, &p, result.impulse, result.f_bar, light.nodes, &result.response);
}

/* Before any block's update. */
static inline void update_mirrors(const serial_step* step, int64_t number,
                                  mpm_node_report* report) {
  grid_block* first = grid_nth_block(step->grid, 0);
  const int64_t stride = sizeof *first / sizeof(scalar);
  const node_step shared = node_step_for(&step->model->domain, &step->work->clock);
  const mirror_grid grid = {.sums = (scalar*)first,
                            .nodes = (scalar*)first + offsetof(grid_block, nodes) / sizeof(scalar),
                            .masses =
                                (scalar*)first + offsetof(grid_block, masses) / sizeof(scalar),
                            .stride = stride,
                            .mass_stride = stride};
  node_tally tally = node_tally_zero();
  const unsigned walls =
      mirror_update_block(&step->model->domain, &shared, &step->grid->keys, number, grid, &tally);
  report_add_tally(report, &tally, walls);
}

/* Momentum, or in a substep impulse, to velocity. */
static inline void update(const serial_step* step, int64_t number, mpm_node_report* report) {
  grid_block* block = grid_nth_block(step->grid, number);
  const coordinates at = block_coordinates(hash_table_key(&step->grid->keys, number));
  const split_node_step shared =
      split_node_step_for(&step->grid->colliders, &step->model->domain, &step->work->clock, &at);
  node_tally tally = node_tally_zero();
  for (int n = 0; n < BLOCK_NODES; n++) {
    const vector place = node_place(&at, n);
    if (shared.nodes.substep > 0) {
      node_substep(&shared.nodes, shared.walls, &place, block->sums[n], block->masses[n],
                   &block->f_bar_weights[n], block->nodes[n], &tally);
    } else {
      block->masses[n] = block->sums[n][NODE_MASS];
      memcpy(block->nodes[n], block->sums[n], sizeof block->nodes[n]);
      node_update(&shared.nodes, shared.walls, &place, block->volume_fraction[n], block->nodes[n],
                  &tally);
    }
  }
  memset(block->sums, 0, sizeof block->sums);
  report_add_tally(report, &tally, shared.walls);
  if (block->contact >= 0) {
    grid_contact(step->grid, block)->scattered = UINT64_MAX; /* other ranks may have added */
    contact_update_block(&shared, grid_contact(step->grid, block), block->nodes[0], 0, report);
  }
}

/* An averaged channel: each particle scatters to the nodes, and then each gathers from them. */
static inline void average(const serial_step* step, mpm_channel channel, int64_t row,
                           bool scattering) {
  const mpm_site* site = &step->particles->sites[row];
  particle* p = particles_row(step->particles, row);
  const mpm_body_material* body_material = &step->model->materials[site->body];
  const material m = material_from(body_material);
  const state_view state = {row_state(p), 1};
  if (!channel_is_used(channel, body_material->traits)) {
    return;
  }
  const average_field field = average_field_of(channel, &m, p->mass, state, &p->offset);
  if (!(field.share.weight > 0)) {
    return;
  }
  const weights w = weights_at(&p->offset);
  excess_sums excess = excess_sums_zero();
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!step->cpic || !(step->cpic[row].incompatible >> n & 1)) {
      int within = 0;
      grid_block* block = grid_find(step->grid, site, n, &within);
      average_node* node = &block->averages[within];
      if (scattering) {
        const scalar weight = stencil_weight(&w, n) * field.share.weight;
        node->weighted_value += weight * average_field_at(&field, n);
        node->weight += weight;
      } else {
        excess_add(&excess, &field, n, stencil_weight(&w, n), *node);
      }
    }
  }
  if (!scattering) {
    average_apply(channel, &m, &field, &excess, &p->offset, state);
  }
}

#endif
