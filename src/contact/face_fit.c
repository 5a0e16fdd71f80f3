#include "contact/face_fit.h"

#include "contact/inverse.h"
#include "math/vector3.h"

/* Of a neighbour's weight, that of the particle's own F. A flat face has no neighbour along its
 * normal, so there that alone counts. */
#define OWN_WEIGHT 0.01

/* A seed's particles together, as it may have split. */
typedef struct {
  const mpm_member* member;
  double mass, place[3];
} face_seed;

static int64_t key_beside(int dimension, const mpm_member* member, const int step[3]) {
  uint64_t key = 0;
  for (int a = 0; a < dimension && a < 3; a++) {
    key = (key << 54 / dimension) + (uint64_t)(member->index[a] + step[a] + 1);
  }
  return (int64_t)(key * MPM_MAX_BODIES + (uint64_t)member_body(member));
}

static const face_seed* seed_beside(const mpm_face_fit* fit, int dimension,
                                    const mpm_member* member, const int step[3]) {
  const int32_t n = hash_table_find(&fit->keys, key_beside(dimension, member, step));
  return n < 0 ? NULL : LIST_OF(face_seed, fit->seeds) + n;
}

static bool add_sample(mpm_face_fit* fit, const mpm_model* model, const mpm_region_sample* sample,
                       mpm_memory* memory) {
  const mpm_member* member = sample_member(model, sample);
  const int32_t n = hash_table_find_or_add(
      &fit->keys, memory, key_beside(model->domain.dimension, member, (const int[]){0, 0, 0}));
  if (n < 0 || (n == fit->seeds.count && !LIST_ADD(face_seed, fit->seeds, memory))) {
    return false;
  }
  face_seed* seed = LIST_OF(face_seed, fit->seeds) + n;
  seed->member = member;
  seed->mass += sample->mass;
  between3(seed->place, sample->place, sample->mass / seed->mass, seed->place);
  return true;
}

/* By least squares, over the seeds that were beside it. One that is twice as far as F would have it
 * has parted from it. */
static void fit_sample(const mpm_face_fit* fit, const mpm_model* model, mpm_region_sample* sample) {
  const int dimension = model->domain.dimension;
  const mpm_member* member = sample_member(model, sample);
  const face_seed* own = seed_beside(fit, dimension, member, (const int[]){0, 0, 0});
  const double spacing = model->regions->spacings[member_body(member)];
  double spread[3][3] = {{0}};
  double misses[3][3] = {{0}}; /* by the axis at rest */
  for (int n = 0; own && n < (dimension == 2 ? 9 : 27); n++) {
    const int step[3] = {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
    const face_seed* other = seed_beside(fit, dimension, member, step);
    if (!other) {
      continue;
    }
    double was[3];
    double foreseen[3] = {0, 0, 0};
    double miss[3];
    subtract3(other->member->place, member->place, was);
    for (int a = 0; a < 3; a++) {
      move3(foreseen, was[a], sample->axes[a]);
    }
    subtract3(other->place, own->place, miss);
    subtract3(miss, foreseen, miss);
    for (int a = 0; a < 3 && dot3(miss, miss) < dot3(foreseen, foreseen); a++) {
      move3(spread[a], was[a], was);
      move3(misses[a], was[a], miss);
    }
  }
  for (int a = 0; a < 3; a++) {
    spread[a][a] += OWN_WEIGHT * spacing * spacing;
  }
  invert_positive((double*)spread, 3);
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++) {
      move3(sample->axes[a], spread[a][b], misses[b]);
    }
  }
}

bool mpm_fit_faces(mpm_face_fit* fit, const mpm_model* model, const mpm_list* samples,
                   mpm_memory* memory) {
  mpm_region_sample* all = LIST_OF(mpm_region_sample, *samples);
  mpm_hash_table_clear(&fit->keys);
  fit->seeds.count = 0;
  for (int64_t i = 0; i < samples->count; i++) {
    if (member_has_face(sample_member(model, &all[i])) &&
        !add_sample(fit, model, &all[i], memory)) {
      return false;
    }
  }
  for (int64_t i = 0; i < samples->count; i++) {
    if (member_has_face(sample_member(model, &all[i]))) {
      fit_sample(fit, model, &all[i]);
    }
  }
  return true;
}
