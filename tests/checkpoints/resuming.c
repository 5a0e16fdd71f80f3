/* A run goes on from disk as though it had never stopped, on every backend. */
#include "checkpoints/files.h"

static mpm_sim* start_workshop(const setup* given, const char* directory) {
  mpm_run_def run = workshop_frames(given);
  run.checkpoint_directory = directory;
  mpm_sim* sim = start_scene(workshop(given), &run);
  while (mpm_sim_next_warning(sim)) {
  }
  return sim;
}

/* Particles come and go there, and colliders move. */
static void a_resumed_run_has_the_bits_of_an_unbroken_one(setup given) {
  const file_name directory = new_directory();
  mpm_sim* unbroken = start_workshop(&given, NULL);
  for (int frame = 1; frame <= 3; frame += 2) {
    mpm_sim* sim = start_workshop(&given, directory.text);
    CHECK(frames_computed(sim, frame) == (frame + 1) / 2 && is_quiet(sim));
    CHECK(info_of(sim).loaded_frame == (frame == 1 ? -1 : 1));
    CHECK(!info_of(sim).loaded_from_elsewhere && !describes(sim, "may differ"));
    seek(unbroken, frame);
    CHECK(hash_frame(sim) == hash_frame(unbroken));
    mpm_sim_destroy(sim);
  }
  mpm_sim_destroy(unbroken);
  remove_directory(&directory);
}

static void going_back_reads_what_memory_does_not_hold(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  mpm_sim* sim = start_block(&given);
  CHECK(frames_computed(sim, 4) == 4);
  CHECK(frames_computed(sim, 2) == 0 && hash_frame(sim) == unbroken_hash(given, 2));
  CHECK(describes(sim, "Resumed from disk at time 0.0008"));
  CHECK(frames_computed(sim, 5) == 1 && hash_frame(sim) == unbroken_hash(given, 5));
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void a_saved_frame_loads_and_goes_on(setup given) {
  const file_name directory = new_directory();
  const file_name path = path_in(&directory, "saved");
  given = small_run(given, &directory);
  given.run.checkpoint_directory = NULL;
  given.run.cache_limit = 1;
  mpm_sim* saver = start_block(&given);
  mpm_sim* loader = start_block(&given);
  for (int frame = 0; frame <= 4; frame += 2) {
    seek(saver, frame);
    CHECK(mpm_sim_save(saver, path.text, NULL) == MPM_OK);
    CHECK(mpm_sim_load(loader, path.text, NULL) == MPM_OK);
    CHECK(info_of(loader).frame == frame && hash_frame(loader) == hash_frame(saver));
    CHECK(frames_computed(loader, frame + 1) == 1);
    CHECK(hash_frame(loader) == unbroken_hash(given, frame + 1));
  }
  CHECK(files_in(&directory, "").count == 1);
  CHECK(frames_computed(loader, 2) == 1 && hash_frame(loader) == unbroken_hash(given, 2));
  mpm_sim_destroy(saver);
  mpm_sim_destroy(loader);
  remove_directory(&directory);
}

static void another_backend_goes_on_and_says_so(setup given) {
  const file_name directory = new_directory();
  setup other = given;
  const bool serial = given.run.backend == MPM_BACKEND_SERIAL;
  choose_target(serial ? "baseline" : "serial", &other.run);
  mpm_sim* first = start_workshop(&other, directory.text);
  seek(first, 1);
  mpm_sim* second = start_workshop(&given, directory.text);
  CHECK(frames_computed(second, 1) == 0 && hash_frame(second) == hash_frame(first));
  CHECK(frames_computed(second, 2) == 1 && info_of(second).loaded_from_elsewhere);
  CHECK(describes(second, serial ? "OpenMP, baseline, 1 rank, so" : "Serial, 1 rank, so"));
  mpm_sim* third = start_workshop(&given, directory.text);
  CHECK(frames_computed(third, 2) == 0 && info_of(third).loaded_from_elsewhere);

  /* It ends where the first would have, but for rounding. */
  remove_directory(&directory);
  mpm_run_def run = workshop_frames(&other);
  mpm_scene* scene = workshop(&other);
  CHECK(mpm_sim_configure(first, scene, &run, NULL) == MPM_OK && frames_computed(first, 2) == 1);
  CHECK(info_of(first).particle_count == info_of(second).particle_count &&
        field_difference(first, second, MPM_FIELD_POSITION) < by_precision(&given, 1e-4, 1e-10));
  mpm_scene_destroy(scene);
  mpm_sim_destroy(first);
  mpm_sim_destroy(second);
  mpm_sim_destroy(third);
}

TEST_MAIN(EACH(a_resumed_run_has_the_bits_of_an_unbroken_one),
          SINGLE(going_back_reads_what_memory_does_not_hold),
          SINGLE(a_saved_frame_loads_and_goes_on), ONCE(another_backend_goes_on_and_says_so))
