#include "contact/sampling.h"

#include "support/threads.h"

void mpm_samples_free(mpm_samples* samples, mpm_memory* memory) {
  list_free(&samples->all, memory);
  list_free(&samples->nearest, memory);
  for (int part = 0; part < SAMPLING_PARTS; part++) {
    list_free(&samples->parts[part], memory);
  }
}

/* Particles are visited a tile at a time, so most are in a cell that has just been looked up. */
enum { RECENT_CELLS = 512 };

typedef struct {
  const mpm_field_grid* grid;
  const mpm_contact_context* context;
  mpm_contact_sample* samples;
  int64_t room, count;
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
  if (!(particle->mass > 0) || !takes_part(job, particle->body, node) ||
      job->count++ >= job->room) {
    return;
  }
  /* A member at a time, since a copy of the whole would wait for the stores to its parts. */
  mpm_contact_sample* sample = &job->samples[job->count - 1];
  const mpm_body_material* material = &model->materials[particle->body];
  sample->body = particle->body;
  sample->turn = job->turn - 1;
  for (int a = 0; a < 3; a++) {
    const int at = material->field_at[MPM_HELD_DISPLACEMENT] + a;
    const bool used = a < dimension;
    sample->node[a] = node[a];
    sample->offset[a] = used ? particle->place[a] - node_nearest(particle->place[a]) : 0;
    sample->position[a] =
        used ? sample->offset[a] + row_get(model, particle->state, at * particle->stride) : 0;
    sample->push[a] = 0;
  }
  const double depth =
      solid_surface(model, particle->body, particle->state, particle->stride, sample->normal);
  sample->volume = particle->mass * material->volume_per_mass;
  /* A root is slow, and most particles are like the last. */
  const bool as_last =
      job->count > 1 && sample[-1].volume == sample->volume && !model->domain.axisymmetric;
  sample->spacing = as_last ? sample[-1].spacing
                            : particle_spacing(model, particle->body, particle->mass,
                                               particle->state, particle->stride);
  sample->radius = depth > 0 ? depth : sample->spacing / 2;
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

/* A visit to those of a subsystem's particles that are near the shared nodes. */
typedef struct {
  const mpm_field_grid* grid;
  const mpm_contact_context* context;
  const mpm_contact_subsystem* subsystem;
  mpm_particle_visitor visitor;
  mpm_samples* samples;
  int64_t* starts; /* the subsystem's */
  mpm_error* error;
  mpm_status* statuses; /* by part */
} visiting;

/* Sets the visitor. It has no parts if there is nothing to visit. */
static bool choose_particles(mpm_field_grid* grid, int number, visiting* job) {
  const mpm_list* listed = &grid->listed[number].blocks;
  const mpm_halo* halo = job->subsystem->halo;
  mpm_memory* memory = job->context->memory;
  if (listed->count == 0 || !job->subsystem->ops->visit) {
    return true;
  }
  if (!list_resize(&grid->chosen, memory, halo->block_count, 1) ||
      !list_resize(&job->samples->nearest, memory, halo->block_count, sizeof(uint64_t))) {
    return false;
  }
  uint8_t* wanted = memset(grid->chosen.buffer.data, 0, (size_t)halo->block_count);
  uint64_t* nearest = LIST_OF(uint64_t, job->samples->nearest);
  for (int32_t block = 0; block < halo->block_count; block++) {
    nearest[block] = halo->keys[block] < block_key_field(1) ? 0 : UINT64_MAX;
  }
  for (int64_t i = 0; i < listed->count; i++) {
    const mpm_field_block* block = field_block(grid, LIST_OF(int32_t, *listed)[i]);
    if (block->own >= 0) {
      wanted[block->own] = 1;
      nearest[block->own] |= block->shared;
    }
  }
  halo_want_seam(halo, wanted);
  job->visitor.wanted = wanted;
  job->visitor.nearest = job->context->model->traits & MPM_WRAPS ? NULL : nearest;
  job->visitor.parts =
      job->subsystem->ops->visits_in_parts && job->context->threads > 1 ? SAMPLING_PARTS : 1;
  return true;
}

static mpm_status visit_part(const visiting* job, int64_t part, void* context) {
  mpm_particle_visitor visitor = job->visitor;
  visitor.part = (int)part;
  visitor.context = context;
  return job->subsystem->ops->visit(job->subsystem->backend, &visitor, job->error);
}

static mpm_status visit_parts(mpm_field_grid* grid, int number, visiting* job,
                              mpm_range_task task) {
  mpm_status statuses[SAMPLING_PARTS] = {MPM_OK};
  const mpm_memory* memory = job->context->memory;
  job->subsystem = &job->context->subsystems[number];
  job->starts = job->samples->starts[number];
  MPM_TRY(memory_status(memory, choose_particles(grid, number, job), job->error));
  job->statuses = statuses;
  mpm_parallel_for(job->context->threads, job->visitor.parts, task, job);
  job->statuses = NULL;
  for (int part = 0; part < job->visitor.parts; part++) {
    MPM_TRY(statuses[part]);
  }
  return MPM_OK;
}

/* A part counts the samples that it has no room for, and is visited again when it has. */
static void sample_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const visiting* all = context;
  for (int64_t part = begin; part < end; part++) {
    mpm_list* found = &all->samples->parts[part];
    sampling job = {.grid = all->grid,
                    .context = all->context,
                    .samples = LIST_OF(mpm_contact_sample, *found),
                    .room = (int64_t)(found->buffer.bytes / sizeof(mpm_contact_sample))};
    memset(job.recent, 0xff, sizeof job.recent);
    all->statuses[part] = visit_part(all, part, &job);
    found->count = job.count;
  }
}

static void join_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const visiting* job = context;
  for (int64_t part = begin; part < end; part++) {
    const mpm_list* found = &job->samples->parts[part];
    if (found->count > 0) {
      memcpy(LIST_OF(mpm_contact_sample, job->samples->all) + job->starts[part], found->buffer.data,
             (size_t)found->count * sizeof(mpm_contact_sample));
    }
  }
}

static mpm_status sample_subsystem(mpm_field_grid* grid, int number, visiting job) {
  mpm_memory* memory = job.context->memory;
  mpm_samples* samples = job.samples;
  for (bool short_of_room = true; short_of_room;) {
    MPM_TRY(visit_parts(grid, number, &job, sample_parts));
    short_of_room = false;
    for (mpm_list* part = samples->parts; part < samples->parts + job.visitor.parts; part++) {
      const size_t bytes = (size_t)part->count * sizeof(mpm_contact_sample);
      if (bytes > part->buffer.bytes) {
        short_of_room = true;
        MPM_TRY(memory_status(memory, mpm_buffer_allocate(memory, &part->buffer, bytes + bytes / 2),
                              job.error));
      }
    }
  }
  job.starts[0] = samples->all.count;
  for (int part = 0; part < SAMPLING_PARTS; part++) {
    job.starts[part + 1] =
        job.starts[part] + (part < job.visitor.parts ? samples->parts[part].count : 0);
  }
  MPM_TRY(memory_status(
      memory,
      list_resize(&samples->all, memory, job.starts[SAMPLING_PARTS], sizeof(mpm_contact_sample)),
      job.error));
  mpm_parallel_for(job.context->threads, job.visitor.parts, join_parts, &job);
  return MPM_OK;
}

mpm_status mpm_sample_subsystems(mpm_field_grid* grid, mpm_contact_context* context,
                                 mpm_samples* samples, mpm_error* error) {
  /* Every rank has those of Rigid bodies, so one keeps them. */
  samples->all.count = context->ranks->rank == 0 ? samples->all.count : 0;
  const visiting job = {.grid = grid,
                        .context = context,
                        .visitor = {.visit = take_sample},
                        .samples = samples,
                        .error = error};
  for (int s = 0; s < context->subsystem_count; s++) {
    MPM_TRY(sample_subsystem(grid, s, job));
  }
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

static void push_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const visiting* all = context;
  const mpm_contact_sample* own =
      LIST_OF(mpm_contact_sample, all->samples->all) + all->samples->own_start;
  for (int64_t part = begin; part < end; part++) {
    pushing job = {all->context->model, own + all->starts[part], own + all->starts[part + 1], 0};
    bool any = false;
    for (const mpm_contact_sample* sample = job.next; !any && sample < job.end; sample++) {
      any = dot3(sample->push, sample->push) > 0;
    }
    all->statuses[part] = any ? visit_part(all, part, &job) : MPM_OK;
  }
}

mpm_status mpm_push_particles(mpm_field_grid* grid, const mpm_contact_context* context,
                              mpm_samples* samples, mpm_error* error) {
  for (int s = 0; s < context->subsystem_count; s++) {
    visiting job = {.grid = grid,
                    .context = context,
                    .visitor = {.visit = push_particle, .writes = true},
                    .samples = samples,
                    .error = error};
    MPM_TRY(visit_parts(grid, s, &job, push_parts));
  }
  return MPM_OK;
}
