/* Going back to the last finished frame when a seek is stopped in the middle of the next, whose
 * steps have overwritten it. Every rank makes the two calls that can fail. */
#ifndef MPM_TIMELINE_ROLLBACK_H
#define MPM_TIMELINE_ROLLBACK_H

#include "timeline/timeline.h"

/* Lasts for one seek. All zero is empty. */
typedef struct {
  int64_t finished; /* the frame from which the one under way began */
  /* Whether that is a moment's work from `base`: frame 0, a checkpoint, or the copy. */
  bool ready;
  int64_t base;
  double base_seconds; /* when the run left it */
  mpm_memory memory;
  mpm_buffer copy;
  int64_t copy_count;
} mpm_rollback;

/* Call before computing on from the current frame. It is idle unless some rank `may_stop`. */
mpm_status mpm_rollback_prepare(mpm_timeline* timeline, mpm_rollback* rollback, bool may_stop,
                                mpm_error* error);
/* Makes the finished frame current, or if there was no memory to keep it, the nearest checkpoint.
 */
mpm_status mpm_rollback_apply(mpm_timeline* timeline, const mpm_rollback* rollback,
                              mpm_error* error);
void mpm_rollback_free(mpm_rollback* rollback);

#endif
