/* A record of every frame computed so far, and checkpoints of as many as fit. All zero is empty.
 *
 * When checkpoints no longer fit, every other one goes, so those kept stay evenly spread and the
 * cost of going back is bounded by their spacing. */
#ifndef MPM_TIMELINE_HISTORY_H
#define MPM_TIMELINE_HISTORY_H

#include "model/domain.h"
#include "support/memory.h"

typedef struct {
  int64_t particle_count;       /* on all ranks, as the rest is */
  int64_t own_count;            /* in this rank's checkpoint */
  int64_t steps;                /* since time 0 */
  double time_step;             /* the last taken */
  double top_speed, wave_speed; /* which set the next */
  double grid_mass;
  mpm_sums sums;
  mpm_buffer checkpoint; /* the particles' state, or empty */
  mpm_load loads[];      /* the walls, then the colliders */
} mpm_frame_record;

typedef struct {
  mpm_buffer records;
  int64_t count;
  int64_t revision; /* how often a record has been replaced by one that differs */
  int32_t collider_count;
  mpm_memory cache;
  int spacing_bits; /* a frame is kept if it is a multiple of 2 to this power */
} mpm_timeline;

static inline size_t timeline_record_bytes(int32_t collider_count) {
  return sizeof(mpm_frame_record) + (size_t)(MPM_WALLS + collider_count) * sizeof(mpm_load);
}

static inline mpm_frame_record* timeline_record(const mpm_timeline* timeline, int64_t frame) {
  return (mpm_frame_record*)((char*)timeline->records.data +
                             (size_t)frame * timeline_record_bytes(timeline->collider_count));
}

/* Whether a recorded frame has a checkpoint, or is frame 0, which needs none. */
static inline bool timeline_keeps(const mpm_timeline* timeline, int64_t frame) {
  return frame == 0 || timeline_record(timeline, frame)->checkpoint.data;
}

/* Records the next frame, or an earlier one anew, which drops its checkpoint. False means want of
 * memory for the next. */
bool mpm_timeline_set(mpm_timeline* timeline, mpm_memory* memory, int64_t frame,
                      const mpm_frame_record* record, const mpm_load* loads);
/* Whether a recorded frame lacks a checkpoint that it should have. */
bool mpm_timeline_wants(const mpm_timeline* timeline, int64_t frame, size_t bytes);
/* Where to write a checkpoint of a recorded frame. NULL unless it is one to keep and there is room.
 */
void* mpm_timeline_make_room(mpm_timeline* timeline, int64_t frame, size_t bytes);
/* The last frame after `from`, and at or before `to`, that has a checkpoint; or else `from`. */
int64_t mpm_timeline_nearest(const mpm_timeline* timeline, int64_t from, int64_t to);
void mpm_timeline_set_limit(mpm_timeline* timeline, size_t bytes);
void mpm_timeline_free(mpm_timeline* timeline, mpm_memory* memory);

#endif
