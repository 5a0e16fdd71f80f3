/* A pass over blocks of particles. Within a subframe, one step's gather and the next one's scatter
 * are the same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_SIMD_PARTICLE_PASS_H
#define MPM_BACKENDS_SIMD_PARTICLE_PASS_H

#include "backends/simd/id_order.h"
#include "backends/simd/scratch.h"
#include "backends/simd/stencil.h"

#define CONTACT_KERNELS MPM_OF_VARIANT(MPM_JOIN(mpm_contact, MPM_INSTRUCTIONS))
extern const mpm_contact_kernels CONTACT_KERNELS;

/* What the packets of one bin share. */
typedef struct {
  const mpm_pass* pass;
  id_order ids;
  material material;
  nearby_walls walls;
  scalar gather_rate, scatter_rate;
  real wave_modulus; /* the most so far */
} bin_work;

static inline void* contact_block_at(const mpm_contact_grid* contact, int64_t grid) {
  const int32_t slot = contact->slots[grid];
  return slot < 0 ? NULL : contact->blocks + (size_t)slot * CONTACT_KERNELS.block_bytes;
}

/* Returns whether the block's particles have CPIC state to use or to set. At the start of a
 * subframe all do.
 */
static bool find_contact(mpm_transfer kind, const mpm_pass* pass, int32_t block,
                         mpm_packet_contact* contact) {
  *contact = (mpm_packet_contact){.block = hash_table_key(&pass->layout->block_keys, block),
                                  .lanes = LANES};
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int64_t grid = layout_block(pass->layout, block)->grid[corner];
    contact->last[corner] =
        kind == MPM_P2G ? NULL : contact_block_at(&pass->last_contact, grid_as_updated(pass, grid));
    contact->next[corner] = kind == MPM_G2P ? NULL : contact_block_at(&pass->contact, grid);
    contact->any_last |= contact->last[corner] != NULL;
    contact->any_next |= contact->next[corner] != NULL;
  }
  return kind == MPM_P2G || contact->any_last || contact->any_next;
}

/* Returns the travel. */
MPM_INLINE vector gather_packet(const bin_work* work, const mpm_packet_contact* contact,
                                const tile* t, packet* k, particle* p, response* r) {
  p->mass = k->mass;
  stencil_sums sums = stencil_gather(t, &k->place, &p->offset);
  if (contact && contact->any_last) {
    CONTACT_KERNELS.gather(work->pass, contact, &sums);
  }
  const vector from_middle = place_from_middle(&k->place);
  const vector travel = particle_advance(p, k->kept, (state_view){k->kept, 1}, &work->material,
                                         &sums, work->gather_rate, &work->walls, &from_middle, r);
  if (work->walls.open) {
    k->mass = p->mass;
  }
  return travel;
}

MPM_INLINE void scatter_packet(const bin_work* work, const mpm_packet_contact* contact, tile* t,
                               packet* k, int count, particle* p, const symmetric* stress) {
  row_weights w;
  row_weights_at(&k->place, &p->offset, &w);
  stencil_field momentum = particle_momentum(p, stress, &work->material, work->scatter_rate);
  const scalar* incompatible = NULL;
  if (contact) {
    real* cpic = contact->cpic;
    cpic[CPIC_INCOMPATIBLE] = real_splat(0);
    cpic[CPIC_DISTANCE] = real_splat(S(COLLIDER_FAR));
    if (contact->any_next && CONTACT_KERNELS.scatter(work->pass, contact, p, &momentum)) {
      incompatible = (const scalar*)&cpic[CPIC_INCOMPATIBLE];
    }
  }
  stencil_scatter(t, &w, &momentum, p->mass, incompatible, count);
}

/* `contact` is NULL far from colliders. */
MPM_INLINE void pass_packet(mpm_transfer kind, bin_work* work, mpm_packet_contact* contact, tile* t,
                            packet* k, int count) {
  if (contact) {
    contact->count = count;
    contact->place = &k->place;
    contact->cpic = k->kept + work->ids.state_numbers;
  }
  particle p;
  response r;
  if (kind == MPM_P2G) {
    read_particles(&work->ids, k, count, &p);
    r = material_response(&work->material, k->kept, &p.affine);
  } else {
    const vector travel = gather_packet(work, contact, t, k, &p, &r);
    if (kind == MPM_G2P) {
      write_particles(&work->ids, k, count, &travel, &p);
      return;
    }
    FOR_AXES(a) {
      k->place.at[a] += travel.at[a];
    }
  }
  work->wave_modulus = particle_raise_wave(&p, &r, work->wave_modulus);
  scatter_packet(work, contact, t, k, count, &p, &r.stress);
}

MPM_INLINE void pass_bin(mpm_transfer kind, const mpm_pass* pass, const mpm_bin* bin,
                         mpm_packet_contact* contact, thread_scratch* scratch, spread* box) {
  const mpm_model* model = pass->model;
  const mpm_body_material* body_material = &model->materials[bin->body];
  const coordinates block =
      block_coordinates(hash_table_key(&pass->layout->block_keys, bin->block));
  const coordinates middle = tile_middle(&block);
  bin_work work = {.pass = pass,
                   .ids = {*pass->particles,
                           model->state_numbers,
                           {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, bin->body}},
                   .material = material_from(body_material),
                   .walls =
                       walls_near(&model->domain, &middle, body_material->uses_volume_fraction),
                   .gather_rate = S(pass->clock->last_dt / model->domain.cell_size),
                   .scatter_rate = S(pass->clock->dt / model->domain.cell_size)};
  FOR_AXES(a) {
    work.ids.middle.node[a] = middle.at[a];
  }
  if (contact) {
    contact->body = bin->body;
  }
  packet* k = bin_packets(pass, pass->layout, bin);
  for (int64_t left = bin->count; left > 0; left -= LANES, k = packet_after(pass, k, 1)) {
    if (kind != MPM_G2P2G && left > LANES) {
      prefetch_particles(&work.ids.particles, packet_after(pass, k, 1), lanes_in_use(left - LANES));
    }
    if (kind == MPM_G2P2G) {
      prefetch_packet(packet_after(pass, k, PACKETS_AHEAD), body_material->state_numbers);
      lookahead_fetch(&scratch->ahead);
    }
    for (int i = 0; contact && i < CPIC_NUMBERS; i += CACHE_LINE_REALS) {
      __builtin_prefetch(packet_after(pass, k, PACKETS_AHEAD)->kept + model->state_numbers + i, 1);
    }
    pass_packet(kind, &work, contact, &scratch->tile, k, lanes_in_use(left));
    spread_include(box, &k->place);
  }
  if (kind != MPM_G2P && !material_is_liquid(&work.material)) {
    const double squared = (double)lanes_max(work.wave_modulus) / (double)work.material.density;
    if (squared > scratch->report.wave_speed_squared) {
      scratch->report.wave_speed_squared = squared;
    }
  }
}

/* Nearly all steps are fused and nearly all blocks far from colliders, so those have code of their
 * own, which calls nothing and keeps its registers. */
static __attribute__((noinline)) void
fused_bin_near_colliders(const mpm_pass* pass, const mpm_bin* bin, mpm_packet_contact* contact,
                         thread_scratch* scratch, spread* box) {
  pass_bin(MPM_G2P2G, pass, bin, contact, scratch, box);
}

MPM_INLINE void pass_block(mpm_transfer kind, const mpm_pass* pass, int32_t number,
                           thread_scratch* scratch) {
  mpm_block* block = layout_block(pass->layout, number);
  mpm_packet_contact contact;
  const bool near = pass->colliders.count > 0 && find_contact(kind, pass, number, &contact);
  spread box = spread_empty();
  for (int32_t n = block->first_bin; n >= 0; n = layout_bin(pass->layout, n)->next) {
    const mpm_bin* bin = layout_bin(pass->layout, n);
    if (kind == MPM_G2P2G && near) {
      spread own = box;
      fused_bin_near_colliders(pass, bin, &contact, scratch, &own);
      box = own;
    } else {
      pass_bin(kind, pass, bin, kind != MPM_G2P2G && near ? &contact : NULL, scratch, &box);
    }
    if (kind != MPM_G2P && (bin->next < 0 || pass->volumes)) {
      lookahead_finish(&scratch->ahead);
      const double drift = (double)block_set_reach(block, &box);
      if (drift > scratch->report.drift) {
        scratch->report.drift = drift;
      }
      if (pass->volumes) {
        tile_add_volumes(&scratch->tile, block, pass,
                         S(pass->model->materials[bin->body].volume_per_mass));
      }
      tile_flush_momentum(&scratch->tile, block, pass);
    }
  }
}

MPM_INLINE void pass_blocks(mpm_transfer kind, const mpm_pass* pass, int64_t first_group,
                            int64_t end_group, int thread) {
  const int32_t* order = pass->layout->order.data;
  const int64_t end = layout_group_start(pass->layout, end_group);
  thread_scratch* scratch = (thread_scratch*)pass->scratch + thread;
  for (int64_t i = layout_group_start(pass->layout, first_group); i < end; i++) {
    if (kind != MPM_P2G) {
      tile_load_velocity(&scratch->tile, layout_block(pass->layout, order[i]), pass);
    }
    if (kind == MPM_G2P2G && i + 1 < end) {
      lookahead_begin(&scratch->ahead, pass, order[i + 1]);
      __builtin_prefetch(layout_block(pass->layout, order[i + 2 < end ? i + 2 : i]));
    }
    pass_block(kind, pass, order[i], scratch);
  }
}

static void p2g(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_P2G, pass, begin, end, thread);
}

static void g2p2g(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_G2P2G, pass, begin, end, thread);
}

static void g2p(const void* pass, int64_t begin, int64_t end, int thread) {
  pass_blocks(MPM_G2P, pass, begin, end, thread);
}

#endif
