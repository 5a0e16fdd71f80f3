/* The serial backend: the textbook step, and the reference for the others. */
#include "parallel/halo.h"
#include "backends/serial/passes.h"

_Static_assert(sizeof(ghost[BLOCK_NODES][2]) == HALO_GHOST_NUMBERS * sizeof(scalar),
               "the halo adds all of a block's ghosts");

typedef struct {
  mpm_backend_setup setup;
  sparse_grid grid;
  mpm_poses poses[MPM_MAX_COLLIDERS];
  mpm_buffer marks, contact_slots;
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
                                      setup->model->collider_count, 0};
  *self = (serial_backend){
      .setup = *setup, .grid = {.memory = setup->memory, .colliders = colliders}, .own = own};
  *backend = self;
  return MPM_OK;
}

static void destroy(void* backend) {
  serial_backend self = *(serial_backend*)backend;
  grid_free(&self.grid);
  mpm_buffer_free(self.setup.memory, &self.marks);
  mpm_buffer_free(self.setup.memory, &self.contact_slots);
  mpm_buffer_free(self.setup.memory, &self.own);
}

/* A step of a million particles takes a second or more. */
static mpm_status poll_at(const serial_step* step, int64_t row, mpm_error* error) {
  enum { ROWS_A_POLL = 4096 };
  return row % ROWS_A_POLL == 0 ? leg_poll(step->work, error) : MPM_OK;
}

/* Adds what other ranks have scattered to this one's blocks. */
static mpm_status share_scatter(serial_backend* self, mpm_error* error) {
  const sparse_grid* grid = &self->grid;
  if (!mpm_buffer_reserve(grid->memory, &self->contact_slots,
                          (size_t)grid->keys.count * sizeof(int32_t))) {
    return mpm_memory_failure(grid->memory, error);
  }
  int32_t* slots = self->contact_slots.data;
  for (int32_t n = 0; n < grid->keys.count; n++) {
    slots[n] = grid_nth_block(grid, n)->contact;
  }
  contact_block* contacts = grid->contacts.data;
  grid_block* first = grid_nth_block(grid, 0);
  const mpm_halo_layer layers[] = {
      {first->nodes, sizeof *first, sizeof first->nodes / sizeof(scalar), NULL},
      {first->fill, sizeof *first, BLOCK_NODES, NULL},
      {contacts ? contacts->ghosts : NULL, sizeof *contacts, HALO_GHOST_NUMBERS, slots}};
  halo_set_blocks(self->setup.halo, grid->keys.keys.data, grid->keys.count);
  MPM_TRY(mpm_halo_find(self->setup.halo, error));
  return mpm_halo_add(self->setup.halo, layers, 3, error);
}

static mpm_status update_grid(serial_backend* self, const serial_step* step, double wave_squared,
                              mpm_error* error) {
  mpm_halo* halo = self->setup.halo;
  MPM_TRY(halo ? share_scatter(self, error) : MPM_OK);
  const uint8_t* uncounted = halo_uncounted(halo);
  mpm_node_report report;
  mpm_node_report ignored;
  report_begin(&report);
  report_begin(&ignored);
  for (int64_t block = 0; block < self->grid.keys.count; block++) {
    MPM_TRY(poll_at(step, block * BLOCK_NODES, error));
    update(step, block, uncounted && uncounted[block] ? &ignored : &report);
  }
  mpm_step_news news = {reports_add_up(&report, 1, step->work), wave_squared, 0};
  return mpm_halo_tick(halo, &step->work->clock, &news, error);
}

static mpm_status smooth_pressure(serial_backend* self, const serial_step* step, mpm_error* error) {
  for (int64_t row = 0; row < step->particles->count; row++) {
    MPM_TRY(poll_at(step, row, error));
    smooth(step, row, true);
  }
  if (self->setup.halo) {
    grid_block* first = grid_nth_block(&self->grid, 0);
    const mpm_halo_layer sums = {first->smoothing, sizeof *first, (size_t)2 * BLOCK_NODES, NULL};
    MPM_TRY(mpm_halo_find(self->setup.halo, error));
    MPM_TRY(mpm_halo_add(self->setup.halo, &sums, 1, error));
  }
  for (int64_t row = 0; row < step->particles->count; row++) {
    MPM_TRY(poll_at(step, row, error));
    smooth(step, row, false);
  }
  return MPM_OK;
}

static mpm_status take_step(serial_backend* self, mpm_leg_work* work, mpm_error* error) {
  const mpm_model* model = self->setup.model;
  const int64_t count = self->setup.particles->count;
  if (model->collider_count > 0 && !mpm_buffer_reserve(self->setup.memory, &self->marks,
                                                       (size_t)count * sizeof(contact_marks))) {
    return mpm_memory_failure(self->setup.memory, error);
  }
  const serial_step step = {model, self->setup.particles, work, &self->grid, self->marks.data};
  colliders_place(model->colliders, model->collider_count, &work->clock, self->poses);
  grid_clear(&self->grid);
  double wave_squared = 0;
  for (int64_t row = 0; row < count; row++) {
    MPM_TRY(poll_at(&step, row, error));
    if (!scatter(&step, row, &wave_squared)) {
      return mpm_memory_failure(self->setup.memory, error);
    }
  }
  MPM_TRY(update_grid(self, &step, wave_squared, error));
  if (model->smoothed && clock_smooths(&work->clock)) {
    MPM_TRY(smooth_pressure(self, &step, error));
  }
  colliders_place(model->colliders, model->collider_count, &work->clock, self->poses);
  const contact_step shared = contact_step_for(&self->grid.colliders, &model->domain, &work->clock);
  for (int64_t row = 0; row < count && !clock_failed(&work->clock); row++) {
    MPM_TRY(poll_at(&step, row, error));
    gather(&step, &shared, row);
  }
  return MPM_OK;
}

static mpm_status advance(void* backend, mpm_leg_work* work, int64_t most_steps, mpm_error* error) {
  serial_backend* self = backend;
  for (int64_t step = 0; step < most_steps && work->clock.state == MPM_CLOCK_RUNNING; step++) {
    MPM_TRY(take_step(self, work, error));
  }
  return MPM_OK;
}

const mpm_backend_ops MPM_OF_VARIANT(mpm_serial) = {
    .estimate_bytes = estimate_bytes, .create = create, .destroy = destroy, .advance = advance};
