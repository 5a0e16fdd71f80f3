#include "backends/serial/serial.h"

#include "backends/host_access.h"
#include "backends/serial/passes.h"
#include "physics/transfer/stretching.h"

typedef struct {
  mpm_backend_config config;
  sparse_grid grid;
  serial_step step;
  double top_speed; /* of the last grid update */
  mpm_poses poses[MPM_MAX_COLLIDERS];
  mpm_buffer cpic, reliefs, springs, contact_slots;
  mpm_buffer own; /* holds this struct */
} serial_backend;

static double estimate_bytes(const mpm_backend_config* config) {
  /* Growing the grid holds the old and the new together. */
  return mpm_model_blocks(config->model, BLOCK_SIDE, 2) *
             (2.25 * sizeof(grid_block) + HASH_TABLE_BYTES) +
         (double)config->model->expected_count *
             (double)((config->model->collider_count > 0 ? sizeof(cpic_state) + sizeof(vector)
                                                         : 0) +
                      (config->model->domain.springs ? sizeof(held_springs) : 0));
}

static mpm_status create(const mpm_backend_config* config, void** backend, mpm_error* error) {
  mpm_buffer own = {0};
  if (!mpm_buffer_allocate(config->memory, &own, sizeof(serial_backend))) {
    return mpm_memory_failure(config->memory, error);
  }
  serial_backend* self = own.data;
  const mpm_collider_set colliders = {config->model->colliders, self->poses,
                                      config->model->collider_count, 0};
  *self = (serial_backend){.config = *config,
                           .grid = {.memory = config->memory,
                                    .materials = config->model->materials,
                                    .colliders = colliders},
                           .own = own};
  *backend = self;
  return MPM_OK;
}

static void destroy(void* backend) {
  serial_backend self = *(serial_backend*)backend;
  grid_free(&self.grid);
  mpm_buffer_free(self.config.memory, &self.cpic);
  mpm_buffer_free(self.config.memory, &self.reliefs);
  mpm_buffer_free(self.config.memory, &self.springs);
  mpm_buffer_free(self.config.memory, &self.contact_slots);
  mpm_buffer_free(self.config.memory, &self.own);
}

/* A step of a million particles takes a second or more. */
static mpm_status poll_at(const serial_step* step, int64_t row, mpm_error* error) {
  enum { ROWS_A_POLL = 4096 };
  return row % ROWS_A_POLL == 0 ? subframe_poll(step->work, error) : MPM_OK;
}

/* It has no bins: it takes the particles in id order. */
static mpm_status bin(void* backend, mpm_subframe* work, mpm_error* error) {
  serial_backend* self = backend;
  const mpm_backend_config* config = &self->config;
  const int64_t count = config->model->collider_count > 0 ? config->particles->count : 0;
  const int64_t sprung = config->model->domain.springs ? config->particles->count : 0;
  if (!mpm_buffer_reserve(config->memory, &self->cpic, (size_t)count * sizeof(cpic_state)) ||
      !mpm_buffer_reserve(config->memory, &self->reliefs, (size_t)count * sizeof(vector)) ||
      !mpm_buffer_reserve(config->memory, &self->springs, (size_t)sprung * sizeof(held_springs))) {
    return mpm_memory_failure(config->memory, error);
  }
  self->step = (serial_step){.model = config->model,
                             .particles = config->particles,
                             .work = work,
                             .grid = &self->grid,
                             .cpic = self->cpic.data,
                             .reliefs = self->reliefs.data,
                             .springs = self->springs.data};
  return MPM_OK;
}

static mpm_status set_time(void* backend, mpm_error* error) {
  (void)error;
  serial_backend* self = backend;
  const mpm_model* model = self->config.model;
  colliders_place(model->colliders, model->collider_count, &self->step.work->clock, self->poses);
  return MPM_OK;
}

static mpm_status p2g(serial_backend* self, bool first, mpm_error* error) {
  grid_clear(&self->grid);
  for (int64_t row = 0; row < self->config.particles->count; row++) {
    MPM_TRY(poll_at(&self->step, row, error));
    if (!particle_to_grid(&self->step, row, first)) {
      return mpm_memory_failure(self->config.memory, error);
    }
  }
  if (self->step.work->clock.held &&
      !grid_add_mirror_blocks(&self->grid, &self->config.model->domain)) {
    return mpm_memory_failure(self->config.memory, error);
  }
  halo_set_blocks(self->config.halo, self->grid.keys.keys.data, self->grid.keys.count);
  return MPM_OK;
}

static mpm_status transfer(void* backend, mpm_transfer kind, mpm_error* error) {
  serial_backend* self = backend;
  serial_step* step = &self->step;
  step->hold = hold_step_for(&step->model->domain, &step->work->clock);
  step->contact =
      contact_step_for(&step->grid->colliders, &step->model->domain, &step->work->clock);
  step->wave_speed_squared = step->speed_squared = 0;
  for (int64_t row = 0; kind != MPM_P2G && row < step->particles->count; row++) {
    MPM_TRY(poll_at(step, row, error));
    if (kind == MPM_SUBSTEP) {
      substep(step, row);
    } else {
      grid_to_particle(step, row);
    }
  }
  return kind == MPM_P2G || kind == MPM_G2P2G ? p2g(self, kind == MPM_P2G, error) : MPM_OK;
}

static mpm_status update_grid(void* backend, mpm_error* error) {
  serial_backend* self = backend;
  const uint8_t* uncounted = halo_uncounted(self->config.halo);
  mpm_node_report report;
  mpm_node_report ignored;
  report_begin(&report);
  report_begin(&ignored);
  for (int64_t block = 0; self->step.work->clock.substep > 0 && block < self->grid.keys.count;
       block++) {
    update_mirrors(&self->step, block, uncounted && uncounted[block] ? &ignored : &report);
  }
  for (int64_t block = 0; block < self->grid.keys.count; block++) {
    MPM_TRY(poll_at(&self->step, block * BLOCK_NODES, error));
    update(&self->step, block, uncounted && uncounted[block] ? &ignored : &report);
  }
  self->top_speed = reports_add_up(&report, 1, self->step.work);
  return MPM_OK;
}

static mpm_status reduce(void* backend, mpm_step_maxima* maxima, mpm_error* error) {
  (void)error;
  const serial_backend* self = backend;
  *maxima = (mpm_step_maxima){fmax(self->top_speed, sqrt(self->step.speed_squared)),
                              self->step.wave_speed_squared, 0};
  return MPM_OK;
}

static mpm_status average_all(const serial_step* step, mpm_channel channel, bool scattering,
                              mpm_error* error) {
  for (int64_t row = 0; row < step->particles->count; row++) {
    MPM_TRY(poll_at(step, row, error));
    average(step, channel, row, scattering);
  }
  return MPM_OK;
}

static mpm_status scatter_average(void* backend, mpm_channel channel, mpm_error* error) {
  serial_backend* self = backend;
  for (int32_t n = 0; n < self->grid.keys.count; n++) {
    grid_block* block = grid_nth_block(&self->grid, n);
    memset(block->averages, 0, sizeof block->averages);
  }
  return average_all(&self->step, channel, true, error);
}

static mpm_status gather_average(void* backend, mpm_channel channel, mpm_error* error) {
  return average_all(&((serial_backend*)backend)->step, channel, false, error);
}

static mpm_status pack_split_nodes(serial_backend* self, mpm_halo_layer* layer, mpm_error* error) {
  const sparse_grid* grid = &self->grid;
  if (!mpm_buffer_reserve(grid->memory, &self->contact_slots,
                          (size_t)grid->keys.count * sizeof(int32_t))) {
    return mpm_memory_failure(grid->memory, error);
  }
  int32_t* slots = self->contact_slots.data;
  for (int32_t n = 0; n < grid->keys.count; n++) {
    slots[n] = grid_nth_block(grid, n)->contact;
  }
  contact_block* first = grid->contacts.data;
  *layer = (mpm_halo_layer){first->split_nodes, sizeof *first, SPLIT_NODE_NUMBERS, slots};
  return MPM_OK;
}

static mpm_halo_layer layer_of(void* in_first_block, size_t bytes) {
  return (mpm_halo_layer){in_first_block, sizeof(grid_block), bytes / sizeof(scalar), NULL};
}

static mpm_status pack(void* backend, mpm_channel channel, mpm_halo_layer* layer,
                       mpm_error* error) {
  serial_backend* self = backend;
  grid_block* first = grid_nth_block(&self->grid, 0);
  if (channel == MPM_SPLIT_NODES) {
    return self->grid.contact_count > 0 ? pack_split_nodes(self, layer, error) : MPM_OK;
  }
  if (channel == MPM_MOMENTUM) {
    *layer = layer_of(first->sums, sizeof first->sums);
  } else if (channel == MPM_VOLUME) {
    *layer = layer_of(first->volume_fraction, sizeof first->volume_fraction);
  } else {
    *layer = layer_of(first->averages, sizeof first->averages);
  }
  return MPM_OK;
}

static mpm_status pack_nodes(void* backend, mpm_halo_layer layers[MPM_NODE_LAYERS],
                             mpm_error* error) {
  serial_backend* self = backend;
  grid_block* first = grid_nth_block(&self->grid, 0);
  layers[MPM_NODES] = layer_of(first->nodes, sizeof first->nodes);
  /* The slots are those of the step's own packing. */
  contact_block* near = self->grid.contacts.data;
  if (self->grid.contact_count > 0) {
    layers[MPM_SPLIT_STATES] = (mpm_halo_layer){
        near->states, sizeof *near, sizeof near->states / sizeof(scalar), self->contact_slots.data};
    layers[MPM_SPLIT_CORNERS] =
        (mpm_halo_layer){near->corners, sizeof *near, sizeof near->corners / sizeof(scalar),
                         self->contact_slots.data};
  }
  (void)error;
  return MPM_OK;
}

static mpm_status find_stretch(void* backend, bool* stretched, mpm_error* error) {
  (void)error;
  const mpm_backend_config* config = &((serial_backend*)backend)->config;
  *stretched = false;
  for (int64_t row = 0; row < config->particles->count && !*stretched; row++) {
    *stretched =
        material_may_split(&config->model->materials[config->particles->sites[row].body]) &&
        excess_stretch((state_view){row_state(particles_row(config->particles, row)), 1}) > 0;
  }
  return MPM_OK;
}

static mpm_status copy_nodes(void* backend, const mpm_node_copy* copy, mpm_error* error) {
  (void)error;
  serial_backend* self = backend;
  grid_block* first = grid_nth_block(&self->grid, 0);
  void* numbers = copy->access >= MPM_READ_SUMS ? (void*)first->sums : (void*)first->nodes;
  node_copy_on_host(self->config.model, copy,
                    copy->access == MPM_READ_MASSES ? (void*)first->masses : numbers,
                    sizeof *first);
  for (int32_t n = 0; copy->access == MPM_WRITE_NODES && n < copy->count; n++) {
    grid_block* block = grid_nth_block(&self->grid, copy->blocks[n]);
    if (block->contact >= 0) {
      contact_follow_block(grid_contact(&self->grid, block), block->nodes[0]);
    }
  }
  return MPM_OK;
}

static mpm_status visit(void* backend, const mpm_particle_visitor* visitor, mpm_error* error) {
  (void)error;
  const mpm_particles* particles = ((serial_backend*)backend)->config.particles;
  for (int64_t row = 0; row < particles->count; row++) {
    particle* p = particles_row(particles, row);
    mpm_particle_view view = {particles->sites[row].body, {0}, (double)p->mass, row_state(p), 1};
    FOR_AXES(a) {
      view.place[a] = particles->sites[row].node[a] + (double)p->offset.at[a];
    }
    visitor->visit(visitor->context, &view);
  }
  return MPM_OK;
}

const mpm_backend_ops MPM_OF_VARIANT(mpm_serial) = {
    .estimate_bytes = estimate_bytes,
    .create = create,
    .destroy = destroy,
    .bin = bin,
    .set_time = set_time,
    .transfer = transfer,
    .update_grid = update_grid,
    .reduce = reduce,
    .scatter = scatter_average,
    .gather = gather_average,
    .pack = pack,
    .pack_nodes = pack_nodes,
    .find_stretch = find_stretch,
    .copy_nodes = copy_nodes,
    .visit = visit,
};
