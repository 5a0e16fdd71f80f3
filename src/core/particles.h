/* What the core does to the particles in id order: makes them, sums them and reads them out.
 * particles.c is built for each dimension and precision. */
#ifndef MPM_CORE_PARTICLES_H
#define MPM_CORE_PARTICLES_H

#include "core/plan.h"

enum { MPM_MOST_COMPONENTS = 6 };

typedef struct {
  const mpm_scene* scene;
  double unit_mass;
  mpm_particles particles;
} mpm_population;

/* Each does ids `begin` to `end` - 1. */
typedef struct {
  size_t state_bytes;
  void (*seed)(const mpm_population* all, int64_t begin, int64_t end);
  void (*add_to_sums)(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* sums);
  void (*read)(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
               double* values);
} mpm_particle_ops;

MPM_DECLARE_VARIANTS(mpm_particle_ops, mpm_particles);

static inline const mpm_particle_ops* mpm_particle_ops_for(const mpm_model* model) {
  static const mpm_particle_ops* const variants[2][2] = MPM_VARIANT_TABLE(mpm_particles);
  return variants[model->domain.dimension - 2][model->precision];
}

#endif
