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

enum { GAUGE_FRAMES = 130 };

/* Over the weight of `depth` of water: the mean among the particles within a cell and a half. */
static double gauge_pressure(mpm_sim* sim, double x, double y, double depth) {
  double* position = read_field(sim, MPM_FIELD_POSITION);
  double* pressure = read_field(sim, MPM_FIELD_PRESSURE);
  const mpm_info info = info_of(sim);
  double sum = 0;
  double count = 0;
  for (int64_t i = 0; i < info.particle_count; i++) {
    const bool near = hypot(position[3 * i] - x, position[3 * i + 1] - y) < 1.5 * info.cell_size;
    sum += near ? pressure[i] : 0;
    count += near;
  }
  free(position);
  free(pressure);
  return count > 0 ? sum / count / (1000 * GRAVITY * depth) : 0;
}

static double mean_about(const double* values, int middle, int reach) {
  double sum = 0;
  for (int n = middle - reach; n <= middle + reach; n++) {
    sum += values[n];
  }
  return sum / (2 * reach + 1);
}

/* Lobovsky et al. 2014. A plateau is a mean over half a unit of time. */
static void a_dam_break_presses_on_a_wall(setup given) {
  const double depth = 0.3;
  const double interval = 0.05;
  const double heights[3] = {3, 30, 80};
  const struct {
    int gauge;
    double time, pressure;
  } plateaus[] = {{0, 4, 0.62}, {1, 5, 0.60}, {2, 4, 0.55}, {2, 5, 0.48}};
  const mpm_scene_def def = room(&given, 1.61, 1.2, 1, refined(0.01));
  mpm_scene* scene = open_scene(&def);
  add_recipe(scene, body_of(box_mesh(0.6, depth, 1)), &(recipe){.name = "Water"});
  const mpm_run_def run = frames_of(&given, interval * sqrt(depth / GRAVITY), GAUGE_FRAMES);
  mpm_sim* sim = start_scene(scene, &run);
  double pressures[3][GAUGE_FRAMES + 1];
  double arrival = 0;
  for (int frame = 0; frame <= GAUGE_FRAMES; frame++) {
    seek(sim, frame);
    for (int n = 0; n < 3; n++) {
      pressures[n][frame] = gauge_pressure(sim, 1.61, 1e-3 * heights[n], depth);
    }
    arrival = arrival == 0 && pressures[0][frame] > 0.3 ? interval * frame : arrival;
  }
  for (int n = 0; n < 3; n++) {
    for (int frame = 2; frame <= GAUGE_FRAMES - 2; frame++) {
      plot_ours(label_with("", heights[n], " mm").text, interval * frame,
                mean_about(pressures[n], frame, 2));
    }
  }
  MEASURE("Arrival, T", arrival, 2.43, 0.1);
  for (size_t i = 0; i < sizeof plateaus / sizeof *plateaus; i++) {
    const int n = plateaus[i].gauge;
    const label name = label_with(label_with("P at ", heights[n], " mm, T = ").text, plateaus[i].time, "");
    MEASURE(name.text, mean_about(pressures[n], (int)lround(plateaus[i].time / interval), 5),
            plateaus[i].pressure, 0.2);
    plot_reference(label_with("", heights[n], " mm").text, plateaus[i].time, plateaus[i].pressure);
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

TEST_MAIN(SINGLE(water_column_collapses), ONCE(a_dam_break_presses_on_a_wall), SINGLE(liquid_at_rest_has_its_pressure),
          ONCE(level_holds_between_walls), ONCE(level_holds_in_a_collider),
          ONCE(viscosity_drains_a_channel))
