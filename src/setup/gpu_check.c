#include "setup/gpu_check.h"

#include "backends/serial/serial.h"
#include "math/random.h"
#include "scene/materials.h"
#include "solver/step.h"

#include <string.h>

/* A fast block of Fluid in a corner: in a dozen steps it meets the walls, is compressed and is
 * binned again. */
enum { PARTICLES = 128, CELLS = 11, STEPS = 12, NUMBERS = 3 * PARTICLES };
#define CELL_SIZE 0.0625
#define BLOCK_START 0.24 /* in cells */
#define BLOCK_SIZE 4.8
#define SPEED 20.0
#define DURATION 0.008

static mpm_status make_model(int dimension, mpm_precision precision, mpm_model* model,
                             mpm_error* error) {
  const mpm_parameter parameters[] = {{"Density", 1}, {"Stiffness", SPEED * SPEED}};
  mpm_material fluid;
  MPM_TRY(mpm_material_make("Fluid", parameters, 2, &fluid, error));
  *model = (mpm_model){.domain = {.cell_size = CELL_SIZE,
                                  .gravity = {0, -9.8, 0},
                                  .cells = {CELLS, CELLS, dimension == 3 ? CELLS : 0},
                                  .dimension = dimension},
                       .precision = precision,
                       .body_count = 1,
                       .expected_count = PARTICLES};
  model->materials[0] = mpm_body_material_make(&fluid, MPM_CLASSIC, dimension, CELL_SIZE,
                                               pow(BLOCK_SIZE * CELL_SIZE, dimension) / PARTICLES);
  model->state_numbers = model->materials[0].state_numbers;
  return MPM_OK;
}

static void seed(const mpm_model* model, mpm_particles* particles) {
  const int dimension = model->domain.dimension;
  particles->count = PARTICLES;
  for (int64_t n = 0; n < PARTICLES; n++) {
    void* row = memset(particles_row(particles, n), 0, particles->row_bytes);
    particles->sites[n] = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, 0};
    for (int a = 0; a < dimension; a++) {
      const double place = BLOCK_START + BLOCK_SIZE * random_uniform(0, 3 * n + a);
      particles->sites[n].node[a] += (int32_t)round(place);
      row_set(model, row, a, place - round(place));
      row_set(model, row, dimension + a, a == 0 ? SPEED : -SPEED / 4);
    }
    row_set(model, row, dimension * (dimension + 2), 1);
  }
}

static mpm_status run_block(mpm_solver* solver, double velocities[NUMBERS], mpm_error* error) {
  const mpm_model* model = solver->config.model;
  MPM_TRY(mpm_solver_reserve(solver, PARTICLES, error));
  seed(model, &solver->particles);
  mpm_subframe work = {.clock = {.cell_size = CELL_SIZE,
                                 .longest_step = DURATION / STEPS,
                                 .max_steps = STEPS,
                                 .fixed = true,
                                 .heavy_node = (double)INFINITY}};
  clock_begin_subframe(&work.clock, DURATION, DURATION);
  int64_t steps = 0;
  MPM_TRY(mpm_solver_advance(solver, &work, &steps, error));
  if (steps != STEPS) {
    return MPM_FAIL(error, MPM_UNSTABLE, "it diverged");
  }
  MPM_TRY(mpm_solver_bring_to_host(solver, error));
  const int dimension = model->domain.dimension;
  for (int i = 0; i < dimension * PARTICLES; i++) {
    velocities[i] =
        row_get(model, particles_row(&solver->particles, i / dimension), dimension + i % dimension);
  }
  return MPM_OK;
}

static mpm_status run_both(const mpm_gpu* gpu, int dimension, mpm_precision precision,
                           double velocities[2][NUMBERS], mpm_error* error) {
  mpm_model model;
  mpm_memory memory = {.limit = SIZE_MAX};
  mpm_ranks alone = {.count = 1};
  mpm_status status = make_model(dimension, precision, &model, error);
  for (int i = 0; i < 2 && status == MPM_OK; i++) {
    mpm_solver solver = {0};
    mpm_solver_configure(&solver, i == 0 ? serial_ops_for(&model) : gpu->ops,
                         (mpm_backend_config){.model = &model, .memory = &memory, .threads = 1},
                         &alone);
    status = run_block(&solver, velocities[i], error);
    mpm_solver_free(&solver);
  }
  return status;
}

mpm_status mpm_gpu_self_check(const mpm_gpu* gpu, int dimension, mpm_precision precision,
                              mpm_error* why) {
  double velocities[2][NUMBERS] = {0};
  mpm_error error;
  const mpm_status status = run_both(gpu, dimension, precision, velocities, &error);
  if (status != MPM_OK) {
    return MPM_FAIL(why, status == MPM_OUT_OF_MEMORY ? status : MPM_DEVICE_FAILURE,
                    "the self-check of the %s did not finish (%.300s)", gpu->name, error.message);
  }
  const double tolerance = SPEED * (precision == MPM_SINGLE ? 1e-4 : 1e-10);
  for (int i = 0; i < NUMBERS; i++) {
    if (!(fabs(velocities[1][i] - velocities[0][i]) <= tolerance)) {
      return MPM_FAIL(why, MPM_DEVICE_FAILURE,
                      "the %s failed its self-check, with a velocity of %.9g where Serial has %.9g",
                      gpu->name, velocities[1][i], velocities[0][i]);
    }
  }
  return MPM_OK;
}
