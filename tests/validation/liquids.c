/* Water against an experiment and closed forms. docs/validation.md has the sources. */
#include "materials/recipe.h"
#include "validation/measure.h"

#define GRAVITY 9.8

static mpm_scene* slippery(mpm_scene_def def) {
  for (int wall = 0; wall < 6; wall++) {
    def.walls[wall] = MPM_SLIP;
  }
  return open_scene(&def);
}

/* Martin and Moyce 1952. In 3D it is a slab between slippery walls. */
static void water_column_collapses(setup given) {
  const double width = 0.05715;
  const double cell = refined(width / 20);
  const double fronts[4] = {1.44, 2.11, 3.00, 3.89};
  const double measured[4] = {1.19, 1.83, 2.51, 3.11};
  mpm_scene* scene = slippery(room(&given, 5 * width, 2.5 * width, 2 * cell, cell));
  add_made_of(scene, body_of(box_mesh(width, 2 * width, 2 * cell)),
              (stuff){"Water", 1000, 1000 * 15 * 15, 0});
  const double interval = 0.05;
  const mpm_run_def run = frames_of(&given, interval / sqrt(2 * GRAVITY / width), 100);
  mpm_sim* sim = start_scene(scene, &run);
  double times[4] = {0};
  double front = 1;
  double history[100];
  int frames = 0;
  for (int frame = 1, passed = 0; frame <= 100 && passed < 4; frame++) {
    const double before = front;
    seek(sim, frame);
    front = (spread_of(sim, MPM_FIELD_POSITION, 0, -1).most + cell / 4) / width;
    history[frames++] = front;
    if (front >= fronts[passed]) {
      times[passed] = interval * (frame - (front - fronts[passed]) / (front - before));
      passed++;
    }
  }
  for (int n = 0; n < frames; n++) {
    plot_ours("", interval * (n + 1) - times[0] + measured[0], history[n]);
  }
  plot_reference("", measured[0], fronts[0]);
  for (int i = 1; i < 4; i++) {
    const double shifted_time = times[i] - times[0] + measured[0];
    MEASURE(label_with("T at Z = ", fronts[i], "").text, shifted_time, measured[i], 0.04);
    plot_reference("", measured[i], fronts[i]);
  }
  mpm_sim_destroy(sim);
}

/* The far wall of the tank is a collider in strips, whose edges are half way between nodes. Every
 * other one is a gauge, and its force over its width is a pressure. */
static void add_gauged_wall(mpm_scene* scene, double cell, double widths[3]) {
  const double edges[] = {-0.1, 0.012, 0.012, 0.042, 0.062, 0.092, 1.3};
  const char* const names[] = {"3 mm", NULL, "30 mm", NULL, "80 mm", NULL};
  for (int n = 0; n < 6; n++) {
    const double low = (floor(edges[n] / cell) + 0.5) * cell;
    const double high = (floor(edges[n + 1] / cell) + 0.5) * cell;
    if (high > low) {
      mpm_collider_def strip = collider_of(moved(partition(high - low, 1), 1.61, low, 0));
      strip.name = names[n];
      add_collider(scene, strip);
    }
    widths[n / 2] = names[n] ? high - fmax(low, 0) : widths[n / 2];
  }
}

/* Lobovsky et al. 2014. A plateau is a mean over 0.4 of a unit of time. */
static void a_dam_break_presses_on_a_wall(setup given) {
  enum { FRAMES = 65 };
  const double depth = 0.3;
  const double interval = 0.1;
  const double cell = refined(0.01);
  const char* const columns[] = {"Force 3 mm", "Force 30 mm", "Force 80 mm"};
  const struct {
    int gauge;
    bool missed;
    double time, pressure;
  } plateaus[] = {{0, true, 4, 0.62}, {1, true, 5, 0.60}, {2, true, 4, 0.55}, {2, false, 5, 0.48}};
  const mpm_scene_def def = room(&given, 1.7, 1.2, 1, cell);
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.6, depth, 1)), &(recipe){.name = "Water"});
  double widths[3];
  add_gauged_wall(scene, cell, widths);
  const mpm_run_def run = frames_of(&given, interval * sqrt(depth / GRAVITY), FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, FRAMES);
  double pressures[3][FRAMES + 1];
  double arrival = 0;
  for (int frame = 1; frame <= FRAMES; frame++) {
    for (int n = 0; n < 3; n++) {
      pressures[n][frame] =
          history_at(sim, columns[n], frame, 0) / widths[n] / (1000 * GRAVITY * depth);
      plot_ours(columns[n] + strlen("Force "), interval * (frame - 0.5), pressures[n][frame]);
    }
    arrival = arrival == 0 && pressures[0][frame] > 0.3 ? interval * (frame - 0.5) : arrival;
  }
  MEASURE("Arrival, T", arrival, 2.43, 0.1);
  for (size_t i = 0; i < sizeof plateaus / sizeof *plateaus; i++) {
    const char* gauge = columns[plateaus[i].gauge] + strlen("Force ");
    const double* around = pressures[plateaus[i].gauge] + lround(plateaus[i].time / interval);
    char name[64];
    (void)snprintf(name, sizeof name, "P at %s and T = %g", gauge, plateaus[i].time);
    const double mean = (around[-1] + around[0] + around[1] + around[2]) / 4;
    if (plateaus[i].missed) {
      MEASURE_MISS(name, mean, plateaus[i].pressure, 0.2 * plateaus[i].pressure);
    } else {
      MEASURE(name, mean, plateaus[i].pressure, 0.2);
    }
    plot_reference(gauge, plateaus[i].time, plateaus[i].pressure);
  }
  mpm_sim_destroy(sim);
}

/* A mean over a second. */
static void liquid_at_rest_has_its_pressure(setup given) {
  enum { BANDS = 4, FIRST = 100, LAST = 300 };
  const double depth = 0.4;
  const mpm_scene_def def = room(&given, 0.1, 0.5, 0.05, refined(0.0125));
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(0.1, depth, 0.05)), (stuff){"Water", 1000, 1e6, 0});
  const mpm_run_def run = frames_of(&given, 0.005, LAST);
  mpm_sim* sim = start_scene(scene, &run);
  double pressures[BANDS] = {0};
  double expected[BANDS] = {0};
  for (int frame = FIRST; frame < LAST; frame++) {
    seek(sim, frame);
    double* position = read_field(sim, MPM_FIELD_POSITION);
    double* pressure = read_field(sim, MPM_FIELD_PRESSURE);
    const double level = 2 * spread_of(sim, MPM_FIELD_POSITION, 1, -1).mean;
    const int64_t count = info_of(sim).particle_count;
    for (int64_t i = 0; i < count; i++) {
      const double below = level - position[3 * i + 1];
      const int band = (int)fmin(fmax(BANDS * below / depth, 0), BANDS - 1);
      pressures[band] += pressure[i];
      expected[band] += 1000 * GRAVITY * below;
    }
    free(position);
    free(pressure);
  }
  for (int band = 0; band < BANDS; band++) {
    measure_band("Pressure", (band + 0.5) * depth / BANDS, 1000, pressures[band] / expected[band],
                 0.03);
  }
  mpm_sim_destroy(sim);
}

/* Twice the mean height, over the tenth second. */
static double level_after_sloshing(const setup* given, mpm_scene* scene) {
  add_made_of(scene, body_of(box_mesh(0.2, 0.4, 0.025)), (stuff){"Water", 1000, 1000 * 20 * 20, 0});
  const mpm_run_def run = frames_of(given, 0.05, 200);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 200);
  const double level = 2 * history_mean(sim, "PotentialEnergy", 180, 0) /
                       (GRAVITY * history_at(sim, "Mass", 200, 0));
  for (int frame = 0; frame <= 200; frame += 2) {
    plot_ours("", 0.05 * frame,
              2 * history_at(sim, "PotentialEnergy", frame, 0) /
                  (GRAVITY * history_at(sim, "Mass", frame, 0)));
    plot_reference("", 0.05 * frame, 0.4 / 3);
  }
  mpm_sim_destroy(sim);
  return level;
}

static void level_holds_between_walls(setup given) {
  const mpm_scene_def def = room(&given, 0.6, 0.8, 0.025, refined(0.0125));
  MEASURE("Level, m", level_after_sloshing(&given, open_scene(&def)), 0.4 / 3, 0.04);
}

static void level_holds_in_a_collider(setup given) {
  mpm_scene_def def = room(&given, 0.7, 0.9, 1, refined(0.0125));
  def.lower[0] = -0.103;
  def.lower[1] = -0.107;
  mpm_scene* scene = open_scene(&def);
  add_collider(scene, collider_of(box_mesh(0.6, 0.8, 1)));
  MEASURE("Level, m", level_after_sloshing(&given, scene), 0.4 / 3, 0.04);
}

/* Across the channel, at its middle height. */
static void plot_profile(mpm_sim* sim, double width, double mean_speed) {
  double* position = read_field(sim, MPM_FIELD_POSITION);
  double* velocity = read_field(sim, MPM_FIELD_VELOCITY);
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    const double across = position[3 * i] / width;
    if (fabs(position[3 * i + 1] - 0.5) < info_of(sim).cell_size / 4) {
      plot_ours("", across, -1e3 * velocity[3 * i + 1]);
      plot_reference("", across, 6e3 * mean_speed * across * (1 - across));
    }
  }
  free(position);
  free(velocity);
}

/* Poiseuille flow under gravity, between sticking walls. */
static void viscosity_drains_a_channel(setup given) {
  const double width = 0.1;
  const double cell = refined(width / 20);
  mpm_scene_def def = room(&given, width, 1, 1, cell);
  def.walls[0] = def.walls[1] = MPM_STICK;
  def.gravity[1] = -0.1;
  mpm_scene* scene = open_scene(&def);
  const double viscosity = 50;
  add_made_of(scene, body_of(cuboid(0, 0.2, 0, width, 0.8, 1)),
              (stuff){"Water", 1000, 1e4, viscosity});
  const mpm_run_def run = frames_of(&given, 0.15, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  const double mean_speed = -history_at(sim, "Momentum", 1, 1) / history_at(sim, "Mass", 1, 0);
  const double expected = 1000 * 0.1 * width * width / (12 * viscosity);
  MEASURE("Mean speed, mm/s", 1e3 * mean_speed, 1e3 * expected, 0.1);
  plot_profile(sim, width, expected);
  mpm_sim_destroy(sim);
}

TEST_MAIN(SINGLE(water_column_collapses), ONCE(a_dam_break_presses_on_a_wall),
          SINGLE(liquid_at_rest_has_its_pressure), ONCE(level_holds_between_walls),
          ONCE(level_holds_in_a_collider), ONCE(viscosity_drains_a_channel))
