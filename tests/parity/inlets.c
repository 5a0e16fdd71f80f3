/* An emitter that displaces liquid, and is partly held back, gives the same frames by any way. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

#include <unistd.h>

enum { LAST_FRAME = 3 };

/* A box that is all but full, with a block of jelly over a part of the inlet. */
static mpm_sim* start_inlet(const setup* given, double cell_size) {
  const mpm_scene_def def = room(given, 0.6, 0.4, 0.2, cell_size);
  mpm_scene* scene = open_scene(&def);
  mpm_emitter_def inlet = emitter_of(moved(partition(0.3, 0.2), 0.13, 0.02, 0));
  inlet.velocity[0] = 0.2 / cell_size;
  inlet.velocity[1] = 0;
  add_emitter(scene, inlet, (stuff){"Water", 1000, 2e3 / cell_size / cell_size, 0});
  add_made_of(scene, body_of(cuboid(0, 0, 0, 0.6, 0.4, 0.2)), (stuff){"Water", 1000, 1e6, 0});
  add_made_of(scene, body_of(cuboid(0.1, 0, 0, 0.2, 0.1, 0.2)), (stuff){"Jelly", 3000, 1e5, 0});
  mpm_run_def run = frames_of(given, 3 * cell_size * cell_size, LAST_FRAME);
  run.cache_limit = 1;
  mpm_sim* sim = start_scene(scene, &run);
  CHECK(warns_of(sim, "trimmed"));
  return sim;
}

static void played_or_jumped_to(setup given) {
  mpm_sim* sim = start_inlet(&given, 0.1);
  seek(sim, LAST_FRAME);
  const uint64_t jumped = hash_frame(sim);
  CHECK(warns_of(sim, "no room"));
  mpm_sim* played = start_inlet(&given, 0.1);
  const int64_t frames[] = {1, 2, 1, LAST_FRAME};
  for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
    seek(played, frames[i]);
  }
  CHECK(hash_frame(played) == jumped);
  mpm_sim_destroy(sim);
  mpm_sim_destroy(played);
}

typedef struct {
  setup given;
  double mass, strain_energy;
} trial;

static void measure(int rank, void* context) {
  (void)rank;
  trial* job = context;
  mpm_sim* sim = start_inlet(&job->given, 0.1);
  seek(sim, LAST_FRAME);
  job->mass = history_at(sim, "Mass", LAST_FRAME, 0);
  job->strain_energy = history_at(sim, "StrainEnergy", LAST_FRAME, 0);
  mpm_sim_destroy(sim);
}

static void on_three_ranks_as_on_the_serial_backend(setup given) {
  given.run.precision = MPM_DOUBLE;
  trial shared = {.given = given};
  on_ranks(3, measure, &shared);
  CHECK(choose_target("serial", &given.run));
  trial alone = {.given = given};
  measure(0, &alone);
  CHECK_NEAR(shared.mass / alone.mass, 1, 1e-12);
  CHECK_NEAR(shared.strain_energy / alone.strain_energy, 1, 1e-6);
}

static void resumed_from_a_file_with_gaps_among_its_ids(setup given) {
  char path[] = "inlet-XXXXXX";
  (void)close(mkstemp(path));
  mpm_sim* sim = start_inlet(&given, 0.1);
  seek(sim, 1);
  CHECK(spread_of(sim, MPM_FIELD_ID, 0, -1).most >= (double)info_of(sim).particle_count);
  const mpm_status saved = mpm_sim_save(sim, path, NULL);
  /* A library without zlib has no files. */
  if (saved != MPM_UNAVAILABLE) {
    mpm_sim* resumed = start_inlet(&given, 0.1);
    CHECK(saved == MPM_OK && mpm_sim_load(resumed, path, NULL) == MPM_OK);
    seek(sim, LAST_FRAME);
    seek(resumed, LAST_FRAME);
    CHECK(hash_frame(resumed) == hash_frame(sim));
    mpm_sim_destroy(resumed);
  }
  (void)unlink(path);
  mpm_sim_destroy(sim);
}

static void at_1_and_3_threads(setup given) {
  if (given.run.backend != MPM_BACKEND_OPENMP) {
    return;
  }
  uint64_t hashes[2];
  for (int n = 0; n < 2; n++) {
    given.run.threads = 1 + 2 * n;
    mpm_sim* sim = start_inlet(&given, 0.008);
    seek(sim, LAST_FRAME);
    CHECK(info_of(sim).threads == given.run.threads && warns_of(sim, "no room"));
    hashes[n] = hash_frame(sim);
    mpm_sim_destroy(sim);
  }
  CHECK(hashes[0] == hashes[1]);
}

TEST_MAIN(ONCE(played_or_jumped_to), SINGLE(on_three_ranks_as_on_the_serial_backend),
          ONCE(resumed_from_a_file_with_gaps_among_its_ids), ONCE(at_1_and_3_threads))
