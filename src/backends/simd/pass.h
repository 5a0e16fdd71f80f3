/* The OpenMP backend's loops, which kernels.c builds for each dimension, precision and instruction
 * set. Each is an mpm_range_task whose context is an mpm_pass. */
#ifndef MPM_BACKENDS_SIMD_PASS_H
#define MPM_BACKENDS_SIMD_PASS_H

#include "backends/node_report.h"
#include "backends/simd/layout.h"
#include "backends/tiling.h"
#include "physics/contact/pose.h"
#include "support/threads.h"

/* Nodes are updated, and loads summed, in chunks of this many blocks. */
enum { CONTACT_CHUNK_BLOCKS = 8, SPRING_CHUNK_BINS = 16 };

/* A small grid's are small, so that each thread can update the nodes that are in its own cache. */
static inline int grid_chunk_blocks(const mpm_layout* layout) {
  return layout->grid_keys.count < 1024 ? 8 : 32;
}

/* What each thread's scratch space begins with: the most since it was last reset. */
typedef struct {
  double drift; /* in cells */
  double wave_speed_squared, speed_squared;
  bool stretched;
} mpm_thread_report;

/* The contact blocks of one step. Only a grid block near a collider has one. */
typedef struct {
  int32_t* slots;  /* by grid block: which is its own, or -1 */
  int32_t* owners; /* the grid blocks that have one, in order */
  bool* is_new;    /* for each of those, whether it had none in the last survey */
  bool* lacking;   /* by grid block that has one: whether a split node there has no stand-in */
  char* blocks;
  int32_t count;
  uint32_t moved; /* a bit for each collider that has, since then */
} mpm_contact_grid;

/* A group's turn to add to the grid, in a scatter. */
typedef struct {
  mpm_flag done;
  bool come;
} mpm_turn;

typedef struct {
  const mpm_model* model;
  const mpm_particles* particles;
  int32_t packet_numbers; /* for each lane */
  const mpm_clock* clock;
  mpm_channel channel; /* that is being averaged */
  const mpm_layout* layout;
  const mpm_layout* former; /* the one that particles are moving from */

  void* momentum; /* by grid block; all zero between an update and the next scatter */
  void* volumes;  /* likewise, if the model is mixed: the volume fraction is in place of the mass */
  void* velocity;
  void* held; /* HELD_BLOCK_NUMBERS for each grid block, if the grid is held */
  /* Each packet's H through a hold, and then the impulses of any springs. They take the room that
   * re-binning would move the packets to. */
  void* displacement_gradients;
  /* After re-binning, `velocity` is still numbered as `former` was. This maps to that, or is NULL.
   */
  const int32_t* former_grid;
  mpm_slot* slots;
  mpm_node_report* reports; /* by chunk */
  const uint8_t* uncounted; /* by grid block: whether another rank reports it. NULL is none. */
  bool exchanged; /* whether split nodes have had sums from other ranks, or across a seam */
  mpm_collider_set colliders;
  /* Of the coming scatter, and of the last, which is numbered as `velocity` is. */
  mpm_contact_grid contact, last_contact;
  mpm_turn* turns; /* by group, or NULL on one thread */
  char* scratch;   /* scratch_bytes for each thread, zeroed once */
} mpm_pass;

void mpm_await_neighbours(const mpm_pass* pass, int32_t group);

/* Call before a group's block adds to any node or split node. */
static inline void await_turn(const mpm_pass* pass, int32_t group) {
  if (pass->turns && !pass->turns[group].come) {
    mpm_await_neighbours(pass, group);
  }
}

/* The contact blocks of a tile, by corner, and the packet that meets them. Each array holds a
 * struct of the SIMD build: its numbers for one lane are `lanes` apart. */
typedef struct {
  void* last[MAX_COLOURS];
  void* next[MAX_COLOURS];
  bool any_last, any_next;
  bool stood_in; /* for every split node of the last, by the grid's own */
  block_key block;
  int32_t group, body;
  int lanes, count;
  const void* place;
  void* cpic;
  void* stencil_sdfs; /* the thread's cache */
} mpm_packet_contact;

/* A packet whose springs are to be found. Its arrays are likewise. */
typedef struct {
  const mpm_packet_contact* contact; /* NULL far from colliders */
  block_key block;
  int32_t body;
  int lanes, count;
  const void *wanted, *place, *mass; /* the first is 0 for a lane that needs none */
  void* kept;
} mpm_packet_springs;

/* A packet whose light nodes are to be summed. Its arrays are likewise. */
typedef struct {
  const void* tile;
  const int32_t* firsts; /* where each lane's first node is in that */
  int line_numbers;      /* from a node to the next along y */
  int lanes, count;
  bool first;      /* substep of a hold */
  uint32_t wanted; /* a bit for each lane that may have some */
  const void* offset;
  const void* radius; /* NULL unless they are rings */
  void *field, *sums, *left_out;
} mpm_packet_light;

/* What goes a particle or a node at a time, and so is built apart, by contact.c. */
typedef struct {
  size_t block_bytes, split_nodes_offset, split_node_numbers;
  size_t states_offset, corners_offset, corners_end, plain_offset; /* in a block */
  mpm_range_task find_near;          /* over grid blocks: sets each slot to 0 or -1 */
  mpm_range_task survey;             /* over those that are near */
  mpm_range_task collect_sums;       /* over chunks of them, from the nodes that stand in */
  mpm_range_task update_split_nodes; /* over chunks of them too */
  void (*follow_nodes)(const mpm_pass* pass, int64_t grid); /* once a block has been written to */
  bool (*stand_ins_serve)(const mpm_pass* pass, const mpm_packet_contact* packet);
  void (*gather)(const mpm_pass* pass, const mpm_packet_contact* packet, void* sums);
  void (*limit_travel)(const mpm_pass* pass, const mpm_packet_contact* packet, void* travel);
  /* In a remap it first classifies the lanes that are near. Returns whether any has an incompatible
   * node. `last` is what they scatter as mass. */
  bool (*scatter)(const mpm_pass* pass, const mpm_packet_contact* packet, const void* particles,
                  void* momentum, const void* last);
  void (*find_springs)(const mpm_pass* pass, const mpm_packet_springs* packet);
  bool (*sum_light_nodes)(const mpm_packet_light* packet);
} mpm_contact_kernels;

typedef struct {
  int lanes;
  size_t register_bytes, grid_block_bytes, scratch_bytes;
  const mpm_contact_kernels* contact;

  /* Over groups. */
  mpm_range_task transfers[MPM_G2P + 1];
  mpm_range_task scatter_average, gather_average; /* the sums borrow the momentum grid */
                                                  /* Over chunks. */
  mpm_range_task update_mirrors, update_grid, sum_springs;
  /* Over bins. */
  mpm_range_task find_stretch;

  /* Over the bins of `former`, with `slots` by bin and direction. The first leaves in each rank the
   * count that goes that way, and the second takes there the first of their new slots. */
  mpm_range_task count_moves, move_particles;
  /* Over the new bins, before the move. */
  mpm_range_task clear_springs;
  /* Over all blocks, after the move. */
  mpm_range_task settle_blocks;
} mpm_simd_kernels;

#endif
