/* One file serves any number of ranks. */
#include "checkpoints/files.h"
#include "support/crew.h"

typedef struct {
  setup given;
  bool workshop; /* or else the block */
  int64_t frame;
  int computed;
  const char *warning, *save_as, *load_from;
  whole_frame whole;
} trial;

static void run_trial(int rank, void* context) {
  (void)rank;
  trial* job = context;
  mpm_sim* sim = job->workshop ? start_scene(workshop(&job->given), &job->given.run)
                               : start_block(&job->given);
  while (mpm_sim_next_warning(sim)) {
  }
  CHECK(!job->load_from || mpm_sim_load(sim, job->load_from, NULL) == MPM_OK);
  CHECK(frames_computed(sim, job->frame) == job->computed);
  CHECK((!job->warning || warns_of(sim, job->warning)) && is_quiet(sim));
  CHECK(!job->save_as || mpm_sim_save(sim, job->save_as, NULL) == MPM_OK);
  add_piece(&job->whole, sim);
  mpm_sim_destroy(sim);
}

static whole_frame on(int ranks, trial job, int64_t frame, int computed) {
  job.frame = frame;
  job.computed = computed;
  on_ranks(ranks, run_trial, &job);
  return job.whole;
}

/* Frees the first. */
static bool same_bits(whole_frame ours, const whole_frame* theirs) {
  bool same = ours.ids == theirs->ids && ours.count == theirs->count &&
              ours.history_length == theirs->history_length &&
              memcmp(ours.history, theirs->history, ours.history_length * sizeof(double)) == 0;
  for (mpm_field field = 0; same && mpm_field_name(field); field++) {
    same = memcmp(ours.fields[field], theirs->fields[field],
                  (size_t)(ours.ids * mpm_field_components(field)) * sizeof(double)) == 0;
  }
  free_whole(&ours);
  return same;
}

static void check_resuming(trial job) {
  const file_name directory = new_directory();
  job.given.run.checkpoint_directory = NULL;
  whole_frame unbroken = on(3, job, 3, 3);
  job.given.run.checkpoint_directory = directory.text;
  whole_frame first = on(3, job, 2, 2);
  for (int ranks = 1; ranks <= 4; ranks++) {
    const whole_frame read = on(ranks, job, 2, 0);
    CHECK(read.infos[0].loaded_from_elsewhere == (ranks != 3) && same_bits(read, &first));
  }
  CHECK(same_bits(on(3, job, 3, 1), &unbroken));

  /* The last rank alone reads the last byte. */
  const file_name path = checkpoint_of(&directory, 3);
  const contents file = read_file(path.text);
  file.at[file.count - 4] ^= 1;
  write_file(path.text, file.at, file.count);
  job.warning = "is damaged";
  CHECK(same_bits(on(3, job, 3, 1), &unbroken));
  free(file.at);
  free_whole(&first);
  free_whole(&unbroken);
  remove_directory(&directory);
}

static void the_same_count_gives_the_same_bits_and_any_reads_them(setup given) {
  given.run = workshop_frames(&given);
  check_resuming((trial){given, .workshop = true});
}

/* Alone it has no tags, and of two particles a rank has none. */
static void so_it_is_for_the_block(setup given) {
  given = small_run(given, &(file_name){""});
  check_resuming((trial){.given = given});
  given.block.particle_count = 2;
  check_resuming((trial){.given = given});
}

static void what_one_saves_many_load(setup given) {
  const file_name directory = new_directory();
  const file_name path = path_in(&directory, "saved");
  given = small_run(given, &directory);
  given.run.checkpoint_directory = NULL;
  whole_frame saved = on(1, (trial){given, .save_as = path.text}, 120, 120);
  CHECK(same_bits(on(4, (trial){given, .load_from = path.text, .save_as = path.text}, 120, 0),
                  &saved));
  CHECK(same_bits(on(1, (trial){given, .load_from = path.text}, 120, 0), &saved));
  free_whole(&saved);
  remove_directory(&directory);
}

static void history_files_are_shared_too(setup given) {
  const file_name directory = new_directory();
  const trial job = {.given = small_run(given, &directory)};
  whole_frame first = on(2, job, 101, 101);
  CHECK(files_in(&directory, ".history").count == 1 && same_bits(on(3, job, 101, 0), &first));
  free_whole(&first);
  remove_directory(&directory);
}

static void differ(int rank, void* context) {
  setup given = *(const setup*)context;
  given.run.checkpoint_directory = rank == 0 ? given.run.checkpoint_directory : NULL;
  mpm_error error;
  CHECK_FAILURE(setup_status(&given, 1, &error), MPM_INVALID, &error, "ranks differ");
}

static void trouble_reaches_every_rank(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  on_ranks(2, differ, &given);
  given.run.disk_limit = 1e-6;
  whole_frame whole = on(3, (trial){given, .warning = "Raise DiskLimit"}, 2, 2);
  CHECK(whole.count == 40 && files_in(&directory, "").count == 0);
  free_whole(&whole);
  remove_directory(&directory);
}

TEST_MAIN(SINGLE(the_same_count_gives_the_same_bits_and_any_reads_them),
          ONCE(so_it_is_for_the_block), ONCE(what_one_saves_many_load),
          ONCE(history_files_are_shared_too), ONCE(trouble_reaches_every_rank))
