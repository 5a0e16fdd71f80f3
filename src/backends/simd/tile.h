/* A thread's private copy of the nodes around one block, in lines along x.
 *
 * A stencil is read and written in rows, which are whole, aligned registers: a load that straddles
 * two cache lines, or overlaps part of an earlier store, is slow. So where a register holds several
 * nodes a row has four, and serves two stencils. Where it holds all four, a line keeps its rows
 * apart, and so has most nodes twice. */
#ifndef MPM_BACKENDS_SIMD_TILE_H
#define MPM_BACKENDS_SIMD_TILE_H

#include "backends/simd/packet.h"
#include "math/records.h"

enum {
  ROW_STEP = RECORDS_PER_REAL > 1 ? 2 : 1, /* in nodes, from one row to the next */
  ROW_NODES = ROW_STEP + 2,
  ROW_REALS = ROW_NODES * NODE_NUMBERS / LANES,
  ROWS_APART = ROW_REALS == 1,

  GRID_BLOCK_REALS = BLOCK_NODES * NODE_NUMBERS / LANES,
  BLOCK_LINE_REALS = BLOCK_SIDE * NODE_NUMBERS / LANES,
  GRID_LINE_REALS = 2 * BLOCK_LINE_REALS,
  LINE_REALS = ROWS_APART ? 2 * GRID_LINE_REALS - 1 : GRID_LINE_REALS,
  TILE_LINES = MPM_DIM == 2 ? TILE_SIDE : TILE_SIDE * TILE_SIDE
};

typedef struct {
  real velocity[TILE_LINES][LINE_REALS];
  real momentum[TILE_LINES][LINE_REALS]; /* all zero between blocks */
} tile;

/* A grid block's number at the last update. */
MPM_INLINE int64_t grid_as_updated(const mpm_pass* pass, int64_t grid) {
  return pass->former_grid ? pass->former_grid[grid] : grid;
}

/* A tile's part of one grid. */
typedef struct {
  real* at[TILE_CORNERS];
} tile_corners;

MPM_INLINE tile_corners corners_in(void* grid, const mpm_block* block) {
  tile_corners corners;
  MPM_UNROLL
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    corners.at[corner] = (real*)grid + (int64_t)block->grid[corner] * GRID_BLOCK_REALS;
  }
  return corners;
}

MPM_INLINE tile_corners velocity_corners(const mpm_pass* pass, const mpm_block* block) {
  mpm_block updated;
  MPM_UNROLL
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    updated.grid[corner] = (int32_t)grid_as_updated(pass, block->grid[corner]);
  }
  return corners_in(pass->velocity, &updated);
}

/* One of a tile's lines lies in two blocks of the grid. */
typedef struct {
  real* halves[2];
} grid_line;

MPM_INLINE real* grid_line_part(grid_line line, int i) {
  return line.halves[i / BLOCK_LINE_REALS] + i % BLOCK_LINE_REALS;
}

MPM_INLINE void line_load(real* line, grid_line from) {
  MPM_UNROLL
  for (int i = 0; i < GRID_LINE_REALS; i++) {
    line[ROWS_APART ? 2 * i : i] = *grid_line_part(from, i);
    if (ROWS_APART && i > 0) {
      line[2 * i - 1] = lanes_between(line[2 * i - 2], line[(ptrdiff_t)2 * i]);
    }
  }
}

MPM_INLINE void line_add(const real* line, scalar factor, grid_line to) {
  MPM_UNROLL
  for (int i = 0; i < GRID_LINE_REALS; i++) {
    real nodes = line[ROWS_APART ? 2 * i : i];
    if (ROWS_APART) {
      nodes += lanes_between(i > 0 ? line[2 * i - 1] : real_splat(0),
                             i + 1 < GRID_LINE_REALS ? line[2 * i + 1] : real_splat(0));
    }
    *grid_line_part(to, i) += factor * nodes;
  }
}

MPM_INLINE void line_clear(real* line) {
  MPM_UNROLL
  for (int i = 0; i < LINE_REALS; i++) {
    line[i] = real_splat(0);
  }
}

typedef enum { LINE_LOAD, LINE_ADD, LINE_FLUSH } line_job;

/* Does a job on each line that the block's particles reach. */
MPM_INLINE void tile_lines(line_job job, tile* t, const mpm_block* block, tile_corners corners,
                           scalar factor) {
  const mpm_block reach = *block;
  for (int z = reach.low[2]; z <= reach.high[2]; z++) {
    real* const* slab = &corners.at[z < BLOCK_SIDE ? 0 : TILE_CORNERS / 2];
    const int plane = z % BLOCK_SIDE * BLOCK_SIDE * BLOCK_LINE_REALS;
    real* const blocks[4] = {slab[0] + plane, slab[1] + plane, slab[2] + plane, slab[3] + plane};
    MPM_UNROLL
    for (int y = 0; y < TILE_SIDE; y++) {
      if (y < reach.low[1] || y > reach.high[1]) {
        continue;
      }
      const int corner = y / BLOCK_SIDE * 2;
      const int start = y % BLOCK_SIDE * BLOCK_LINE_REALS;
      const grid_line in_grid = {{blocks[corner] + start, blocks[corner + 1] + start}};
      const int line = z * TILE_SIDE + y;
      if (job == LINE_LOAD) {
        line_load(t->velocity[line], in_grid);
      } else {
        line_add(t->momentum[line], factor, in_grid);
      }
      if (job == LINE_FLUSH) {
        line_clear(t->momentum[line]);
      }
    }
  }
}

MPM_OUT_OF_LINE void tile_load_velocity(tile* t, const mpm_block* block, const mpm_pass* pass) {
  tile_lines(LINE_LOAD, t, block, velocity_corners(pass, block), 0);
}

/* Adds the tile to the grid of volumes. It must hold one material. */
MPM_OUT_OF_LINE void tile_add_volumes(tile* t, const mpm_block* block, const mpm_pass* pass,
                                      scalar volume_per_mass) {
  await_turn(pass, block->group);
  tile_lines(LINE_ADD, t, block, corners_in(pass->volumes, block), volume_per_mass);
}

/* Adds the tile's momentum to the grid, and zeroes it. */
MPM_OUT_OF_LINE void tile_flush_momentum(tile* t, const mpm_block* block, const mpm_pass* pass) {
  await_turn(pass, block->group);
  tile_lines(LINE_FLUSH, t, block, corners_in(pass->momentum, block), 1);
}

#endif
