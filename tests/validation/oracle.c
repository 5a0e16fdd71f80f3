/* The falling block against its float64 oracle, whose trajectories are in data/reference. */
#include "support/harness.h"

enum { ORACLE_PARTICLES = 2048, STEPS_A_FRAME = 100 };

/* The first `dimension` columns of a file, as x, y, z. */
static double* read_positions(int64_t dimension, const char* name) {
  char line[4096];
  (void)snprintf(line, sizeof line, "%s/block%dd/%s.csv", REFERENCE_DIRECTORY, (int)dimension,
                 name);
  FILE* file = fopen(line, "r");
  if (!file || !fgets(line, sizeof line, file)) {
    abort();
  }
  double* positions = allocate(ORACLE_PARTICLES, 3 * sizeof *positions);
  for (int i = 0; i < ORACLE_PARTICLES && fgets(line, sizeof line, file); i++) {
    char* next = line;
    for (int a = 0; a < dimension; a++, next++) {
      positions[3 * i + a] = strtod(next, &next);
    }
  }
  (void)fclose(file);
  return positions;
}

static double error_at_step(mpm_sim* sim, int step) {
  char name[32];
  (void)snprintf(name, sizeof name, "step_%04d", step);
  seek(sim, step / STEPS_A_FRAME);
  CHECK(info_of(sim).steps == step);
  double* expected = read_positions(info_of(sim).dimension, name);
  double* ours = read_field(sim, MPM_FIELD_POSITION);
  double* ids = read_field(sim, MPM_FIELD_ID);
  double largest = 0;
  for (int i = 0; i < 3 * info_of(sim).particle_count; i++) {
    largest = fmax(largest, fabs(ours[i] - expected[3 * (int)ids[i / 3] + i % 3]));
  }
  CHECK(frame_is_sound(sim) && info_of(sim).total_particle_count == ORACLE_PARTICLES);
  printf("       step %d: largest position error %.2g\n", step, largest);
  free(expected);
  free(ours);
  free(ids);
  return largest;
}

static void trajectories_match_the_oracle(setup given) {
  const bool flat = given.block.dimension == 2;
  given.block.grid_resolution = flat ? 64 : 32;
  given.run.time_stepping = MPM_FIXED;
  given.run.time_step = flat ? 2e-4 : 4e-4;
  given.run.frame_interval = STEPS_A_FRAME * given.run.time_step;

  double* initial = read_positions(given.block.dimension, "initial");
  for (int i = 0; i < 3 * ORACLE_PARTICLES; i++) {
    initial[i] = (float)initial[i];
  }
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(&given, parameters);
  body.positions = initial;
  body.volume = 1;
  mpm_scene* scene = empty_box(&given);
  add_body(scene, &body);
  free(initial);

  mpm_sim* sim = start_scene(scene, &given.run);
  if (flat) {
    CHECK_NEAR(error_at_step(sim, 900), 0, by_precision(&given, 5e-6, 1e-9));
    CHECK_NEAR(error_at_step(sim, 1500), 0, by_precision(&given, 1e-4, 1e-9));
    CHECK_NEAR(error_at_step(sim, 2000), 0, by_precision(&given, 3e-4, 1e-9));
  } else {
    CHECK_NEAR(error_at_step(sim, 900), 0, by_precision(&given, 1e-4, 1e-9));
  }
  mpm_sim_destroy(sim);
}

static void ten_steps_are_free_fall(setup given) {
  given.block.particle_count = 128;
  given.run.frame_interval = 10 * given.run.time_step;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  CHECK(info_of(sim).steps == 10);
  CHECK(frame_is_sound(sim));
  CHECK_NEAR(info_of(sim).grid_mass / pow(0.3, (double)given.block.dimension), 1, 2e-6);
  double* velocity = read_field(sim, MPM_FIELD_VELOCITY);
  double* displacement = read_field(sim, MPM_FIELD_DISPLACEMENT);
  for (int64_t i = 0; i < info_of(sim).particle_count; i++) {
    CHECK_NEAR(velocity[3 * i + 1], -9.8 * 2e-4 * 10, 2e-5);
    CHECK_NEAR(displacement[3 * i], 0, 2e-6);
    CHECK_NEAR(displacement[3 * i + 1], -9.8 * 2e-4 * 2e-4 * 55, 2e-6);
  }
  free(velocity);
  free(displacement);
  mpm_sim_destroy(sim);
}

TEST_MAIN(EACH(ten_steps_are_free_fall), EACH(trajectories_match_the_oracle))
