/* Bodies of which each rank gives only its piece, against the same given whole. The program is
 * linked with the allocator wrapped, to weigh all that the library takes. */
#include "api/sim.h"
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

enum { MOST_BLOCKS = 512 };

static _Thread_local struct {
  mpm_buffer blocks[MOST_BLOCKS];
  size_t used, peak;
} heap;

static mpm_buffer* block_of(const void* data) {
  for (int n = 0; n < MOST_BLOCKS; n++) {
    if (heap.blocks[n].data == data) {
      return &heap.blocks[n];
    }
  }
  return NULL;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void* __real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void* data);

void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  mpm_buffer* block = block_of(NULL);
  if (!block) {
    abort();
  }
  *block = (mpm_buffer){__real_aligned_alloc(alignment, size), size};
  heap.used += size;
  heap.peak = heap.used > heap.peak ? heap.used : heap.peak;
  return block->data;
}

void __wrap_free(void* data) {
  mpm_buffer* block = block_of(data);
  if (block) {
    heap.used -= block->bytes;
    *block = (mpm_buffer){0};
  }
  __real_free(data);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

/* Where each rank's piece begins, in hundredths of the points. With no ranks, all give the whole.
 */
typedef struct {
  int ranks, starts[MOST_CREW + 1];
} cuts;

typedef struct {
  setup given;
  cuts cut;
  int across; /* the largest body */
  int64_t frame;
  whole_frame whole;
  uint64_t key;
  mpm_error warnings[3];
  size_t peak;
} trial;

typedef struct {
  int across;
  double corner, spacing, noise;
  bool has_arrays;
} lattice;

static void add_lattice(mpm_scene* scene, const trial* job, int rank, lattice shape) {
  const int64_t side = shape.across;
  const int64_t all = side * side * (job->given.block.dimension == 3 ? side : 1);
  const int64_t first = job->cut.ranks ? all * job->cut.starts[rank] / 100 : 0;
  const int64_t count = (job->cut.ranks ? all * job->cut.starts[rank + 1] / 100 : all) - first;
  double* positions = allocate(4 * (size_t)count + 1, sizeof *positions);
  double* volumes = positions + 3 * count;
  for (int64_t i = 0, p = first; i < count; i++, p++) {
    const int64_t index[3] = {p % side, p / side % side, p / side / side};
    for (int a = 0; a < 3; a++) {
      const double shake = shape.noise * sin((double)((3 * p + a) * (p % 97)));
      positions[3 * i + a] = shape.corner + shape.spacing * ((double)index[a] + shake);
    }
    volumes[i] = pow(shape.spacing, (double)job->given.block.dimension) * (1 + sin((double)p) / 3);
  }
  mpm_body_def body = body_of((mpm_mesh){0});
  body.is_piece = job->cut.ranks > 0;
  body.count = count;
  body.positions = count > 0 ? positions : NULL;
  body.velocities = shape.has_arrays ? body.positions : NULL;
  body.volumes = shape.has_arrays && count > 0 ? volumes : NULL;
  body.angular_velocity[2] = 2;
  add_body(scene, &body);
  free(positions);
}

/* The cell size is left to the points. The first body is trimmed by the walls, a collider and the
 * second body, which trims a filled one too. The third has fewer points than there are ranks. */
static void run_trial(int rank, void* context) {
  trial* job = context;
  const mpm_scene_def def = room(&job->given, 1, 1, 1, 0);
  mpm_scene* scene = open_scene(&def);
  const double spacing = 1.0 / job->across;
  add_lattice(scene, job, rank, (lattice){job->across, -spacing, spacing, 0.4, false});
  add_collider(scene, collider_of(cuboid(-1, -1, -1, 0.3, 0.3, 2)));
  add_lattice(scene, job, rank, (lattice){job->across * 3 / 4, 0.4, spacing / 2, 0, true});
  add_lattice(scene, job, rank, (lattice){1, 0.99, spacing, 0, false});
  add_lattice(scene, job, rank, (lattice){job->across / 3, 0.7, spacing / 2, 0, false});
  add_made_of(scene, body_of(cuboid(0.5, 0.5, 0.5, 1, 1, 1)), (stuff){"Jelly", 1000, 1e5, 0});
  const mpm_run_def run = frames_of(&job->given, 1e-3, 1);
  mpm_sim* sim = start_scene(scene, &run);
  for (int n = 0, kept = 0; n < 20 && kept < 3; n++) {
    const char* warning = mpm_sim_next_warning(sim);
    if (warning && strstr(warning, "trimmed")) {
      mpm_error_write(&job->warnings[kept++], "%s", warning);
    }
  }
  job->key = sim->timeline.setup->key;
  job->peak = heap.peak > job->peak ? heap.peak : job->peak;
  if (job->frame > 0) {
    seek(sim, job->frame);
    add_piece(&job->whole, sim);
  }
  mpm_sim_destroy(sim);
  CHECK(heap.used == 0);
}

static void pieces_give_the_bits_of_the_whole_however_they_are_cut(setup given) {
  static const cuts ways[] = {{1, {0, 100}},
                              {2, {0, 100, 100}},
                              {3, {0, 0, 0, 100}},
                              {3, {0, 11, 52, 100}},
                              {4, {0, 70, 70, 71, 100}}};
  const int across = given.block.dimension == 2 ? 36 : 12;
  for (const cuts* way = ways; way < ways + sizeof ways / sizeof *ways; way++) {
    trial whole = {.given = given, .across = across, .frame = 1};
    trial pieces = whole;
    pieces.cut = *way;
    on_ranks(way->ranks, run_trial, &whole);
    on_ranks(way->ranks, run_trial, &pieces);
    CHECK(pieces.key == whole.key);
    CHECK(pieces.whole.count == whole.whole.count);
    for (int rank = 0; rank < way->ranks; rank++) {
      CHECK(pieces.whole.hashes[rank] == whole.whole.hashes[rank]);
    }
    CHECK(strstr(whole.warnings[2].message, "in body \"Body2\"") != NULL);
    for (int n = 0; n < 3; n++) {
      CHECK(strcmp(pieces.warnings[n].message, whole.warnings[n].message) == 0);
    }
    free_whole(&whole.whole);
    free_whole(&pieces.whole);
  }
}

/* What more points add to a rank's peak until it is configured. After that, pieces are no different
 * from the whole. */
static double growth(setup given, cuts cut) {
  given.block.dimension = 3;
  given.run.threads = 1;
  trial few = {.given = given, .cut = cut, .across = 12};
  trial many = {.given = given, .cut = cut, .across = 40};
  on_ranks(cut.ranks, run_trial, &few);
  on_ranks(cut.ranks, run_trial, &many);
  return (double)many.peak - (double)few.peak;
}

static void a_rank_takes_only_its_share_of_memory(setup given) {
  const double part = growth(given, (cuts){8, {0, 12, 25, 37, 50, 62, 75, 87, 100}}) /
                      growth(given, (cuts){1, {0, 100}});
  printf("       each of 8 ranks takes at most %.0f %%\n", 100 * part);
  CHECK(part < 2.0 / 8);
}

static void check_refused(const setup* given, const mpm_body_def* body, const char* words) {
  mpm_scene* scene = empty_box(given);
  mpm_error error;
  const mpm_status added = mpm_scene_add_body(scene, body, &error);
  if (added != MPM_OK) {
    mpm_scene_destroy(scene);
  }
  CHECK_FAILURE(added == MPM_OK ? scene_status(scene, &given->run, &error) : added, MPM_INVALID,
                &error, words);
}

static void give_bad_pieces(int rank, void* given) {
  double points[6] = {0.1, 0.1, 0.1, 0.2, 0.2, 0.2};
  mpm_body_def body = body_of((mpm_mesh){0});
  body.is_piece = 2;
  check_refused(given, &body, "is_piece must");
  body.is_piece = 1;
  check_refused(given, &body, "It is empty");
  body.count = 2;
  check_refused(given, &body, "Only points");
  body.positions = points;
  body.volumes = rank == 1 ? points : NULL;
  check_refused(given, &body, "Only some of its pieces have volumes");
  body.volumes = NULL;
  body.is_piece = rank;
  check_refused(given, &body, "different scenes");
  body.is_piece = 1;
  points[3] = rank == 1 ? (double)NAN : points[3];
  check_refused(given, &body, "At point 3, Position");
}

static void bad_pieces_are_refused_on_all_ranks(setup given) {
  on_ranks(2, give_bad_pieces, &given);
}

TEST_MAIN(SINGLE(pieces_give_the_bits_of_the_whole_however_they_are_cut),
          ONCE(a_rank_takes_only_its_share_of_memory), ONCE(bad_pieces_are_refused_on_all_ranks))
