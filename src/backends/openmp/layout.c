#include "backends/openmp/layout.h"

void mpm_layout_clear(mpm_layout* layout) {
  mpm_block_table_clear(&layout->block_keys);
  mpm_block_table_clear(&layout->grid_keys);
  layout->bin_count = 0;
}

static int32_t add_block(mpm_layout* layout, mpm_memory* memory, block_key key) {
  const int32_t block = mpm_block_table_add(&layout->block_keys, memory, key);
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
                      int32_t count, mpm_seat* first) {
  int32_t block = block_table_find(&layout->block_keys, key);
  block = block >= 0 ? block : add_block(layout, memory, key);
  const int32_t bin = block >= 0 ? find_or_add_bin(layout, memory, block, body) : -1;
  if (bin < 0) {
    return false;
  }
  *first = (mpm_seat){bin, layout_bin(layout, bin)->count};
  layout_bin(layout, bin)->count += count;
  return true;
}

static int colour_of(const mpm_layout* layout, int32_t block) {
  const block_key key = block_table_key(&layout->block_keys, block);
  int colour = 0;
  for (int a = 0; a < 3; a++) {
    colour |= (block_key_coordinate(key, a) & 1) << a;
  }
  return colour;
}

static void sort_by_colour(mpm_layout* layout) {
  int32_t next[MOST_COLOURS] = {0};
  for (int32_t block = 0; block < layout->block_keys.count; block++) {
    next[colour_of(layout, block)]++;
  }
  for (int colour = 0; colour < MOST_COLOURS; colour++) {
    layout->colour_start[colour + 1] = layout->colour_start[colour] + next[colour];
    next[colour] = layout->colour_start[colour];
  }
  int32_t* sorted = layout->by_colour.data;
  for (int32_t block = 0; block < layout->block_keys.count; block++) {
    sorted[next[colour_of(layout, block)]++] = block;
  }
}

static bool find_or_add_grid(mpm_layout* layout, mpm_memory* memory, int32_t block, int dimension) {
  for (int corner = 0; corner < 1 << dimension; corner++) {
    const block_key key = block_table_key(&layout->block_keys, block) + block_key_corner(corner);
    int32_t grid = block_table_find(&layout->grid_keys, key);
    grid = grid >= 0 ? grid : mpm_block_table_add(&layout->grid_keys, memory, key);
    if (grid < 0) {
      return false;
    }
    layout_block(layout, block)->grid[corner] = grid;
  }
  return true;
}

bool mpm_layout_finish(mpm_layout* layout, mpm_memory* memory, int dimension, int lanes,
                       size_t packet_bytes) {
  const int32_t blocks = layout->block_keys.count;
  if (!mpm_buffer_reserve(memory, &layout->by_colour, (size_t)blocks * sizeof(int32_t))) {
    return false;
  }
  sort_by_colour(layout);

  /* Packets lie in the order that a pass visits them. */
  int64_t packets = 0;
  for (int32_t i = 0; i < blocks; i++) {
    const int32_t block = ((const int32_t*)layout->by_colour.data)[i];
    if (!find_or_add_grid(layout, memory, block, dimension)) {
      return false;
    }
    for (int32_t n = layout_block(layout, block)->first_bin; n >= 0;) {
      mpm_bin* bin = layout_bin(layout, n);
      bin->first_packet = packets;
      packets += ((int64_t)bin->count + lanes - 1) / lanes;
      n = bin->next;
    }
  }
  return mpm_buffer_reserve(memory, &layout->packets, (size_t)packets * packet_bytes);
}

void mpm_layout_free(mpm_layout* layout, mpm_memory* memory) {
  mpm_block_table_free(&layout->block_keys, memory);
  mpm_block_table_free(&layout->grid_keys, memory);
  mpm_buffer_free(memory, &layout->blocks);
  mpm_buffer_free(memory, &layout->bins);
  mpm_buffer_free(memory, &layout->packets);
  mpm_buffer_free(memory, &layout->by_colour);
}
