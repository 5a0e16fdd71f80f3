/* The stages of an MLS-MPM step after clearing the grid, as Hu et al. 2018 give them. */
#ifndef MPM_BACKENDS_SERIAL_STAGES_H
#define MPM_BACKENDS_SERIAL_STAGES_H

#include "backends/backend.h"
#include "backends/serial/grid.h"
#include "kernels/node.h"
#include "kernels/stencil.h"

/* Makes a particle's stencil exist. Its corners between them touch every block that it does. */
static inline bool touch_stencil(sparse_grid* grid, const mpm_site* site) {
  for (int corner = 0; corner < 1 << MPM_DIM; corner++) {
    int index[3] = {0, 0, 0};
    FOR_AXES(a) {
      index[a] = site->node[a] + (corner >> a & 1 ? 1 : -1);
    }
    if (!grid_touch(grid, index)) {
      return false;
    }
  }
  return true;
}

static inline grid_node* stencil_node(const sparse_grid* grid, const mpm_site* site, int n) {
  int index[3] = {0, 0, 0};
  FOR_AXES(a) {
    index[a] = site->node[a] + stencil_step(n, a);
  }
  return grid_node_at(grid, index);
}

/* Particles to grid. False for want of memory. */
static inline bool scatter(const mpm_model* model, const mpm_particles* particles, double dt,
                           sparse_grid* grid) {
  for (int64_t id = 0; id < model->particle_count; id++) {
    const mpm_site* site = &particles->sites[id];
    const particle* p = (const particle*)particles->states + id;
    const material m = material_from(&model->materials[site->body]);
    const weights w = weights_at(&p->offset);
    const stencil_field momentum = particle_momentum(p, &m, S(dt / model->domain.cell_size));
    if (!touch_stencil(grid, site)) {
      return false;
    }
    for (int n = 0; n < STENCIL_NODES; n++) {
      grid_node* node = stencil_node(grid, site, n);

      const scalar weight = stencil_weight(&w, n);
      const vector carried = stencil_value(&momentum, n);
      node->mass += weight * p->mass;
      FOR_AXES(a) {
        node->motion.at[a] += weight * carried.at[a];
      }
    }
  }
  return true;
}

/* Momentum to velocity. Returns the top speed. */
static inline double update(const mpm_domain* domain, const sparse_grid* grid,
                            mpm_frame_work* work) {
  const node_step step = node_step_for(domain, &work->clock);
  scalar top_speed_squared = 0;
  work->grid_mass = 0;
  for (int64_t n = 0; n < grid_node_count(grid); n++) {
    int index[3];
    grid_node* node = grid_nth_node(grid, n, index);
    vector place;
    FOR_AXES(a) {
      place.at[a] = S(index[a] - MPM_FIRST_NODE);
    }
    work->grid_mass += (double)node->mass;
    node->motion = node_velocity(&step, node->mass, &node->motion);
    for (int wall = 0; wall < 2 * MPM_DIM; wall++) {
      if (wall_reaches(domain, wall, index[wall / 2], index[wall / 2])) {
        wall_load load = wall_load_zero();
        node_meet_wall(&step, wall, &place, node->mass, &node->motion, &load);
        for (int a = 0; a < 3; a++) {
          work->walls[wall].impulse[a] += (double)load.impulse[a];
          work->walls[wall].moment[a] += (double)load.moment[a];
        }
      }
    }
    top_speed_squared =
        real_max(top_speed_squared, node_limit_speed(&step, node->mass, &node->motion));
  }
  return sqrt((double)top_speed_squared);
}

/* Grid to particles.  */
static inline void gather(const mpm_model* model, const mpm_particles* particles, double dt,
                          const sparse_grid* grid) {
  for (int64_t id = 0; id < model->particle_count; id++) {
    mpm_site* site = &particles->sites[id];
    particle* p = (particle*)particles->states + id;
    const material m = material_from(&model->materials[site->body]);
    const weights w = weights_at(&p->offset);
    stencil_field sums = {vector_splat(0), matrix_zero()};
    for (int n = 0; n < STENCIL_NODES; n++) {
      stencil_add(&sums, n, stencil_weight(&w, n), stencil_node(grid, site, n)->motion.at);
    }
    const vector travel = particle_advance(p, &m, &sums, S(dt / model->domain.cell_size));
    const vector nodes = particle_move(p, &travel);
    FOR_AXES(a) {
      site->node[a] += (int32_t)nodes.at[a];
    }
  }
}

#endif
