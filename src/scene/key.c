#include "scene/key.h"

#include "scene/materials.h"
#include "math/random.h"

#include <string.h>

static uint64_t stir(uint64_t key, uint64_t word) {
  return random_mix(random_mix(key + 0x9e3779b97f4a7c15U) ^ word);
}

uint64_t mpm_key_sum(const void* numbers, int64_t first, int64_t count) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < count; i++) {
    uint64_t word = 0;
    memcpy(&word, (const char*)numbers + (size_t)i * sizeof word, sizeof word);
    sum += stir((uint64_t)(first + i), word);
  }
  return sum;
}

uint64_t mpm_key_array(uint64_t key, uint64_t sum) {
  return stir(key, sum);
}

static uint64_t with_name(uint64_t key, const char* name) {
  for (; *name; name++) {
    key = stir(key, (unsigned char)*name);
  }
  return stir(key, 0);
}

static uint64_t with_whole(uint64_t key, const char* name, uint64_t value) {
  return value == 0 ? key : stir(with_name(key, name), value);
}

static uint64_t with_number(uint64_t key, const char* name, double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return with_whole(key, name, bits);
}

static uint64_t with_vector(uint64_t key, const char* name, const double values[3]) {
  const bool zero = values[0] == 0 && values[1] == 0 && values[2] == 0;
  return zero ? key : stir(with_name(key, name), mpm_key_sum(values, 0, 3));
}

static uint64_t with_box(uint64_t key, const mpm_scene_def* def) {
  static const char* const walls[] = {MPM_WALL_NAMES("")};
  key = with_whole(key, "Dimension", (uint64_t)def->dimension);
  key = with_vector(key, "Lower", def->lower);
  key = with_vector(key, "Upper", def->upper);
  key = with_number(key, "CellSize", def->cell_size);
  key = with_vector(key, "Gravity", def->gravity);
  key = with_whole(key, "ParticlesPerCell", (uint64_t)def->particles_per_cell);
  for (int wall = 0; wall < MPM_WALLS; wall++) {
    key = with_whole(key, walls[wall], def->walls[wall]);
  }
  return with_number(key, "WallFriction", def->wall_friction);
}

static uint64_t with_body(uint64_t key, const mpm_body_settings* settings) {
  static const char* const sources[] = {[SOURCE_SURFACE] = "Surface",
                                        [SOURCE_POINTS] = "Points",
                                        [SOURCE_BOX] = "Box",
                                        [SOURCE_STREAM] = "Stream"};
  const mpm_material_spec* spec = mpm_material_spec_of(settings->material.kind);
  key = with_name(with_name(key, sources[settings->source]), spec->name);
  for (int n = 0; n < MPM_MATERIAL_PARAMETERS && spec->parameters[n].name; n++) {
    key = with_number(key, spec->parameters[n].name, settings->material.parameters[n]);
  }
  key = with_whole(key, "Count", (uint64_t)settings->count);
  key = with_whole(key, "RandomSeed", settings->random_seed);
  key = with_vector(key, "Velocity", settings->velocity);
  key = with_vector(key, "AngularVelocity", settings->angular_velocity);
  key = with_number(key, "Volume", settings->volume);
  key = with_vector(key, "Origin", settings->origin);
  key = with_vector(key, "Size", settings->size);
  key = with_number(key, "StartTime", settings->start_time);
  return with_number(key, "StopTime", settings->stop_time);
}

static uint64_t with_collider(uint64_t key, const mpm_scene_collider* collider) {
  const mpm_collider* motion = &collider->motion;
  key = with_whole(with_name(key, "Collider"), "Contact", (uint64_t)motion->contact);
  key = with_number(key, "Friction", motion->friction);
  key = with_vector(key, "Velocity", motion->velocity);
  key = with_vector(key, "AngularVelocity", motion->angular_velocity);
  return collider->has_pivot ? with_vector(with_name(key, "Center"), "At", motion->pivot) : key;
}

static uint64_t with_arrays(uint64_t key, const uint64_t* sums, int count) {
  for (int n = 0; n < count; n++) {
    key = mpm_key_array(key, sums[n]);
  }
  return key;
}

uint64_t mpm_key_of_scene(const mpm_scene* scene) {
  uint64_t key = with_box(0, &scene->def);
  for (int32_t b = 0, c = 0; b < scene->body_count || c < scene->collider_count;) {
    if (b < scene->body_count && scene->bodies[b].colliders_before == c) {
      const mpm_scene_body* body = &scene->bodies[b++];
      key = with_body(with_arrays(key, body->sums, MESH_ARRAYS + POINT_ARRAYS), &body->settings);
      key = body->field.sample ? stir(with_name(key, "VelocityField"), body->field.key) : key;
    } else {
      const mpm_scene_collider* collider = &scene->colliders[c++];
      key = with_collider(with_arrays(key, collider->sums, MESH_ARRAYS + 1), collider);
    }
  }
  return key;
}

/* What was chosen for the user, and so stands in for Duration and for the rules of a release. The
 * cell size may come from pow, whose last bit differs between systems, so it is cut short. */
static uint64_t with_choices(uint64_t key, const mpm_stage* stage) {
  key = with_number(key, "ChosenCellSize", (double)(float)stage->domain.cell_size);
  for (int a = 0; a < stage->domain.dimension; a++) {
    key = with_whole(key, "Cells", (uint64_t)stage->domain.cells[a]);
  }
  for (int32_t n = 0; n < stage->body_count; n++) {
    key = with_whole(key, "Particles", (uint64_t)stage->bodies[n].count);
    key = with_whole(key, "Lifted", (uint64_t)stage->bodies[n].lifted);
    key = with_whole(key, "Graded", stage->bodies[n].coarse_volume > 0);
  }
  return key;
}

uint64_t mpm_key_of_run(const mpm_scene* scene, const mpm_stage* stage, const mpm_run_def* run,
                        double frame_interval) {
  uint64_t key = with_choices(mpm_key_of_scene(scene), stage);
  key = with_whole(key, "Precision", run->precision);
  key = with_whole(key, "TimeStepping", run->time_stepping);
  key = with_number(key, "TimeStep", run->time_step);
  return with_number(key, "FrameInterval", frame_interval);
}
