#include "bench/splash.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LANDING_SPEED 2.9
enum { PARTS = 6, MOST_TARGETS = 4 };

setup splash_setup(int dimension, int64_t count, const char* target, int frame_steps) {
  setup given = default_setup();
  choose_target(target, &given.run);
  const double resolution = round(pow((double)count, 1.0 / dimension) / 2 / 0.3);
  given.block.dimension = dimension;
  given.block.particle_count = count;
  given.block.grid_resolution = (int64_t)resolution;
  given.block.block_origin[1] = 4 / resolution;
  given.block.velocity[1] = -LANDING_SPEED;
  given.run.time_step = 0;
  given.run.frame_interval = frame_steps * 0.4 / resolution / (20 + 10);
  given.run.cache_limit = 0;
  given.run.duration = 1;
  return given;
}

setup sparse_setup(const char* target) {
  setup given = splash_setup(3, MILLION, target, 100);
  given.block.grid_resolution = 1024;
  given.block.block_origin[1] = 4.0 / 1024;
  for (int a = 0; a < 3; a++) {
    given.block.block_size[a] = 50.0 / 1024;
  }
  given.run.frame_interval = 1e-3;
  return given;
}

void timed_seek(mpm_sim* sim, int64_t frame, timing* took) {
  const mpm_info before = info_of(sim);
  const double started = seconds_now();
  seek(sim, frame);
  took->seconds += seconds_now() - started;
  took->particle_steps +=
      (double)(info_of(sim).steps - before.steps) * (double)before.particle_count;
}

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

bool port_agrees(port_runner port, int dimension, const char* target) {
  enum { STEPS = 100 };
  setup given = splash_setup(dimension, 10000, target, STEPS);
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
  printf("In %dD the port agrees with ParaMPM to %.1g\n", dimension, largest);
  return largest < 1e-4;
}

typedef struct {
  const char* target;
  mpm_sim* sim;
  timing took;
  double part_rates[PARTS];
} entrant;

static void print_row(const entrant* row, timing port) {
  printf("%-9s %8.1f %8.1f  ", row->target, millions_a_second(row->took),
         millions_a_second(row->took) / millions_a_second(port));
  if (row->sim) {
    const mpm_info info = info_of(row->sim);
    const int64_t bytes = info.device_bytes > 0 ? info.device_bytes : info.peak_memory_bytes;
    printf("%9.0f %6lld  ", (double)bytes / (double)info.particle_count, (long long)info.steps);
  } else {
    printf("%18s", "");
  }
  for (int part = 0; part < PARTS; part++) {
    printf(" %6.1f", row->part_rates[part]);
  }
  printf("\n");
}

static void add_part(entrant* row, int part, timing took) {
  row->part_rates[part] = millions_a_second(took);
  row->took.seconds += took.seconds;
  row->took.particle_steps += took.particle_steps;
}

void compare_through_splash(int dimension, int64_t count, double duration,
                            const char* const* targets, int threads, port_runner port,
                            int port_steps) {
  entrant rows[MOST_TARGETS] = {0};
  entrant direct = {.target = "port"};
  int row_count = 0;
  setup given;
  for (; *targets && row_count < MOST_TARGETS; targets++) {
    given = splash_setup(dimension, count, *targets, 100);
    given.run.threads = threads;
    if (setup_status(&given, 0, NULL) != MPM_UNAVAILABLE) {
      rows[row_count] = (entrant){.target = *targets, .sim = start_block(&given)};
      seek(rows[row_count++].sim, 0);
    }
  }
  if (row_count == 0) {
    return;
  }
  const int64_t part_frames = (int64_t)ceil(duration / PARTS / given.run.frame_interval);
  for (int part = 0; part < PARTS; part++) {
    for (int n = 0; n < row_count; n++) {
      timing took = {0};
      timed_seek(rows[n].sim, (part + 1) * part_frames, &took);
      add_part(&rows[n], part, took);
    }
    timing took = {0};
    time_port(port, &given, rows[0].sim, port_steps, &took);
    add_part(&direct, part, took);
  }

  const mpm_info info = info_of(rows[0].sim);
  printf("\n%dD splash: %lld particles, %lld cells a side, %.3g s, %d threads\n", dimension,
         (long long)count, (long long)given.block.grid_resolution, info.time, (int)info.threads);
  printf("%-9s %8s %8s  %9s %6s   %s\n", "", "M/s", "x port", "bytes/p", "steps", "M/s by part");
  for (int n = 0; n < row_count; n++) {
    print_row(&rows[n], direct.took);
    mpm_sim_destroy(rows[n].sim);
  }
  print_row(&direct, direct.took);
}
