/* Which of ParaMPM's files a directory holds now. Other processes may be changing it. */
#ifndef MPM_IO_LISTING_H
#define MPM_IO_LISTING_H

#include "io/folder.h"
#include "support/memory.h"

/* For sorting files. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
  uint64_t key;
  mpm_file_kind kind;
  int64_t frame, bytes;
  int64_t priority; /* for the caller: the lowest is removed first */
} mpm_listed_file;

/* Each scene's files are together: its checkpoints from the furthest back, then its history
 * likewise, then its drafts. */
typedef struct {
  mpm_memory memory;
  mpm_buffer buffer;
  mpm_listed_file* at;
  size_t count;
} mpm_listing;

/* Makes the directory if need be, and clears away the drafts of processes that have died. Free the
 * listing after a failure too. */
mpm_status mpm_listing_read(const char* directory, mpm_listing* files, mpm_error* error);
void mpm_listing_free(mpm_listing* files);

/* The run's last checkpoint from `after` + 1 to `frame` that is not skipped, or 0. */
int64_t mpm_listing_nearest(const mpm_folder* folder, int64_t after, int64_t frame);

#endif
