#include "io/thinning.h"

#include "io/format.h"
#include "io/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  /* Past this they are thinned however small they are. */
  MAX_CHECKPOINTS = 2000,
  /* A listing makes room for one write for every so many files, so a frame's share of its cost is
   * constant. That room is at most the same part of the limit. */
  FILES_PER_WRITE = 64
};

/* Between the first two are the checkpoints that only make going back quicker. */
#define PRIORITY_UNREADABLE 0
#define PRIORITY_LATEST (INT64_MAX - 1)
#define PRIORITY_KEPT INT64_MAX

static mpm_path path_of(const mpm_folder* folder, const mpm_listed_file* file) {
  return mpm_folder_path(folder->directory.text, file->key, file->kind, file->frame);
}

static bool is_usable(const mpm_folder* folder, const mpm_listed_file* file) {
  return file->key != folder->key || file->kind == KIND_DRAFT ||
         !folder_skips(folder, file->kind, file->frame);
}

static bool is_inherited(const mpm_folder* folder, const mpm_listed_file* file) {
  return folder->inherited != 0 && file->key == folder->inherited;
}

/* As far as its header and its length tell. */
static bool is_whole(const mpm_folder* folder, const mpm_listed_file* file) {
  int64_t bytes = 0;
  const int opened = mpm_file_open(path_of(folder, file).text, O_RDONLY, &bytes);
  if (opened < 0) {
    return false;
  }

  mpm_header header;
  const bool whole = mpm_format_read_head(opened, bytes, &header, NULL) == MPM_OK &&
                     header.key == file->key && header.frame == file->frame;
  (void)close(opened);
  return whole;
}

/* The first frame whose row is in none of a scene's history files. */
static int64_t history_end(const mpm_folder* folder, const mpm_listed_file* files, size_t count) {
  int64_t end = 0;
  while (count-- > 0) {
    const mpm_listed_file* file = &files[count];
    if (file->kind == KIND_HISTORY && file->frame == end && is_usable(folder, file)) {
      end += HISTORY_FILE_ROWS;
    }
  }
  return end;
}

/* Odd frames go first, then odd multiples of 2, and so on, so those left stay evenly spread. */
static int64_t priority_for_speed(const mpm_folder* folder, const mpm_listed_file* file) {
  const bool own = file->key == folder->key;
  return own && file->frame == folder->latest ? PRIORITY_LATEST
                                              : 1 + 2 * (file->frame & -file->frame) + own;
}

/* If a run could not resume from the furthest checkpoint, the one that it would is kept too. */
static void prioritize_scene(const mpm_folder* folder, mpm_listed_file* files, size_t count) {
  const int64_t end = history_end(folder, files, count);
  bool furthest = true;
  bool can_resume = false;
  for (mpm_listed_file* file = files; file < files + count; file++) {
    file->priority = is_usable(folder, file) ? PRIORITY_KEPT : PRIORITY_UNREADABLE;
    if (file->kind == KIND_CHECKPOINT && is_usable(folder, file) && !is_inherited(folder, file)) {
      const bool resumes =
          !can_resume && history_file_start(file->frame) <= end && is_whole(folder, file);
      file->priority = furthest || resumes ? PRIORITY_KEPT : priority_for_speed(folder, file);
      can_resume |= resumes;
      furthest = false;
    }
  }
}

static mpm_status survey(const mpm_folder* folder, mpm_listing* files, mpm_error* error) {
  MPM_TRY(mpm_listing_read(folder->directory.text, files, error));
  for (size_t first = 0, end = 0; first < files->count; first = end) {
    while (end < files->count && files->at[end].key == files->at[first].key) {
      end++;
    }
    prioritize_scene(folder, files->at + first, end - first);
  }
  return MPM_OK;
}

static bool stays(const mpm_listed_file* file) {
  return file->priority == PRIORITY_KEPT && file->kind != KIND_DRAFT;
}

/* ---- Before a write ---- */

/* A scene that has a checkpoint goes on whatever the others take, since the new one replaces it. So
 * does one that has inherited some, which may well fill the limit. */
static mpm_status check_fits(const mpm_folder* folder, const mpm_listing* files,
                             const mpm_write_request* request, mpm_error* error) {
  double others = 0;
  bool has_checkpoint = folder->inherited != 0;
  for (size_t n = 0; n < files->count; n++) {
    const mpm_listed_file* file = &files->at[n];
    others += stays(file) && file->key != folder->key ? (double)file->bytes : 0;
    has_checkpoint |= stays(file) && file->key == folder->key && file->kind == KIND_CHECKPOINT;
  }
  const int64_t history = request->frame / HISTORY_FILE_ROWS * request->history_file_bytes;
  const double one = (double)(request->bytes + history);
  const double two = one + (double)request->bytes;
  if ((has_checkpoint ? two : one) > folder->limit) {
    return MPM_FAIL(error, MPM_FILE_FAILURE,
                    "Two frames and the history take %.4g MiB, and DiskLimit allows %.4g MiB. "
                    "Raise DiskLimit",
                    two / MPM_MIB, folder->limit / MPM_MIB);
  }
  if (!has_checkpoint && others + one > folder->limit) {
    return MPM_FAIL(
        error, MPM_FILE_FAILURE,
        "Other scenes' furthest frames take %.4g of the %.4g MiB that DiskLimit allows, "
        "and this needs %.4g, so it would start again if it were killed. Raise "
        "DiskLimit, choose another directory, or delete the files of finished scenes",
        others / MPM_MIB, folder->limit / MPM_MIB, one / MPM_MIB);
  }
  return MPM_OK;
}

static void find_lacking(const mpm_folder* folder, const mpm_listing* files, int64_t frame,
                         mpm_history_files* history) {
  for (int64_t n = 0; n < frame / HISTORY_FILE_ROWS; n++) {
    history->lacks[n] = true;
  }
  for (size_t n = 0; n < files->count; n++) {
    const mpm_listed_file* file = &files->at[n];
    if (file->key == folder->key && file->kind == KIND_HISTORY && is_usable(folder, file) &&
        file->frame % HISTORY_FILE_ROWS == 0 && file->frame < history_file_start(frame)) {
      history->lacks[file->frame / HISTORY_FILE_ROWS] = false;
    }
  }
}

static bool is_there(const mpm_folder* folder, mpm_file_kind kind, int64_t frame) {
  const mpm_path path = mpm_folder_path(folder->directory.text, folder->key, kind, frame);
  return !folder_skips(folder, kind, frame) && access(path.text, F_OK) == 0;
}

/* The history before the last file written was there, unless that file has gone too. */
static bool take_room(mpm_folder* folder, const mpm_write_request* request,
                      mpm_history_files* history) {
  const int64_t next = history_file_start(folder->latest);
  if (folder->room.writes == 0 || history_file_start(request->frame) > next + HISTORY_FILE_ROWS ||
      !is_there(folder, KIND_CHECKPOINT, folder->latest)) {
    return false;
  }
  if (history_file_start(request->frame) > next && !is_there(folder, KIND_HISTORY, next)) {
    history->lacks[next / HISTORY_FILE_ROWS] = true;
    folder->room.bytes -= (double)request->history_file_bytes;
  }
  folder->room.bytes -= (double)request->bytes;
  return folder->room.bytes >= 0;
}

mpm_status mpm_thinning_admit(mpm_folder* folder, const mpm_write_request* request,
                              mpm_history_files* history, mpm_error* error) {
  if (take_room(folder, request, history)) {
    return MPM_OK;
  }
  folder_forget_room(folder);
  mpm_listing files;
  mpm_status status = survey(folder, &files, error);
  if (status == MPM_OK) {
    find_lacking(folder, &files, request->frame, history);
    status = check_fits(folder, &files, request, error);
  }
  mpm_listing_free(&files);
  return status;
}

/* ---- After it ---- */

/* Returns whether the file no longer counts. One that is not ours after all never did. */
static bool give_up(const mpm_folder* folder, const mpm_listed_file* file) {
  const mpm_path path = path_of(folder, file);
  return !mpm_folder_may_replace(path.text) || unlink(path.text) == 0 || errno == ENOENT;
}

/* Then from the furthest back. */
static int by_priority(const void* first, const void* second) {
  const mpm_listed_file* a = first;
  const mpm_listed_file* b = second;
  return 2 * COMPARE(a->priority, b->priority) + COMPARE(b->frame, a->frame);
}

static void thin(const mpm_folder* folder, mpm_listing* files, double max_bytes,
                 int64_t max_checkpoints) {
  double bytes = 0;
  int64_t checkpoints = 0;
  for (size_t n = 0; n < files->count; n++) {
    bytes += (double)files->at[n].bytes;
    checkpoints += files->at[n].kind == KIND_CHECKPOINT && !is_inherited(folder, &files->at[n]);
  }
  qsort(files->at, files->count, sizeof *files->at, by_priority);
  for (size_t n = 0; n < files->count && files->at[n].priority != PRIORITY_KEPT; n++) {
    const mpm_listed_file* file = &files->at[n];
    if ((bytes > max_bytes || checkpoints > max_checkpoints) && give_up(folder, file)) {
      bytes -= (double)file->bytes;
      checkpoints -= file->kind == KIND_CHECKPOINT;
    }
  }
}

static double bytes_that_stay(const mpm_listing* files) {
  double bytes = 0;
  for (size_t n = 0; n < files->count; n++) {
    bytes += stays(&files->at[n]) ? (double)files->at[n].bytes : 0;
  }
  return bytes;
}

static void warn_if_overfull(mpm_folder* folder, double kept, mpm_warnings* warnings) {
  if (kept > folder->limit && !folder->overfull) {
    mpm_error_write(warnings_add(warnings),
                    "The furthest frames of the scenes in CheckpointDirectory take %.4g MiB, and "
                    "DiskLimit allows %.4g MiB. They are kept, and no others. Raise DiskLimit, or "
                    "delete the files of finished scenes.",
                    kept / MPM_MIB, folder->limit / MPM_MIB);
  }
  folder->overfull = kept > folder->limit;
}

void mpm_thinning_make_room(mpm_folder* folder, const mpm_write_request* written,
                            mpm_warnings* warnings) {
  if (folder->room.writes > 0) {
    folder->room.writes--;
    return;
  }
  mpm_listing files;
  /* If this fails, so will the next write's own listing, which says why. */
  if (survey(folder, &files, NULL) == MPM_OK && files.count > 0) {
    const double kept = bytes_that_stay(&files);
    /* The write that comes after the room is used up needs its own. */
    const double next = (double)(written->bytes + written->history_file_bytes);
    const double max = fmin(folder->limit / FILES_PER_WRITE, fmax(folder->limit - next - kept, 0));
    folder->room.writes = (int64_t)files.count / FILES_PER_WRITE;
    folder->room.bytes = fmin(max, (double)folder->room.writes * next);
    thin(folder, &files, folder->limit - next - folder->room.bytes,
         MAX_CHECKPOINTS - folder->room.writes);
    warn_if_overfull(folder, kept, warnings);
  }
  mpm_listing_free(&files);
}
