#include "core/disk/folder.h"

#include "core/disk/format.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this they are thinned however small they are, so that listing them stays quick. */
enum { MOST_CHECKPOINTS = 2000 };

enum { KEY_DIGITS = 16, FRAME_DIGITS = 6 };
static const char* const ENDINGS[KIND_DRAFT] = {".checkpoint", ".history"};

/* Files give way in this order. */
typedef enum {
  WORTH_NOTHING, /* this run could not read it */
  WORTH_SPEED,   /* it makes going back quicker */
  WORTH_LATEST,  /* this run has just been there */
  WORTH_A_RUN,   /* another scene's furthest checkpoint, and its history */
  WORTH_KEEPING  /* this scene's, and drafts that are being written */
} worth;

typedef struct {
  uint64_t key;
  mpm_file_kind kind;
  int64_t frame, bytes;
  double written;
  worth worth;
  double order; /* among those of one worth */
} entry;

typedef struct {
  mpm_memory memory;
  mpm_buffer buffer;
  entry* at;
  size_t count;
} listing;

mpm_path mpm_folder_path(const char* directory, uint64_t key, mpm_file_kind kind, int64_t frame) {
  mpm_path path;
  (void)snprintf(path.text, sizeof path.text, "%.*s/" FILE_STEM "-%06d%s", MPM_MAX_PATH, directory,
                 (unsigned long long)key, (int)frame, ENDINGS[kind]);
  return path;
}

/* Each moves on past what it matches. */
static bool take_text(const char** name, const char* text) {
  const bool matches = strncmp(*name, text, strlen(text)) == 0;
  *name += matches ? strlen(text) : 0;
  return matches;
}

static bool take_number(const char** name, size_t digits, int base, uint64_t* number) {
  if (strspn(*name, base == 10 ? "0123456789" : "0123456789abcdef") != digits) {
    return false;
  }
  *number = strtoull(*name, NULL, base);
  *name += digits;
  return true;
}

static bool parse_name(const char* name, entry* found) {
  uint64_t frame = 0;
  if (!take_text(&name, FILE_PREFIX) || !take_number(&name, KEY_DIGITS, 16, &found->key) ||
      !take_text(&name, "-") || !take_number(&name, FRAME_DIGITS, 10, &frame) ||
      frame > MPM_MAX_FRAMES) {
    return false;
  }
  found->frame = (int64_t)frame;
  found->kind = take_text(&name, ENDINGS[KIND_HISTORY]) ? KIND_HISTORY : KIND_CHECKPOINT;
  if (found->kind == KIND_CHECKPOINT && !take_text(&name, ENDINGS[KIND_CHECKPOINT])) {
    return false;
  }
  if (!*name) {
    return true;
  }
  uint64_t mark = 0;
  found->kind = KIND_DRAFT;
  return take_text(&name, ".") && take_number(&name, KEY_DIGITS, 16, &mark) &&
         strcmp(name, DRAFT_ENDING) == 0;
}

static bool is_usable(const mpm_folder* folder, const entry* file) {
  return file->key != folder->key || file->kind == KIND_DRAFT ||
         !folder_skips(folder, file->kind, file->frame);
}

int64_t mpm_folder_nearest(const mpm_folder* folder, int64_t frame) {
  DIR* directory = opendir(folder->directory.text);
  if (!directory) {
    return 0;
  }
  int64_t nearest = 0;
  for (const struct dirent* next = readdir(directory); next; next = readdir(directory)) {
    entry file;
    if (parse_name(next->d_name, &file) && file.key == folder->key &&
        file.kind == KIND_CHECKPOINT && file.frame <= frame && file.frame > nearest &&
        is_usable(folder, &file)) {
      nearest = file.frame;
    }
  }
  (void)closedir(directory);
  return nearest;
}

bool mpm_folder_may_replace(const char* path) {
  int64_t bytes = 0;
  const int file = mpm_file_open(path, O_RDONLY | O_NOFOLLOW, &bytes);
  if (file < 0) {
    return errno == ENOENT || errno == ENOTDIR;
  }
  uint8_t preamble[FORMAT_PREAMBLE_BYTES];
  bytes = bytes < FORMAT_PREAMBLE_BYTES ? bytes : FORMAT_PREAMBLE_BYTES;
  const bool ours =
      mpm_file_read(file, preamble, bytes, 0) && mpm_format_is_ours(preamble, (size_t)bytes);
  (void)close(file);
  return ours;
}

static bool add_entry(const mpm_folder* folder, const char* name, listing* files) {
  entry file = {0};
  if (!parse_name(name, &file)) {
    return true;
  }
  mpm_path path;
  (void)snprintf(path.text, sizeof path.text, "%.*s/%.80s", MPM_MAX_PATH, folder->directory.text,
                 name);
  struct stat facts;
  if (lstat(path.text, &facts) != 0 || !S_ISREG(facts.st_mode) ||
      (file.kind == KIND_DRAFT && mpm_draft_remove_if_abandoned(path.text))) {
    return true;
  }
  file.bytes = facts.st_size;
  file.written = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
  if (!mpm_buffer_grow(&files->memory, &files->buffer, (files->count + 1) * sizeof file)) {
    return false;
  }
  files->at = files->buffer.data;
  files->at[files->count++] = file;
  return true;
}

/* It clears away the drafts of processes that have died, too. */
static mpm_status list(const mpm_folder* folder, listing* files, mpm_error* error) {
  DIR* directory =
      mpm_file_make_directory(folder->directory.text) ? opendir(folder->directory.text) : NULL;
  if (!directory) {
    return mpm_file_failure(folder->directory.text, "cannot be made or opened", error);
  }
  bool listed = true;
  for (const struct dirent* next = readdir(directory); next && listed; next = readdir(directory)) {
    listed = add_entry(folder, next->d_name, files);
  }
  (void)closedir(directory);
  return listed
             ? MPM_OK
             : mpm_file_fault(folder->directory.text, "cannot be listed for want of memory", error);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Each scene together, from its furthest checkpoint back. */
static int by_scene(const void* first, const void* second) {
  const entry* a = first;
  const entry* b = second;
  return 4 * COMPARE(a->key, b->key) + 2 * COMPARE(a->kind, b->kind) + COMPARE(b->frame, a->frame);
}

static int by_worth(const void* first, const void* second) {
  const entry* a = first;
  const entry* b = second;
  return 16 * COMPARE(a->worth, b->worth) + 8 * COMPARE(a->order, b->order) + by_scene(a, b);
}

/* Odd frames go first, then odd multiples of 2, and so on, so those left stay evenly spread. */
static double thinning_order(const entry* file, bool own) {
  return 2 * (double)(file->frame & -file->frame) + own;
}

static void appraise(const mpm_folder* folder, listing* files) {
  qsort(files->at, files->count, sizeof *files->at, by_scene);
  const entry* furthest = NULL;
  for (entry* file = files->at; file < files->at + files->count; file++) {
    const bool own = file->key == folder->key;
    if (!is_usable(folder, file)) {
      file->worth = WORTH_NOTHING;
      continue;
    }
    furthest = furthest && furthest->key == file->key ? furthest : file;
    if (file->kind == KIND_CHECKPOINT && file != furthest) {
      file->worth = own && file->frame == folder->latest ? WORTH_LATEST : WORTH_SPEED;
      file->order = thinning_order(file, own);
    } else {
      file->worth = own || file->kind == KIND_DRAFT ? WORTH_KEEPING : WORTH_A_RUN;
      file->order = furthest->written;
    }
  }
  qsort(files->at, files->count, sizeof *files->at, by_worth);
}

/* Returns whether the file no longer counts. One that is not ours after all never did. */
static bool give_up(const mpm_folder* folder, const entry* file, mpm_warnings* warnings) {
  const mpm_path path = mpm_folder_path(folder->directory.text, file->key, file->kind, file->frame);
  if (!mpm_folder_may_replace(path.text)) {
    return true;
  }
  if (unlink(path.text) != 0) {
    return errno == ENOENT;
  }
  if (file->worth == WORTH_A_RUN && file->kind == KIND_CHECKPOINT) {
    mpm_error_write(
        warnings_add(warnings),
        "To keep within DiskLimit, another scene's last checkpoint was removed: \"%s\". "
        "Raise DiskLimit, or give each scene its own CheckpointDirectory.",
        mpm_path_tail(path.text));
  }
  return true;
}

static mpm_status free_bytes(const mpm_folder* folder, const listing* files, double needed,
                             mpm_warnings* warnings, mpm_error* error) {
  double least = needed;
  double total = needed;
  int64_t checkpoints = 1;
  for (size_t n = 0; n < files->count; n++) {
    least += files->at[n].worth == WORTH_KEEPING ? (double)files->at[n].bytes : 0;
    total += (double)files->at[n].bytes;
    checkpoints += files->at[n].kind == KIND_CHECKPOINT;
  }
  const double limit = folder->limit;
  for (size_t n = 0; n < files->count && least <= limit; n++) {
    const entry* file = &files->at[n];
    const bool crowded = checkpoints > MOST_CHECKPOINTS && file->worth <= WORTH_SPEED;
    if (file->worth != WORTH_KEEPING && (total > limit || crowded) &&
        give_up(folder, file, warnings)) {
      total -= (double)file->bytes;
      checkpoints -= file->kind == KIND_CHECKPOINT;
    }
  }
  if (total <= limit) {
    return MPM_OK;
  }
  return MPM_FAIL(error, MPM_FILE_FAILURE,
                  "With the files that must stay it would take %.4g MiB, and DiskLimit allows %.4g "
                  "MiB. Raise DiskLimit",
                  (least > limit ? least : total) / MPM_MIB, limit / MPM_MIB);
}

/* Returns how many. */
static int64_t find_lacking(const mpm_folder* folder, const listing* files, int64_t frame,
                            mpm_history_files* history) {
  int64_t count = frame / HISTORY_FILE_ROWS;
  for (int64_t n = 0; n < count; n++) {
    history->lacks[n] = true;
  }
  for (size_t n = 0; n < files->count; n++) {
    const entry* file = &files->at[n];
    if (file->key == folder->key && file->kind == KIND_HISTORY && is_usable(folder, file) &&
        file->frame % HISTORY_FILE_ROWS == 0 && file->frame < history_file_start(frame)) {
      history->lacks[file->frame / HISTORY_FILE_ROWS] = false;
      count--;
    }
  }
  return count;
}

mpm_status mpm_folder_make_room(const mpm_folder* folder, int64_t frame, int64_t checkpoint_bytes,
                                int64_t history_file_bytes, mpm_history_files* history,
                                mpm_warnings* warnings, mpm_error* error) {
  listing files = {.memory.limit = SIZE_MAX};
  mpm_status status = list(folder, &files, error);
  if (status == MPM_OK) {
    const int64_t lacking = find_lacking(folder, &files, frame, history);
    if (files.count > 0) {
      appraise(folder, &files);
    }
    status = free_bytes(folder, &files, (double)(checkpoint_bytes + lacking * history_file_bytes),
                        warnings, error);
  }
  mpm_buffer_free(&files.memory, &files.buffer);
  return status;
}
