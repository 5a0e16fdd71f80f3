/* A warp's pass over one block of particles. Within a frame, one step's gather and the next one's
 * scatter are the same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_CUDA_PARTICLE_PASS_H
#define MPM_BACKENDS_CUDA_PARTICLE_PASS_H

#include "backends/cuda/tile.h"

typedef struct {
  material substance;
  int body;
  coordinates block;
  scalar gather_rate, scatter_rate;
  /* Of this lane's particles so far. */
  uint32_t reach;
  scalar farthest;
} block_work;

GPU_FUNCTION particle read_particle(const mpm_gpu_pass* pass, const block_work* work, int64_t i,
                                    binned_particle* k) {
  const int64_t id = packed_ids(pass, pass->packed)[i];
  const particle p = ((const particle*)pass->states)[id];
  FOR_AXES(a) {
    const int node = pass->sites[id].node[a] - tile_middle(work->block.at[a]);
    k->place.at[a] = place_from(S(node), p.offset.at[a]);
  }
  k->mass = p.mass;
  return p;
}

GPU_FUNCTION void write_particle(const mpm_gpu_pass* pass, const block_work* work, int64_t i,
                                 const binned_particle* k, const vector* travel, particle* p) {
  const int64_t id = packed_ids(pass, pass->packed)[i];
  const vector moved = particle_move(p, travel);
  mpm_site site = {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, work->body};
  FOR_AXES(a) {
    site.node[a] = tile_middle(work->block.at[a]) + (int)(real_floor(k->place.at[a]) + moved.at[a]);
  }
  pass->sites[id] = site;
  ((particle*)pass->states)[id] = *p;
}

GPU_FUNCTION void pass_particle(pass_kind kind, const mpm_gpu_pass* pass, block_work* work, tile* t,
                                int64_t i, binned_particle k) {
  particle p;
  if (kind == OPEN_FRAME) {
    p = read_particle(pass, work, i, &k);
  } else {
    p.mass = k.mass;
    material_copy_state(p.state, k.state);
    const stencil_field sums = tile_gather(t, &k.place, &p.offset);
    const vector travel = particle_advance(&p, &work->substance, &sums, work->gather_rate);
    if (kind == CLOSE_FRAME) {
      write_particle(pass, work, i, &k, &travel, &p);
      return;
    }
    FOR_AXES(a) {
      k.place.at[a] += travel.at[a];
    }
  }
  material_copy_state(k.state, p.state);
  packed_store(pass, i, &k, kind == OPEN_FRAME);
  work->reach |= tile_post(t, &k.place, &p, &work->substance, work->scatter_rate);
  FOR_AXES(a) {
    work->farthest = real_max(work->farthest, real_max(k.place.at[a], -k.place.at[a]));
  }
}

GPU_FUNCTION void pass_bin(pass_kind kind, const mpm_gpu_pass* pass, block_work* work, tile* t,
                           int bin) {
  work->body = bin_key_body(pass, pass->bins.keys[bin]);
  work->substance = material_from(&pass->materials[work->body]);
  const int64_t start = pass->bins.start[bin];
  const int64_t end = pass->bins.start[bin + 1];
  binned_particle next = {vector_splat(0), 0, {0}};
  if (kind != OPEN_FRAME && start + gpu_lane() < end) {
    next = packed_load(pass, pass->packed, start + gpu_lane());
  }
  for (int64_t first = start; first < end; first += WARP) {
    const int64_t i = first + gpu_lane();
    const binned_particle k = next;
    /* Loaded a round ahead, as few warps fit beside their tiles to hide the wait. */
    if (kind != OPEN_FRAME && i + WARP < end) {
      next = packed_load(pass, pass->packed, i + WARP);
    }
    if (i < end) {
      pass_particle(kind, pass, work, t, i, k);
    }
    if (kind != CLOSE_FRAME) {
      tile_scatter(t, end - first < WARP ? (int)(end - first) : (int)WARP);
    }
  }
}

GPU_FUNCTION bool share_a_block(const mpm_gpu_pass* pass, int first_bin, int bin) {
  return bin >= 0 && bin < pass->bins.count &&
         (pass->bins.keys[first_bin] ^ pass->bins.keys[bin]) >> pass->body_bits == 0;
}

GPU_FUNCTION void pass_block(pass_kind kind, const mpm_gpu_pass* pass, tile* t) {
  /* The warp of a block's first bin does them all. */
  const int first_bin = pass->first_bin + gpu_warp();
  if ((kind == FUSED_STEP && pass->control->paused) ||
      share_a_block(pass, first_bin, first_bin - 1)) {
    return;
  }
  block_work work;
  work.block = bin_key_block(pass, pass->bins.keys[first_bin]);
  work.gather_rate = S(pass->control->clock.last_dt / pass->domain.cell_size);
  work.scatter_rate = S(pass->control->clock.dt / pass->domain.cell_size);
  work.reach = 0;
  work.farthest = 0;
  if (kind != OPEN_FRAME) {
    tile_load_velocity(t, pass, first_bin);
  }
  if (kind != CLOSE_FRAME) {
    tile_clear_momentum(t);
  }
  gpu_barrier();
  for (int bin = first_bin; share_a_block(pass, first_bin, bin); bin++) {
    pass_bin(kind, pass, &work, t, bin);
  }
  if (kind != CLOSE_FRAME) {
    const uint32_t reach = warp_or(work.reach);
    tile_flush_momentum(t, pass, first_bin, reach);
    raise_to(&pass->control->stray, (double)(warp_max(work.farthest) - S(CORE_REACH)));
    if (gpu_lane() == 0) {
      pass->reach[first_bin] = reach;
    }
  }
}

GPU_KERNEL(open_frame) {
  GPU_SHARED(tile, t);
  pass_block(OPEN_FRAME, &pass, t);
}

GPU_KERNEL(fused_step) {
  GPU_SHARED(tile, t);
  pass_block(FUSED_STEP, &pass, t);
}

GPU_KERNEL(close_frame) {
  GPU_SHARED(tile, t);
  pass_block(CLOSE_FRAME, &pass, t);
}

#endif
