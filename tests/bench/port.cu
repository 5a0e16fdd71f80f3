/* The direct port on CUDA: a thread for each particle or node, and global atomics. 3D only. */
#include <cstdio>
#include <cstdlib>
#include <vector>

#define MPM_DIM 3
#define PORT_FUNCTION static __device__ __forceinline__
#define PORT_UNROLL _Pragma("unroll")

PORT_FUNCTION void port_add(float* sum, float value) {
  atomicAdd(sum, value);
}

extern "C" {
#include "bench/port_steps.h"
#include "support/scenes.h"
}

enum Stage { SCATTER, UPDATE, GATHER };
enum { THREADS = 256 };

static void check(cudaError_t result) {
  if (result != cudaSuccess) {
    std::printf("The port failed: %s\n", cudaGetErrorString(result));
    std::exit(EXIT_FAILURE);
  }
}

template <Stage stage> static __global__ void run_stage(port_state state, int64_t count) {
  const int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
  if (i >= count) {
    return;
  }
  if (stage == SCATTER) {
    port_scatter(&state, i);
  } else if (stage == UPDATE) {
    port_update(&state, i);
  } else {
    port_gather(&state, i);
  }
}

template <Stage stage> static void launch(const port_state& state, int64_t count) {
  run_stage<stage><<<unsigned((count + THREADS - 1) / THREADS), THREADS>>>(state, count);
  check(cudaGetLastError());
}

double port_run_cuda(const port_scene* scene, int steps) {
  std::vector<port_particle> particles(scene->count);
  port_state state = {nullptr, nullptr, scene->cells, scene->dt, port_material_of(scene)};
  port_take_particles(scene, &state.material, particles.data());
  const int64_t nodes = port_node_count(scene);
  const size_t bytes = particles.size() * sizeof(port_particle);
  check(cudaMalloc(&state.particles, bytes));
  check(cudaMalloc(&state.nodes, nodes * sizeof(port_node)));
  check(cudaMemcpy(state.particles, particles.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());

  const double started = seconds_now();
  for (int step = 0; step < steps; step++) {
    check(cudaMemsetAsync(state.nodes, 0, nodes * sizeof(port_node)));
    launch<SCATTER>(state, scene->count);
    launch<UPDATE>(state, nodes);
    launch<GATHER>(state, scene->count);
  }
  check(cudaDeviceSynchronize());
  const double seconds = seconds_now() - started;

  check(cudaMemcpy(particles.data(), state.particles, bytes, cudaMemcpyDeviceToHost));
  port_give_positions(scene, particles.data());
  check(cudaFree(state.particles));
  check(cudaFree(state.nodes));
  return seconds;
}
