#include "contact/region_grid.h"

#include "backends/tiling.h"

/* In nodes from a particle's nearest: its stencil, and the masters of those nodes. */
enum { REACH = 2 };

void mpm_region_grid_free(mpm_region_grid* grid, mpm_memory* memory) {
  mpm_field_grid_free(&grid->blocks, memory);
  list_free(&grid->samples, memory);
  list_free(&grid->nodes, memory);
  list_free(&grid->active, memory);
  list_free(&grid->near, memory);
}

typedef struct {
  const mpm_contact_context* context;
  mpm_list* samples;
  bool out_of_memory;
} sampling;

static void take_samples(void* context, const mpm_particle_view* particle) {
  sampling* job = context;
  const mpm_model* model = job->context->model;
  const mpm_members own = mpm_members_of(model, particle->body, particle->state, particle->stride);
  for (const mpm_member* member = own.first; member != own.end && particle->mass > 0; member++) {
    mpm_region_sample* sample = LIST_ADD(mpm_region_sample, *job->samples, job->context->memory);
    if (!sample) {
      job->out_of_memory = true;
      return;
    }
    sample->member = member - LIST_OF(mpm_member, model->regions->members);
    sample->mass = particle->mass;
    const int shift = model->materials[particle->body].field_at[MPM_PERIOD_SHIFT];
    for (int a = 0; a < model->domain.dimension; a++) {
      sample->place[a] =
          particle->place[a] - MPM_FIRST_NODE +
          (shift ? row_get(model, particle->state, (shift + a) * particle->stride) : 0);
    }
    if (member_has_face(member)) {
      solid_axes(model, particle->state, particle->stride, sample->axes);
    }
  }
}

static bool was_listed(const mpm_field_grid* blocks, block_key key) {
  const int32_t number = hash_table_find(&blocks->block_keys, key);
  return number >= 0 && field_block(blocks, number)->shared;
}

static mpm_status sample(mpm_region_grid* grid, mpm_contact_context* context, bool first,
                         mpm_error* error) {
  const mpm_model* model = context->model;
  const mpm_contact_subsystem* subsystem = &context->subsystems[grid->subsystem];
  const mpm_halo* halo = subsystem->halo;
  bool has_members[MPM_MAX_BODIES + 1] = {0}; /* by field */
  for (int32_t n = 0; first && n < model->regions->count; n++) {
    for (int32_t body = 0; body < model->body_count; body++) {
      has_members[model->materials[body].velocity_field] |= model->regions->at[n].has_body[body];
    }
  }
  mpm_list* chosen = &grid->blocks.chosen;
  MPM_TRY(memory_status(context->memory, list_resize(chosen, context->memory, halo->block_count, 1),
                        error));
  uint8_t* wanted = LIST_OF(uint8_t, *chosen);
  bool any = false;
  for (int32_t n = 0; n < halo->block_count; n++) {
    wanted[n] = first ? has_members[halo->keys[n] / block_key_field(1)]
                      : was_listed(&grid->blocks, halo->keys[n]);
    any |= wanted[n];
  }
  halo_want_seam(halo, wanted);
  grid->samples.count = 0;
  sampling job = {context, &grid->samples, false};
  const mpm_particle_visitor visitor = {.wanted = wanted, .visit = take_samples, .context = &job};
  MPM_TRY(any ? subsystem->ops->visit(subsystem->backend, &visitor, error) : MPM_OK);
  MPM_TRY(memory_status(context->memory, !job.out_of_memory, error));
  return context_gather(context, &grid->samples, sizeof(mpm_region_sample), NULL, error);
}

static block_key field_of(const mpm_model* model, const mpm_region_sample* sample) {
  return block_key_field(
      model->materials[member_body(sample_member(model, sample))].velocity_field);
}

static void nearest_node(int dimension, const mpm_region_sample* sample, int32_t node[3]) {
  for (int a = 0; a < 3; a++) {
    node[a] = a < dimension ? (int32_t)floor(MPM_FIRST_NODE + sample->place[a] + 0.5) : 0;
  }
}

/* The nth of the nodes that stand for a sample's reach, or false past the last. Its corners touch
 * every block that it does, unless it is wrapped. */
static bool node_in_reach(const mpm_domain* domain, const mpm_region_sample* sample, int n,
                          int32_t node[3]) {
  nearest_node(domain->dimension, sample, node);
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    const int count = axis_is_periodic(domain, a) ? 2 * REACH + 1 : 2;
    node[a] += n % count * (2 * REACH / (count - 1)) - REACH;
    n /= count;
  }
  return n == 0;
}

static int32_t node_at(const mpm_region_grid* grid, int dimension, block_key field,
                       const int32_t from[3], const int step[3]) {
  int32_t node[3] = {from[0] + step[0], from[1] + step[1], from[2] + step[2]};
  wrap_node(grid->blocks.domain, node);
  int n = 0;
  const block_key key = block_at_node(dimension, node, &n);
  return mpm_region_node_in(grid, key + field, n);
}

/* So that a body which lies across a seam turns as one. */
static void unwrap_nodes(const mpm_region_grid* grid, const mpm_model* model) {
  const mpm_domain* domain = &model->domain;
  for (int64_t i = 0; i < grid->samples.count; i++) {
    const mpm_region_sample* own = LIST_OF(mpm_region_sample, grid->samples) + i;
    int32_t middle[3];
    nearest_node(domain->dimension, own, middle);
    for (int n = 0; n < DIRECTIONS_IN(domain->dimension) * 2; n++) {
      int step[3];
      for (int a = 0; a < 3; a++) {
        step[a] = (1 + n % 2) * direction_step(n / 2, a, domain->dimension);
      }
      const int32_t node = node_at(grid, domain->dimension, field_of(model, own), middle, step);
      for (int a = 0; node >= 0 && a < 3; a++) {
        region_node(grid, node)->shift[a] =
            (int32_t)periods_past(domain, a, middle[a] + step[a] - MPM_FIRST_NODE);
      }
    }
  }
}

static bool list_blocks(mpm_region_grid* grid, const mpm_contact_context* context) {
  const int dimension = context->model->domain.dimension;
  mpm_field_grid* blocks = &grid->blocks;
  for (int64_t i = 0; i < grid->samples.count; i++) {
    const mpm_region_sample* own = LIST_OF(mpm_region_sample, grid->samples) + i;
    int32_t node[3];
    for (int k = 0; node_in_reach(blocks->domain, own, k, node); k++) {
      wrap_node(blocks->domain, node);
      int n = 0;
      const int32_t number = hash_table_find(
          &blocks->block_keys, block_at_node(dimension, node, &n) + field_of(context->model, own));
      if (number >= 0) {
        field_block(blocks, number)->shared = UINT64_MAX;
      }
    }
  }
  bool room = true;
  for (int32_t n = 0; room && n < blocks->blocks.count; n++) {
    room = !field_block(blocks, n)->shared || mpm_field_grid_list(blocks, context->memory, n);
  }
  return room && list_resize(&grid->nodes, context->memory,
                             blocks->listed[grid->subsystem].blocks.count * BLOCK_NODES,
                             sizeof(mpm_region_node));
}

mpm_status mpm_region_grid_make(mpm_region_grid* grid, mpm_contact_context* context, bool first,
                                mpm_error* error) {
  const mpm_model* model = context->model;
  mpm_field_grid* blocks = &grid->blocks;
  MPM_TRY(first || grid->samples.count > 0 ? sample(grid, context, first, error) : MPM_OK);
  mpm_field_grid_clear(blocks);
  grid->nodes.count = grid->active.count = grid->near.count = 0;
  if (grid->samples.count == 0) {
    return MPM_OK;
  }
  bool meets = false;
  MPM_TRY(mpm_field_grid_add(blocks, context, grid->subsystem, &meets, error));
  MPM_TRY(memory_status(context->memory, list_blocks(grid, context), error));
  MPM_TRY(mpm_field_grid_read(blocks, context, grid->subsystem, MPM_READ_MASSES, error));
  const void* masses = blocks->listed[grid->subsystem].numbers.buffer.data;
  for (int64_t n = 0; n < grid->nodes.count; n++) {
    *region_node(grid, n) =
        (mpm_region_node){.mass = row_get(model, masses, (int)n), .constraints = {-1, -1, -1}};
  }
  if (model->traits & MPM_WRAPS) {
    unwrap_nodes(grid, model);
  }
  MPM_TRY(mpm_field_grid_read(blocks, context, grid->subsystem, MPM_READ_NODES, error));
  for (int64_t n = 0; n < grid->nodes.count; n++) {
    for (int a = 0; a < model->domain.dimension; a++) {
      region_node(grid, n)->velocity[a] = row_get(model, region_node_numbers(grid, model, n), a);
    }
  }
  return MPM_OK;
}

int32_t mpm_region_node_in(const mpm_region_grid* grid, block_key key, int n) {
  const int32_t number = hash_table_find(&grid->blocks.block_keys, key);
  if (number < 0 || !field_block(&grid->blocks, number)->shared) {
    return -1;
  }
  const int32_t node = field_block(&grid->blocks, number)->slot * BLOCK_NODES + n;
  return region_node(grid, node)->mass > MIN_NODE_MASS ? node : -1;
}

/* Returns what to add to a key for its field. */
static block_key locate(const mpm_region_grid* grid, int dimension, int32_t n, int32_t node[3]) {
  const mpm_list* listed = &grid->blocks.listed[grid->subsystem].blocks;
  const int32_t block = LIST_OF(int32_t, *listed)[n / BLOCK_NODES];
  node_of_block(dimension, hash_table_key(&grid->blocks.block_keys, block), n % BLOCK_NODES, node);
  return block_key_field(field_block_field(&grid->blocks, block));
}

int32_t mpm_region_node_beside(const mpm_region_grid* grid, int dimension, int32_t n,
                               const int step[3]) {
  int32_t node[3];
  const block_key field = locate(grid, dimension, n, node);
  return node_at(grid, dimension, field, node, step);
}

void mpm_region_node_place(const mpm_region_grid* grid, int dimension, int32_t n, double place[3]) {
  int32_t node[3];
  (void)locate(grid, dimension, n, node);
  for (int a = 0; a < 3; a++) {
    place[a] = a < dimension ? node[a] + region_node(grid, n)->shift[a] - MPM_FIRST_NODE : 0;
  }
}

void mpm_region_stencil_of(const mpm_region_grid* grid, const mpm_model* model,
                           const mpm_region_sample* sample, mpm_region_stencil* stencil) {
  /* A lesser weight is lost in the rounding of a place. */
  const double negligible = 1e-6;
  const int dimension = model->domain.dimension;
  const block_key field = field_of(model, sample);
  int32_t middle[3];
  nearest_node(dimension, sample, middle);
  double offset[3] = {0, 0, 0};
  for (int a = 0; a < dimension && a < 3; a++) {
    offset[a] = sample->place[a] - (middle[a] - MPM_FIRST_NODE);
  }
  double weights[3][3];
  spline_weights(dimension, offset, weights);
  stencil->count = 0;
  stencil->is_whole = true;
  for (int n = 0; n < (dimension == 2 ? 9 : 27); n++) {
    const int step[3] = {n % 3 - 1, n / 3 % 3 - 1, dimension == 2 ? 0 : n / 9 - 1};
    const double weight =
        weights[0][step[0] + 1] * weights[1][step[1] + 1] * weights[2][step[2] + 1];
    const int32_t node = node_at(grid, dimension, field, middle, step);
    if (node >= 0 && region_node(grid, node)->mass > weight * sample->mass / 2) {
      stencil->at[stencil->count].node = node;
      stencil->at[stencil->count].weight = weight;
      subtract3((const double[]){step[0], step[1], step[2]}, offset,
                stencil->at[stencil->count++].way);
    } else {
      stencil->is_whole &= weight < negligible;
    }
  }
}

static bool list_once(mpm_list* list, mpm_memory* memory, int32_t n, bool* is_listed) {
  int32_t* item = *is_listed ? NULL : LIST_ADD(int32_t, *list, memory);
  if (item) {
    *item = n;
    *is_listed = true;
  }
  return *is_listed;
}

bool mpm_region_grid_add(mpm_region_grid* grid, mpm_memory* memory, int32_t n, double times,
                         const double value[3]) {
  mpm_region_node* node = region_node(grid, n);
  move3(node->sum, times, value);
  return list_once(&grid->near, memory, n, &node->is_near);
}

bool mpm_region_grid_activate(mpm_region_grid* grid, mpm_memory* memory, int32_t n) {
  return list_once(&grid->active, memory, n, &region_node(grid, n)->is_active);
}

void mpm_region_grid_clear_sums(mpm_region_grid* grid) {
  for (int64_t i = 0; i < grid->near.count; i++) {
    mpm_region_node* node = region_node(grid, LIST_OF(int32_t, grid->near)[i]);
    memset(node->sum, 0, sizeof node->sum);
    node->is_near = false;
  }
  grid->near.count = 0;
}
