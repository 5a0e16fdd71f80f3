#include "contact/sampling.h"

/* In cells past the walls. No Rigid body reaches further. */
#define MAX_CELLS_OUTSIDE 4

static bool is_near_domain(const mpm_domain* domain, const double place[3]) {
  bool near = true;
  for (int a = 0; a < 3; a++) {
    near &= place[a] > -MAX_CELLS_OUTSIDE && place[a] < domain->extent[a] + MAX_CELLS_OUTSIDE;
  }
  return near;
}

static bool add_sample(mpm_list* samples, mpm_memory* memory, const mpm_contact_sample* sample) {
  mpm_contact_sample* item = LIST_ADD(mpm_contact_sample, *samples, memory);
  if (item) {
    *item = *sample;
  }
  return item;
}

/* False if it is far outside the walls. */
static bool sample_rigid_particle(const mpm_model* model, const mpm_rigid_body* body,
                                  const mpm_rigid_particle* particle, double ahead,
                                  mpm_contact_sample* sample) {
  double arm[3];
  double place[3];
  double velocity[3];
  pose_direction(&body->pose, particle->place, arm);
  motion_at(body->motion, arm, velocity);
  copy3(body->pose.shift, place);
  move3(place, 1, arm);
  move3(place, ahead, velocity);
  if (!is_near_domain(&model->domain, place)) {
    return false;
  }
  *sample = (mpm_contact_sample){.body = particle->body,
                                 .volume = particle->mass *
                                           model->materials[particle->body].volume_per_mass,
                                 .spacing = particle->spacing,
                                 .radius = particle->radius};
  move3(place, MPM_FIRST_NODE, (const double[]){1, 1, 1});
  sample_locate(sample, model->domain.dimension, place);
  copy3(sample->offset, sample->position);
  move3(sample->position, -ahead, velocity);
  pose_direction(&body->pose, particle->normal, sample->normal);
  return true;
}

bool mpm_sample_rigid_bodies(mpm_field_grid* grid, const mpm_contact_context* context,
                             const mpm_rigid_bodies* rigid, double ahead, mpm_list* samples) {
  const mpm_model* model = context->model;
  bool room = true;
  for (int64_t i = 0; room && grid->places.count > 0 && i < rigid->particles.count; i++) {
    const mpm_rigid_particle* particle = LIST_OF(mpm_rigid_particle, rigid->particles) + i;
    const mpm_rigid_body* body = rigid_body_of(rigid, model, particle->body);
    mpm_contact_sample sample;
    bool near = false;
    room = !sample_rigid_particle(model, body, particle, ahead, &sample) ||
           (mpm_field_grid_add_rigid(grid, context, &sample, &near) &&
            (!near || add_sample(samples, context->memory, &sample)));
  }
  return room;
}

/* Particles are visited a tile at a time, so most are in a cell that has just been looked up. */
enum { RECENT_CELLS = 512 };

typedef struct {
  const mpm_field_grid* grid;
  const mpm_contact_context* context;
  mpm_list* samples;
  bool out_of_memory;
  int32_t turn;
  int64_t recent[RECENT_CELLS]; /* twice a cell's key, and 1 more if it takes part */
} sampling;

/* Of the shared field, only a particle whose nearest node is shared can soon touch a solid. */
static bool takes_part(sampling* job, int32_t body, const int32_t node[3]) {
  const mpm_model* model = job->context->model;
  const int32_t field = model->materials[body].velocity_field;
  const int64_t key = cell_key(field, node);
  int64_t* recent = &job->recent[(uint32_t)(node[0] + 19 * node[1] + 83 * node[2]) % RECENT_CELLS];
  if (*recent >> 1 != key) {
    const bool takes = field == 0 ? shared_node_at(job->grid, model->domain.dimension, node) != NULL
                                  : mpm_reaches_shared_node(job->grid, field, node);
    *recent = 2 * key + takes;
  }
  return *recent & 1;
}

static void take_image(sampling* job, const mpm_particle_view* particle, const int32_t node[3]) {
  const mpm_model* model = job->context->model;
  const int dimension = model->domain.dimension;
  if (!(particle->mass > 0) || !takes_part(job, particle->body, node)) {
    return;
  }
  mpm_contact_sample sample = {.body = particle->body, .turn = job->turn - 1};
  sample_locate(&sample, dimension, particle->place);
  memcpy(sample.node, node, sizeof sample.node);
  const mpm_body_material* material = &model->materials[particle->body];
  const double depth =
      solid_surface(model, particle->body, particle->state, particle->stride, sample.normal);
  sample.volume = particle->mass * material->volume_per_mass;
  sample.spacing =
      particle_spacing(model, particle->body, particle->mass, particle->state, particle->stride);
  sample.radius = depth > 0 ? depth : sample.spacing / 2;
  for (int a = 0; a < dimension; a++) {
    const int at = material->field_at[MPM_HELD_DISPLACEMENT] + a;
    sample.position[a] = sample.offset[a] + row_get(model, particle->state, at * particle->stride);
  }
  job->out_of_memory |= !add_sample(job->samples, job->context->memory, &sample);
}

/* Only the nodes between Periodic walls are shared. A solid has a sample in each place, a whole
 * number of periods from its own, from which it reaches any of them. */
static void take_sample(void* context, const mpm_particle_view* particle) {
  sampling* job = context;
  const mpm_model* model = job->context->model;
  const mpm_domain* domain = &model->domain;
  job->turn++;
  int32_t owner[3] = {0, 0, 0};
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    owner[a] = node_nearest(particle->place[a]);
  }
  if (!(model->traits & MPM_WRAPS)) {
    take_image(job, particle, owner);
    return;
  }
  wrap_node(domain, owner);
  const bool solid = model->materials[particle->body].velocity_field != 0;
  int first[3];
  int last[3];
  for (int a = 0; a < 3; a++) {
    const bool repeats = solid && axis_is_periodic(domain, a);
    first[a] = -(repeats && owner[a] == MPM_FIRST_NODE + domain->cells[a] - 1);
    last[a] = repeats && owner[a] == MPM_FIRST_NODE;
  }
  for (int z = first[2]; z <= last[2]; z++) {
    for (int y = first[1]; y <= last[1]; y++) {
      for (int x = first[0]; x <= last[0]; x++) {
        const int32_t node[3] = {owner[0] + x * domain->cells[0], owner[1] + y * domain->cells[1],
                                 owner[2] + z * domain->cells[2]};
        take_image(job, particle, node);
      }
    }
  }
}

/* Those that are near the shared nodes. */
static mpm_status visit_subsystem(mpm_field_grid* grid, const mpm_contact_context* context,
                                  int number, mpm_particle_visitor visitor, mpm_error* error) {
  const mpm_contact_subsystem* subsystem = &context->subsystems[number];
  const mpm_list* listed = &grid->listed[number].blocks;
  mpm_memory* memory = context->memory;
  if (listed->count == 0 || !subsystem->ops->visit) {
    return MPM_OK;
  }
  const int32_t blocks = subsystem->halo->block_count;
  MPM_TRY(memory_status(memory, list_resize(&grid->chosen, memory, blocks, 1), error));
  uint8_t* wanted = memset(grid->chosen.buffer.data, 0, (size_t)blocks);
  for (int64_t i = 0; i < listed->count; i++) {
    const int32_t own = field_block(grid, LIST_OF(int32_t, *listed)[i])->own;
    if (own >= 0) {
      wanted[own] = 1;
    }
  }
  halo_want_seam(subsystem->halo, wanted);
  visitor.wanted = wanted;
  return subsystem->ops->visit(subsystem->backend, &visitor, error);
}

mpm_status mpm_sample_subsystems(mpm_field_grid* grid, mpm_contact_context* context,
                                 mpm_samples* samples, mpm_error* error) {
  /* Every rank has those of Rigid bodies, so one keeps them. */
  samples->all.count = context->ranks->rank == 0 ? samples->all.count : 0;
  for (int s = 0; s < context->subsystem_count; s++) {
    sampling job = {.grid = grid, .context = context, .samples = &samples->all};
    memset(job.recent, 0xff, sizeof job.recent);
    samples->starts[s] = samples->all.count;
    MPM_TRY(visit_subsystem(grid, context, s,
                            (mpm_particle_visitor){.visit = take_sample, .context = &job}, error));
    MPM_TRY(memory_status(context->memory, !job.out_of_memory, error));
  }
  samples->starts[context->subsystem_count] = samples->all.count;
  return context_gather(context, &samples->all, sizeof(mpm_contact_sample), &samples->own_start,
                        error);
}

typedef struct {
  const mpm_model* model;
  const mpm_contact_sample *next, *end;
  int32_t turn;
} pushing;

static void push_particle(void* context, const mpm_particle_view* particle) {
  pushing* job = context;
  if (job->next == job->end || job->next->turn != job->turn++) {
    return;
  }
  const int first = job->model->materials[particle->body].field_at[MPM_HELD_DISPLACEMENT];
  for (int a = 0; a < job->model->domain.dimension; a++) {
    const int at = (first + a) * particle->stride;
    row_set(job->model, particle->state, at,
            row_get(job->model, particle->state, at) + job->next->push[a]);
  }
  job->next++;
}

mpm_status mpm_push_particles(mpm_field_grid* grid, const mpm_contact_context* context,
                              const mpm_samples* samples, mpm_error* error) {
  const mpm_contact_sample* own = LIST_OF(mpm_contact_sample, samples->all) + samples->own_start;
  for (int s = 0; s < context->subsystem_count; s++) {
    pushing job = {context->model, own + samples->starts[s], own + samples->starts[s + 1], 0};
    bool any = false;
    for (const mpm_contact_sample* sample = job.next; sample < job.end; sample++) {
      any |= dot3(sample->push, sample->push) > 0;
    }
    const mpm_particle_visitor visitor = {.visit = push_particle, .context = &job, .writes = true};
    MPM_TRY(any ? visit_subsystem(grid, context, s, visitor, error) : MPM_OK);
  }
  return MPM_OK;
}
