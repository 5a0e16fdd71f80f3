/* The passes over contact blocks: the survey, and the update of split nodes. Not for SIMD. */
#ifndef MPM_BACKENDS_SIMD_SPLIT_NODE_PASS_H
#define MPM_BACKENDS_SIMD_SPLIT_NODE_PASS_H

#include "backends/host_contact.h"
#include "backends/place.h"
#include "backends/simd/flat_stencil.h"
#include "backends/simd/pass.h"
#include "backends/simd/stand_ins.h"

typedef struct {
  contact_block nodes;
  uint32_t colliders;      /* a bit for each that is near */
  uint32_t last_colliders; /* the same, for the gather */
  uint64_t near;       /* a bit for each node: what contact_is_near says of a stencil around it */
  stand_ins stand_ins; /* for the gather, and the substeps */
  bool summed;         /* whether a packet has added to its split nodes since the last update */
  plain_stand_ins plain;
  flat_stencils flat_stencils;
} surveyed_block;

static coordinates grid_coordinates(const mpm_pass* pass, int64_t grid) {
  return block_coordinates(hash_table_key(&pass->layout->grid_keys, grid));
}

static void find_near(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  for (int64_t grid = begin; grid < end; grid++) {
    const coordinates block = grid_coordinates(pass, grid);
    pass->contact.slots[grid] = colliders_near_block(&pass->colliders, &block) ? 0 : -1;
  }
}

static surveyed_block* contact_of(const mpm_pass* pass, int64_t grid) {
  return (surveyed_block*)pass->contact.blocks + pass->contact.slots[grid];
}

static void survey(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  for (int64_t number = begin; number < end; number++) {
    const coordinates block = grid_coordinates(pass, pass->contact.owners[number]);
    surveyed_block* contact = contact_of(pass, pass->contact.owners[number]);
    const uint32_t colliders = colliders_near_block(&pass->colliders, &block);
    /* A stencil reaches other blocks, and so other colliders. */
    if (pass->contact.is_new[number] || pass->contact.moved) {
      memset(&contact->flat_stencils, 0, sizeof contact->flat_stencils);
    }
    if (!pass->contact.is_new[number] && colliders == contact->colliders &&
        !(colliders & pass->contact.moved)) {
      contact->nodes.scattered |= pass->exchanged ? UINT64_MAX : 0;
      contact_clear_block(&contact->nodes);
      continue;
    }
    contact->colliders = colliders;
    mpm_collider_set set = pass->colliders;
    set.distant = ~colliders;
    contact_survey_block(&set, &block, &contact->nodes);
    contact->near = 0;
    for (int n = 0; n < BLOCK_NODES; n++) {
      contact->near |= (uint64_t)(contact->nodes.sdf[n].distance < S(CONTACT_REACH)) << n;
    }
  }
}

MPM_INLINE void* block_in(void* nodes, int64_t grid) {
  return (scalar*)nodes + grid * BLOCK_NODES * NODE_NUMBERS;
}

static void collect_sums(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  for (int64_t number = begin * CONTACT_CHUNK_BLOCKS;
       number < end * CONTACT_CHUNK_BLOCKS && number < pass->contact.count; number++) {
    const int64_t grid = pass->contact.owners[number];
    surveyed_block* contact = contact_of(pass, grid);
    const stand_ins* own = &contact->stand_ins;
    const uint64_t plain = contact->plain.nodes;
    if (!stand_ins_serve(pass->clock, pass->clock->substep)) {
      stand_ins_take_velocity(own, pass->clock, &contact->nodes, block_in(pass->velocity, grid));
    }
    stand_ins_give_sums(own, own->nodes & ~plain, &contact->nodes, block_in(pass->momentum, grid));
    if (contact->summed || pass->exchanged) {
      stand_ins_take_sums(own, plain, &contact->nodes, block_in(pass->momentum, grid));
    }
  }
}

static void update_block(const mpm_pass* pass, int64_t grid, mpm_node_report* report) {
  surveyed_block* contact = contact_of(pass, grid);
  void* nodes = block_in(pass->velocity, grid);
  const bool remap = pass->clock->substep == 0;
  const uint64_t plain = remap ? 0 : contact->plain.nodes;
  contact->last_colliders = contact->colliders;
  contact->summed = false;
  contact->nodes.scattered |= pass->exchanged ? UINT64_MAX : 0;
  stand_ins_give_velocity(&contact->stand_ins, plain, &contact->nodes, nodes);
  if (!remap && !(contact->nodes.in_use & ~plain)) {
    return;
  }
  const coordinates block = grid_coordinates(pass, grid);
  const split_node_step step =
      split_node_step_for(&pass->colliders, &pass->model->domain, pass->clock, &block);
  contact_update_block(&step, &contact->nodes, nodes, plain, report);
  if (remap) {
    contact->stand_ins =
        pass->clock->held
            ? stand_ins_find(&contact->nodes, (scalar*)pass->held + grid * HELD_BLOCK_NUMBERS)
            : (stand_ins){0};
    stand_ins_find_plain(&step, &contact->stand_ins, &contact->nodes, &contact->plain);
    pass->contact.lacking[grid] = contact->nodes.in_use & ~contact->stand_ins.nodes;
  }
  const stand_ins updated = {contact->stand_ins.nodes & ~plain, contact->stand_ins.sides};
  stand_ins_take_velocity(&updated, pass->clock, &contact->nodes, nodes);
}

static void update_split_nodes(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  mpm_node_report ignored;
  report_begin(&ignored);
  for (int64_t number = begin * CONTACT_CHUNK_BLOCKS;
       number < end * CONTACT_CHUNK_BLOCKS && number < pass->contact.count; number++) {
    mpm_node_report* report = &pass->reports[number / CONTACT_CHUNK_BLOCKS];
    if (number % CONTACT_CHUNK_BLOCKS == 0) {
      report_begin(report);
    }
    const int64_t grid = pass->contact.owners[number];
    update_block(pass, grid, pass->uncounted && pass->uncounted[grid] ? &ignored : report);
  }
}

static void follow_nodes(const mpm_pass* pass, int64_t grid) {
  if (pass->contact.slots[grid] >= 0) {
    surveyed_block* contact = contact_of(pass, grid);
    contact_follow_block(&contact->nodes, block_in(pass->velocity, grid));
    stand_ins_take_velocity(&contact->stand_ins, pass->clock, &contact->nodes,
                            block_in(pass->velocity, grid));
  }
}

/* A seam's ghosts do not know whether their owners stand in. */
static bool stand_ins_serve_tile(const mpm_pass* pass, const mpm_packet_contact* packet) {
  const mpm_domain* domain = &pass->model->domain;
  bool all = stand_ins_serve(pass->clock, pass->clock->substep);
  FOR_AXES(a) {
    const int first = block_key_coordinate(packet->block, a) * BLOCK_SIDE - MPM_FIRST_NODE;
    all &= domain->walls[2 * (ptrdiff_t)a] != MPM_PERIODIC ||
           (first > 0 && first + TILE_SIDE <= domain->cells[a]);
  }
  return all;
}

#endif
