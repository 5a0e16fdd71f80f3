#include "contact/multifield.h"

#include "contact/node_kicks.h"
#include "contact/rigid_solve.h"

/* Rigid bodies that touch no other field take steps of their own. In one, a point goes no further
 * than the first, in cells, and g dt^2 / dx is within the second. */
#define RIGID_TRAVEL 0.1
#define RIGID_FALL 0.002
enum { MAX_RIGID_STEPS = 1000 };
/* Their contacts are solved to this part of what gravity adds in a step, and of the top speed. */
#define FALL_TOLERANCE 1e-3
#define SPEED_TOLERANCE 1e-5

void mpm_multifield_free(mpm_multifield* contact) {
  mpm_memory* memory = contact->context.memory;
  mpm_surveys_free(&contact->surveys, memory);
  mpm_rigid_search_free(&contact->search, memory);
  list_free(&contact->rigid.bodies, memory);
  list_free(&contact->rigid.particles, memory);
  list_free(&contact->rigid_regions.loads, memory);
  list_free(&contact->rows, memory);
  list_free(&contact->context.spare, memory);
}

static const mpm_clock* clock_of(const mpm_multifield* contact, int subsystem) {
  return contact->context.subsystems[subsystem].clock;
}

mpm_status mpm_multifield_begin(mpm_multifield* contact, const mpm_particles* rigid,
                                mpm_error* error) {
  mpm_survey_clear(&contact->surveys.now);
  memset(contact->loads, 0, sizeof contact->loads);
  contact->works = (mpm_works){0};
  MPM_TRY(mpm_rigid_bodies_make(&contact->rigid, &contact->context, rigid, error));
  MPM_TRY(contact->context.model->regions
              ? mpm_rigid_regions_begin(&contact->rigid_regions, &contact->context, &contact->rigid,
                                        rigid, error)
              : MPM_OK);
  for (int s = 0; s < MAX_SUBSYSTEMS; s++) {
    contact->surveys.regions[s].grid.subsystem = s;
    contact->surveys.regions[s].is_made = false;
  }
  contact->remaining = clock_of(contact, 0)->remaining;
  contact->top_speed = mpm_rigid_top_speed(&contact->rigid);
  return memory_status(contact->context.memory,
                       mpm_rigid_search_begin(&contact->search, &contact->context, &contact->rigid),
                       error);
}

static mpm_load* loads_on_grips(mpm_multifield* contact) {
  return contact->loads + MPM_WALLS + contact->context.model->collider_count;
}

mpm_status mpm_multifield_kick(mpm_multifield* contact, int subsystem, mpm_error* error) {
  MPM_TRY(mpm_region_nodes_kick(&contact->surveys.regions[subsystem], &contact->context,
                                loads_on_grips(contact), error));
  const mpm_clock* clock = clock_of(contact, subsystem);
  return clock->damping > 0 && clock->substep > 0
             ? mpm_nodes_warm_start(&contact->surveys.now, &contact->context, subsystem, error)
             : MPM_OK;
}

mpm_status mpm_multifield_load(mpm_multifield* contact, int subsystem, mpm_error* error) {
  const bool remap = clock_of(contact, subsystem)->substep == 0;
  contact->surveyed[subsystem] &= !remap;
  if (remap && contact->context.model->regions) {
    return mpm_region_nodes_make(&contact->surveys.regions[subsystem], &contact->context, error);
  }
  return remap ? MPM_OK
               : mpm_nodes_load_kicks(&contact->surveys.now, &contact->context, subsystem, error);
}

static mpm_status store(mpm_multifield* contact, int subsystem, mpm_error* error) {
  return mpm_nodes_store(&contact->surveys.now, &contact->context, subsystem, error);
}

/* Beside a solid, what flows would take the room that the solid fills for a void. */
static void add_solids_volume(const mpm_field_grid* grid, const mpm_model* model, int subsystem,
                              int64_t slot, int32_t own) {
  for (int32_t b = first_block_at(grid, field_block(grid, own)->place); b >= 0;
       b = field_block(grid, b)->next) {
    uint64_t left = b == own ? 0 : field_block(grid, own)->shared & field_block(grid, b)->shared;
    for (; left; left &= left - 1) {
      const int n = __builtin_ctzll(left);
      void* numbers = node_numbers(grid, model, subsystem, slot, n);
      row_set(model, numbers, 3, row_get(model, numbers, 3) + field_node(grid, b, n)->volume);
    }
  }
}

/* A liquid or a soil may press on any node that a solid shares, and a solid on any but a tail. */
static void keep_shared_nodes(const mpm_field_grid* grid, const mpm_model* model, int subsystem,
                              int64_t slot, int32_t own) {
  for (uint64_t left = field_block(grid, own)->shared; left; left &= left - 1) {
    const int n = __builtin_ctzll(left);
    int32_t node[3];
    node_of_block(model->domain.dimension, hash_table_key(&grid->block_keys, own), n, node);
    if (!is_tail_node(field_node(grid, own, n)) ||
        shared_node_at(grid, model->domain.dimension, node)) {
      keep_node_in_stress(model, node[0] - MPM_FIRST_NODE,
                          node_numbers(grid, model, subsystem, slot, n));
    }
  }
}

static mpm_status correct_volume_fractions(mpm_multifield* contact, int subsystem,
                                           mpm_error* error) {
  mpm_field_grid* grid = &contact->surveys.now.grid;
  const mpm_model* model = contact->context.model;
  const mpm_list* listed = &grid->listed[subsystem].blocks;
  if (listed->count == 0) {
    return MPM_OK;
  }
  for (int64_t slot = 0; slot < listed->count; slot++) {
    const int32_t own = LIST_OF(int32_t, *listed)[slot];
    (field_block_field(grid, own) == 0 ? add_solids_volume
                                       : keep_shared_nodes)(grid, model, subsystem, slot, own);
  }
  return mpm_field_grid_write(grid, &contact->context, subsystem, MPM_WRITE_NODES, error);
}

/* Of a Rigid body that nothing touches. */
static double top_acceleration(const mpm_multifield* contact) {
  return length3(contact->context.model->domain.gravity) + contact->rigid_regions.acceleration;
}

/* The Rigid bodies meet each other, the walls and the colliders. */
static bool solve_rigid_contacts(mpm_multifield* contact, const mpm_clock* clock, double middle,
                                 mpm_rigid_step* step) {
  const mpm_model* model = contact->context.model;
  const double dt = step->step * clock->cell_size;
  const double speed = mpm_rigid_top_speed(&contact->rigid) + clock->collider_speed;
  if (isinf(speed)) {
    return true;
  }
  const double moving = !clock->relaxing;
  for (int32_t n = 0; n < model->collider_count; n++) {
    const mpm_collider* own = &model->colliders[n];
    step->starts[n] = collider_pose_in_period(own, moving * (middle - dt / 2), moving * middle);
    step->middles[n] = collider_pose_in_period(own, moving * middle, moving * middle);
    step->ends[n] = collider_pose_in_period(own, moving * (middle + dt / 2), moving * middle);
  }
  step->first = contact->search.now.pairs.count == 0;
  step->relaxing = clock->relaxing;
  step->tolerance = FALL_TOLERANCE * top_acceleration(contact) * dt + SPEED_TOLERANCE * speed;
  return mpm_rigid_search_update(&contact->search, &contact->context, &contact->rigid,
                                 step->middles, 2 * speed * step->step) &&
         mpm_rigid_solve(&contact->context, &contact->rigid, step, &contact->search.now.contacts,
                         &contact->rows);
}

/* What contact gave the nodes that grips hold, those have taken. */
static void pass_on_to_grips(mpm_multifield* contact, const mpm_rigid_span* span) {
  const mpm_model* model = contact->context.model;
  const mpm_node_contacts* nodes = &contact->surveys.now.contacts;
  mpm_grip_flow flows[MPM_MAX_COLLIDERS];
  for (int32_t n = 0; nodes->gripped.count > 0 && n < model->grip_count; n++) {
    flows[n] = mpm_grip_flow_of(&model->regions->at[n], span->from, 0, 0, true);
  }
  for (int64_t n = 0; nodes->gripped.count > 0 && n < nodes->nodes.count; n++) {
    const mpm_contact_node* node = contact_node(nodes, n);
    mpm_gripped_node* held = gripped_node(nodes, node);
    for (int a = 0; held && a < 3; a++) {
      if (held->grips[a] >= 0) {
        double arm[3];
        subtract3(held->place, flows[held->grips[a]].pivot, arm);
        mpm_grip_add_reaction(loads_on_grips(contact) + held->grips[a], a, -held->taken[a], arm);
        contact->works.external -= held->taken[a] * node->velocity[a];
        held->taken[a] = 0;
      }
    }
  }
}

/* A half drift, a kick and a half drift, from a time and for a length of time. `dt` is that of a
 * whole step. False for want of memory. */
static bool take_step(mpm_multifield* contact, const mpm_clock* clock, double from, double length,
                      double dt) {
  const mpm_rigid_bodies* rigid = &contact->rigid;
  mpm_node_contacts* nodes = &contact->surveys.now.contacts;
  mpm_rigid_step step;
  step.time = length / clock->cell_size;
  step.step = dt / clock->cell_size;
  const double travel = clock->relaxing ? 0 : step.time;
  const mpm_model* model = contact->context.model;
  const mpm_rigid_span span = {from, length, clock->relaxing};
  for (int64_t n = 0; n < rigid->bodies.count; n++) {
    mpm_rigid_grip(rigid_body(rigid, n), model, &span);
    mpm_rigid_drift(rigid_body(rigid, n), travel / 2);
    mpm_rigid_kick(rigid_body(rigid, n), model->domain.gravity, clock->drag, length);
    mpm_rigid_load(&contact->rigid_regions, rigid, n, model, &span);
  }
  mpm_node_contacts_solve(nodes, contact->context.threads, step.step);
  /* Friction goes by the normal impulse, so it needs a better guess of their motion than the first.
   */
  const int rounds = nodes->any_rough_rigid ? 2 : 1;
  for (int round = 0; rigid->bodies.count > 0 && round < rounds; round++) {
    mpm_node_contacts_restart(nodes, round > 0);
    mpm_node_contacts_solve_rigid(nodes, rigid, step.step);
    step.loads = round + 1 == rounds ? contact->loads : NULL;
    step.works = &contact->works;
    if (!solve_rigid_contacts(contact, clock, from + length / 2, &step)) {
      return false;
    }
  }
  const double fastest_node =
      mpm_node_contacts_finish(nodes, rigid, contact->context.threads, step.time, &contact->works);
  pass_on_to_grips(contact, &span);
  for (int64_t n = 0; n < rigid->bodies.count; n++) {
    mpm_rigid_keep_motion(rigid_body(rigid, n), travel);
    mpm_rigid_add_reactions(rigid_body(rigid, n), model, &span, loads_on_grips(contact),
                            &contact->works);
    mpm_rigid_drift(rigid_body(rigid, n), travel / 2);
  }
  contact->top_speed = greater(fastest_node, mpm_rigid_top_speed(rigid));
  return true;
}

static void spread_kicks(mpm_multifield* contact, double remaining) {
  double parts[MAX_SUBSYSTEMS];
  for (int s = 0; s < contact->context.subsystem_count; s++) {
    const double left = contact->remaining - clock_remaining_after(clock_of(contact, s));
    parts[s] = left > 0 ? (contact->remaining - remaining) / left : 1;
  }
  mpm_nodes_spread_kicks(&contact->surveys.now, &contact->context, parts);
}

/* To the end of a subsystem's step. */
static mpm_status advance(mpm_multifield* contact, const mpm_clock* clock, mpm_error* error) {
  const mpm_survey* survey = &contact->surveys.now;
  const double length = contact->remaining - clock_remaining_after(clock);
  if (!(length > 0)) {
    return MPM_OK;
  }
  double step = survey->contacts.nodes.count > 0 ? MPM_FAR : length;
  for (int s = 0; s < contact->context.subsystem_count; s++) {
    step = lesser(step, survey->node_counts[s] > 0 ? clock_of(contact, s)->dt : MPM_FAR);
  }
  spread_kicks(contact, clock_remaining_after(clock));
  double steps = 1;
  if (contact->rigid.bodies.count > 0 && !survey->contacts.any_rigid) {
    const double rate =
        greater((contact->top_speed + clock->collider_speed) / (RIGID_TRAVEL * clock->cell_size),
                sqrt(top_acceleration(contact) / (RIGID_FALL * clock->cell_size)));
    steps = fmin(fmax(ceil(length * rate), 1), MAX_RIGID_STEPS);
  }
  bool room = true;
  for (int n = 0; room && n < (int)steps; n++) {
    const double from = clock->end_time - contact->remaining + n * length / steps;
    room = take_step(contact, clock, from, length / steps, greater(step, length) / steps);
  }
  contact->remaining = clock_remaining_after(clock);
  return memory_status(contact->context.memory, room, error);
}

static bool is_near_rigid_body(const mpm_multifield* contact, int subsystem) {
  const mpm_halo* halo = contact->context.subsystems[subsystem].halo;
  const int dimension = contact->context.model->domain.dimension;
  const int side = 1 << BLOCK_SHIFT_IN(dimension);
  for (int64_t n = 0; n < contact->rigid.bodies.count; n++) {
    const mpm_rigid_body* body = rigid_body(&contact->rigid, n);
    for (int32_t block = 0; block < halo->block_count; block++) {
      bool near = true;
      for (int a = 0; a < dimension; a++) {
        const double middle =
            (block_key_coordinate(halo->keys[block], a) + 0.5) * side - MPM_FIRST_NODE;
        near &= fabs(middle - body->pose.shift[a]) < body->radius + side + 1;
      }
      if (near) {
        return true;
      }
    }
  }
  return false;
}

/* A subsystem that shares no node remaps with no survey, which would cost it the others'. Its
 * blocks are a quick first test, but only the nodes are the same on every backend. */
static mpm_status needs_survey(mpm_multifield* contact, int subsystem, bool* needs,
                               mpm_error* error) {
  mpm_field_grid* grid = &contact->surveys.now.grid;
  *needs = grid->blocks.count == 0 || grid->listed[subsystem].blocks.count > 0;
  if (*needs) {
    return MPM_OK;
  }
  bool meets = false;
  MPM_TRY(mpm_field_grid_add(grid, &contact->context, subsystem, &meets, error));
  int64_t near = meets || is_near_rigid_body(contact, subsystem);
  MPM_TRY(mpm_ranks_max(contact->context.ranks, &near, 1, error));
  return near ? mpm_survey_would_find(&contact->surveys, &contact->context, &contact->rigid,
                                      subsystem, needs, error)
              : MPM_OK;
}

static mpm_status survey_after_remap(mpm_multifield* contact, int subsystem, mpm_error* error) {
  bool needs = false;
  MPM_TRY(contact->surveyed[subsystem] ? MPM_OK : needs_survey(contact, subsystem, &needs, error));
  if (needs) {
    MPM_TRY(advance(contact, clock_of(contact, subsystem), error));
    for (int s = 0; s < contact->context.subsystem_count; s++) {
      MPM_TRY(clock_of(contact, s)->substep > 0 ? store(contact, s, error) : MPM_OK);
      contact->surveyed[s] = true;
    }
    MPM_TRY(mpm_survey_make(&contact->surveys, &contact->context, &contact->rigid,
                            clock_of(contact, subsystem), error));
  }
  return correct_volume_fractions(contact, subsystem, error);
}

mpm_status mpm_multifield_apply(mpm_multifield* contact, int subsystem, mpm_error* error) {
  const mpm_clock* clock = clock_of(contact, subsystem);
  if (clock->substep == 0) {
    return survey_after_remap(contact, subsystem, error);
  }
  /* The slowest keeps the Rigid bodies going. */
  bool slowest = contact->rigid.bodies.count > 0;
  for (int s = 0; s < contact->context.subsystem_count; s++) {
    slowest &= clock_of(contact, s)->dt <= clock->dt;
  }
  if (slowest || contact->surveys.now.node_counts[subsystem] > 0) {
    MPM_TRY(advance(contact, clock, error));
  }
  MPM_TRY(store(contact, subsystem, error));
  return mpm_region_nodes_finish(&contact->surveys.regions[subsystem], &contact->context,
                                 loads_on_grips(contact), &contact->works, error);
}
