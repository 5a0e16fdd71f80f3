/* Going on from frames that were stored before there was a choice of method. Of this scene's files
 * in data/checkpoints, release 5d80048 wrote frames 2 and 6, in format 1, and commit 72e1c7c frame
 * 8, in format 2. The release also wrote frame 1 with a Fixed step. Never write them again. */
#include "checkpoints/files.h"
#include "support/crew.h"

#include <time.h>

#define STEM "parampm-d3060604dede8d73-"

enum { STORED = 3, LAST_STORED = 8, LATER = 11 };
static const char* const FILES[STORED] = {STEM "000002.checkpoint", STEM "000006.checkpoint",
                                          STEM "000008.checkpoint"};

/* As that release gave them: the water's mean x and mean pressure, and the kinetic energy. */
static const double RELEASED[][3] = {
    {0.1875, 0, 0},
    {0.187694555, 1125.04956, 3.89569016},
    {0.189200274, 480.102908, 13.842795},
    {0.191567151, 786.858128, 30.1979693},
    {0.19495517, 1127.24598, 52.1970132},
    {0.19972413, 953.473935, 79.0219985},
    {0.205694676, 1256.05482, 110.78537},
    {0.213157459, 1628.77601, 145.867415},
    {0.222475769, 1638.94601, 184.033958},
};

/* A dam break of default Water, and a block of Rubber, which has more fields under Accurate. */
static mpm_scene* stored_scene(const setup* given) {
  const mpm_scene_def def = room(given, 1.5, 1, 1, 0.125);
  mpm_scene* scene = open_scene(&def);
  const mpm_body_def water = body_of(cuboid(0, 0, 0, 0.375, 0.75, 1));
  add_body(scene, &water);
  free_mesh(water.surface);
  add_made_of(scene, body_of(cuboid(1, 0, 0, 1.25, 0.25, 1)), (stuff){"Rubber", 1000, 1e5, 0});
  return scene;
}

static mpm_run_def run_in(const setup* given, const char* directory) {
  mpm_run_def run = frames_of(given, 0.02, 20);
  run.checkpoint_directory = directory;
  return run;
}

static contents stored_file(int n) {
  char path[MPM_MAX_PATH];
  (void)snprintf(path, sizeof path, "%s/%s", STORED_CHECKPOINTS, FILES[n]);
  return read_file(path);
}

static file_name stored_directory(void) {
  const file_name directory = new_directory();
  for (int n = 0; n < STORED; n++) {
    const contents file = stored_file(n);
    write_file(path_in(&directory, FILES[n]).text, file.at, file.count);
    free(file.at);
  }
  return directory;
}

static void check_untouched(const file_name* directory) {
  for (int n = 0; n < STORED; n++) {
    const contents file = stored_file(n);
    CHECK(file_holds(path_in(directory, FILES[n]).text, file.at, file.count));
    free(file.at);
  }
}

static void check_as_released(mpm_sim* sim, int64_t frame) {
  const double found[] = {spread_of(sim, MPM_FIELD_POSITION, 0, 0).mean,
                          spread_of(sim, MPM_FIELD_PRESSURE, 0, 0).mean,
                          history_at(sim, "KineticEnergy", frame, 0)};
  CHECK(info_of(sim).frame == frame);
  for (int n = 0; n < 3; n++) {
    CHECK_NEAR(found[n], RELEASED[frame][n], 1e-3 * RELEASED[frame][n]);
  }
}

static uint64_t hash_at(mpm_sim* sim, int64_t frame) {
  seek(sim, frame);
  return hash_frame(sim);
}

static uint64_t hash_of_run(const setup* given, mpm_run_def run, int64_t frame) {
  mpm_sim* sim = start_scene(stored_scene(given), &run);
  const uint64_t hash = hash_at(sim, frame);
  mpm_sim_destroy(sim);
  return hash;
}

static void stored_frames_and_those_between_are_the_releases(setup given) {
  const file_name directory = stored_directory();
  const mpm_run_def run = run_in(&given, directory.text);
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  CHECK(describes(sim, "up to time 0.16") && describes(sim, "goes on by another method"));
  seek(sim, LATER);
  for (int frame = 0; frame <= LAST_STORED; frame++) {
    CHECK(frames_computed(sim, frame) == (frame != 0 && frame != 2 && frame != 6 && frame != 8));
    check_as_released(sim, frame);
  }
  CHECK(is_quiet(sim) && info_of(sim).loaded_from_elsewhere);
  CHECK(files_in(&directory, "").count == STORED + LATER - LAST_STORED);
  check_untouched(&directory);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void new_columns_are_unknown_there_but_a_gauge_reads_every_frame(setup given) {
  mpm_run_def run = run_in(&given, STORED_CHECKPOINTS);
  run.disk_limit = 0;
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  seek(sim, LATER);
  CHECK(isnan(history_at(sim, "Center Body1", LAST_STORED, 0)));
  CHECK(isnan(history_at(sim, "FrictionWork", LATER, 0)));
  CHECK(history_at(sim, "Force Body1", LAST_STORED + 2, 0) > 0);
  const double center = history_at(sim, "Center Body1", LATER, 0);

  mpm_scene* scene = stored_scene(&given);
  add_gauge(scene, "G", 0.3, 0.1, 0.5, true);
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK);
  seek(sim, LATER);
  for (int frame = 1; frame <= LATER; frame++) {
    CHECK(history_at(sim, "Displacement G", frame, 0) >
          history_at(sim, "Displacement G", frame - 1, 0));
  }
  CHECK(history_at(sim, "Center Body1", LATER, 0) == center && is_quiet(sim));
  mpm_scene_destroy(scene);
  mpm_sim_destroy(sim);
}

static void the_run_goes_on_by_its_own_method_with_the_same_bits(setup given) {
  const file_name directory = stored_directory();
  mpm_run_def run = run_in(&given, directory.text);
  run.disk_limit = 0;
  const uint64_t jumped = hash_of_run(&given, run, LATER);
  run.method = MPM_CLASSIC;
  CHECK(hash_of_run(&given, run, LATER) != jumped);

  run = run_in(&given, directory.text);
  run.cache_limit = 1;
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  CHECK(frames_computed(sim, LAST_STORED + 1) == 1);
  CHECK_NEAR(history_at(sim, "KineticEnergy", LAST_STORED + 1, 0), 224.6, 22);
  CHECK(frames_computed(sim, 6) == 0 && frames_computed(sim, LATER) == 2);
  CHECK(hash_frame(sim) == jumped);
  run.duration *= 2;
  mpm_scene* scene = stored_scene(&given);
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK && info_of(sim).frame == LATER);
  mpm_sim_destroy(sim);

  /* A later process finds those frames, even once the release's are deleted. */
  for (int deleted = 0; deleted < 2; deleted++) {
    sim = new_sim();
    CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK);
    CHECK(mpm_sim_seek_seconds(sim, LATER) == 0 && frames_computed(sim, LATER) == 0);
    CHECK(hash_frame(sim) == jumped && describes(sim, "another method"));
    mpm_sim_destroy(sim);
    for (int n = 0; n < STORED; n++) {
      (void)remove(path_in(&directory, FILES[n]).text);
    }
  }
  mpm_scene_destroy(scene);
  remove_directory(&directory);
}

static void another_directory_or_a_new_setting_starts_anew(setup given) {
  mpm_run_def run = run_in(&given, STORED_CHECKPOINTS);
  run.disk_limit = 0;
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  mpm_scene* scene = stored_scene(&given);
  seek(sim, LATER);
  run.checkpoint_directory = NULL;
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK && !describes(sim, "release"));
  CHECK(hash_at(sim, LATER) == hash_of_run(&given, run, LATER));
  run.checkpoint_directory = STORED_CHECKPOINTS;
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK && frames_computed(sim, 6) == 0);
  run.damping = 0.1;
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK && frames_computed(sim, 2) == 2);
  mpm_scene_destroy(scene);
  mpm_sim_destroy(sim);
}

/* The chosen stiffness, 2e6, would refuse it. */
static void a_fixed_step_is_judged_by_the_stored_stiffness(setup given) {
  mpm_error error;
  mpm_run_def run = run_in(&given, STORED_CHECKPOINTS);
  run.disk_limit = 0;
  run.time_stepping = MPM_FIXED;
  run.time_step = 2e-3;
  CHECK(scene_status(stored_scene(&given), &run, &error) == MPM_OK);
  run.time_step = 2.001e-3;
  CHECK_FAILURE(scene_status(stored_scene(&given), &run, &error), MPM_UNSTABLE, &error, "Fixed");
}

static void a_full_directory_loses_none_of_them(setup given) {
  const file_name directory = stored_directory();
  mpm_run_def run = run_in(&given, directory.text);
  run.disk_limit = (double)files_in(&directory, "").bytes * 1.45 / (1 << 20);
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  seek(sim, LATER);
  CHECK(warns_of(sim, "Raise DiskLimit") && is_quiet(sim));
  CHECK(files_in(&directory, "").count == STORED + 1 && *checkpoint_of(&directory, LATER).text);
  check_untouched(&directory);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void a_damaged_last_frame_is_computed_again_and_left_alone(setup given) {
  const file_name directory = stored_directory();
  const file_name last = path_in(&directory, FILES[STORED - 1]);
  write_file(last.text, "\x89Para", 5);
  const mpm_run_def run = run_in(&given, directory.text);
  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  CHECK(frames_computed(sim, LATER) == LATER - 6 && warns_of(sim, "truncated"));
  CHECK_NEAR(history_at(sim, "KineticEnergy", LAST_STORED, 0), RELEASED[LAST_STORED][2], 0.2);
  CHECK(file_holds(last.text, "\x89Para", 5));
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void a_named_file_loads_and_so_does_one_that_goes_on_from_it(setup given) {
  const file_name directory = stored_directory();
  const file_name saved = path_in(&directory, "saved");
  mpm_run_def run = run_in(&given, directory.text);
  run.disk_limit = 0;
  const uint64_t continued = hash_of_run(&given, run, LATER);
  run.checkpoint_directory = NULL;
  const uint64_t anew = hash_of_run(&given, run, 3);

  mpm_sim* sim = start_scene(stored_scene(&given), &run);
  const contents file = stored_file(0);
  file.at[file.count - 1] ^= 1;
  write_file(saved.text, file.at, file.count);
  free(file.at);
  CHECK(mpm_sim_load(sim, saved.text, NULL) == MPM_FILE_FAILURE && hash_at(sim, 3) == anew);
  CHECK(mpm_sim_load(sim, path_in(&directory, FILES[1]).text, NULL) == MPM_OK);
  check_as_released(sim, 6);
  CHECK(mpm_sim_load(sim, path_in(&directory, FILES[2]).text, NULL) == MPM_OK);
  seek(sim, LATER - 1);
  CHECK(describes(sim, "another method") && mpm_sim_save(sim, saved.text, NULL) == MPM_OK);
  mpm_sim_destroy(sim);

  sim = start_scene(stored_scene(&given), &run);
  CHECK(mpm_sim_load(sim, saved.text, NULL) == MPM_OK && hash_at(sim, LATER) == continued);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

/* Release 5d80048 wrote its frame 3, with the walls at 1, and water trimmed to them. */
#define OFF_CELLS STORED_CHECKPOINTS "/parampm-7b7cb324c9f71ba8-000003.checkpoint"

static mpm_scene* scene_off_whole_cells(const setup* given) {
  const mpm_scene_def def = room(given, 0.9, 0.93, 1, 0.125);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(cuboid(0.625, 0, 0, 1.25, 0.5, 1)), (stuff){"Water", 1000, 1e5, 0});
  add_made_of(scene, body_of(cuboid(0, 0, 0, 0.25, 0.25, 1)), (stuff){"Jelly", 1000, 1e5, 0});
  return scene;
}

static void check_between_the_releases_walls(mpm_sim* sim) {
  CHECK(info_of(sim).particle_count == 64 && info_of(sim).upper[0] == 1);
  CHECK_NEAR(spread_of(sim, MPM_FIELD_POSITION, 0, 0).most, 0.968730047, 1e-7);
  CHECK(frames_computed(sim, 5) == 2 && frame_is_sound(sim));
  CHECK_WITHIN(history_at(sim, "Mass", 5, 0), 250, 1e-6);
  CHECK_NEAR(spread_of(sim, MPM_FIELD_POSITION, 0, 0).most, 0.97, 0.01);
  seek(sim, 1);
  CHECK_WITHIN(history_at(sim, "Mass", 1, 0), 250, 1e-6);
}

static void walls_stay_where_the_release_put_them(setup given) {
  mpm_run_def run = run_in(&given, STORED_CHECKPOINTS);
  run.disk_limit = 0;
  mpm_scene* scene = scene_off_whole_cells(&given);
  mpm_sim* sim = start_scene(scene_off_whole_cells(&given), &run);
  CHECK(frames_computed(sim, 3) == 0);
  check_between_the_releases_walls(sim);

  run.checkpoint_directory = NULL;
  CHECK(mpm_sim_configure(sim, scene, &run, NULL) == MPM_OK);
  seek(sim, 1);
  CHECK_NEAR(info_of(sim).upper[0], 0.9, 1e-12);
  CHECK_WITHIN(history_at(sim, "Mass", 1, 0), 200, 1e-6);
  CHECK(mpm_sim_load(sim, OFF_CELLS, NULL) == MPM_OK);
  check_between_the_releases_walls(sim);
  mpm_sim_destroy(sim);
  mpm_scene_destroy(scene);
}

/* The release wrote frame 2 of this spinning wedge, whose particles it gave equal masses. */
static void an_askew_solid_keeps_the_releases_particles(setup given) {
  for (int stored = 0; stored < 2; stored++) {
    const mpm_scene_def def = room(&given, 1, 1, 1, 0.125);
    mpm_scene* scene = open_scene(&def);
    mpm_body_def wedge =
        body_of(loop_mesh((const double[]){0.125, 0.25, 0.875, 0.375, 0.375, 0.75}, 3));
    wedge.angular_velocity[2] = 2;
    add_made_of(scene, wedge, (stuff){"Jelly", 1000, 1e5, 0});
    mpm_run_def run = run_in(&given, stored ? STORED_CHECKPOINTS : NULL);
    run.disk_limit = 0;
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 0);
    const spread masses = spread_of(sim, MPM_FIELD_MASS, 0, 0);
    CHECK(masses.count == 44 && (masses.least == masses.most) == stored);
    CHECK_WITHIN(44 * masses.mean, 171.875, 1e-6);
    CHECK_NEAR(history_at(sim, "Momentum", 0, 0), 0, 1e-4);
    if (stored) {
      CHECK(frames_computed(sim, 2) == 0);
      CHECK_WITHIN(spread_of(sim, MPM_FIELD_DISPLACEMENT, 0, 0).least, -0.0206835819, 1e-5);
      CHECK_WITHIN(spread_of(sim, MPM_FIELD_DISPLACEMENT, 1, 0).most, 0.0181915946, 1e-5);
    }
    mpm_sim_destroy(sim);
  }
}

/* So that a seek reports, and can be cancelled, in the middle of each frame. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's name */
int __wrap_clock_gettime(clockid_t which, struct timespec* time) {
  static _Thread_local time_t now;
  (void)which;
  *time = (struct timespec){++now, 0};
  return 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static int cancel_within_a_frame(double fraction, void* sim) {
  (void)fraction;
  return info_of(sim).frame < 0;
}

/* The frame at the handover is in the cache only if it had to be computed. */
static void a_cancel_on_either_side_goes_back_to_the_frame_before(setup given) {
  const file_name directory = stored_directory();
  write_file(path_in(&directory, FILES[STORED - 1]).text, "", 0);
  mpm_run_def run = run_in(&given, directory.text);
  run.disk_limit = 0;
  const uint64_t unbroken = hash_of_run(&given, run, LATER);
  for (int cached = 0; cached < 2; cached++) {
    run.cache_limit = cached;
    mpm_sim* sim = start_scene(stored_scene(&given), &run);
    const mpm_seek_def options = {sizeof options, cancel_within_a_frame, sim, 0};
    const int frames[] = {7, LAST_STORED + 1, LAST_STORED + 2};
    for (int n = 0; n < 3; n++) {
      const uint64_t before = hash_at(sim, frames[n] - 1);
      CHECK(mpm_sim_seek(sim, frames[n], &options, NULL) == MPM_CANCELLED);
      CHECK(hash_frame(sim) == before);
    }
    CHECK(hash_at(sim, LATER) == unbroken);
    mpm_sim_destroy(sim);
  }
  remove_directory(&directory);
}

static void go_on_together(int rank, void* context) {
  (void)rank;
  const setup* given = context;
  mpm_sim* sim = start_scene(stored_scene(given), &given->run);
  CHECK(frames_computed(sim, 7) == 1 && frames_computed(sim, LAST_STORED + 1) == 1);
  CHECK_NEAR(history_at(sim, "KineticEnergy", LAST_STORED + 1, 0), 224.6, 22);
  mpm_sim_destroy(sim);
}

static void ranks_go_on_together(setup given) {
  given.run = run_in(&given, STORED_CHECKPOINTS);
  given.run.disk_limit = 0;
  on_ranks(2, go_on_together, &given);
}

TEST_MAIN(ONCE(stored_frames_and_those_between_are_the_releases),
          ONCE(new_columns_are_unknown_there_but_a_gauge_reads_every_frame),
          ONCE(the_run_goes_on_by_its_own_method_with_the_same_bits),
          ONCE(another_directory_or_a_new_setting_starts_anew),
          ONCE(a_fixed_step_is_judged_by_the_stored_stiffness),
          ONCE(a_full_directory_loses_none_of_them),
          ONCE(a_damaged_last_frame_is_computed_again_and_left_alone),
          ONCE(a_named_file_loads_and_so_does_one_that_goes_on_from_it),
          ONCE(walls_stay_where_the_release_put_them),
          ONCE(an_askew_solid_keeps_the_releases_particles),
          ONCE(a_cancel_on_either_side_goes_back_to_the_frame_before), ONCE(ranks_go_on_together))
