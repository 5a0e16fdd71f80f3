/* The transfers, with a group for each bin. One step's gather and the next one's scatter are the
 * same pass (G2P2G, Wang et al. 2020). */
#ifndef MPM_BACKENDS_GPU_KERNELS_PARTICLE_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_PARTICLE_PASS_H

#include "backends/gpu/kernels/particle_step.h"

typedef struct {
  pass_memory plain;
  split_parcel parcels[LANES];
} contact_pass_memory;

/* Over one lane's particles. */
typedef struct {
  uint32_t reach;
  scalar wave_modulus;
  /* No pass needs both, so they share a register. */
  union {
    scalar drift;         /* from the tile's middle, in a remap */
    scalar speed_squared; /* in a substep */
  };
} lane_report;

GPU_FUNCTION void find_contact_tiles(pass_scope scope, const mpm_gpu_pass* pass, bin_work* work) {
  bool near = scope.kind == MPM_P2G;
  MPM_ROLLED
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const int64_t block = pass->tile_blocks[(int64_t)gpu_group() * TILE_CORNERS + corner];
    work->last.blocks[corner] = contact_of(&pass->last_contact, block);
    work->next.blocks[corner] = contact_of(&pass->contact, block);
    near |= work->last.blocks[corner] || work->next.blocks[corner];
  }
  work->near_colliders = near;
}

/* Lanes far enough apart to run side by side each take a part. */
GPU_FUNCTION void prepare_bin(pass_scope scope, const mpm_gpu_pass* pass, pass_memory* shared) {
  bin_work* work = &shared->work;
  if (gpu_lane() == 0) {
    const mpm_body_material* given = bin_material(pass, gpu_group());
    work->body = bin_key_body(pass, pass->bins.keys[gpu_group()]);
    work->body_material = material_from(given);
    work->material_numbers = given->material_numbers;
    work->block = bin_key_block(pass, pass->bins.keys[gpu_group()]);
    const coordinates middle = tile_middle(&work->block);
    work->walls = walls_near(&pass->domain, &middle, given->uses_volume_fraction);
    work->near_colliders = false;
    if (scope.contact && pass->collider_count > 0) {
      find_contact_tiles(scope, pass, work);
    }
  } else if (gpu_lane() == LANES - 1) {
    work->step = hold_step_for(&pass->domain, &pass->control->clock);
    shared->reach = 0;
  }
}

/* Returns the cell that it posted to, or -1. */
GPU_FUNCTION int pass_particle(pass_scope scope, const mpm_gpu_pass* pass, pass_memory* shared,
                               split_parcel* parcels, int64_t i, lane_report* report) {
  outgoing out;
  if (scope.kind == MPM_SUBSTEP) {
    take_substep(scope, pass, shared, i, &out, &report->speed_squared);
  } else {
    take_remap(scope, pass, shared, i, &out);
  }
  if (scope.kind == MPM_G2P) {
    return -1;
  }
  const tile_position at = place_position(&shared->work.block, &out.place);
  if (scope.family != MPM_LIQUID) {
    report->wave_modulus = particle_raise_wave(&out.p, &out.r, report->wave_modulus);
  }
  if (scope.kind != MPM_SUBSTEP) {
    report->reach |= stencil_reach(&at.node);
    FOR_AXES(a) {
      report->drift = real_max(report->drift, real_max(out.place.at[a], -out.place.at[a]));
    }
  }
  const uint32_t incompatible =
      is_near(scope, &shared->work)
          ? post_to_split_nodes(scope, pass, &shared->work, i, &at, &out, parcels)
          : 0;
  return scatter_post(&shared->scatter, &at, &out.field, out.last,
                      incompatible | (scope.kind == MPM_SUBSTEP ? out.light_nodes : 0));
}

/* A substep leaves the reach and the drift as its remap found them. */
GPU_FUNCTION void finish_bin(pass_scope scope, const mpm_gpu_pass* pass, pass_memory* shared,
                             const lane_report* own) {
  mpm_gpu_bin_report* report = &pass->reports[gpu_group()];
  const bool remap = scope.kind != MPM_SUBSTEP;
  shared->maxima[0][gpu_lane()] = own->wave_modulus;
  shared->maxima[1][gpu_lane()] = remap ? own->drift : own->speed_squared;
  if (own->reach) {
    gpu_atomic_or(&shared->reach, own->reach);
  }
  gpu_barrier();
  if (scope.kind != MPM_G2P) {
    scatter_end(&shared->scatter, pass, remap ? shared->reach : report->reach);
  }
  if (gpu_lane() < 2) {
    scalar max = 0;
    for (int lane = 0; lane < LANES; lane++) {
      max = real_max(shared->maxima[gpu_lane()][lane], max);
    }
    if (gpu_lane() == 0) {
      report->wave_speed_squared = (double)max / (double)shared->work.body_material.density;
    } else if (remap) {
      report->speed_squared = 0;
      report->drift = (double)(max - S(CORE_REACH));
      report->reach = shared->reach;
    } else {
      report->speed_squared = (double)max;
    }
  }
}

GPU_FUNCTION void pass_bin(pass_scope scope, const mpm_gpu_pass* pass, pass_memory* shared,
                           split_parcel* parcels) {
  if (pass->control->paused) {
    return;
  }
  prepare_bin(scope, pass, shared);
  if (scope.kind != MPM_P2G) {
    tile_load(shared->nodes, pass, pass->grid.nodes);
  }
  scatter_begin(&shared->scatter);
  if (scope.contact && split_tile_of(pass, gpu_group())) {
    split_tile_clear(split_tile_of(pass, gpu_group()));
  }
  gpu_global_barrier();
  lane_report report = {0, 0, {0}};
  int32_t first = pass->bins.start[gpu_group()];
  const int32_t end = pass->bins.start[gpu_group() + 1];
  do {
    const int cell = gpu_lane() < end - first
                         ? pass_particle(scope, pass, shared, parcels, first + gpu_lane(), &report)
                         : -1;
    const int count = scatter_link(&shared->scatter, cell);
    if (scope.contact && split_tile_of(pass, gpu_group())) {
      split_tile_scatter(split_tile_of(pass, gpu_group()), &shared->scatter, parcels,
                         &shared->work.body_material, scope.kind != MPM_SUBSTEP, count);
    }
    scatter_cells(&shared->scatter, count,
                  scope.contact || (scope.kind == MPM_SUBSTEP && scope.family != MPM_LIQUID));
    first += end - first < LANES ? end - first : (int32_t)LANES;
  } while (first < end);
  finish_bin(scope, pass, shared, &report);
}

#define PLAIN_PASS(name, kind, family)                                                             \
  GPU_KERNEL(name, pass_memory) {                                                                  \
    const pass_scope scope = {kind, family, false};                                                \
    pass_bin(scope, pass, shared, NULL);                                                           \
  }
#define CONTACT_PASS(name, kind, family)                                                           \
  GPU_KERNEL(name, contact_pass_memory) {                                                          \
    const pass_scope scope = {kind, family, true};                                                 \
    pass_bin(scope, pass, &shared->plain, shared->parcels);                                        \
  }

PLAIN_PASS(remap_liquids, MPM_G2P2G, MPM_LIQUID)
PLAIN_PASS(remap_elastic, MPM_G2P2G, MPM_ELASTIC_SOLID)
PLAIN_PASS(remap_inelastic, MPM_G2P2G, MPM_INELASTIC_SOLID)
PLAIN_PASS(substep_liquids, MPM_SUBSTEP, MPM_LIQUID)
PLAIN_PASS(substep_elastic, MPM_SUBSTEP, MPM_ELASTIC_SOLID)
PLAIN_PASS(substep_inelastic, MPM_SUBSTEP, MPM_INELASTIC_SOLID)
CONTACT_PASS(substep_liquids_with_contact, MPM_SUBSTEP, MPM_LIQUID)
CONTACT_PASS(substep_any, MPM_SUBSTEP, MPM_INELASTIC_SOLID)
/* Also the first and last transfers of every subframe. */
CONTACT_PASS(remap_any,
             pass->transfer == MPM_P2G ? MPM_P2G
                                       : (pass->transfer == MPM_G2P ? MPM_G2P : MPM_G2P2G),
             MPM_INELASTIC_SOLID)

#endif
