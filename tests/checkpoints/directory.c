/* What a directory comes to hold: the limit, the history's files, and what is not ours. */
#include "checkpoints/files.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/* Large enough that its history counts for little. Returns a checkpoint's size, in MiB. */
static double make_heavy(setup* given) {
  given->block.particle_count = 4000;
  given->run.frame_interval = 2e-4;
  return (4000 * 64.0 + 10000) / MIB;
}

static bool has_frame(const file_name* directory, int frame) {
  return *checkpoint_of(directory, frame).text;
}

static void the_limit_holds_and_frames_stay_evenly_spread(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.run.disk_limit = 6.5 * make_heavy(&given);
  mpm_sim* sim = start_block(&given);
  for (int frame = 1; frame <= 35; frame++) {
    seek(sim, frame);
    CHECK(has_frame(&directory, frame));
    CHECK((double)files_in(&directory, "").bytes <= given.run.disk_limit * MIB);
  }
  for (int frame = 8; frame <= 32; frame += 8) {
    CHECK(has_frame(&directory, frame));
  }
  CHECK(frames_computed(sim, 11) == 3 && has_frame(&directory, 11) && has_frame(&directory, 35));
  CHECK(is_quiet(sim));
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static bool resumes_at(const setup* given, int64_t frame) {
  mpm_sim* sim = start_block(given);
  const bool resumes = frames_computed(sim, frame) == 0 && is_quiet(sim);
  mpm_sim_destroy(sim);
  return resumes;
}

static setup with_stiffness(setup given, double stiffness) {
  given.block.stiffness = stiffness;
  return given;
}

static void jobs_that_take_turns_each_keep_their_furthest_frame(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.run.disk_limit = 2.5 * make_heavy(&given);
  const setup jobs[] = {given, with_stiffness(given, 300)};
  mpm_sim* sims[] = {start_block(&jobs[0]), start_block(&jobs[1])};
  for (int turn = 0; turn < 10; turn++) {
    seek(sims[turn % 2], 1 + turn / 2);
    CHECK(turn == 0 || resumes_at(&jobs[1 - turn % 2], (turn + 1) / 2));
    CHECK(resumes_at(&jobs[turn % 2], 1 + turn / 2) && is_quiet(sims[turn % 2]));
    CHECK((double)files_in(&directory, "").bytes <= given.run.disk_limit * MIB);
  }
  mpm_sim_destroy(sims[0]);
  mpm_sim_destroy(sims[1]);
  remove_directory(&directory);
}

static void when_others_fill_the_limit_a_new_scene_says_so_and_an_old_one_goes_on(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  const double each = make_heavy(&given);
  for (int scene = 1; scene <= 3; scene++) {
    given.block.stiffness = 100 * scene;
    run_through(&given, 2);
  }
  given.run.disk_limit = 2.5 * each;
  const setup late = with_stiffness(given, 50);
  mpm_sim* sim = start_block(&late);
  seek(sim, 3);
  CHECK(warns_of(sim, "would start again if it were killed. Raise DiskLimit") && is_quiet(sim));
  CHECK(describes(sim, "not reaching the disk") && files_in(&directory, "").count == 6);

  CHECK(configure_block(sim, &given, NULL) == MPM_OK && frames_computed(sim, 5) == 3);
  CHECK(warns_of(sim, "They are kept, and no others") && is_quiet(sim));
  CHECK(files_in(&directory, "2.checkpoint").count == 2 && files_in(&directory, "").count == 3);
  CHECK(resumes_at(&given, 5));
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void another_scene_keeps_its_history_and_the_frame_that_it_would_resume_from(setup given) {
  const file_name directory = new_directory();
  const setup first = given = small_run(given, &directory);
  run_through(&first, 203);
  given.run.disk_limit = 2.5 * make_heavy(&given);
  CHECK(truncate(checkpoint_of(&directory, 203).text, 1000) == 0);
  run_through(&given, 3);
  CHECK(has_frame(&directory, 203) && resumes_at(&first, 202) && !has_frame(&directory, 200));

  run_through(&first, 99);
  CHECK(remove(files_in(&directory, "000100.history").last.text) == 0);
  run_through(&given, 4);
  CHECK(has_frame(&directory, 203) && resumes_at(&first, 99) && !has_frame(&directory, 96));
  remove_directory(&directory);
}

static void a_limit_too_small_warns_once_and_removes_nothing(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  const double each = make_heavy(&given);
  run_through(&given, 2);
  given.run.disk_limit = 0;
  run_through(&given, 4);
  given.run.disk_limit = 1.5 * each;
  mpm_sim* sim = start_block(&given);
  CHECK(frames_computed(sim, 5) == 3 && describes(sim, "not reaching the disk"));
  CHECK(warns_of(sim, "Raise DiskLimit") && is_quiet(sim));
  CHECK(files_in(&directory, "").count == 2 && has_frame(&directory, 2));

  given.run.disk_limit = 2.5 * each;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && frames_computed(sim, 5) == 0);
  CHECK(has_frame(&directory, 5) && !describes(sim, "not reaching the disk"));
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void a_directory_given_late_is_made_and_takes_the_frame_reached(setup given) {
  const file_name top = new_directory();
  const file_name middle = path_in(&top, "not yet");
  const file_name directory = path_in(&middle, "there/");
  given = small_run(given, &directory);
  given.run.checkpoint_directory = "";
  mpm_sim* sim = start_block(&given);
  seek(sim, 230);
  given.run.checkpoint_directory = directory.text;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && frames_computed(sim, 230) == 0);
  mpm_sim* later = start_block(&given);
  CHECK(frames_computed(later, 230) == 0 && hash_frame(later) == hash_frame(sim));
  mpm_sim_destroy(sim);
  mpm_sim_destroy(later);
  remove_directory(&directory);
  remove_directory(&middle);
  remove_directory(&top);
}

static void the_history_is_not_written_over_and_over(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  run_through(&given, 305);
  CHECK(files_in(&directory, ".history").count == 3);
  CHECK(files_in(&directory, "305.checkpoint").bytes ==
        files_in(&directory, "005.checkpoint").bytes);
  mpm_sim* sim = start_block(&given);
  CHECK(mpm_sim_load(sim, checkpoint_of(&directory, 305).text, NULL) == MPM_OK);
  CHECK(hash_frame(sim) == unbroken_hash(given, 305));
  mpm_sim_destroy(sim);

  /* Only the rows that are lost are computed again. */
  CHECK(truncate(files_in(&directory, "000100.history").last.text, 1000) == 0);
  for (int frame = 101; frame < 200; frame++) {
    CHECK(remove(checkpoint_of(&directory, frame).text) == 0);
  }
  sim = start_block(&given);
  CHECK(frames_computed(sim, 305) == 100 && hash_frame(sim) == unbroken_hash(given, 305));
  CHECK(warns_of(sim, "000100.history\" is truncated") && is_quiet(sim));
  mpm_sim_destroy(sim);
  run_through(&given, 305);
  remove_directory(&directory);
}

static void small_files_are_thinned_at_two_thousand(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  for (int frame = 1; frame <= 2000; frame++) {
    char name[64];
    (void)snprintf(name, sizeof name, "parampm-0123456789abcdef-%06d.checkpoint", frame);
    write_file(path_in(&directory, name).text, "", 0);
  }
  run_through(&given, 3);
  const int left = files_in(&directory, "").count;
  CHECK(left > 1950 && left <= 2000 && has_frame(&directory, 2000));
  remove_directory(&directory);
}

static void files_of_others_are_never_touched(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.run.disk_limit = 2.5 * make_heavy(&given);
  const char* const names[] = {"notes.txt", "parampm-0123456789abcdef-000001.checkpoint",
                               "parampm-0123456789abcdef-000002.checkpoint",
                               "parampm-0123456789abcdef-000002.checkpoint.bak",
                               "parampm-0123456789abcdef-000003.checkpoint.mine.part"};
  for (int n = 0; n < 5; n++) {
    write_file(path_in(&directory, names[n]).text, "Mine", 4);
  }
  const file_name link = path_in(&directory, "parampm-0123456789abcdef-000005.checkpoint");
  const file_name pipe = path_in(&directory, "parampm-0123456789abcdef-000007.checkpoint");
  CHECK(symlink(names[0], link.text) == 0 && mkfifo(pipe.text, 0600) == 0);
  run_through(&given, 6);
  for (int n = 0; n < 5; n++) {
    CHECK(file_holds(path_in(&directory, names[n]).text, "Mine", 4));
  }
  CHECK(files_in(&directory, "").count == 8);

  mpm_error error;
  mpm_sim* sim = start_block(&given);
  seek(sim, 6);
  const file_name refused[] = {path_in(&directory, names[0]), link, pipe, directory};
  for (int n = 0; n < 4; n++) {
    CHECK_FAILURE(mpm_sim_save(sim, refused[n].text, &error), MPM_FILE_FAILURE, &error,
                  "may replace");
    CHECK(mpm_sim_load(sim, refused[n].text, NULL) == MPM_FILE_FAILURE);
  }
  CHECK(file_holds(link.text, "Mine", 4) && files_in(&directory, "").count == 8);
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

static void bad_arguments_are_named(setup given) {
  const file_name directory = new_directory();
  const file_name path = path_in(&directory, "saved");
  given = small_run(given, &directory);
  mpm_error error;
  mpm_sim* sim = new_sim();
  CHECK_FAILURE(mpm_sim_load(sim, path.text, &error), MPM_INVALID, &error, "Configure it");
  CHECK_FAILURE(mpm_sim_save(NULL, path.text, &error), MPM_INVALID, &error, "NULL");
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK_FAILURE(mpm_sim_save(sim, path.text, &error), MPM_INVALID, &error, "No frame");
  CHECK_FAILURE(mpm_sim_load(sim, path.text, &error), MPM_FILE_FAILURE, &error, "No such file");
  seek(sim, 3);
  CHECK_FAILURE(mpm_sim_save(sim, NULL, &error), MPM_INVALID, &error, "Name a file");
  CHECK_FAILURE(mpm_sim_save(sim, path_in(&path, "below").text, &error), MPM_FILE_FAILURE, &error,
                "cannot be written: No such file");
  CHECK(mpm_sim_save(sim, path.text, NULL) == MPM_OK);
  given.run.duration = 2 * given.run.frame_interval;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK_FAILURE(mpm_sim_load(sim, path.text, &error), MPM_INVALID, &error, "Raise Duration");
  given.block.stiffness++;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK_FAILURE(mpm_sim_load(sim, path.text, &error), MPM_INVALID, &error, "another scene");

  char long_path[MPM_MAX_PATH + 2] = "";
  given.run.checkpoint_directory = memset(long_path, 'x', MPM_MAX_PATH + 1);
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_INVALID, &error, "CheckpointDirectory");
  CHECK_FAILURE(mpm_sim_load(sim, long_path, &error), MPM_INVALID, &error, "longer than");
  given.run.disk_limit = NAN;
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_INVALID, &error, "DiskLimit");
  mpm_sim_destroy(sim);
  remove_directory(&directory);
}

TEST_MAIN(ONCE(the_limit_holds_and_frames_stay_evenly_spread),
          ONCE(jobs_that_take_turns_each_keep_their_furthest_frame),
          ONCE(when_others_fill_the_limit_a_new_scene_says_so_and_an_old_one_goes_on),
          ONCE(another_scene_keeps_its_history_and_the_frame_that_it_would_resume_from),
          ONCE(a_limit_too_small_warns_once_and_removes_nothing),
          ONCE(a_directory_given_late_is_made_and_takes_the_frame_reached),
          ONCE(the_history_is_not_written_over_and_over),
          ONCE(small_files_are_thinned_at_two_thousand), ONCE(files_of_others_are_never_touched),
          ONCE(bad_arguments_are_named))
