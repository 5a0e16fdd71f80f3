/* Changing which frame is current. After a failure none may be. */
#ifndef MPM_TIMELINE_TIMELINE_H
#define MPM_TIMELINE_TIMELINE_H

#include "api/sim.h"

/* Told how far the run is, in frames, as often as every step. Any status but MPM_OK stops it. */
typedef mpm_status (*mpm_reporter)(void* context, double frame, mpm_error* error);

/* The last frame after `from`, and at or before `to`, of which every rank has a checkpoint; or else
 * `from`. */
mpm_status mpm_frame_nearest(mpm_sim* sim, int64_t from, int64_t to, int64_t* frame,
                             mpm_error* error);
/* To frame 0, or one that has a checkpoint. */
mpm_status mpm_frame_restore(mpm_sim* sim, int64_t frame, mpm_error* error);
/* To a recorded frame, from what mpm_population_save wrote of it. */
mpm_status mpm_frame_restore_copy(mpm_sim* sim, int64_t frame, const void* copy, int64_t count,
                                  mpm_error* error);
/* Records the frame and offers a checkpoint of it. The particles may be left on a device. `report`
 * may be NULL. */
mpm_status mpm_frame_compute_next(mpm_sim* sim, mpm_reporter report, void* context,
                                  mpm_error* error);
mpm_status mpm_frame_bring_to_host(mpm_sim* sim, mpm_error* error);

#endif
