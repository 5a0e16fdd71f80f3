/* Smoothing the pressure, a particle at a time. Its sums borrow the momentum grid. One build serves
 * every instruction set, whose packets differ only in their lanes. */
#include "kernels/smoothing.h"
#include "backends/openmp/kernels.h"
#include "backends/place.h"
#include "colliders/marks.h"

#include <string.h>

enum { TILE_NODES = TILE_CORNERS * BLOCK_NODES };
/* As in `packet`. */
enum { PACKET_PLACE = 1, PACKET_MASS = PACKET_PLACE + MPM_DIM, PACKET_STATE };

/* A block's pass. Its tile is made ready only once a particle needs it. */
typedef struct {
  const mpm_pass* pass;
  const mpm_block* block;
  bool ready;
  smoothing_node nodes[TILE_NODES];
} block_work;

typedef struct {
  smoothing_share share;
  weights weights;
  int first_node;
  uint32_t parted;
} participant;

MPM_INLINE int tile_stride(int axis) {
  return 1 << (axis * (BLOCK_SHIFT + 1));
}

MPM_INLINE int stencil_node(int n) {
  int node = 0;
  FOR_AXES(a) {
    node += (stencil_step(n, a) + 1) * tile_stride(a);
  }
  return node;
}

/* Adds the tile to the grid, or else fills it from there. */
MPM_INLINE void exchange_tile(block_work* work, bool adding) {
  for (int corner = 0; corner < TILE_CORNERS; corner++) {
    scalar* grid = (scalar*)work->pass->momentum +
                   (int64_t)work->block->grid[corner] * BLOCK_NODES * NODE_NUMBERS;
    for (int n = 0; n < BLOCK_NODES; n++, grid += NODE_NUMBERS) {
      smoothing_node* own = work->nodes;
      FOR_AXES(a) {
        own += (ptrdiff_t)tile_stride(a) *
               ((corner >> a & 1) * BLOCK_SIDE + (n >> (a * BLOCK_SHIFT) & (BLOCK_SIDE - 1)));
      }
      if (adding) {
        grid[0] += own->weighted_tension;
        grid[1] += own->weight;
      } else {
        *own = (smoothing_node){grid[0], grid[1]};
      }
    }
  }
}

/* From the first of its lane's numbers. */
MPM_INLINE bool takes_part(const mpm_pass* pass, const material* m, const scalar* numbers,
                           participant* p) {
  const int64_t lanes = pass->lanes;
  const scalar* state = numbers + PACKET_STATE * lanes;
  p->share = smoothing_share_of(m, numbers[PACKET_MASS * lanes], state, lanes);
  if (!(p->share.weight > 0)) {
    return false;
  }
  vector offset;
  p->first_node = 0;
  FOR_AXES(a) {
    p->first_node +=
        (int)place_split(numbers[(PACKET_PLACE + a) * lanes], &offset.at[a]) * tile_stride(a);
  }
  p->weights = weights_at(&offset);
  p->parted = pass->colliders.count > 0
                  ? contact_marks_load(state + pass->model->state_numbers * lanes, lanes).parted
                  : 0;
  return true;
}

MPM_INLINE void give(block_work* work, const participant* p) {
  if (!work->ready) {
    memset(work->nodes, 0, sizeof work->nodes);
    work->ready = true;
  }
  const scalar weighted_tension = p->share.weight * p->share.tension;
  MPM_UNROLL
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!(p->parted >> n & 1)) {
      smoothing_node* node = &work->nodes[p->first_node + stencil_node(n)];
      node->weighted_tension += stencil_weight(&p->weights, n) * weighted_tension;
      node->weight += stencil_weight(&p->weights, n) * p->share.weight;
    }
  }
}

MPM_INLINE scalar take(block_work* work, const participant* p) {
  if (!work->ready) {
    exchange_tile(work, false);
    work->ready = true;
  }
  scalar excess = 0;
  MPM_UNROLL
  for (int n = 0; n < STENCIL_NODES; n++) {
    if (!(p->parted >> n & 1)) {
      excess += stencil_weight(&p->weights, n) *
                smoothing_excess(&p->share, work->nodes[p->first_node + stencil_node(n)]);
    }
  }
  return excess;
}

MPM_INLINE void pass_bin(block_work* work, const mpm_bin* bin, bool giving) {
  const mpm_pass* pass = work->pass;
  const material m = material_from(&pass->model->substances[bin->body]);
  const int64_t lanes = pass->lanes;
  scalar* packet =
      (scalar*)pass->layout->packets + bin->first_packet * pass->packet_numbers * lanes;
  for (int64_t left = bin->count; left > 0; left -= lanes, packet += pass->packet_numbers * lanes) {
    for (int64_t lane = 0; lane < lanes && lane < left; lane++) {
      participant p;
      if (!takes_part(pass, &m, packet + lane, &p)) {
        continue;
      }
      if (giving) {
        give(work, &p);
        continue;
      }
      const scalar excess = take(work, &p);
      /* The idle lanes repeat the last. */
      for (int64_t to = lane; to < (lane + 1 == left ? lanes : lane + 1); to++) {
        smoothing_apply(&p.share, excess, packet + PACKET_STATE * lanes + to, lanes);
      }
    }
  }
}

MPM_INLINE void pass_blocks(const mpm_pass* pass, int64_t first_group, int64_t end_group,
                            bool giving) {
  const int32_t* order = pass->layout->order.data;
  block_work work;
  work.pass = pass;
  for (int64_t i = pass->groups[first_group]; i < pass->groups[end_group]; i++) {
    work.block = layout_block(pass->layout, order[i]);
    work.ready = false;
    for (int32_t n = work.block->first_bin; n >= 0; n = layout_bin(pass->layout, n)->next) {
      const mpm_bin* bin = layout_bin(pass->layout, n);
      if (pass->model->substances[bin->body].smoothed) {
        pass_bin(&work, bin, giving);
      }
    }
    if (giving && work.ready) {
      exchange_tile(&work, true);
    }
  }
}

static void scatter(const void* pass, int64_t begin, int64_t end, int thread) {
  (void)thread;
  pass_blocks(pass, begin, end, true);
}

static void gather(const void* pass, int64_t begin, int64_t end, int thread) {
  (void)thread;
  pass_blocks(pass, begin, end, false);
}

const mpm_smoothing_kernels MPM_OF_VARIANT(mpm_smoothing) = {.scatter = scatter, .gather = gather};
