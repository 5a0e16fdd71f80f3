#ifndef MPM_TIMELINE_EMITTER_OBSTACLES_H
#define MPM_TIMELINE_EMITTER_OBSTACLES_H

#include "timeline/emitter_grid.h"

/* Sets `blocked` for each of an emitter's seeds that faces a wall or a collider from less than a
 * particle's spacing, or lies in a closed collider that is not the emitter's container. */
void mpm_emitter_find_obstacles(const mpm_timeline* timeline, int32_t emitter, double time,
                                int64_t* blocked);

#endif
