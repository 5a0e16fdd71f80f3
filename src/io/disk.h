/* What a simulation does with its CheckpointDirectory as it seeks. Trouble with the disk is a
 * warning, so these fail only as a seek would without one. Every rank makes each call. */
#ifndef MPM_IO_DISK_H
#define MPM_IO_DISK_H

#include "io/folder.h"
#include "io/format.h"
#include "parallel/ranks.h"

typedef struct {
  mpm_folder folder;
  int64_t furthest; /* the last frame that was read from the directory, or offered to it */
  bool failing;     /* the last write failed, and the user has been told */
  bool has_loaded;
  int64_t loaded_frame;  /* the one last read from any file */
  mpm_maker other_maker; /* of frames that were read, if it is not this simulation's own */
} mpm_disk;

mpm_status mpm_disk_check(mpm_ranks* ranks, const mpm_run_def* run, mpm_error* error);
/* Once the simulation has the stage and the plan of these. */
void mpm_disk_configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run);

/* Reads the nearest frame at or before `to`, if that is nearer than the current one and than
 * `cached`. If it finds a file damaged, no frame may then be current. */
mpm_status mpm_disk_resume(mpm_sim* sim, int64_t cached, int64_t to, mpm_error* error);
/* Writes the current frame. */
mpm_status mpm_disk_keep(mpm_sim* sim, mpm_error* error);
/* The same if it was computed before the directory was given, and none further is there. */
mpm_status mpm_disk_catch_up(mpm_sim* sim, mpm_error* error);

/* Adds its lines to the simulation's description. */
void mpm_disk_describe(mpm_sim* sim);

#endif
