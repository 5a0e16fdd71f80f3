/* A thread's private copy of the nodes around one block.
 *
 * A row is the three nodes
 * of a stencil along x, which is one register with AVX-512. */
#ifndef MPM_BACKENDS_OPENMP_TILE_H
#define MPM_BACKENDS_OPENMP_TILE_H

#include "backends/openmp/packet.h"

enum {

  ROW_NUMBERS = 3 * NODE_NUMBERS,
  ROW_REALS = (ROW_NUMBERS + LANES - 1) / LANES,
  ROW_STRIDE = ROW_REALS * LANES, /* the numbers past ROW_NUMBERS mean nothing */
  GRID_BLOCK_REALS = BLOCK_NODES * NODE_NUMBERS / LANES,
  BLOCK_LINE_REALS = BLOCK_SIDE * NODE_NUMBERS / LANES,

  TILE_LINES = MPM_DIM == 2 ? TILE_SIDE : TILE_SIDE * TILE_SIDE,
  LINE_REALS = 2 * BLOCK_LINE_REALS,
  LINE_ROWS = TILE_SIDE - 2
};

typedef struct {
  /* Lines of nodes along x. The spare one takes the overhang of the last row. */
  real velocity[TILE_LINES + 1][LINE_REALS];
  /* A row of its own for each first node. Rows that overlapped would stall the loads that follow
   * each store. All zero between blocks. */
  real momentum[TILE_LINES][LINE_ROWS][ROW_REALS];
} tile;

typedef struct {
  mpm_thread_report report;
  tile tile;
} thread_scratch;

/* Where one of the tile's lines lies in the grid: in two blocks, from this corner and the next. */
typedef struct {
  int corner, start;
} grid_line;

MPM_INLINE grid_line grid_line_at(int y, int z) {
  return (grid_line){(y >> BLOCK_SHIFT) * 2 + (z >> BLOCK_SHIFT) * 4,
                     ((y & (BLOCK_SIDE - 1)) + (z & (BLOCK_SIDE - 1)) * BLOCK_SIDE) *
                         BLOCK_LINE_REALS};
}

/* Where a line's ith register is in a grid. */
MPM_INLINE int64_t line_part(const mpm_block* block, grid_line line, int i) {
  return (int64_t)block->grid[line.corner + i / BLOCK_LINE_REALS] * GRID_BLOCK_REALS + line.start +
         i % BLOCK_LINE_REALS;
}

/* A grid block's number at the last update. */
MPM_INLINE int64_t grid_as_updated(const mpm_pass* pass, int64_t grid) {
  return pass->former_grid ? pass->former_grid[grid] : grid;
}

MPM_INLINE const real* velocity_block(const mpm_pass* pass, int64_t grid) {
  return (const real*)pass->velocity + grid_as_updated(pass, grid) * GRID_BLOCK_REALS;
}

/* Fetches the part of the grid that a block will soon read and write. */
MPM_INLINE void tile_prefetch(const mpm_block* block, const mpm_pass* pass) {
  for (int z = block->low[2]; z <= block->high[2]; z++) {
    for (int y = block->low[1]; y <= block->high[1]; y++) {
      const grid_line line = grid_line_at(y, z);
      MPM_UNROLL
      for (int i = 0; i < LINE_REALS; i += CACHE_LINE_REALS) {
        const int64_t grid = block->grid[line.corner + i / BLOCK_LINE_REALS];
        const int within = line.start + i % BLOCK_LINE_REALS;
        __builtin_prefetch(velocity_block(pass, grid) + within, 0, 2);
        __builtin_prefetch((const real*)pass->momentum + grid * GRID_BLOCK_REALS + within, 1, 2);
      }
    }
  }
}

MPM_INLINE void tile_load_velocity(tile* t, const mpm_block* block, const mpm_pass* pass) {
  const real* blocks[TILE_CORNERS];
  MPM_UNROLL
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    blocks[corner] = velocity_block(pass, block->grid[corner]);
  }
  const mpm_block reach = *block;
  for (int z = reach.low[2]; z <= reach.high[2]; z++) {
    for (int y = reach.low[1]; y <= reach.high[1]; y++) {
      const grid_line from = grid_line_at(y, z);
      MPM_UNROLL
      for (int i = 0; i < LINE_REALS; i++) {
        t->velocity[z * TILE_SIDE + y][i] =
            blocks[from.corner + i / BLOCK_LINE_REALS][from.start + i % BLOCK_LINE_REALS];
      }
    }
  }
}

/* The `part`th register of a line of nodes, summed from the rows that overlap it. */
MPM_INLINE real line_from_rows(const scalar* rows, int part) {
  real sum = real_splat(S(-0.0)); /* adding to minus zero is no operation, so it costs none */
  MPM_UNROLL
  for (int row = 0; row < LINE_ROWS; row++) {
    const int first = part * LANES - row * NODE_NUMBERS;
    if (first > -LANES && first < ROW_NUMBERS) {
      const real number = lanes_index() + S(first);
      const mask in_row = (number >= S(0)) & (number < S(ROW_NUMBERS));
      sum += (real)(in_row & (mask)lanes_load(rows + (row * ROW_STRIDE + first)));
    }
  }
  return sum;
}

/* Adds the tile to the grid of volumes. It must hold one material. */
static void tile_add_volumes(const tile* t, const mpm_block* block, const mpm_pass* pass,
                             scalar fill_per_mass) {
  real* const volumes = pass->volumes;
  for (int z = block->low[2]; z <= block->high[2]; z++) {
    for (int y = block->low[1]; y <= block->high[1]; y++) {
      const grid_line to = grid_line_at(y, z);
      MPM_UNROLL
      for (int i = 0; i < LINE_REALS; i++) {
        volumes[line_part(block, to, i)] +=
            fill_per_mass * line_from_rows((const scalar*)t->momentum[z * TILE_SIDE + y], i);
      }
    }
  }
}

/* Adds the tile's momentum to the grid, and zeroes it. */
MPM_INLINE void tile_flush_momentum(tile* t, const mpm_block* block, const mpm_pass* pass) {
  const mpm_block reach = *block;
  real* const momentum = pass->momentum;
  for (int z = reach.low[2]; z <= reach.high[2]; z++) {
    for (int y = reach.low[1]; y <= reach.high[1]; y++) {
      const grid_line to = grid_line_at(y, z);
      real* rows = t->momentum[z * TILE_SIDE + y][0];
      MPM_UNROLL
      for (int i = 0; i < LINE_REALS; i++) {
        momentum[line_part(&reach, to, i)] += line_from_rows((const scalar*)rows, i);
      }
      MPM_UNROLL
      for (int i = 0; i < LINE_ROWS * ROW_REALS; i++) {
        rows[i] = real_splat(0);
      }
    }
  }
}

#endif
