/* The particles' side of contact with colliders, in a warp's tile. */
#ifndef MPM_BACKENDS_GPU_KERNELS_TILE_CONTACT_H
#define MPM_BACKENDS_GPU_KERNELS_TILE_CONTACT_H

#include "backends/gpu/kernels/tile.h"
#include "physics/contact/transfer.h"

/* What the ghosts need of a posted particle, besides its parcel. */
typedef struct {
  coordinates node;
  vector normal;
  scalar recoil;
  uint32_t behind;
} ghost_parcel;

/* In shared memory. */
typedef struct {
  contact_tile last, next; /* of the scatter before this pass, and of its own */
  ghost_parcel parcels[WARP];
} tile_contact;

/* Returns whether the bin's particles have marks to use or to set. At the start of a leg all do. */
GPU_FUNCTION bool tile_find_contact(pass_kind kind, tile_contact* c, const mpm_gpu_pass* pass,
                                    int64_t bin) {
  bool near = kind == OPEN_LEG;
  if (gpu_lane() < TILE_CORNERS) {
    const mpm_gpu_contact last = contact_after(pass, pass->control->clock.steps + 1);
    const mpm_gpu_contact next = contact_after(pass, pass->control->clock.steps);
    const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + gpu_lane()];
    const int64_t former = pass->velocity_block ? pass->velocity_block[block] : block;
    const bool was_near = kind != OPEN_LEG && last.near[former];
    const bool is_near = kind != CLOSE_LEG && next.near[block];
    c->last.blocks[gpu_lane()] = was_near ? (contact_block*)last.blocks + former : NULL;
    c->next.blocks[gpu_lane()] = is_near ? (contact_block*)next.blocks + block : NULL;
    near |= was_near | is_near;
  }
  return warp_or(near) != 0;
}

GPU_FUNCTION void tile_gather_ghosts(const tile_contact* c, const mpm_gpu_pass* pass, int64_t i,
                                     const tile_position* at, stencil_sums* sums) {
  const contact_marks marks =
      contact_marks_load(packed_marks(pass, pass->packed) + i, pass->particle_count);
  if (contact_marks_any(&marks)) {
    const contact_step step =
        contact_step_for(&pass->colliders, &pass->domain, &pass->control->clock);
    contact_gather(&step, &c->last, at, &marks, sums);
  }
}

/* Marks this lane's particle and posts it to the ghosts. Returns the nodes parted from it. */
GPU_FUNCTION uint32_t tile_post_to_ghosts(tile_contact* c, const mpm_gpu_pass* pass, int64_t i,
                                          const tile_position* at, const particle* p,
                                          stencil_field* momentum) {
  scalar recoil = 0;
  const contact_marks marks =
      contact_is_near(&c->next, at)
          ? contact_mark(&pass->colliders, &c->next, at, p, momentum, &recoil)
          : contact_marks_none();
  contact_marks_store(packed_marks(pass, pass->packed) + i, pass->particle_count, &marks);
  const ghost_parcel posted = {at->node, marks.normal, recoil, marks.behind};
  c->parcels[gpu_lane()] = posted;
  return marks.parted;
}

/* What tile_scatter leaves out. The ghosts have no copies, so one team does it all. Follows a
 * barrier, and ends with one. */
GPU_FUNCTION void tile_scatter_to_ghosts(const tile* t, const tile_contact* c, const material* m,
                                         int count) {
  const int n = gpu_lane();
  for (int posted = 0; posted < count; posted++) {
    const contact_marks marks = {t->parcels[posted].parted, c->parcels[posted].behind, 0,
                                 vector_splat(0)};
    if (marks.parted >> n & 1) {
      const ghost_parcel given = c->parcels[posted];
      const tile_position at = {{{0}}, given.node, vector_splat(0)};
      int unused = 0;
      const gpu_node share = tile_share(t, posted, n, &unused);
      ghost_add(contact_ghost(&c->next, &at, &marks, n), share.at, &given.normal, given.recoil, m);
    }
    if (marks.parted) {
      gpu_barrier();
    }
  }
  gpu_barrier();
}

#endif
