/* A directory of checkpoints: what the files are called, which are there, and which give way.
 * It is listed afresh each time, since other processes may be using it. */
#ifndef MPM_CORE_DISK_FOLDER_H
#define MPM_CORE_DISK_FOLDER_H

#include "core/disk/file.h"
#include "core/warnings.h"
#include "support/memory.h"

/* A checkpoint holds the history since the last multiple of this. Each whole run of so many rows
 * before that is a file of its own, named by its first frame, so no row is written without end. */
enum { HISTORY_FILE_ROWS = 100 };

/* A name is the stem, which has the key in it, then the frame and the kind. */
#define FILE_PREFIX "parampm-"
#define FILE_STEM FILE_PREFIX "%016llx"

typedef enum { KIND_CHECKPOINT, KIND_HISTORY, KIND_DRAFT } mpm_file_kind;

/* A run's place in a directory. */
typedef struct {
  mpm_path directory; /* empty if it has none */
  uint64_t key;
  double limit;   /* in bytes */
  int64_t latest; /* the frame last written or read */
  /* A bit for each checkpoint and history file that could not be read, until it is written anew. */
  uint8_t skipped[KIND_DRAFT][MPM_MAX_FRAMES / 8 + 1];
} mpm_folder;

static inline bool folder_skips(const mpm_folder* folder, mpm_file_kind kind, int64_t frame) {
  return folder->skipped[kind][frame / 8] >> frame % 8 & 1;
}

static inline void folder_set_skipped(mpm_folder* folder, mpm_file_kind kind, int64_t frame,
                                      bool skipped) {
  folder->skipped[kind][frame / 8] ^= (folder_skips(folder, kind, frame) != skipped) << frame % 8;
}

static inline int64_t history_file_start(int64_t frame) {
  return frame - frame % HISTORY_FILE_ROWS;
}

mpm_path mpm_folder_path(const char* directory, uint64_t key, mpm_file_kind kind, int64_t frame);

/* The run's last checkpoint at or before a frame that is not skipped, or 0. */
int64_t mpm_folder_nearest(const mpm_folder* folder, int64_t frame);

/* A flag for each history file, in order. */
typedef struct {
  bool lacks[MPM_MAX_FRAMES / HISTORY_FILE_ROWS];
} mpm_history_files;

/* Finds the history files that a frame's checkpoint needs and lacks, and removes what it must for
 * all of those to fit. */
mpm_status mpm_folder_make_room(const mpm_folder* folder, int64_t frame, int64_t checkpoint_bytes,
                                int64_t history_file_bytes, mpm_history_files* history,
                                mpm_warnings* warnings, mpm_error* error);

/* Whether nothing is at a path, or a file that this release or an earlier one wrote. */
bool mpm_folder_may_replace(const char* path);

#endif
