#include "parallel/partition.h"

#include "support/hash_table.h"

#include <string.h>

enum { BOUNDS = 6 }; /* the most of some blocks' coordinates, then of their negatives */

typedef struct {
  int64_t particles; /* that this rank holds there */
  int64_t place;     /* along its group's axis, and then along the others */
  int32_t group;
} block_share;

/* Some ranks in a row, and the blocks that they have between them. It goes by its first rank. */
typedef struct {
  int32_t ranks; /* 0 if no group begins here */
  int64_t particles;
  /* The cut is from `low` to `high`, and so many particles have places below each. */
  int64_t low, high, below_low, below_high;
} group;

typedef struct {
  mpm_ranks* ranks;
  mpm_hash_table keys;
  mpm_buffer blocks, groups, numbers;
} partition;

static block_share* block_at(const partition* job, int32_t n) {
  return (block_share*)job->blocks.data + n;
}

static group* group_at(const partition* job, int32_t first_rank) {
  return (group*)job->groups.data + first_rank;
}

/* Leaves each particle's block in `blocks`. False means want of memory. */
static bool count_by_block(partition* job, const mpm_particles* particles, int dimension,
                           mpm_memory* memory, int32_t* blocks) {
  block_key last = -1;
  int32_t block = -1;
  for (int64_t row = 0; row < particles->count; row++) {
    const int32_t* node = particles->sites[row].node;
    const block_key key =
        block_key_of(block_of_node(node[0], dimension), block_of_node(node[1], dimension),
                     block_of_node(node[2], dimension));
    block = key == last ? block : hash_table_find(&job->keys, key);
    last = key;
    if (block < 0) {
      block = mpm_hash_table_add(&job->keys, memory, key);
      if (block < 0 ||
          !mpm_buffer_grow(memory, &job->blocks, ((size_t)block + 1) * sizeof(block_share))) {
        return false;
      }
      *block_at(job, block) = (block_share){0};
    }
    block_at(job, block)->particles++;
    blocks[row] = block;
  }
  return true;
}

static mpm_status find_bounds(const partition* job, mpm_error* error) {
  const int64_t count = (int64_t)job->ranks->count * BOUNDS;
  int64_t* bounds = job->numbers.data;
  for (int64_t i = 0; i < count; i++) {
    bounds[i] = INT32_MIN;
  }
  for (int32_t n = 0; n < job->keys.count; n++) {
    int64_t* own = bounds + (ptrdiff_t)block_at(job, n)->group * BOUNDS;
    for (int a = 0; a < 3; a++) {
      const int64_t at = block_key_coordinate(hash_table_key(&job->keys, n), a);
      own[a] = at > own[a] ? at : own[a];
      own[3 + a] = -at > own[3 + a] ? -at : own[3 + a];
    }
  }
  return mpm_ranks_max(job->ranks, bounds, count, error);
}

static int64_t side_of(const int64_t* bounds, int axis) {
  return bounds[axis] + bounds[3 + axis] + 1;
}

static int64_t place_within(const int64_t* bounds, block_key key) {
  int longest = 0;
  for (int a = 1; a < 3; a++) {
    longest = side_of(bounds, a) > side_of(bounds, longest) ? a : longest;
  }
  int64_t place = 0;
  for (int i = 0; i < 3; i++) {
    const int a = (longest + i) % 3;
    place = place * side_of(bounds, a) + block_key_coordinate(key, a) + bounds[3 + a];
  }
  return place;
}

static void begin_cuts(const partition* job) {
  const int64_t* bounds = job->numbers.data;
  for (int32_t n = 0; n < job->keys.count; n++) {
    block_share* block = block_at(job, n);
    block->place =
        place_within(bounds + (ptrdiff_t)block->group * BOUNDS, hash_table_key(&job->keys, n));
  }
  for (int32_t first = 0; first < job->ranks->count; first++, bounds += BOUNDS) {
    group* own = group_at(job, first);
    const bool to_cut = own->ranks > 1 && own->particles > 0;
    own->low = own->below_low = 0;
    own->high = to_cut ? side_of(bounds, 0) * side_of(bounds, 1) * side_of(bounds, 2) : 0;
    own->below_high = own->particles;
  }
}

static int64_t lower_share(const group* own) {
  return own->particles * (own->ranks / 2) / own->ranks;
}

static int64_t trial_cut(const group* own) {
  return (own->low + own->high) / 2;
}

/* One round of a binary search, for all groups at once. Sets whether another is needed. */
static mpm_status narrow_cuts(const partition* job, bool* wide, mpm_error* error) {
  int64_t* below = memset(job->numbers.data, 0, (size_t)job->ranks->count * sizeof *below);
  for (int32_t n = 0; n < job->keys.count; n++) {
    const block_share* block = block_at(job, n);
    below[block->group] +=
        block->place < trial_cut(group_at(job, block->group)) ? block->particles : 0;
  }
  MPM_TRY(mpm_ranks_sum(job->ranks, below, job->ranks->count, error));
  *wide = false;
  for (int32_t first = 0; first < job->ranks->count; first++) {
    group* own = group_at(job, first);
    if (own->high - own->low > 1) {
      const bool short_of_share = below[first] <= lower_share(own);
      const int64_t cut = trial_cut(own);
      *(short_of_share ? &own->low : &own->high) = cut;
      *(short_of_share ? &own->below_low : &own->below_high) = below[first];
      *wide |= own->high - own->low > 1;
    }
  }
  return MPM_OK;
}

static bool low_is_fairer(const group* own) {
  return lower_share(own) - own->below_low <= own->below_high - lower_share(own);
}

static void make_cuts(const partition* job) {
  for (int32_t n = 0; n < job->keys.count; n++) {
    block_share* block = block_at(job, n);
    const group* own = group_at(job, block->group);
    if (own->ranks > 1 && block->place >= (low_is_fairer(own) ? own->low : own->high)) {
      block->group += own->ranks / 2;
    }
  }
  for (int32_t first = job->ranks->count - 1; first >= 0; first--) {
    const group whole = *group_at(job, first);
    if (whole.ranks > 1) {
      const int32_t half = whole.ranks / 2;
      const int64_t below = low_is_fairer(&whole) ? whole.below_low : whole.below_high;
      *group_at(job, first) = (group){.ranks = half, .particles = below};
      *group_at(job, first + half) =
          (group){.ranks = whole.ranks - half, .particles = whole.particles - below};
    }
  }
}

static mpm_status bisect(const partition* job, int64_t particles, mpm_error* error) {
  MPM_TRY(mpm_ranks_sum(job->ranks, &particles, 1, error));
  memset(job->groups.data, 0, job->groups.bytes);
  *group_at(job, 0) = (group){.ranks = job->ranks->count, .particles = particles};
  for (int32_t largest = job->ranks->count; largest > 1; largest -= largest / 2) {
    MPM_TRY(find_bounds(job, error));
    begin_cuts(job);
    for (bool wide = true; wide;) {
      MPM_TRY(narrow_cuts(job, &wide, error));
    }
    make_cuts(job);
  }
  return MPM_OK;
}

mpm_status mpm_partition(mpm_ranks* ranks, const mpm_particles* particles, int dimension,
                         mpm_memory* memory, int32_t* owners, mpm_error* error) {
  partition job = {.ranks = ranks};
  const size_t count = (size_t)ranks->count;
  const mpm_status status =
      mpm_buffer_allocate(memory, &job.groups, count * sizeof(group)) &&
              mpm_buffer_allocate(memory, &job.numbers, count * BOUNDS * sizeof(int64_t)) &&
              count_by_block(&job, particles, dimension, memory, owners)
          ? bisect(&job, particles->count, error)
          : mpm_memory_failure(memory, error);
  for (int64_t row = 0; status == MPM_OK && row < particles->count; row++) {
    owners[row] = block_at(&job, owners[row])->group;
  }
  mpm_hash_table_free(&job.keys, memory);
  mpm_buffer_free(memory, &job.blocks);
  mpm_buffer_free(memory, &job.groups);
  mpm_buffer_free(memory, &job.numbers);
  return status;
}
