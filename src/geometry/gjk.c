#include "geometry/gjk.h"

#include "math/vector3.h"

#include <stdbool.h>

enum { MAX_ROUNDS = 24 };
/* Of the squared distance: a gain that is not worth another round. */
#define SMALL_GAIN 1e-7

typedef struct {
  double corners[4][3];
  int count;
} simplex;

static const double* furthest(mpm_point_set set, double sign, const double direction[3]) {
  int64_t best = 0;
  double most = -MPM_FAR;
  for (int64_t n = 0; n < set.count; n++) {
    const double along = sign * dot3(set.points[n], direction);
    best = along > most ? n : best;
    most = greater(along, most);
  }
  return set.points[best];
}

/* Projects the origin on to a face's plane, by Gram and Schmidt's method. False if that is outside
 * the face, or the face is degenerate. */
static bool project_origin(const simplex* face, double point[3]) {
  const int edges = face->count - 1;
  double axes[3][3];
  double overlaps[3][3];
  double weights[3];
  copy3(face->corners[0], point);
  for (int i = 0; i < edges; i++) {
    subtract3(face->corners[i + 1], face->corners[0], axes[i]);
    const double whole = dot3(axes[i], axes[i]);
    for (int j = 0; j < i; j++) {
      overlaps[i][j] = dot3(axes[i], axes[j]) / dot3(axes[j], axes[j]);
      move3(axes[i], -overlaps[i][j], axes[j]);
    }
    if (!(dot3(axes[i], axes[i]) > 1e-10 * whole)) {
      return false;
    }
    weights[i] = -dot3(point, axes[i]) / dot3(axes[i], axes[i]);
    move3(point, weights[i], axes[i]);
  }
  double sum = 0;
  bool inside = true;
  for (int i = edges - 1; i >= 0; i--) {
    for (int j = 0; j < i; j++) {
      weights[j] -= weights[i] * overlaps[i][j];
    }
    inside &= weights[i] >= 0;
    sum += weights[i];
  }
  return inside && sum <= 1;
}

/* Makes the simplex that face of it and a new corner which is nearest the origin. */
static void take_corner(simplex* whole, const double corner[3], double nearest[3]) {
  simplex best = {{{corner[0], corner[1], corner[2]}}, 1};
  copy3(corner, nearest);
  for (int members = 1; members < 1 << whole->count; members++) {
    simplex face = {{{corner[0], corner[1], corner[2]}}, 1};
    for (int n = 0; n < whole->count; n++) {
      if (members >> n & 1) {
        copy3(whole->corners[n], face.corners[face.count++]);
      }
    }
    double point[3];
    if (project_origin(&face, point) && dot3(point, point) < dot3(nearest, nearest)) {
      best = face;
      copy3(point, nearest);
    }
  }
  *whole = best;
}

void mpm_hull_separation(mpm_point_set first, mpm_point_set second, const double guess[3],
                         double separation[3]) {
  simplex face = {.count = 1};
  subtract3(furthest(second, -1, guess), furthest(first, 1, guess), separation);
  copy3(separation, face.corners[0]);
  for (int round = 0; round < MAX_ROUNDS && face.count < 4; round++) {
    double corner[3];
    subtract3(furthest(second, -1, separation), furthest(first, 1, separation), corner);
    if (dot3(corner, separation) >= (1 - SMALL_GAIN) * dot3(separation, separation)) {
      return;
    }
    take_corner(&face, corner, separation);
  }
}
