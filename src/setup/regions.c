/* Finding the material that each grip and load takes. */
#include "geometry/measure.h"
#include "scene/materials.h"
#include "setup/region_faces.h"
#include "setup/rings.h"
#include "support/check.h"

#include <stdlib.h>

/* A lesser share is rounding, of a region that was drawn flush with the seed's face. */
#define MIN_SHARE 0.02

static mpm_status blame(const mpm_setup* setup, int32_t n, mpm_status status, mpm_error* error) {
  return mpm_blame(scene_region_kind(setup->scene, n), &scene_region(setup->scene, n)->part.name,
                   status, error);
}

/* What its table says of time 0 is where it starts. */
static void place_grip(const mpm_setup* setup, const mpm_shape* shape, bool has_pivot,
                       mpm_collider* motion) {
  const mpm_domain* domain = &setup->domain;
  const mpm_motion_row* first =
      (const mpm_motion_row*)motion->arrays[COLLIDER_ROWS].data + collider_row_at(motion, 0);
  motion->cell_size = domain->cell_size;
  for (int a = 0; a < 3; a++) {
    const double pivot = has_pivot ? motion->pivot[a] : (shape->low[a] + shape->high[a]) / 2;
    motion->pivot[a] = (pivot - domain->lower[a]) / domain->cell_size;
    motion->anchor[a] = -motion_value(first, a, 0) / domain->cell_size;
  }
}

static mpm_status begin_region(mpm_setup* setup, int32_t n, mpm_error* error) {
  if (setup->method == MPM_CLASSIC) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Method Classic has no grips or loads. Set Method to Accurate.");
  }
  const mpm_scene_region* given = scene_region(setup->scene, n);
  mpm_shape* shape = &setup->region_shapes[n];
  MPM_TRY(mpm_shape_make(&given->part.surface, setup->domain.dimension, MPM_AS_REGION,
                         &setup->memory, shape, error));
  if (!shape->closed) {
    return MPM_FAIL(error, MPM_INVALID,
                    "Its region has no inside. Give it a closed surface, such as a Box.");
  }
  mpm_region* region = &setup->regions.at[n];
  *region = (mpm_region){.motion = given->part.motion, .pressure = given->pressure};
  memcpy(region->held, given->held, sizeof region->held);
  copy3(given->force, region->force);
  MPM_TRY(setup_keep_rows(setup, &setup->region_rows[n], &region->motion, error));
  const mpm_motion_row* rows = region->motion.arrays[COLLIDER_ROWS].data;
  if (n < setup->regions.grip_count) {
    place_grip(setup, shape, given->part.has_pivot, &region->motion);
  }
  for (int64_t row = 0; n >= setup->regions.grip_count && row < region->motion.row_count; row++) {
    region->top_factor = fmax(region->top_factor, fabs(rows[row].cubics[0][0]));
  }
  return MPM_OK;
}

mpm_status mpm_setup_begin_regions(mpm_setup* setup, mpm_error* error) {
  setup->regions.grip_count = setup->scene->grip_count;
  setup->regions.count = scene_region_count(setup->scene);
  for (int32_t n = 0; n < setup->regions.count; n++) {
    MPM_TRY(blame(setup, n, begin_region(setup, n, error), error));
  }
  return MPM_OK;
}

typedef struct {
  mpm_region_cut cut;
  mpm_box box; /* outside which no seed is touched */
  bool wants_share, wants_faces;
  mpm_member* found; /* for each seed that is held */
} search;

/* In the user's units, as a plane has it. */
static double volume_of(const mpm_setup_body* body, const mpm_seed* seed) {
  return seed->mass / body->settings.material.parameters[MPM_DENSITY];
}

static void try_seed(const search* job, const mpm_seed* seed, mpm_member* member) {
  const mpm_domain* domain = &job->cut.setup->domain;
  double place[3];
  copy3(domain->lower, place);
  move3(place, domain->cell_size, seed->place);
  if (!box_holds(&job->box, place)) {
    return;
  }
  const double volume = volume_of(&job->cut.setup->bodies[job->cut.body], seed);
  double sides[3] = {0, 0, 0};
  double box_volume = 1;
  for (int a = 0; a < domain->dimension && a < 3; a++) {
    sides[a] =
        job->cut.lattice.rank > 0 ? job->cut.lattice.step[a] : pow(volume, 1.0 / domain->dimension);
    box_volume *= sides[a];
  }
  const double share = job->wants_share ? mpm_share_in_region(&job->cut, place, sides) : 0;
  member->share = share < MIN_SHARE ? 0 : share;
  if (job->wants_faces) {
    copy3(seed->place, member->place);
    mpm_faces_in_region(&job->cut, place, member);
    for (int a = 0; a < domain->dimension && a < 3; a++) {
      member->areas[a] *= box_volume / volume * domain->cell_size / sides[a] /
                          mpm_seed_radius(job->cut.setup, seed);
    }
  }
}

static void try_seeds(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const search* job = context;
  const mpm_setup* setup = job->cut.setup;
  for (int64_t i = begin; i < end; i++) {
    const int64_t number = setup->bodies[job->cut.body].first_held + i;
    const mpm_seed seed = mpm_setup_seed(setup, job->cut.body, number);
    job->found[i] = (mpm_member){.key = key_of_pair(job->cut.body, (int32_t)number)};
    try_seed(job, &seed, &job->found[i]);
  }
}

/* Of a region's members. */
typedef struct {
  double volume; /* of whole rings, if they are */
  mpm_face_sums faces[MPM_MAX_BODIES];
} tally;

/* A body that the region only grazes, with no seed's centre, has no share in it. */
static mpm_status keep_members(mpm_setup* setup, int32_t n, const search* job, tally* sums,
                               mpm_error* error) {
  const mpm_setup_body* body = &setup->bodies[job->cut.body];
  const mpm_domain* domain = &setup->domain;
  mpm_region* region = &setup->regions.at[n];
  const int64_t held = body->spread || setup->ranks->rank == 0 ? body->held : 0;
  int64_t any[2] = {0, 0}; /* centre, face */
  for (int64_t i = 0; i < held; i++) {
    any[0] |= job->found[i].share >= 0.5;
    any[1] |= member_has_face(&job->found[i]);
  }
  MPM_TRY(mpm_ranks_max(setup->ranks, any, 2, error));
  region->has_body[job->cut.body] = any[0] || any[1];
  for (int64_t i = 0; i < held; i++) {
    mpm_member own = job->found[i];
    own.region = n;
    own.share *= (double)any[0];
    if (own.share == 0 && !member_has_face(&own)) {
      continue;
    }
    mpm_member* kept = LIST_ADD(mpm_member, setup->regions.members, &setup->memory);
    MPM_TRY(memory_status(&setup->memory, kept, error));
    *kept = own;
    const mpm_seed seed = mpm_setup_seed(setup, job->cut.body, body->first_held + i);
    sums->volume += own.share * volume_of(body, &seed) * domain_unit_depth(domain) *
                    mpm_seed_radius(setup, &seed);
    mpm_face_sums_add(setup, &own, &seed, &sums->faces[job->cut.body]);
    region->radius =
        greater(region->radius,
                domain->cell_size * sqrt(squared_distance3(seed.place, region->motion.pivot)));
  }
  return MPM_OK;
}

static void find_spans(mpm_setup* setup, int32_t body) {
  const mpm_box own = box_grown(mpm_setup_body_box(setup, body), MPM_FLUSH * setup->spacing);
  const mpm_box walls = setup_box(setup);
  for (ptrdiff_t a = 0; a < setup->domain.dimension && a < 3; a++) {
    setup->regions.spans[body][a] = own.low[a] <= walls.low[a] && own.high[a] >= walls.high[a] &&
                                    wall_can_be_touched(&setup->domain, 2 * (int)a) &&
                                    wall_can_be_touched(&setup->domain, 2 * (int)a + 1);
  }
}

static mpm_status search_body(mpm_setup* setup, int32_t n, int32_t number, tally* sums,
                              mpm_error* error) {
  const mpm_setup_body* body = &setup->bodies[number];
  const mpm_region* region = &setup->regions.at[n];
  const mpm_shape* shape = &setup->region_shapes[n];
  const bool filled = body->settings.source == SOURCE_SURFACE;
  search job = {.cut = {setup, number, shape, {0}},
                .wants_share = region->pressure == 0 || length3(region->force) > 0,
                .wants_faces =
                    region->pressure != 0 && filled &&
                    material_family_of((int32_t)body->settings.material.kind) != MPM_LIQUID};
  copy3(shape->low, job.box.low);
  copy3(shape->high, job.box.high);
  job.box = box_grown(job.box, 2 * pow(setup_coarse_volume(body), 1.0 / shape->dimension));
  const mpm_box own = mpm_setup_body_box(setup, number);
  if (setup_is_emitter(setup, number) || !boxes_meet(&own, &job.box)) {
    return MPM_OK;
  }
  MPM_TRY(filled ? mpm_setup_find_lattice(setup, number, &job.cut.lattice, error) : MPM_OK);
  setup->regions.spacings[number] = job.cut.lattice.step[0] / setup->domain.cell_size;
  mpm_buffer found = {0};
  if (!mpm_buffer_allocate(&setup->memory, &found, (size_t)body->held * sizeof(mpm_member) + 1)) {
    return mpm_memory_failure(&setup->memory, error);
  }
  job.found = found.data;
  (void)mpm_progress_for(mpm_useful_threads(setup->threads, body->held), body->held, TRIM_GRAIN,
                         try_seeds, &job);
  mpm_status status = mpm_progress_check(error);
  status = status == MPM_OK ? keep_members(setup, n, &job, sums, error) : status;
  mpm_buffer_free(&setup->memory, &found);
  if (region->has_body[number]) {
    find_spans(setup, number);
  }
  return status;
}

static mpm_status find_members(mpm_setup* setup, int32_t n, mpm_error* error) {
  mpm_regions* regions = &setup->regions;
  mpm_region* region = &regions->at[n];
  const int64_t first = regions->members.count;
  tally sums = {0};
  for (int32_t body = 0; body < setup->body_count; body++) {
    MPM_TRY(search_body(setup, n, body, &sums, error));
  }
  MPM_TRY(mpm_ranks_sum_doubles(setup->ranks, &sums.volume, 1, error));
  MPM_TRY(mpm_ranks_sum_doubles(setup->ranks, (double*)sums.faces,
                                setup->body_count * (int64_t)(sizeof *sums.faces / sizeof(double)),
                                error));
  double area = 0;
  for (int32_t body = 0; body < setup->body_count; body++) {
    area += sums.faces[body].area;
  }
  mpm_find_closed_surfaces(setup, sums.faces, region);
  MPM_TRY(mpm_ranks_max_doubles(setup->ranks, &region->radius, 1, error));
  if (region->pressure != 0 && area == 0) {
    return blame(setup, n,
                 MPM_FAIL(error, MPM_INVALID,
                          "Its region holds no free surface for Pressure to act on. Move it over "
                          "a face that touches no wall, collider or other body. A liquid, or a "
                          "body of points, has none: give it a Force, or press it with a piston."),
                 error);
  }
  if (sums.volume == 0 && (region->pressure == 0 || length3(region->force) > 0)) {
    return blame(setup, n,
                 MPM_FAIL(error, MPM_INVALID,
                          "Its region holds no material at time 0. Make it reach into a body by "
                          "at least the particle spacing, %.3g, or lower CellSize.",
                          setup->spacing),
                 error);
  }
  for (int64_t i = first; n >= regions->grip_count && sums.volume > 0 && i < regions->members.count;
       i++) {
    LIST_OF(mpm_member, regions->members)[i].share /= sums.volume;
  }
  return MPM_OK;
}

static int by_key_and_region(const void* one, const void* other) {
  const mpm_member* a = one;
  const mpm_member* b = other;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->region - b->region;
}

mpm_status mpm_setup_finish_regions(mpm_setup* setup, mpm_error* error) {
  mpm_list* members = &setup->regions.members;
  if (setup->regions.count == 0) {
    return MPM_OK;
  }
  for (int32_t n = 0; n < setup->regions.count; n++) {
    MPM_TRY(find_members(setup, n, error));
  }
  mpm_list spare = {0};
  const mpm_status status = mpm_ranks_all_gather(setup->ranks, &setup->memory, members, &spare,
                                                 sizeof(mpm_member), NULL, error);
  list_free(&spare, &setup->memory);
  MPM_TRY(status);
  qsort(members->buffer.data, (size_t)members->count, sizeof(mpm_member), by_key_and_region);
  return mpm_setup_check_grips(setup, error);
}
