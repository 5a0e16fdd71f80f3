/* A warp's pass over one block of particles. Within a subframe, one step's gather and the next
 * one's scatter are the same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_GPU_KERNELS_PARTICLE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_PARTICLE_PASS_H

#include "backends/gpu/kernels/tile_contact.h"

typedef struct {
  tile nodes;
  tile_contact contact;
  /* Of the present bin. They are here because in double precision the registers are full. */
  material body_material;
  nearby_walls walls;
} warp_memory;

typedef struct {
  int body;
  int material_numbers;
  coordinates block, middle;
  bool near_colliders;
  scalar gather_rate, scatter_rate;
  /* Of this lane's particles so far. */
  uint32_t reach;
  scalar farthest;
  scalar wave_modulus; /* in this bin */
} block_work;

GPU_FUNCTION particle read_particle(const mpm_gpu_pass* pass, const block_work* work, int64_t i,
                                    binned_particle* k, material_state* state) {
  const int64_t id = packed_ids(pass, pass->packed)[i];
  const particle p = *id_order_row(pass, id);
  FOR_AXES(a) {
    const int node = pass->sites[id].node[a] - work->middle.at[a];
    k->place.at[a] = place_from(S(node), p.offset.at[a]);
  }
  k->mass = p.mass;
  *state = state_load(id_order_state(pass, id), work->material_numbers);
  state_copy(packed_state(pass, pass->packed, i), id_order_state(pass, id), work->material_numbers,
             pass->state_numbers);
  return p;
}

GPU_FUNCTION void write_particle(const mpm_gpu_pass* pass, const block_work* work, int64_t i,
                                 const binned_particle* k, const material_state* state,
                                 const vector* travel, particle* p) {
  const int64_t id = packed_ids(pass, pass->packed)[i];
  const vector moved = particle_move(p, travel);
  mpm_site site = {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, work->body};
  FOR_AXES(a) {
    site.node[a] = work->middle.at[a] + (int)(real_floor(k->place.at[a]) + moved.at[a]);
  }
  pass->sites[id] = site;
  *id_order_row(pass, id) = *p;
  state_store(id_order_state(pass, id), work->material_numbers, state);
  state_copy(id_order_state(pass, id), packed_state(pass, pass->packed, i), work->material_numbers,
             pass->state_numbers);
}

/* Returns the travel. */
GPU_FUNCTION vector gather_particle(const mpm_gpu_pass* pass, const block_work* work,
                                    const warp_memory* t, int64_t i, binned_particle* k,
                                    material_state* state, particle* p, response* r) {
  p->mass = k->mass;
  stencil_sums sums = tile_gather(&t->nodes, &k->place, &p->offset);
  if (work->near_colliders) {
    const tile_position at = place_position(&work->block, &k->place);
    tile_gather_split_nodes(&t->contact, pass, i, &at, &sums);
  }
  const state_view stored = packed_state(pass, pass->packed, i);
  *state = state_load(stored, work->material_numbers);
  state->at[0] = k->first_state;
  const vector from_middle = place_from_middle(&k->place);
  const vector travel = particle_advance(p, state->at, stored, &t->body_material, &sums,
                                         work->gather_rate, &t->walls, &from_middle, r);
  k->mass = p->mass;
  return travel;
}

GPU_FUNCTION void pass_particle(mpm_transfer kind, const mpm_gpu_pass* pass, block_work* work,
                                warp_memory* t, int64_t i, binned_particle k) {
  particle p;
  material_state state;
  response r;
  if (kind == MPM_P2G) {
    p = read_particle(pass, work, i, &k, &state);
    r = material_response(&t->body_material, state.at, &p.affine);
  } else {
    const vector travel = gather_particle(pass, work, t, i, &k, &state, &p, &r);
    if (kind == MPM_G2P) {
      write_particle(pass, work, i, &k, &state, &travel, &p);
      return;
    }
    FOR_AXES(a) {
      k.place.at[a] += travel.at[a];
    }
  }
  packed_store(pass, i, &k, kind == MPM_P2G || t->walls.open);
  state_store(packed_state(pass, pass->packed, i), work->material_numbers, &state);
  const tile_position at = place_position(&work->block, &k.place);
  p.offset = at.offset;
  work->wave_modulus = particle_raise_wave(&p, &r, work->wave_modulus);
  stencil_field momentum = particle_momentum(&p, &r.stress, &t->body_material, work->scatter_rate);
  const uint32_t incompatible =
      work->near_colliders ? tile_post_to_split_nodes(&t->contact, pass, i, &at, &p, &momentum) : 0;
  work->reach |= tile_post(&t->nodes, &at, &p, &momentum, incompatible);
  FOR_AXES(a) {
    work->farthest = real_max(work->farthest, real_max(k.place.at[a], -k.place.at[a]));
  }
}

GPU_FUNCTION void pass_bin(mpm_transfer kind, const mpm_gpu_pass* pass, block_work* work,
                           warp_memory* t, int bin) {
  work->body = bin_key_body(pass, pass->bins.keys[bin]);
  work->material_numbers = pass->materials[work->body].material_numbers;
  if (gpu_lane() == 0) {
    t->body_material = material_from(&pass->materials[work->body]);
    t->walls =
        walls_near(&pass->domain, &work->middle, pass->materials[work->body].uses_volume_fraction);
  }
  gpu_barrier();
  work->wave_modulus = 0;
  const int64_t start = pass->bins.start[bin];
  const int64_t end = pass->bins.start[bin + 1];
  binned_particle next = {vector_splat(0), 0, 0};
  if (kind != MPM_P2G && start + gpu_lane() < end) {
    next = packed_load(pass, pass->packed, start + gpu_lane());
  }
  for (int64_t first = start; first < end; first += WARP) {
    const int64_t i = first + gpu_lane();
    const binned_particle k = next;
    /* Loaded a round ahead, as few warps fit beside their tiles to hide the wait. */
    if (kind != MPM_P2G && i + WARP < end) {
      next = packed_load(pass, pass->packed, i + WARP);
    }
    if (i < end) {
      pass_particle(kind, pass, work, t, i, k);
    }
    if (kind != MPM_G2P) {
      const int count = end - first < WARP ? (int)(end - first) : (int)WARP;
      tile_scatter(&t->nodes, count);
      if (work->near_colliders) {
        tile_scatter_to_split_nodes(&t->nodes, &t->contact, &t->body_material, count);
      }
    }
  }
  if (kind != MPM_G2P && !material_is_liquid(&t->body_material)) {
    raise_to(&pass->control->wave_speed_squared,
             (double)warp_max(work->wave_modulus) / (double)t->body_material.density);
  }
}

GPU_FUNCTION bool share_a_block(const mpm_gpu_pass* pass, int first_bin, int bin) {
  return bin >= 0 && bin < pass->bins.count &&
         (pass->bins.keys[first_bin] ^ pass->bins.keys[bin]) >> pass->body_bits == 0;
}

GPU_FUNCTION void pass_block(mpm_transfer kind, const mpm_gpu_pass* pass, warp_memory* t) {
  /* The warp of a block's first bin does them all. */
  const int first_bin = pass->first_bin + gpu_warp();
  if ((kind == MPM_G2P2G && pass->control->paused) ||
      share_a_block(pass, first_bin, first_bin - 1)) {
    return;
  }
  block_work work;
  work.block = bin_key_block(pass, pass->bins.keys[first_bin]);
  work.middle = tile_middle(&work.block);
  work.near_colliders =
      pass->colliders.count > 0 && tile_find_contact(kind, &t->contact, pass, first_bin);
  work.gather_rate = S(pass->control->clock.last_dt / pass->domain.cell_size);
  work.scatter_rate = S(pass->control->clock.dt / pass->domain.cell_size);
  work.reach = 0;
  work.farthest = 0;
  if (kind != MPM_P2G) {
    tile_load_velocity(&t->nodes, pass, first_bin);
  }
  for (int bin = first_bin; share_a_block(pass, first_bin, bin); bin++) {
    /* In a mixed model each bin has the tile to itself. */
    if (kind != MPM_G2P && (bin == first_bin || pass->volumes)) {
      tile_clear_momentum(&t->nodes);
    }
    gpu_barrier();
    pass_bin(kind, pass, &work, t, bin);
    if (kind != MPM_G2P && pass->volumes) {
      tile_add_volumes(&t->nodes, pass, first_bin, t->body_material.volume_per_mass);
    }
    if (kind != MPM_G2P && (pass->volumes || !share_a_block(pass, first_bin, bin + 1))) {
      work.reach = warp_or(work.reach);
      tile_flush_momentum(&t->nodes, pass, first_bin, work.reach);
      gpu_barrier();
    }
  }
  if (kind != MPM_G2P) {
    raise_to(&pass->control->drift, (double)(warp_max(work.farthest) - S(CORE_REACH)));
    if (gpu_lane() == 0) {
      pass->reach[first_bin] = work.reach;
    }
  }
}

GPU_KERNEL(p2g) {
  GPU_SHARED(warp_memory, t);
  pass_block(MPM_P2G, &pass, t);
}

GPU_KERNEL(g2p2g) {
  GPU_SHARED(warp_memory, t);
  pass_block(MPM_G2P2G, &pass, t);
}

GPU_KERNEL(g2p) {
  GPU_SHARED(warp_memory, t);
  pass_block(MPM_G2P, &pass, t);
}

#endif
