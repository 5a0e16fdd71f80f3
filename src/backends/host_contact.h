/* Contact with colliders a block at a time, for the backends that run on the host. Not for SIMD. */
#ifndef MPM_BACKENDS_HOST_CONTACT_H
#define MPM_BACKENDS_HOST_CONTACT_H

#include "backends/node_report.h"
#include "physics/contact/transfer.h"

static inline void report_add_load(mpm_node_report* report, int surface, const surface_load* load) {
  mpm_load* sum = report_load(report, surface);
  for (int a = 0; a < 3; a++) {
    sum->impulse[a] += (double)load->impulse[a];
    sum->moment[a] += (double)load->moment[a];
  }
}

static inline void report_add_works(mpm_node_report* report, const surface_works* works) {
  report->works.friction += (double)works->friction;
  report->works.external += (double)works->external;
}

/* `walls` are those that the nodes met. */
static inline void report_add_tally(mpm_node_report* report, const node_tally* tally,
                                    unsigned walls) {
  report->top_speed = fmax(report->top_speed, sqrt((double)tally->top_speed_squared));
  report->mass += (double)tally->mass;
  report_add_works(report, &tally->works);
  FOR_WALLS(wall) {
    if (walls >> wall & 1) {
      report_add_load(report, wall, &tally->walls[wall]);
    }
  }
}

static inline void contact_survey_block(const mpm_collider_set* set, const coordinates* block,
                                        contact_block* contact) {
  for (int n = 0; n < BLOCK_NODES; n++) {
    split_nodes_survey(set, block, n, contact);
  }
  contact->in_use = UINT64_MAX; /* for all that is known of their states */
  contact->scattered = 0;
}

/* In place of that, if the SDF is as it was. */
static inline void contact_clear_block(contact_block* contact) {
  for (; contact->scattered; contact->scattered &= contact->scattered - 1) {
    split_node* sides = contact->split_nodes[__builtin_ctzll(contact->scattered)];
    sides[0] = sides[1] = split_node_empty();
  }
}

static inline void contact_find_in_use(const split_node_step* step, contact_block* contact) {
  uint64_t in_use = 0;
  for (uint64_t left = contact->scattered; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    in_use |= (uint64_t)split_nodes_in_use(step, contact, n) << n;
  }
  for (uint64_t left = contact->in_use & ~in_use; left; left &= left - 1) {
    split_nodes_leave_unused(contact, __builtin_ctzll(left));
  }
  contact->in_use = in_use;
}

/* `nodes` are the block's own, updated. `done` has a bit for each to leave alone. */
static inline void contact_update_block(const split_node_step* step, contact_block* contact,
                                        const scalar* nodes, uint64_t done,
                                        mpm_node_report* report) {
  if (step->nodes.substep == 0) {
    contact_find_in_use(step, contact);
  }
  node_tally tally = node_tally_zero();
  for (uint64_t left = contact->in_use & ~done; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    collider_loads taken;
    split_nodes_update(step, contact, n, nodes + (ptrdiff_t)n * NODE_NUMBERS, &tally, &taken);
    for (int slot = 0; slot < MPM_DIM && taken.colliders[slot] >= 0; slot++) {
      report_add_load(report, MPM_WALLS + taken.colliders[slot], &taken.loads[slot]);
    }
  }
  report_add_tally(report, &tally, step->walls);
}

/* After a write to those nodes. */
static inline void contact_follow_block(contact_block* contact, const scalar* nodes) {
  for (uint64_t left = contact->in_use; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    FOR_AXES(a) {
      split_nodes_follow(contact, n, a, nodes[n * NODE_NUMBERS + a]);
    }
  }
}

#endif
