#include "solver/subsystems.h"

#include "support/threads.h"

/* A solid's field shares the substep of one whose waves are up to this much faster. Below that a
 * second backend would cost about what it saved. */
#define MAX_WAVE_RATIO 3

bool mpm_model_needs_subsystems(const mpm_model* model) {
  bool needs = model->regions;
  for (int32_t n = 0; n < model->body_count; n++) {
    needs |= model->materials[n].kind == MPM_RIGID ||
             model->materials[n].velocity_field != model->materials[0].velocity_field;
  }
  return needs;
}

int mpm_number_subsystems(const mpm_model* model, uint8_t numbers[MPM_MAX_BODIES]) {
  enum { FIELDS = MPM_MAX_BODIES + 1 };
  double waves[FIELDS] = {0};
  for (int32_t n = 0; n < model->body_count; n++) {
    const mpm_body_material* own = &model->materials[n];
    waves[own->velocity_field] = fmax(waves[own->velocity_field], own->wave_speed);
  }
  /* The shared field meets walls in another way than solids do, so it is always apart. */
  uint8_t by_field[FIELDS] = {0};
  int count = waves[0] > 0;
  for (; count < MAX_SUBSYSTEMS; count++) {
    double fastest = 0;
    for (int field = 1; field < FIELDS; field++) {
      fastest = fmax(fastest, waves[field]);
    }
    if (fastest == 0) {
      break;
    }
    for (int field = 1; field < FIELDS; field++) {
      if (waves[field] > (count + 1 < MAX_SUBSYSTEMS ? fastest / MAX_WAVE_RATIO : 0)) {
        by_field[field] = (uint8_t)count;
        waves[field] = 0;
      }
    }
  }
  /* Rigid bodies alone still need a clock. */
  count = count > 0 ? count : 1;
  for (int32_t n = 0; n < model->body_count; n++) {
    const mpm_body_material* own = &model->materials[n];
    numbers[n] = own->kind == MPM_RIGID ? (uint8_t)count : by_field[own->velocity_field];
  }
  return count;
}

/* Bodies keep their numbers, so one of its own stands in for each that it lacks. */
static void make_model(const mpm_subsystems* all, int number, mpm_model* made) {
  const mpm_model* whole = all->config.model;
  *made = *whole;
  int32_t first = 0;
  while (first < whole->body_count && all->numbers[first] != number) {
    first++;
  }
  made->body_count = first < whole->body_count ? whole->body_count : 0;
  for (int32_t n = 0; n < made->body_count; n++) {
    if (all->numbers[n] != number) {
      made->materials[n] = whole->materials[first];
      memset(&made->extents[n], 0, sizeof made->extents[n]);
    }
  }
  model_gather_traits(made);
  made->domain.springs = (made->traits & MPM_SPRINGS) != 0;
  for (int wall = 0; made->domain.springs && wall < MPM_WALLS; wall++) {
    made->domain.walls[wall] =
        made->absorbers.walls >> wall & 1 ? MPM_ABSORBING : made->domain.walls[wall];
  }
}

static void count_rows(const mpm_subsystems* all, int64_t counts[MAX_SUBSYSTEMS + 1]) {
  const mpm_particles* particles = all->config.particles;
  for (int64_t row = 0; row < particles->count; row++) {
    counts[all->numbers[particles->sites[row].body]]++;
  }
}

mpm_status mpm_subsystems_make(const mpm_backend_ops* ops, const mpm_backend_config* config,
                               mpm_ranks* ranks, mpm_subsystems** made, mpm_error* error) {
  uint8_t numbers[MPM_MAX_BODIES] = {0};
  const int count = mpm_number_subsystems(config->model, numbers);
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(config->memory, &own,
                           sizeof(mpm_subsystems) + (size_t)count * sizeof(mpm_subsystem))) {
    return mpm_memory_failure(config->memory, error);
  }
  mpm_subsystems* all = *made = memset(own.data, 0, own.bytes);
  all->ops = ops;
  all->config = *config;
  all->count = count;
  all->own = own;
  memcpy(all->numbers, numbers, sizeof numbers);
  all->contact.context = (mpm_contact_context){
      .model = config->model, .memory = config->memory, .ranks = ranks, .threads = config->threads};
  int64_t counts[MAX_SUBSYSTEMS + 1] = {0};
  count_rows(all, counts);
  for (int s = 0; s < count; s++) {
    make_model(all, s, &all->each[s].model);
    all->each[s].halo = (mpm_halo){.ranks = ranks,
                                   .memory = config->memory,
                                   .precision = config->model->precision,
                                   .domain = &config->model->domain};
    all->resident = counts[s] > counts[all->resident] ? s : all->resident;
  }
  all->each[all->resident].particles = *config->particles;
  return MPM_OK;
}

static void drop_backend(const mpm_subsystems* all, mpm_subsystem* subsystem) {
  if (subsystem->backend) {
    all->ops->destroy(subsystem->backend);
    subsystem->backend = NULL;
  }
}

void mpm_subsystems_destroy(mpm_subsystems* all) {
  mpm_memory* memory = all->config.memory;
  for (mpm_subsystem* subsystem = all->each; subsystem < all->each + all->count; subsystem++) {
    drop_backend(all, subsystem);
    mpm_halo_free(&subsystem->halo);
    mpm_free_field_free(&subsystem->free_field, memory);
    mpm_buffer_free(memory, &subsystem->storage);
  }
  mpm_multifield_free(&all->contact);
  list_free(&all->runs, memory);
  mpm_buffer_free(memory, &all->rigid_storage);
  mpm_buffer own = all->own;
  mpm_buffer_free(memory, &own);
}

/* Consecutive rows of one subsystem. */
typedef struct {
  int64_t count;
  int subsystem;
} run;

static mpm_particles* particles_of(mpm_subsystems* all, int number) {
  return number == all->count ? &all->rigid : &all->each[number].particles;
}

/* Tags stay where they are, as no backend reads them. */
static void move_rows(const mpm_particles* to, int64_t to_row, const mpm_particles* from,
                      int64_t from_row, int64_t count) {
  if (to->sites + to_row != from->sites + from_row) {
    memmove(to->sites + to_row, from->sites + from_row, (size_t)count * sizeof(mpm_site));
    memmove(particles_row(to, to_row), particles_row(from, from_row),
            (size_t)count * from->row_bytes);
  }
}

static bool reserve(mpm_subsystems* all, int number, int64_t count) {
  mpm_particles* particles = particles_of(all, number);
  if (count > particles->capacity) {
    const bool rigid = number == all->count;
    mpm_buffer* storage = rigid ? &all->rigid_storage : &all->each[number].storage;
    const int64_t capacity = count + (particles->capacity > 0 ? count / 4 : 0);
    if (!rigid) {
      drop_backend(all, &all->each[number]);
    }
    if (!mpm_buffer_allocate(all->config.memory, storage,
                             particles_bytes(all->config.model, capacity))) {
      return false;
    }
    *particles = mpm_particles_in(all->config.model, storage->data, capacity);
  }
  particles->count = 0;
  return true;
}

static bool deal(mpm_subsystems* all) {
  const mpm_particles* whole = all->config.particles;
  int64_t counts[MAX_SUBSYSTEMS + 1] = {0};
  count_rows(all, counts);
  for (int number = 0; number <= all->count; number++) {
    if (!reserve(all, number, counts[number])) {
      return false;
    }
  }
  all->runs.count = 0;
  for (int64_t row = 0; row < whole->count;) {
    run* own = LIST_ADD(run, all->runs, all->config.memory);
    if (!own) {
      return false;
    }
    own->subsystem = all->numbers[whole->sites[row].body];
    while (row + own->count < whole->count &&
           all->numbers[whole->sites[row + own->count].body] == own->subsystem) {
      own->count++;
    }
    mpm_particles* to = particles_of(all, own->subsystem);
    move_rows(to, to->count, whole, row, own->count);
    to->count += own->count;
    row += own->count;
  }
  return true;
}

mpm_status mpm_subsystems_split(mpm_subsystems* all, mpm_error* error) {
  MPM_TRY(memory_status(all->config.memory, deal(all), error));
  for (mpm_subsystem* own = all->each; own < all->each + all->count; own++) {
    if (own->particles.count > 0 && !own->backend) {
      mpm_backend_config config = all->config;
      own->model.expected_count = own->particles.capacity;
      config.model = &own->model;
      config.particles = &own->particles;
      config.halo = &own->halo;
      config.threads =
          own == &all->each[all->resident]
              ? config.threads
              : mpm_useful_threads(config.threads,
                                   model_workload(&own->model, own->particles.capacity));
      MPM_TRY(all->ops->create(&config, &own->backend, error));
    }
    MPM_TRY(own->particles.count > 0 && all->ops->load ? all->ops->load(own->backend, 0, error)
                                                       : MPM_OK);
  }
  return MPM_OK;
}

mpm_status mpm_subsystems_merge(mpm_subsystems* all, mpm_error* error) {
  for (mpm_subsystem* own = all->each; own < all->each + all->count; own++) {
    MPM_TRY(own->particles.count > 0 && all->ops->store ? all->ops->store(own->backend, error)
                                                        : MPM_OK);
  }
  /* From the back, so that the resident's rows make way. */
  int64_t row = all->config.particles->count;
  for (int64_t n = all->runs.count - 1; n >= 0; n--) {
    const run* own = LIST_OF(run, all->runs) + n;
    mpm_particles* from = particles_of(all, own->subsystem);
    row -= own->count;
    from->count -= own->count;
    move_rows(all->config.particles, row, from, from->count, own->count);
  }
  return MPM_OK;
}
