/* The quick answers are those of going through every facet. */
#include "geometry/checks.h"

static double winding_by_definition(const mpm_shape* shape, const double point[3]) {
  double angle = 0;
  for (int64_t f = 0; f < shape->count; f++) {
    mpm_facet seen = ((const mpm_facet*)shape->facets.data)[f];
    for (int c = 0; c < shape->corners; c++) {
      move3(seen.at[c], -1, point);
      normalize3(seen.at[c]);
    }
    double across[3];
    cross3(seen.at[0], seen.at[1], across);
    const double cosine = dot3(seen.at[0], seen.at[1]);
    angle += shape->corners == 2
                 ? atan2(across[2], cosine)
                 : atan2(dot3(across, seen.at[2]),
                         1 + cosine + dot3(seen.at[1], seen.at[2]) + dot3(seen.at[2], seen.at[0]));
  }
  return angle / MPM_TWO_PI;
}

/* Half the points are at round places, whose rays meet edges and vertices. It uses up the shape. */
static double worst_winding_error(mpm_shape shape) {
  uint64_t state = 3;
  double worst = 0;
  for (int n = 0; n < 600; n++) {
    double point[3] = {0};
    for (int a = 0; a < shape.dimension; a++) {
      point[a] = 1.6 * next_random(&state);
      point[a] = n % 2 ? round(4 * point[a]) / 4 : point[a];
    }
    if (!mpm_shape_is_near(&shape, point, 1e-9)) {
      const double error = mpm_shape_winding(&shape, point) - winding_by_definition(&shape, point);
      worst = isnan(error) ? MPM_FAR : greater(worst, fabs(error));
    }
  }
  free_shape(shape);
  return worst;
}

static void winding_numbers_are_solid_angles(setup given) {
  (void)given;
  const double steps[] = {-1, -1, 1, -1, 1, 0, 0, 0, 0, 1, -1, 1};
  const mpm_mesh cube = moved(box_mesh(2, 2, 2), -1, -1, -1);
  CHECK_NEAR(worst_winding_error(solid_of(joined(cube, sphere_mesh(1.25, 256)))), 0, 1e-12);
  CHECK_NEAR(worst_winding_error(region_of(loop_mesh(steps, 6))), 0, 1e-12);
  CHECK_NEAR(worst_winding_error(region_of(holed(loop_mesh(steps, 6), 2, 1))), 0, 1e-12);
  CHECK_NEAR(worst_winding_error(solid_of(moved(sheet_mesh(2, 2, 8), -1, -1, 0))), 0, 2e-3);
  CHECK_NEAR(worst_winding_error(solid_of(holed(box_mesh(1, 1, 1), 7, 5))), 0, 2e-3);
  CHECK_NEAR(worst_winding_error(solid_of(holed(sphere_mesh(1, 1024), 512, 512))), 0, 2e-3);
  CHECK_NEAR(worst_winding_error(solid_of(cracked(sphere_mesh(1, 256), 0.02))), 0, 0.05);
  CHECK_NEAR(worst_winding_error(region_of(cracked(circle_mesh(1, 100), 0.02))), 0, 0.01);
}

static void the_sign_tells_the_sides_of_a_deep_cup(setup given) {
  (void)given;
  const double outline[] = {0, 0, 1, 0, 1, 20};
  const mpm_shape cup = solid_of(turned_mesh(outline, 3, 64));
  for (int n = 0; n < 200; n++) {
    const double height = 0.05 + n / 10.0;
    CHECK(mpm_shape_winding(&cup, XYZ(0.99 * cos(n), height, 0.99 * sin(n))) > 0);
    CHECK(mpm_shape_winding(&cup, XYZ(1.01 * cos(n), height, 1.01 * sin(n))) < 0);
  }
  free_shape(cup);
}

static double distance_to_cube(const double point[3], int dimension) {
  double outside = 0;
  double inside = MPM_FAR;
  for (int a = 0; a < dimension; a++) {
    outside = hypot(outside, greater(fabs(point[a]) - 1, 0));
    inside = lesser(inside, 1 - fabs(point[a]));
  }
  return outside > 0 ? outside : inside;
}

static void the_nearest_point_is_found_within_reach(setup given) {
  (void)given;
  for (int dimension = 2; dimension <= 3; dimension++) {
    const mpm_mesh mesh = moved(box_mesh(2, 2, 2), -1, -1, -1);
    const mpm_shape cube = dimension == 2 ? region_of(mesh) : solid_of(mesh);
    uint64_t state = 4;
    for (int n = 0; n < 500; n++) {
      double point[3] = {0};
      double nearest[3];
      for (int a = 0; a < dimension; a++) {
        point[a] = 2 * next_random(&state);
      }
      const double distance = distance_to_cube(point, dimension);
      CHECK_NEAR(mpm_shape_nearest(&cube, point, MPM_FAR, nearest), distance, 1e-12);
      CHECK_NEAR(distance_to_cube(nearest, dimension), 0, 1e-12);
      CHECK_NEAR(sqrt(squared_distance3(point, nearest)), distance, 1e-12);
      CHECK(mpm_shape_nearest(&cube, point, 0.999 * distance, nearest) == MPM_FAR);
      CHECK(mpm_shape_is_near(&cube, point, 1.001 * distance));
    }
    free_shape(cube);
  }
}

/* Some points coincide, and some crowd ever closer, which would make a naive tree too deep. */
static void a_cloud_knows_its_nearest_point(setup given) {
  (void)given;
  enum { COUNT = 3000 };
  static double points[COUNT][3];
  uint64_t state = 5;
  for (int p = 0; p < COUNT; p++) {
    for (int a = 0; a < 3; a++) {
      points[p][a] = p < 500 ? ldexp(1, -p) : p < 1000 ? 0.5 : 1 + next_random(&state);
    }
  }
  mpm_shape cloud;
  CHECK(mpm_shape_of_points(points[0], COUNT, 3, &test_memory, &cloud, NULL) == MPM_OK);
  for (int n = 0; n < 200; n++) {
    const double point[3] = {n * 0.01, n * fabs(next_random(&state)) / 100, n * 0.007};
    double squared = MPM_FAR;
    for (int p = 0; p < COUNT; p++) {
      squared = lesser(squared, squared_distance3(points[p], point));
    }
    double nearest[3];
    CHECK_NEAR(mpm_shape_nearest(&cloud, point, 9, nearest), sqrt(squared), 1e-14);
  }
  free_shape(cloud);
}

static double volume_of_each(const double* points, int count, int dimension) {
  const mpm_cloud cloud = {.points = points, .held = count, .count = count, .dimension = dimension};
  double volume = -1;
  CHECK(mpm_volume_by_spacing(&cloud, &test_memory, &volume, NULL) == MPM_OK);
  return volume;
}

/* Of a turned lattice with these counts, whose steps are 0.1, 0.2 and 0.3, shaken by `noise`. */
static double volume_by_spacing(int x, int y, int z, double noise, int dimension) {
  const int count = x * y * z;
  double(*points)[3] = allocate((size_t)count, sizeof *points);
  uint64_t state = 6;
  for (int p = 0; p < count; p++) {
    const int index[3] = {p % x, p / x % y, p / x / y};
    const double u = 0.1 * (index[0] + noise * next_random(&state));
    const double v = 0.2 * (index[1] + (y > 1 ? noise * next_random(&state) : 0));
    const double w = 0.3 * (index[2] + (z > 1 ? noise * next_random(&state) : 0));
    copy3(XYZ(0.8 * u - 0.6 * v, 0.6 * u + 0.8 * v, dimension == 2 ? (double)NAN : w), points[p]);
  }
  const double volume = volume_of_each((const double*)points, count, dimension);
  free(points);
  return volume;
}

static void points_stand_for_the_volume_between_them(setup given) {
  (void)given;
  CHECK_NEAR(volume_by_spacing(9, 8, 7, 0, 3), 0.006, 1e-14);
  CHECK_NEAR(volume_by_spacing(2, 2, 2, 0, 3), 0.006, 1e-14);
  CHECK_NEAR(volume_by_spacing(9, 8, 1, 0, 2), 0.02, 1e-14);
  CHECK_NEAR(volume_by_spacing(9, 8, 2, 0, 2), 0.01, 1e-14);
  CHECK_NEAR(volume_by_spacing(9, 8, 1, 0, 3), pow(0.02, 1.5), 1e-14);
  CHECK_NEAR(volume_by_spacing(9, 1, 1, 0, 3), 0.001, 1e-14);
  CHECK_NEAR(volume_by_spacing(40, 30, 20, 0.25, 3), 0.006, 0.001);
  CHECK_NEAR(volume_by_spacing(40, 30, 20, 1, 3), 0.006, 0.001);
  CHECK_NEAR(volume_by_spacing(80, 50, 1, 1, 2), 0.02, 0.003);
  CHECK(volume_by_spacing(1, 1, 5, 0, 2) == 0);
  CHECK(volume_of_each(NULL, 0, 3) == 0);
}

TEST_MAIN(ONCE(winding_numbers_are_solid_angles), ONCE(the_sign_tells_the_sides_of_a_deep_cup),
          ONCE(the_nearest_point_is_found_within_reach), ONCE(a_cloud_knows_its_nearest_point),
          ONCE(points_stand_for_the_volume_between_them))
