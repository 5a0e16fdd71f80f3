#include "geometry/checks.h"

mpm_memory test_memory = {.limit = 1 << 30};

static mpm_shape shape_of(mpm_mesh mesh, int dimension, mpm_mesh_use use) {
  mpm_error error;
  mpm_shape shape;
  require(mpm_mesh_check(&mesh, dimension, &error), &error);
  require(mpm_shape_make(&mesh, dimension, use, &test_memory, &shape, &error), &error);
  free_mesh(mesh);
  return shape;
}

mpm_shape solid_of(mpm_mesh mesh) {
  return shape_of(mesh, 3, MPM_AS_REGION);
}

mpm_shape region_of(mpm_mesh mesh) {
  return shape_of(mesh, 2, MPM_AS_REGION);
}

mpm_shape boundary_of(mpm_mesh mesh) {
  return shape_of(mesh, 2, MPM_AS_BOUNDARY);
}

void free_shape(mpm_shape shape) {
  mpm_shape_free(&shape, &test_memory);
}

mpm_filling fill_of(const mpm_shape* shape, const mpm_box* box, double spacing, uint64_t seed) {
  mpm_error error;
  mpm_filling filling;
  require(mpm_fill_inside(shape, box, spacing, seed, MPM_WHOLE, 1, &test_memory, &filling, &error),
          &error);
  return filling;
}

void free_filling(mpm_filling filling) {
  mpm_buffer_free(&test_memory, &filling.points);
}

const double* point_of(mpm_filling filling, int64_t n) {
  return (const double*)filling.points.data + 3 * n;
}

double total_of(mpm_filling filling) {
  return filling.each * (double)filling.count;
}

void check_fills_at(const char* file, int line, mpm_shape shape, double spacing, double expected,
                    double part) {
  const mpm_filling filling = fill_of(&shape, NULL, spacing, 0);
  double cells = (double)filling.count;
  for (int a = 0; a < shape.dimension; a++) {
    const double extent = shape.high[a] - shape.low[a];
    cells *= extent / round(extent / spacing);
  }
  check_at(file, line, "it is closed", shape.closed);
  check_near_at(file, line, "the volume", total_of(filling), expected, part * expected);
  check_near_at(file, line, "the cells' volume", cells, expected, 0.04 * expected);
  free_filling(filling);
  free_shape(shape);
}
