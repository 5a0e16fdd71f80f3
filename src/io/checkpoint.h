/* Moving a frame between a simulation and one file. Every rank makes each call, and takes its own
 * part of the particles. All return alike when the file is at fault. */
#ifndef MPM_IO_CHECKPOINT_H
#define MPM_IO_CHECKPOINT_H

#include "api/sim.h"

/* Whether a failure is the file's, so that a run can go on without it. */
static inline bool is_fault_of_file(mpm_status status) {
  return status == MPM_FILE_FAILURE || status == MPM_INVALID;
}

/* Gives all ranks the first one's trouble with a file. Unlike an agreement, it stops nobody. */
mpm_status mpm_checkpoint_share(mpm_ranks* ranks, mpm_status own, mpm_error* error);

/* The header of the current frame's checkpoint, with the history from `first_frame`. */
mpm_header mpm_checkpoint_header(const mpm_sim* sim, int64_t first_frame);
/* That of the history file that begins there. */
mpm_header mpm_checkpoint_history_header(const mpm_sim* sim, int64_t first_frame);
/* The particles must be on the host. */
mpm_status mpm_checkpoint_write(mpm_sim* sim, const char* path, mpm_header header,
                                mpm_error* error);

/* Extends the history to the start of a frame's own rows, from the files in a directory. After a
 * failure the file at fault is the one that holds the first row still lacking. */
mpm_status mpm_checkpoint_read_history(mpm_sim* sim, const char* directory, int64_t frame,
                                       mpm_error* error);
/* Makes a file's frame current, which must be `frame` unless that is MPM_NO_FRAME. The history
 * before its own rows comes from the files beside it. After a failure no frame may be current. */
mpm_status mpm_checkpoint_read(mpm_sim* sim, const char* path, int64_t frame, mpm_error* error);

#endif
