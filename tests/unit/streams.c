/* Material that comes from emitters, and that leaves by open walls. */
#include "support/harness.h"
#include "support/staging.h"

static const stuff WATER = {"Water", 1000, 1e5, 0};

#define CELL 0.02
#define SIDE 0.08
#define SPEED 2.0

/* A square nozzle at x = 0.1, in a weightless pipe. */
static mpm_scene* pipe(const setup* given, mpm_contact end, double start, double stop) {
  mpm_scene_def def = room(given, 0.7, 0.2, 0.2, CELL);
  def.gravity[1] = 0;
  def.walls[1] = end;
  mpm_scene* scene = open_scene(&def);
  mpm_emitter_def nozzle = emitter_of(moved(partition(SIDE, SIDE), 0.1, 0.06, 0.06));
  nozzle.name = "Nozzle";
  nozzle.velocity[0] = SPEED;
  nozzle.velocity[1] = 0;
  nozzle.start_time = start;
  nozzle.stop_time = stop;
  add_emitter(scene, nozzle, WATER);
  return scene;
}

static double mass_in_unit_length(const setup* given) {
  return WATER.density * SIDE * (given->block.dimension == 3 ? SIDE : 1);
}

static void a_stream_is_even_at_any_frame_interval(setup given) {
  enum { STRETCHES = 10 };
  const int frame_counts[] = {1, 7, 150};
  for (int n = 0; n < 3; n++) {
    const mpm_run_def run = frames_of(&given, 0.2 / frame_counts[n], frame_counts[n]);
    mpm_sim* sim = start_scene(pipe(&given, MPM_SEPARATE, 0, 0), &run);
    seek(sim, frame_counts[n]);
    double* position = read_field(sim, MPM_FIELD_POSITION);
    double* mass = read_field(sim, MPM_FIELD_MASS);
    double* id = read_field(sim, MPM_FIELD_ID);
    double masses[STRETCHES] = {0};
    for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
      masses[(int)fmin(fmax((position[3 * i] - 0.1) / 0.04, 0), STRETCHES - 1)] += mass[i];
      CHECK(id[i] == (double)i);
    }
    for (int i = 0; i < STRETCHES; i++) {
      CHECK_NEAR(masses[i] / (0.04 * mass_in_unit_length(&given)), 1, 1e-3);
    }
    CHECK_NEAR(spread_of(sim, MPM_FIELD_VELOCITY, 0, -1).least, SPEED, 1e-2);
    CHECK(!mpm_sim_next_warning(sim));
    free(position);
    free(mass);
    free(id);
    mpm_sim_destroy(sim);
  }
}

static void a_stream_starts_and_stops(setup given) {
  const mpm_run_def run = frames_of(&given, 0.04, 5);
  mpm_sim* sim = start_scene(pipe(&given, MPM_SEPARATE, 0.05, 0.15), &run);
  seek(sim, 1);
  CHECK(info_of(sim).particle_count == 0);
  CHECK(mpm_sim_read(sim, MPM_FIELD_POSITION, MPM_FLOAT64, NULL, 0, NULL) == MPM_OK);
  seek(sim, 5);
  const double flowed[] = {0, 0, 0.03, 0.07, 0.1, 0.1};
  for (int frame = 0; frame <= 5; frame++) {
    CHECK_NEAR(history_at(sim, "Mass", frame, 0) / mass_in_unit_length(&given),
               SPEED * flowed[frame], 1e-6);
  }
  mpm_sim_destroy(sim);
}

static void a_slanted_disc_gives_the_area_seen_along_the_stream(setup given) {
  given.block.dimension = 3;
  mpm_scene_def def = room(&given, 0.4, 0.4, 0.4, CELL);
  mpm_scene* scene = open_scene(&def);
  const mpm_mesh disc = turned_mesh((const double[]){0, 0, 0.1, 0}, 2, 200);
  add_emitter(scene, emitter_of(moved(rotated(disc, 2, 0.5), 0.2, 0.3, 0.2)), WATER);
  const mpm_run_def run = frames_of(&given, 0.05, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  CHECK_WITHIN(history_at(sim, "Mass", 1, 0), 1000 * TURN / 2 * 0.01 * cos(0.5) * 0.05, 0.01);
  mpm_sim_destroy(sim);
}

static void an_open_wall_removes_what_passes(setup given) {
  mpm_run_def run = frames_of(&given, 0.1, 8);
  run.cache_limit = 100;
  mpm_sim* sim = start_scene(pipe(&given, MPM_OPEN, 0, 0.45), &run);
  seek(sim, 4);
  const uint64_t played = hash_frame(sim);
  const int64_t count = info_of(sim).particle_count;
  const spread ids = spread_of(sim, MPM_FIELD_ID, 0, -1);
  CHECK_NEAR(history_at(sim, "Mass", 4, 0) / mass_in_unit_length(&given), 0.6, 1e-6);
  CHECK_NEAR(ids.least, (double)count / 3, 0);
  CHECK_NEAR(ids.most - ids.least + 1, (double)count, 0);
  CHECK(spread_of(sim, MPM_FIELD_POSITION, 0, -1).most < 0.7);
  CHECK_NEAR(spread_of(sim, MPM_FIELD_DISPLACEMENT, 0, -1).mean, 0.3, 1e-3);
  seek(sim, 8);
  CHECK(info_of(sim).particle_count == 0 && history_at(sim, "Mass", 8, 0) == 0);
  CHECK(history_mean(sim, "Force WallXMax", 1, 0) == 0);
  seek(sim, 4);
  CHECK(hash_frame(sim) == played);
  mpm_sim_destroy(sim);
}

static void a_stream_too_long_for_memory_is_refused_at_once(setup given) {
  mpm_error error;
  mpm_run_def run = frames_of(&given, 1, 20000);
  run.memory_limit = 100;
  CHECK_FAILURE(scene_status(pipe(&given, MPM_SEPARATE, 0, 0), &run, &error), MPM_OVER_LIMIT,
                &error, "would need about");
  CHECK(scene_status(pipe(&given, MPM_OPEN, 0, 0), &run, &error) == MPM_OK);
}

TEST_MAIN(EACH(a_stream_is_even_at_any_frame_interval), EACH(a_stream_starts_and_stops),
          ONCE(a_slanted_disc_gives_the_area_seen_along_the_stream),
          EACH(an_open_wall_removes_what_passes),
          ONCE(a_stream_too_long_for_memory_is_refused_at_once))
