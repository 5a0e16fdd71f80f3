/* The grid update, a SIMD width of nodes at a time. It also clears the momentum for the next step.
 */
#ifndef MPM_BACKENDS_OPENMP_NODE_PASS_H
#define MPM_BACKENDS_OPENMP_NODE_PASS_H

#include "backends/openmp/tile.h"
#include "kernels/node.h"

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

/* Bit w is set if the block reaches wall w. */
static inline unsigned walls_reached(const mpm_domain* domain, block_key key) {
  unsigned walls = 0;
  MPM_UNROLL
  for (int wall = 0; wall < 2 * MPM_DIM; wall++) {
    const int first = block_key_coordinate(key, wall / 2) * BLOCK_SIDE;
    walls |= (unsigned)wall_reaches(domain, wall, first, first + BLOCK_SIDE - 1) << wall;
  }
  return walls;
}

/* A chunk's report, lane by lane. */
typedef struct {
  real top_speed_squared, mass;
  wall_load walls[MPM_WALLS];
} chunk_tally;

MPM_INLINE void update_block(const mpm_pass* pass, const node_step* step, int64_t block,
                             unsigned walls, chunk_tally* tally) {
  real* momentum = (real*)pass->momentum + block * GRID_BLOCK_REALS;
  real* result = (real*)pass->velocity + block * GRID_BLOCK_REALS;
  for (int first = 0; first < BLOCK_NODES; first += LANES) {
    real parts[NODE_NUMBERS];
    lanes_deinterleave(momentum, parts);
    vector velocity;
    FOR_AXES(a) {
      velocity.at[a] = parts[a];
    }
    velocity = node_velocity(step, parts[NODE_MASS], &velocity);
    if (walls) {
      const vector place = node_places(block_table_key(&pass->layout->grid_keys, block), first);
      MPM_UNROLL
      for (int wall = 0; wall < 2 * MPM_DIM; wall++) {
        if (walls >> wall & 1) {
          node_meet_wall(step, wall, &place, parts[NODE_MASS], &velocity, &tally->walls[wall]);
        }
      }
    }
    tally->top_speed_squared =
        real_max(tally->top_speed_squared, node_limit_speed(step, parts[NODE_MASS], &velocity));
    tally->mass += parts[NODE_MASS];
    FOR_AXES(a) {
      parts[a] = velocity.at[a];
    }
    lanes_interleave(parts, result);
    MPM_UNROLL
    for (int i = 0; i < NODE_NUMBERS; i++) {
      momentum[i] = real_splat(0);
    }
    momentum += NODE_NUMBERS;
    result += NODE_NUMBERS;
  }
}

static inline void update_chunk(const mpm_pass* pass, const node_step* step, int64_t chunk) {
  const mpm_block_table* keys = &pass->layout->grid_keys;
  chunk_tally tally = {0};
  unsigned any_walls = 0;

  const int64_t first = chunk * GRID_CHUNK_BLOCKS;
  for (int64_t block = first; block < first + GRID_CHUNK_BLOCKS && block < keys->count; block++) {
    const unsigned walls = walls_reached(&pass->model->domain, block_table_key(keys, block));
    update_block(pass, step, block, walls, &tally);
    any_walls |= walls;
  }

  mpm_chunk_report* report = &pass->chunks[chunk];
  report->top_speed = sqrt((double)lanes_max(tally.top_speed_squared));
  report->mass = (double)lanes_sum(tally.mass);
  report->meets_walls = any_walls != 0;
  for (int wall = 0; any_walls && wall < MPM_WALLS; wall++) {
    for (int a = 0; a < 3; a++) {
      report->walls[wall].impulse[a] = (double)lanes_sum(tally.walls[wall].impulse[a]);
      report->walls[wall].moment[a] = (double)lanes_sum(tally.walls[wall].moment[a]);
    }
  }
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
