/* Surfaces with the flaws of real ones have the inside that the eye gives them. */
#include "geometry/checks.h"

static mpm_mesh cube(void) {
  return box_mesh(1, 1, 1);
}

static mpm_mesh ball(void) {
  return sphere_mesh(1, 1024);
}

/* Of its 16 frustums, whose sections are regular 32-gons. */
static double ball_volume(void) {
  double volume = 0;
  for (int ring = 0; ring < 16; ring++) {
    const double low = MPM_TWO_PI * ring / 32;
    const double high = MPM_TWO_PI * (ring + 1) / 32;
    volume += (cos(low) - cos(high)) *
              (sin(low) * sin(low) + sin(low) * sin(high) + sin(high) * sin(high)) / 3;
  }
  return volume * 16 * sin(MPM_TWO_PI / 32);
}

static mpm_mesh inside_out(mpm_mesh mesh) {
  return flipped(mesh, 0, 1);
}

static mpm_mesh hollow_cube(void) {
  return joined(cube(), moved(inside_out(box_mesh(0.6, 0.6, 0.6)), 0.2, 0.2, 0.2));
}

static void seams_are_welded_and_empty_facets_dropped(setup given) {
  (void)given;
  const mpm_shape shape = solid_of(shaken(ball(), 2e-7));
  CHECK(shape.rim_count == 0);
  CHECK(shape.count == 1024 - 2 * 32);
  CHECK_FILLS(shape, 0.1, ball_volume(), 1e-6);
}

static void a_large_mesh_that_came_apart_is_welded_more_widely(setup given) {
  (void)given;
  const mpm_shape shape = solid_of(shaken(sphere_mesh(1, 4096), 5e-5));
  CHECK(shape.rim_count == 0);
  free_shape(shape);
}

static void flipped_facets_are_turned(setup given) {
  (void)given;
  for (int stride = 1; stride <= 3; stride++) {
    const mpm_shape shape = solid_of(shuffled(flipped(ball(), 0, stride)));
    CHECK(mpm_shape_winding(&shape, XYZ(0.1, 0.2, 0.3)) == 1);
    CHECK_FILLS(shape, 0.1, ball_volume(), 1e-12);
  }
}

static void facets_agree_across_cracks(setup given) {
  (void)given;
  const mpm_shape shape = solid_of(flipped(cracked(cube(), 0.01), 1, 2));
  CHECK_NEAR(mpm_shape_winding(&shape, XYZ(0.5, 0.5, 0.5)), 0.98, 0.01);
  CHECK_FILLS(shape, 0.1, 1, 0.025);
  CHECK_FILLS(solid_of(flipped(shaken(ball(), 1e-4), 0, 2)), 0.12, ball_volume(), 0.005);
}

static void a_crack_in_a_plane_of_the_lattice_loses_no_layer(setup given) {
  (void)given;
  const mpm_mesh lower = holed(box_mesh(1, 0.495, 1), 10, 2);
  const mpm_mesh upper = moved(holed(box_mesh(1, 0.495, 1), 8, 2), 0, 0.505, 0);
  const mpm_shape shape = solid_of(joined(lower, inside_out(upper)));
  CHECK_FILLS(shape, 1.0 / 9, 1, 0.002);
}

static void holes_are_spanned(setup given) {
  (void)given;
  CHECK_FILLS(solid_of(holed(cube(), 5, 1)), 0.1, 1, 0.005);
  CHECK_FILLS(solid_of(holed(holed(ball(), 700, 6), 0, 64)), 0.1, ball_volume(), 0.005);
}

static void overlapping_solids_add_up_whichever_way_they_face(setup given) {
  (void)given;
  for (int turned = 0; turned < 4; turned++) {
    const mpm_mesh large = turned & 1 ? inside_out(cube()) : cube();
    const mpm_mesh small = moved(box_mesh(0.8, 0.5, 0.5), 0.4, 0, 0.2);
    CHECK_FILLS(solid_of(joined(large, turned & 2 ? inside_out(small) : small)), 0.1, 1.05, 0.002);
  }
}

static void a_cavity_stays_one_and_a_buried_solid_does_not(setup given) {
  (void)given;
  const double shell = 1 - 0.6 * 0.6 * 0.6;
  CHECK_FILLS(solid_of(hollow_cube()), 0.1, shell, 1e-12);
  CHECK_FILLS(solid_of(inside_out(hollow_cube())), 0.1, shell, 1e-12);
  CHECK_FILLS(solid_of(joined(hollow_cube(), moved(inside_out(hollow_cube()), 2, 0, 0))), 0.1,
              2 * shell, 1e-12);
  CHECK_FILLS(solid_of(joined(hollow_cube(), moved(box_mesh(0.4, 0.4, 0.4), 0.3, 0.3, 0.3))), 0.1,
              shell + 0.064, 1e-12);
  CHECK_FILLS(solid_of(joined(cube(), moved(box_mesh(0.6, 0.6, 0.6), 0.2, 0.2, 0.2))), 0.1, 1,
              0.002);
}

static void repeated_facets_do_no_harm(setup given) {
  (void)given;
  const mpm_mesh repeats[] = {cube(), inside_out(cube()), holed(cube(), 0, 9),
                              inside_out(holed(cube(), 0, 9))};
  for (int n = 0; n < 4; n++) {
    const mpm_shape shape = solid_of(joined(repeats[n], cube()));
    CHECK(shape.count == 12);
    CHECK_FILLS(shape, 0.1, 1, 1e-12);
  }
}

static void solids_that_touch_are_one(setup given) {
  (void)given;
  const mpm_shape pair = solid_of(joined(cube(), moved(cube(), 1, 0, 0)));
  CHECK(pair.count == 20);
  CHECK_FILLS(pair, 0.1, 2, 1e-12);
  const mpm_mesh other_diagonal = moved(rotated(cube(), 0, MPM_TWO_PI / 4), 1, 1, 0);
  CHECK_FILLS(solid_of(joined(cube(), other_diagonal)), 0.1, 2, 0.001);
  const mpm_mesh sharing_a_wall = moved(holed(cube(), 4, 2), 1, 0, 0);
  CHECK_FILLS(solid_of(joined(cube(), sharing_a_wall)), 0.1, 2, 0.001);
  CHECK_FILLS(solid_of(joined(cube(), inside_out(moved(cube(), 1, 1, 0)))), 0.1, 2, 1e-12);
}

static void sheets_and_cups_are_not_closed(setup given) {
  (void)given;
  const double cup[] = {0, 0, 1, 0, 1, 3};
  const mpm_mesh open[] = {sheet_mesh(1, 1, 4), holed(cube(), 10, 2), holed(ball(), 512, 512),
                           turned_mesh(cup, 3, 24),
                           joined(sheet_mesh(1, 1, 4), inside_out(sheet_mesh(1, 1, 4)))};
  for (int n = 0; n < 5; n++) {
    const mpm_shape shape = solid_of(open[n]);
    CHECK(!shape.closed);
    free_shape(shape);
  }
  CHECK(test_memory.used == 0);
}

TEST_MAIN(ONCE(seams_are_welded_and_empty_facets_dropped),
          ONCE(a_large_mesh_that_came_apart_is_welded_more_widely), ONCE(flipped_facets_are_turned),
          ONCE(facets_agree_across_cracks), ONCE(a_crack_in_a_plane_of_the_lattice_loses_no_layer),
          ONCE(holes_are_spanned), ONCE(overlapping_solids_add_up_whichever_way_they_face),
          ONCE(a_cavity_stays_one_and_a_buried_solid_does_not), ONCE(repeated_facets_do_no_harm),
          ONCE(solids_that_touch_are_one), ONCE(sheets_and_cups_are_not_closed))
