/* The OpenMP backend's contact with colliders, and what else goes a lane at a time. */
#include "backends/sdf_batch.h"
#include "backends/simd/split_node_pass.h"
#include "physics/boundary/spring_survey.h"
#include "physics/transfer/light_search.h"

enum { MAX_LANES = SDF_BATCH };

MPM_INLINE void take_lane(void* one, size_t bytes, const void* all, int lanes, int lane) {
  MPM_UNROLL
  for (size_t i = 0; i < bytes / sizeof(scalar); i++) {
    ((scalar*)one)[i] = ((const scalar*)all)[i * lanes + lane];
  }
}

MPM_INLINE void give_lane(const void* one, size_t bytes, void* all, int lanes, int lane) {
  MPM_UNROLL
  for (size_t i = 0; i < bytes / sizeof(scalar); i++) {
    ((scalar*)all)[i * lanes + lane] = ((const scalar*)one)[i];
  }
}

MPM_INLINE tile_position lane_position(const mpm_packet_contact* packet, int lane) {
  vector place;
  take_lane(&place, sizeof place, packet->place, packet->lanes, lane);
  const coordinates block = block_coordinates(packet->block);
  return place_position(&block, &place);
}

MPM_INLINE contact_tile tile_of(void* const* blocks) {
  contact_tile tile = {.cache = NULL};
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    tile.blocks[corner] = blocks[corner];
  }
  return tile;
}

MPM_INLINE mpm_collider_set colliders_near_tile(const mpm_pass* pass,
                                                const mpm_packet_contact* packet, bool last) {
  mpm_collider_set set = pass->colliders;
  set.distant = UINT32_MAX;
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const surveyed_block* block = last ? packet->last[corner] : packet->next[corner];
    set.distant &= block ? ~(last ? block->last_colliders : block->colliders) : UINT32_MAX;
  }
  return set;
}

/* The idle lanes repeat the last. This is the end of those that take a lane's numbers. */
MPM_INLINE int end_of_repeats(int lane, int count, int lanes) {
  return lane + 1 == count ? lanes : lane + 1;
}

MPM_INLINE void give_lane_and_idle(const void* one, size_t bytes, void* all,
                                   const mpm_packet_contact* packet, int lane) {
  for (int to = lane; to < end_of_repeats(lane, packet->count, packet->lanes); to++) {
    give_lane(one, bytes, all, packet->lanes, to);
  }
}

MPM_INLINE const scalar* distances_of(const mpm_packet_contact* packet) {
  return (const scalar*)packet->cpic + (ptrdiff_t)CPIC_DISTANCE * packet->lanes;
}

/* A bit for each that was near a collider in the last remap. */
static uint32_t lanes_classified(const mpm_packet_contact* packet) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < packet->count; lane++) {
    lanes |= (uint32_t)(distances_of(packet)[lane] < S(COLLIDER_FAR)) << lane;
  }
  return lanes;
}

/* Likewise, for those of them that take any split node. */
static uint32_t lanes_split(const mpm_packet_contact* packet) {
  const scalar* incompatible =
      (const scalar*)packet->cpic + (ptrdiff_t)CPIC_INCOMPATIBLE * packet->lanes;
  uint32_t lanes = 0;
  for (int lane = 0; lane < packet->count; lane++) {
    lanes |= (uint32_t)(cpic_bits(incompatible[lane]) != 0) << lane;
  }
  return lanes;
}

MPM_INLINE layer_state lane_layer(const mpm_packet_contact* packet, const material* m, int lane) {
  const state_view cpic = {(scalar*)packet->cpic + lane, packet->lanes};
  return (layer_state){m, {state_at(cpic, CPIC_RELIEF), packet->lanes}};
}

static void gather(const mpm_pass* pass, const mpm_packet_contact* packet, void* all_sums) {
  const material m = material_from(&pass->model->materials[packet->body]);
  const contact_tile tile = tile_of(packet->last);
  for (uint32_t near = gather_measures_volume(pass->clock) ? lanes_classified(packet)
                                                           : lanes_split(packet);
       near; near &= near - 1) {
    const int lane = lowest_bit(near);
    const cpic_state cpic = cpic_load((scalar*)packet->cpic + lane, packet->lanes);
    const tile_position at = lane_position(packet, lane);
    stencil_sums sums;
    take_lane(&sums, sizeof sums, all_sums, packet->lanes, lane);
    const layer_state layer = lane_layer(packet, &m, lane);
    contact_gather(pass->clock, &tile, &at, &cpic, &layer, &sums);
    give_lane_and_idle(&sums, sizeof sums, all_sums, packet, lane);
  }
}

/* A bit for each. Most lanes are not near, and a branch on each would cost more than the rest. */
static uint32_t lanes_near(const mpm_packet_contact* packet) {
  uint64_t near[TILE_CORNERS];
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    const surveyed_block* block = packet->next[corner];
    near[corner] = block ? block->near : 0;
  }
  int corners[MAX_LANES];
  int nodes[MAX_LANES];
  for (int lane = 0; lane < packet->lanes; lane++) {
    const tile_position at = lane_position(packet, lane);
    corners[lane] = contact_corner(&at, STENCIL_NODES / 2, &nodes[lane]);
  }
  uint32_t lanes = 0;
  for (int lane = 0; lane < packet->count && lane < packet->lanes; lane++) {
    lanes |= (uint32_t)(near[corners[lane]] >> nodes[lane] & 1) << lane;
  }
  return lanes;
}

/* The first transfer of a subframe has no classification to go by. */
static void limit_travel(const mpm_pass* pass, const mpm_packet_contact* packet, void* all_travel) {
  const bool first = !packet->any_last;
  uint32_t near = first ? lanes_near(packet) : lanes_classified(packet);
  if (!near) {
    return;
  }
  const mpm_collider_set set = colliders_near_tile(pass, packet, !first);
  const contact_step step = contact_step_for(&set, &pass->model->domain, pass->clock);
  for (; near; near &= near - 1) {
    const int lane = lowest_bit(near);
    const tile_position at = lane_position(packet, lane);
    vector travel;
    take_lane(&travel, sizeof travel, all_travel, packet->lanes, lane);
    contact_limit_travel(&step, &at, first ? 0 : distances_of(packet)[lane], &travel);
    give_lane_and_idle(&travel, sizeof travel, all_travel, packet, lane);
  }
}

MPM_INLINE void scatter_lane(const mpm_pass* pass, const mpm_packet_contact* packet,
                             const contact_tile* tile, const material* m, const tile_position* at,
                             const cpic_state* cpic, int lane, const void* particles,
                             void* all_momentum, const scalar* last) {
  particle p;
  stencil_field momentum;
  take_lane(&p, sizeof p, particles, packet->lanes, lane);
  take_lane(&momentum, sizeof momentum, all_momentum, packet->lanes, lane);
  const layer_state layer = lane_layer(packet, m, lane);
  contact_scatter(pass->clock, tile, at, cpic, &p, &momentum, last[lane], &layer);
  if (in_boundary_layer(cpic)) {
    give_lane(&momentum, sizeof momentum, all_momentum, packet->lanes, lane);
  }
}

MPM_INLINE cpic_state classify_nodes(const mpm_pass* pass, const mpm_packet_contact* packet,
                                     const contact_tile* tile, const material* m,
                                     const tile_position* at, const sdf_value* own) {
  const bool liquid = cpic_is_liquid(pass->clock, m);
  int n = 0;
  surveyed_block* middle = packet->next[contact_corner(at, STENCIL_NODES / 2, &n)];
  cpic_state cpic = cpic_none();
  if (!pass->clock->held || !flat_stencil_classify(&middle->flat_stencils, middle->nodes.sdf, n,
                                                   liquid, tile, at, own, &cpic)) {
    cpic_classify_nodes(deepest_skin(liquid), pass->clock->held, tile, at, own, &cpic);
  }
  return cpic;
}

static bool remap_scatter(const mpm_pass* pass, const mpm_packet_contact* packet,
                          const void* particles, void* all_momentum, const void* last) {
  const uint32_t near = lanes_near(packet);
  if (!near) {
    return false;
  }
  const material m = material_from(&pass->model->materials[packet->body]);
  contact_tile tile = tile_of(packet->next);
  tile.cache = packet->stencil_sdfs;
  const mpm_collider_set set = colliders_near_tile(pass, packet, false);
  int lanes[MAX_LANES];
  tile_position positions[MAX_LANES];
  sdf_batch batch;
  int count = 0;
  for (uint32_t left = near; left; left &= left - 1, count++) {
    lanes[count] = lowest_bit(left);
    positions[count] = lane_position(packet, lanes[count]);
    position_point(&positions[count], batch.points[count]);
  }
  batch.count = count;
  sdf_batch_find(&set, &batch);
  cpic_state cpics[MAX_LANES];
  for (int i = 0; i < count; i++) {
    cpics[i] = classify_nodes(pass, packet, &tile, &m, &positions[i], &batch.nearest[i]);
  }
  uint32_t split = 0;
  for (int i = 0; i < count; i++) {
    const int lane = lanes[i];
    particle p;
    take_lane(&p, sizeof p, particles, packet->lanes, lane);
    /* A packet's state comes just before its CPIC numbers. */
    const cpic_particle own = {&m, p.velocity,
                               (const scalar*)packet->cpic + lane -
                                   (ptrdiff_t)pass->model->state_numbers * packet->lanes};
    const cpic_state cpic =
        cpic_classify_at(&pass->model->domain, pass->clock, &set, &tile, &positions[i],
                         batch.points[i], batch.nearest[i], cpics[i], &own);
    for (int to = lane; to < end_of_repeats(lane, packet->count, packet->lanes); to++) {
      cpic_store((scalar*)packet->cpic + to, packet->lanes, &cpic);
    }
    cpics[i] = cpic;
    split |= (uint32_t)(cpic.incompatible != 0) << i;
  }
  if (split) {
    await_turn(pass, packet->group);
  }
  for (uint32_t left = split; left; left &= left - 1) {
    const int i = lowest_bit(left);
    scatter_lane(pass, packet, &tile, &m, &positions[i], &cpics[i], lanes[i], particles,
                 all_momentum, last);
  }
  return split;
}

static bool scatter(const mpm_pass* pass, const mpm_packet_contact* packet, const void* particles,
                    void* all_momentum, const void* last) {
  if (pass->clock->substep == 0) {
    return remap_scatter(pass, packet, particles, all_momentum, last);
  }
  const uint32_t split = lanes_split(packet);
  if (!split) {
    return false;
  }
  const material m = material_from(&pass->model->materials[packet->body]);
  const contact_tile tile = tile_of(packet->next);
  await_turn(pass, packet->group);
  for (uint32_t left = split; left; left &= left - 1) {
    const int lane = lowest_bit(left);
    const tile_position at = lane_position(packet, lane);
    const cpic_state cpic = cpic_load((scalar*)packet->cpic + lane, packet->lanes);
    scatter_lane(pass, packet, &tile, &m, &at, &cpic, lane, particles, all_momentum, last);
  }
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    if (packet->next[corner]) {
      ((surveyed_block*)packet->next[corner])->summed = true;
    }
  }
  return true;
}

/* The idle lanes are left with none. */
static void find_springs(const mpm_pass* pass, const mpm_packet_springs* packet) {
  const material m = material_from(&pass->model->materials[packet->body]);
  const coordinates block = block_coordinates(packet->block);
  spring_scene scene = {&pass->model->domain, pass->clock,
                        packet->contact ? colliders_near_tile(pass, packet->contact, false)
                                        : pass->colliders,
                        tile_middle(&block)};
  for (int lane = 0; lane < packet->lanes; lane++) {
    if (((const scalar*)packet->wanted)[lane] == 0) {
      continue;
    }
    const state_view state = {(scalar*)packet->kept + lane, packet->lanes};
    scalar* arms = state_at(state, pass->model->state_numbers + CPIC_NUMBERS);
    const particle_springs own = {
        springs_in(&m, state), {packet->contact ? arms : NULL, packet->lanes}, {NULL, 0}};
    if (lane >= packet->count) {
      springs_clear(&own, 0);
      continue;
    }
    const bool near = packet->contact && distances_of(packet->contact)[lane] < S(COLLIDER_FAR);
    scene.colliders.count = near ? pass->colliders.count : 0;
    vector place;
    take_lane(&place, sizeof place, packet->place, packet->lanes, lane);
    const vector from_middle = place_from_middle(&place);
    springs_survey(&scene, &m, ((const scalar*)packet->mass)[lane], state, &from_middle, &own);
  }
}

/* Returns whether any lane has some. The idle lanes repeat the last. */
static bool sum_light_nodes(const mpm_packet_light* packet) {
  const int line = packet->line_numbers;
  const scalar* tile = (const scalar*)packet->tile + NODE_NUMBERS +
                       (ptrdiff_t)line * (1 + (MPM_DIM - 2) * TILE_SIDE);
  scalar* left_out = packet->left_out;
  bool any = false;
  for (uint32_t lanes = packet->wanted; lanes; lanes &= lanes - 1) {
    const int lane = lowest_bit(lanes);
    const stencil_window window = {tile + packet->firsts[lane],
                                   {NODE_NUMBERS, line, TILE_SIDE * line}};
    vector offset;
    take_lane(&offset, sizeof offset, packet->offset, packet->lanes, lane);
    const uint32_t incompatible = cpic_bits(left_out[lane]);
    light_sums sums;
    const uint32_t nodes =
        light_nodes_sum(packet->first, &window, &offset, packet->radius,
                        packet->radius ? ((const scalar*)packet->radius)[lane] : 1, incompatible,
                        (state_view){(scalar*)packet->field + lane, packet->lanes}, &sums);
    for (int to = lane; nodes && to < end_of_repeats(lane, packet->count, packet->lanes); to++) {
      give_lane(&sums, sizeof sums, packet->sums, packet->lanes, to);
      left_out[to] = cpic_number(incompatible | nodes);
      any = true;
    }
  }
  return any;
}

const mpm_contact_kernels MPM_OF_VARIANT(MPM_JOIN(mpm_contact, MPM_INSTRUCTIONS)) = {
    .block_bytes = sizeof(surveyed_block),
    .split_nodes_offset = offsetof(surveyed_block, nodes.split_nodes),
    .split_node_numbers = SPLIT_NODE_NUMBERS,
    .states_offset = offsetof(surveyed_block, nodes.states),
    .corners_offset = offsetof(surveyed_block, nodes.corners),
    .corners_end = offsetof(surveyed_block, nodes.in_use),
    .plain_offset = offsetof(surveyed_block, plain),
    .find_near = find_near,
    .survey = survey,
    .collect_sums = collect_sums,
    .stand_ins_serve = stand_ins_serve_tile,
    .update_split_nodes = update_split_nodes,
    .follow_nodes = follow_nodes,
    .gather = gather,
    .limit_travel = limit_travel,
    .scatter = scatter,
    .find_springs = find_springs,
    .sum_light_nodes = sum_light_nodes,
};
