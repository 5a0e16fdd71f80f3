/* A checked scene. Whatever it holds is in range, and every z of a 2D scene is zero. */
#ifndef MPM_CORE_SCENE_H
#define MPM_CORE_SCENE_H

#include "kernels/domain.h"
#include "materials/catalogue.h"
#include "parampm.h"

/* How far a body may poke through a wall, in cells, as rounding makes one that is flush do. */
#define MPM_WALL_TOLERANCE 1e-6

/* Has no padding and no pointer, so that its bytes can be hashed. */
typedef struct {
  mpm_material material;
  int64_t first_id, count;
  uint64_t random_seed;
  double origin[3], size[3]; /* the box to fill, or the one around `positions` */
  double velocity[3];
  double top_speed;
  double particle_mass;
} mpm_body;

typedef struct {
  double* positions; /* either may be NULL */
  double* velocities;
} mpm_body_points;

struct mpm_scene {
  mpm_domain domain;
  uint64_t hash; /* of all the content */
  int64_t particle_count;
  int32_t body_count;
  mpm_body bodies[MPM_MAX_BODIES];
  mpm_body_points points[MPM_MAX_BODIES];
};

static inline double domain_upper(const mpm_domain* domain, int axis) {
  return domain->lower[axis] + domain->cells[axis] * domain->cell_size;
}

mpm_status mpm_scene_copy(const mpm_scene* scene, mpm_scene** copy, mpm_error* error);
/* Takes the points, which were allocated with malloc. */
void mpm_scene_append(mpm_scene* scene, const mpm_body* body, mpm_body_points points);
/* A copy of `count` points with z zeroed in 2D, or NULL if `points` is. */
mpm_status mpm_points_copy(const double* points, int64_t count, int dimension, double** copy,
                           mpm_error* error);

/* Checks that a box lies between the walls, naming its two settings. */
mpm_status mpm_check_box(const mpm_domain* domain, const char* origin_name, const double* origin,
                         const char* size_name, const double* size, mpm_error* error);

/* The body that an id belongs to. */
int32_t mpm_scene_body_of(const mpm_scene* scene, int64_t id);
/* A particle at time 0: its place in cells from the lower corner, and its velocity. It depends on
 * nothing but the body and the id. */
void mpm_scene_seed(const mpm_scene* scene, int32_t body, int64_t id, double place[3],
                    double velocity[3]);

#endif
