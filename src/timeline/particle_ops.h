/* What the core does to the particles in id order: makes them, sums them and reads them out.
 * particle_ops.c is built for each dimension and precision. */
#ifndef MPM_TIMELINE_PARTICLE_OPS_H
#define MPM_TIMELINE_PARTICLE_OPS_H

#include "physics/contact/pose.h"
#include "setup/plan.h"

enum { MPM_FIELD_COUNT = MPM_FIELD_PORE_PRESSURE + 1 };

/* Where to put each field, or NULL if it is not wanted. */
typedef struct {
  double* of[MPM_FIELD_COUNT];
} mpm_field_values;

/* What is read out of a particle's seed. */
typedef struct {
  double place[3];
  int64_t point_index;
} mpm_origin;

/* The seed must be held. */
static inline mpm_origin origin_of(const mpm_setup* setup, int32_t body, int64_t seed) {
  const mpm_setup_body* own = &setup->bodies[body];
  const int32_t* indices = own->indices.data;
  mpm_origin origin = {.point_index = indices ? indices[seed - own->first_held] : -1};
  mpm_setup_seed_place(setup, body, seed, origin.place);
  return origin;
}

typedef struct {
  const mpm_setup* setup;
  const mpm_plan* plan;
  mpm_particles particles;
  const mpm_origin* origins; /* by row, while they are read; or NULL if all seeds are held */
} mpm_population;

typedef struct {
  /* Makes a row the particle that a body's seed is, `age` after it left its emitter. */
  void (*make)(const mpm_population* all, int64_t row, int32_t body, mpm_tag tag, double age);
  /* Closes up the rows of those that have passed an open wall, and returns how many are left. */
  int64_t (*remove_gone)(const mpm_population* all);
  /* Whether a row is one of those. If so, adds what it took with it to the sums, and sets when. */
  bool (*read_outflow)(const mpm_population* all, int64_t row, mpm_sums* sums, double* time);
  /* These do rows `begin` to `end` - 1. */
  void (*add_to_sums)(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* by_body);
  void (*read)(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
               double* values);
  void (*read_many)(const mpm_population* all, int64_t begin, int64_t end, mpm_field_values values);

  /* Sets a row's place, and returns its volume at rest, both in cells. */
  double (*locate)(const mpm_population* all, int64_t row, double place[3]);
  double (*liquid_volume_ratio)(const mpm_population* all, int64_t row);
  /* Returns the energy that it gains. */
  double (*compress_liquid)(const mpm_population* all, int64_t row, double factor);
} mpm_particle_ops;

MPM_DECLARE_VARIANTS(mpm_particle_ops, mpm_particles);

/* The part of the sums and the reading that asks the materials. It is built by material_outputs.c.
 */
typedef struct {
  void (*read)(const mpm_population* all, int64_t begin, int64_t end, mpm_field_values values);
  /* Of strain, in a unit of mass. */
  void (*energies)(const mpm_population* all, int64_t begin, int64_t end, double* values);
} mpm_measure_ops;

MPM_DECLARE_VARIANTS(mpm_measure_ops, mpm_measures);

static inline mpm_tag population_tag(const mpm_population* all, int64_t row) {
  const int64_t first = all->setup->bodies[all->particles.sites[row].body].first_id;
  return all->particles.tags ? all->particles.tags[row]
                             : (mpm_tag){.id = (int32_t)row, .seed = (int32_t)(row - first)};
}

static inline int64_t population_id(const mpm_population* all, int64_t row) {
  const mpm_tag tag = population_tag(all, row);
  return tag.id + tag.piece * all->plan->id_stride;
}

static inline const mpm_particle_ops* mpm_particle_ops_for(const mpm_model* model) {
  static const mpm_particle_ops* const variants[2][2] = MPM_VARIANT_TABLE(mpm_particles);
  return variants[model->domain.dimension - 2][model->precision];
}

#endif
