/* Along a flat or extruded face, which is most of a tool or a tank, brick after brick has the same
 * samples and voxels. Those share one copy. */
#include "scene/keying.h"
#include "setup/bricks.h"

#include <string.h>

typedef struct {
  mpm_hash_table sums; /* of the contents met so far */
  mpm_buffer firsts;   /* int32_t, by sum: the copy that was kept */
  char* copies;
  size_t bytes; /* of one */
  int32_t kept;
} pool;

/* Copies are met in rising order, so one that is kept moves down over those that were not. */
static bool keep_or_share(pool* all, mpm_memory* memory, int32_t* number) {
  const char* own = all->copies + (size_t)*number * all->bytes;
  const int32_t known = all->sums.count;
  const int32_t sum = hash_table_find_or_add(
      &all->sums, memory, (block_key)key_sum(own, 0, (int64_t)(all->bytes / sizeof(uint64_t))));
  if (sum < 0 || !mpm_buffer_grow(memory, &all->firsts, ((size_t)sum + 1) * sizeof(int32_t))) {
    return false;
  }
  int32_t* first = (int32_t*)all->firsts.data + sum;
  if (sum == known || memcmp(own, all->copies + (size_t)*first * all->bytes, all->bytes) != 0) {
    *first = all->kept++;
    memmove(all->copies + (size_t)*first * all->bytes, own, all->bytes);
  }
  *number = *first;
  return true;
}

static bool share_array(building* job, int array, size_t bytes) {
  mpm_memory* memory = &job->setup->memory;
  mpm_buffer* buffer = &job->collider->arrays[array];
  pool all = {.copies = buffer->data, .bytes = bytes};
  bool shared = true;
  for (int32_t n = 0; shared && n < job->keys.count; n++) {
    mpm_brick* brick = (mpm_brick*)job->list.data + n;
    int32_t* number = array == COLLIDER_SAMPLES ? &brick->samples : &brick->voxels;
    shared = *number < 0 || (keep_or_share(&all, memory, number) && !mpm_progress_poll());
  }
  mpm_hash_table_free(&all.sums, memory);
  mpm_buffer_free(memory, &all.firsts);
  mpm_buffer fewer = {0};
  if (!shared || !mpm_buffer_allocate(memory, &fewer, (size_t)all.kept * bytes)) {
    return false;
  }
  if (all.kept > 0) {
    memcpy(fewer.data, all.copies, (size_t)all.kept * bytes);
  }
  mpm_buffer_free(memory, buffer);
  *buffer = fewer;
  return true;
}

bool mpm_bricks_share_twins(building* job) {
  return share_array(job, COLLIDER_VOXELS, (size_t)job->brick_rows) &&
         share_array(job, COLLIDER_SAMPLES, (size_t)job->brick_samples * sizeof(mpm_sample));
}
