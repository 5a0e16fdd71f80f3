/* What falls into a narrowing gap, or lodges on an edge, comes to rest there. It cannot move, so
 * any speed that it kept would grow for ever. */
#include "materials/recipe.h"
#include "support/bodies.h"
#include "validation/measure.h"

typedef enum { TWO_PLATES, PLATE_AND_WALL, TWO_BALLS, BALL_IN_TANK, WEDGES } wedge;

static void add_plate(mpm_scene* scene, double from, double angle, double x, double y) {
  const mpm_mesh plate = cuboid(from, -0.1, -0.2, from + 0.3, 1.2, 0.7);
  mpm_collider_def collider = collider_of(moved(rotated(plate, 2, angle), x, y, 0));
  collider.name = from < 0 ? "Left" : "Right";
  add_collider(scene, collider);
}

static void add_ball(mpm_scene* scene, const setup* given, double x, double y) {
  const double z = given->block.dimension == 3 ? 0.25 : 0;
  add_collider(scene, collider_of(moved(sphere_mesh(0.4, 2000), x, y, z)));
}

/* Returns a body above it. */
static mpm_mesh add_wedge(mpm_scene* scene, const setup* given, wedge kind, uint64_t* random) {
  const double x = between(random, 0.9, 1);
  const double y = between(random, 0.3, 0.4);
  const double angle = between(random, 0.05, 0.5);
  const double gap = between(random, -0.01, 0.01);
  const mpm_mesh body = box_mesh(0.25, 0.2, 0.5);
  switch (kind) {
  case TWO_PLATES:
    add_plate(scene, 0, -0.4 * angle, x, y);
    add_plate(scene, -0.3, 0.6 * angle, x, y);
    return moved(body, x - 0.15, y + 1.25, 0);
  case PLATE_AND_WALL:
    add_plate(scene, 0, -angle, 0, y);
    return moved(body, 0, y + 1.25, 0);
  case TWO_BALLS:
    add_ball(scene, given, x - 0.4 - gap, y + 0.3);
    add_ball(scene, given, x + 0.4, y + 0.3 + 0.2 * angle);
    return moved(body, x - 0.125, y + 0.85, 0);
  default:
    add_collider(scene, collider_of(cuboid(x - 0.5, y, -0.2, x + 0.5, 1.8, 0.7)));
    add_ball(scene, given, x - 0.1 + gap, y + 0.6 * angle);
    return moved(body, x - 0.5, y + 0.75, 0);
  }
}

/* Of those that go less than a fifth of a cell in the frame. */
static double top_speed_of_the_stopped(mpm_sim* sim, int64_t frame, double cell) {
  seek(sim, frame - 1);
  double* before = read_field(sim, MPM_FIELD_POSITION);
  seek(sim, frame);
  double* after = read_field(sim, MPM_FIELD_POSITION);
  double* velocity = read_field(sim, MPM_FIELD_VELOCITY);
  double top = 0;
  for (int64_t n = 0; n < 3 * info_of(sim).particle_count; n += 3) {
    const double moved = hypot(hypot(after[n] - before[n], after[n + 1] - before[n + 1]),
                               after[n + 2] - before[n + 2]);
    const double speed = hypot(hypot(velocity[n], velocity[n + 1]), velocity[n + 2]);
    top = moved < 0.2 * cell ? fmax(top, speed) : top;
  }
  free(before);
  free(after);
  free(velocity);
  return top;
}

/* In free fall it would reach 29 m/s. It has less than a fall through five cells gives; or under
 * Classic, whose nodes are free nearer a surface, through a metre. */
static void check_wedges(const setup* given, mpm_method method, int count) {
  uint64_t random = 3;
  for (int n = 0; n < count; n++) {
    const double cell = n / WEDGES % 3 == 2 ? 0.05 : 0.1;
    const mpm_scene_def def = room(given, 2, 2, 0.5, cell);
    mpm_scene* scene = open_scene(&def);
    const mpm_mesh body = add_wedge(scene, given, (wedge)(n % WEDGES), &random);
    add_recipe(scene, body_of(body),
               &(recipe){n / WEDGES % 2 ? "Sand" : "Water", {{"Stiffness", 1e6}}});
    mpm_run_def run = frames_of(given, 0.15, 20);
    run.method = method;
    mpm_sim* sim = start_scene(scene, &run);
    const double fall = method == MPM_CLASSIC ? 1 : 5 * cell;
    CHECK_NEAR(top_speed_of_the_stopped(sim, 20, cell), 0, sqrt(2 * 9.8 * fall));
    CHECK(total_energy(sim, 20) < total_energy(sim, 0));
    mpm_sim_destroy(sim);
  }
}

static void what_jams_gains_no_speed(setup given) {
  check_wedges(&given, MPM_ACCURATE, (given.block.dimension == 2 ? 12 : 1) * WEDGES);
}

static void nor_does_it_under_classic(setup given) {
  check_wedges(&given, MPM_CLASSIC, 9 * WEDGES);
}

/* The plates meet above the floor, so they bear all of it. */
static void a_wedge_bears_the_weight_of_what_has_jammed(setup given) {
  for (int n = 0; n < 2; n++) {
    const mpm_scene_def def = room(&given, 2, 2, 0.5, n ? 0.05 : 0.1);
    mpm_scene* scene = open_scene(&def);
    add_plate(scene, 0, -0.04, 0.937, 0.337);
    add_plate(scene, -0.3, 0.06, 0.937, 0.337);
    add_recipe(scene, body_of(cuboid(0.88, 1.3, 0, 0.98, 1.5, 0.5)),
               &(recipe){"Water", {{"Stiffness", 1e6}}});
    const mpm_run_def run = frames_of(&given, 0.2, 20);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 20);
    const double weight = 9.8 * history_at(sim, "Mass", 0, 0);
    CHECK_WITHIN(-history_mean(sim, "Force Left", 11, 1) - history_mean(sim, "Force Right", 11, 1),
                 weight, 0.03);
    mpm_sim_destroy(sim);
  }
}

/* Each lands just inside an edge. It has less speed than a fall through a cell gives. */
static void a_drop_on_an_edge_gains_no_speed(setup given) {
  for (int n = 0; n < 8; n++) {
    const mpm_scene_def def = room(&given, 2, 2, 1, 0.1);
    mpm_scene* scene = open_scene(&def);
    const int inside = 1 + n / 2;
    const double at[3] = {1.037 - 0.005 * inside, 1.5, given.block.dimension == 3 ? 0.5 : 0};
    mpm_body_def drop = body_of((mpm_mesh){0});
    drop.count = 1;
    drop.positions = at;
    add_recipe(scene, drop, &(recipe){n % 2 ? "Sand" : "Water", {{"Stiffness", 1e6}}});
    add_collider(scene, collider_of(cuboid(0.4, -0.1, -0.2, 1.037, 0.563, 1.2)));
    const mpm_run_def run = frames_of(&given, 0.15, 20);
    mpm_sim* sim = start_scene(scene, &run);
    CHECK_NEAR(top_speed_of_the_stopped(sim, 20, 0.1), 0, sqrt(2 * 9.8 * 0.1));
    mpm_sim_destroy(sim);
  }
}

TEST_MAIN(SINGLE(what_jams_gains_no_speed), ONCE(nor_does_it_under_classic),
          ONCE(a_wedge_bears_the_weight_of_what_has_jammed),
          SINGLE(a_drop_on_an_edge_gains_no_speed))
