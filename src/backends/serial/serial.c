/* The serial backend: the textbook step, and the reference for the others. */
#include "backends/serial/stages.h"

typedef struct {
  mpm_backend_setup setup;
  sparse_grid grid;
  mpm_poses poses[MPM_MAX_COLLIDERS];
  mpm_buffer marks;
  mpm_buffer own; /* holds this struct */
} serial_backend;

static double estimate_bytes(const mpm_backend_setup* setup) {
  /* Growing the grid holds the old and the new together. */
  return mpm_model_blocks(setup->model, BLOCK_SIDE, 2) *
             (2.25 * sizeof(grid_block) + BLOCK_TABLE_BYTES) +
         (setup->model->collider_count > 0
              ? (double)setup->model->expected_count * sizeof(contact_marks)
              : 0);
}

static mpm_status create(const mpm_backend_setup* setup, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(setup->memory, &own, sizeof(serial_backend))) {
    return mpm_memory_failure(setup->memory, error);
  }
  serial_backend* self = own.data;
  const mpm_collider_set colliders = {setup->model->colliders, self->poses,
                                      setup->model->collider_count};
  *self = (serial_backend){
      .setup = *setup, .grid = {.memory = setup->memory, .colliders = colliders}, .own = own};
  *backend = self;
  return MPM_OK;
}

static void destroy(void* backend) {
  serial_backend self = *(serial_backend*)backend;
  grid_free(&self.grid);
  mpm_buffer_free(self.setup.memory, &self.marks);
  mpm_buffer_free(self.setup.memory, &self.own);
}

static bool take_step(serial_backend* self, mpm_leg_work* work) {
  const mpm_model* model = self->setup.model;
  const int64_t count = self->setup.particles->count;
  if (model->collider_count > 0 && !mpm_buffer_reserve(self->setup.memory, &self->marks,
                                                       (size_t)count * sizeof(contact_marks))) {
    return false;
  }
  const serial_step step = {model, self->setup.particles, work, &self->grid, self->marks.data};
  colliders_place(model->colliders, model->collider_count, &work->clock, self->poses);
  grid_clear(&self->grid);
  double wave_squared = 0;
  for (int64_t row = 0; row < count; row++) {
    if (!scatter(&step, row, &wave_squared)) {
      return false;
    }
  }
  mpm_node_report report;
  report_begin(&report);
  for (int64_t block = 0; block < self->grid.keys.count; block++) {
    update(&step, block, &report);
  }
  reports_end_step(&report, 1, wave_squared, work);
  colliders_place(model->colliders, model->collider_count, &work->clock, self->poses);
  const contact_step shared = contact_step_for(&self->grid.colliders, &model->domain, &work->clock);
  for (int64_t row = 0; row < count && !clock_failed(&work->clock); row++) {
    gather(&step, &shared, row);
  }
  return true;
}

static mpm_status advance(void* backend, mpm_leg_work* work, int64_t most_steps, mpm_error* error) {
  serial_backend* self = backend;
  for (int64_t step = 0; step < most_steps && work->clock.state == MPM_CLOCK_RUNNING; step++) {
    if (!take_step(self, work)) {
      return mpm_memory_failure(self->setup.memory, error);
    }
  }
  return MPM_OK;
}

const mpm_backend_ops MPM_OF_VARIANT(mpm_serial) = {
    .estimate_bytes = estimate_bytes, .create = create, .destroy = destroy, .advance = advance};
