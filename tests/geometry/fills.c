/* Lattices through a shape's inside and over its face. */
#include "geometry/checks.h"
#include "geometry/cut_cell.h"
#include "geometry/measure.h"
#include "support/arithmetic.h"

static mpm_box bounds_of(mpm_filling filling) {
  mpm_box box = box_of_nothing();
  for (int64_t n = 0; n < filling.count; n++) {
    box_include(&box, point_of(filling, n));
  }
  return box;
}

static bool spans(mpm_filling filling, const double low[3], const double high[3]) {
  const mpm_box box = bounds_of(filling);
  return squared_distance3(box.low, low) + squared_distance3(box.high, high) < 1e-20;
}

static mpm_filling face_of(const mpm_shape* shape, const mpm_box* box, const double direction[3],
                           double spacing) {
  mpm_error error;
  mpm_filling face;
  require(mpm_fill_face(shape, box, direction, spacing, &test_memory, &face, &error), &error);
  return face;
}

static void a_block_is_filled_exactly_and_trimmed_to_the_box(setup given) {
  (void)given;
  const mpm_shape block = solid_of(box_mesh(1, 2, 0.72));
  const mpm_filling all = fill_of(&block, &(mpm_box){{0, 0, 1e-7}, {1, 2, 1}}, 0.1, 0);
  CHECK(all.count == 1400 && !all.clipped);
  CHECK_NEAR(total_of(all), 1.44, 1e-6);
  const mpm_filling part = fill_of(&block, &(mpm_box){{0.5, -1, 0.2}, {9, 1.2, 0.3}}, 0.1, 0);
  CHECK(part.count == 60 && part.clipped);
  CHECK(spans(part, XYZ(0.55, 0.05, 0.25), XYZ(0.95, 1.15, 0.25)));
  CHECK_NEAR(part.each, 0.001, 1e-12);
  const mpm_filling outside = fill_of(&block, &(mpm_box){{2, 0, 0}, {3, 1, 1}}, 0.1, 0);
  CHECK(outside.count == 0 && outside.clipped);
  const mpm_filling coarse = fill_of(&block, NULL, 1.5, 0);
  CHECK(coarse.count == 0 && !coarse.clipped);
  free_filling(all);
  free_filling(part);
  free_shape(block);
}

static void the_points_are_just_those_inside(setup given) {
  (void)given;
  const mpm_mesh meshes[] = {sphere_mesh(1, 256), holed(sphere_mesh(1, 256), 150, 106)};
  for (int m = 0; m < 2; m++) {
    const mpm_shape shape = solid_of(meshes[m]);
    const mpm_filling filling = fill_of(&shape, &(mpm_box){{-1, -1, -1}, {0, 0.3, 0}}, 0.025, 0);
    int64_t expected = 0;
    for (int n = 0; n < 40 * 40 * 52; n++) {
      const int index[3] = {n % 40, n / 1600, n / 40 % 40};
      expected += mpm_shape_contains(
          &shape, XYZ((index[0] - 39.5) / 40, (index[1] - 39.5) / 40, (index[2] - 39.5) / 40));
    }
    /* A point within a hair of the surface may go either way. */
    CHECK_NEAR((double)filling.count, (double)expected, 4);
    CHECK_NEAR(filling.each * 64000, 1, 0.01);
    free_filling(filling);
    free_shape(shape);
  }
}

static void a_coarse_cone_has_its_volume_and_centre(setup given) {
  (void)given;
  const double outline[] = {0, 0, 1, 0, 0, 2};
  const mpm_shape cone = solid_of(turned_mesh(outline, 3, 12));
  const mpm_filling filling = fill_of(&cone, NULL, 0.25, 0);
  double centre[3] = {0};
  for (int64_t n = 0; n < filling.count; n++) {
    move3(centre, 1 / (double)filling.count, point_of(filling, n));
  }
  CHECK_NEAR(total_of(filling), 2, 1e-12);
  CHECK_NEAR(sqrt(squared_distance3(centre, XYZ(0, 0.5, 0))), 0, 0.25 / 4);
  free_filling(filling);
  free_shape(cone);
}

/* The most by which its particles miss a plate's thickness, as a part of that. They are weighted by
 * a Gaussian about a line through the plate, whose normal is the second axis. */
static double worst_column(const mpm_shape* plate, const double axes[3][3], double thickness,
                           double spacing, bool cut) {
  const mpm_box box = mpm_shape_overlap(plate, NULL);
  mpm_lattice lattice;
  require(
      mpm_lattice_span(plate->dimension, &box, spacing, 1, MPM_WHOLE, &test_memory, &lattice, NULL),
      NULL);
  const mpm_filling filling = fill_of(plate, NULL, spacing, 0);
  enum { COLUMNS = 20 };
  double depths[COLUMNS] = {0};
  for (int64_t n = 0; n < filling.count; n++) {
    int32_t index[3] = {0, 0, 0};
    double place[3];
    copy3(point_of(filling, n), place);
    mpm_lattice_index(&lattice, place, index);
    const mpm_cut_cell cell =
        cut ? mpm_cut_cell_at(plate, &lattice, index) : (mpm_cut_cell){1, {0}};
    move3(place, 1, cell.shift);
    CHECK(mpm_shape_contains(plate, place) || mpm_shape_is_near(plate, place, 1e-3 * spacing));
    for (int column = 0; column < COLUMNS; column++) {
      double volume = cell.volume;
      for (int a = 0; a < plate->dimension && a < 3; a++) {
        const double apart = (dot3(place, axes[a]) - 0.4 - 0.01 * column) / spacing;
        volume *=
            lattice.step[a] * (a == 1 ? 1 : exp(-apart * apart / 2) / (spacing * sqrt(MPM_TWO_PI)));
      }
      depths[column] += volume;
    }
  }
  free_filling(filling);
  double worst = 0;
  for (int column = 0; column < COLUMNS; column++) {
    worst = greater(worst, fabs(depths[column] / thickness - 1));
  }
  return worst;
}

static void cut_cells_give_an_askew_plate_an_even_thickness(setup given) {
  (void)given;
  for (int n = 0; n < 12; n++) {
    const bool flat = n < 6;
    const double turn = 0.05 + 0.14 * (n % 6);
    const double tilt = flat ? 0 : 0.7 - 0.1 * (n % 6);
    const double axes[3][3] = {{cos(turn), sin(turn), 0},
                               {-cos(tilt) * sin(turn), cos(tilt) * cos(turn), sin(tilt)},
                               {sin(tilt) * sin(turn), -sin(tilt) * cos(turn), cos(tilt)}};
    const mpm_mesh mesh = rotated(rotated(box_mesh(1, 0.17, 1), 0, tilt), 2, turn);
    const mpm_shape plate = flat ? region_of(mesh) : solid_of(mesh);
    const double stepped = worst_column(&plate, axes, 0.17, 0.05, false);
    const double cut = worst_column(&plate, axes, 0.17, 0.05, true);
    printf("       Off by %.1f %%, and with whole cells %.1f %%\n", 100 * cut, 100 * stepped);
    CHECK(cut < 0.02);
    free_shape(plate);
  }
}

static void jitter_is_small_inside_and_the_same_on_any_threads(setup given) {
  (void)given;
  const mpm_shape ball = solid_of(holed(sphere_mesh(1, 256), 100, 2));
  const mpm_filling still = fill_of(&ball, NULL, 0.08, 0);
  const mpm_filling jittered = fill_of(&ball, NULL, 0.08, 7);
  const mpm_filling other = fill_of(&ball, NULL, 0.08, 8);
  double farthest = 0;
  CHECK(jittered.count == still.count);
  for (int64_t n = 0; n < 3 * still.count; n++) {
    farthest = greater(farthest, fabs(point_of(jittered, 0)[n] - point_of(still, 0)[n]));
    CHECK(n % 3 || mpm_shape_winding(&ball, point_of(jittered, n / 3)) > 0.5);
  }
  CHECK_NEAR(farthest, 0.02, 0.0001);
  mpm_filling threaded;
  fenv_t host;
  arithmetic_enter(&host);
  CHECK(mpm_fill_inside(&ball, NULL, 0.08, 7, MPM_WHOLE, 3, &test_memory, &threaded, NULL) ==
        MPM_OK);
  arithmetic_leave(&host);
  const size_t bytes = (size_t)still.count * 3 * sizeof(double);
  CHECK(threaded.count == still.count && threaded.each == jittered.each &&
        memcmp(threaded.points.data, jittered.points.data, bytes) == 0);
  CHECK(memcmp(other.points.data, jittered.points.data, bytes) != 0);
  const mpm_filling all[] = {still, jittered, other, threaded};
  for (int n = 0; n < 4; n++) {
    free_filling(all[n]);
  }
  free_shape(ball);
}

/* An octahedron through a box: many points of a lattice of 0.2 lie on their faces and edges. */
static mpm_filling fill_awkward(int dimension, bool as_face, double unit, double origin) {
  const double diamond[] = {0, -0.9, 0.9, 0, 0, 0.9};
  mpm_mesh mesh = joined(turned_mesh(diamond, 3, 4), moved(box_mesh(1, 1, 0.8), -0.2, -0.4, 0));
  mesh = moved(scaled(mesh, unit), origin, -origin, origin);
  const mpm_shape shape = dimension == 2 ? region_of(mesh) : solid_of(mesh);
  const mpm_filling filling = as_face ? face_of(&shape, NULL, XYZ(0, 1, 0), 0.2 * unit)
                                      : fill_of(&shape, NULL, 0.2 * unit, 0);
  free_shape(shape);
  return filling;
}

static void units_and_origin_change_nothing(setup given) {
  (void)given;
  const double frames[][2] = {{1e-3, 0}, {1e3, 0.1}, {1, 5e6}, {0.37, -5e6}};
  for (int n = 0; n < 16; n++) {
    const int dimension = 2 + n / 8;
    const bool as_face = n / 4 % 2;
    const double unit = frames[n % 4][0];
    const double origin = frames[n % 4][1];
    const mpm_filling home = fill_awkward(dimension, as_face, 1, 0);
    const mpm_filling away = fill_awkward(dimension, as_face, unit, origin);
    CHECK(home.count > 0 && away.count == home.count);
    CHECK_NEAR(away.each / pow(unit, dimension - as_face) / home.each, 1, 1e-6);
    double worst = 0;
    for (int64_t p = 0; p < home.count && p < away.count; p++) {
      double expected[3] = {origin, -origin, dimension == 3 ? origin : 0};
      move3(expected, unit, point_of(home, p));
      worst = greater(worst, sqrt(squared_distance3(expected, point_of(away, p))) / unit);
    }
    CHECK_NEAR(worst, 0, 1e-7);
    free_filling(home);
    free_filling(away);
  }
}

/* Its bounds hold some 10^10 points of the lattice, and those of its face 10^7. */
static void a_thin_diagonal_rod_costs_only_its_own_points(setup given) {
  (void)given;
  const mpm_shape rod = solid_of(rotated(rotated(box_mesh(4000, 2, 2), 2, 0.7), 1, 0.6));
  const size_t limit = test_memory.limit;
  test_memory.limit = 8 << 20;
  const mpm_filling inside = fill_of(&rod, NULL, 1, 0);
  const mpm_filling face = face_of(&rod, NULL, XYZ(0, 1, 0), 1);
  test_memory.limit = limit;
  CHECK_NEAR((double)inside.count, 16000, 160);
  CHECK_NEAR(total_of(inside), 16000, 1e-6);
  CHECK_NEAR(total_of(face), 8000 * cos(0.7) + 4 * sin(0.7), 1e-6);
  CHECK_NEAR(face.each, 1, 0.01);
  free_filling(inside);
  free_filling(face);
  free_shape(rod);
}

static void rough_measures_find_a_thin_shell(setup given) {
  (void)given;
  const mpm_mesh inner = flipped(sphere_mesh(0.9999, 4096), 0, 1);
  const mpm_shape shell = solid_of(joined(sphere_mesh(1, 4096), inner));
  const double volume = 2 * MPM_TWO_PI * 1e-4;
  CHECK_NEAR(mpm_shape_rough_volume(&shell, NULL) / volume, 1, 0.01);
  CHECK_NEAR(mpm_shape_rough_volume(&shell, &(mpm_box){{0, 0.5, -2}, {2, 2, 2}}) / volume, 0.125,
             0.004);
  CHECK(mpm_shape_rough_volume(&shell, &(mpm_box){{0, 0, 0}, {0.5, 0.5, 0.5}}) == 0);
  CHECK_NEAR(mpm_shape_rough_shadow(&shell, XYZ(0.6, 0, 0.8)), MPM_TWO_PI / 2, 0.03);
  free_shape(shell);
}

static void a_face_is_where_the_stream_last_leaves(setup given) {
  (void)given;
  const mpm_shape block = solid_of(box_mesh(1, 2, 0.5));
  const mpm_filling below =
      face_of(&block, &(mpm_box){{0, 1e-9, 0}, {1, 2, 1}}, XYZ(0, -1, 0), 0.1);
  CHECK(below.count == 50 && !below.clipped);
  CHECK(spans(below, XYZ(0.05, 1e-9, 0.05), XYZ(0.95, 1e-9, 0.45)));
  CHECK_NEAR(below.each, 0.01, 1e-12);
  const mpm_filling part = face_of(&block, &(mpm_box){{0.4, 1, 0}, {3, 3, 3}}, XYZ(0, 1, 0), 0.1);
  CHECK(part.count == 30 && part.clipped);
  CHECK(spans(part, XYZ(0.45, 2, 0.05), XYZ(0.95, 2, 0.45)));
  CHECK_NEAR(part.each, 0.01, 1e-5);
  const mpm_filling beyond = face_of(&block, &(mpm_box){{0, 1, 0}, {3, 3, 3}}, XYZ(0, -1, 0), 0.1);
  CHECK(beyond.count == 0 && beyond.clipped);
  free_filling(below);
  free_filling(part);
  free_shape(block);
}

static void a_sheet_emits_by_its_shadow(setup given) {
  (void)given;
  const mpm_shape sheet = solid_of(sheet_mesh(1, 2, 3));
  const mpm_filling slanted = face_of(&sheet, NULL, XYZ(0, 0.6, -0.8), 0.1);
  CHECK(slanted.count == 160);
  CHECK_NEAR(total_of(slanted), 1.6, 1e-12);
  CHECK_NEAR(bounds_of(slanted).high[2], 0, 1e-4);
  CHECK(face_of(&sheet, NULL, XYZ(1, 0, 0), 0.1).count == 0);
  const double ends[] = {0, 1, 2, 1};
  const mpm_shape line = boundary_of(holed(loop_mesh(ends, 2), 1, 1));
  const mpm_filling flat = face_of(&line, NULL, XYZ(0, -1, (double)NAN), 0.1);
  CHECK(flat.count == 20 && spans(flat, XYZ(0.05, 1, 0), XYZ(1.95, 1, 0)));
  CHECK_NEAR(flat.each, 0.1, 1e-12);
  free_filling(slanted);
  free_filling(flat);
  free_shape(sheet);
  free_shape(line);
  CHECK(test_memory.used == 0);
}

TEST_MAIN(ONCE(a_block_is_filled_exactly_and_trimmed_to_the_box),
          ONCE(the_points_are_just_those_inside), ONCE(a_coarse_cone_has_its_volume_and_centre),
          ONCE(cut_cells_give_an_askew_plate_an_even_thickness),
          ONCE(jitter_is_small_inside_and_the_same_on_any_threads),
          ONCE(units_and_origin_change_nothing),
          ONCE(a_thin_diagonal_rod_costs_only_its_own_points),
          ONCE(rough_measures_find_a_thin_shell), ONCE(a_face_is_where_the_stream_last_leaves),
          ONCE(a_sheet_emits_by_its_shadow))
