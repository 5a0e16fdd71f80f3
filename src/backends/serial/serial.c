/* The serial backend: the textbook step, and the reference for the others. */
#include "backends/serial/stages.h"

typedef struct {
  mpm_backend_setup setup;
  sparse_grid grid;
  mpm_buffer own; /* holds this struct */
} serial_backend;

static double estimate_bytes(const mpm_backend_setup* setup) {
  /* Growing the grid holds the old and the new together. */
  return mpm_model_blocks(setup->model, BLOCK_SIDE, 2) *
         (2.25 * BLOCK_NODES * sizeof(grid_node) + BLOCK_TABLE_BYTES);
}

static mpm_status create(const mpm_backend_setup* setup, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(setup->memory, &own, sizeof(serial_backend))) {
    return mpm_memory_failure(setup->memory, error);
  }
  *(serial_backend*)own.data = (serial_backend){*setup, {.memory = setup->memory}, own};
  *backend = own.data;
  return MPM_OK;
}

static void destroy(void* backend) {
  serial_backend self = *(serial_backend*)backend;
  grid_free(&self.grid);
  mpm_buffer_free(self.setup.memory, &self.own);
}

static mpm_status advance(void* backend, mpm_frame_work* work, int64_t most_steps,
                          mpm_error* error) {
  serial_backend* self = backend;
  const mpm_model* model = self->setup.model;
  mpm_clock* clock = &work->clock;
  for (int64_t step = 0; step < most_steps && clock->state == MPM_CLOCK_RUNNING; step++) {
    const double dt = clock->dt;
    grid_clear(&self->grid);
    if (!scatter(model, &self->setup.particles, dt, &self->grid)) {
      return mpm_memory_failure(self->setup.memory, error);
    }
    clock_tick(clock, update(&model->domain, &self->grid, work));
    if (!clock_failed(clock)) {
      gather(model, &self->setup.particles, dt, &self->grid);
    }
  }
  return MPM_OK;
}

const mpm_backend_ops MPM_OF_VARIANT(mpm_serial) = {
    .estimate_bytes = estimate_bytes, .create = create, .destroy = destroy, .advance = advance};
