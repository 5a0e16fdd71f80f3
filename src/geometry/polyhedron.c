#include "geometry/polyhedron.h"

#include "geometry/line.h"

#include <string.h>

/* A corner that is past a plane by only this part of its distance is on it. */
#define ON_PLANE 1e-5

static double excess(const double corner[3], const double site[3], double squared) {
  return dot3(corner, site) - squared / 2;
}

static void clip(mpm_face* face, int dimension, const double site[3]) {
  const double squared = dot3(site, site);
  const int count = face->count;
  double beyond[MPM_MAX_FACE_CORNERS];
  bool any = false;
  for (int c = 0; c < count; c++) {
    beyond[c] = excess(face->corners[c], site, squared);
    any |= beyond[c] > 0;
  }
  if (!any) {
    return;
  }
  double whole[MPM_MAX_FACE_CORNERS][3];
  memcpy(whole, face->corners, (size_t)count * sizeof *whole);
  face->count = 0;
  for (int c = 0; c < count; c++) {
    const int next = c + 1 < count ? c + 1 : 0;
    if (beyond[c] <= 0 && face->count < MPM_MAX_FACE_CORNERS) {
      copy3(whole[c], face->corners[face->count++]);
    }
    if ((beyond[c] > 0) != (beyond[next] > 0) && (dimension == 3 || next > 0) &&
        face->count < MPM_MAX_FACE_CORNERS) {
      between3(whole[c], whole[next], beyond[c] / (beyond[c] - beyond[next]),
               face->corners[face->count++]);
    }
  }
}

/* A square, or a segment, that reaches so far each way from the foot of the site. */
static void begin_face(mpm_face* face, int dimension, const double site[3], double reach) {
  static const double square[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
  const mpm_line normal = mpm_line_make(dimension, site, site);
  copy3(site, face->site);
  face->kind = MPM_CUBE_FACE;
  face->count = dimension == 3 ? 4 : 2;
  for (int c = 0; c < face->count; c++) {
    between3((double[]){0, 0, 0}, site, 0.5, face->corners[c]);
    for (int a = 0; a < dimension - 1; a++) {
      move3(face->corners[c], reach * square[c][a], normal.axes[a]);
    }
  }
}

void mpm_polyhedron_cube(mpm_polyhedron* cell, int dimension, double side) {
  cell->dimension = dimension;
  cell->count = 2 * dimension;
  cell->width = 2 * side;
  for (int f = 0; f < cell->count; f++) {
    double site[3] = {0, 0, 0};
    site[f / 2] = f % 2 ? side : -side;
    begin_face(&cell->faces[f], dimension, site, side / 2);
  }
}

static bool is_cut_by(const mpm_polyhedron* cell, const double site[3]) {
  const double squared = dot3(site, site);
  for (const mpm_face* face = cell->faces; face < cell->faces + cell->count; face++) {
    for (int c = 0; c < face->count; c++) {
      if (excess(face->corners[c], site, squared) > ON_PLANE * squared) {
        return true;
      }
    }
  }
  return false;
}

bool mpm_polyhedron_cut(mpm_polyhedron* cell, const double site[3], mpm_face_kind kind) {
  if (cell->count == MPM_MAX_FACES || !is_cut_by(cell, site)) {
    return false;
  }
  mpm_face* added = &cell->faces[cell->count];
  begin_face(added, cell->dimension, site, cell->width);
  added->kind = kind;
  for (mpm_face* face = cell->faces; face < added; face++) {
    clip(added, cell->dimension, face->site);
    clip(face, cell->dimension, site);
  }
  for (int f = cell->count++; f >= 0; f--) {
    if (cell->faces[f].count < cell->dimension && f < --cell->count) {
      cell->faces[f] = cell->faces[cell->count];
    }
  }
  return true;
}

double mpm_face_volume(const mpm_face* face, int dimension) {
  double area = 0;
  for (int c = dimension - 1; c < face->count; c++) {
    mpm_facet fan;
    copy3(face->corners[0], fan.at[0]);
    copy3(face->corners[dimension == 3 ? c - 1 : c], fan.at[1]);
    copy3(face->corners[c], fan.at[2]);
    area += facet_area(&fan, dimension);
  }
  return area * length3(face->site) / 2 / dimension;
}
