#include "contact/rigid_surface.h"

/* In spacings: how far a fitted sphere may stand out of the surface, which lets it pass over the
 * facets of a fine mesh; and how near the points are that show whether it is curved. */
#define FIT_TOLERANCE 0.01
#define NEIGHBOURHOOD 2.5
/* The cosine within which two normals are of one smooth surface. */
#define SMOOTH 0.8

void mpm_rigid_surfaces_free(mpm_rigid_surfaces* surfaces, mpm_memory* memory) {
  mpm_hash_table_free(&surfaces->cell_keys, memory);
  list_free(&surfaces->spheres, memory);
  list_free(&surfaces->cells, memory);
}

/* A body's coordinates may be as long as the grid's on either side of its centre. */
static int64_t body_cell_key(int32_t body, int x, int y, int z) {
  const int64_t row = (int64_t)4 * MPM_MAX_CELLS;
  return body + MPM_MAX_BODIES * (x + row * (y + row * z));
}

static mpm_sphere sphere_of(const mpm_model* model, const mpm_rigid_particle* particle) {
  mpm_sphere made = {.radius = lesser(particle->radius, particle->spacing / 2),
                     .spacing = particle->spacing,
                     .friction = model->materials[particle->body].friction,
                     .restitution = model->materials[particle->body].constants[RIGID_RESTITUTION]};
  copy3(particle->normal, made.normal);
  copy3(particle->place, made.centre);
  copy3(particle->place, made.core);
  move3(made.centre, particle->radius - made.radius, made.normal);
  move3(made.core, particle->radius - made.spacing / 2, made.normal);
  return made;
}

static bool file_sphere(mpm_rigid_surfaces* surfaces, mpm_memory* memory, int32_t body, int32_t n) {
  mpm_sphere* own = sphere_at(surfaces, n);
  const int32_t cell =
      hash_table_find_or_add(&surfaces->cell_keys, memory,
                             body_cell_key(body, (int)floor(own->core[0]), (int)floor(own->core[1]),
                                           (int)floor(own->core[2])));
  const bool first = cell == surfaces->cells.count;
  if (cell < 0 || (first && !LIST_ADD(int32_t, surfaces->cells, memory))) {
    return false;
  }
  own->next = first ? -1 : LIST_OF(int32_t, surfaces->cells)[cell];
  LIST_OF(int32_t, surfaces->cells)[cell] = n;
  return true;
}

bool mpm_rigid_surfaces_make(mpm_rigid_surfaces* surfaces, const mpm_contact_context* context,
                             const mpm_rigid_bodies* rigid) {
  const mpm_model* model = context->model;
  const mpm_rigid_particle* particles = LIST_OF(mpm_rigid_particle, rigid->particles);
  surfaces->spacing = 0;
  mpm_hash_table_clear(&surfaces->cell_keys);
  surfaces->cells.count = 0;
  bool has_surface[MPM_MAX_BODIES] = {0};
  for (int64_t i = 0; i < rigid->particles.count; i++) {
    surfaces->spacing = greater(surfaces->spacing, particles[i].spacing);
    has_surface[particles[i].body] |= dot3(particles[i].normal, particles[i].normal) > 0;
  }
  /* A counting sort by body: the first round counts, and the second places from the back. */
  int32_t* ends = memset(surfaces->first_spheres, 0, sizeof surfaces->first_spheres);
  for (int round = 0; round < 2; round++) {
    for (const mpm_rigid_particle* p = particles; p < particles + rigid->particles.count; p++) {
      const int32_t body = rigid->numbers[model->materials[p->body].velocity_field];
      if (has_surface[p->body] && dot3(p->normal, p->normal) == 0) {
        continue;
      }
      if (round == 0) {
        ends[body]++;
        continue;
      }
      *sphere_at(surfaces, --ends[body]) = sphere_of(model, p);
      if (!file_sphere(surfaces, context->memory, body, ends[body])) {
        return false;
      }
    }
    for (int body = 0; round == 0 && body < MPM_MAX_BODIES; body++) {
      ends[body + 1] += ends[body];
    }
    if (!list_resize(&surfaces->spheres, context->memory, ends[MPM_MAX_BODIES],
                     sizeof(mpm_sphere))) {
      return false;
    }
  }
  return true;
}

const mpm_sphere* mpm_nearest_sphere(const mpm_rigid_surfaces* surfaces,
                                     const mpm_rigid_bodies* rigid, int32_t body,
                                     const double point[3], double reach) {
  const mpm_rigid_body* other = rigid_body(rigid, body);
  int low[3] = {0, 0, 0};
  int high[3] = {0, 0, 0};
  for (int a = 0; a < 3; a++) {
    const double from = greater(point[a] - reach, other->low[a]);
    const double to = lesser(point[a] + reach, other->high[a]);
    if (!(from <= to)) {
      return NULL;
    }
    low[a] = (int)floor(from);
    high[a] = (int)floor(to);
  }
  const mpm_sphere* spheres = sphere_at(surfaces, 0);
  const mpm_sphere* nearest = NULL;
  double least = reach * reach;
  for (int z = low[2]; z <= high[2]; z++) {
    for (int y = low[1]; y <= high[1]; y++) {
      for (int x = low[0]; x <= high[0]; x++) {
        const int32_t cell = hash_table_find(&surfaces->cell_keys, body_cell_key(body, x, y, z));
        for (int32_t n = cell < 0 ? -1 : LIST_OF(int32_t, surfaces->cells)[cell]; n >= 0;
             n = spheres[n].next) {
          const double squared = squared_distance3(spheres[n].core, point);
          nearest = squared < least ? &spheres[n] : nearest;
          least = lesser(squared, least);
        }
      }
    }
  }
  return nearest;
}

static void touching_point(const mpm_sphere* sphere, double point[3]) {
  copy3(sphere->centre, point);
  move3(point, sphere->radius, sphere->normal);
}

/* The shrinking ball of Ma, Bae and Choi 2012. It counts only if the surface nearby curves about as
 * much as it does. */
static double fit_radius(const mpm_rigid_surfaces* surfaces, int32_t body, const mpm_sphere* own) {
  const double tolerance = FIT_TOLERANCE * own->spacing;
  double point[3];
  touching_point(own, point);
  double largest = MPM_FAR;
  double nearby = MPM_FAR;
  for (int32_t n = surfaces->first_spheres[body]; n < surfaces->first_spheres[body + 1]; n++) {
    const mpm_sphere* other = sphere_at(surfaces, n);
    double apart[3];
    touching_point(other, apart);
    subtract3(point, apart, apart);
    const double depth = dot3(apart, own->normal) - tolerance;
    const double radius = depth > 0 ? dot3(apart, apart) / (2 * depth) : MPM_FAR;
    largest = lesser(radius, largest);
    if (length3(apart) < NEIGHBOURHOOD * own->spacing &&
        dot3(own->normal, other->normal) > SMOOTH) {
      nearby = lesser(radius, nearby);
    }
  }
  return nearby < 2 * largest && largest > own->radius ? largest : -1;
}

bool mpm_fit_sphere(mpm_rigid_surfaces* surfaces, int32_t body, int32_t n, double centre[3],
                    double* radius) {
  mpm_sphere* own = sphere_at(surfaces, n);
  if (own->fitted_radius == 0) {
    own->fitted_radius = fit_radius(surfaces, body, own);
  }
  if (own->fitted_radius > 0) {
    *radius = own->fitted_radius;
    touching_point(own, centre);
    move3(centre, -*radius, own->normal);
  }
  return own->fitted_radius > 0;
}
