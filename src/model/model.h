/* A scene as the solver sees it. It does not change through a run. */
#ifndef MPM_MODEL_MODEL_H
#define MPM_MODEL_MODEL_H

#include "model/collider.h"
#include "model/domain.h"
#include "model/materials.h"
#include "support/list.h"

#include <math.h>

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

/* The Absorbing walls: see solver/absorbing.h. */
typedef struct {
  /* A bit for each wall. The domain has the second kind as Separate, for the shared field. */
  uint32_t walls, sponges;
  double sponge_rates[3];     /* the most, along each axis */
  double settling_times[3];   /* likewise: of a dashpot's spring */
  int32_t base;               /* the wall that `motion` comes in by */
  const mpm_collider* motion; /* the outcrop's, or NULL */
  const mpm_list* side_seeds; /* for the free field: see model/dashpot.h */
} mpm_absorbers;

typedef struct {
  mpm_domain domain;
  mpm_precision precision;
  mpm_method method;
  int32_t body_count;
  int32_t collider_count;
  int32_t grip_count;
  int32_t state_numbers; /* the most that any body has */
  int32_t traits;        /* of all the materials together */
  /* A material uses the volume fraction, and densities differ, so a node's mass does not give it.
   */
  bool mixed;

  bool adaptive;    /* particles may split */
  bool rows_change; /* particles come, go or change rank, so a row's number is not its id */
  mpm_body_material materials[MPM_MAX_BODIES];
  mpm_collider colliders[MPM_MAX_COLLIDERS];
  const struct mpm_regions* regions; /* the grips and loads, or NULL */
  mpm_absorbers absorbers;

  /* For estimates of memory, which are of one rank's share. */
  int64_t expected_count;
  struct {
    double particles, cells[3];
  } extents[MPM_MAX_BODIES];
} mpm_model;

/* Once it has its materials. */
static inline void model_gather_traits(mpm_model* model) {
  model->traits = 0;
  model->mixed = false;
  for (int32_t n = 0; n < model->body_count; n++) {
    model->traits |= model->materials[n].traits;
    model->mixed |= model->materials[n].volume_per_mass != model->materials[0].volume_per_mass;
  }
  model->mixed &= (model->traits & (MPM_USES_VOLUME_FRACTION | MPM_SURFACE)) != 0;
}

static inline size_t model_scalar_bytes(const mpm_model* model) {
  return model->precision == MPM_SINGLE ? sizeof(float) : sizeof(double);
}

/* Of the variant's `particle`, and the state that follows it. */
static inline size_t model_row_bytes(const mpm_model* model) {
  const size_t dimension = (size_t)model->domain.dimension;
  return (dimension * (dimension + 2) + 1 + (size_t)model->state_numbers) *
         model_scalar_bytes(model);
}

static inline size_t model_state_bytes(const mpm_model* model, int64_t count) {
  return (size_t)count * (sizeof(mpm_site) + model_row_bytes(model));
}

/* What a binned particle keeps besides its place, mass and row: its state, then that of CPIC and
 * the arms of any springs on colliders, and then in a hold its remainder. */
static inline int32_t model_remainder_at(const mpm_model* model) {
  const int32_t arms =
      model->domain.springs ? model->domain.dimension * model->domain.dimension : 0;
  return model->state_numbers + (model->collider_count > 0 ? CPIC_NUMBERS + arms : 0);
}

static inline int32_t model_kept_numbers(const mpm_model* model) {
  return model_remainder_at(model) + (model->method == MPM_ACCURATE ? model->domain.dimension : 0);
}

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

/* How many particles of a fluid in 2D take as long to step as so many of its own. */
static inline int64_t model_workload(const mpm_model* model, int64_t particles) {
  return particles * (model->domain.dimension - 1 + (model->traits & MPM_SPRINGS ? 2 : 0));
}

#endif
