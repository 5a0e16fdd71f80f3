/* A frame's work in the directory does not grow with its number. The linker sends the calls that
 * list here to be counted, and those that flush to be skipped. */
#include "checkpoints/files.h"

#include <dirent.h>

enum { PLAYED = 200 };

static int64_t names_read;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
struct dirent* __real_readdir(DIR* directory);

struct dirent* __wrap_readdir(DIR* directory) {
  names_read++;
  return __real_readdir(directory);
}

int __wrap_fsync(int file) {
  (void)file;
  return 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static double names_read_a_frame(mpm_sim* sim, int64_t from) {
  seek(sim, from);
  names_read = 0;
  for (int64_t frame = from + 1; frame <= from + PLAYED; frame++) {
    seek(sim, frame);
  }
  printf("       From frame %d, %.0f names are read a frame\n", (int)from,
         (double)names_read / PLAYED);
  return (double)names_read / PLAYED;
}

/* A listing before a write and one after it serve for as many writes as there are files in 64. */
static void the_last_frames_list_no_more_than_the_first(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.block.particle_count = 1;
  given.run.frame_interval = 1e-5;
  given.run.duration = MPM_MAX_FRAMES * given.run.frame_interval;
  given.run.cache_limit = 100;
  mpm_sim* sim = start_block(&given);
  const double most = 2.5 * 64;
  CHECK(names_read_a_frame(sim, 100) < most);
  given.run.disk_limit = 0;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  seek(sim, MPM_MAX_FRAMES - 2200);
  given.run.disk_limit = 1000;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK(names_read_a_frame(sim, MPM_MAX_FRAMES - PLAYED) < most && is_quiet(sim));
  const int kept = files_in(&directory, ".checkpoint").count;
  CHECK(kept > 1900 && kept <= 2000 && files_in(&directory, ".history").count == 1000);

  mpm_sim* later = start_block(&given);
  CHECK(frames_computed(later, MPM_MAX_FRAMES) == 0 && hash_frame(later) == hash_frame(sim));
  mpm_sim_destroy(later);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void the_limit_holds_between_listings(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.run.disk_limit = 6;
  mpm_sim* sim = start_block(&given);
  for (int frame = 1; frame <= 450; frame++) {
    seek(sim, frame);
    CHECK((double)files_in(&directory, "").bytes <= given.run.disk_limit * (1 << 20));
  }
  CHECK((double)files_in(&directory, "").bytes > 0.95 * given.run.disk_limit * (1 << 20));
  remove_directory(&directory);
  seek(sim, 451);
  CHECK(is_quiet(sim) && files_in(&directory, ".history").count == 4);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

TEST_MAIN(ONCE(the_last_frames_list_no_more_than_the_first), ONCE(the_limit_holds_between_listings))
