/* The particles' side of contact with colliders, in a warp's tile. */
#ifndef MPM_BACKENDS_GPU_KERNELS_TILE_CONTACT_H
#define MPM_BACKENDS_GPU_KERNELS_TILE_CONTACT_H

#include "backends/gpu/kernels/tile.h"
#include "physics/contact/transfer.h"

/* What the split nodes need of a posted particle, besides its parcel. */
typedef struct {
  coordinates node;
  vector normal;
  scalar recoil;
  uint32_t behind;
} split_node_parcel;

/* In shared memory. */
typedef struct {
  contact_tile last, next; /* of the scatter before this pass, and of its own */
  split_node_parcel parcels[WARP];
} tile_contact;

/* Returns whether the bin's particles have CPIC state to use or to set. At the start of a subframe
 * all do. */
GPU_FUNCTION bool tile_find_contact(mpm_transfer kind, tile_contact* c, const mpm_gpu_pass* pass,
                                    int64_t bin) {
  bool near = kind == MPM_P2G;
  if (gpu_lane() < TILE_CORNERS) {
    const mpm_gpu_contact last = contact_after(pass, pass->control->clock.steps + 1);
    const mpm_gpu_contact next = contact_after(pass, pass->control->clock.steps);
    const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + gpu_lane()];
    const int64_t former = pass->velocity_block ? pass->velocity_block[block] : block;
    const bool was_near = kind != MPM_P2G && last.near[former];
    const bool is_near = kind != MPM_G2P && next.near[block];
    c->last.blocks[gpu_lane()] = was_near ? (contact_block*)last.blocks + former : NULL;
    c->next.blocks[gpu_lane()] = is_near ? (contact_block*)next.blocks + block : NULL;
    near |= was_near | is_near;
  }
  return warp_or(near) != 0;
}

GPU_FUNCTION void tile_gather_split_nodes(const tile_contact* c, const mpm_gpu_pass* pass,
                                          int64_t i, const tile_position* at, stencil_sums* sums) {
  const cpic_state cpic = cpic_load(packed_cpic(pass, pass->packed) + i, pass->particle_count);
  if (cpic_is_near(&cpic)) {
    const contact_step step =
        contact_step_for(&pass->colliders, &pass->domain, &pass->control->clock);
    contact_gather(&step, &c->last, at, &cpic, sums);
  }
}

/* Classifies this lane's particle and posts it to the split nodes. Returns its incompatible nodes.
 */
GPU_FUNCTION uint32_t tile_post_to_split_nodes(tile_contact* c, const mpm_gpu_pass* pass, int64_t i,
                                               const tile_position* at, const particle* p,
                                               stencil_field* momentum) {
  scalar recoil = 0;
  const cpic_state cpic = contact_is_near(&c->next, at)
                              ? cpic_classify(&pass->colliders, &c->next, at, p, momentum, &recoil)
                              : cpic_none();
  cpic_store(packed_cpic(pass, pass->packed) + i, pass->particle_count, &cpic);
  const split_node_parcel posted = {at->node, cpic.normal, recoil, cpic.behind};
  c->parcels[gpu_lane()] = posted;
  return cpic.incompatible;
}

/* What tile_scatter leaves out. The split nodes have no copies, so one team does it all. Follows a
 * barrier, and ends with one. */
GPU_FUNCTION void tile_scatter_to_split_nodes(const tile* t, const tile_contact* c,
                                              const material* m, int count) {
  const int n = gpu_lane();
  for (int posted = 0; posted < count; posted++) {
    const cpic_state cpic = {t->parcels[posted].incompatible, c->parcels[posted].behind, 0,
                             vector_splat(0)};
    if (cpic.incompatible >> n & 1) {
      const split_node_parcel given = c->parcels[posted];
      const tile_position at = {{{0}}, given.node, vector_splat(0)};
      int unused = 0;
      const gpu_node share = tile_share(t, posted, n, &unused);
      split_node_add(contact_split_node(&c->next, &at, &cpic, n), share.at, &given.normal,
                     given.recoil, m);
    }
    if (cpic.incompatible) {
      gpu_barrier();
    }
  }
  gpu_barrier();
}

#endif
