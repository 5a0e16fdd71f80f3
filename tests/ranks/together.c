/* Ranks keep their shares even and small, and stop together. */
#include "ranks/dam_break.h"
#include "support/crew.h"
#include "support/harness.h"

typedef struct {
  setup given;
  int frames;
  spread along[MOST_CREW]; /* the tank, at the end */
  double halo_bytes;
} flooding;

static void flood(int rank, void* context) {
  flooding* job = context;
  const setup* given = &job->given;
  const mpm_run_def run = frames_of(given, 0.8 / job->frames, job->frames);
  const bool flat = given->block.dimension == 2;
  mpm_sim* sim = start_scene(dam_break(given, flat ? 48 : 12, 1.2e5), &run);
  for (int frame = 0; frame <= job->frames; frame++) {
    seek(sim, frame);
    const mpm_info info = info_of(sim);
    CHECK(info.total_particle_count == (flat ? 96 * 96 : 24 * 24 * 24));
    CHECK_NEAR((double)(info.particle_count * info.rank_count) / (double)info.total_particle_count,
               1, 0.2);
  }
  job->along[rank] = spread_of(sim, MPM_FIELD_POSITION, 0, -1);
  job->halo_bytes += (double)info_of(sim).halo_bytes;
  mpm_sim_destroy(sim);
}

static void a_dam_break_stays_balanced(setup given) {
  for (int ranks = 2; ranks <= 4; ranks++) {
    flooding job = {.given = given, .frames = 8};
    on_ranks(ranks, flood, &job);
    /* The water has run to the far wall, and the lower ranks meet the rest in one row of blocks. */
    const double block = given.block.dimension == 2 ? 8.0 / 48 : 4.0 / 12;
    const int last = ranks - 1;
    CHECK(fmax(job.along[last].most, job.along[last - 1].most) > 3.5);
    CHECK(job.along[0].most < job.along[last].least + block);
  }
}

static void ranks_do_not_mingle_in_a_long_frame(setup given) {
  flooding short_frames = {.given = given, .frames = 8};
  flooding one_frame = {.given = given, .frames = 1};
  on_ranks(4, flood, &short_frames);
  on_ranks(4, flood, &one_frame);
  printf("       the halo is %.2f times that of short frames\n",
         one_frame.halo_bytes / short_frames.halo_bytes);
  CHECK(one_frame.halo_bytes < 1.25 * short_frames.halo_bytes);
}

typedef struct {
  setup given;
  bool filled; /* a surface, or else a box at random, most of whose particles must change rank */
  int64_t peak;
} weighing;

static void weigh(int rank, void* context) {
  (void)rank;
  weighing* job = context;
  job->given.block.particle_count = 250000;
  job->given.block.grid_resolution = 100;
  const mpm_run_def run = job->given.run = frames_of(&job->given, 1e-4, 2);
  mpm_sim* sim =
      job->filled ? start_scene(dam_break(&job->given, 34, 1e6), &run) : start_block(&job->given);
  seek(sim, 2);
  job->peak =
      info_of(sim).peak_memory_bytes > job->peak ? info_of(sim).peak_memory_bytes : job->peak;
  mpm_sim_destroy(sim);
}

static void no_rank_takes_much_more_than_its_share_of_memory(setup given) {
  given.block.dimension = 3;
  for (int filled = 0; filled < 2; filled++) {
    weighing one = {given, filled, 0};
    on_ranks(1, weigh, &one);
    for (int ranks = 2; ranks <= 4; ranks += 2) {
      weighing many = {given, filled, 0};
      on_ranks(ranks, weigh, &many);
      const double part = (double)many.peak / (double)one.peak;
      printf("       each of %d ranks takes at most %.0f %%\n", ranks, 100 * part);
      CHECK(part < (ranks == 2 ? 0.65 : 0.45));
    }
  }
}

static void use_threads(int rank, void* context) {
  (void)rank;
  setup given = *(const setup*)context;
  uint64_t first = 0;
  for (given.run.threads = 1; given.run.threads <= 3; given.run.threads += 2) {
    const mpm_run_def run = frames_of(&given, 0.02, 2);
    mpm_sim* sim = start_scene(dam_break(&given, given.block.dimension == 2 ? 80 : 15, 1e5), &run);
    seek(sim, 2);
    first = given.run.threads == 1 ? hash_frame(sim) : first;
    CHECK(info_of(sim).threads == given.run.threads && hash_frame(sim) == first);
    mpm_sim_destroy(sim);
  }
}

static void threads_within_ranks_change_no_bit(setup given) {
  on_ranks(2, use_threads, &given);
}

static void run_out_of_time(int rank, void* context) {
  mpm_sim* sim = start_block(context);
  mpm_seek_def options;
  mpm_seek_def_init(&options, sizeof options);
  options.time_limit = rank == 1 ? 1e-9 : 1e9;
  for (int frame = 1; frame < 3; frame++) {
    mpm_error error;
    CHECK_FAILURE(mpm_sim_seek(sim, 9, &options, &error), MPM_OUT_OF_TIME, &error, "TimeLimit");
    CHECK(info_of(sim).frame == frame);
  }
  mpm_sim_destroy(sim);
}

static void the_time_limit_stops_all_at_one_frame(setup given) {
  on_ranks(3, run_out_of_time, &given);
}

static int cancel_late(double fraction, void* rank) {
  return *(int*)rank == 2 && fraction > 0.4;
}

static void cancel(int rank, void* context) {
  mpm_sim* sim = start_block(context);
  mpm_seek_def options;
  mpm_seek_def_init(&options, sizeof options);
  options.progress = cancel_late;
  options.user_data = &rank;
  mpm_error error;
  CHECK_FAILURE(mpm_sim_seek(sim, 4, &options, &error), MPM_CANCELLED, &error, "On rank 2: ");
  CHECK(info_of(sim).frame == 2);
  mpm_sim_destroy(sim);
}

static void a_cancel_on_one_rank_stops_all(setup given) {
  on_ranks(3, cancel, &given);
}

static void misbehave(int rank, void* context) {
  setup given = *(const setup*)context;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const uint64_t before = hash_frame(sim);
  mpm_error error;
  given.block.stiffness += rank;
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_INVALID, &error, "different scenes");
  given.block.stiffness = 300;
  given.run.memory_limit = rank == 1 ? 0.001 : 0;
  CHECK_FAILURE(configure_block(sim, &given, &error), MPM_OVER_LIMIT, &error,
                "On rank 1: The scene would need");
  CHECK_FAILURE(mpm_sim_seek(sim, rank == 1 ? -1 : 2, NULL, &error), MPM_INVALID, &error,
                "On rank 1: The frame");
  CHECK_FAILURE(mpm_sim_seek(sim, 2 + rank, NULL, &error), MPM_INVALID, &error, "different frames");
  double room[3 * 2048];
  CHECK_FAILURE(mpm_sim_read(sim, MPM_FIELD_DISPLACEMENT, MPM_FLOAT64, room,
                             rank == 1 ? 1 : sizeof room / sizeof *room, &error),
                MPM_INVALID, &error, "On rank 1: Displacement");
  CHECK_FAILURE(mpm_sim_read(sim, rank == 1 ? MPM_FIELD_ID : MPM_FIELD_DISPLACEMENT, MPM_FLOAT64,
                             room, sizeof room / sizeof *room, &error),
                MPM_INVALID, &error, "different fields");
  CHECK(hash_frame(sim) == before);
  mpm_sim_destroy(sim);
}

static void bad_input_on_one_rank_is_refused_on_all(setup given) {
  on_ranks(2, misbehave, &given);
}

static void diverge(int rank, void* context) {
  (void)rank;
  mpm_sim* sim = start_block(context);
  mpm_error error;
  for (int i = 0; i < 2; i++) {
    CHECK_FAILURE(mpm_sim_seek(sim, 30, NULL, &error), MPM_UNSTABLE, &error, "The run diverged");
    CHECK(!strstr(error.message, "rank"));
  }
  seek(sim, 0);
  mpm_sim_destroy(sim);
}

static void a_run_diverges_on_all(setup given) {
  given.run.time_stepping = MPM_FIXED;
  given.block.velocity[1] = -90;
  on_ranks(3, diverge, &given);
}

static void bad_ranks_are_refused(setup given) {
  (void)given;
  mpm_ranks_def def;
  mpm_sim* sim = NULL;
  mpm_error error;
  CHECK_FAILURE(mpm_sim_create_shared(NULL, &sim, &error), MPM_INVALID, &error, "mpm_ranks_def");
  mpm_ranks_def_init(&def, sizeof def);
  def.rank = 1;
  CHECK_FAILURE(mpm_sim_create_shared(&def, &sim, &error), MPM_INVALID, &error, "rank must");
  def.rank_count = 2;
  CHECK_FAILURE(mpm_sim_create_shared(&def, &sim, &error), MPM_INVALID, &error, "no way to talk");
  CHECK(!sim);
}

TEST_MAIN(SINGLE(a_dam_break_stays_balanced), ONCE(ranks_do_not_mingle_in_a_long_frame),
          ONCE(no_rank_takes_much_more_than_its_share_of_memory),
          SINGLE(threads_within_ranks_change_no_bit), ONCE(the_time_limit_stops_all_at_one_frame),
          ONCE(a_cancel_on_one_rank_stops_all), ONCE(bad_input_on_one_rank_is_refused_on_all),
          ONCE(a_run_diverges_on_all), ONCE(bad_ranks_are_refused))
