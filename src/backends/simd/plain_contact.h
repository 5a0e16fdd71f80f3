/* Contact of a block's plain stand-ins with their collider, across the lanes. */
#ifndef MPM_BACKENDS_SIMD_PLAIN_CONTACT_H
#define MPM_BACKENDS_SIMD_PLAIN_CONTACT_H

#include "backends/simd/contact_blocks.h"
#include "physics/boundary/friction.h"

/* What they share in a substep. */
typedef struct {
  const plain_stand_ins* nodes;
  const mpm_collider* collider; /* NULL if they meet none */
  const mpm_poses* poses;
  /* The collider's velocity at the block's first node, and its change with each cell. */
  scalar first[MPM_DIM], velocity[MPM_DIM], gradient[MPM_DIM][MPM_DIM];
  surface_load load;
} plain_contact;

MPM_INLINE void plain_contact_begin(const mpm_pass* pass, int64_t block, plain_contact* contact) {
  const coordinates at = block_coordinates(hash_table_key(&pass->layout->grid_keys, block));
  contact->collider = &pass->colliders.colliders[contact->nodes->collider];
  contact->poses = &pass->colliders.poses[contact->nodes->collider];
  double point[3] = {0, 0, 0};
  FOR_AXES(a) {
    point[a] = at.at[a] * BLOCK_SIDE - MPM_FIRST_NODE;
    contact->first[a] = S(point[a]);
  }
  if (!contact->poses->moves) {
    return;
  }
  const double rate = pass->clock->cell_size / pass->clock->dt;
  double travel[3];
  poses_travel(contact->poses, point, travel);
  FOR_AXES(b) {
    double further[3] = {point[0] + (b == 0), point[1] + (b == 1), point[2] + (b == 2)};
    poses_travel(contact->poses, further, further);
    contact->velocity[b] = S(travel[b] * rate);
    FOR_AXES(a) {
      contact->gradient[a][b] = S((further[a] - travel[a]) * rate);
    }
  }
}

/* For nodes `first` onwards, whose masses as stand-ins are `mass`. */
MPM_INLINE void plain_contact_meet(plain_contact* contact, int first, const vector* place,
                                   real mass, vector* velocity, surface_works* works) {
  vector normal;
  vector moving;
  vector arm;
  FOR_AXES(a) {
    normal.at[a] = lanes_load(&contact->nodes->normals[a][first]);
    arm.at[a] = (place->at[a] - contact->first[a]) +
                S((double)contact->first[a] - contact->poses->centre[a]);
    moving.at[a] = real_splat(contact->velocity[a]);
    FOR_AXES(b) {
      moving.at[a] += contact->gradient[a][b] * (place->at[b] - contact->first[b]);
    }
  }
  const mask meets = (vector_dot(&normal, &normal) > S(0)) & (mass > S(NODE_MIN_MASS));
  surface_loss lost = surface_loss_of(contact->collider->contact, S(contact->collider->friction),
                                      &normal, &moving, velocity);
  FOR_AXES(a) {
    lost.velocity.at[a] = real_select(meets, lost.velocity.at[a], real_splat(0));
  }
  surface_take(&lost, real_select(meets, mass, real_splat(0)), &arm, velocity, &contact->load,
               works);
}

#endif
