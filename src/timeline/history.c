#include "timeline/history.h"

#include <string.h>

static bool gives_same_row(const mpm_frame_record* kept, const mpm_frame_record* record,
                           size_t bytes) {
  const size_t first = offsetof(mpm_frame_record, sums);
  return kept->steps == record->steps &&
         memcmp((const char*)kept + first, (const char*)record + first, bytes - first) == 0;
}

bool mpm_history_set(mpm_history* history, mpm_memory* memory, int64_t frame,
                     const mpm_frame_record* record) {
  const size_t bytes = frame_record_bytes(history->collider_count, history->body_count);
  if (frame < history->count) {
    mpm_frame_record* former = history_record(history, frame);
    history->revision += !gives_same_row(former, record, bytes);
    mpm_buffer_free(&history->cache, &former->checkpoint);
  } else if (mpm_buffer_grow(memory, &history->records, (size_t)(frame + 1) * bytes)) {
    history->count++;
  } else {
    return false;
  }
  memcpy(history_record(history, frame), record, bytes);
  return true;
}

static bool is_to_keep(const mpm_history* history, int64_t frame) {
  /* Frame 0 is the last to go. */
  const int64_t spacing = (int64_t)1 << history->spacing_bits;
  return frame > 0 ? frame % spacing == 0
                   : history->first_took_steps && spacing / 2 <= MPM_MAX_FRAMES;
}

static void thin_out(mpm_history* history) {
  history->spacing_bits++;
  for (int64_t frame = 0; frame < history->count; frame++) {
    if (!is_to_keep(history, frame)) {
      mpm_buffer_free(&history->cache, &history_record(history, frame)->checkpoint);
    }
  }
}

bool mpm_history_wants(const mpm_history* history, int64_t frame, size_t bytes) {
  return !history_record(history, frame)->checkpoint.data && is_to_keep(history, frame) &&
         bytes <= history->cache.limit;
}

void* mpm_history_make_room(mpm_history* history, int64_t frame, size_t bytes) {
  mpm_buffer* checkpoint = &history_record(history, frame)->checkpoint;
  while (mpm_history_wants(history, frame, bytes)) {
    /* A frame with no particles has a checkpoint too. */
    if (mpm_buffer_allocate(&history->cache, checkpoint, bytes > 0 ? bytes : 1)) {
      return checkpoint->data;
    }
    thin_out(history);
  }
  return NULL;
}

int64_t mpm_history_nearest(const mpm_history* history, int64_t from, int64_t to) {
  int64_t frame = to < history->count ? to : history->count - 1;
  while (frame > from && !history_keeps(history, frame)) {
    frame--;
  }
  return frame > from ? frame : from;
}

void mpm_history_set_limit(mpm_history* history, size_t bytes) {
  if (bytes > history->cache.limit) {
    history->spacing_bits = 0;
  }
  history->cache.limit = bytes;
  history->cache.copies = true;
  while (history->cache.used > bytes) {
    thin_out(history);
  }
}

void mpm_history_free(mpm_history* history, mpm_memory* memory) {
  mpm_history_set_limit(history, 0);
  mpm_buffer_free(memory, &history->records);
  *history = (mpm_history){0};
}
