#include "contact/field_grid.h"

#include "backends/host_access.h"
#include "backends/tiling.h"

void mpm_field_grid_clear(mpm_field_grid* grid) {
  mpm_hash_table_clear(&grid->block_keys);
  mpm_hash_table_clear(&grid->place_keys);
  grid->blocks.count = grid->places.count = grid->nodes.count = 0;
  for (int s = 0; s < MAX_SUBSYSTEMS; s++) {
    grid->listed[s].blocks.count = 0;
  }
}

void mpm_field_grid_free(mpm_field_grid* grid, mpm_memory* memory) {
  mpm_hash_table_free(&grid->block_keys, memory);
  mpm_hash_table_free(&grid->place_keys, memory);
  mpm_list* lists[] = {&grid->blocks, &grid->places, &grid->nodes, &grid->chosen, &grid->copied};
  for (size_t i = 0; i < sizeof lists / sizeof(mpm_list*); i++) {
    list_free(lists[i], memory);
  }
  for (int s = 0; s < MAX_SUBSYSTEMS; s++) {
    list_free(&grid->listed[s].blocks, memory);
    list_free(&grid->listed[s].numbers, memory);
  }
}

static block_key place_of(block_key key) {
  return key % block_key_field(1);
}

/* NULL for want of memory. */
static mpm_field_block* add_block(mpm_field_grid* grid, mpm_memory* memory, block_key key,
                                  int subsystem) {
  const int32_t place = hash_table_find_or_add(&grid->place_keys, memory, place_of(key));
  const bool first = place == grid->places.count;
  const int32_t number = place < 0 ? -1 : mpm_hash_table_add(&grid->block_keys, memory, key);
  mpm_field_block* block = number < 0 || (first && !LIST_ADD(int32_t, grid->places, memory))
                               ? NULL
                               : LIST_ADD(mpm_field_block, grid->blocks, memory);
  if (block) {
    *block = (mpm_field_block){.subsystem = subsystem,
                               .own = -1,
                               .place = place,
                               .next = first ? -1 : first_block_at(grid, place)};
    LIST_OF(int32_t, grid->places)[place] = number;
  }
  return block;
}

static bool has_company(const mpm_field_grid* grid, const mpm_field_block* block) {
  return field_block(grid, first_block_at(grid, block->place))->next >= 0;
}

mpm_status mpm_field_grid_add(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                              bool* meets, mpm_error* error) {
  const mpm_halo* halo = context->subsystems[subsystem].halo;
  mpm_memory* memory = context->memory;
  mpm_list* keys = &grid->copied;
  grid->domain = &context->model->domain;
  MPM_TRY(memory_status(memory, list_resize(keys, memory, halo->block_count, sizeof(block_key)),
                        error));
  for (int32_t n = 0; n < halo->block_count; n++) {
    LIST_OF(block_key, *keys)[n] = halo->keys[n];
  }
  int64_t start = 0;
  MPM_TRY(context_gather(context, keys, sizeof(block_key), &start, error));
  *meets = false;
  for (int64_t n = 0; n < keys->count; n++) {
    const block_key key = LIST_OF(block_key, *keys)[n];
    const int32_t found = hash_table_find(&grid->block_keys, key);
    mpm_field_block* block =
        found < 0 ? add_block(grid, memory, key, subsystem) : field_block(grid, found);
    if (!block) {
      return mpm_memory_failure(memory, error);
    }
    if (n >= start && n < start + halo->block_count) {
      block->own = (int32_t)(n - start);
      block->sends = found < 0;
    }
    *meets |= has_company(grid, block);
  }
  return MPM_OK;
}

/* A stencil, as the nodes that it has in each of the blocks that it reaches. */
typedef struct {
  int count;
  block_key places[8];
  uint64_t nodes[8];
} footprint;

static void footprint_of(int dimension, const int32_t middle[3], footprint* found) {
  static const uint64_t first_planes[2][3] = {{0x0101010101010101, 0xff, 0},
                                              {0x1111111111111111, 0x000f000f000f000f, 0xffff}};
  const int shift = BLOCK_SHIFT_IN(dimension);
  found->count = 1;
  found->places[0] = 0;
  found->nodes[0] = UINT64_MAX;
  for (int a = 0; a < dimension; a++) {
    const int block = (middle[a] - 1) >> shift;
    uint64_t halves[2] = {0, 0};
    for (int node = middle[a] - 1; node <= middle[a] + 1; node++) {
      halves[(node >> shift) - block] |= first_planes[dimension - 2][a]
                                         << ((node & ((1 << shift) - 1)) << a * shift);
    }
    const block_key step = block_key_corner(1 << a);
    for (int i = 0, before = found->count; i < before; i++) {
      found->places[i] += block * step;
      if (halves[1]) {
        found->places[found->count] = found->places[i] + step;
        found->nodes[found->count++] = found->nodes[i] & halves[1];
      }
      found->nodes[i] &= halves[0];
    }
  }
}

bool mpm_field_grid_add_rigid(mpm_field_grid* grid, const mpm_contact_context* context,
                              const mpm_contact_sample* sample, bool* added) {
  footprint reached;
  footprint_of(context->model->domain.dimension, sample->node, &reached);
  const block_key field = block_key_field(context->model->materials[sample->body].velocity_field);
  *added = false;
  for (int i = 0; i < reached.count; i++) {
    const int32_t found = hash_table_find(&grid->block_keys, reached.places[i] + field);
    if (found < 0 && hash_table_find(&grid->place_keys, reached.places[i]) < 0) {
      continue;
    }
    mpm_field_block* block =
        found < 0 ? add_block(grid, context->memory, reached.places[i] + field, RIGID_SUBSYSTEM)
                  : field_block(grid, found);
    if (!block) {
      return false;
    }
    block->occupied |= reached.nodes[i];
    *added = true;
  }
  return true;
}

bool mpm_reaches_shared_node(const mpm_field_grid* grid, int32_t velocity_field,
                             const int32_t middle[3]) {
  footprint reached;
  footprint_of(grid->domain->dimension, middle, &reached);
  const block_key field = block_key_field(velocity_field);
  for (int i = 0; i < reached.count; i++) {
    const int32_t block = hash_table_find(&grid->block_keys, reached.places[i] + field);
    if (block >= 0 && reached.nodes[i] & field_block(grid, block)->shared) {
      return true;
    }
  }
  return false;
}

/* A solid's sample has an image on each side of a seam, but one of the shared field has not. */
static void stencil_across_seams(const mpm_field_grid* grid, const mpm_contact_sample* sample,
                                 mpm_shared_stencil* stencil) {
  const int dimension = grid->domain->dimension;
  stencil->count = 0;
  for (int n = 0; n < (dimension == 2 ? 9 : 27); n++) {
    int* step = stencil->at[stencil->count].step;
    int32_t node[3];
    for (int a = 0; a < 3; a++) {
      step[a] = direction_step(n, a, dimension);
      node[a] = sample->node[a] + step[a];
    }
    stencil->at[stencil->count].node = shared_node_at(grid, dimension, node);
    stencil->count += stencil->at[stencil->count].node != NULL;
  }
}

void mpm_shared_stencil_of(const mpm_field_grid* grid, const mpm_model* model,
                           const mpm_contact_sample* sample, mpm_shared_stencil* stencil) {
  if (model->materials[sample->body].velocity_field == 0 && domain_is_periodic(&model->domain)) {
    stencil_across_seams(grid, sample, stencil);
    return;
  }
  const int dimension = model->domain.dimension;
  footprint reached;
  footprint_of(dimension, sample->node, &reached);
  const block_key field = block_key_field(model->materials[sample->body].velocity_field);
  stencil->count = 0;
  for (int i = 0; i < reached.count; i++) {
    const int32_t block = hash_table_find(&grid->block_keys, reached.places[i] + field);
    uint64_t left = block < 0 ? 0 : reached.nodes[i] & field_block(grid, block)->shared;
    for (; left; left &= left - 1, stencil->count++) {
      const int n = __builtin_ctzll(left);
      int32_t node[3];
      node_of_block(dimension, reached.places[i], n, node);
      for (int a = 0; a < 3; a++) {
        stencil->at[stencil->count].step[a] = node[a] - sample->node[a];
      }
      stencil->at[stencil->count].node = field_node(grid, block, n);
    }
  }
}

static const mpm_field_block* listed_block(const mpm_field_grid* grid, int subsystem, int64_t i) {
  return field_block(grid, LIST_OF(int32_t, grid->listed[subsystem].blocks)[i]);
}

static mpm_status copy_chosen(mpm_field_grid* grid, const mpm_contact_subsystem* subsystem,
                              mpm_node_access access, const mpm_list* numbers, mpm_error* error) {
  const mpm_node_copy copy = {access, grid->chosen.buffer.data, (int32_t)numbers->count,
                              numbers->buffer.data};
  return copy.count > 0 ? subsystem->ops->copy_nodes(subsystem->backend, &copy, error) : MPM_OK;
}

/* Makes room for the listed blocks' numbers, and for choosing among them. */
static mpm_status begin_copy(mpm_field_grid* grid, mpm_memory* memory, int subsystem,
                             mpm_list* numbers, size_t bytes, mpm_error* error) {
  const int64_t count = grid->listed[subsystem].blocks.count;
  const bool room = list_resize(&grid->chosen, memory, count, sizeof(int32_t)) &&
                    list_resize(numbers, memory, count, bytes);
  numbers->count = 0;
  return memory_status(memory, room, error);
}

/* The list is in the order of the ranks that send its blocks, so the gathered numbers are too. */
mpm_status mpm_field_grid_read(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                               mpm_node_access access, mpm_error* error) {
  mpm_block_list* list = &grid->listed[subsystem];
  if (list->blocks.count == 0) {
    return MPM_OK;
  }
  const size_t bytes = node_copy_numbers(access) * model_scalar_bytes(context->model);
  MPM_TRY(begin_copy(grid, context->memory, subsystem, &list->numbers, bytes, error));
  for (int64_t i = 0; i < list->blocks.count; i++) {
    const mpm_field_block* block = listed_block(grid, subsystem, i);
    if (block->sends) {
      LIST_OF(int32_t, grid->chosen)[list->numbers.count++] = block->own;
    }
  }
  MPM_TRY(copy_chosen(grid, &context->subsystems[subsystem], access, &list->numbers, error));
  return context_gather(context, &list->numbers, bytes, NULL, error);
}

mpm_status mpm_field_grid_write(mpm_field_grid* grid, mpm_contact_context* context, int subsystem,
                                mpm_node_access access, mpm_error* error) {
  mpm_block_list* list = &grid->listed[subsystem];
  const size_t bytes = node_copy_numbers(access) * model_scalar_bytes(context->model);
  /* A lone rank has all the blocks, so they need not be picked out. */
  const bool picks = ranks_are_many(context->ranks);
  mpm_list* own = picks ? &grid->copied : &list->numbers;
  MPM_TRY(begin_copy(grid, context->memory, subsystem, own, bytes, error));
  for (int64_t i = 0; i < list->blocks.count; i++) {
    const mpm_field_block* block = listed_block(grid, subsystem, i);
    if (block->own >= 0) {
      if (picks) {
        memcpy(LIST_OF(char, *own) + (size_t)own->count * bytes,
               LIST_OF(char, list->numbers) + (size_t)i * bytes, bytes);
      }
      LIST_OF(int32_t, grid->chosen)[own->count++] = block->own;
    }
  }
  return copy_chosen(grid, &context->subsystems[subsystem], access, own, error);
}

bool mpm_field_grid_list(mpm_field_grid* grid, mpm_memory* memory, int32_t number) {
  mpm_field_block* block = field_block(grid, number);
  mpm_list* list = &grid->listed[block->subsystem].blocks;
  block->slot = (int32_t)list->count;
  int32_t* item = LIST_ADD(int32_t, *list, memory);
  if (item) {
    *item = number;
  }
  return item;
}

static double mass_at(const mpm_field_grid* grid, const mpm_model* model,
                      const mpm_field_block* block, int n) {
  const char* masses = LIST_OF(char, grid->listed[block->subsystem].numbers);
  return row_get(model, masses + (size_t)block->slot * BLOCK_NODES * model_scalar_bytes(model), n);
}

/* Rigid bodies meet each other elsewhere, so a node that only they have is not shared. */
static void find_shared_nodes(mpm_field_grid* grid, const mpm_model* model, int64_t place) {
  uint64_t once = 0;
  uint64_t twice = 0;
  uint64_t deformable = 0;
  for (int32_t b = first_block_at(grid, place); b >= 0; b = field_block(grid, b)->next) {
    mpm_field_block* block = field_block(grid, b);
    for (int n = 0; block->subsystem != RIGID_SUBSYSTEM && n < BLOCK_NODES; n++) {
      block->occupied |= (uint64_t)(mass_at(grid, model, block, n) > MIN_NODE_MASS) << n;
    }
    deformable |= block->subsystem != RIGID_SUBSYSTEM ? block->occupied : 0;
    twice |= once & block->occupied;
    once |= block->occupied;
  }
  for (int32_t b = first_block_at(grid, place); b >= 0; b = field_block(grid, b)->next) {
    field_block(grid, b)->shared = field_block(grid, b)->occupied & twice & deformable;
  }
}

static bool give_nodes(mpm_field_grid* grid, const mpm_contact_context* context, int32_t number) {
  mpm_field_block* block = field_block(grid, number);
  block->nodes = (int32_t)(grid->nodes.count / BLOCK_NODES);
  if (!list_resize(&grid->nodes, context->memory, grid->nodes.count + BLOCK_NODES,
                   sizeof(mpm_field_node))) {
    return false;
  }
  const bool rigid = block->subsystem == RIGID_SUBSYSTEM;
  for (uint64_t left = block->shared; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    *field_node(grid, number, n) =
        (mpm_field_node){.mass = rigid ? 0 : mass_at(grid, context->model, block, n),
                         .cells = -1,
                         .contact_node = -1};
  }
  return rigid || mpm_field_grid_list(grid, context->memory, number);
}

mpm_status mpm_field_grid_share(mpm_field_grid* grid, mpm_contact_context* context,
                                mpm_error* error) {
  bool room = true;
  for (int32_t n = 0; room && n < grid->blocks.count; n++) {
    const mpm_field_block* block = field_block(grid, n);
    room = block->subsystem == RIGID_SUBSYSTEM || !has_company(grid, block) ||
           mpm_field_grid_list(grid, context->memory, n);
  }
  MPM_TRY(memory_status(context->memory, room, error));
  for (int s = 0; s < context->subsystem_count; s++) {
    MPM_TRY(mpm_field_grid_read(grid, context, s, MPM_READ_MASSES, error));
    grid->listed[s].blocks.count = 0;
  }
  for (int64_t place = 0; place < grid->places.count; place++) {
    if (field_block(grid, first_block_at(grid, place))->next >= 0) {
      find_shared_nodes(grid, context->model, place);
    }
  }
  for (int32_t n = 0; room && n < grid->blocks.count; n++) {
    room = !field_block(grid, n)->shared || give_nodes(grid, context, n);
  }
  return memory_status(context->memory, room, error);
}
