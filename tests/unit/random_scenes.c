/* Seeded property tests. MPM_TEST_SCENES sets how many scenes each tries. */
#include "support/harness.h"

static uint64_t generator;

static double uniform(double least, double most) {
  generator = generator * 6364136223846793005U + 1442695040888963407U;
  return least + (most - least) * (double)(generator >> 11) * 0x1p-53;
}

static double log_uniform(double least, double most) {
  return exp(uniform(log(least), log(most)));
}

static int below(size_t count) {
  return (int)uniform(0, (double)count);
}

static int scene_count(void) {
  const char* given = getenv("MPM_TEST_SCENES");
  return given ? (int)strtol(given, NULL, 10) : 200;
}

static setup random_scene(setup given, int number) {
  generator = ((uint64_t)number * 4 + (uint64_t)given.block.dimension * 2 + given.run.precision) *
              0x9e3779b97f4a7c15U;
  mpm_block_def* block = &given.block;
  block->grid_resolution = (int64_t)log_uniform(8, 2000);
  block->particle_count = (int64_t)log_uniform(1, 400);
  block->stiffness = log_uniform(1e-6, 1e9);
  block->random_seed = (uint64_t)number;
  const double dx = 1 / (double)block->grid_resolution;
  const double speed = sqrt(block->stiffness) * log_uniform(1e-2, 1e2);
  for (int a = 0; a < 3; a++) {
    const double room = 1 - 5 * dx;
    block->block_size[a] = fmin(room, log_uniform(1e-3, 30) * dx);
    /* Mostly flush with a wall, where the trouble is. */
    block->block_origin[a] = 2 * dx + (room - block->block_size[a]) * below(3) / 2;
    block->velocity[a] = uniform(-speed, speed);
    block->gravity[a] = below(2) * uniform(-0.1, 0.1) * fmin(1e15, speed * speed / dx);
  }
  const double stable = 0.4 * dx / (sqrt(block->stiffness) + speed);
  given.run.frame_interval = stable * log_uniform(0.5, 15);
  given.run.duration = 3 * given.run.frame_interval;
  given.run.time_stepping = below(3) ? MPM_ADAPTIVE : MPM_FIXED;
  given.run.time_step = stable * log_uniform(0.5, 10);
  given.run.cache_limit = below(2);
  return given;
}

static void valid_scenes_run_and_repeat(setup given) {
  for (int number = 0; number < scene_count(); number++) {
    const setup scene = random_scene(given, number);
    mpm_error error;
    mpm_sim* sim = new_sim();
    mpm_status status = configure_block(sim, &scene, &error);
    status = status == MPM_OK ? mpm_sim_seek(sim, 3, NULL, &error) : status;
    bool holds = scene.run.time_stepping == MPM_FIXED && status == MPM_UNSTABLE;
    if (status == MPM_OK) {
      const uint64_t first = hash_frame(sim);
      seek(sim, 1);
      seek(sim, 3);
      holds = frame_is_sound(sim) && hash_frame(sim) == first;
    }
    if (!holds) {
      printf("scene %d: %s\n", number, status == MPM_OK ? "unsound" : error.message);
    }
    CHECK(holds);
    mpm_sim_destroy(sim);
  }
}

static const char* spoil(setup* scene) {
  const int a = below((size_t)scene->block.dimension);
  const struct {
    const char* name;
    double* value;
    bool may_be_negative;
  } settings[] = {{"Stiffness", &scene->block.stiffness, false},
                  {"BlockOrigin", &scene->block.block_origin[a], false},
                  {"BlockSize", &scene->block.block_size[a], false},
                  {"Velocity", &scene->block.velocity[a], true},
                  {"Gravity", &scene->block.gravity[a], true},
                  {"TimeStep", &scene->run.time_step, false},
                  {"Duration", &scene->run.duration, false},
                  {"FrameInterval", &scene->run.frame_interval, false},
                  {"CacheLimit", &scene->run.cache_limit, false},
                  {"MemoryLimit", &scene->run.memory_limit, false}};
  const double bad[] = {NAN, INFINITY, -INFINITY, 1e300, -1e16, -1, -1e-300};
  const int chosen = below(sizeof settings / sizeof settings[0]);
  *settings[chosen].value = bad[below(settings[chosen].may_be_negative ? 5 : 7)];
  return settings[chosen].name;
}

static void invalid_scenes_are_named_and_lose_nothing(setup given) {
  given.block.particle_count = 50;
  given.block.grid_resolution = 16;
  given.run.frame_interval = 1e-3;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const uint64_t before = hash_frame(sim);
  for (int number = 0; number < 10 * scene_count(); number++) {
    setup scene = random_scene(given, number);
    scene.run.time_stepping = MPM_ADAPTIVE;
    const char* name = spoil(&scene);
    mpm_error error;
    CHECK_FAILURE(configure_block(sim, &scene, &error), MPM_INVALID, &error, name);
    CHECK(strstr(error.message, "from ") && strstr(error.message, " to "));
  }
  CHECK(hash_frame(sim) == before);
  seek(sim, 2);
  mpm_sim_destroy(sim);
}

TEST_MAIN(BOTH(valid_scenes_run_and_repeat), EACH(invalid_scenes_are_named_and_lose_nothing))
