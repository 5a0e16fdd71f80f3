/* A prefix sum, and one digit of a stable radix sort. Each group takes a span of the items. */
#ifndef MPM_BACKENDS_GPU_KERNELS_SORT_PASS_H
#define MPM_BACKENDS_GPU_KERNELS_SORT_PASS_H

#include "backends/gpu/kernels/group.h"

typedef struct {
  int32_t own[LANES];     /* the sum of each lane's values */
  int32_t earlier[LANES]; /* and of its share of the earlier groups' totals */
} lane_sums;

/* Run first to find each group's total, and then to make the inclusive sums, in place. */
GPU_KERNEL(scan, lane_sums) {
  const mpm_gpu_scan* job = &pass->scan;
  const int32_t part = gpu_group() * LANES + gpu_lane();
  const int64_t first = part_start(job->count, gpu_groups() * LANES, part);
  const int64_t end = part_start(job->count, gpu_groups() * LANES, part + 1);
  int32_t own = 0;
  for (int64_t i = first; i < end; i++) {
    own += job->values[i];
  }
  int32_t earlier = 0;
  FOR_SHARED(group, job->totals_known ? gpu_group() : 0) {
    earlier += job->totals[group];
  }
  shared->own[gpu_lane()] = own;
  shared->earlier[gpu_lane()] = earlier;
  gpu_barrier();
  int32_t sum = 0;
  for (int lane = 0; lane < LANES; lane++) {
    sum += shared->earlier[lane] + (lane < gpu_lane() ? shared->own[lane] : 0);
  }
  for (int64_t i = first; job->totals_known && i < end; i++) {
    sum += job->values[i];
    job->values[i] = sum;
  }
  if (!job->totals_known && gpu_lane() == LANES - 1) {
    job->totals[gpu_group()] = sum + own;
  }
}

GPU_FUNCTION int digit_of(const mpm_gpu_items* items, int64_t i) {
  return (int)(items->keys[i] >> items->shift) & (DIGITS - 1);
}

typedef struct {
  int32_t of[DIGITS];
} label_counts;

GPU_KERNEL(count_digits, label_counts) {
  const mpm_gpu_items* items = &pass->items;
  FOR_SHARED(digit, DIGITS) {
    shared->of[digit] = 0;
  }
  gpu_barrier();
  const int64_t end = part_start(items->count, gpu_groups(), gpu_group() + 1);
  for (int64_t i = part_start(items->count, gpu_groups(), gpu_group()) + gpu_lane(); i < end;
       i += LANES) {
    gpu_atomic_add(&shared->of[digit_of(items, i)], 1);
  }
  gpu_barrier();
  FOR_SHARED(digit, DIGITS) {
    items->digit_counts[digit * gpu_groups() + gpu_group()] = shared->of[digit];
  }
}

/* Follows a scan of the counts. Leaves the items in the spare arrays. */
GPU_KERNEL(place_digits, dispenser) {
  const mpm_gpu_items* items = &pass->items;
  FOR_SHARED(digit, DIGITS) {
    const int own = digit * gpu_groups() + gpu_group();
    dispenser_begin(shared, digit, own > 0 ? items->digit_counts[own - 1] : 0);
  }
  const int64_t end = part_start(items->count, gpu_groups(), gpu_group() + 1);
  for (int64_t first = part_start(items->count, gpu_groups(), gpu_group()); first < end;
       first += LANES) {
    const int64_t i = first + gpu_lane();
    const int32_t to = dispense(shared, i < end ? digit_of(items, i) : -1);
    if (i < end) {
      items->spare_keys[to] = items->keys[i];
      items->spare_origins[to] = items->origins[i];
    }
  }
}

#endif
