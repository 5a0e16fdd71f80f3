/* Each point of a graded cloud has its own volume, and those of an even one all have the same. */
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

typedef struct {
  setup given;
  int across;
  double ratios[3]; /* of the last spacing to the first, along each axis */
  bool is_random, in_pieces;
  int ranks;
  whole_frame whole;
  double cell_size;
} cloud;

static int64_t count_of(const cloud* job) {
  return (int64_t)pow(job->across, (double)job->given.block.dimension);
}

/* Stretches the unit cube onto itself. Returns the volume that the nth point stands for. */
static double place_point(const cloud* job, int64_t n, uint64_t* state, double point[3]) {
  double volume = 1;
  for (int a = 0; a < job->given.block.dimension; a++, n /= job->across) {
    const double even = job->is_random ? (1 + next_random(state)) / 2
                                       : ((double)(n % job->across) + 0.5) / job->across;
    const double rate = log(job->ratios[a]);
    point[a] = rate == 0 ? even : expm1(rate * even) / expm1(rate);
    volume *= (rate == 0 ? 1 : rate * exp(rate * even) / expm1(rate)) / job->across;
  }
  return volume;
}

static void set_up(int rank, void* context) {
  cloud* job = context;
  const int64_t count = count_of(job);
  double* positions = allocate(3 * (size_t)count, sizeof *positions);
  uint64_t state = 3;
  for (int64_t n = 0; n < count; n++) {
    (void)place_point(job, n, &state, &positions[3 * n]);
  }
  const int parts = job->in_pieces ? job->ranks * job->ranks : 1;
  const int64_t first = job->in_pieces ? count * rank * rank / parts : 0;
  mpm_body_def body = body_of((mpm_mesh){0});
  body.is_piece = job->in_pieces;
  body.positions = positions + 3 * first;
  body.count = (job->in_pieces ? count * (rank + 1) * (rank + 1) / parts : count) - first;
  const mpm_scene_def def = room(&job->given, 0, 0, 0, 0);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body, (stuff){"Jelly", 1000, 1e5, 0});
  free(positions);
  const mpm_run_def run = frames_of(&job->given, 1e-3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 0);
  add_piece(&job->whole, sim);
  job->cell_size = info_of(sim).cell_size;
  mpm_sim_destroy(sim);
}

/* The density of each quarter of the points along x, and of them all. */
static void check_density(cloud job, double part) {
  on_ranks(1, set_up, &job);
  double masses[5] = {0};
  double volumes[5] = {0};
  uint64_t state = 3;
  for (int64_t n = 0; n < count_of(&job); n++) {
    double point[3] = {0};
    const double volume = place_point(&job, n, &state, point);
    const double even = log1p(point[0] * (job.ratios[0] - 1)) / log(job.ratios[0]);
    for (int sum = (int)(4 * even); sum < 5; sum = sum < 4 ? 4 : 5) {
      masses[sum] += job.whole.fields[MPM_FIELD_MASS][n];
      volumes[sum] += volume;
    }
  }
  for (int sum = 0; sum < 5; sum++) {
    CHECK_WITHIN(masses[sum] / volumes[sum], 1000, sum < 4 ? part : part / 2);
  }
  /* No cell of the grid fits between two of the points. */
  const double* last = &job.whole.fields[MPM_FIELD_POSITION][3 * (size_t)(job.across - 2)];
  CHECK(job.is_random || job.cell_size > 0.999 * (last[3] - last[0]));
  free_whole(&job.whole);
}

static void a_graded_cloud_has_the_density_of_its_material(setup given) {
  const bool solid = given.block.dimension == 3;
  for (int across = 16; across <= 24; across += 8) {
    const int count = solid ? across : 3 * across;
    check_density((cloud){given, count, {27, 1, 1}, .ranks = 1}, 0.04);
    check_density((cloud){given, count, {3, 5, 0.3}, .ranks = 1}, 0.04);
  }
  check_density((cloud){given, solid ? 12 : 40, {1.3, 1, 1}, .ranks = 1}, 0.01);
  check_density((cloud){given, solid ? 24 : 120, {10, 1, 1}, true, .ranks = 1}, 0.08);
}

static void an_even_cloud_has_one_volume(setup given) {
  for (int n = 0; n < 4; n++) {
    cloud job = {
        given, (given.block.dimension == 3 ? 7 : 20) << n / 2, {1, 1, 1}, n % 2, .ranks = 1};
    on_ranks(1, set_up, &job);
    const double* masses = job.whole.fields[MPM_FIELD_MASS];
    CHECK(memcmp(masses, masses + 1, (size_t)(count_of(&job) - 1) * sizeof *masses) == 0);
    free_whole(&job.whole);
  }
}

static void ranks_find_the_same_volumes(setup given) {
  cloud alone = {given, given.block.dimension == 3 ? 11 : 31, {9, 2, 1}, .ranks = 1};
  const cloud blank = alone;
  on_ranks(1, set_up, &alone);
  for (int in_pieces = 0; in_pieces < 2; in_pieces++) {
    cloud shared = blank;
    shared.in_pieces = in_pieces;
    shared.ranks = 3;
    on_ranks(3, set_up, &shared);
    CHECK(shared.cell_size == alone.cell_size);
    CHECK(memcmp(shared.whole.fields[MPM_FIELD_MASS], alone.whole.fields[MPM_FIELD_MASS],
                 (size_t)count_of(&alone) * sizeof(double)) == 0);
    free_whole(&shared.whole);
  }
  free_whole(&alone.whole);
}

/* The mass of the lightest point over that of the heaviest. */
static double evenness(const setup* given, mpm_mesh points) {
  mpm_body_def body = body_of((mpm_mesh){0});
  body.positions = points.points;
  body.count = points.point_count;
  const mpm_scene_def def = room(given, 0, 0, 0, 0);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body, (stuff){"Jelly", 1000, 1e5, 0});
  free_mesh(points);
  const mpm_run_def run = frames_of(given, 1e-3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  seek(sim, 0);
  const spread masses = spread_of(sim, MPM_FIELD_MASS, 0, -1);
  mpm_sim_destroy(sim);
  return masses.least / masses.most;
}

static void a_surface_has_no_volumes_and_a_stray_point_no_large_one(setup given) {
  given.block.dimension = 3;
  CHECK(evenness(&given, sphere_mesh(1, 800)) == 1);
  given.block.dimension = 2;
  const mpm_mesh patches = joined(sheet_mesh(1, 1, 30), moved(sheet_mesh(1, 1, 15), 2, 0, 0));
  ((double*)patches.points)[0] = -5;
  const double found = evenness(&given, patches);
  CHECK(found < 1.0 / 4 && found > 1.0 / 40); /* points are repeated up to six times */
}

TEST_MAIN(SINGLE(a_graded_cloud_has_the_density_of_its_material),
          SINGLE(an_even_cloud_has_one_volume), SINGLE(ranks_find_the_same_volumes),
          ONCE(a_surface_has_no_volumes_and_a_stray_point_no_large_one))
