/* A pass over blocks of particles. Within a frame, one step's gather and the next one's scatter are
 * the same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_OPENMP_PARTICLE_PASS_H
#define MPM_BACKENDS_OPENMP_PARTICLE_PASS_H

#include "backends/openmp/stencil.h"

enum { PACKETS_AHEAD = 3 };

/* What the packets of one bin share. */
typedef struct {
  mpm_particles particles;
  material material;
  scalar gather_rate, scatter_rate;
  mpm_site middle; /* of the tile */
} bin_work;

static inline scalar* numbers_of(const mpm_particles* particles, int64_t id) {
  return (scalar*)particles->states + id * PARTICLE_NUMBERS;
}

/* Neighbours in a bin are strangers in id order, so each is a miss unless fetched ahead. */
static inline void prefetch_particles(const mpm_particles* particles, const packet* k, int count) {
  for (int lane = 0; lane < count; lane++) {
    __builtin_prefetch(&particles->sites[k->id[lane]]);
    __builtin_prefetch(numbers_of(particles, k->id[lane]));
    __builtin_prefetch(numbers_of(particles, k->id[lane]) + PARTICLE_NUMBERS - 1);
  }
}

MPM_INLINE void prefetch_packet(const packet* k) {
  MPM_UNROLL
  for (int i = 0; i < PACKET_REALS; i += CACHE_LINE_REALS) {
    __builtin_prefetch((const real*)k + i, 1);
  }
}

MPM_INLINE void read_particles(const bin_work* work, packet* k, int count, particle* p) {
  vector node = vector_splat(0);
  for (int lane = 0; lane < LANES; lane++) {
    const int64_t id = k->id[lane < count ? lane : count - 1];
    MPM_UNROLL
    for (int n = 0; n < PARTICLE_NUMBERS; n++) {
      ((scalar*)p)[n * LANES + lane] = numbers_of(&work->particles, id)[n];
    }
    FOR_AXES(a) {
      node.at[a][lane] = S(work->particles.sites[id].node[a] - work->middle.node[a]);
    }
  }
  FOR_AXES(a) {
    k->place.at[a] = place_from(node.at[a], p->offset.at[a]);
  }
  k->mass = p->mass;
}

MPM_INLINE void write_particles(const bin_work* work, const packet* k, int count,
                                const vector* travel, particle* p) {
  const vector moved = particle_move(p, travel);
  vector node;
  FOR_AXES(a) {
    node.at[a] = real_floor(k->place.at[a]) + moved.at[a];
  }
  for (int lane = 0; lane < count; lane++) {
    MPM_UNROLL
    for (int n = 0; n < PARTICLE_NUMBERS; n++) {
      numbers_of(&work->particles, k->id[lane])[n] = ((const scalar*)p)[n * LANES + lane];
    }
    mpm_site* site = &work->particles.sites[k->id[lane]];
    *site = work->middle;
    FOR_AXES(a) {
      site->node[a] += (int32_t)node.at[a][lane];
    }
  }
}

MPM_INLINE void pass_packet(pass_kind kind, const bin_work* work, tile* t, packet* k, int count) {
  particle p;
  if (kind == OPEN_FRAME) {
    read_particles(work, k, count, &p);
  } else {
    p.mass = k->mass;
    material_copy_state(p.state, k->state);
    const stencil_field sums = stencil_gather(t, &k->place, &p.offset);
    const vector travel = particle_advance(&p, &work->material, &sums, work->gather_rate);
    if (kind == CLOSE_FRAME) {
      write_particles(work, k, count, &travel, &p);
      return;
    }
    FOR_AXES(a) {
      k->place.at[a] += travel.at[a];
    }
  }
  material_copy_state(k->state, p.state);
  stencil_scatter(t, &k->place, &p, &work->material, work->scatter_rate, count);
}

MPM_INLINE void pass_bin(pass_kind kind, const mpm_pass* pass, const mpm_bin* bin, tile* t,
                         spread* box) {
  const double cell_size = pass->model->domain.cell_size;
  bin_work work = {.particles = pass->particles,
                   .material = material_from(&pass->model->materials[bin->body]),
                   .gather_rate = S(pass->clock->last_dt / cell_size),
                   .scatter_rate = S(pass->clock->dt / cell_size),
                   .middle = {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, bin->body}};
  FOR_AXES(a) {
    work.middle.node[a] = tile_middle(
        block_key_coordinate(block_table_key(&pass->layout->block_keys, bin->block), a));
  }
  packet* k = bin_packets(pass->layout, bin);
  for (int64_t left = bin->count; left > 0; left -= LANES, k++) {
    if (kind != FUSED_STEP && left > LANES) {
      prefetch_particles(&work.particles, k + 1, lanes_in_use(left - LANES));
    }
    if (kind == FUSED_STEP) {
      prefetch_packet(k + PACKETS_AHEAD);
    }
    pass_packet(kind, &work, t, k, lanes_in_use(left));
    spread_include(box, &k->place);
  }
}

MPM_INLINE void pass_blocks(pass_kind kind, const mpm_pass* pass, int64_t first_group,
                            int64_t end_group, int thread) {
  const int32_t* order = pass->layout->order.data;
  const int64_t end = pass->groups[end_group];
  thread_scratch* scratch = (thread_scratch*)pass->scratch + thread;
  for (int64_t i = pass->groups[first_group]; i < end; i++) {
    mpm_block* block = layout_block(pass->layout, order[i]);

    if (kind != OPEN_FRAME) {
      tile_load_velocity(&scratch->tile, block, pass);
    }
    if (kind == FUSED_STEP && i + 1 < end) {
      tile_prefetch(layout_block(pass->layout, order[i + 1]), pass);
    }
    spread box = spread_empty();
    for (int32_t bin = block->first_bin; bin >= 0; bin = layout_bin(pass->layout, bin)->next) {
      pass_bin(kind, pass, layout_bin(pass->layout, bin), &scratch->tile, &box);
    }
    if (kind != CLOSE_FRAME) {
      const double stray = (double)block_set_reach(block, &box);
      if (stray > scratch->report.farthest_stray) {
        scratch->report.farthest_stray = stray;
      }
      tile_flush_momentum(&scratch->tile, block, pass);
    }
  }
}

static void open_frame(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(OPEN_FRAME, pass, begin, end, thread);
}

static void fused_step(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(FUSED_STEP, pass, begin, end, thread);
}

static void close_frame(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(CLOSE_FRAME, pass, begin, end, thread);
}

#endif
