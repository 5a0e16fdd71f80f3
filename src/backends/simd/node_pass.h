/* The grid update, a SIMD width of nodes at a time. It also clears the momentum for the next step.
 */
#ifndef MPM_BACKENDS_SIMD_NODE_PASS_H
#define MPM_BACKENDS_SIMD_NODE_PASS_H

#include "backends/simd/lane_report.h"
#include "backends/simd/plain_contact.h"

/* Where nodes `first` onwards of a block are, in cells from the lower corner. */
MPM_INLINE vector node_places(block_key key, int first) {
  const whole within = real_truncate(lanes_index()) + first;
  vector place;
  FOR_AXES(a) {
    const int start = block_key_coordinate(key, a) * BLOCK_SIDE - MPM_FIRST_NODE;
    place.at[a] =
        __builtin_convertvector(((within >> (BLOCK_SHIFT * a)) & (BLOCK_SIDE - 1)) + start, real);
  }
  return place;
}

/* Reads the next nodes of a grid, and zeroes them. */
MPM_INLINE void take_nodes(real* grid, real numbers[NODE_NUMBERS]) {
  lanes_deinterleave(grid, numbers);
  MPM_UNROLL
  for (int i = 0; i < NODE_NUMBERS; i++) {
    grid[i] = real_splat(0);
  }
}

/* The masses of nodes `first` onwards. F-bar's weights are a block's nodes further on. */
MPM_INLINE real* held_nodes(const mpm_pass* pass, int64_t block, int first) {
  return (real*)((scalar*)pass->held + block * HELD_BLOCK_NUMBERS + first);
}

/* `contact` is NULL but in a substep, for a block that has plain stand-ins. */
MPM_INLINE void update_block(const mpm_pass* pass, const node_step* step, int64_t block,
                             unsigned walls, plain_contact* contact, node_tally* tally) {
  const scalar volume_per_mass = S(pass->model->materials[0].volume_per_mass);
  real* const momentum = pass->momentum;
  real* const volumes = pass->volumes;
  real* const velocity = pass->velocity;
  int64_t at = block * GRID_BLOCK_REALS;
  for (int first = 0; first < BLOCK_NODES; first += LANES, at += NODE_NUMBERS) {
    real numbers[NODE_NUMBERS];
    take_nodes(momentum + at, numbers);
    const vector place = walls || contact
                             ? node_places(hash_table_key(&pass->layout->grid_keys, block), first)
                             : vector_splat(0);
    if (contact || step->substep > 0) {
      const real sums[NODE_NUMBERS] = {numbers[0], numbers[1], numbers[2], numbers[3]};
      real* held = held_nodes(pass, block, first);
      lanes_deinterleave(velocity + at, numbers);
      const real standing = contact ? lanes_load(&contact->nodes->masses[first]) : real_splat(0);
      const real mass = contact ? held[0] + standing : held[0];
      vector kicked = node_kick(step, mass, numbers, sums);
      if (contact && contact->collider && mask_any(standing > S(0))) {
        plain_contact_meet(contact, first, &place, standing, &kicked, &tally->works);
      }
      node_end_substep(step, walls, &place, kicked, sums[NODE_F_BAR], mass,
                       &held[BLOCK_NODES / LANES], numbers, tally);
    } else {
      real volume_fraction = numbers[NODE_MASS] * volume_per_mass;
      if (volumes) {
        real own[NODE_NUMBERS];
        take_nodes(volumes + at, own);
        volume_fraction = own[NODE_VOLUME_FRACTION];
      }
      if (step->remap) {
        *held_nodes(pass, block, first) = numbers[NODE_MASS];
      }
      node_update(step, walls, &place, volume_fraction, numbers, tally);
    }
    lanes_interleave(numbers, velocity + at);
  }
}

/* For a block that has plain stand-ins, or that another rank reports. */
static __attribute__((noinline)) void
update_block_apart(const mpm_pass* pass, const node_step* step, int64_t block, unsigned walls,
                   const plain_stand_ins* plain, node_tally* tally, mpm_node_report* report) {
  if (!plain) {
    update_block(pass, step, block, walls, NULL, tally);
    return;
  }
  prefetch_bytes(plain, sizeof *plain);
  plain_contact contact = {.nodes = plain};
  if (plain->collider >= 0) {
    plain_contact_begin(pass, block, &contact);
  }
  update_block(pass, step, block, walls, &contact, tally);
  if (report && contact.collider) {
    report_add_lanes(report, MPM_WALLS + plain->collider, &contact.load);
  }
}

static inline void update_chunk(const mpm_pass* pass, const node_step* step, int64_t chunk) {
  const mpm_hash_table* keys = &pass->layout->grid_keys;
  mpm_node_report* report = &pass->reports[chunk];
  report_begin(report);
  node_tally tally = node_tally_zero();
  unsigned any_walls = 0;
  const int size = grid_chunk_blocks(pass->layout);
  const int64_t first = chunk * size;
  for (int64_t block = first; block < first + size && block < keys->count; block++) {
    const coordinates at = block_coordinates(hash_table_key(keys, block));
    const unsigned walls = walls_reached(&pass->model->domain, &at);
    const plain_stand_ins* plain =
        step->substep > 0 ? plain_stand_ins_at(&pass->contact, block) : NULL;
    if (pass->uncounted && pass->uncounted[block]) {
      node_tally ignored = node_tally_zero();
      update_block_apart(pass, step, block, walls, plain, &ignored, NULL);
      continue;
    }
    if (plain) {
      update_block_apart(pass, step, block, walls, plain, &tally, report);
    } else {
      update_block(pass, step, block, walls, NULL, &tally);
    }
    any_walls |= walls;
  }
  report_add_tally(report, &tally, any_walls);
}

static void update_grid(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_pass* pass = context;
  const node_step step = node_step_for(&pass->model->domain, pass->clock);
  for (int64_t chunk = begin; chunk < end; chunk++) {
    update_chunk(pass, &step, chunk);
  }
}

#endif
