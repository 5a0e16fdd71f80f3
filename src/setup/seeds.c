/* Where a body's particles begin, and how they first move. */
#include "geometry/measure.h"
#include "math/random.h"
#include "setup/setup.h"
#include "support/check.h"

#include <string.h>

/* Places that a velocity field is asked about at once. */
enum { FIELD_BATCH = 4096 };

/* Of the points that this rank holds. */
static bool keep_copy(mpm_setup* setup, int32_t n, const double* values, int components,
                      mpm_buffer* copy) {
  const mpm_setup_body* body = &setup->bodies[n];
  const int64_t skipped = body->first_given - setup->scene->bodies[n].first;
  const size_t bytes = (size_t)(body->held * components) * sizeof *values;
  return !values || bytes == 0 ||
         (mpm_buffer_allocate(&setup->memory, copy, bytes) &&
          memcpy(copy->data, values + skipped * components, bytes));
}

static mpm_status take_points(mpm_setup* setup, int32_t n, mpm_error* error) {
  const mpm_scene_body* given = &setup->scene->bodies[n];
  mpm_setup_body* body = &setup->bodies[n];
  const mpm_ranks* ranks = setup->ranks;
  body->spread = ranks_are_many(ranks);
  body->first_given = ranks_share_start(ranks, body->count, ranks->rank);
  body->held = ranks_share_start(ranks, body->count, ranks->rank + 1) - body->first_given;
  if (!keep_copy(setup, n, given->positions, 3, &body->places) ||
      !keep_copy(setup, n, given->velocities, 3, &body->velocities) ||
      !keep_copy(setup, n, given->volumes, 1, &body->volumes) ||
      !mpm_buffer_allocate(&setup->memory, &body->indices, (size_t)body->held * sizeof(int32_t))) {
    return mpm_memory_failure(&setup->memory, error);
  }
  for (int64_t i = 0; i < body->held; i++) {
    ((int32_t*)body->indices.data)[i] = (int32_t)(body->first_given + i);
    if (setup->domain.dimension == 2) {
      ((double*)body->places.data)[3 * i + 2] = 0;
    }
  }
  return MPM_OK;
}

/* A whole section may be given, of which one half is revolved. */
static bool only_crosses_axis(const mpm_setup* setup, int32_t n) {
  const mpm_box own = mpm_setup_body_box(setup, n);
  const mpm_box walls = box_grown(setup_box(setup), MPM_WALL_TOLERANCE * setup->domain.cell_size);
  return wall_is_axis(&setup->domain, 0) && -own.low[0] <= 1.01 * own.high[0] &&
         own.high[0] <= walls.high[0] && own.low[1] >= walls.low[1] && own.high[1] <= walls.high[1];
}

static mpm_status fill_surface(mpm_setup* setup, int32_t n, int threads, mpm_error* error) {
  mpm_setup_body* body = &setup->bodies[n];
  const bool stream = setup_is_emitter(setup, n);
  const mpm_box box = setup_box(setup);
  mpm_filling filling = {0};
  if (stream) {
    const double* v = body->settings.velocity;
    const double direction[3] = {v[0] / body->top_speed, v[1] / body->top_speed,
                                 v[2] / body->top_speed};
    MPM_TRY(mpm_fill_face(&setup->shapes[n], &box, direction, setup->spacing, &setup->memory,
                          &filling, error));
  } else {
    MPM_TRY(mpm_fill_inside(&setup->shapes[n], &box, setup->spacing, body->settings.random_seed,
                            (mpm_part){setup->ranks->rank, setup->ranks->count}, threads,
                            &setup->memory, &filling, error));
    body->spread = ranks_are_many(setup->ranks);
  }
  body->places = filling.points;
  body->count = body->held = filling.count;
  MPM_TRY(setup_total(setup, body, &body->count, error));
  if (body->count == 0 && stream) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Seen along its Velocity, it has no face within Bounds as wide as the particle "
                    "spacing, %.3g. Point Velocity out of the surface, or lower CellSize.",
                    setup->spacing);
  }
  if (body->count == 0) {
    return MPM_FAIL(error, MPM_INVALID,
                    "What of it is not outside Bounds is thinner than the particle spacing, %.3g. "
                    "Move it or them, or lower CellSize.",
                    setup->spacing);
  }
  body->volume_each = body->min_volume =
      stream ? filling.each * setup->spacing : filling.whole / (double)body->count;
  if (filling.clipped && !only_crosses_axis(setup, n)) {
    mpm_error_write(warnings_add(&setup->warnings),
                    "%s \"%s\" is partly outside Bounds, and is trimmed to them. To keep it whole, "
                    "move it or widen them.",
                    body_kind(&body->settings), setup->scene->bodies[n].name.text);
  }
  return MPM_OK;
}

mpm_status mpm_setup_fill(mpm_setup* setup, int32_t body, int threads, mpm_error* error) {
  const int64_t source = setup->bodies[body].settings.source;
  setup->bodies[body].held = setup->bodies[body].count;
  if (source == SOURCE_BOX) {
    return MPM_OK;
  }
  return source == SOURCE_POINTS ? take_points(setup, body, error)
                                 : fill_surface(setup, body, threads, error);
}

mpm_status mpm_setup_find_lattice(const mpm_setup* setup, int32_t body, mpm_lattice* lattice,
                                  mpm_error* error) {
  const mpm_box walls = setup_box(setup);
  const mpm_box overlap = mpm_shape_overlap(&setup->shapes[body], &walls);
  return mpm_lattice_span(setup->domain.dimension, &overlap, setup->spacing,
                          setup->bodies[body].volume_each, MPM_WHOLE, &setup->memory, lattice,
                          error);
}

static mpm_status sample_batch(const mpm_setup* setup, const mpm_velocity_field* field,
                               const double* places, int64_t count, double* velocities,
                               mpm_error* error) {
  memset(velocities, 0, (size_t)count * 3 * sizeof *velocities);
  arithmetic_leave(setup->host);
  const int failed = field->sample(places, count, velocities, field->user_data);
  fenv_t unused;
  arithmetic_enter(&unused);
  if (failed) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Its velocity field gave no values. Mend the field, or take it away.");
  }
  for (int64_t i = 0; i < 3 * count; i += 3) {
    mpm_error cause;
    if (mpm_check_vector("Velocity", &velocities[i], setup->domain.dimension, &cause) != MPM_OK) {
      return MPM_FAIL(error, MPM_INVALID, "At (%.6g, %.6g, %.6g), %s", places[i], places[i + 1],
                      places[i + 2], cause.message);
    }
  }
  return MPM_OK;
}

mpm_status mpm_setup_sample_field(mpm_setup* setup, int32_t n, mpm_error* error) {
  const mpm_velocity_field* field = &setup->scene->bodies[n].field;
  mpm_setup_body* body = &setup->bodies[n];
  const int64_t count = field->sample ? body->held : 0;
  if (!mpm_buffer_allocate(&setup->memory, &body->velocities, (size_t)count * 3 * sizeof(double))) {
    return mpm_memory_failure(&setup->memory, error);
  }
  for (int64_t first = 0; first < count; first += FIELD_BATCH) {
    MPM_TRY(mpm_progress_check(error));
    MPM_TRY(sample_batch(setup, field, (const double*)body->places.data + 3 * first,
                         count - first < FIELD_BATCH ? count - first : FIELD_BATCH,
                         (double*)body->velocities.data + 3 * first, error));
  }
  return MPM_OK;
}

static double speed_of_box_corner(const mpm_setup* setup, const mpm_setup_body* body) {
  return mpm_length(body->settings.velocity) + mpm_length(body->settings.angular_velocity) *
                                                   setup->domain.cell_size *
                                                   mpm_length(body->cells) / 2;
}

mpm_status mpm_setup_settle(mpm_setup* setup, int32_t n, mpm_error* error) {
  mpm_setup_body* body = &setup->bodies[n];
  const mpm_domain* domain = &setup->domain;
  if (body->settings.source == SOURCE_BOX) {
    for (int a = 0; a < 3; a++) {
      body->centre[a] =
          (body->settings.origin[a] - domain->lower[a]) / domain->cell_size + body->cells[a] / 2;
    }
    body->top_speed = speed_of_box_corner(setup, body);
    return MPM_OK;
  }
  MPM_TRY(body->spread ? mpm_ranks_before(setup->ranks, body->held, &body->first_held, error)
                       : MPM_OK);
  double* places = body->places.data;
  double moment[4] = {0, 0, 0, 0}; /* and last the mass */
  for (int64_t i = 0; i < body->held && !progress_stops_at(i); i++) {
    for (int a = 0; a < 3; a++) {
      places[3 * i + a] = (places[3 * i + a] - domain->lower[a]) / domain->cell_size;
    }
    const mpm_seed seed = mpm_setup_seed(setup, n, body->first_held + i);
    for (int a = 0; a < 3; a++) {
      moment[a] += seed.mass * seed.place[a];
    }
    moment[3] += seed.mass;
    body->min_volume =
        fmin(body->min_volume, seed.mass / body->settings.material.parameters[MPM_DENSITY]);
  }
  MPM_TRY(mpm_progress_check(error));
  MPM_TRY(body->spread ? mpm_ranks_sum_doubles(setup->ranks, moment, 4, error) : MPM_OK);
  for (int a = 0; a < 3; a++) {
    body->centre[a] = moment[a] / moment[3];
  }
  double squared = 0;
  for (int64_t i = 0; i < body->held && !progress_stops_at(i); i++) {
    const mpm_seed seed = mpm_setup_seed(setup, n, body->first_held + i);
    const double* v = seed.velocity;
    squared = fmax(squared, v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  }
  MPM_TRY(mpm_progress_check(error));
  double max[2] = {sqrt(squared), 1 / body->min_volume};
  MPM_TRY(mpm_ranks_max_doubles(setup->ranks, max, 2, error));
  body->top_speed = max[0];
  body->min_volume = body->spread ? 1 / max[1] : body->min_volume;
  return MPM_OK;
}

/* NULL if the body has none. */
static const mpm_seed_cell* cut_cell_of(const mpm_setup* setup, const mpm_setup_body* body,
                                        int64_t held) {
  return body->cut_cells.data && !setup->on_whole_cells
             ? (const mpm_seed_cell*)body->cut_cells.data + held
             : NULL;
}

void mpm_setup_seed_place(const mpm_setup* setup, int32_t number, int64_t n, double place[3]) {
  const mpm_setup_body* body = &setup->bodies[number];
  const mpm_body_settings* settings = &body->settings;
  const mpm_domain* domain = &setup->domain;
  const int64_t held = n - body->first_held;
  const mpm_seed_cell* cut = cut_cell_of(setup, body, held);
  for (int a = 0; a < domain->dimension; a++) {
    const double given =
        body->places.data
            ? ((const double*)body->places.data)[3 * held + a] + (cut ? (double)cut->shift[a] : 0)
            : (settings->origin[a] - domain->lower[a] +
               settings->size[a] * random_uniform(settings->random_seed, 3 * n + a)) /
                  domain->cell_size;
    /* Far from the origin, rounding alone can put a body that is flush past the wall. */
    place[a] = given < 0 ? 0 : (given > domain->extent[a] ? domain->extent[a] : given);
  }
}

mpm_seed mpm_setup_seed(const mpm_setup* setup, int32_t number, int64_t n) {
  const mpm_setup_body* body = &setup->bodies[number];
  const mpm_body_settings* settings = &body->settings;
  const mpm_domain* domain = &setup->domain;
  const int64_t held = n - body->first_held;
  const int64_t given =
      body->indices.data ? ((const int32_t*)body->indices.data)[held] - body->first_given : held;
  const double* velocities = body->velocities.data;
  const double* volumes = body->volumes.data;
  const mpm_seed_cell* cut = cut_cell_of(setup, body, held);
  const double volume =
      cut ? body->whole_cell * (double)cut->volume : (volumes ? volumes[given] : body->volume_each);
  const double* centre = cut ? body->cut_centre : body->centre;
  mpm_seed seed = {.mass = settings->material.parameters[MPM_DENSITY] * volume};
  mpm_setup_seed_place(setup, number, n, seed.place);
  for (int a = 0; a < domain->dimension; a++) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    const double turning = settings->angular_velocity[b] * (seed.place[c] - centre[c]) -
                           settings->angular_velocity[c] * (seed.place[b] - centre[b]);
    seed.velocity[a] = settings->velocity[a] + (velocities ? velocities[3 * given + a] : 0) +
                       turning * domain->cell_size;
  }
  return seed;
}

double mpm_setup_layers(const mpm_setup_body* emitter, double time) {
  const double flowed = fmin(time, emitter->settings.stop_time) - emitter->settings.start_time;
  /* The margin counts a layer at the time that setup_layer_time gives for it. */
  return fmax(floor(flowed / emitter->period + 0.5 + 1e-6), 0);
}
