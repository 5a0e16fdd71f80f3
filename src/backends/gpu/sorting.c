/* A radix sort and a prefix sum on the device, which OpenCL has no library for. */
#include "backends/gpu/engine.h"

#include "support/error.h"

enum {
  /* Arrays of a multiple of this many items begin as aligned as an allocation does. */
  ITEM_ALIGNMENT = 64,
  /* With fewer, a group would spend longer on its counts than on its items. */
  ITEMS_A_LANE = 8
};

static size_t padded(int64_t count) {
  return (size_t)((count + ITEM_ALIGNMENT - 1) / ITEM_ALIGNMENT * ITEM_ALIGNMENT);
}

static int32_t span_groups(const mpm_gpu_engine* engine, int32_t count) {
  return engine_groups(engine, ((int64_t)count + ITEMS_A_LANE - 1) / ITEMS_A_LANE);
}

size_t mpm_gpu_sort_bytes(int64_t count) {
  return padded(count) * SORT_ITEM_BYTES;
}

void mpm_gpu_reserve_items(mpm_gpu_engine* engine, int buffer, int64_t count) {
  mpm_device* device = &engine->device;
  if (count > INT32_MAX && device_works(device)) {
    device->status = MPM_FAIL(
        &device->error, MPM_OVER_LIMIT,
        "The particles are spread over more blocks than the GPU can sort. Use a coarser grid.");
  }
  uint64_t* keys = engine_reserve(engine, buffer, 1, mpm_gpu_sort_bytes(count));
  engine->pass.items = (mpm_gpu_items){0};
  if (device_works(device)) {
    int32_t* origins = (int32_t*)(keys + 2 * padded(count));
    engine->pass.items = (mpm_gpu_items){.keys = keys,
                                         .spare_keys = keys + padded(count),
                                         .origins = origins,
                                         .spare_origins = origins + padded(count),
                                         .count = (int32_t)count};
  }
}

void mpm_gpu_prefix_sums(mpm_gpu_engine* engine, int32_t* values, int32_t count) {
  const int32_t groups = span_groups(engine, count);
  int32_t* totals = engine_reserve(engine, BUFFER_SCAN_TOTALS, MAX_GROUPS, sizeof *totals);
  for (int32_t totals_known = groups == 1; totals_known < 2; totals_known++) {
    engine->pass.scan = (mpm_gpu_scan){values, totals, count, totals_known};
    engine_launch(engine, GPU_SCAN, groups);
  }
}

void mpm_gpu_sort_items(mpm_gpu_engine* engine, int bits) {
  mpm_gpu_items* items = &engine->pass.items;
  const int32_t groups = span_groups(engine, items->count);
  items->digit_counts =
      engine_reserve(engine, BUFFER_DIGIT_COUNTS, groups, DIGITS * sizeof(int32_t));
  for (items->shift = 0; items->shift < bits; items->shift += DIGIT_BITS) {
    engine_launch(engine, GPU_COUNT_DIGITS, groups);
    mpm_gpu_prefix_sums(engine, items->digit_counts, groups * DIGITS);
    engine_launch(engine, GPU_PLACE_DIGITS, groups);
    const mpm_gpu_items before = *items;
    items->keys = before.spare_keys;
    items->spare_keys = before.keys;
    items->origins = before.spare_origins;
    items->spare_origins = before.origins;
  }
}
