#include "contact/lines.h"

/* The cosine between two nodes' normals, under which they are not of one face. */
#define MIN_ALIGNMENT 0.5
/* Where the two fill less of a node, a wall, a collider or another body may be there. Its line does
 * not turn, or the joint would leak. */
#define MIN_FILLING 0.85
enum { PAIRS_A_THREAD = 1024 };

/* Twice the axis that its normal is nearest, and 1 more if that points down it; or -1 if it is on
 * no line. */
static int direction_of(const mpm_field_grid* grid, const mpm_field_pair* pair) {
  const double size[3] = {fabs(pair->normal[0]), fabs(pair->normal[1]), fabs(pair->normal[2])};
  const int axis = largest_axis(size);
  return field_block_field(grid, pair->blocks[0]) == 0 && pair->gap < INFINITY && size[axis] > 0
             ? 2 * axis + (pair->normal[axis] < 0)
             : -1;
}

/* The volume of a node that is full. The axis cuts the weights of those beside it. */
static double node_capacity(const mpm_domain* domain, int32_t x) {
  const double radius = domain_radius(domain, x - MPM_FIRST_NODE);
  return radius < -0.5 ? 1.0 / 384 : greater(radius, 13.0 / 64);
}

/* The area of the surface that the node has, as far as the room beside the solid is filled. A
 * uniform pressure pushes on the nodes in just these parts. */
static double wetted_area(const mpm_field_node* solid, double volume, double capacity) {
  /* No particle is further from the node than a cell and a half, so none pushes it harder. */
  return lesser(length3(solid->gradient) * volume / greater(capacity - solid->volume, volume),
                1.5 * volume);
}

/* Weighs the pair, and finds that of the next node towards the solid. The solid fills more of that
 * one, so no line comes round to itself. */
static void look_inward(const mpm_field_grid* grid, const mpm_model* model, mpm_field_pair* pairs,
                        mpm_field_pair* pair, int direction) {
  const mpm_domain* domain = &model->domain;
  int32_t node[3];
  node_of_block(domain->dimension, hash_table_key(&grid->block_keys, pair->blocks[0]), pair->n,
                node);
  const double capacity = node_capacity(domain, node[0]);
  const double volume =
      pair->sides[0]->mass * model->materials[pair->sides[0]->body].volume_per_mass;
  const bool may_turn = volume + pair->sides[1]->volume > MIN_FILLING * capacity;
  pair->weight = wetted_area(pair->sides[1], volume, capacity);
  node[direction / 2] += direction % 2 ? -1 : 1;
  const double as_full = pair->sides[1]->volume / capacity * node_capacity(domain, node[0]);
  const mpm_field_node* beyond = shared_node_at(grid, domain->dimension, node);
  for (int32_t n = 0; beyond && n < beyond->pair_count; n++) {
    const mpm_field_pair* other = &pairs[beyond->first_pair + n];
    const int onward = direction_of(grid, other);
    const bool turns = may_turn && onward >= 0 && dot3(other->normal, pair->normal) > MIN_ALIGNMENT;
    if ((onward == direction || turns) && other->sides[1]->volume > as_full &&
        field_block_field(grid, other->blocks[1]) == field_block_field(grid, pair->blocks[1])) {
      pair->inward = beyond->first_pair + n;
    }
  }
}

typedef struct {
  const mpm_field_grid* grid;
  const mpm_model* model;
  mpm_field_pair* pairs;
} looking;

static void look_from_pairs(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const looking* job = context;
  for (mpm_field_pair* pair = job->pairs + begin; pair < job->pairs + end; pair++) {
    const int direction = direction_of(job->grid, pair);
    if (direction >= 0) {
      look_inward(job->grid, job->model, job->pairs, pair, direction);
    }
  }
}

void mpm_join_lines(const mpm_field_grid* grid, const mpm_contact_context* context,
                    mpm_field_pair* pairs, int64_t count) {
  context_share_out(context, count, PAIRS_A_THREAD, look_from_pairs,
                    &(looking){grid, context->model, pairs});
  for (int32_t n = 0; n < count; n++) {
    mpm_field_pair* innermost = &pairs[n];
    while (innermost->inward >= 0) {
      innermost = &pairs[innermost->inward];
    }
    if (innermost != &pairs[n]) {
      pairs[n].next = innermost->next;
      innermost->next = n;
    }
  }
}
