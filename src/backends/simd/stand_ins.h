/* Letting the grid's own nodes stand in for split ones, through a hold. Not for SIMD.
 *
 * Beside most of a collider, all the particles that reach a node take the same one of its split
 * nodes, and its own is empty. That can then have the split node's velocity and collect its sums,
 * so packets gather and scatter as though there were no collider. */
#ifndef MPM_BACKENDS_SIMD_STAND_INS_H
#define MPM_BACKENDS_SIMD_STAND_INS_H

#include "backends/simd/plain_stand_ins.h"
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

static inline bool walls_act_on(const split_node_step* step, int n) {
  const vector place = node_place(&step->block, n);
  bool near = false;
  FOR_WALLS(wall) {
    near |= step->walls >> wall & 1 && nodes_from_wall(&step->nodes, wall, &place) <= 1;
  }
  return near;
}

static inline void stand_ins_find_plain(const split_node_step* step, const stand_ins* own,
                                        const contact_block* contact, plain_stand_ins* plain) {
  plain->nodes = 0;
  if (!own->nodes) {
    return;
  }
  *plain = (plain_stand_ins){.collider = -1};
  for (uint64_t left = own->nodes; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    const uint64_t side = own->sides >> n & 1;
    const split_node_state* g = &contact->states[n][side];
    const bool anothers =
        g->collider >= 0 && plain->collider >= 0 && g->collider != plain->collider;
    if (anothers || g->jammed || contact->corners[n][side].count > 0 ||
        (step->walls && walls_act_on(step, n))) {
      continue;
    }
    plain->nodes |= (uint64_t)1 << n;
    plain->masses[n] = g->mass;
    if (g->collider >= 0) {
      plain->collider = g->collider;
      FOR_AXES(a) {
        plain->normals[a][n] = g->normal.at[a];
      }
    }
  }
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

MPM_INLINE void move_sums(scalar* from, scalar* to) {
  quad_add_to(to, 1, quad_load(from));
  memset(from, 0, NODE_NUMBERS * sizeof(scalar));
}

/* Before a substep's update, these two bring the sums of `nodes` together where it will read them.
 */
static inline void stand_ins_give_sums(const stand_ins* own, uint64_t nodes, contact_block* contact,
                                       scalar (*sums)[NODE_NUMBERS]) {
  for (; nodes; nodes &= nodes - 1) {
    const int n = __builtin_ctzll(nodes);
    move_sums(sums[n], contact->split_nodes[n][own->sides >> n & 1].at);
  }
}

static inline void stand_ins_take_sums(const stand_ins* own, uint64_t nodes, contact_block* contact,
                                       scalar (*sums)[NODE_NUMBERS]) {
  for (; nodes; nodes &= nodes - 1) {
    const int n = __builtin_ctzll(nodes);
    move_sums(contact->split_nodes[n][own->sides >> n & 1].at, sums[n]);
  }
}

/* After it, for the packets that do not use the plain stand-ins. */
static inline void stand_ins_give_velocity(const stand_ins* own, uint64_t nodes,
                                           contact_block* contact,
                                           scalar (*updated)[NODE_NUMBERS]) {
  for (; nodes; nodes &= nodes - 1) {
    const int n = __builtin_ctzll(nodes);
    contact->states[n][own->sides >> n & 1].velocity = node_vector(updated[n]);
  }
}

#endif
