#include "contact/survey.h"

#include "contact/rigid_sampling.h"

/* In cells. A narrower gap is closed, or rounding would open the faces of a stiff body unevenly. A
 * wider one than the second cannot close in a hold. */
#define CLOSED_GAP 1e-3
#define WIDE_GAP (2 * MPM_HOLD_OVERRUN * MPM_HOLD_TRAVEL)

void mpm_survey_clear(mpm_survey* survey) {
  mpm_field_grid_clear(&survey->grid);
  mpm_node_contacts* contacts = &survey->contacts;
  contacts->nodes.count = contacts->gripped.count = contacts->pairs.count =
      contacts->constraints.count = 0;
  memset(contacts->firsts, 0xff, sizeof contacts->firsts);
  contacts->any_rigid = contacts->any_rough_rigid = false;
  memset(survey->node_counts, 0, sizeof survey->node_counts);
}

void mpm_surveys_free(mpm_surveys* surveys, mpm_memory* memory) {
  for (int i = 0; i < 2; i++) {
    mpm_survey* survey = i ? &surveys->now : &surveys->before;
    mpm_field_grid_free(&survey->grid, memory);
    list_free(&survey->contacts.nodes, memory);
    list_free(&survey->contacts.gripped, memory);
    list_free(&survey->contacts.pairs, memory);
    list_free(&survey->contacts.constraints, memory);
  }
  for (int s = 0; s < MAX_SUBSYSTEMS; s++) {
    mpm_region_nodes_free(&surveys->regions[s], memory);
  }
  mpm_samples_free(&surveys->samples, memory);
  mpm_gaps_free(&surveys->gaps, memory);
}

typedef struct {
  mpm_surveys* surveys;
  const mpm_contact_context* context;
  const mpm_rigid_bodies* rigid;
  const mpm_clock* clock;
} pairing;

/* Over dx: the time from now to that of the weights. */
static double time_ahead(const mpm_clock* clock) {
  return clock->relaxing ? 0 : clock->hold.length / 2 / clock->cell_size;
}

/* False for want of memory. */
static bool find_grips(const pairing* job, block_key key, mpm_contact_node* node) {
  const int dimension = job->context->model->domain.dimension;
  mpm_list* all = &job->surveys->now.contacts.gripped;
  mpm_gripped_node found = {0};
  const int axes =
      mpm_region_nodes_grips_at(&job->surveys->regions[node->subsystem], key, node->n, found.grips);
  node->gripped = axes > 0 ? (int32_t)all->count : -1;
  mpm_gripped_node* kept = axes > 0 ? LIST_ADD(mpm_gripped_node, *all, job->context->memory) : NULL;
  if (kept) {
    int32_t at[3];
    node_of_block(dimension, key, node->n, at);
    for (int a = 0; a < dimension && a < 3; a++) {
      found.place[a] = at[a] - MPM_FIRST_NODE;
    }
    found.is_fixed = axes == dimension;
    node->inverse_mass *= found.is_fixed ? GRIPPED_MOBILITY : 1;
    *kept = found;
  }
  return kept || axes == 0;
}

/* Numbers a node, which start_nodes then sets going. -1 for want of memory. */
static int32_t contact_node_for(const pairing* job, const mpm_field_pair* found, int side) {
  mpm_survey* now = &job->surveys->now;
  mpm_field_node* shared = found->sides[side];
  if (shared->contact_node >= 0) {
    return shared->contact_node;
  }
  mpm_contact_node* node = LIST_ADD(mpm_contact_node, now->contacts.nodes, job->context->memory);
  if (!node) {
    return -1;
  }
  const mpm_field_block* own = field_block(&now->grid, found->blocks[side]);
  node->inverse_mass = 1 / shared->mass;
  node->subsystem = own->subsystem;
  node->slot = own->slot;
  node->n = found->n;
  if (!find_grips(job, hash_table_key(&now->grid.block_keys, found->blocks[side]), node)) {
    return -1;
  }
  now->node_counts[own->subsystem]++;
  return shared->contact_node = (int32_t)now->contacts.nodes.count - 1;
}

/* What a node was in the survey before, or all zero. */
static const mpm_contact_node* former_node(const mpm_surveys* surveys,
                                           const mpm_contact_node* node) {
  static const mpm_contact_node none;
  const mpm_field_grid* grid = &surveys->now.grid;
  const mpm_survey* before = &surveys->before;
  const block_key key = hash_table_key(
      &grid->block_keys, LIST_OF(int32_t, grid->listed[node->subsystem].blocks)[node->slot]);
  const mpm_field_node* was =
      field_node(&before->grid, hash_table_find(&before->grid.block_keys, key), node->n);
  return was && was->contact_node >= 0 ? contact_node(&before->contacts, was->contact_node) : &none;
}

/* A node in the middle of a step goes on with the kick that it had, and any node with what contact
 * gave it. */
static void start_nodes(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const pairing* job = context;
  const mpm_survey* now = &job->surveys->now;
  const mpm_model* model = job->context->model;
  for (int64_t n = begin; n < end; n++) {
    mpm_contact_node* node = contact_node(&now->contacts, n);
    const mpm_contact_node* former = former_node(job->surveys, node);
    if (job->context->subsystems[node->subsystem].clock->substep > 0) {
      copy3(former->kick, node->kick);
    }
    const void* numbers = node_numbers(&now->grid, model, node->subsystem, node->slot, node->n);
    for (int a = 0; a < model->domain.dimension; a++) {
      node->velocity[a] = row_get(model, numbers, a) - node->kick[a];
      const double from_contact = former->velocity[a] + former->kick[a] - former->alone[a];
      node->alone[a] = row_get(model, numbers, a) - from_contact;
    }
  }
}

/* A gap is kept for the middle of the coming step. This is how far a node moves along the normal by
 * then, from where its particles were sampled. */
static double drift_of(const pairing* job, int32_t number, const double normal[3]) {
  const mpm_contact_node* node = contact_node(&job->surveys->now.contacts, number);
  const mpm_clock* own = job->context->subsystems[node->subsystem].clock;
  const double sampled = own->remaining - clock_kick(own) / 2 - job->clock->remaining;
  return dot3(node->velocity, normal) * (sampled + job->clock->dt / 2) / own->cell_size;
}

/* A Rigid body's likewise, at a pair. */
static double rigid_drift_of(const pairing* job, int32_t body, const mpm_node_pair* pair) {
  double velocity[3];
  motion_at(rigid_body(job->rigid, body)->motion, pair->arm, velocity);
  return dot3(velocity, pair->normal) * job->clock->dt / 2 / job->clock->cell_size;
}

/* Once the nodes have their velocities: moves the gaps on, and finds the masses. */
static void start_constraints(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const pairing* job = context;
  const mpm_node_contacts* contacts = &job->surveys->now.contacts;
  for (int64_t n = begin; n < end; n++) {
    mpm_constraint* own = LIST_OF(mpm_constraint, contacts->constraints) + n;
    const bool rigid = own->body >= 0;
    double inverse_mass = 0;
    for (int32_t p = own->first; p < own->first + own->count; p++) {
      mpm_node_pair* pair = LIST_OF(mpm_node_pair, contacts->pairs) + p;
      const double drift =
          rigid ? rigid_drift_of(job, own->body, pair) : drift_of(job, pair->second, pair->normal);
      own->gap += pair->weight * (drift - drift_of(job, pair->first, pair->normal));
      inverse_mass += pair->weight * pair->weight *
                      (inverse_mass_along(contacts, pair->first, pair->normal) +
                       (rigid ? 0 : inverse_mass_along(contacts, pair->second, pair->normal)));
      pair->mass = 1 / (contact_node(contacts, pair->first)->inverse_mass +
                        (rigid ? 0 : contact_node(contacts, pair->second)->inverse_mass));
    }
    own->mass = 1 / inverse_mass;
    own->gap = job->clock->relaxing ? 0 : greater(own->gap, 0);
  }
}

static void find_arm(const pairing* job, const mpm_rigid_body* body, const mpm_field_pair* found,
                     double arm[3]) {
  const int dimension = job->context->model->domain.dimension;
  int32_t node[3];
  node_of_block(dimension, hash_table_key(&job->surveys->now.grid.block_keys, found->blocks[1]),
                found->n, node);
  for (int a = 0; a < dimension; a++) {
    arm[a] =
        node[a] - MPM_FIRST_NODE - body->pose.shift[a] - time_ahead(job->clock) * body->motion[a];
  }
}

static const mpm_body_material* material_on(const pairing* job, const mpm_field_pair* found,
                                            int side) {
  return &job->context->model->materials[found->sides[side]->body];
}

static bool is_bonded(const pairing* job, const mpm_field_pair* found) {
  const int32_t bond = material_on(job, found, 0)->bond;
  return bond != 0 && bond == material_on(job, found, 1)->bond;
}

/* False for want of memory. */
static bool add_pair(const pairing* job, const mpm_field_pair* found, double weight,
                     mpm_constraint* constraint) {
  mpm_node_contacts* contacts = &job->surveys->now.contacts;
  mpm_node_pair* pair = LIST_ADD(mpm_node_pair, contacts->pairs, job->context->memory);
  if (!pair) {
    return false;
  }
  pair->first = contact_node_for(job, found, 0);
  pair->second = constraint->body < 0 ? contact_node_for(job, found, 1) : 0;
  pair->weight = weight;
  pair->friction =
      lesser(material_on(job, found, 0)->friction, material_on(job, found, 1)->friction);
  if (!constraint->glued) {
    move3(pair->normal, 1 / length3(found->normal), found->normal);
  }
  if (constraint->body >= 0) {
    find_arm(job, rigid_body(job->rigid, constraint->body), found, pair->arm);
  }
  constraint->count++;
  constraint->crowded |= found->sides[0]->pair_count > 1;
  contacts->any_rough_rigid |= constraint->body >= 0 && pair->friction > 0;
  return pair->first >= 0 && pair->second >= 0;
}

static const mpm_field_pair* next_pair(const pairing* job, const mpm_field_pair* pair) {
  return pair->next < 0 ? NULL : LIST_OF(mpm_field_pair, job->surveys->gaps.pairs) + pair->next;
}

/* Of a pair and, unless it is glued, those that follow it. */
static bool add_constraint(const pairing* job, const mpm_field_pair* first, bool glued) {
  mpm_survey* now = &job->surveys->now;
  double weights = 0;
  double gap = 0;
  for (const mpm_field_pair* pair = first; pair; pair = glued ? NULL : next_pair(job, pair)) {
    weights += pair->weight;
    gap += pair->weight * pair->gap;
  }
  gap /= weights;
  /* Nothing moves while the state at rest is found, so then no gap closes. */
  if (!(gap < (job->clock->relaxing && !glued ? CLOSED_GAP : WIDE_GAP))) {
    return true;
  }
  mpm_constraint made = {.first = (int32_t)now->contacts.pairs.count,
                         .body =
                             job->rigid->numbers[field_block_field(&now->grid, first->blocks[1])],
                         .glued = glued,
                         .gap = gap < CLOSED_GAP ? 0 : gap};
  for (const mpm_field_pair* pair = first; pair; pair = glued ? NULL : next_pair(job, pair)) {
    if (!add_pair(job, pair, pair->weight / weights, &made)) {
      return false;
    }
  }
  if (made.body >= 0 || made.crowded) {
    made.next = now->contacts.firsts[1 + made.body];
    now->contacts.firsts[1 + made.body] = (int32_t)now->contacts.constraints.count;
  }
  now->contacts.any_rigid |= made.body >= 0;
  mpm_constraint* kept = LIST_ADD(mpm_constraint, now->contacts.constraints, job->context->memory);
  if (kept) {
    *kept = made;
  }
  return kept;
}

static bool add_constraints(const pairing* job) {
  const mpm_list* pairs = &job->surveys->gaps.pairs;
  bool room = true;
  for (int64_t n = 0; room && n < pairs->count; n++) {
    const mpm_field_pair* pair = LIST_OF(mpm_field_pair, *pairs) + n;
    /* With no normal the node is within both. */
    const bool glued = is_bonded(job, pair) || dot3(pair->normal, pair->normal) == 0;
    room = (pair->inward >= 0 && !glued) || add_constraint(job, pair, glued);
  }
  if (room) {
    const mpm_node_contacts* contacts = &job->surveys->now.contacts;
    const int threads =
        mpm_threads_for(job->context->threads, contacts->nodes.count, CONTACT_NODES_A_THREAD);
    mpm_parallel_for(threads, contacts->nodes.count, start_nodes, job);
    mpm_parallel_for(threads, contacts->constraints.count, start_constraints, job);
  }
  return room;
}

/* Also lists the Rigid bodies' samples. */
static mpm_status find_shared_nodes(mpm_survey* survey, mpm_list* samples,
                                    mpm_contact_context* context, const mpm_rigid_bodies* rigid,
                                    const mpm_clock* clock, mpm_error* error) {
  mpm_survey_clear(survey);
  for (int s = 0; s < context->subsystem_count; s++) {
    bool meets = false;
    MPM_TRY(mpm_field_grid_add(&survey->grid, context, s, &meets, error));
  }
  samples->count = 0;
  const bool room =
      mpm_sample_rigid_bodies(&survey->grid, context, rigid, time_ahead(clock), samples);
  MPM_TRY(memory_status(context->memory, room, error));
  return mpm_field_grid_share(&survey->grid, context, error);
}

mpm_status mpm_survey_would_find(mpm_surveys* surveys, mpm_contact_context* context,
                                 const mpm_rigid_bodies* rigid, int subsystem, bool* shares,
                                 mpm_error* error) {
  MPM_TRY(find_shared_nodes(&surveys->before, &surveys->samples.all, context, rigid,
                            context->subsystems[subsystem].clock, error));
  *shares = surveys->before.grid.listed[subsystem].blocks.count > 0;
  return MPM_OK;
}

mpm_status mpm_survey_make(mpm_surveys* surveys, mpm_contact_context* context,
                           const mpm_rigid_bodies* rigid, const mpm_clock* clock,
                           mpm_error* error) {
  const mpm_survey spare = surveys->before;
  surveys->before = surveys->now;
  surveys->now = spare;
  mpm_field_grid* grid = &surveys->now.grid;
  mpm_list* samples = &surveys->samples.all;
  MPM_TRY(find_shared_nodes(&surveys->now, samples, context, rigid, clock, error));
  if (grid->nodes.count == 0) {
    return MPM_OK;
  }
  const pairing job = {surveys, context, rigid, clock};
  MPM_TRY(mpm_sample_subsystems(grid, context, &surveys->samples, error));
  for (int s = 0; s < context->subsystem_count; s++) {
    MPM_TRY(mpm_field_grid_read(grid, context, s, MPM_READ_NODES, error));
  }
  MPM_TRY(memory_status(
      context->memory,
      mpm_measure_gaps(grid, context, samples, &surveys->gaps) && add_constraints(&job), error));
  return clock->relaxing ? MPM_OK : mpm_push_particles(grid, context, &surveys->samples, error);
}
