/* For libFuzzer. Whatever a file holds, loading it does no harm, and nor does going on from it.
 * The reader is instrumented, and the rest of the library is the usual build.
 *
 * It writes its seeds into ./corpus. Each input is tried as it is and with its checksums mended. */
#include "checkpoints/files.h"

#include <sys/stat.h>

enum { SCENES = 2 };

static mpm_sim* sims[SCENES];
static mpm_scene* scenes[SCENES];
static mpm_run_def runs[SCENES];

/* In the first each particle keeps its row, and in the second they come and go. */
static void make_scene(int n) {
  setup given = default_setup();
  given.block.dimension = 2 + n;
  given.run.precision = n ? MPM_DOUBLE : MPM_SINGLE;
  choose_target(n ? "serial" : "baseline", &given.run);
  mpm_scene_def def = room(&given, 1, 1, 1, 0.25);
  def.particles_per_cell = 1;
  def.walls[0] = n ? MPM_OPEN : MPM_SEPARATE;
  scenes[n] = open_scene(&def);
  add_made_of(scenes[n], body_of(box_mesh(0.5, 0.5, 0.5)), (stuff){n ? "Water" : "Sand", 1, 1, 0});
  if (n) {
    mpm_emitter_def tap = emitter_of(moved(partition(0.5, 0.5), 0.75, 0.5, 0));
    tap.velocity[0] = -10;
    add_emitter(scenes[n], tap, (stuff){"Fluid", 1, 1, 0});
  }
  add_collider(scenes[n], collider_of(moved(partition(0.5, 0.5), 0.6, 0, 0)));
  /* Fixed, or the speeds in a file could ask for a million steps. */
  runs[n] = frames_of(&given, 0.01, 5);
  runs[n].time_stepping = MPM_FIXED;
  runs[n].time_step = 0.01;
  runs[n].threads = 1;
}

/* Another step drops the frames, and keeps the scene as it was filled. */
static void restart(int n) {
  mpm_error error;
  mpm_run_def other = runs[n];
  other.time_step /= 2;
  require(mpm_sim_configure(sims[n], scenes[n], &other, &error), &error);
  require(mpm_sim_configure(sims[n], scenes[n], &runs[n], &error), &error);
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  (void)argc, (void)argv;
  (void)mkdir("corpus", 0777);
  for (int n = 0; n < SCENES; n++) {
    make_scene(n);
    sims[n] = new_sim();
    restart(n);
    for (int frame = 0; frame <= 2; frame += 2) {
      char name[32];
      mpm_error error;
      (void)snprintf(name, sizeof name, "corpus/seed-%d-%d", n, frame);
      seek(sims[n], frame);
      require(mpm_sim_save(sims[n], name, &error), &error);
    }
  }
  return 0;
}

static void load_and_go_on(contents file) {
  write_file("input", file.at, file.count);
  for (int n = 0; n < SCENES; n++) {
    if (mpm_sim_load(sims[n], "input", NULL) == MPM_OK) {
      hash_frame(sims[n]);
      mpm_sim_describe(sims[n]);
      if (mpm_sim_seek(sims[n], info_of(sims[n]).frame + 1, NULL, NULL) == MPM_OK) {
        hash_frame(sims[n]);
      }
      restart(n);
    }
  }
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {
  const contents file = {memcpy(allocate(count + 1, 1), bytes, count), count};
  load_and_go_on(file);
  if (count >= HEADER_BYTES) {
    reseal(file);
    load_and_go_on(file);
  }
  free(file.at);
  return 0;
}
