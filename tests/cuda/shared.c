/* Ranks that each have an emulated GPU, or whose GPU lets them down. */
#include "cuda/emulator/cuda_runtime_api.h"
#include "cuda/emulator/emulator.h"
#include "support/crew.h"
#include "support/harness.h"

/* The host program has made another device its thread's. */
static void run_beside_the_host(int rank, void* context) {
  const int hosts = (rank + 1) % emulator.devices;
  int device = -1;
  CHECK(cudaSetDevice(hosts) == cudaSuccess);
  mpm_sim* sim = start_block(context);
  CHECK(cudaGetDevice(&device) == cudaSuccess && device == hosts);
  seek(sim, 1);
  mpm_sim_destroy(sim);
  CHECK(cudaGetDevice(&device) == cudaSuccess && device == hosts);
  CHECK(cudaSetDevice(0) == cudaSuccess);
}

static void ranks_take_the_gpus_in_turn(setup given) {
  given.block.particle_count = 64;
  given.run.frame_interval = 2 * given.run.time_step;
  emulator.devices = 2;
  emulator.launches_on[0] = emulator.launches_on[1] = 0;
  on_ranks(3, run_beside_the_host, &given);
  CHECK(emulator.launches_on[0] > emulator.launches_on[1] && emulator.launches_on[1] > 0);
  emulator.devices = 1;
}

static void a_run_keeps_its_gpu_when_the_host_takes_another(setup given) {
  given.block.particle_count = 64;
  given.run.frame_interval = 2 * given.run.time_step;
  emulator.devices = 2;
  CHECK(cudaSetDevice(1) == cudaSuccess);
  emulator.launches_on[0] = 0;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK(cudaSetDevice(0) == cudaSuccess);
  seek(sim, 2);
  mpm_sim_destroy(sim);
  CHECK(emulator.launches_on[0] == 0);
  emulator.devices = 1;
}

static void choose_unevenly(int rank, void* context) {
  mpm_sim* sim = new_sim();
  setup given = *(const setup*)context;
  given.run.backend = MPM_BACKEND_AUTO;
  given.block.particle_count = 200000;
  mpm_error error;
  require(configure_block(sim, &given, &error), &error);
  CHECK(info_of(sim).backend == MPM_BACKEND_OPENMP);
  CHECK(strstr(mpm_sim_describe(sim), rank == 1 ? "capability" : "another rank has no GPU"));
  mpm_sim_destroy(sim);
}

static void auto_takes_gpus_only_if_every_rank_has_one(setup given) {
  emulator.devices = 2;
  emulator.second_is_old = true;
  on_ranks(2, choose_unevenly, &given);
  emulator.devices = 1;
}

static void fail_at_calls(int rank, void* context) {
  mpm_sim* sim = start_block(context);
  seek(sim, 1);
  const uint64_t sound = hash_frame(sim);
  int failures = 0;
  for (int calls = 0;; calls += 5, failures++) {
    seek(sim, 0);
    emulator.calls_left = rank == 0 ? calls : emulator.calls_left;
    mpm_error error;
    const mpm_status status = mpm_sim_seek(sim, 1, NULL, &error);
    if (status == MPM_OK) {
      break;
    }
    CHECK_FAILURE(status, MPM_DEVICE_FAILURE, &error, ": CUDA failed");
  }
  emulator.calls_left = -1;
  CHECK(failures > 30 && hash_frame(sim) == sound);
  mpm_sim_destroy(sim);
}

static void a_failed_call_on_one_gpu_stops_every_rank(setup given) {
  given.block.particle_count = 64;
  given.run.frame_interval = 2 * given.run.time_step;
  given.run.cache_limit = 0;
  on_ranks(2, fail_at_calls, &given);
  CHECK(emulator.used_bytes == 0 && emulator.streams == 0);
}

TEST_MAIN(ONCE(a_run_keeps_its_gpu_when_the_host_takes_another), ONCE(ranks_take_the_gpus_in_turn),
          ONCE(auto_takes_gpus_only_if_every_rank_has_one),
          ONCE(a_failed_call_on_one_gpu_stops_every_rank))
