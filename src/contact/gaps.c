#include "contact/gaps.h"

#include "contact/lines.h"
#include "contact/separating_plane.h"
#include "model/regions.h"
#include "support/threads.h"

#include <stdlib.h>

/* In cells: a solid whose centre is nearer the node than this has no side there. */
#define MIN_CENTRE_OFFSET 0.01
/* Of its radius: how near a solid the centre of a particle that flows may stay. And in cells, the
 * most that it is pushed at once. */
#define MIN_CLEARANCE 0.1
#define MAX_PUSH 0.25
/* Of that radius, which is only a mean, as the steps of a lattice differ along the axes. */
#define RADIUS_DOUBT 0.1
enum { PAIRS_A_THREAD = 32 };

void mpm_gaps_free(mpm_gaps* gaps, mpm_memory* memory) {
  mpm_sample_cells_free(&gaps->cells, memory);
  list_free(&gaps->pairs, memory);
  list_free(&gaps->places, memory);
  list_free(&gaps->listed, memory);
  list_free(&gaps->cores, memory);
}

/* `one` is of the lower field. */
static bool add_pair(mpm_field_grid* grid, mpm_memory* memory, int32_t one, int32_t other, int n,
                     mpm_list* pairs) {
  const bool turned = field_block(grid, one)->subsystem == RIGID_SUBSYSTEM;
  const int32_t blocks[2] = {turned ? other : one, turned ? one : other};
  if (field_block(grid, blocks[0])->subsystem == RIGID_SUBSYSTEM) {
    return true;
  }
  mpm_field_pair* pair = LIST_ADD(mpm_field_pair, *pairs, memory);
  if (!pair) {
    return false;
  }
  for (int side = 0; side < 2; side++) {
    pair->blocks[side] = blocks[side];
    pair->sides[side] = field_node(grid, blocks[side], n);
  }
  pair->n = n;
  pair->gap = pair->own_gap = INFINITY;
  pair->weight = 1;
  pair->next = pair->inward = -1;
  return true;
}

static bool add_pairs_at(mpm_field_grid* grid, mpm_memory* memory, int64_t place, int n,
                         mpm_list* pairs) {
  int32_t blocks[MPM_MAX_BODIES + 1];
  int count = 0;
  for (int32_t b = first_block_at(grid, place); b >= 0; b = field_block(grid, b)->next) {
    if (field_node(grid, b, n)) {
      /* By field, for the same reason as add_pairs. */
      int at = count++;
      for (; at > 0 && field_block_field(grid, blocks[at - 1]) < field_block_field(grid, b); at--) {
        blocks[at] = blocks[at - 1];
      }
      blocks[at] = b;
    }
  }
  const int64_t first = pairs->count;
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < i; j++) {
      if (!add_pair(grid, memory, blocks[i], blocks[j], n, pairs)) {
        return false;
      }
    }
  }
  for (int i = 0; i < count; i++) {
    field_node(grid, blocks[i], n)->first_pair = (int32_t)first;
    field_node(grid, blocks[i], n)->pair_count = (int32_t)(pairs->count - first);
  }
  return true;
}

typedef struct {
  block_key key;
  int64_t place;
  uint64_t shared;
} meeting_place;

static int by_key(const void* one, const void* other) {
  const block_key a = ((const meeting_place*)one)->key;
  const block_key b = ((const meeting_place*)other)->key;
  return (a > b) - (a < b);
}

/* By place, so that they are solved in one order on any backend and ranks. */
static bool add_pairs(mpm_field_grid* grid, mpm_memory* memory, mpm_gaps* gaps) {
  if (!list_resize(&gaps->places, memory, grid->places.count, sizeof(meeting_place))) {
    return false;
  }
  meeting_place* first = LIST_OF(meeting_place, gaps->places);
  meeting_place* end = first;
  for (int64_t place = 0; place < grid->places.count; place++) {
    *end = (meeting_place){hash_table_key(&grid->place_keys, place), place, 0};
    for (int32_t b = first_block_at(grid, place); b >= 0; b = field_block(grid, b)->next) {
      end->shared |= field_block(grid, b)->shared;
    }
    end += end->shared != 0;
  }
  qsort(first, (size_t)(end - first), sizeof *first, by_key);
  for (const meeting_place* own = first; own < end; own++) {
    for (uint64_t left = own->shared; left; left &= left - 1) {
      if (!add_pairs_at(grid, memory, own->place, __builtin_ctzll(left), &gaps->pairs)) {
        return false;
      }
    }
  }
  return true;
}

typedef struct {
  const mpm_field_grid* grid;
  const mpm_model* model;
  const mpm_gaps* gaps;
  mpm_contact_sample* samples;
} measuring;

static bool flows(const measuring* job, const mpm_field_pair* pair) {
  return field_block_field(job->grid, pair->blocks[0]) == 0;
}

static mpm_sample_set samples_of(const measuring* job, const mpm_field_pair* pair, int side,
                                 int thread) {
  const mpm_gaps* gaps = job->gaps;
  const int64_t room = (int64_t)(2 * thread + side) * gaps->cells.most_samples;
  int32_t* numbers = LIST_OF(int32_t, gaps->listed) + room;
  return (mpm_sample_set){job->samples, numbers,
                          mpm_samples_at_node(&gaps->cells, pair->sides[side], numbers),
                          (double(*)[3])gaps->cores.buffer.data + room};
}

static void measure_solids(const measuring* job, mpm_field_pair* pair, int thread) {
  const bool rigid = field_block(job->grid, pair->blocks[1])->subsystem == RIGID_SUBSYSTEM;
  if (is_tail_node(pair->sides[0]) || (!rigid && is_tail_node(pair->sides[1]))) {
    return;
  }
  const mpm_sample_set sets[2] = {samples_of(job, pair, 0, thread),
                                  samples_of(job, pair, 1, thread)};
  for (int a = 0; a < 3; a++) {
    pair->normal[a] = pair->sides[0]->gradient[a] - pair->sides[1]->gradient[a];
  }
  if (sets[0].count > 0 && sets[1].count > 0) {
    pair->gap = mpm_separating_plane(sets, pair->normal);
  }
}

/* A piston goes on in the walls' mirrors, and so has no edge there for a liquid to pass. */
static void seal_piston(const measuring* job, const mpm_field_pair* pair) {
  const mpm_domain* domain = &job->model->domain;
  if (!job->model->regions) {
    return;
  }
  int32_t node[3];
  node_of_block(domain->dimension, hash_table_key(&job->grid->block_keys, pair->blocks[0]), pair->n,
                node);
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    const int32_t place = node[a] - MPM_FIRST_NODE;
    if (job->model->regions->spans[pair->sides[1]->body][a] &&
        (place <= 1 || place > domain->extent[a] - 1.5)) {
      pair->sides[1]->gradient[a] = 0;
    }
  }
}

/* What flows takes the solid's shape, so no one plane parts them, and each particle has its own
 * gap. The nodes keep it out only as well as they resolve its motion, so one that has come too near
 * is also pushed back. */
static void measure_flow(const measuring* job, mpm_field_pair* pair, int thread) {
  /* A uniform pressure pushes the node along the gradient of the volume. With any other normal, a
   * body at rest in a liquid would be driven along by its own edges. */
  const mpm_field_node* solid = pair->sides[1];
  seal_piston(job, pair);
  const double* gradient = solid->gradient;
  double outward[3] = {0, 0, 0};
  if (length3(gradient) > MIN_CENTRE_OFFSET * solid->volume) {
    move3(outward, 1 / length3(gradient), gradient);
  }
  move3(pair->normal, -1, outward);
  if (pair->sides[0]->cells < 0 || solid->sample_count == 0) {
    return;
  }
  int32_t count = 0;
  const int32_t* own = cell_samples(&job->gaps->cells, pair->sides[0]->cells, &count);
  const mpm_sample_set set = samples_of(job, pair, 1, thread);
  const double reach = mpm_reach_along(&set, job->samples[own[0]].node, outward);
  for (int32_t n = 0; n < count; n++) {
    mpm_contact_sample* sample = &job->samples[own[n]];
    /* All of the solid is behind that plane, so only one that is near it needs a closer look. */
    double height = sample_along(sample, sample->node, outward) - reach;
    double normal[3] = {outward[0], outward[1], outward[2]};
    if (height < sample->radius) {
      const double wanted =
          mpm_height_above(&set, sample, &height, normal) ? MIN_CLEARANCE * sample->radius : 0;
      for (int a = 0; a < 3; a++) {
        sample->push[a] += (lesser(greater(wanted - height, 0), MAX_PUSH) * normal[a]);
      }
    }
    const double gap = height - (1 + RADIUS_DOUBT * (height > sample->radius)) * sample->radius;
    if (gap < pair->own_gap) {
      pair->own_gap = gap;
      pair->nearest = own[n];
    }
  }
}

/* One thread takes all the pairs of a node, since they push the same particles. */
static void measure_pairs(const void* context, int64_t begin, int64_t end, int thread) {
  const measuring* job = context;
  mpm_field_pair* pairs = LIST_OF(mpm_field_pair, job->gaps->pairs);
  for (int64_t first = begin; first < end; first++) {
    const mpm_field_node* node = pairs[first].sides[0];
    for (int32_t n = 0; first == node->first_pair && n < node->pair_count; n++) {
      (flows(job, &pairs[first + n]) ? measure_flow : measure_solids)(job, &pairs[first + n],
                                                                      thread);
    }
  }
}

/* A particle's gap holds for all the nodes that move it. */
static void spread_gap(const measuring* job, const mpm_field_pair* from) {
  const mpm_contact_sample* sample = &job->samples[from->nearest];
  const int32_t field = field_block_field(job->grid, from->blocks[1]);
  mpm_shared_stencil stencil;
  mpm_shared_stencil_of(job->grid, job->model, sample, &stencil);
  for (int i = 0; i < stencil.count; i++) {
    mpm_field_node* node = stencil.at[i].node;
    mpm_field_pair* pair = LIST_OF(mpm_field_pair, job->gaps->pairs) + node->first_pair;
    for (int32_t n = 0; n < node->pair_count; n++, pair++) {
      if (from->own_gap < pair->gap && pair->sides[0] == node &&
          field_block_field(job->grid, pair->blocks[1]) == field) {
        pair->gap = from->own_gap;
        node->body = sample->body;
      }
    }
  }
}

bool mpm_measure_gaps(mpm_field_grid* grid, const mpm_contact_context* context,
                      const mpm_list* samples, mpm_gaps* gaps) {
  mpm_memory* memory = context->memory;
  gaps->pairs.count = 0;
  if (!mpm_sample_cells_make(&gaps->cells, grid, context, samples) ||
      !add_pairs(grid, memory, gaps)) {
    return false;
  }
  const int64_t count = gaps->pairs.count;
  const int threads = mpm_threads_for(context->threads, count, PAIRS_A_THREAD);
  const int64_t scratch = (int64_t)2 * threads * gaps->cells.most_samples;
  if (!list_resize(&gaps->listed, memory, scratch, sizeof(int32_t)) ||
      !list_resize(&gaps->cores, memory, scratch, sizeof(double[3]))) {
    return false;
  }
  const measuring job = {grid, context->model, gaps, LIST_OF(mpm_contact_sample, *samples)};
  mpm_parallel_for(threads, count, measure_pairs, &job);
  mpm_field_pair* pairs = LIST_OF(mpm_field_pair, gaps->pairs);
  for (int64_t p = 0; p < count; p++) {
    if (pairs[p].own_gap < INFINITY) {
      spread_gap(&job, &pairs[p]);
    }
  }
  mpm_join_lines(grid, context, pairs, count);
  return true;
}
