/* Scenes with Periodic and Absorbing walls, however they are run. */
#include "loads/rigs.h"
#include "sides/ground.h"
#include "support/crew.h"

#include <unistd.h>

enum { FRAMES = 3, COLUMN_COUNT = 5 };

/* A stream carries a block over a ridge, and round more than once. A load presses the block. */
static mpm_sim* start_stream(const setup* given, double speed) {
  mpm_scene_def def = endless(given, 1.1, 1, 0.3, 0.1);
  def.gravity[0] = 2;
  mpm_scene* scene = open_scene(&def);
  add_thrown(scene, cuboid(0, 0.13, 0, 1.1, 0.43, 0.3), (stuff){"Water", 1000, 2e5, 20}, speed, 0,
             0);
  add_thrown(scene, cuboid(0.72, 0.43, 0, 1.02, 0.63, 0.3), (stuff){"Jelly", 500, 2e5, 0.3}, speed,
             0, 0);
  const double outline[] = {0,    0.13, 0.313, 0.13, 0.557, 0.081, 0.819,
                            0.13, 1.1,  0.13,  1.1,  -1,    0,     -1};
  mpm_collider_def bed =
      collider_of(def.dimension == 2 ? loop_mesh(outline, 7) : cuboid(0, -1, 0, 1.1, 0.13, 0.3));
  bed.name = "Bed";
  bed.friction = 0.2;
  add_collider(scene, bed);
  add_load(scene, load_of(slab_y(0.6, 1), 500, 0, 0));
  add_gauge(scene, "Probe", 0.9, 0.5, 0.1, true);
  const mpm_run_def run = frames_of(given, 0.04, FRAMES);
  return start_scene(scene, &run);
}

/* A step of soil on rock is shaken from below, between Absorbing sides. */
static mpm_sim* start_quake(const setup* given, double speed) {
  const mpm_column record[] = {{"Time", (const double[]){0, 0.02, 0.06, 0.1}},
                               {"VelocityX", (const double[]){0, speed / 20, -speed / 20, 0}},
                               {"VelocityY", (const double[]){0, speed / 50, 0, 0}}};
  mpm_scene_def def = endless(given, 9, 8, 1, 0.5);
  def.walls[X_MIN] = def.walls[X_MAX] = def.walls[Y_MIN] = MPM_ABSORBING;
  def.base_motion = record;
  def.base_motion_columns = 3;
  def.base_motion_rows = 4;
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(9, 1.5, 1)), ground_of("Jelly", 2500, 150));
  add_ground(scene, body_of(cuboid(0, 1.5, 0, 9, 4, 1)), ground_of("Sand", 2000, 60));
  add_ground(scene, body_of(cuboid(5, 4, 0, 9, 5, 1)), ground_of("Sand", 2000, 60));
  add_gauge(scene, "Probe", 0.1, 3.5, 0.1, true);
  const mpm_run_def run = frames_of(given, 0.03, FRAMES);
  return start_scene(scene, &run);
}

/* A dam breaks into a sponge, beside a bar that rings into the same wall. */
static mpm_sim* start_basin(const setup* given, double speed) {
  mpm_scene_def def = room(given, 2.03, 1.5, 0.2, 0.1);
  def.walls[X_MAX] = MPM_ABSORBING;
  mpm_scene* scene = open_scene(&def);
  add_thrown(scene, cuboid(0.8, 0, 0, 2.03, 0.4, 0.2), (stuff){"Water", 1000, 2e5, 0}, speed / 10,
             0, 0);
  mpm_body_def bar = body_of(cuboid(1.53, 1.1, 0, 2.03, 1.4, 0.2));
  bar.velocity[0] = speed / 10;
  bar.initial_stress = MPM_INITIAL_STRESS_NONE;
  add_made_of(scene, bar, (stuff){"Jelly", 1000, 1e6, 0.3});
  add_gauge(scene, "Probe", 1.7, 0.2, 0.1, true);
  const mpm_run_def run = frames_of(given, 0.04, FRAMES);
  return start_scene(scene, &run);
}

typedef struct {
  mpm_sim* (*start)(const setup* given, double speed);
  const char* force;
} rig;

static const rig RIGS[] = {
    {start_stream, "Force Bed"}, {start_quake, "Force WallYMin"}, {start_basin, "Force WallXMax"}};
enum { RIG_COUNT = sizeof RIGS / sizeof *RIGS };

typedef struct {
  const setup* given;
  const rig* scene;
  double sizes[COLUMN_COUNT];
} outcome;

static void run_rig(int rank, void* context) {
  outcome* own = context;
  const char* const columns[COLUMN_COUNT] = {own->scene->force, "ExternalWork", "KineticEnergy",
                                             "Displacement Probe", "Center Body1"};
  mpm_sim* sim = own->scene->start(own->given, 6);
  seek(sim, FRAMES);
  for (int n = 0; rank == 0 && n < COLUMN_COUNT; n++) {
    for (int a = 0; a < mpm_sim_history_components(sim, columns[n]); a++) {
      own->sizes[n] = hypot(own->sizes[n], now_at(sim, columns[n], a));
    }
  }
  mpm_sim_destroy(sim);
}

static void backends_and_ranks_agree(setup given) {
  setup serial = given;
  serial.run.backend = MPM_BACKEND_SERIAL;
  for (const rig* scene = RIGS; scene < RIGS + RIG_COUNT; scene++) {
    outcome reference = {&serial, scene, {0}};
    run_rig(0, &reference);
    for (int ranks = 1; ranks <= 3; ranks += 2) {
      outcome own = {&given, scene, {0}};
      on_ranks(ranks, run_rig, &own);
      for (int n = 0; n < COLUMN_COUNT; n++) {
        CHECK(reference.sizes[n] > 0);
        CHECK_NEAR(own.sizes[n] / reference.sizes[n], 1, 2e-3);
      }
    }
  }
}

static void a_stored_frame_goes_on_to_the_same_bits(setup given) {
  char path[] = "/tmp/parampm-sides-XXXXXX";
  close(mkstemp(path));
  for (const rig* scene = RIGS; scene < RIGS + RIG_COUNT; scene++) {
    mpm_sim* played = scene->start(&given, 6);
    seek(played, 2);
    mpm_error error;
    const mpm_status saved = mpm_sim_save(played, path, &error);
    if (saved != MPM_UNAVAILABLE) {
      require(saved, &error);
      mpm_sim* other = scene->start(&given, 7);
      CHECK(mpm_sim_load(other, path, &error) != MPM_OK);
      mpm_sim_destroy(other);
      mpm_sim* resumed = scene->start(&given, 6);
      require(mpm_sim_load(resumed, path, &error), &error);
      seek(played, FRAMES);
      seek(resumed, FRAMES);
      CHECK(hash_frame(resumed) == hash_frame(played));
      mpm_sim_destroy(resumed);
    }
    mpm_sim_destroy(played);
  }
  (void)remove(path);
}

/* A scene gets another thread for each 4,096 particles. */
static void any_thread_count_gives_the_same_bits(setup given) {
  uint64_t hashes[2];
  for (int n = 0; n < 2; n++) {
    given.run.threads = n ? 3 : 1;
    mpm_scene_def def = endless(&given, 50.5, 40, 1, 0.5);
    def.walls[Y_MIN] = MPM_ABSORBING;
    mpm_scene* scene = open_scene(&def);
    add_thrown(scene, box_mesh(50.5, 20, 1), ground_of("Sand", 2000, 50), 20, 0, 0);
    const mpm_run_def run = frames_of(&given, 0.08, 1);
    mpm_sim* sim = start_scene(scene, &run);
    seek(sim, 1);
    CHECK(info_of(sim).threads == given.run.threads || given.run.backend != MPM_BACKEND_OPENMP);
    hashes[n] = hash_frame(sim);
    mpm_sim_destroy(sim);
  }
  CHECK(hashes[0] == hashes[1]);
}

TEST_MAIN(SINGLE(backends_and_ranks_agree), ONCE(a_stored_frame_goes_on_to_the_same_bits),
          ONCE(any_thread_count_gives_the_same_bits))
