#include "contact/separating_plane.h"

#include "geometry/gjk.h"

/* In cells: a separation that is too short to have a direction. */
#define MIN_SEPARATION 0.02
/* A face's normal is taken if it is within this cosine of the widest gap's, and its gap is less by
 * no more than this part of a spacing. Two staggered rows of particles differ so. */
#define FACE_AGREEMENT 0.8
#define FACE_PREFERENCE 0.25

static const mpm_contact_sample* sample_in(const mpm_sample_set* set, int32_t n) {
  return &set->all[set->numbers[n]];
}

double mpm_reach_along(const mpm_sample_set* set, const int32_t origin[3],
                       const double direction[3]) {
  double reach = -MPM_FAR;
  for (int32_t n = 0; n < set->count; n++) {
    const mpm_contact_sample* sample = sample_in(set, n);
    reach = greater(sample_along(sample, origin, direction) + sample->radius, reach);
  }
  return reach;
}

static double gap_along(const mpm_sample_set sets[2], const double normal[3]) {
  const int32_t* origin = sample_in(sets, 0)->node;
  return -mpm_reach_along(&sets[0], origin, normal) -
         mpm_reach_along(&sets[1], origin, (const double[]){-normal[0], -normal[1], -normal[2]});
}

/* A core is half a spacing under the surface. So the cores of faces that touch are still apart, and
 * lie in planes even where the lattice is stepped. */
static mpm_point_set cores_of(const mpm_sample_set* set, const int32_t origin[3]) {
  for (int32_t n = 0; n < set->count; n++) {
    const mpm_contact_sample* sample = sample_in(set, n);
    for (int a = 0; a < 3; a++) {
      set->cores[n][a] = sample->node[a] - origin[a] + sample->position[a] +
                         (sample->radius - sample->spacing / 2) * sample->normal[a];
    }
  }
  return (mpm_point_set){(const double(*)[3])set->cores, set->count};
}

/* That of a side's surface normals which is nearest a direction. Returns their cosine. */
static double nearest_face(const mpm_sample_set* set, double sign, const double direction[3],
                           double face[3]) {
  double most = 0;
  for (int32_t n = 0; n < set->count; n++) {
    const double* own = sample_in(set, n)->normal;
    const double normal[3] = {sign * own[0], sign * own[1], sign * own[2]};
    if (dot3(normal, direction) > most) {
      most = dot3(normal, direction);
      copy3(normal, face);
    }
  }
  return most;
}

/* Pieces that have split differ, and their order must not matter. */
static double widest_spacing(const mpm_sample_set* set) {
  double spacing = 0;
  for (int32_t n = 0; n < set->count; n++) {
    spacing = greater(sample_in(set, n)->spacing, spacing);
  }
  return spacing;
}

double mpm_separating_plane(const mpm_sample_set sets[2], double normal[3]) {
  const mpm_contact_sample* any = sample_in(sets, 0);
  double widest[3];
  mpm_hull_separation(cores_of(&sets[0], any->node), cores_of(&sets[1], any->node), normal, widest);
  if (length3(widest) < MIN_SEPARATION) {
    return 0;
  }
  normalize3(widest);
  copy3(widest, normal);
  double gap = gap_along(sets, widest);
  double to_beat = gap - FACE_PREFERENCE * widest_spacing(sets);
  for (int side = 0; side < 2; side++) {
    double face[3] = {0, 0, 0};
    const double own = nearest_face(&sets[side], side ? -1 : 1, widest, face) > FACE_AGREEMENT
                           ? gap_along(sets, face)
                           : -MPM_FAR;
    if (own > to_beat) {
      gap = to_beat = own;
      copy3(face, normal);
    }
  }
  return gap;
}

static void from_surface(const mpm_contact_sample* solid, const mpm_contact_sample* particle,
                         double apart[3]) {
  for (int a = 0; a < 3; a++) {
    apart[a] = particle->node[a] - solid->node[a] + particle->position[a] - solid->position[a] -
               solid->radius * solid->normal[a];
  }
}

static bool is_on_surface(const mpm_contact_sample* sample) {
  return dot3(sample->normal, sample->normal) > 0;
}

/* At an edge the nearest point may be of the wrong face, so this takes the highest of those that
 * are about as near. */
bool mpm_height_above(const mpm_sample_set* solid, const mpm_contact_sample* particle,
                      double* height, double normal[3]) {
  double nearest = MPM_FAR;
  double apart[3];
  for (int32_t n = 0; n < solid->count; n++) {
    if (is_on_surface(sample_in(solid, n))) {
      from_surface(sample_in(solid, n), particle, apart);
      nearest = lesser(dot3(apart, apart), nearest);
    }
  }
  const double reach = sqrt(nearest) + widest_spacing(solid);
  double highest = -MPM_FAR;
  for (int32_t n = 0; nearest < MPM_FAR && n < solid->count; n++) {
    const mpm_contact_sample* own = sample_in(solid, n);
    const double* face = own->normal;
    if (is_on_surface(own)) {
      from_surface(own, particle, apart);
      if (dot3(apart, apart) < reach * reach && dot3(apart, face) > highest) {
        *height = highest = dot3(apart, face);
        copy3(face, normal);
      }
    }
  }
  return nearest < MPM_FAR;
}
