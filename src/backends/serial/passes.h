/* The stages of an MLS-MPM step after clearing the grid, as Hu et al. 2018 give them. */
#ifndef MPM_BACKENDS_SERIAL_PASSES_H
#define MPM_BACKENDS_SERIAL_PASSES_H

#include "backends/serial/grid.h"

typedef struct {
  const mpm_model* model;
  const mpm_particles* particles;
  mpm_subframe* work;
  sparse_grid* grid;
  cpic_state* cpic; /* by row, if there are colliders */
} serial_step;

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

/* Particle to grid. Raises the square of the fastest wave's speed. False for want of memory. */
static inline bool scatter(const serial_step* step, int64_t row, double* wave_squared) {
  const mpm_site* site = &step->particles->sites[row];
  particle* p = particles_row(step->particles, row);
  const material m = material_from(&step->model->materials[site->body]);
  const weights w = weights_at(&p->offset);
  const mpm_clock* clock = &step->work->clock;
  const response r = material_response(&m, row_state(p), &p->affine);
  *wave_squared = fmax(*wave_squared, (double)particle_raise_wave(p, &r, 0) / (double)m.density);
  stencil_field momentum = particle_momentum(p, &r.stress, &m, S(clock->dt / clock->cell_size));
  if (!touch_stencil(step->grid, site)) {
    return false;
  }
  cpic_state cpic = cpic_none();
  if (step->cpic) {
    contact_tile tile;
    const tile_position at = grid_contact_tile(step->grid, site, &p->offset, &tile);
    scalar recoil = 0;
    if (contact_is_near(&tile, &at)) {
      cpic = cpic_classify(&step->grid->colliders, &tile, &at, p, &momentum, &recoil);
    }
    step->cpic[row] = cpic;
    contact_scatter(&tile, &at, &cpic, recoil, &momentum, p->mass, &m);
  }
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!(cpic.incompatible >> n & 1)) {
      int within = 0;
      grid_block* block = grid_find(step->grid, site, n, &within);
      scalar share[NODE_NUMBERS];
      stencil_share(&momentum, p->mass, stencil_weight(&w, n), n, share);
      for (int i = 0; i < NODE_NUMBERS; i++) {
        block->nodes[within][i] += share[i];
      }
      block->volume_fraction[within] += share[NODE_MASS] * m.volume_per_mass;
    }
  }
  return true;
}

/* Momentum to velocity. */
static inline void update(const serial_step* step, int64_t number, mpm_node_report* report) {
  grid_block* block = grid_nth_block(step->grid, number);
  const coordinates at = block_coordinates(hash_table_key(&step->grid->keys, number));
  const split_node_step shared =
      split_node_step_for(&step->grid->colliders, &step->model->domain, &step->work->clock, &at);
  node_tally tally = node_tally_zero();
  for (int n = 0; n < BLOCK_NODES; n++) {
    const vector place = node_place(&at, n);
    node_update(&shared.nodes, shared.walls, &place, block->volume_fraction[n], block->nodes[n],
                &tally);
  }
  report_add_tally(report, &tally, shared.walls);
  if (block->contact >= 0) {
    contact_update_block(&shared, grid_contact(step->grid, block), block->nodes[0], report);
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
  const average_share share = channel_is_used(channel, body_material->traits)
                                  ? channel_share(channel, &m, p->mass, state)
                                  : (average_share){0};
  if (!(share.weight > 0)) {
    return;
  }
  const weights w = weights_at(&p->offset);
  scalar excess = 0;
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!step->cpic || !(step->cpic[row].incompatible >> n & 1)) {
      int within = 0;
      grid_block* block = grid_find(step->grid, site, n, &within);
      average_node* node = &block->averages[within];
      if (scattering) {
        node->weighted_value += stencil_weight(&w, n) * share.weight * share.value;
        node->weight += stencil_weight(&w, n) * share.weight;
      } else {
        excess += stencil_weight(&w, n) * average_excess(&share, *node);
      }
    }
  }
  if (!scattering) {
    channel_apply(channel, &m, &share, excess, state);
  }
}

/* Grid to particle. */
static inline void gather(const serial_step* step, const contact_step* shared, int64_t row) {
  mpm_site* site = &step->particles->sites[row];
  particle* p = particles_row(step->particles, row);
  const mpm_body_material* body_material = &step->model->materials[site->body];
  const weights w = weights_at(&p->offset);
  stencil_sums sums = stencil_sums_zero();
  for (int n = 0; n < STENCIL_NODES; n++) {
    int within = 0;
    const grid_block* block = grid_find(step->grid, site, n, &within);
    stencil_add(&sums, n, stencil_weight(&w, n), block->nodes[within]);
  }
  if (step->cpic && cpic_is_near(&step->cpic[row])) {
    contact_tile tile;
    const tile_position at = grid_contact_tile(step->grid, site, &p->offset, &tile);
    contact_gather(shared, &tile, &at, &step->cpic[row], &sums);
  }
  coordinates node;
  FOR_AXES(a) {
    node.at[a] = site->node[a];
  }
  const material m = material_from(body_material);
  const nearby_walls walls = walls_near(shared->domain, &node, body_material->uses_volume_fraction);
  response unused;
  const vector travel = particle_advance(p, row_state(p), (state_view){row_state(p), 1}, &m, &sums,
                                         shared->rate, &walls, &p->offset, &unused);
  const vector nodes = particle_move(p, &travel);
  FOR_AXES(a) {
    site->node[a] += (int32_t)nodes.at[a];
  }
}

#endif
