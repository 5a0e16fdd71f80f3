#include "backends/simd/layout.h"

#include <stdlib.h>
#include <string.h>

/* Groups are as large as leaves this many to share among threads, and of at most 2^shift blocks. */
enum { MIN_GROUPS = 128, MAX_GROUP_SHIFT = 6 };

void mpm_layout_clear(mpm_layout* layout) {
  mpm_hash_table_clear(&layout->group_keys);
  mpm_hash_table_clear(&layout->block_keys);
  mpm_hash_table_clear(&layout->grid_keys);
  layout->bin_count = 0;
}

static int32_t add_block(mpm_layout* layout, mpm_memory* memory, block_key key) {
  const int32_t block = mpm_hash_table_add(&layout->block_keys, memory, key);
  if (block < 0 ||
      !mpm_buffer_grow(memory, &layout->blocks, ((size_t)block + 1) * sizeof(mpm_block))) {
    return -1;
  }
  *layout_block(layout, block) = (mpm_block){.first_bin = -1};
  return block;
}

static int32_t find_or_add_bin(mpm_layout* layout, mpm_memory* memory, int32_t block,
                               int32_t body) {
  int32_t* first = &layout_block(layout, block)->first_bin;
  for (int32_t bin = *first; bin >= 0; bin = layout_bin(layout, bin)->next) {
    if (layout_bin(layout, bin)->body == body) {
      return bin;
    }
  }
  if (!mpm_buffer_grow(memory, &layout->bins, ((size_t)layout->bin_count + 1) * sizeof(mpm_bin))) {
    return -1;
  }
  *layout_bin(layout, layout->bin_count) = (mpm_bin){.body = body, .block = block, .next = *first};
  *first = layout->bin_count++;
  return *first;
}

bool mpm_layout_claim(mpm_layout* layout, mpm_memory* memory, block_key key, int32_t body,
                      int32_t count, mpm_slot* first) {
  int32_t block = hash_table_find(&layout->block_keys, key);
  block = block >= 0 ? block : add_block(layout, memory, key);
  const int32_t bin = block >= 0 ? find_or_add_bin(layout, memory, block, body) : -1;
  if (bin < 0) {
    return false;
  }
  *first = (mpm_slot){bin, layout_bin(layout, bin)->count};
  layout_bin(layout, bin)->count += count;
  return true;
}

/* Leaves each group's size in its cursor. */
static bool form_groups(mpm_layout* layout, mpm_memory* memory, int dimension) {
  const int32_t blocks = layout->block_keys.count;
  int shifts[3] = {0};
  for (int n = 0; n < MAX_GROUP_SHIFT && blocks >> (n + 1) >= MIN_GROUPS; n++) {
    shifts[n % dimension]++;
  }
  int32_t* sizes = layout->group_cursor.data;
  memset(sizes, 0, (size_t)blocks * sizeof *sizes);
  for (int32_t block = 0; block < blocks; block++) {
    const block_key key = hash_table_key(&layout->block_keys, block);
    const int32_t group =
        hash_table_find_or_add(&layout->group_keys, memory,
                               block_key_of(block_key_coordinate(key, 0) >> shifts[0],
                                            block_key_coordinate(key, 1) >> shifts[1],
                                            block_key_coordinate(key, 2) >> shifts[2]));
    if (group < 0) {
      return false;
    }
    layout_block(layout, block)->group = group;
    sizes[group]++;
  }
  return true;
}

typedef struct {
  block_key place; /* its key, with the axes turned so that the longest counts most */
  int32_t group;
} placed_group;

static int compare_places(const void* one, const void* other) {
  const block_key difference =
      ((const placed_group*)one)->place - ((const placed_group*)other)->place;
  return (difference > 0) - (difference < 0);
}

static int longest_axis(const mpm_hash_table* keys) {
  int longest = 0;
  int most = 0;
  for (int a = 0; a < 3; a++) {
    int low = INT32_MAX;
    int high = 0;
    for (int32_t n = 0; n < keys->count; n++) {
      const int at = block_key_coordinate(hash_table_key(keys, n), a);
      low = at < low ? at : low;
      high = at > high ? at : high;
    }
    longest = high - low > most ? a : longest;
    most = high - low > most ? high - low : most;
  }
  return longest;
}

/* A thread's shares of the groups and of the grid are then much the same slab of space. */
static void sort_by_place(mpm_layout* layout) {
  const mpm_hash_table* keys = &layout->group_keys;
  placed_group* groups = layout->placed_groups.data;
  const int axis = longest_axis(keys);
  for (int32_t n = 0; n < keys->count; n++) {
    const block_key key = hash_table_key(keys, n);
    groups[n] = (placed_group){block_key_of(block_key_coordinate(key, (axis + 1) % 3),
                                            block_key_coordinate(key, (axis + 2) % 3),
                                            block_key_coordinate(key, axis)),
                               n};
  }
  qsort(groups, (size_t)keys->count, sizeof *groups, compare_places);
}

static int32_t group_by_place(const mpm_layout* layout, int32_t n) {
  return ((const placed_group*)layout->placed_groups.data)[n].group;
}

/* Leaves in each group's cursor where it ends in the order. */
static void sort_by_colour(mpm_layout* layout) {
  int32_t* cursor = layout->group_cursor.data;
  int32_t* start = layout->group_start.data;
  int32_t sorted = 0;
  start[0] = 0;
  for (int colour = 0; colour < MAX_COLOURS; colour++) {
    layout->colour_start[colour] = sorted;
    for (int32_t n = 0; n < layout->group_keys.count; n++) {
      const int32_t group = group_by_place(layout, n);
      if (group_colour(hash_table_key(&layout->group_keys, group)) == colour) {
        start[sorted + 1] = start[sorted] + cursor[group];
        cursor[group] = start[sorted++];
      }
    }
  }
  layout->colour_start[MAX_COLOURS] = sorted;
  for (int32_t block = 0; block < layout->block_keys.count; block++) {
    ((int32_t*)layout->order.data)[cursor[layout_block(layout, block)->group]++] = block;
  }
}

static bool find_or_add_grid(mpm_layout* layout, mpm_memory* memory, int32_t block, int dimension) {
  for (int corner = 0; corner < 1 << dimension; corner++) {
    const block_key key = hash_table_key(&layout->block_keys, block) + block_key_corner(corner);
    const int32_t grid = hash_table_find_or_add(&layout->grid_keys, memory, key);
    if (grid < 0) {
      return false;
    }
    layout_block(layout, block)->grid[corner] = grid;
  }
  return true;
}

static bool number_grid(mpm_layout* layout, mpm_memory* memory, int dimension) {
  const int32_t* order = layout->order.data;
  for (int32_t n = 0; n < layout->group_keys.count; n++) {
    const int32_t group = group_by_place(layout, n);
    const int32_t end = ((const int32_t*)layout->group_cursor.data)[group];
    int32_t i = end;
    while (i > 0 && layout_block(layout, order[i - 1])->group == group) {
      i--;
    }
    for (; i < end; i++) {
      if (!find_or_add_grid(layout, memory, order[i], dimension)) {
        return false;
      }
    }
  }
  return true;
}

bool mpm_layout_finish(mpm_layout* layout, mpm_memory* memory, int dimension, int lanes) {
  const int32_t blocks = layout->block_keys.count;
  const size_t bytes = ((size_t)blocks + 1) * sizeof(int32_t);
  if (!mpm_buffer_reserve(memory, &layout->order, bytes) ||
      !mpm_buffer_reserve(memory, &layout->group_start, bytes) ||
      !mpm_buffer_reserve(memory, &layout->group_cursor, bytes) ||
      !form_groups(layout, memory, dimension) ||
      !mpm_buffer_reserve(memory, &layout->placed_groups,
                          ((size_t)layout->group_keys.count + 1) * sizeof(placed_group))) {
    return false;
  }
  sort_by_place(layout);
  sort_by_colour(layout);

  /* Packets lie in the order that a pass visits them. */
  layout->packet_count = 0;
  for (int32_t i = 0; i < blocks; i++) {
    const int32_t block = ((const int32_t*)layout->order.data)[i];
    for (int32_t n = layout_block(layout, block)->first_bin; n >= 0;) {
      mpm_bin* bin = layout_bin(layout, n);
      bin->first_packet = layout->packet_count;
      layout->packet_count += ((int64_t)bin->count + lanes - 1) / lanes;
      n = bin->next;
    }
  }
  return number_grid(layout, memory, dimension);
}

void mpm_layout_free(mpm_layout* layout, mpm_memory* memory) {
  mpm_hash_table_free(&layout->block_keys, memory);
  mpm_hash_table_free(&layout->group_keys, memory);
  mpm_hash_table_free(&layout->grid_keys, memory);
  mpm_buffer_free(memory, &layout->blocks);
  mpm_buffer_free(memory, &layout->bins);
  mpm_buffer_free(memory, &layout->placed_groups);
  mpm_buffer_free(memory, &layout->order);
  mpm_buffer_free(memory, &layout->group_start);
  mpm_buffer_free(memory, &layout->group_cursor);
}
