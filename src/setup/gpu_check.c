#include "setup/gpu_check.h"

#include "backends/serial/serial.h"
#include "math/random.h"
#include "scene/materials.h"
#include "solver/step.h"

#include <string.h>

/* A block skims the floor, or a flat collider. It is pressed on that until it yields, and goes far
 * enough to be binned again. */
enum { PARTICLES = 128, CELLS = 12, STEPS = 16, NUMBERS = 3 * PARTICLES };
#define CELL_SIZE 0.0625
/* In cells. */
#define BLOCK_START 0.24
#define BLOCK_SIZE 3.8
#define COLLIDER_HEIGHT 1.4
/* In cells a step: a wave, and the block along the floor and towards it. */
#define WAVE_TRAVEL 0.3
#define SKIMMING 0.11
#define SINKING 0.01

enum {
  FLOOR_SIDE = CELLS / BRICK_SIDE,
  FLOOR_SLOT_BITS = 4,
  FLOOR_SAMPLES = BRICK_SAMPLES * BRICK_SAMPLES * BRICK_SAMPLES
};

typedef struct {
  mpm_model model;
  /* The collider is a layer of bricks that share their samples. */
  mpm_brick bricks[FLOOR_SIDE * FLOOR_SIDE];
  int32_t slots[1 << FLOOR_SLOT_BITS];
  mpm_sample samples[FLOOR_SAMPLES];
  mpm_motion_row at_rest;
} trial;

static void add_collider(trial* t) {
  memset(t->slots, 0xff, sizeof t->slots);
  for (int32_t n = 0; n < FLOOR_SIDE * FLOOR_SIDE; n++) {
    const block_key key = block_key_of(n % FLOOR_SIDE, 0, n / FLOOR_SIDE);
    t->bricks[n] = (mpm_brick){.key = key, .voxels = -1, .edges = NO_EDGES};
    t->slots[hash_probe(t->slots, FLOOR_SLOT_BITS, t->bricks, sizeof *t->bricks, key)] = n;
  }
  for (int n = 0; n < FLOOR_SAMPLES; n++) {
    const float height = (float)(n / BRICK_SAMPLES % BRICK_SAMPLES - COLLIDER_HEIGHT);
    t->samples[n] = (mpm_sample){{0, height, 0, height}};
  }
  t->model.collider_count = 1;
  t->model.colliders[0] =
      (mpm_collider){.slot_bits = FLOOR_SLOT_BITS,
                     .row_count = 1,
                     .cell_size = CELL_SIZE,
                     .extent = {CELLS, BRICK_SIDE, CELLS},
                     .arrays = {[COLLIDER_BRICKS] = {t->bricks, sizeof t->bricks},
                                [COLLIDER_SLOTS] = {t->slots, sizeof t->slots},
                                [COLLIDER_SAMPLES] = {t->samples, sizeof t->samples},
                                [COLLIDER_ROWS] = {&t->at_rest, sizeof t->at_rest}}};
}

static mpm_status add_material(int32_t kind, mpm_model* model, mpm_error* error) {
  const mpm_material_spec* spec = mpm_material_spec_of(kind);
  const mpm_parameter stiffness = {"Stiffness", 1e6};
  mpm_material given;
  MPM_TRY(mpm_material_make(spec->name, &stiffness, spec->family == MPM_LIQUID, &given, error));
  const int dimension = model->domain.dimension;
  const double volume = pow(BLOCK_SIZE * CELL_SIZE, dimension) / PARTICLES;
  const mpm_body_material made = mpm_body_material_make(&given, model->method, dimension, CELL_SIZE,
                                                        given.parameters[MPM_DENSITY] * volume);
  model->materials[model->body_count++] = made;
  model->traits |= made.traits;
  model->state_numbers =
      made.state_numbers > model->state_numbers ? made.state_numbers : model->state_numbers;
  return MPM_OK;
}

static double step_of(const mpm_model* model) {
  return WAVE_TRAVEL * CELL_SIZE / model->materials[0].wave_speed;
}

static void seed(const mpm_model* model, mpm_particles* particles) {
  const int dimension = model->domain.dimension;
  const double travels[3] = {SKIMMING, -SINKING, 0};
  particles->count = PARTICLES;
  for (int64_t n = 0; n < PARTICLES; n++) {
    void* row = memset(particles_row(particles, n), 0, particles->row_bytes);
    particles->sites[n] = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, 0};
    for (int a = 0; a < dimension && a < 3; a++) {
      const double place = BLOCK_START + BLOCK_SIZE * random_uniform(0, 3 * n + a) +
                           (a == 1 ? model->collider_count * COLLIDER_HEIGHT : 0);
      particles->sites[n].node[a] += (int32_t)round(place);
      row_set(model, row, a, place - round(place));
      row_set(model, row, dimension + a, travels[a] * CELL_SIZE / step_of(model));
    }
    row_set(model, row, dimension * (dimension + 2), 1);
  }
}

/* Gives the velocities in cells a step. */
static mpm_status run_block(mpm_solver* solver, double travels[NUMBERS], mpm_error* error) {
  const mpm_model* model = solver->config.model;
  const double dt = step_of(model);
  MPM_TRY(mpm_solver_reserve(solver, PARTICLES, error));
  seed(model, &solver->particles);
  mpm_subframe work = {.clock = {.cell_size = CELL_SIZE,
                                 .longest_step = dt,
                                 .max_steps = STEPS,
                                 .fixed = true,
                                 .heavy_node = (double)INFINITY,
                                 .held = model->method == MPM_ACCURATE,
                                 .f_bar = model->traits & MPM_F_BAR,
                                 .longest_hold = 2 * dt,
                                 .top_speed = SKIMMING * CELL_SIZE / dt}};
  clock_begin_subframe(&work.clock, STEPS * dt, STEPS * dt);
  int64_t steps = 0;
  MPM_TRY(mpm_solver_advance(solver, &work, &steps, error));
  if (steps != STEPS) {
    return MPM_FAIL(error, MPM_UNSTABLE, "it diverged");
  }
  MPM_TRY(mpm_solver_bring_to_host(solver, error));
  const int dimension = model->domain.dimension;
  for (int i = 0; i < dimension * PARTICLES; i++) {
    const void* row = particles_row(&solver->particles, i / dimension);
    travels[i] = row_get(model, row, dimension + i % dimension) * dt / CELL_SIZE;
  }
  return MPM_OK;
}

/* A body of `last_kind`, with no particles, brings in the scene's own kernels. */
static mpm_status run_both(const mpm_gpu* gpu, const mpm_model* scene, int32_t kind,
                           int32_t last_kind, double travels[2][NUMBERS], mpm_error* error) {
  const int dimension = scene->domain.dimension;
  trial t = {.model = {.domain = {.cell_size = CELL_SIZE,
                                  .gravity = {0, -9.8, 0},
                                  .cells = {CELLS, CELLS, dimension == 3 ? CELLS : 0},
                                  .extent = {CELLS, CELLS, dimension == 3 ? CELLS : 0},
                                  .dimension = dimension},
                       .precision = scene->precision,
                       .method = scene->method,
                       .expected_count = PARTICLES}};
  MPM_TRY(add_material(kind, &t.model, error));
  MPM_TRY(add_material(last_kind, &t.model, error));
  if (scene->collider_count > 0) {
    add_collider(&t);
  }
  mpm_memory memory = {.limit = SIZE_MAX};
  mpm_ranks alone = {.count = 1};
  const mpm_backend_config config = {
      .model = &t.model, .memory = &memory, .threads = 1, .device = gpu->device.number};
  mpm_status status = MPM_OK;
  for (int i = 0; i < 2 && status == MPM_OK; i++) {
    mpm_solver solver = {0};
    mpm_solver_configure(&solver, i == 0 ? serial_ops_for(&t.model) : gpu->ops, config, &alone);
    status = run_block(&solver, travels[i], error);
    mpm_solver_free(&solver);
  }
  return status;
}

static mpm_status check_material(const mpm_gpu* gpu, const mpm_model* scene, int32_t kind,
                                 int32_t last_kind, mpm_error* why) {
  double travels[2][NUMBERS] = {0};
  mpm_error error;
  const mpm_status status = run_both(gpu, scene, kind, last_kind, travels, &error);
  if (status != MPM_OK) {
    return MPM_FAIL(why, status == MPM_OUT_OF_MEMORY ? status : MPM_DEVICE_FAILURE,
                    "the self-check of the %s did not finish (%.300s)", gpu->device.name,
                    error.message);
  }
  const double tolerance = SKIMMING * (scene->precision == MPM_SINGLE ? 1e-4 : 1e-10);
  for (int i = 0; i < NUMBERS; i++) {
    if (!(fabs(travels[1][i] - travels[0][i]) <= tolerance)) {
      return MPM_FAIL(why, MPM_DEVICE_FAILURE,
                      "the %s failed its self-check of %s, with %.9g cells a step where Serial has "
                      "%.9g",
                      gpu->device.name, mpm_material_spec_of(kind)->name, travels[1][i],
                      travels[0][i]);
    }
  }
  return MPM_OK;
}

mpm_status mpm_gpu_self_check(mpm_device_record* record, const mpm_model* scene, mpm_error* why) {
  const int32_t last_kind = model_last_kind(scene);
  uint32_t* passed =
      &record->passed[scene->domain.dimension - 2][scene->precision][scene->method == MPM_ACCURATE]
                     [scene->collider_count > 0][material_family_of(last_kind)];
  for (int32_t n = 0; n < scene->body_count; n++) {
    const int32_t kind = scene->materials[n].kind;
    if (kind != MPM_RIGID && !(*passed >> kind & 1)) {
      MPM_TRY(check_material(&record->gpu, scene, kind, last_kind, why));
      *passed |= 1U << kind;
    }
  }
  return MPM_OK;
}
