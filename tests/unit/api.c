/* The C API's promises to its callers, through the shared library. */
#include "materials/recipe.h"
#include "support/harness.h"

#include <stddef.h>
#include <stdlib.h>

#define CHECK_REFUSED(given, setting, value, status, words)                                        \
  do {                                                                                             \
    setup changed = given;                                                                         \
    changed.setting = value;                                                                       \
    check_refused(__LINE__, &changed, status, words);                                              \
  } while (0)

static void check_refused(int line, const setup* given, mpm_status status, const char* words) {
  mpm_error error;
  check_failure_at(__FILE__, line, setup_status(given, 0, &error), status, &error, words);
}

static void bad_scenes_name_the_setting_and_its_range(setup given) {
  CHECK_REFUSED(given, block.dimension, 4, MPM_INVALID, "Dimension must be from 2 to 3");
  CHECK_REFUSED(given, block.stiffness, 0, MPM_INVALID, "Stiffness must be from 1e-15 to 1e+15");
  CHECK_REFUSED(given, block.particle_count, 0, MPM_INVALID, "ParticleCount must be from 1 to");
  CHECK_REFUSED(given, block.particle_count, INT64_MAX, MPM_INVALID, "to 2147483647");
  CHECK_REFUSED(given, block.grid_resolution, 7, MPM_INVALID, "GridResolution must be from 8 to");
  CHECK_REFUSED(given, block.block_size[1], 0, MPM_INVALID, "BlockSize along y must be from");
  CHECK_REFUSED(given, block.block_origin[0], 0.9, MPM_INVALID, "0.03125 to 0.953125 along x");
}

static void bad_runs_name_the_setting_and_its_range(setup given) {
  CHECK_REFUSED(given, run.duration, 0, MPM_INVALID, "Duration must be from");
  CHECK_REFUSED(given, run.frame_interval, 3, MPM_INVALID, "FrameInterval must be from 0 to");
  CHECK_REFUSED(given, run.threads, -1, MPM_INVALID, "Threads must be from 0 to 1024");
  CHECK_REFUSED(given, run.backend, 9, MPM_INVALID, "Backend");
  CHECK_REFUSED(given, run.precision, 2, MPM_INVALID, "Precision");
  CHECK_REFUSED(given, run.instruction_set, 9, MPM_INVALID, "instruction_set");
  CHECK_REFUSED(given, run.time_stepping, 2, MPM_INVALID, "TimeStepping");
  CHECK_REFUSED(given, run.method, 2, MPM_INVALID, "Method must be from 0 to 1");
  CHECK_REFUSED(given, run.damping, 0.91, MPM_INVALID, "Damping must be from 0 to 0.9");
  CHECK_REFUSED(given, run.damping, NAN, MPM_INVALID, "Damping must be from 0 to 0.9");
  given.run.method = MPM_CLASSIC;
  CHECK_REFUSED(given, run.damping, 0.1, MPM_INVALID, "Method Classic has none");
  given.run.time_stepping = MPM_FIXED;
  CHECK_REFUSED(given, run.time_step, 0, MPM_INVALID, "TimeStep must be above 0");
}

static void runs_past_the_limits_say_what_they_would_need(setup given) {
  CHECK_REFUSED(given, run.frame_interval, 1e-6, MPM_OVER_LIMIT, "2000000 frames");
  CHECK_REFUSED(given, run.time_step, 1e-9, MPM_OVER_LIMIT, "10000000 steps a frame");
  CHECK_REFUSED(given, block.stiffness, 1e14, MPM_OVER_LIMIT, "lower Stiffness");
  CHECK_REFUSED(given, block.velocity[0], 1e9, MPM_OVER_LIMIT, "steps a frame");
  CHECK_REFUSED(given, run.memory_limit, 0.1, MPM_OVER_LIMIT, "would need about 0.");
}

static void in_2d_every_z_is_ignored(setup given) {
  mpm_sim* plain = start_block(&given);
  given.block.block_origin[2] = -5;
  given.block.block_size[2] = 0;
  given.block.velocity[2] = NAN;
  given.block.gravity[2] = INFINITY;
  mpm_sim* odd = start_block(&given);
  seek(plain, 1);
  seek(odd, 1);
  CHECK(hash_frame(plain) == hash_frame(odd));
  CHECK(mpm_sim_history_components(odd, "Force WallZMin") == 0);
  mpm_sim_destroy(plain);
  mpm_sim_destroy(odd);
}

static void bad_bodies_are_named_and_leave_the_scene_whole(setup given) {
  mpm_error error;
  mpm_scene* scene = empty_box(&given);
  mpm_sim* sim = new_sim();
  mpm_parameter parameters[2];
  const mpm_body_def good = block_body(&given, parameters);
  mpm_body_def body = good;
  body.name = "100%s";
  body.material = "Cheese";
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error,
                "Body \"100%s\": There is no Material \"Cheese\"");
  body = good;
  body.parameters = (const mpm_parameter[]){{"Density", 1}, {"Colour", 1}};
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error, "\"Colour\"");
  body = good;
  body.initial_stress = 3;
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error, "InitialStress");
  body = good;
  body.count = 2;
  body.positions = (const double[]){0.5, 0.5, 0.5, 0.5, NAN, 0.5};
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error,
                "point 1, Position along y");
  body.count = 1;
  body.volume = -1;
  CHECK_FAILURE(mpm_scene_add_body(scene, &body, &error), MPM_INVALID, &error, "volume");
  CHECK_FAILURE(mpm_sim_configure(sim, scene, &given.run, &error), MPM_INVALID, &error, "no body");
  for (int n = 0; n < MPM_MAX_BODIES; n++) {
    add_body(scene, &good);
  }
  CHECK_FAILURE(mpm_scene_add_body(scene, &good, &error), MPM_OVER_LIMIT, &error, "256 bodies");
  mpm_scene_destroy(scene);
  mpm_sim_destroy(sim);
}

static void misuse_is_an_error(setup given) {
  mpm_error error;
  double values[3 * 2048];
  mpm_sim* sim = new_sim();
  CHECK_FAILURE(mpm_sim_seek(sim, 0, NULL, &error), MPM_INVALID, &error, "Configure");
  CHECK_FAILURE(mpm_sim_configure(sim, NULL, &given.run, &error), MPM_INVALID, &error, "NULL");
  CHECK(configure_block(sim, &given, NULL) == MPM_OK);
  CHECK_FAILURE(mpm_sim_read(sim, MPM_FIELD_MASS, MPM_FLOAT64, values, 2048, &error), MPM_INVALID,
                &error, "Seek");
  CHECK_FAILURE(mpm_sim_seek(sim, 201, NULL, &error), MPM_INVALID, &error, "from 0 to 200");
  seek(sim, 1);
  CHECK_FAILURE(mpm_sim_read(sim, MPM_FIELD_VELOCITY, MPM_FLOAT64, values, 2048, &error),
                MPM_INVALID, &error, "6144 values");
  CHECK_FAILURE(mpm_sim_read(sim, MPM_FIELD_MASS, MPM_INT32, values, 2048, &error), MPM_INVALID,
                &error, "whole numbers");
  CHECK_FAILURE(mpm_sim_read(sim, 99, MPM_FLOAT64, values, 2048, &error), MPM_INVALID, &error,
                "field");
  CHECK_FAILURE(mpm_sim_read_history(sim, "Momentum", values, 5, &error), MPM_INVALID, &error,
                "6 values");
  CHECK_FAILURE(mpm_sim_read_history(sim, "Luck", values, 5, &error), MPM_INVALID, &error, "Luck");
  mpm_sim_destroy(sim);
}

static int meddle(double fraction, void* sim) {
  mpm_error error;
  const setup other = default_setup();
  CHECK_FAILURE(configure_block(sim, &other, &error), MPM_INVALID, &error, "callback");
  CHECK_FAILURE(mpm_sim_seek(sim, 0, NULL, &error), MPM_INVALID, &error, "callback");
  CHECK_FAILURE(mpm_sim_read_history(sim, "Time", &fraction, 1, &error), MPM_INVALID, &error,
                "callback");
  return 1;
}

static void the_progress_callback_cannot_pull_the_run_away(setup given) {
  mpm_sim* sim = start_block(&given);
  const mpm_seek_def options = {sizeof options, meddle, sim, 0};
  CHECK(mpm_sim_seek(sim, 1, &options, NULL) == MPM_CANCELLED);
  seek(sim, 1);
  mpm_sim_destroy(sim);
}

/* A field may be named twice, and the particles are more than a batch. */
static void fields_read_together_are_as_read_alone(setup given) {
  enum { COUNT = 2 * (MPM_FIELD_PORE_PRESSURE + 1) };
  const mpm_scene_def def = room(&given, 1, 1, 1, 0.1);
  mpm_scene* scene = open_scene(&def);
  const char* materials[] = {"Water", "Sand", "Johnson-Cook"};
  for (int n = 0; n < 3; n++) {
    mpm_body_def body = body_of(cuboid(0.33 * n, 0, 0, 0.33 * n + 0.25, 0.85, 0.15));
    body.velocity[1] = -30;
    add_recipe(scene, body, &(recipe){.name = materials[n]});
  }
  const mpm_run_def run = frames_of(&given, 2e-4, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 1);
  mpm_field fields[COUNT];
  mpm_type types[COUNT];
  void* values[COUNT];
  size_t lengths[COUNT];
  for (int n = 0; n < COUNT; n++) {
    fields[n] = (mpm_field)((COUNT - 1 - n) / 2);
    types[n] = n % 2 ? MPM_FLOAT64 : MPM_FLOAT32;
    lengths[n] = (size_t)(info_of(sim).particle_count * mpm_field_components(fields[n]));
    values[n] = allocate(lengths[n], sizeof(double));
  }
  mpm_error error;
  CHECK_FAILURE(mpm_sim_read_fields(sim, 0, fields, types, values, lengths, &error), MPM_INVALID,
                &error, "at least one");
  CHECK_FAILURE(mpm_sim_read_fields(sim, COUNT, fields, NULL, values, lengths, &error), MPM_INVALID,
                &error, "a type");
  lengths[COUNT - 1]--;
  CHECK_FAILURE(mpm_sim_read_fields(sim, COUNT, fields, types, values, lengths, &error),
                MPM_INVALID, &error, "Position");
  lengths[COUNT - 1]++;
  CHECK(mpm_sim_read_fields(sim, COUNT, fields, types, values, lengths, NULL) == MPM_OK);
  for (int n = 0; n < COUNT; n++) {
    double* alone = read_field(sim, fields[n]);
    size_t same = 0;
    for (size_t i = 0; i < lengths[n]; i++) {
      same +=
          n % 2 ? ((double*)values[n])[i] == alone[i] : ((float*)values[n])[i] == (float)alone[i];
    }
    CHECK(same == lengths[n]);
    free(alone);
    free(values[n]);
  }
  mpm_sim_destroy(sim);
}

static void fields_come_in_id_order_and_any_type(setup given) {
  enum { COUNT = 600 };
  given.block.particle_count = COUNT / 2;
  mpm_sim* sim = start_two_fluids(&given);
  seek(sim, 1);
  int64_t ids[COUNT];
  int32_t bodies[COUNT];
  float masses[COUNT];
  CHECK(mpm_sim_read(sim, MPM_FIELD_ID, MPM_INT64, ids, COUNT, NULL) == MPM_OK);
  CHECK(mpm_sim_read(sim, MPM_FIELD_BODY, MPM_INT32, bodies, COUNT, NULL) == MPM_OK);
  CHECK(mpm_sim_read(sim, MPM_FIELD_MASS, MPM_FLOAT32, masses, COUNT, NULL) == MPM_OK);
  for (int i = 0; i < COUNT; i++) {
    CHECK(ids[i] == i && bodies[i] == (i >= COUNT / 2));
    CHECK_NEAR(masses[i] * 300 / 0.09, bodies[i] ? 30 : 1, 1e-5);
  }
  mpm_sim_destroy(sim);
}

static void older_and_newer_programs_work(setup given) {
  mpm_error error;
  const size_t older = offsetof(mpm_run_def, memory_limit);
  given.run.memory_limit = NAN;
  mpm_run_def_init(&given.run, older);
  CHECK(isnan(given.run.memory_limit) && setup_status(&given, 0, &error) == MPM_OK);
  CHECK_REFUSED(given, run.size, 0, MPM_INVALID, "mpm_run_def_init");

  struct {
    mpm_block_def block;
    double later;
  } newer = {.later = 1};
  mpm_scene* scene = NULL;
  mpm_block_def_init(&newer.block, sizeof newer);
  CHECK(mpm_scene_create_block(&newer.block, &scene, &error) == MPM_OK);
  mpm_scene_destroy(scene);
  newer.later = 1;
  CHECK_FAILURE(mpm_scene_create_block(&newer.block, &scene, &error), MPM_INVALID, &error, "newer");
  CHECK(scene == NULL);
}

static void a_program_older_than_a_setting_gets_its_default(setup given) {
  mpm_parameter parameters[2];
  mpm_body_def body = block_body(&given, parameters);
  body.size = offsetof(mpm_body_def, initial_stress);
  body.initial_stress = 99;
  given.run.size = offsetof(mpm_run_def, method);
  given.run.method = 99;
  given.run.damping = NAN;
  mpm_scene* scene = empty_box(&given);
  add_body(scene, &body);
  mpm_sim* sim = start_scene(scene, &given.run);
  CHECK(strstr(mpm_sim_describe(sim), "Accurate"));
  mpm_sim_destroy(sim);
}

static void another_method_or_damping_drops_the_frames(setup given) {
  given.run.method = MPM_CLASSIC;
  mpm_sim* sim = start_block(&given);
  seek(sim, 0);
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && info_of(sim).frame == 0);
  given.run.method = MPM_ACCURATE;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && info_of(sim).frame == -1);
  seek(sim, 0);
  given.run.damping = 0.1;
  CHECK(configure_block(sim, &given, NULL) == MPM_OK && info_of(sim).frame == -1);
  mpm_sim_destroy(sim);
}

static void the_description_says_what_runs(setup given) {
  given.run.threads = 2;
  given.block.particle_count = 10000;
  mpm_sim* sim = start_block(&given);
  seek(sim, 1);
  const char* words[] = {"OpenMP", "baseline", "2 threads", "50 steps", "0.0002", "MiB"};
  for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
    CHECK(strstr(mpm_sim_describe(sim), words[i]));
  }
  CHECK(!mpm_sim_next_warning(sim));
  mpm_sim_destroy(sim);
}

TEST_MAIN(EACH(bad_scenes_name_the_setting_and_its_range),
          ONCE(bad_runs_name_the_setting_and_its_range),
          ONCE(runs_past_the_limits_say_what_they_would_need), ONCE(in_2d_every_z_is_ignored),
          ONCE(bad_bodies_are_named_and_leave_the_scene_whole), ONCE(misuse_is_an_error),
          ONCE(the_progress_callback_cannot_pull_the_run_away),
          ONCE(fields_come_in_id_order_and_any_type), ONCE(fields_read_together_are_as_read_alone),
          ONCE(older_and_newer_programs_work),
          ONCE(a_program_older_than_a_setting_gets_its_default),
          ONCE(another_method_or_damping_drops_the_frames), ONCE(the_description_says_what_runs))
