/* Copying the current frame's fields into the caller's buffers. */
#include "api/sim.h"
#include "support/arithmetic.h"
#include "support/check.h"
#include "support/threads.h"
#include "timeline/seeding.h"

static const struct {
  const char* name;
  int components;
  bool whole;
} FIELDS[MPM_FIELD_COUNT] = {
    [MPM_FIELD_POSITION] = {"Position", 3, false},
    [MPM_FIELD_ID] = {"Id", 1, true},
    [MPM_FIELD_VELOCITY] = {"Velocity", 3, false},
    [MPM_FIELD_VOLUME_RATIO] = {"VolumeRatio", 1, false},
    [MPM_FIELD_PRESSURE] = {"Pressure", 1, false},
    [MPM_FIELD_MASS] = {"Mass", 1, false},
    [MPM_FIELD_BODY] = {"Body", 1, true},
    [MPM_FIELD_DISPLACEMENT] = {"Displacement", 3, false},
    [MPM_FIELD_STRESS] = {"Stress", 6, false},
    [MPM_FIELD_VON_MISES] = {"VonMises", 1, false},
    [MPM_FIELD_POINT_INDEX] = {"PointIndex", 1, true},
    [MPM_FIELD_PLASTIC_STRAIN] = {"PlasticStrain", 1, false},
    [MPM_FIELD_DAMAGE] = {"Damage", 1, false},
    [MPM_FIELD_TEMPERATURE] = {"Temperature", 1, false},
    [MPM_FIELD_DEFORMATION_GRADIENT] = {"DeformationGradient", 9, false},
    [MPM_FIELD_PARTICLE_VOLUME] = {"ParticleVolume", 1, false},
    [MPM_FIELD_PORE_PRESSURE] = {"PorePressure", 1, false},
};

/* A batch has this many values at most, so its rows stay in the cache while all are read. */
enum { BATCH_VALUES = 4096 };

const char* mpm_field_name(mpm_field field) {
  return (unsigned)field < MPM_FIELD_COUNT ? FIELDS[field].name : NULL;
}

int mpm_field_components(mpm_field field) {
  return (unsigned)field < MPM_FIELD_COUNT ? FIELDS[field].components : 0;
}

typedef struct {
  mpm_population all;
  int64_t count; /* of each of the next four */
  const mpm_field* fields;
  const mpm_type* types;
  void* const* values;
  const size_t* capacities;
  uint32_t wanted; /* a bit for each field */
} reading;

static void store(mpm_type type, void* to, int64_t first, const double* values, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    switch (type) {
    case MPM_FLOAT32:
      ((float*)to)[first + i] = (float)values[i];
      break;
    case MPM_FLOAT64:
      ((double*)to)[first + i] = values[i];
      break;
    case MPM_INT32:
      ((int32_t*)to)[first + i] = (int32_t)values[i];
      break;
    case MPM_INT64:
      ((int64_t*)to)[first + i] = (int64_t)values[i];
      break;
    }
  }
}

static void read_range(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const reading job = *(const reading*)context;
  int64_t starts[MPM_FIELD_COUNT + 1] = {0};
  for (int field = 0; field < MPM_FIELD_COUNT; field++) {
    starts[field + 1] = starts[field] + FIELDS[field].components;
  }
  const int64_t rows = BATCH_VALUES / starts[MPM_FIELD_COUNT];
  double room[BATCH_VALUES];
  mpm_field_values batch;
  for (int field = 0; field < MPM_FIELD_COUNT; field++) {
    batch.of[field] = job.wanted >> field & 1 ? room + rows * starts[field] : NULL;
  }
  for (int64_t first = begin; first < end; first += rows) {
    const int64_t last = first + rows < end ? first + rows : end;
    mpm_particle_ops_for(&job.all.plan->model)->read_many(&job.all, first, last, batch);
    for (int64_t n = 0; n < job.count; n++) {
      const int components = FIELDS[job.fields[n]].components;
      store(job.types[n], job.values[n], first * components, batch.of[job.fields[n]],
            (last - first) * components);
    }
  }
}

static mpm_status check_request(const reading* job, int64_t n, mpm_error* error) {
  const mpm_field field = job->fields[n];
  const mpm_type type = job->types[n];
  MPM_TRY(mpm_check_range("The field", field, 0, MPM_FIELD_COUNT - 1, error));
  MPM_TRY(mpm_check_range("The type", type, MPM_FLOAT32, MPM_INT64, error));
  const char* name = FIELDS[field].name;
  if (type >= MPM_INT32 && !FIELDS[field].whole) {
    return MPM_FAIL(error, MPM_INVALID, "%s is not of whole numbers. Read it as floats.", name);
  }
  const int64_t count = job->all.particles.count;
  MPM_TRY(mpm_check_capacity(name, job->values[n], job->capacities[n],
                             count * FIELDS[field].components, error));
  if (field == MPM_FIELD_ID && type == MPM_INT32 && count > 0 &&
      population_id(&job->all, count - 1) > INT32_MAX) {
    return MPM_FAIL(
        error, MPM_INVALID,
        "Particles have split, and Id has passed 32 bits. Read it as MPM_INT64, or turn "
        "AdaptiveParticles off.");
  }
  return MPM_OK;
}

static mpm_status read_fields(mpm_sim* sim, reading* job, mpm_error* error) {
  MPM_TRY(mpm_sim_check_current(sim, error));
  if (job->count < 1 || !job->fields || !job->types || !job->values || !job->capacities) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Name at least one field, and give each a type, a buffer and a capacity.");
  }
  job->all = timeline_population(&sim->timeline);
  for (int64_t n = 0; n < job->count; n++) {
    MPM_TRY(check_request(job, n, error));
    job->wanted |= 1U << job->fields[n];
  }
  MPM_TRY(mpm_ranks_check_same(&sim->timeline.ranks, job->wanted, "fields to read", error));
  mpm_buffer origins = {0};
  const bool from_seeds =
      job->wanted & (1U << MPM_FIELD_DISPLACEMENT | 1U << MPM_FIELD_POINT_INDEX);
  const mpm_status status =
      from_seeds
          ? mpm_population_origins(&sim->timeline, &sim->timeline.solver.particles, &origins, error)
          : MPM_OK;
  job->all.origins = origins.data;
  mpm_parallel_for(sim->timeline.plan.threads, status == MPM_OK ? job->all.particles.count : 0,
                   read_range, job);
  mpm_buffer_free(&sim->timeline.memory, &origins);
  return status;
}

mpm_status mpm_sim_read_fields(mpm_sim* sim, int64_t count, const mpm_field* fields,
                               const mpm_type* types, void* const* values, const size_t* capacities,
                               mpm_error* error) {
  reading job = {
      .count = count, .fields = fields, .types = types, .values = values, .capacities = capacities};
  MPM_TRY(mpm_sim_check_idle(sim, error));
  MPM_IN_OUR_ARITHMETIC(mpm_status, mpm_sim_conclude(sim, read_fields(sim, &job, error), error));
}

mpm_status mpm_sim_read(mpm_sim* sim, mpm_field field, mpm_type type, void* values, size_t capacity,
                        mpm_error* error) {
  return mpm_sim_read_fields(sim, 1, &field, &type, &values, &capacity, error);
}
