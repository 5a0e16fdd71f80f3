/* The lattice is halved along every axis, level by level, down to bricks of 64 points. Only blocks
 * that the surface may pass through are judged again. */
#include "geometry/lattice.h"

#include "support/error.h"
#include "support/progress.h"

enum { BRICK_BITS = 6, BRICK_POINTS = 1 << BRICK_BITS, MAX_ALONG_AXIS = 1 << 30 };
/* With this many blocks each, parts come out nearly even. */
enum { BLOCKS_A_PART = 1024 };

typedef struct {
  int32_t first[3];
  mpm_verdict verdict;
  uint64_t chosen; /* a bit for each point of a brick */
  int64_t before;  /* the points chosen in earlier bricks */
} block;

typedef struct {
  const mpm_lattice* lattice;
  const mpm_chooser* chooser;
  mpm_buffer blocks;
  int64_t count;
  int32_t side;
  bool divided;
  double* points;
} level;

static mpm_status too_many(double count, mpm_error* error) {
  return MPM_FAIL(error, MPM_OVER_LIMIT,
                  "It would take about %.3g particles, and the most is %d. Raise CellSize, or "
                  "lower ParticlesPerCell.",
                  count, MPM_MAX_PARTICLES);
}

mpm_status mpm_lattice_span(int rank, const mpm_box* box, double spacing, double measure,
                            mpm_part part, const mpm_memory* memory, mpm_lattice* lattice,
                            mpm_error* error) {
  *lattice = (mpm_lattice){.rank = rank, .counts = {1, 1, 1}, .part = part};
  double expected = measure;
  double longest = 0;
  for (int a = 0; a < rank; a++) {
    const double extent = box->high[a] - box->low[a];
    /* A half goes up, however it was rounded. */
    const double count = floor(extent / spacing + 0.50013);
    if (!(count >= 1 && measure > 0)) {
      lattice->counts[a] = 0;
      return MPM_OK;
    }
    longest = greater(longest, count);
    lattice->counts[a] = (int32_t)lesser(count, MAX_ALONG_AXIS);
    lattice->low[a] = box->low[a];
    lattice->step[a] = extent / count;
    expected /= lattice->step[a];
  }
  if (expected > MPM_MAX_PARTICLES || longest > MAX_ALONG_AXIS) {
    return too_many(greater(expected, longest), error);
  }
  const double bytes = (double)memory->used + expected / part.count * 3 * sizeof(double);
  if (bytes > (double)memory->limit) {
    return MPM_FAIL(error, MPM_OVER_LIMIT,
                    "Its %.3g particles would need about %.1f MiB of memory for their places "
                    "alone, and MemoryLimit allows %.5g MiB. Raise CellSize or MemoryLimit.",
                    expected, bytes / MPM_MIB, (double)memory->limit / MPM_MIB);
  }
  return MPM_OK;
}

void mpm_lattice_point(const mpm_lattice* lattice, const int32_t index[3], double point[3]) {
  for (int a = 0; a < 3; a++) {
    point[a] = lattice->low[a] + (index[a] + 0.5) * lattice->step[a];
  }
}

void mpm_lattice_index(const mpm_lattice* lattice, const double point[3], int32_t index[3]) {
  for (int a = 0; a < lattice->rank && a < 3; a++) {
    index[a] = (int32_t)floor((point[a] - lattice->low[a]) / lattice->step[a]);
  }
}

void mpm_lattice_probe(const mpm_lattice* lattice, const int32_t index[3], double point[3]) {
  static const double aside[3] = {1.4142e-4, -2.2361e-4, 3.3166e-4};
  for (int a = 0; a < 3; a++) {
    point[a] = lattice->low[a] + (index[a] + 0.5 + aside[a]) * lattice->step[a];
  }
}

/* The nth of the 2^(bits * rank) places in a block that are `stride` apart, if it exists. */
static bool nth_within(const mpm_lattice* lattice, const int32_t first[3], int n, int bits,
                       int32_t stride, int32_t index[3]) {
  bool exists = true;
  for (int a = 0; a < 3; a++) {
    index[a] = first[a] + (n >> (a * bits) & ((1 << bits) - 1)) * stride;
    exists = exists && index[a] < lattice->counts[a];
  }
  return exists;
}

static mpm_verdict judge_block(const level* at, const block* own) {
  const mpm_lattice* lattice = at->lattice;
  double centre[3];
  double half[3];
  for (int a = 0; a < 3; a++) {
    const double count = lesser(at->side, lattice->counts[a] - own->first[a]);
    centre[a] = lattice->low[a] + (own->first[a] + count / 2) * lattice->step[a];
    half[a] = count / 2 * lattice->step[a];
  }
  return at->chooser->judge(at->chooser->context, centre, length3(half));
}

static void judge_blocks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const level* at = context;
  const int bits = BRICK_BITS / at->lattice->rank;
  for (int64_t b = begin; b < end; b++) {
    block* own = (block*)at->blocks.data + b;
    own->verdict = own->verdict == MPM_SOME ? judge_block(at, own) : own->verdict;
    for (int n = 0; n < BRICK_POINTS && at->side == 1 << bits && own->verdict != MPM_NONE; n++) {
      int32_t index[3];
      double probe[3];
      if (nth_within(at->lattice, own->first, n, bits, 1, index)) {
        mpm_lattice_probe(at->lattice, index, probe);
        const bool wanted =
            own->verdict == MPM_ALL || at->chooser->wants(at->chooser->context, probe);
        own->chosen |= (uint64_t)wanted << n;
      }
    }
  }
}

static bool halve(level* at, mpm_memory* memory) {
  const block* parents = at->blocks.data;
  const int children = 1 << at->lattice->rank;
  size_t max = 1;
  for (int64_t p = 0; p < at->count; p++) {
    max += parents[p].verdict != MPM_NONE ? (size_t)children : 0;
  }
  mpm_buffer halves = {0};
  if (!mpm_buffer_allocate(memory, &halves, max * sizeof(block))) {
    return false;
  }
  at->side /= 2;
  int64_t count = 0;
  for (int64_t p = 0; p < at->count; p++) {
    for (int n = 0; n < children && parents[p].verdict != MPM_NONE; n++) {
      block* child = (block*)halves.data + count;
      *child = (block){.verdict = parents[p].verdict};
      count += nth_within(at->lattice, parents[p].first, n, 1, at->side, child->first);
    }
  }
  mpm_buffer_free(memory, &at->blocks);
  at->blocks = halves;
  at->count = count;
  return true;
}

/* How many points it may come to have, as a block at the lattice's edge is cut short. */
static double room_in(const level* at, const block* own) {
  double room = own->verdict != MPM_NONE;
  for (int a = 0; a < 3; a++) {
    room *= lesser(at->side, at->lattice->counts[a] - own->first[a]);
  }
  return room;
}

/* Gives up the blocks of other parts, once there are enough to share or they will get no smaller.
 */
static void keep_own_part(level* at, bool last_level) {
  const mpm_part part = at->lattice->part;
  block* blocks = at->blocks.data;
  int64_t live = 0;
  double total = 0;
  for (int64_t b = 0; b < at->count; b++) {
    live += blocks[b].verdict != MPM_NONE;
    total += room_in(at, &blocks[b]);
  }
  if (at->divided || (!last_level && live < (int64_t)BLOCKS_A_PART * part.count)) {
    return;
  }
  at->divided = true;
  double before = 0;
  for (int64_t b = 0; b < at->count && live > 0; b++) {
    const double number = lesser(floor(before / total * part.count), part.count - 1);
    before += room_in(at, &blocks[b]);
    if (number != part.number) {
      blocks[b] = (block){.verdict = MPM_NONE};
    }
  }
}

static void place_points(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const level* at = context;
  for (int64_t b = begin; b < end; b++) {
    const block* brick = (const block*)at->blocks.data + b;
    int64_t point = brick->before;
    for (int n = 0; n < BRICK_POINTS; n++) {
      int32_t index[3];
      if (brick->chosen >> n & 1) {
        (void)nth_within(at->lattice, brick->first, n, BRICK_BITS / at->lattice->rank, 1, index);
        at->chooser->place(at->chooser->context, index, brick->verdict == MPM_ALL,
                           &at->points[3 * point++]);
      }
    }
  }
}

static mpm_status visit_blocks(const level* at, int threads, mpm_range_task task,
                               mpm_error* error) {
  (void)mpm_progress_for(threads, at->count, 4, task, at);
  return mpm_progress_check(error);
}

static mpm_status fill(level* at, int threads, mpm_memory* memory, mpm_filling* filling,
                       mpm_error* error) {
  const int32_t brick_side = 1 << BRICK_BITS / at->lattice->rank;
  at->side = brick_side;
  for (int a = 0; a < 3; a++) {
    while (at->side < at->lattice->counts[a]) {
      at->side *= 2;
    }
  }
  *(block*)at->blocks.data = (block){.verdict = MPM_SOME};
  MPM_TRY(visit_blocks(at, threads, judge_blocks, error));
  while (at->side > brick_side) {
    keep_own_part(at, false);
    if (!halve(at, memory)) {
      return mpm_memory_failure(memory, error);
    }
    MPM_TRY(visit_blocks(at, threads, judge_blocks, error));
  }
  keep_own_part(at, true);
  int64_t count = 0;
  for (int64_t b = 0; b < at->count; b++) {
    block* brick = (block*)at->blocks.data + b;
    brick->before = count;
    count += __builtin_popcountll(brick->chosen);
  }
  if (count > MPM_MAX_PARTICLES) {
    return too_many((double)count, error);
  }
  if (!mpm_buffer_allocate(memory, &filling->points, (size_t)count * 3 * sizeof(double))) {
    return mpm_memory_failure(memory, error);
  }
  at->points = filling->points.data;
  if (visit_blocks(at, threads, place_points, error) != MPM_OK) {
    mpm_buffer_free(memory, &filling->points);
    return MPM_CANCELLED;
  }
  filling->count = count;
  return MPM_OK;
}

mpm_status mpm_lattice_fill(const mpm_lattice* lattice, const mpm_chooser* chooser, int threads,
                            mpm_memory* memory, mpm_filling* filling, mpm_error* error) {
  if (lattice->counts[0] == 0 || lattice->counts[1] == 0 || lattice->counts[2] == 0) {
    return MPM_OK;
  }
  level at = {.lattice = lattice, .chooser = chooser, .count = 1};
  if (!mpm_buffer_allocate(memory, &at.blocks, sizeof(block))) {
    return mpm_memory_failure(memory, error);
  }
  const mpm_status status = fill(&at, threads, memory, filling, error);
  mpm_buffer_free(memory, &at.blocks);
  return status;
}
