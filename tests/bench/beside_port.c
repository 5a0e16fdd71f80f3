#include "bench/beside_port.h"

#include "bench/splash.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTS = 6, PORT_STEPS = 20 };

typedef struct {
  int64_t cell, id;
} sort_entry;

static int by_cell(const void* a, const void* b) {
  const int64_t first = ((const sort_entry*)a)->cell;
  const int64_t second = ((const sort_entry*)b)->cell;
  return (first > second) - (first < second);
}

static sort_entry* cell_order(mpm_sim* sim, int64_t cells) {
  const int64_t count = info_of(sim).particle_count;
  double* position = read_field(sim, MPM_FIELD_POSITION);
  sort_entry* order = allocate((size_t)count, sizeof *order);
  for (int64_t id = 0; id < count; id++) {
    order[id].id = id;
    for (int a = 0; a < 3; a++) {
      order[id].cell = order[id].cell * cells + (int64_t)(position[3 * id + a] * (double)cells);
    }
  }
  qsort(order, (size_t)count, sizeof *order, by_cell);
  free(position);
  return order;
}

static float* read_in_order(mpm_sim* sim, mpm_field field, const sort_entry* order) {
  const int64_t components = mpm_field_components(field);
  const int64_t length = info_of(sim).particle_count * components;
  double* by_id = read_field(sim, field);
  float* sorted = allocate((size_t)length, sizeof *sorted);
  for (int64_t i = 0; i < length; i++) {
    sorted[i] = (float)by_id[order[i / components].id * components + i % components];
  }
  free(by_id);
  return sorted;
}

/* Returns the port's positions. */
static float* run_port(port_runner port, const setup* given, mpm_sim* sim, const sort_entry* order,
                       int steps, timing* took) {
  float* velocity = read_in_order(sim, MPM_FIELD_VELOCITY, order);
  float* volume_ratio = read_in_order(sim, MPM_FIELD_VOLUME_RATIO, order);
  const int cells = (int)given->block.grid_resolution;
  const port_scene scene = {.cells = cells,
                            .past = {cells, cells, cells},
                            .threads = (int)info_of(sim).threads,
                            .parameters = &(mpm_parameter){"Stiffness", given->block.stiffness},
                            .dt = (float)info_of(sim).time_step,
                            .count = given->block.particle_count,
                            .position = read_in_order(sim, MPM_FIELD_POSITION, order),
                            .velocity = velocity,
                            .deformation = volume_ratio};
  took->seconds += port(&scene, steps);
  took->particle_steps += (double)steps * (double)scene.count;
  free(velocity);
  free(volume_ratio);
  return scene.position;
}

/* Runs a port from the current frame, its particles sorted by cell. */
static void time_port(port_runner port, const setup* given, mpm_sim* sim, int steps, timing* took) {
  sort_entry* order = cell_order(sim, given->block.grid_resolution);
  free(run_port(port, given, sim, order, steps, took));
  free(order);
}

bool port_agrees(port_runner port, const char* target) {
  enum { STEPS = 100 };
  setup given = splash_setup(3, 10000, target, STEPS);
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = given.run.frame_interval / STEPS;
  mpm_sim* sim = start_block(&given);
  seek(sim, 0);
  sort_entry* order = cell_order(sim, given.block.grid_resolution);
  float* theirs = run_port(port, &given, sim, order, STEPS, &(timing){0});
  seek(sim, 1);
  float* ours = read_in_order(sim, MPM_FIELD_POSITION, order);
  double largest = 0;
  for (int64_t i = 0; i < 3 * given.block.particle_count; i++) {
    largest = isfinite(theirs[i]) ? fmax(largest, fabsf(ours[i] - theirs[i])) : (double)INFINITY;
  }
  free(order);
  free(theirs);
  free(ours);
  mpm_sim_destroy(sim);
  printf("The port agrees with ParaMPM to %.1g\n", largest);
  return largest < 1e-4;
}

static void print_row(const char* part, timing ours, timing port) {
  printf("%-6s %8.1f %8.1f %8.1f\n", part, millions_a_second(ours), millions_a_second(port),
         millions_a_second(ours) / millions_a_second(port));
}

void compare_through_splash(port_runner port, const char* target, int64_t count) {
  const setup given = splash_setup(3, count, target, 100);
  mpm_sim* sim = start_block(&given);
  seek(sim, 0);
  printf("\n3D splash: %lld particles, %lld cells a side\n%-6s %8s %8s %8s\n", (long long)count,
         (long long)given.block.grid_resolution, "part", "M/s", "port", "ratio");
  const int64_t part_frames = (int64_t)ceil(SPLASH_SECONDS / PARTS / given.run.frame_interval);
  timing all[2] = {0};
  for (int part = 1; part <= PARTS; part++) {
    timing took[2] = {0};
    timed_seek(sim, part * part_frames, &took[0]);
    time_port(port, &given, sim, PORT_STEPS, &took[1]);
    print_row((char[]){(char)('0' + part), 0}, took[0], took[1]);
    for (int n = 0; n < 2; n++) {
      all[n].particle_steps += took[n].particle_steps;
      all[n].seconds += took[n].seconds;
    }
  }
  print_row("all", all[0], all[1]);
  const mpm_info info = info_of(sim);
  printf("%lld steps, and %.0f bytes a particle on the device\n", (long long)info.steps,
         (double)info.device_bytes / (double)count);
  mpm_sim_destroy(sim);
}
