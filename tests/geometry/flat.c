/* What 2D makes of triangles and segments. */
#include "geometry/checks.h"

static double polygon_area(double radius, int sides) {
  return radius * radius * sides / 2 * sin(MPM_TWO_PI / sides);
}

static void check_outline(mpm_shape shape, double length, double area) {
  CHECK(shape.rim_count == 0);
  CHECK_NEAR(shape.area, length, 1e-9);
  CHECK_FILLS(shape, 0.02, area, 1e-9);
}

static void a_region_is_what_the_triangles_cover(setup given) {
  (void)given;
  check_outline(region_of(flipped(sheet_mesh(2, 1, 5), 0, 2)), 6, 2);
  check_outline(region_of(box_mesh(2, 1, 3)), 6, 2);
  check_outline(region_of(sphere_mesh(1, 1024)), 64 * sin(MPM_TWO_PI / 64), polygon_area(1, 32));
  check_outline(region_of(holed(sheet_mesh(3, 3, 3), 8, 2)), 16, 8);
  check_outline(region_of(rotated(box_mesh(1, 1, 1), 1, MPM_TWO_PI / 8)), 2 + 2 * sqrt(2), sqrt(2));
}

static void overlapping_parts_have_one_outline(setup given) {
  (void)given;
  check_outline(region_of(joined(sheet_mesh(1, 1, 3), moved(sheet_mesh(1, 1, 2), 0.4, 0.6, 0))), 6,
                1.76);
  check_outline(region_of(joined(sheet_mesh(1, 1, 3), moved(box_mesh(1, 1, 1), 0.4, 0, 0))), 4.8,
                1.4);
  check_outline(boundary_of(joined(sheet_mesh(1, 1, 3), moved(sheet_mesh(1, 1, 7), 1, 0, 0))), 6,
                2);
}

static void a_heap_of_crossing_strips_still_has_its_inside(setup given) {
  (void)given;
  mpm_mesh heap = sheet_mesh(1, 1, 1);
  for (int n = 0; n < 120; n++) {
    heap = joined(heap, moved(sheet_mesh(0.9, 0.002, 1), 0.05, 0.1 + 0.006 * n, 0));
    heap = joined(heap, moved(sheet_mesh(0.002, 0.9, 1), 0.1 + 0.006 * n, 0.05, 0));
  }
  const mpm_shape shape = region_of(heap);
  CHECK(shape.count > 4);
  CHECK_NEAR(mpm_shape_rough_volume(&shape, NULL), 1, 0.01);
  CHECK(mpm_shape_contains(&shape, XYZ(0.5, 0.5, 0)) &&
        !mpm_shape_contains(&shape, XYZ(1.1, 0.5, 0)));
  free_shape(shape);
}

static void segments_come_in_any_order_and_direction(setup given) {
  (void)given;
  for (int stride = 1; stride <= 3; stride++) {
    const mpm_mesh rings =
        joined(circle_mesh(1, 40), joined(circle_mesh(0.7, 30), circle_mesh(0.3, 20)));
    CHECK_FILLS(region_of(shuffled(flipped(rings, 0, stride))), 0.02,
                polygon_area(1, 40) - polygon_area(0.7, 30) + polygon_area(0.3, 20), 1e-12);
  }
  const double square[] = {0, 0, 1, 0, 1, 1, 0, 1};
  const mpm_mesh overlapping = moved(flipped(loop_mesh(square, 4), 0, 1), 0.4, 0.6, 0);
  CHECK_FILLS(region_of(joined(loop_mesh(square, 4), overlapping)), 0.1, 1.76, 0.001);
  CHECK_FILLS(region_of(joined(loop_mesh(square, 4), moved(loop_mesh(square, 4), 1, 0, 0))), 0.1, 2,
              1e-12);
}

static void a_curve_with_gaps_is_closed_and_an_arc_is_not(setup given) {
  (void)given;
  const double area = polygon_area(1, 40);
  CHECK_FILLS(region_of(holed(circle_mesh(1, 40), 7, 1)), 0.05, area, 0.005);
  CHECK_FILLS(region_of(flipped(cracked(circle_mesh(1, 40), 0.02), 0, 2)), 0.05, area, 0.025);
  const mpm_shape arc = boundary_of(holed(circle_mesh(1, 40), 0, 20));
  CHECK(!arc.closed);
  CHECK_NEAR(mpm_shape_winding(&arc, XYZ(0, 1, 0)), 0.25, 1e-12);
  free_shape(arc);
}

static void a_boundary_is_cut_at_its_middle_z(setup given) {
  (void)given;
  const double cone[] = {0, 0, 2, 0, 0, 1};
  check_outline(boundary_of(rotated(turned_mesh(cone, 3, 12), 0, MPM_TWO_PI / 4)),
                24 * sin(MPM_TWO_PI / 24), polygon_area(1, 12));
  check_outline(boundary_of(moved(sphere_mesh(1, 1024), 0, 0, 0.1)), 64 * sin(MPM_TWO_PI / 64),
                polygon_area(1, 32));
  const mpm_shape wall = boundary_of(rotated(sheet_mesh(3, 1, 4), 0, MPM_TWO_PI / 4));
  CHECK(!wall.closed);
  CHECK_NEAR(wall.area, 3, 1e-12);
  free_shape(wall);
}

static void segments_join_a_boundary_but_only_stand_in_for_a_region(setup given) {
  (void)given;
  const double points[] = {0, 0, 0, 3, 0, 0, 0, 4, 0, 5, 0, 0, 5, 1, 0, 6, 1, 0, 6, 0, 0};
  const int64_t triangles[] = {0, 1, 2, 0, 1, 3};
  const int64_t segments[] = {3, 4, 4, 5, 5, 6, 6, 3};
  const double lengths[] = {12, 16, 4};
  for (int n = 0; n < 3; n++) {
    const mpm_mesh mesh = {points, 7, &triangles[n == 2 ? 3 : 0], 1, segments, 4};
    mpm_shape shape;
    CHECK(mpm_shape_make(&mesh, 2, n == 1 ? MPM_AS_BOUNDARY : MPM_AS_REGION, &test_memory, &shape,
                         NULL) == MPM_OK);
    CHECK_NEAR(shape.area, lengths[n], 1e-12);
    free_shape(shape);
  }
}

static void z_may_be_anything(setup given) {
  (void)given;
  const double heights[] = {(double)NAN, MPM_FAR, 1e300, 7};
  for (int n = 0; n < 4; n++) {
    const mpm_shape shape = boundary_of(moved(sheet_mesh(2, 1, 2), 0, 0, heights[n]));
    double nearest[3];
    CHECK(mpm_shape_contains(&shape, XYZ(1, 0.5, heights[n])));
    CHECK(mpm_shape_nearest(&shape, XYZ(1, 3, heights[n]), 5, nearest) == 2 && nearest[2] == 0);
    check_outline(shape, 6, 2);
  }
  const mpm_mesh box = box_mesh(2, 1, 1);
  ((double*)box.points)[3 * 12 + 2] = (double)NAN;
  check_outline(boundary_of(box), 6, 2);
  CHECK(test_memory.used == 0);
}

TEST_MAIN(ONCE(a_region_is_what_the_triangles_cover), ONCE(overlapping_parts_have_one_outline),
          ONCE(a_heap_of_crossing_strips_still_has_its_inside),
          ONCE(segments_come_in_any_order_and_direction),
          ONCE(a_curve_with_gaps_is_closed_and_an_arc_is_not),
          ONCE(a_boundary_is_cut_at_its_middle_z),
          ONCE(segments_join_a_boundary_but_only_stand_in_for_a_region), ONCE(z_may_be_anything))
