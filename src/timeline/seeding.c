#include "timeline/seeding.h"

#include "support/threads.h"

/* In a buffer of population_bytes. */
static mpm_population population_in(const mpm_sim* sim, const void* data, int64_t capacity) {
  mpm_site* sites = (mpm_site*)data;
  const size_t row_bytes = model_row_bytes(&sim->plan.model);
  char* rows = (char*)(sites + capacity);
  return (mpm_population){sim->stage,
                          &sim->plan,
                          {sites, rows, row_bytes, capacity, capacity},
                          sim->plan.rows_change ? (mpm_tag*)(rows + (size_t)capacity * row_bytes)
                                                : NULL,
                          NULL};
}

static void copy_particles(mpm_population* to, const mpm_population* from) {
  const int threads = to->plan->threads;
  const size_t count = (size_t)from->particles.count;
  to->particles.count = from->particles.count;
  if (count > 0) {
    mpm_parallel_copy(threads, to->particles.sites, from->particles.sites,
                      count * sizeof(mpm_site));
    mpm_parallel_copy(threads, to->particles.rows, from->particles.rows,
                      count * from->particles.row_bytes);
  }
  if (count > 0 && to->tags && from->tags) {
    mpm_parallel_copy(threads, to->tags, from->tags, count * sizeof(mpm_tag));
  }
}

mpm_status mpm_population_reserve(mpm_sim* sim, int64_t count, mpm_error* error) {
  if (sim->state.data && count <= sim->population.particles.capacity) {
    return MPM_OK;
  }
  const int64_t expected = sim->plan.model.expected_count;
  const int64_t capacity = count <= expected ? expected : count + (sim->state.data ? count / 4 : 0);
  mpm_sim_drop_backend(sim);
  mpm_buffer larger = {0};
  if (!mpm_buffer_allocate(&sim->memory, &larger, population_bytes(&sim->plan, capacity))) {
    return mpm_memory_failure(&sim->memory, error);
  }
  mpm_population moved = population_in(sim, larger.data, capacity);
  copy_particles(&moved, &sim->population);
  mpm_buffer_free(&sim->memory, &sim->state);
  sim->state = larger;
  sim->population = moved;
  return MPM_OK;
}

/* Some of a body's seeds, or of those of an emitter's layer. */
typedef struct {
  int64_t first, count;
} seed_share;

static seed_share own_seeds(const mpm_stage* stage, int32_t n) {
  const mpm_stage_body* body = &stage->bodies[n];
  const mpm_ranks* ranks = stage->ranks;
  const int64_t first = ranks_share_start(ranks, body->count, ranks->rank);
  return body->spread
             ? (seed_share){body->first_held, body->held}
             : (seed_share){first, ranks_share_start(ranks, body->count, ranks->rank + 1) - first};
}

int64_t mpm_population_seed_count(const mpm_stage* stage) {
  int64_t count = 0;
  for (int32_t n = 0; n < stage->body_count; n++) {
    count += stage_is_emitter(stage, n) ? 0 : own_seeds(stage, n).count;
  }
  return count;
}

typedef struct {
  const mpm_population* all;
  int32_t body;
  int64_t first_row, first_seed;
} seeding;

static void seed_range(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const seeding* job = context;
  const mpm_population* all = job->all;
  for (int64_t i = begin; i < end; i++) {
    const int64_t seed = job->first_seed + i;
    const mpm_tag tag = {(int32_t)(all->stage->bodies[job->body].first_id + seed), (int32_t)seed};
    mpm_particle_ops_for(&all->plan->model)->make(all, job->first_row + i, job->body, tag, 0);
  }
}

void mpm_population_seed(mpm_sim* sim) {
  int64_t* count = &sim->population.particles.count;
  *count = 0;
  for (int32_t n = 0; n < sim->stage->body_count; n++) {
    if (!stage_is_emitter(sim->stage, n)) {
      const seed_share own = own_seeds(sim->stage, n);
      mpm_parallel_for(sim->plan.threads, own.count, seed_range,
                       &(seeding){&sim->population, n, *count, own.first});
      *count += own.count;
    }
  }
}

int64_t mpm_population_emitted(const mpm_stage* stage, double time) {
  int64_t count = 0;
  for (int32_t n = 0; n < stage->body_count; n++) {
    if (stage_is_emitter(stage, n)) {
      count += stage->bodies[n].count * (int64_t)mpm_stage_layers(&stage->bodies[n], time);
    }
  }
  return count;
}

mpm_status mpm_population_add_layer(mpm_sim* sim, int32_t emitter, int64_t first_id, double age,
                                    const int64_t* blocked, mpm_error* error) {
  mpm_population* all = &sim->population;
  const seed_share own = own_seeds(sim->stage, emitter);
  MPM_TRY(mpm_population_reserve(sim, all->particles.count + own.count, error));
  for (int64_t seed = own.first; seed < own.first + own.count; seed++) {
    if (!blocked[seed]) {
      mpm_particle_ops_for(&sim->plan.model)
          ->make(all, all->particles.count++, emitter,
                 (mpm_tag){(int32_t)(first_id + seed), (int32_t)seed}, age);
    }
  }
  return MPM_OK;
}

void mpm_population_save(const mpm_sim* sim, void* checkpoint) {
  mpm_population saved = population_in(sim, checkpoint, sim->population.particles.count);
  copy_particles(&saved, &sim->population);
}

void mpm_population_restore(mpm_sim* sim, const void* checkpoint, int64_t count) {
  const mpm_population saved = population_in(sim, checkpoint, count);
  copy_particles(&sim->population, &saved);
}
