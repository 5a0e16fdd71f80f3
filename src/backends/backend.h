/* What the core asks of a backend: to take the particles through a leg, which is a frame or a part
 * of one.
 *
 * A backend may order and store them as it likes within a leg, but begins each from their state in
 * id order and ends by writing it. Nothing else carries over, which is why a frame does not depend
 * on how it was reached. */
#ifndef MPM_BACKENDS_BACKEND_H
#define MPM_BACKENDS_BACKEND_H

#include "model/collider.h"
#include "physics/clock.h"
#include "model/domain.h"
#include "model/materials.h"
#include "parampm.h"
#include "support/memory.h"

/* Declares `name` for every dimension and precision, and lists them as [dimension - 2][precision].
 */
#define MPM_DECLARE_VARIANTS(type, name)                                                           \
  extern const type name##_2d_single, name##_2d_double, name##_3d_single, name##_3d_double
#define MPM_VARIANT_TABLE(name)                                                                    \
  {                                                                                                \
    {&name##_2d_single, &name##_2d_double}, {                                                      \
      &name##_3d_single, &name##_3d_double                                                         \
    }                                                                                              \
  }

/* A scene as backends see it. It does not change while a backend exists. */
typedef struct {
  mpm_domain domain;
  mpm_precision precision;
  int32_t body_count;
  int32_t collider_count;
  int32_t state_numbers; /* the most that a body's material has */
  /* A material heeds the fill, and densities differ, so a node's mass does not tell its fill. */
  bool mixed;
  bool smoothed; /* some material is */
  mpm_substance substances[MPM_MAX_BODIES];
  mpm_collider colliders[MPM_MAX_COLLIDERS];

  /* For estimates of memory, which are of one rank's share. */
  int64_t expected_count;
  struct {
    double particles, cells[3];
  } extents[MPM_MAX_BODIES];
} mpm_model;

/* Of the variant's `particle`, and the state that follows it. */
static inline size_t model_row_bytes(const mpm_model* model) {
  const size_t dimension = (size_t)model->domain.dimension;
  return (dimension * (dimension + 2) + 1 + (size_t)model->state_numbers) *
         (model->precision == MPM_SINGLE ? sizeof(float) : sizeof(double));
}

static inline size_t model_state_bytes(const mpm_model* model, int64_t count) {
  return (size_t)count * (sizeof(mpm_site) + model_row_bytes(model));
}

/* What a binned particle keeps besides its place, mass and row: its state, and any marks. */
static inline int32_t model_kept_numbers(const mpm_model* model) {
  return model->state_numbers + (model->collider_count > 0 ? MARK_NUMBERS : 0);
}

/* The particles in id order. They are one aligned buffer: `capacity` sites, then as many rows. */
typedef struct {
  mpm_site* sites;
  char* rows;
  size_t row_bytes;
  int64_t capacity;
  int64_t count; /* the one thing that may change while a backend exists, between legs */
} mpm_particles;

static inline void* particles_row(const mpm_particles* particles, int64_t row) {
  return particles->rows + (size_t)row * particles->row_bytes;
}

typedef struct mpm_halo mpm_halo;

/* All that this points to outlives the backend. */
typedef struct {
  const mpm_model* model;
  const mpm_particles* particles;
  mpm_memory* memory;
  mpm_memory* device_memory;
  mpm_halo* halo; /* NULL unless ranks share the simulation */
  mpm_instruction_set instruction_set;
  int threads;
} mpm_backend_setup;

/* A leg under way. It begins when the clock has taken no step. */
typedef struct {
  mpm_clock clock;
  mpm_load loads[MPM_MOST_SURFACES]; /* the walls, then the colliders */
  double grid_mass;                  /* in the last step */
  /* Lets the caller report progress, or stop the leg with a failure. May be NULL. */
  mpm_status (*poll)(void* context, mpm_error* error);
  void* poll_context;
} mpm_leg_work;

/* A backend on the host calls it on the caller's thread: every step, and within a long one. */
static inline mpm_status leg_poll(const mpm_leg_work* work, mpm_error* error) {
  return work->poll ? work->poll(work->poll_context, error) : MPM_OK;
}

typedef struct {
  /* Host memory beyond the particles, of which the setup need have none. */
  double (*estimate_bytes)(const mpm_backend_setup* setup);
  mpm_status (*create)(const mpm_backend_setup* setup, void** backend, mpm_error* error);
  void (*destroy)(void* backend);
  /* Steps until the clock stops, or `most_steps` times; where it pauses changes no bit. The
   * particles are undefined until the leg is done. After a failure the backend is destroyed. */
  mpm_status (*advance)(void* backend, mpm_leg_work* work, int64_t most_steps, mpm_error* error);

  /* Only for a backend that keeps its own copy of the particles, on a device; otherwise NULL. They
   * copy the host's from a row on, copy to the host, and make the history's sums without a copy. */
  mpm_status (*load)(void* backend, int64_t first_row, mpm_error* error);
  mpm_status (*store)(void* backend, mpm_error* error);
  mpm_status (*sum)(void* backend, mpm_sums* sums, mpm_error* error);
} mpm_backend_ops;

/* About how many blocks of `side` cells the bodies touch at the start, if each particle reaches
 * `reach` blocks along an axis. */
static inline double mpm_model_blocks(const mpm_model* model, int side, int reach) {
  double blocks = 0;
  for (int body = 0; body < model->body_count; body++) {
    double covered = 1;
    for (int a = 0; a < model->domain.dimension; a++) {
      covered *= ceil(model->extents[body].cells[a] / side) + reach;
    }
    blocks += fmin(covered, model->extents[body].particles * pow(reach, model->domain.dimension));
  }
  return blocks;
}

static inline mpm_sums mpm_sums_total(const mpm_sums* parts, int count) {
  mpm_sums total = {{0}};
  for (int part = 0; part < count; part++) {
    for (int i = 0; i < MPM_SUMS; i++) {
      total.at[i] += parts[part].at[i];
    }
  }
  return total;
}

#endif
