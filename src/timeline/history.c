#include "timeline/history.h"

#include <string.h>

static bool gives_same_row(const mpm_frame_record* kept, const mpm_frame_record* record,
                           const void* loads, size_t load_bytes) {
  bool same = kept->steps == record->steps && memcmp(kept->loads, loads, load_bytes) == 0;
  for (int i = 0; i < MPM_SUMS; i++) {
    same &= kept->sums.at[i] == record->sums.at[i];
  }
  return same;
}

bool mpm_timeline_set(mpm_timeline* timeline, mpm_memory* memory, int64_t frame,
                      const mpm_frame_record* record, const mpm_load* loads) {
  const size_t bytes = timeline_record_bytes(timeline->collider_count);
  if (frame < timeline->count) {
    mpm_frame_record* former = timeline_record(timeline, frame);
    timeline->revision += !gives_same_row(former, record, loads, bytes - sizeof *record);
    mpm_buffer_free(&timeline->cache, &former->checkpoint);
  } else if (mpm_buffer_grow(memory, &timeline->records, (size_t)(frame + 1) * bytes)) {
    timeline->count++;
  } else {
    return false;
  }
  mpm_frame_record* kept = timeline_record(timeline, frame);
  *kept = *record;
  memcpy(kept->loads, loads, bytes - sizeof *record);
  return true;
}

static bool is_to_keep(const mpm_timeline* timeline, int64_t frame) {
  return frame > 0 && frame % ((int64_t)1 << timeline->spacing_bits) == 0;
}

static void thin_out(mpm_timeline* timeline) {
  timeline->spacing_bits++;
  for (int64_t frame = 0; frame < timeline->count; frame++) {
    if (!is_to_keep(timeline, frame)) {
      mpm_buffer_free(&timeline->cache, &timeline_record(timeline, frame)->checkpoint);
    }
  }
}

bool mpm_timeline_wants(const mpm_timeline* timeline, int64_t frame, size_t bytes) {
  return !timeline_record(timeline, frame)->checkpoint.data && is_to_keep(timeline, frame) &&
         bytes <= timeline->cache.limit;
}

void* mpm_timeline_make_room(mpm_timeline* timeline, int64_t frame, size_t bytes) {
  mpm_buffer* checkpoint = &timeline_record(timeline, frame)->checkpoint;
  while (mpm_timeline_wants(timeline, frame, bytes)) {
    /* A frame with no particles has a checkpoint too. */
    if (mpm_buffer_allocate(&timeline->cache, checkpoint, bytes > 0 ? bytes : 1)) {
      return checkpoint->data;
    }
    thin_out(timeline);
  }
  return NULL;
}

int64_t mpm_timeline_nearest(const mpm_timeline* timeline, int64_t from, int64_t to) {
  int64_t frame = to < timeline->count ? to : timeline->count - 1;
  while (frame > from && !timeline_keeps(timeline, frame)) {
    frame--;
  }
  return frame > from ? frame : from;
}

void mpm_timeline_set_limit(mpm_timeline* timeline, size_t bytes) {
  if (bytes > timeline->cache.limit) {
    timeline->spacing_bits = 0;
  }
  timeline->cache.limit = bytes;
  while (timeline->cache.used > bytes) {
    thin_out(timeline);
  }
}

void mpm_timeline_free(mpm_timeline* timeline, mpm_memory* memory) {
  mpm_timeline_set_limit(timeline, 0);
  mpm_buffer_free(memory, &timeline->records);
  *timeline = (mpm_timeline){0};
}
