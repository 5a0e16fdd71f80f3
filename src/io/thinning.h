/* Keeping a directory within DiskLimit. Files are removed only after a write has succeeded, to make
 * room for the next, and every scene keeps its furthest checkpoint and its history. */
#ifndef MPM_IO_THINNING_H
#define MPM_IO_THINNING_H

#include "io/folder.h"
#include "support/warnings.h"

/* A checkpoint to write, with the size of each of the history files that it needs. */
typedef struct {
  int64_t frame, bytes, history_file_bytes;
} mpm_write_request;

/* A flag for each history file, in order. */
typedef struct {
  bool lacks[MPM_MAX_FRAMES / HISTORY_FILE_ROWS];
} mpm_history_files;

/* Before the write. Fails if it may not be made, and flags the history files that it lacks. */
mpm_status mpm_thinning_admit(mpm_folder* folder, const mpm_write_request* request,
                              mpm_history_files* history, mpm_error* error);
/* After it has succeeded. */
void mpm_thinning_make_room(mpm_folder* folder, const mpm_write_request* written,
                            mpm_warnings* warnings);

#endif
