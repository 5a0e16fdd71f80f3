/* What the core asks of a backend: to take the particles from one frame to the next.
 *
 * A backend may order and store them as it likes within a frame, but begins each frame from their
 * state in id order and ends by writing it. Nothing else carries over, which is why a frame does
 * not depend on how it was reached. */
#ifndef MPM_BACKENDS_BACKEND_H
#define MPM_BACKENDS_BACKEND_H

#include "kernels/clock.h"
#include "kernels/domain.h"
#include "materials/catalogue.h"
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
  int64_t particle_count;
  mpm_material materials[MPM_MAX_BODIES];
  struct {
    double particles, cells[3];
  } extents[MPM_MAX_BODIES]; /* at the start, for estimates of memory */
} mpm_model;

/* Row i of both is the particle whose id is i. They are one aligned buffer, sites first. */
typedef struct {
  mpm_site* sites;
  void* states; /* the variant's `particle` */
  size_t bytes;
} mpm_particles;

/* All that this points to outlives the backend. */
typedef struct {
  const mpm_model* model;
  mpm_particles particles;
  mpm_memory* memory;
  mpm_memory* device_memory;
  mpm_instruction_set instruction_set;
  int threads;
} mpm_backend_setup;

/* A frame under way. It begins when the clock has taken no step. */
typedef struct {
  mpm_clock clock;
  mpm_wall_load walls[MPM_WALLS];
  double grid_mass; /* in the last step */
} mpm_frame_work;

typedef struct {
  /* Host memory for the first frame, beyond the particles. */
  double (*estimate_bytes)(const mpm_backend_setup* setup);
  mpm_status (*create)(const mpm_backend_setup* setup, void** backend, mpm_error* error);
  void (*destroy)(void* backend);
  /* Steps until the clock stops, or `most_steps` times; where it pauses changes no bit. The
   * particles are undefined until the frame is done. After a failure the backend is destroyed. */
  mpm_status (*advance)(void* backend, mpm_frame_work* work, int64_t most_steps, mpm_error* error);

  /* Only for a backend that keeps its own copy of the particles, on a device; otherwise NULL. They
   * copy from the host's, copy to it, and make the history's sums without a copy. */
  mpm_status (*load)(void* backend, mpm_error* error);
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

static inline void mpm_wall_load_add(mpm_wall_load* sum, const mpm_wall_load* part) {
  for (int a = 0; a < 3; a++) {
    sum->impulse[a] += part->impulse[a];
    sum->moment[a] += part->moment[a];
  }
}

#endif
