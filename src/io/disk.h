/* What a simulation does with its CheckpointDirectory as it seeks. Trouble with the disk is a
 * warning, so these fail only as a seek would without one. Every rank makes each call. */
#ifndef MPM_IO_DISK_H
#define MPM_IO_DISK_H

#include "io/checkpoint.h"

mpm_status mpm_disk_check(mpm_ranks* ranks, const mpm_run_def* run, mpm_error* error);
/* Whether these settings name the directory that is in use. */
bool mpm_disk_has_directory(const mpm_disk* disk, const mpm_run_def* run);
/* Once `timeline` is set, and has the plan of these. */
void mpm_disk_configure(mpm_disk* disk, const mpm_run_def* run, const mpm_run_keys* keys,
                        mpm_handover handover);
/* Likewise when only the handover has changed. */
void mpm_disk_follow(mpm_disk* disk, mpm_handover handover);

/* The last frame up to `to` that the directory has past the handover, or 0. */
mpm_status mpm_disk_nearest_continued(mpm_disk* disk, int64_t to, int64_t* frame, mpm_error* error);
/* Reads the nearest frame at or before `to`, if that is nearer than the current one and than
 * `cached`. If it finds a file damaged, no frame may then be current. */
mpm_status mpm_disk_resume(mpm_disk* disk, int64_t cached, int64_t to, mpm_error* error);
/* Writes the current frame. */
mpm_status mpm_disk_keep(mpm_disk* disk, mpm_error* error);
/* The same if it was computed before the directory was given, and none further is there. */
mpm_status mpm_disk_catch_up(mpm_disk* disk, mpm_error* error);

/* Its lines of the simulation's description. */
void mpm_disk_describe(const mpm_disk* disk, char* text, size_t size);

#endif
