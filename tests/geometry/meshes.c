#include "geometry/meshes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TURN = 6.283185307179586;

static int corners_of(mpm_mesh mesh) {
  return mesh.triangle_count > 0 ? 3 : 2;
}

static int64_t facets_of(mpm_mesh mesh) {
  return mesh.triangle_count + mesh.segment_count;
}

static double* corner_of(mpm_mesh mesh, int64_t facet, int corner) {
  return (double*)mesh.points + 3 * (facet * corners_of(mesh) + corner);
}

static mpm_mesh new_mesh(int64_t facets, int corners) {
  const int64_t count = facets * corners;
  double* points = calloc((size_t)count + 1, 3 * sizeof *points);
  int64_t* indices = calloc((size_t)count + 1, sizeof *indices);
  if (!points || !indices) {
    exit(EXIT_FAILURE);
  }
  for (int64_t n = 0; n < count; n++) {
    indices[n] = n;
  }
  return corners == 3 ? (mpm_mesh){points, count, indices, facets, NULL, 0}
                      : (mpm_mesh){points, count, NULL, 0, indices, facets};
}

void free_mesh(mpm_mesh mesh) {
  free((void*)mesh.points);
  free((void*)mesh.triangles);
  free((void*)mesh.segments);
}

double next_random(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
  return (double)(*state >> 11) * 0x1p-52 - 1;
}

/* The six corners of a square's two triangles. */
static const int SQUARE[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

mpm_mesh box_mesh(double x, double y, double z) {
  const double size[3] = {x, y, z};
  const mpm_mesh mesh = new_mesh(12, 3);
  for (int n = 0; n < 36; n++) {
    const int axis = (n / 12 + 2) % 3;
    const int side = n / 6 % 2;
    double* point = corner_of(mesh, 0, n);
    point[axis] = side * size[axis];
    point[(axis + 1) % 3] = SQUARE[n % 6][!side] * size[(axis + 1) % 3];
    point[(axis + 2) % 3] = SQUARE[n % 6][side] * size[(axis + 2) % 3];
  }
  return mesh;
}

mpm_mesh turned_mesh(const double* outline, int count, int sectors) {
  const mpm_mesh mesh = new_mesh((int64_t)2 * (count - 1) * sectors, 3);
  for (int n = 0; n < mesh.point_count; n++) {
    const int64_t ring = n / 6 / sectors + SQUARE[n % 6][0];
    const int sector = n / 6 % sectors + SQUARE[n % 6][1];
    double* point = corner_of(mesh, 0, n);
    point[0] = outline[2 * ring] * cos(TURN * sector / sectors);
    point[1] = outline[2 * ring + 1];
    point[2] = outline[2 * ring] * sin(TURN * sector / sectors);
  }
  return mesh;
}

mpm_mesh sphere_mesh(double radius, int64_t triangles) {
  const int rings = 2 * (int)lround(sqrt((double)triangles) / 4);
  double(*outline)[2] = calloc((size_t)rings + 1, sizeof *outline);
  if (!outline) {
    exit(EXIT_FAILURE);
  }
  for (int ring = 0; ring <= rings; ring++) {
    outline[ring][0] = radius * sin(TURN / 2 * ring / rings);
    outline[ring][1] = -radius * cos(TURN / 2 * ring / rings);
  }
  const mpm_mesh mesh = turned_mesh((const double*)outline, rings + 1, 2 * rings);
  free(outline);
  return mesh;
}

mpm_mesh sheet_mesh(double x, double y, int squares) {
  const mpm_mesh mesh = new_mesh((int64_t)2 * squares * squares, 3);
  for (int n = 0; n < mesh.point_count; n++) {
    const int column = n / 6 % squares + SQUARE[n % 6][0];
    const int row = n / 6 / squares + SQUARE[n % 6][1];
    corner_of(mesh, 0, n)[0] = x * column / squares;
    corner_of(mesh, 0, n)[1] = y * row / squares;
  }
  return mesh;
}

mpm_mesh circle_mesh(double radius, int segments) {
  const mpm_mesh mesh = new_mesh(segments, 2);
  for (int n = 0; n < 2 * segments; n++) {
    const int vertex = (n + 1) / 2;
    corner_of(mesh, 0, n)[0] = radius * cos(TURN * vertex / segments);
    corner_of(mesh, 0, n)[1] = radius * sin(TURN * vertex / segments);
  }
  return mesh;
}

mpm_mesh loop_mesh(const double* outline, int count) {
  const mpm_mesh mesh = new_mesh(count, 2);
  for (int n = 0; n < 2 * count; n++) {
    const int64_t vertex = (n + 1) / 2 % count;
    memcpy(corner_of(mesh, 0, n), &outline[2 * vertex], 2 * sizeof *outline);
  }
  return mesh;
}

static void copy_facets(mpm_mesh to, int64_t at, mpm_mesh from, int64_t first, int64_t count) {
  memcpy(corner_of(to, at, 0), corner_of(from, first, 0),
         (size_t)(count * corners_of(from)) * 3 * sizeof(double));
}

mpm_mesh joined(mpm_mesh first, mpm_mesh second) {
  const mpm_mesh mesh = new_mesh(facets_of(first) + facets_of(second), corners_of(first));
  copy_facets(mesh, 0, first, 0, facets_of(first));
  copy_facets(mesh, facets_of(first), second, 0, facets_of(second));
  free_mesh(first);
  free_mesh(second);
  return mesh;
}

mpm_mesh holed(mpm_mesh mesh, int64_t first, int64_t count) {
  const mpm_mesh rest = new_mesh(facets_of(mesh) - count, corners_of(mesh));
  copy_facets(rest, 0, mesh, 0, first);
  copy_facets(rest, first, mesh, first + count, facets_of(rest) - first);
  free_mesh(mesh);
  return rest;
}

mpm_mesh moved(mpm_mesh mesh, double x, double y, double z) {
  const double by[3] = {x, y, z};
  for (int64_t n = 0; n < 3 * mesh.point_count; n++) {
    corner_of(mesh, 0, 0)[n] += by[n % 3];
  }
  return mesh;
}

mpm_mesh scaled(mpm_mesh mesh, double factor) {
  for (int64_t n = 0; n < 3 * mesh.point_count; n++) {
    corner_of(mesh, 0, 0)[n] *= factor;
  }
  return mesh;
}

mpm_mesh rotated(mpm_mesh mesh, int axis, double radians) {
  for (int n = 0; n < mesh.point_count; n++) {
    double* point = corner_of(mesh, 0, n);
    const double u = point[(axis + 1) % 3];
    const double v = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = u * cos(radians) - v * sin(radians);
    point[(axis + 2) % 3] = u * sin(radians) + v * cos(radians);
  }
  return mesh;
}

static void swap_values(double* a, double* b, int count) {
  for (int n = 0; n < count; n++) {
    const double kept = a[n];
    a[n] = b[n];
    b[n] = kept;
  }
}

mpm_mesh flipped(mpm_mesh mesh, int64_t first, int64_t stride) {
  for (int64_t f = first; f < facets_of(mesh); f += stride) {
    swap_values(corner_of(mesh, f, 0), corner_of(mesh, f, 1), 3);
  }
  return mesh;
}

mpm_mesh cracked(mpm_mesh mesh, double part) {
  const int corners = corners_of(mesh);
  for (int64_t n = 0; n < 3 * facets_of(mesh); n++) {
    double middle = 0;
    for (int c = 0; c < corners; c++) {
      middle += corner_of(mesh, n / 3, c)[n % 3] / corners;
    }
    for (int c = 0; c < corners; c++) {
      double* value = &corner_of(mesh, n / 3, c)[n % 3];
      *value += part * (middle - *value);
    }
  }
  return mesh;
}

mpm_mesh shaken(mpm_mesh mesh, double distance) {
  uint64_t state = 1;
  for (int64_t n = 0; n < 3 * mesh.point_count; n++) {
    corner_of(mesh, 0, 0)[n] += distance * next_random(&state);
  }
  return mesh;
}

mpm_mesh shuffled(mpm_mesh mesh) {
  uint64_t state = 2;
  for (int64_t f = 1; f < facets_of(mesh); f++) {
    const int64_t other = (int64_t)((next_random(&state) + 1) / 2 * (double)(f + 1));
    swap_values(corner_of(mesh, f, 0), corner_of(mesh, other, 0), 3 * corners_of(mesh));
  }
  return mesh;
}
