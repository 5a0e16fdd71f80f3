/* A warp's tile in shared memory, and the transfers between it and the particles.
 *
 * The gather gives each lane a particle. The scatter gives each lane a node of the stencil, and
 * takes the particles in turn, so its floating-point sums have a fixed order and need no atomics.
 * In 2D three teams of nine lanes do that at once, each into a copy of its own. */
#ifndef MPM_BACKENDS_GPU_KERNELS_TILE_H
#define MPM_BACKENDS_GPU_KERNELS_TILE_H

#include "backends/gpu/kernels/storage.h"
#include "physics/transfer/stencil.h"

enum {
  TILE_NODES = TILE_CORNERS * BLOCK_NODES,
  TEAMS = WARP / STENCIL_NODES,

  /* Eight nodes span the 32 banks. These strides are 3 and 9 more than a multiple of eight, so that
   * consecutive nodes of a stencil fall in different ones. */
  PADDED_LINE = TILE_SIDE + 3,
  PADDED_PLANE = PADDED_LINE * TILE_SIDE + 1,
  PADDED_NODES = MPM_DIM == 2 ? PADDED_PLANE : PADDED_PLANE * TILE_SIDE,

  /* Shares are worked out this many at a time, off the chain of dependent additions. */
  SCATTER_BATCH = 4
};

/* What every lane needs of the particle being scattered. */
typedef struct __attribute__((aligned(16))) {
  stencil_field momentum;
  scalar mass;
  int first_node;
  uint32_t incompatible; /* the nodes to leave out */
} parcel;

typedef struct {
  gpu_node velocity[TILE_NODES];
  gpu_node momentum[TEAMS][PADDED_NODES];
  parcel parcels[WARP];
  scalar weights[WARP][MPM_DIM * 3 | 1]; /* an odd stride spreads the lanes over the banks */
} tile;

GPU_FUNCTION int plain_stride(int axis) {
  return 1 << (axis * (BLOCK_SHIFT + 1));
}

GPU_FUNCTION int padded_stride(int axis) {
  return axis == 0 ? 1 : (axis == 1 ? (int)PADDED_LINE : (int)PADDED_PLANE);
}

/* Node n of the grid block at a corner of the tile. */
typedef struct {
  int plain, padded;
  uint32_t planes; /* as in `reach` */
} tile_node;

GPU_FUNCTION tile_node tile_node_at(int corner, int n) {
  tile_node node = {0, 0, 0};
  FOR_AXES(a) {
    const int index = (corner >> a & 1) * BLOCK_SIDE + (n >> (a * BLOCK_SHIFT) & (BLOCK_SIDE - 1));
    node.plain += index * plain_stride(a);
    node.padded += index * padded_stride(a);
    node.planes |= 1U << (a * TILE_SIDE + index);
  }
  return node;
}

/* Loads only what the particles reach. All the loads start before any is waited for. */
GPU_FUNCTION void tile_load_velocity(tile* t, const mpm_gpu_pass* pass, int64_t bin) {
  const uint32_t reach = pass->reach[bin];
  const gpu_node empty = {{0, 0, 0, 0}};
  MPM_UNROLL
  for (int round = 0; round < BLOCK_ROUNDS; round++) {
    const int n = round * WARP + gpu_lane();
    gpu_node loaded[TILE_CORNERS];
    MPM_UNROLL
    for (int corner = 0; corner < TILE_CORNERS; corner++) {
      int64_t block = pass->tile_blocks[bin * TILE_CORNERS + corner];
      block = pass->velocity_block ? pass->velocity_block[block] : block;
      const bool reached = (tile_node_at(corner, n).planes & ~reach) == 0;
      loaded[corner] = reached ? ((const gpu_node*)pass->velocity)[block * BLOCK_NODES + n] : empty;
    }
    MPM_UNROLL
    for (int corner = 0; corner < TILE_CORNERS; corner++) {
      t->velocity[tile_node_at(corner, n).plain] = loaded[corner];
    }
  }
}

GPU_FUNCTION void tile_clear_momentum(tile* t) {
  const gpu_node empty = {{0, 0, 0, 0}};
  for (int team = 0; team < TEAMS; team++) {
    for (int n = gpu_lane(); n < PADDED_NODES; n += WARP) {
      t->momentum[team][n] = empty;
    }
  }
}

GPU_FUNCTION gpu_node node_sum(gpu_node a, gpu_node b) {
  MPM_UNROLL
  for (int i = 0; i < NODE_NUMBERS; i++) {
    a.at[i] += b.at[i];
  }
  return a;
}

/* Adds the tile to the grid of volumes. It must hold one material. */
GPU_FUNCTION void tile_add_volumes(const tile* t, const mpm_gpu_pass* pass, int64_t bin,
                                   scalar volume_per_mass) {
  for (int i = gpu_lane(); i < TILE_NODES; i += WARP) {
    const int corner = i / BLOCK_NODES;
    const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + corner];
    scalar mass = 0;
    for (int team = 0; team < TEAMS; team++) {
      mass += t->momentum[team][tile_node_at(corner, i % BLOCK_NODES).padded].at[NODE_MASS];
    }
    ((scalar*)pass->volumes)[block * BLOCK_NODES + i % BLOCK_NODES] += volume_per_mass * mass;
  }
}

GPU_FUNCTION void tile_flush_momentum(const tile* t, const mpm_gpu_pass* pass, int64_t bin,
                                      uint32_t reach) {
  const gpu_node empty = {{0, 0, 0, 0}};
  MPM_UNROLL
  for (int round = 0; round < BLOCK_ROUNDS; round++) {
    const int n = round * WARP + gpu_lane();
    gpu_node* targets[TILE_CORNERS];
    gpu_node sums[TILE_CORNERS];
    MPM_UNROLL
    for (int corner = 0; corner < TILE_CORNERS; corner++) {
      const int64_t block = pass->tile_blocks[bin * TILE_CORNERS + corner];
      targets[corner] = (gpu_node*)pass->momentum + block * BLOCK_NODES + n;
      sums[corner] = (tile_node_at(corner, n).planes & ~reach) == 0 ? *targets[corner] : empty;
    }
    MPM_UNROLL
    for (int corner = 0; corner < TILE_CORNERS; corner++) {
      const tile_node node = tile_node_at(corner, n);
      if ((node.planes & ~reach) == 0) {
        MPM_UNROLL
        for (int team = 0; team < TEAMS; team++) {
          sums[corner] = node_sum(sums[corner], t->momentum[team][node.padded]);
        }
        *targets[corner] = sums[corner];
      }
    }
  }
}

/* Sets the offset, and returns what particle_advance takes. */
GPU_FUNCTION stencil_sums tile_gather(const tile* t, const vector* place, vector* offset) {
  int middle = 0;
  FOR_AXES(a) {
    middle += ((int)place_split(place->at[a], &offset->at[a]) + 1) * plain_stride(a);
  }
  const weights w = weights_at(offset);
  stencil_sums sums = stencil_sums_zero();
  MPM_UNROLL
  for (int n = 0; n < STENCIL_NODES; n++) {
    int index = middle;
    FOR_AXES(a) {
      index += stencil_step(n, a) * plain_stride(a);
    }
    const gpu_node node = t->velocity[index];
    stencil_add(&sums, n, stencil_weight(&w, n), node.at);
  }
  return sums;
}

/* Leaves this lane's particle where tile_scatter finds it. Returns the planes that it reaches. */
GPU_FUNCTION uint32_t tile_post(tile* t, const tile_position* at, const particle* p,
                                const stencil_field* momentum, uint32_t incompatible) {
  parcel posted;
  posted.first_node = 0;
  uint32_t reach = 0;
  FOR_AXES(a) {
    const int first = at->node.at[a] - 1;
    posted.first_node += first * padded_stride(a);
    reach |= 7U << (a * TILE_SIDE + first);
  }
  posted.incompatible = incompatible;
  posted.momentum = *momentum;
  posted.mass = p->mass;
  t->parcels[gpu_lane()] = posted;
  const weights w = weights_at(&p->offset);
  MPM_UNROLL
  for (int i = 0; i < 3 * MPM_DIM; i++) {
    t->weights[gpu_lane()][i] = w.at[i / 3][i % 3];
  }
  return reach;
}

/* What a posted particle has for node n of its stencil, and where that is. */
GPU_FUNCTION gpu_node tile_share(const tile* t, int posted, int n, int* where) {
  const parcel given = t->parcels[posted];
  scalar weight = 1;
  *where = given.first_node;
  FOR_AXES(a) {
    weight *= t->weights[posted][3 * a + stencil_step(n, a) + 1];
    *where += (stencil_step(n, a) + 1) * padded_stride(a);
  }
  gpu_node share;
  stencil_share(&given.momentum, given.mass, weight, n, share.at);
  return share;
}

/* Scatters what lanes 0 to count - 1 have posted. Begins and ends with a barrier. */
GPU_FUNCTION void tile_scatter(tile* t, int count) {
  const int team = gpu_lane() / STENCIL_NODES;
  const int n = gpu_lane() % STENCIL_NODES;
  gpu_barrier();
  for (int first = 0; first < count; first += SCATTER_BATCH * TEAMS) {
    gpu_node shares[SCATTER_BATCH];
    int where[SCATTER_BATCH];
    bool adds[SCATTER_BATCH];
    MPM_UNROLL
    for (int i = 0; i < SCATTER_BATCH; i++) {
      const int posted = first + i * TEAMS + team;
      shares[i] = tile_share(t, posted < count ? posted : 0, n, &where[i]);
      adds[i] = team < TEAMS && posted < count && !(t->parcels[posted].incompatible >> n & 1);
    }
    MPM_UNROLL
    for (int i = 0; i < SCATTER_BATCH; i++) {
      if (adds[i]) {
        t->momentum[team][where[i]] = node_sum(t->momentum[team][where[i]], shares[i]);
      }
      gpu_barrier();
    }
  }
}

#endif
