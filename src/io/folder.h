/* A directory of checkpoints: what the files are called, and which are ParaMPM's to remove. */
#ifndef MPM_IO_FOLDER_H
#define MPM_IO_FOLDER_H

#include "io/file.h"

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
  uint64_t inherited; /* the key of the frames that it goes on from, which all stay; or 0 */
  double limit;       /* in bytes */
  int64_t latest;     /* the frame last written or read */
  /* What may yet be written before the directory is listed again. */
  struct {
    int64_t writes;
    double bytes;
  } room;
  bool overfull; /* the files that must stay pass the limit, and the user has been told */
  /* A bit for each checkpoint and history file that could not be read, until it is written anew. */
  uint8_t skipped[KIND_DRAFT][MPM_MAX_FRAMES / 8 + 1];
} mpm_folder;

static inline void folder_forget_room(mpm_folder* folder) {
  folder->room.writes = 0;
}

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

typedef struct {
  uint64_t key;
  mpm_file_kind kind;
  int64_t frame;
  uint64_t mark; /* a draft's */
} mpm_file_name;

/* Returns whether it is one of our names. */
bool mpm_folder_parse_name(const char* name, mpm_file_name* found);

/* Whether nothing is at a path, or a file that this release or an earlier one wrote. */
bool mpm_folder_may_replace(const char* path);
/* Removes a draft whose writer has died. Returns whether it no longer counts, as a file that is no
 * draft of ours never did. */
bool mpm_folder_clear_draft(const char* path, uint64_t mark);

#endif
