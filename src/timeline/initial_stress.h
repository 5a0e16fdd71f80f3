#ifndef MPM_TIMELINE_INITIAL_STRESS_H
#define MPM_TIMELINE_INITIAL_STRESS_H

#include "timeline/timeline.h"

/* Every rank: stresses the particles of time 0, newly seeded, as InitialStress asks. Sets whether
 * that took any steps. `report` is told the part that is done, and may be NULL. */
mpm_status mpm_initial_stress_apply(mpm_timeline* timeline, mpm_reporter report, void* context,
                                    bool* relaxed, mpm_error* error);

#endif
