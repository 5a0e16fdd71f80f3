/* Letting the grid's own nodes stand in for split ones, through a hold. Not for SIMD.
 *
 * Beside most of a collider, all the particles that reach a node take the same one of its split
 * nodes, and its own is empty. That can then have the split node's velocity and collect its sums,
 * so packets gather and scatter as though there were no collider. */
#ifndef MPM_BACKENDS_SIMD_STAND_INS_H
#define MPM_BACKENDS_SIMD_STAND_INS_H

#include "physics/contact/split_nodes.h"

/* A bit for each node of a block. */
typedef struct {
  uint64_t nodes;
  uint64_t sides;
} stand_ins;

/* After a remap's update. `masses` are those of the block's own nodes. */
static inline stand_ins stand_ins_find(const contact_block* contact, const scalar* masses) {
  stand_ins found = {0};
  for (uint64_t left = contact->in_use; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    const int side = contact->states[n][1].mass > 0;
    const bool alone = masses[n] == 0 && contact->states[n][!side].mass == 0;
    found.nodes |= (uint64_t)(alone && !contact->states[n][side].retracted) << n;
    found.sides |= (uint64_t)side << n;
  }
  return found;
}

/* They do not serve in a solid's first substep, which finds light nodes from the volume fractions
 * that the nodes have without their split nodes. */
static inline bool stand_ins_serve(const mpm_clock* clock, int substep) {
  return clock->held && !(clock->springs && substep == 1);
}

/* After any change to the split nodes or to the block's own. */
static inline void stand_ins_take_velocity(const stand_ins* own, const mpm_clock* clock,
                                           contact_block* contact, scalar (*nodes)[NODE_NUMBERS]) {
  if (!stand_ins_serve(clock, clock->substep + 1)) {
    return;
  }
  for (uint64_t left = own->nodes; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    split_node_state* g = &contact->states[n][own->sides >> n & 1];
    FOR_AXES(a) {
      nodes[n][a] = g->velocity.at[a];
    }
    nodes[n][NODE_VOLUME_FRACTION] += g->difference[NODE_VOLUME_FRACTION];
    memset(g->difference, 0, sizeof g->difference);
  }
}

/* Before a substep's update. */
static inline void stand_ins_give_sums(const stand_ins* own, contact_block* contact,
                                       scalar (*sums)[NODE_NUMBERS]) {
  for (uint64_t left = own->nodes; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    split_node* g = &contact->split_nodes[n][own->sides >> n & 1];
    for (int i = 0; i < NODE_NUMBERS; i++) {
      g->at[i] += sums[n][i];
      sums[n][i] = 0;
    }
  }
}

#endif
