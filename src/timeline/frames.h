/* Changing which frame is current. After a failure none may be. */
#ifndef MPM_TIMELINE_FRAMES_H
#define MPM_TIMELINE_FRAMES_H

#include "timeline/timeline.h"

/* The last frame after `from`, and at or before `to`, of which every rank has a checkpoint; or else
 * `from`. */
mpm_status mpm_frame_nearest(mpm_timeline* timeline, int64_t from, int64_t to, int64_t* frame,
                             mpm_error* error);
/* To frame 0, or one that has a checkpoint. `report` is told what part of frame 0's relaxation is
 * done, and may be NULL. */
mpm_status mpm_frame_restore(mpm_timeline* timeline, int64_t frame, mpm_reporter report,
                             void* context, mpm_error* error);
/* Copies the current frame's particles, which are on the host, to a buffer of particles_bytes. */
void mpm_frame_copy(const mpm_timeline* timeline, void* copy);
/* To a recorded frame, from such a copy. */
mpm_status mpm_frame_restore_copy(mpm_timeline* timeline, int64_t frame, const void* copy,
                                  int64_t count, mpm_error* error);
/* Records the frame and offers a checkpoint of it. The particles may be left on a device. `report`
 * may be NULL. */
mpm_status mpm_frame_compute_next(mpm_timeline* timeline, mpm_reporter report, void* context,
                                  mpm_error* error);

#endif
