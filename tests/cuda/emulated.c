/* What only an emulated GPU can show: other orders of threads, absence, and faults. */
#include "cuda/emulator/emulator.h"
#include "support/harness.h"

static void small_splash(setup* given) {
  throw_at_corner(given);
  given->block.particle_count = 150;
}

static void the_order_of_threads_changes_no_bit(setup given) {
  small_splash(&given);
  uint64_t hashes[3];
  for (fiber_order order = FORWARD; order <= SHUFFLED; order++) {
    emulator.order = order;
    mpm_sim* sim = start_two_fluids(&given);
    seek(sim, 1);
    hashes[order] = hash_frame(sim);
    CHECK(frame_is_sound(sim) && hashes[order] == hashes[FORWARD]);
    mpm_sim_destroy(sim);
  }
}

static void check_refusal(setup given, const emulated_gpu* sound, mpm_status status,
                          const char* reason) {
  mpm_error error;
  given.block.particle_count = 100000;
  CHECK_FAILURE(setup_status(&given, 0, &error), status, &error, reason);

  given.run.backend = MPM_BACKEND_AUTO;
  mpm_sim* sim = start_block(&given);
  CHECK(info_of(sim).backend == MPM_BACKEND_OPENMP && strstr(mpm_sim_describe(sim), reason));
  const char* warning = mpm_sim_next_warning(sim);
  CHECK(status == MPM_DEVICE_FAILURE ? warning && strstr(warning, reason) : !warning);
  CHECK(configure_block(sim, &given, &error) == MPM_OK && !mpm_sim_next_warning(sim));
  mpm_sim_destroy(sim);
  emulator = *sound;
}

static void where_cuda_cannot_run_the_reason_is_given(setup given) {
  const emulated_gpu sound = emulator;
  emulator.driver_version = 0;
  check_refusal(given, &sound, MPM_UNAVAILABLE, "no driver");
  emulator.driver_version = 11040;
  check_refusal(given, &sound, MPM_UNAVAILABLE, "driver is for CUDA 11.4");
  emulator.devices = 0;
  check_refusal(given, &sound, MPM_UNAVAILABLE, "no device");
  emulator.compute_capability = 61;
  check_refusal(given, &sound, MPM_UNAVAILABLE, "capability 6.1");
  emulator.total_bytes = 4 << 20;
  check_refusal(given, &sound, MPM_OVER_LIMIT, "too little memory");
  emulator.miscomputes = true;
  check_refusal(given, &sound, MPM_DEVICE_FAILURE, "failed its self-check");
}

static void auto_takes_the_gpu_only_for_a_large_scene(setup given) {
  const long launches = emulator.launches;
  given.run.backend = MPM_BACKEND_AUTO;
  mpm_sim* sim = start_block(&given);
  CHECK(info_of(sim).backend == MPM_BACKEND_OPENMP &&
        strstr(mpm_sim_describe(sim), "gains little"));
  CHECK(emulator.launches == launches);

  given.block.particle_count = 100000;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK(info_of(sim).backend == MPM_BACKEND_CUDA && strstr(mpm_sim_describe(sim), "emulated GPU"));
  const long after_self_check = emulator.launches;
  given.block.stiffness = 500;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK(after_self_check > launches && emulator.launches == after_self_check);
  mpm_sim_destroy(sim);
}

static void after_running_out_of_memory_a_smaller_scene_runs(setup given) {
  mpm_error error;
  given.block.particle_count = 100000;
  given.run.frame_interval = 1e-3;
  emulator.others_bytes = emulator.total_bytes - (4 << 20);
  mpm_sim* sim = start_block(&given);
  CHECK_FAILURE(mpm_sim_seek(sim, 1, NULL, &error), MPM_OUT_OF_MEMORY, &error, "needs at least 1");
  CHECK(emulator.used_bytes == 0);
  given.block.particle_count = 100;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  seek(sim, 1);
  CHECK(frame_is_sound(sim));
  mpm_sim_destroy(sim);
  emulator.others_bytes = 0;
}

static void any_call_may_fail(setup given) {
  small_splash(&given);
  given.block.particle_count = 3;
  given.block.velocity[0] = 200;
  given.run.frame_interval = 6e-4;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const uint64_t expected = hash_frame(sim);

  int errors = 0;
  for (bool one_failed = true; one_failed; errors += one_failed) {
    /* Another seed and back again makes it start afresh, without another self-check. */
    for (int change = 0; change < 2; change++) {
      given.block.random_seed ^= 1;
      CHECK(configure_block(sim, &given, NULL) == MPM_OK);
    }
    mpm_error error;
    emulator.calls_left = errors;
    const mpm_status status = mpm_sim_seek(sim, 1, NULL, &error);
    one_failed = emulator.calls_left < 0;
    emulator.calls_left = -1;
    if (one_failed) {
      CHECK_FAILURE(status, MPM_DEVICE_FAILURE, &error, "emulated fault");
      CHECK(emulator.used_bytes == 0 && emulator.streams == 0 && info_of(sim).frame == -1);
      seek(sim, 1);
    }
    CHECK(hash_frame(sim) == expected);
  }
  CHECK(errors > 100);
  mpm_sim_destroy(sim);
}

static void particles_stay_on_the_device_and_steps_are_not_waited_for(setup given) {
  given.block.particle_count = 3000;
  given.run.cache_limit = 0;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const emulated_gpu before = emulator;
  seek(sim, 5);
  const size_t state_bytes = (size_t)3000 * 56;
  CHECK(emulator.bytes_to_host - before.bytes_to_host >= state_bytes);
  CHECK(emulator.bytes_to_host - before.bytes_to_host < 2 * state_bytes);
  CHECK(emulator.waits - before.waits < 200 / 4);
  CHECK(info_of(sim).device_bytes >= (int64_t)emulator.used_bytes);
  mpm_sim_destroy(sim);
}

TEST_MAIN(EACH(the_order_of_threads_changes_no_bit),
          ONCE(where_cuda_cannot_run_the_reason_is_given),
          ONCE(auto_takes_the_gpu_only_for_a_large_scene),
          ONCE(after_running_out_of_memory_a_smaller_scene_runs), ONCE(any_call_may_fail),
          ONCE(particles_stay_on_the_device_and_steps_are_not_waited_for))
