/* Moving a frame between a simulation and one file. Every rank makes each call, and takes its own
 * part of the particles. All return alike when the file is at fault. */
#ifndef MPM_IO_CHECKPOINT_H
#define MPM_IO_CHECKPOINT_H

#include "io/folder.h"
#include "io/format.h"
#include "setup/run_key.h"
#include "timeline/timeline.h"

/* Where a run stands to the frames of an earlier release: see handover.h. All zero is nowhere. */
typedef struct {
  bool inherits;
  bool is_before;  /* the plan is for the frames up to `frame`, and not for those after */
  bool was_loaded; /* from a file that was named, and not from the directory */
  int64_t frame;   /* the last of them, or MPM_NO_FRAME if only those that go on are left */
} mpm_handover;

static inline bool handover_is_at(mpm_handover a, mpm_handover b) {
  return a.inherits == b.inherits && a.frame == b.frame;
}

/* A run's dealings with files. */
typedef struct {
  mpm_timeline* timeline;
  mpm_maker maker;
  mpm_run_def run; /* with no pointers */
  mpm_run_keys keys;
  mpm_handover handover;
  mpm_folder folder;
  mpm_folder other_side; /* of the handover */
  int64_t furthest;      /* the last frame that was read from the directory, or offered to it */
  bool failing;          /* the last write failed, and the user has been told */
  bool has_loaded;
  int64_t loaded_frame;  /* the one last read from any file */
  mpm_maker other_maker; /* of frames that were read, if it is not this simulation's own */
} mpm_disk;

/* Whether a failure is the file's, so that a run can go on without it. */
static inline bool is_fault_of_file(mpm_status status) {
  return status == MPM_FILE_FAILURE || status == MPM_INVALID;
}

/* Gives all ranks the first one's trouble with a file. Unlike an agreement, it stops nobody. */
mpm_status mpm_checkpoint_share(mpm_ranks* ranks, mpm_status own, mpm_error* error);

/* The header of the current frame's checkpoint, with the history from `first_frame`. */
mpm_header mpm_checkpoint_header(const mpm_disk* disk, int64_t first_frame);
/* That of the history file that begins there. */
mpm_header mpm_checkpoint_history_header(const mpm_disk* disk, int64_t first_frame);
/* The particles must be on the host. */
mpm_status mpm_checkpoint_write(mpm_disk* disk, const char* path, mpm_header header,
                                mpm_error* error);

/* Extends the history to the start of a frame's own rows, from the files in a directory. After a
 * failure the file at fault is the one that holds the first row still lacking. */
mpm_status mpm_checkpoint_read_history(mpm_disk* disk, const char* directory, int64_t frame,
                                       mpm_error* error);
/* Makes a file's frame current, which must be `frame` unless that is MPM_NO_FRAME. The history
 * before its own rows comes from the files beside it. After a failure no frame may be current. */
mpm_status mpm_checkpoint_read(mpm_disk* disk, const char* path, int64_t frame, mpm_error* error);

#endif
