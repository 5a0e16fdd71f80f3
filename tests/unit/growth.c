/* Particles that fly apart need ever more blocks on the host, which no estimate foresees. */
#include "support/harness.h"

static void growth_past_the_limit_is_an_error(setup given) {
  enum { COUNT = 512 };
  given.block.dimension = 3;
  given.block.stiffness = 1e-6;
  given.block.grid_resolution = 400;
  given.run.duration = given.run.frame_interval = 0.3;
  given.run.time_step = 0;
  double positions[3 * COUNT];
  double velocities[3 * COUNT];
  for (int i = 0; i < 3 * COUNT; i++) {
    const double outward = ((i / 3 >> 3 * (i % 3)) % 8 - 3.5) / 3.5;
    positions[i] = 0.5 + 0.01 * outward;
    velocities[i] = outward;
  }
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(&given, parameters);
  body.count = COUNT;
  body.volume = 1;
  body.positions = positions;
  body.velocities = velocities;
  given.run.memory_limit = 1;
  mpm_scene* scene = empty_box(&given);
  add_body(scene, &body);
  mpm_error error;
  mpm_sim* sim = new_sim();
  require(mpm_sim_configure(sim, scene, &given.run, &error), &error);
  CHECK_FAILURE(mpm_sim_seek(sim, 1, NULL, &error), MPM_OUT_OF_MEMORY, &error, "Raise MemoryLimit");
  CHECK(info_of(sim).peak_memory_bytes <= 1 << 20);
  given.run.memory_limit = 0;
  require(mpm_sim_configure(sim, scene, &given.run, &error), &error);
  seek(sim, 1);
  CHECK(frame_is_sound(sim));
  mpm_scene_destroy(scene);
  mpm_sim_destroy(sim);
}

TEST_MAIN(ONCE(growth_past_the_limit_is_an_error))
