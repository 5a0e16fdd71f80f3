/* What a scene makes of the bodies that it is given. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

static const stuff WATER = {"Water", 1000, 1e5, 0};

static mpm_scene* unit_room(const setup* given) {
  const mpm_scene_def def = room(given, 1, 1, 1, 0.05);
  return open_scene(&def);
}

static mpm_sim* first_frame(const setup* given, mpm_scene* scene) {
  const mpm_run_def run = frames_of(given, 0.01, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 0);
  return sim;
}

static void add_named(mpm_scene* scene, const char* name, mpm_mesh surface) {
  mpm_body_def body = body_of(surface);
  body.name = name;
  add_made_of(scene, body, WATER);
}

static double volume_of(const setup* given, mpm_sim* sim, int body) {
  const spread masses = spread_of(sim, MPM_FIELD_MASS, 0, body);
  return masses.mean * (double)masses.count / WATER.density *
         (given->block.dimension == 2 ? 0.4 : 1);
}

static void a_ball_with_every_default(setup given) {
  mpm_scene_def def = room(&given, 0, 0, 0, 0);
  mpm_scene* scene = open_scene(&def);
  mpm_body_def ball = body_of(moved(sphere_mesh(0.5, 20000), 3, 2, 1));
  ball.angular_velocity[2] = 2;
  add_made_of(scene, ball, WATER);
  mpm_sim* sim = first_frame(&given, scene);
  const mpm_info info = info_of(sim);
  const double mass = history_at(sim, "Mass", 0, 0);
  CHECK_WITHIN((double)info.particle_count, 50000, 0.05);
  CHECK_WITHIN(mass, 1000 * TURN / (info.dimension == 3 ? 12 : 8), 0.002);
  CHECK_WITHIN((double)info.particle_count *
                   pow(info.particle_radius / 0.5, (double)info.dimension),
               1, 0.002);
  CHECK_WITHIN(history_at(sim, "KineticEnergy", 0, 0), mass * (info.dimension == 3 ? 0.2 : 0.25),
               0.005);
  for (int a = 0; a < info.dimension; a++) {
    CHECK_NEAR(spread_of(sim, MPM_FIELD_POSITION, a, -1).mean, 3 - a, 1e-3);
    CHECK_NEAR(history_at(sim, "Momentum", 0, a) / mass, 0, 1e-6);
    CHECK_NEAR(info.lower[a], 2 - a, 1e-3);
  }
  CHECK(mpm_sim_next_warning(sim) == NULL);
  mpm_sim_destroy(sim);
}

static void what_pokes_out_or_overlaps_is_trimmed(setup given) {
  mpm_scene* scene = unit_room(&given);
  add_named(scene, "Pool", cuboid(-0.2, 0, 0.3, 1, 0.4, 0.7));
  add_named(scene, "Float", cuboid(0.2, 0.3, 0.3, 0.4, 0.5, 0.7));
  mpm_collider_def pier = collider_of(cuboid(0.7, -0.1, 0.1, 0.8, 0.6, 0.9));
  pier.name = "Pier";
  add_collider(scene, pier);
  mpm_sim* sim = first_frame(&given, scene);
  CHECK(warns_of(sim, "\"Pool\" is partly outside Bounds"));
  CHECK(warns_of(sim, "in collider \"Pier\""));
  CHECK(warns_of(sim, "in body \"Float\""));
  CHECK(mpm_sim_next_warning(sim) == NULL);
  CHECK_WITHIN(volume_of(&given, sim, 0), 0.4 * (0.4 - 0.02 - 0.04), 1e-4);
  CHECK_WITHIN(volume_of(&given, sim, 1), 0.4 * 0.04, 1e-4);
  CHECK(spread_of(sim, MPM_FIELD_POSITION, 0, -1).least > 0);
  mpm_sim_destroy(sim);
}

static void points_are_taken_as_they_are(setup given) {
  const double positions[] = {0.5, 0.5, 0.5, 7, 0.5, 0.5, 0.25, 0.75, 0.5};
  mpm_body_def points = body_of((mpm_mesh){0});
  points.count = 3;
  points.positions = positions;
  points.velocities = (const double[]){1, 0, 0, 2, 0, 0, 3, 0, 0};
  points.volumes = (const double[]){1e-3, 2e-3, 3e-3};
  points.velocity[0] = 10;
  mpm_scene* scene = unit_room(&given);
  add_made_of(scene, points, WATER);
  mpm_sim* sim = first_frame(&given, scene);
  CHECK(warns_of(sim, "particles a cell"));
  CHECK(warns_of(sim, "1 of its 3 particles are outside Bounds"));
  const spread indices = spread_of(sim, MPM_FIELD_POINT_INDEX, 0, -1);
  CHECK(indices.count == 2 && indices.least == 0 && indices.most == 2);
  CHECK_NEAR(history_at(sim, "Momentum", 0, 0), 1 * 11 + 3 * 13, 1e-4);
  CHECK_NEAR(spread_of(sim, MPM_FIELD_POSITION, 1, -1).most, 0.75, 1e-7);
  mpm_sim_destroy(sim);
}

/* A shear, of the rate given. It fails at a rate of 0. */
static int shear(const double* positions, int64_t count, double* velocities, void* rate) {
  for (int64_t i = 0; i < count; i++) {
    velocities[3 * i] = *(double*)rate * positions[3 * i + 1];
    velocities[3 * i + 1] = velocities[3 * i + 2] = 0;
  }
  return *(double*)rate == 0;
}

static mpm_scene* sheared(const setup* given, double* rate, uint64_t key) {
  mpm_scene* scene = unit_room(given);
  mpm_body_def body = body_of(cuboid(0.1, 0.2, 0.1, 0.9, 0.8, 0.5));
  body.velocity[0] = 1;
  body.velocity_field = shear;
  body.user_data = rate;
  body.velocity_field_key = key;
  add_made_of(scene, body, WATER);
  add_collider(scene, collider_of(cuboid(0.33, -1, -1, 0.52, 0.41, 2)));
  return scene;
}

static void check_shear(int rank, void* context) {
  (void)rank;
  const setup* given = context;
  const mpm_run_def run = frames_of(given, 0.01, 1);
  mpm_sim* sim = new_sim();
  for (uint64_t key = 0; key < 2; key++) {
    double rate = 2 + (double)key;
    mpm_error error;
    mpm_scene* scene = sheared(given, &rate, key);
    require(mpm_sim_configure(sim, scene, &run, &error), &error);
    mpm_scene_destroy(scene);
    seek(sim, 0);
    double* positions = read_field(sim, MPM_FIELD_POSITION);
    double* velocities = read_field(sim, MPM_FIELD_VELOCITY);
    double worst = 0;
    for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
      worst = fmax(worst, fabs(velocities[3 * i] - 1 - rate * positions[3 * i + 1]));
    }
    CHECK_NEAR(worst, 0, 1e-5);
    free(positions);
    free(velocities);
  }
  mpm_sim_destroy(sim);
}

static void a_velocity_field_moves_each_particle_that_is_kept(setup given) {
  on_ranks(1, check_shear, &given);
  on_ranks(3, check_shear, &given);
}

static void a_bad_velocity_field_is_refused(setup given) {
  mpm_error error;
  CHECK_FAILURE(scene_status(sheared(&given, &(double){0}, 0), &given.run, &error), MPM_INVALID,
                &error, "velocity field gave no values");
  CHECK_FAILURE(scene_status(sheared(&given, &(double){NAN}, 0), &given.run, &error), MPM_INVALID,
                &error, "Velocity along x must");
  mpm_scene* scene = unit_room(&given);
  mpm_body_def point = body_of((mpm_mesh){0});
  point.count = 1;
  point.positions = (const double[]){0.5, 0.5, 0.5};
  point.velocity_field = shear;
  CHECK_FAILURE(mpm_scene_add_body(scene, &point, &error), MPM_INVALID, &error, "Only a surface");
  mpm_scene_destroy(scene);
}

static void few_particles_a_cell_get_a_warning(setup given) {
  mpm_scene_def def = room(&given, 1, 1, 1, 0.05);
  def.particles_per_cell = 3;
  mpm_scene* scene = open_scene(&def);
  add_named(scene, "Mist", box_mesh(0.3, 0.3, 0.3));
  mpm_sim* sim = first_frame(&given, scene);
  CHECK(warns_of(sim, "\"Mist\" has too few particles a cell: 3"));
  mpm_sim_destroy(sim);
}

static void check_refused(const setup* given, mpm_mesh surface, const char* cause,
                          const char* cure) {
  mpm_error error;
  mpm_scene* scene = unit_room(given);
  add_named(scene, "Good", box_mesh(0.3, 0.3, 0.3));
  add_named(scene, "Bad %s", surface);
  CHECK_FAILURE(scene_status(scene, &given->run, &error), MPM_INVALID, &error, cause);
  CHECK(strstr(error.message, "Body \"Bad %s\"") && strstr(error.message, cure));
}

static void a_body_that_cannot_be_filled_is_named(setup given) {
  check_refused(&given, cuboid(2, 0, 0, 3, 1, 1), "wholly outside Bounds", "Move it");
  check_refused(&given, cuboid(0.4, 0.5, 0, 0.9, 0.51, 1), "thinner than", "Lower CellSize");
  check_refused(&given, box_mesh(0.3, 0.3, 0.3), "All of it is in body \"Good\"", "Move one");

  mpm_error error;
  mpm_scene* scene = unit_room(&given);
  mpm_body_def body = body_of((mpm_mesh){0});
  body.name = "Part";
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error, "is empty");
  body.material = "Jelly";
  body.parameters = &(mpm_parameter){"PoissonRatio", 0.5};
  body.parameter_count = 1;
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error, "PoissonRatio");
  CHECK(strstr(error.message, "Body \"Part\""));
  CHECK_FAILURE(scene_status(scene, &given.run, &error), MPM_INVALID, &error, "no body");
}

static double automatic_count(const setup* given, mpm_scene* scene) {
  mpm_sim* sim = first_frame(given, scene);
  const double count = (double)info_of(sim).particle_count;
  mpm_sim_destroy(sim);
  return count;
}

static void thin_bounds_get_the_usual_count(setup given) {
  const double sizes[3][3] = {{1, 1e-6, 1}, {1e-3, 1, 1}, {1, 1e-6, 1e-6}};
  for (int n = 0; n < (given.block.dimension == 3 ? 3 : 1); n++) {
    const mpm_scene_def def = room(&given, sizes[n][0], sizes[n][1], sizes[n][2], 0);
    mpm_scene* scene = open_scene(&def);
    add_named(scene, "Slab", cuboid(-1, -1, -1, 1, 1, 1));
    CHECK_WITHIN(automatic_count(&given, scene), 50000, 0.1);
  }
}

static void a_brief_stream_gets_the_usual_count(setup given) {
  given.block.dimension = 3;
  const mpm_scene_def def = room(&given, 0, 0, 0, 0);
  mpm_scene* scene = open_scene(&def);
  mpm_emitter_def tap = emitter_of(box_mesh(1, 0.1, 1));
  tap.stop_time = 1e-6;
  add_emitter(scene, tap, WATER);
  mpm_sim* sim = first_frame(&given, scene);
  CHECK_WITHIN(pow(2 / info_of(sim).cell_size, 2), 50000, 0.1);
  mpm_sim_destroy(sim);
}

/* Each triangle has its corners anywhere in the unit cube. */
static mpm_mesh heap(int count) {
  const mpm_mesh mesh = sheet_mesh(1, 1, (int)sqrt(count / 2.0));
  uint64_t state = 1;
  for (int64_t n = 0; n < 3 * mesh.point_count; n++) {
    ((double*)mesh.points)[n] = (1 + next_random(&state)) / 2;
  }
  return mesh;
}

static void a_heap_of_crossing_triangles_is_refused(setup given) {
  given.block.dimension = 3;
  for (int part = 0; part < 3; part++) {
    mpm_scene* scene = unit_room(&given);
    add_named(scene, "Heap", part == 0 ? heap(800) : box_mesh(0.3, 0.3, 0.3));
    if (part == 1) {
      add_collider(scene, collider_of(heap(2000)));
    } else if (part == 2) {
      add_emitter(scene, emitter_of(heap(20000)), WATER);
    }
    mpm_error error;
    CHECK_FAILURE(scene_status(scene, &given.run, &error), MPM_OVER_LIMIT, &error, "too tangled");
  }
}

/* Water and jelly fall on a turning bar. Lengths are `unit` to the metre, from `origin`. */
static double* fall_in(const setup* given, double unit, double origin) {
  mpm_scene_def def = room(given, 0, 0, 0, 0.025 * unit);
  for (int a = 0; a < 3; a++) {
    def.lower[a] = origin;
    def.upper[a] = origin + 0.5 * unit;
  }
  def.gravity[1] *= unit;
  mpm_scene* scene = open_scene(&def);
  mpm_mesh parts[3] = {cuboid(0.1, 0.25, 0.2, 0.2, 0.35, 0.3),
                       cuboid(0.3, 0.25, 0.2, 0.4, 0.35, 0.3),
                       cuboid(0.06, 0.16, 0.11, 0.44, 0.21, 0.39)};
  for (int n = 0; n < 3; n++) {
    parts[n] = moved(scaled(parts[n], unit), origin, origin, origin);
  }
  const double density = 1000 / (unit * unit * unit);
  add_made_of(scene, body_of(parts[0]), (stuff){"Water", density, 1e5 / unit, 1e-3 / unit});
  add_made_of(scene, body_of(parts[1]), (stuff){"Jelly", density, 1e5 / unit, 0});
  mpm_collider_def bar = collider_of(parts[2]);
  bar.angular_velocity[2] = 1;
  bar.friction = 0.3;
  add_collider(scene, bar);
  const mpm_run_def run = frames_of(given, 0.13, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  double* moved_by = read_field(sim, MPM_FIELD_DISPLACEMENT);
  CHECK(info_of(sim).particle_count == (given->block.dimension == 3 ? 1024 : 128));
  CHECK(history_at(sim, "Force Collider1", 1, 1) < 0);
  mpm_sim_destroy(sim);
  return moved_by;
}

static void units_and_origin_change_nothing(setup given) {
  const double ways[2][2] = {{1000, 0}, {1, 5.4e6}};
  double* plain = fall_in(&given, 1, 0);
  for (int n = 0; n < 2; n++) {
    double* other = fall_in(&given, ways[n][0], ways[n][1]);
    double largest = 0;
    for (int i = 0; i < 3 * (given.block.dimension == 3 ? 1024 : 128); i++) {
      largest = fmax(largest, fabs(other[i] / ways[n][0] - plain[i]));
    }
    CHECK_NEAR(largest, 0, 1e-5);
    free(other);
  }
  free(plain);
}

TEST_MAIN(EACH(a_ball_with_every_default), EACH(what_pokes_out_or_overlaps_is_trimmed),
          EACH(points_are_taken_as_they_are),
          SINGLE(a_velocity_field_moves_each_particle_that_is_kept),
          ONCE(a_bad_velocity_field_is_refused), EACH(few_particles_a_cell_get_a_warning),
          SINGLE(thin_bounds_get_the_usual_count), ONCE(a_brief_stream_gets_the_usual_count),
          ONCE(a_heap_of_crossing_triangles_is_refused),
          EACH(a_body_that_cannot_be_filled_is_named), EACH(units_and_origin_change_nothing))
