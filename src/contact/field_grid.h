/* The grid blocks of all the fields, and the nodes that two or more of them share. */
#ifndef MPM_CONTACT_FIELD_GRID_H
#define MPM_CONTACT_FIELD_GRID_H

#include "contact/context.h"
#include "contact/sample.h"
#include "support/hash_table.h"

enum { RIGID_SUBSYSTEM = -1 };

/* A lighter node is as good as empty, and its velocity is noise. */
#define MIN_NODE_MASS 1e-20

/* A light node coasts, and could pass on no force: see physics/transfer/light_nodes.h. This takes a
 * remap's numbers for a node, and sees that it is not one. `x` is in cells from the lower wall. */
static inline void keep_node_in_stress(const mpm_model* model, double x, void* numbers) {
  const double enough = 1.01 * MPM_LIGHT_NODE * domain_radius(&model->domain, x);
  row_set(model, numbers, 3, fmax(row_get(model, numbers, 3), enough));
}

/* One field's side of a shared node. */
typedef struct {
  double mass;
  int32_t body;
  /* Of a solid, the first link to the cells that reach it; or of the shared field, its own cell. It
   * is -1 if there is none. */
  int32_t cells;

  /* These are only of a solid. */
  int32_t sample_count;
  double volume, largest_share; /* the second is one cell's, and its body is the node's */
  double largest_particle;
  double gradient[3]; /* a quarter of the volume's, turned outward */

  int32_t first_pair, pair_count; /* of all the fields at the node */
  int32_t contact_node;           /* its number among those in pairs, or -1 */
} mpm_field_node;

/* Of a particle's weights. A solid's node that has less would fly about at many times the solid's
 * speed if it were kept in the stress, and so shorten every hold. Other solids need not press on
 * it. */
#define MIN_CONTACT_WEIGHT 0.02

static inline bool is_tail_node(const mpm_field_node* node) {
  return node->volume < MIN_CONTACT_WEIGHT * node->largest_particle;
}

/* Two fields at a node. The first is deformable, and is the shared field if either is. */
typedef struct {
  int32_t blocks[2];
  int32_t n;
  mpm_field_node* sides[2];
  double normal[3]; /* from the first to the second, or 0 where none can be told */
  double gap;       /* infinite if the node has no particle of one of them that is near */
  /* If the first flows: the gap of its particles that are nearest this node, and whose that is. */
  double own_gap;
  int32_t nearest;
  /* Its share of its constraint; the next pair of that; and the next towards the solid, which the
   * first has not. None is -1. */
  double weight;
  int32_t next, inward;
} mpm_field_pair;

typedef struct {
  int32_t subsystem;
  int32_t own;               /* its number in this rank's backend, or -1 */
  bool sends;                /* this rank is the first that has it */
  int32_t place, next;       /* the next block in that place, or -1 */
  int32_t slot;              /* in its subsystem's list */
  int32_t nodes;             /* which block's worth of field nodes is its own, if it shares any */
  uint64_t occupied, shared; /* a bit for each node */
} mpm_field_block;

/* The blocks of a subsystem that go to the host and back. */
typedef struct {
  mpm_list blocks;  /* int32_t */
  mpm_list numbers; /* theirs, as they were last read */
} mpm_block_list;

typedef struct {
  const mpm_domain* domain;
  mpm_hash_table block_keys, place_keys; /* the second have no field */
  mpm_list blocks;
  mpm_list places; /* int32_t: the first block in each */
  mpm_list nodes;
  mpm_block_list listed[MAX_SUBSYSTEMS];
  mpm_list chosen, copied; /* scratch */
} mpm_field_grid;

static inline mpm_field_block* field_block(const mpm_field_grid* grid, int64_t n) {
  return LIST_OF(mpm_field_block, grid->blocks) + n;
}

static inline int32_t field_block_field(const mpm_field_grid* grid, int64_t n) {
  return (int32_t)(hash_table_key(&grid->block_keys, n) / block_key_field(1));
}

static inline int32_t first_block_at(const mpm_field_grid* grid, int64_t place) {
  return LIST_OF(int32_t, grid->places)[place];
}

/* NULL unless the node is shared. The block may be -1. */
static inline mpm_field_node* field_node(const mpm_field_grid* grid, int32_t block, int n) {
  const mpm_field_block* own = block < 0 ? NULL : field_block(grid, block);
  return own && own->shared >> n & 1
             ? LIST_OF(mpm_field_node, grid->nodes) + (int64_t)own->nodes * BLOCK_NODES + n
             : NULL;
}

/* The shared field's side of a node, or NULL. */
static inline mpm_field_node* shared_node_at(const mpm_field_grid* grid, int dimension,
                                             const int32_t node[3]) {
  int32_t owner[3] = {node[0], node[1], node[2]};
  wrap_node(grid->domain, owner);
  int n = 0;
  const block_key key = block_at_node(dimension, owner, &n);
  return field_node(grid, hash_table_find(&grid->block_keys, key), n);
}

/* The shared nodes of a particle's stencil. */
typedef struct {
  int count;
  struct {
    mpm_field_node* node;
    int step[3]; /* from the nearest node */
  } at[27];
} mpm_shared_stencil;

void mpm_field_grid_clear(mpm_field_grid* grid);
void mpm_field_grid_free(mpm_field_grid* grid, mpm_memory* memory);

/* Every rank: adds a subsystem's blocks. `meets` says whether another field has one's place. */
mpm_status mpm_field_grid_add(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                              bool* meets, mpm_error* error);
/* Adds the nodes of a Rigid particle in places that are there already, and says if there are any.
 * False for want of memory. */
bool mpm_field_grid_add_rigid(mpm_field_grid* grid, const mpm_contact_context* context,
                              const mpm_contact_sample* sample, bool* added);
/* Every rank: finds the shared nodes, and lists the blocks that have any. */
mpm_status mpm_field_grid_share(mpm_field_grid* grid, mpm_contact_context* context,
                                mpm_error* error);

/* Lists a block, which must follow any that are listed. False for want of memory. */
bool mpm_field_grid_list(mpm_field_grid* grid, mpm_memory* memory, int32_t number);
/* Every rank: copies the listed blocks from their backends, and back. */
mpm_status mpm_field_grid_read(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                               mpm_node_access access, mpm_error* error);
mpm_status mpm_field_grid_write(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                                mpm_node_access access, mpm_error* error);

/* Of the stencil around a node. */
bool mpm_reaches_shared_node(const mpm_field_grid* grid, int32_t velocity_field,
                             const int32_t middle[3]);
void mpm_shared_stencil_of(const mpm_field_grid* grid, const mpm_model* model,
                           const mpm_contact_sample* sample, mpm_shared_stencil* stencil);

#endif
