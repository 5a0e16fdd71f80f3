/* A frame has the same bits however it is reached. */
#include "support/bodies.h"
#include "support/harness.h"

#include <fenv.h>

enum { FRAMES = 8 };

/* Sets up a short splash, and plays it. */
static void play(setup* given, uint64_t hashes[FRAMES]) {
  throw_at_corner(given);
  given->block.particle_count = 400;
  given->run.frame_interval = 0.003;
  mpm_sim* sim = start_block(given);
  for (int frame = 0; frame < FRAMES; frame++) {
    seek(sim, frame);
    hashes[frame] = hash_frame(sim);
    CHECK(frame == 0 || hashes[frame] != hashes[frame - 1]);
  }
  mpm_sim_destroy(sim);
}

static uint64_t hash_at(mpm_sim* sim, int64_t frame) {
  seek(sim, frame);
  return hash_frame(sim);
}

static void jumped_or_scrubbed_with_any_cache(setup given) {
  uint64_t played[FRAMES];
  play(&given, played);
  mpm_sim* roomy = start_block(&given);
  seek(roomy, 1);
  const double checkpoint = (double)info_of(roomy).checkpoint_bytes / (1 << 20);
  mpm_sim_destroy(roomy);

  const double limits[] = {1024, 2.5 * checkpoint, 0.5 * checkpoint};
  const int order[] = {7, 3, 6, 5, 0, 2};
  for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
    given.run.cache_limit = limits[i];
    mpm_sim* sim = start_block(&given);
    for (size_t n = 0; n < sizeof order / sizeof order[0]; n++) {
      CHECK(hash_at(sim, order[n]) == played[order[n]]);
      CHECK((double)info_of(sim).checkpoint_bytes <= limits[i] * (1 << 20));
      CHECK((info_of(sim).checkpoint_bytes > 0) == (limits[i] > checkpoint));
    }
    mpm_sim_destroy(sim);
  }
}

static void with_streams_and_colliders_from_any_checkpoint(setup given) {
  mpm_run_def run = workshop_frames(&given);
  mpm_sim* sim = start_scene(workshop(&given), &run);
  const uint64_t jumped = hash_at(sim, 3);
  mpm_sim_destroy(sim);
  run.cache_limit = 100;
  sim = start_scene(workshop(&given), &run);
  CHECK(hash_at(sim, 1) != jumped);
  /* Now it is restored, and then goes on. */
  seek(sim, 0);
  CHECK(hash_at(sim, 3) == jumped);
  mpm_sim_destroy(sim);
}

static void two_simulations_stepped_in_turn(setup given) {
  uint64_t played[2][FRAMES];
  mpm_sim* sims[2];
  for (int i = 0; i < 2; i++) {
    given.block.stiffness = 400 + 100 * i;
    play(&given, played[i]);
    sims[i] = start_block(&given);
  }
  for (int frame = 0; frame < 2 * FRAMES; frame++) {
    CHECK(hash_at(sims[frame % 2], frame / 2) == played[frame % 2][frame / 2]);
  }
  CHECK(played[0][FRAMES - 1] != played[1][FRAMES - 1]);
  mpm_sim_destroy(sims[0]);
  mpm_sim_destroy(sims[1]);
}

/* Enough particles that seven threads are all used. Only OpenMP steps with more than one. */
static void crowd(setup* given) {
  throw_at_corner(given);
  given->block.particle_count = 15000;
  given->block.grid_resolution = given->block.dimension == 2 ? 160 : 48;
  given->block.block_origin[0] = given->block.block_origin[1] = 0.045;
  given->run.frame_interval = (given->run.backend == MPM_BACKEND_OPENMP ? 0.3 : 0.01) /
                              (double)given->block.grid_resolution;
}

static void check_thread_counts(setup given) {
  const int counts[] = {1, 2, 7};
  uint64_t hashes[3];
  for (int i = 0; i < 3; i++) {
    given.run.threads = counts[i];
    mpm_sim* sim = start_two_fluids(&given);
    CHECK(info_of(sim).threads == (given.run.backend == MPM_BACKEND_SERIAL ? 1 : counts[i]));
    hashes[i] = hash_at(sim, 2);
    CHECK(hashes[i] == hashes[0]);
    mpm_sim_destroy(sim);
  }
}

static void at_1_2_and_7_threads(setup given) {
  crowd(&given);
  check_thread_counts(given);
  if (given.run.backend == MPM_BACKEND_OPENMP) {
    /* A mist has enough blocks to be worked on in groups. */
    given.block.grid_resolution *= given.block.dimension == 2 ? 5 : 3;
    given.run.frame_interval /= 20;
    given.run.duration = 2 * given.run.frame_interval;
    check_thread_counts(given);
  }
}

static void with_colliders_at_1_and_3_threads(setup given) {
  uint64_t hashes[2];
  for (int i = 0; i < 2 && given.run.backend == MPM_BACKEND_OPENMP; i++) {
    const mpm_scene_def def = room(&given, 1, 1, 1, given.block.dimension == 2 ? 0.008 : 0.06);
    mpm_scene* scene = open_scene(&def);
    add_made_of(scene, body_of(box_mesh(1, 0.5, 1)), (stuff){"Water", 1000, 1e4, 0});
    mpm_collider_def ball = collider_of(moved(sphere_mesh(0.3, 200), 0.5, 0.4, 0.5));
    ball.velocity[0] = 2;
    add_collider(scene, ball);
    mpm_run_def run = frames_of(&given, def.cell_size, 1);
    run.threads = 1 + 2 * i;
    mpm_sim* sim = start_scene(scene, &run);
    hashes[i] = hash_at(sim, 1);
    CHECK(info_of(sim).threads == run.threads && hashes[i] == hashes[0]);
    mpm_sim_destroy(sim);
  }
}

/* Water on two slabs, which rub. They share enough nodes for threads to share out the contacts, and
 * the upper is so thin that all three meet at some. */
static void with_wide_contacts_at_1_and_3_threads(setup given) {
  uint64_t hashes[2];
  double rubbed[2];
  for (int i = 0; i < 2 && given.run.backend == MPM_BACKEND_OPENMP; i++) {
    const double side = given.block.dimension == 2 ? 6 : 0.24;
    const mpm_scene_def def = room(&given, side + 0.1, 0.2, side, 0.01);
    mpm_scene* scene = open_scene(&def);
    const stuff jelly = {"Jelly", 1000, 1e6, 0.3};
    add_thrown(scene, cuboid(0, 0, 0, side, 0.023, side), jelly, 0, 0, 0.4);
    add_thrown(scene, cuboid(0, 0.023, 0, side, 0.043, side), jelly, 0.5, -0.5, 0.4);
    add_thrown(scene, cuboid(0, 0.043, 0, side, 0.063, side), (stuff){"Water", 1000, 1e5, 0}, 0, -1,
               0);
    mpm_run_def run = frames_of(&given, 0.002, 1);
    run.threads = 1 + 2 * i;
    run.damping = 0.1;
    mpm_sim* sim = start_scene(scene, &run);
    hashes[i] = hash_at(sim, 1);
    rubbed[i] = history_mean(sim, "FrictionWork", 1, 0);
    CHECK(info_of(sim).threads == run.threads && hashes[i] == hashes[0]);
    CHECK(rubbed[i] > 0 && rubbed[i] == rubbed[0]);
    mpm_sim_destroy(sim);
  }
}

static int check_host_rounding(double fraction, void* calls) {
  CHECK(fegetround() == FE_UPWARD && fraction >= 0 && fraction <= 1);
  ++*(int*)calls;
  return 0;
}

static void whatever_rounding_the_host_has_set(setup given) {
  crowd(&given);
  given.run.threads = 2;
  mpm_sim* sim = start_block(&given);
  const uint64_t expected = hash_at(sim, 1);
  mpm_sim_destroy(sim);

  int calls = 0;
  const mpm_seek_def options = {sizeof options, check_host_rounding, &calls, 0};
  (void)fesetround(FE_UPWARD);
  sim = start_block(&given);
  CHECK(mpm_sim_seek(sim, 1, &options, NULL) == MPM_OK && calls > 0);
  CHECK(hash_frame(sim) == expected);
  CHECK(fegetround() == FE_UPWARD);
  (void)fesetround(FE_TONEAREST);
  volatile double subnormal = 1e-310;
  CHECK(subnormal * 2 > 0);
  mpm_sim_destroy(sim);
}

TEST_MAIN(BOTH(jumped_or_scrubbed_with_any_cache), EACH(two_simulations_stepped_in_turn),
          EACH(with_streams_and_colliders_from_any_checkpoint), BOTH(at_1_2_and_7_threads),
          EACH(with_colliders_at_1_and_3_threads), SINGLE(with_wide_contacts_at_1_and_3_threads),
          ONCE(whatever_rounding_the_host_has_set))
