/* Where a collider is at a time. */
#ifndef MPM_PHYSICS_CONTACT_POSE_H
#define MPM_PHYSICS_CONTACT_POSE_H

#include "math/angle.h"
#include "model/collider.h"
#include "physics/clock.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_XYZ(axis)                                                                              \
  MPM_UNROLL                                                                                       \
  for (int axis = 0; (axis) < 3; (axis)++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
  double at[3];
} mpm_point;

/* Takes a point of the collider's frame to cells from the lower corner. */
typedef struct {
  double rotation[3][3];
  double shift[3];
} mpm_pose;

/* At the start of the last step, at its end, and at the end of the step to come. */
typedef struct {
  mpm_pose was, now, next;
} mpm_poses;

/* All that the kernels know of the colliders in one step. */
typedef struct {
  const mpm_collider* colliders;
  const mpm_poses* poses;
  int32_t count;
  uint32_t distant; /* a bit for each that is known to be too far to matter */
} mpm_collider_set;

MPM_INLINE mpm_point pose_to_world(const mpm_pose* pose, mpm_point local) {
  mpm_point world;
  FOR_XYZ(a) {
    world.at[a] = pose->shift[a] + pose->rotation[a][0] * local.at[0] +
                  pose->rotation[a][1] * local.at[1] + pose->rotation[a][2] * local.at[2];
  }
  return world;
}

MPM_INLINE mpm_point pose_to_local(const mpm_pose* pose, mpm_point world) {
  mpm_point local;
  FOR_XYZ(a) {
    local.at[a] = pose->rotation[0][a] * (world.at[0] - pose->shift[0]) +
                  pose->rotation[1][a] * (world.at[1] - pose->shift[1]) +
                  pose->rotation[2][a] * (world.at[2] - pose->shift[2]);
  }
  return local;
}

/* Turns the pose further about a unit axis, by Rodrigues' formula. */
MPM_INLINE void pose_rotate(mpm_pose* pose, mpm_point axis, double revolutions) {
  double sine = 0;
  double cosine = 1;
  sine_and_cosine(revolutions, &sine, &cosine);
  const double* k = axis.at;
  FOR_XYZ(column) {
    const double v[3] = {pose->rotation[0][column], pose->rotation[1][column],
                         pose->rotation[2][column]};
    const double along = (1 - cosine) * (k[0] * v[0] + k[1] * v[1] + k[2] * v[2]);
    FOR_XYZ(a) {
      const double across = k[(a + 1) % 3] * v[(a + 2) % 3] - k[(a + 2) % 3] * v[(a + 1) % 3];
      pose->rotation[a][column] = cosine * v[a] + sine * across + along * k[a];
    }
  }
}

/* The last row that begins at or before a time, or the first. There is at least one. */
MPM_INLINE int64_t collider_row_at(const mpm_collider* collider, double time) {
  const mpm_motion_row* rows = (const mpm_motion_row*)collider->arrays[COLLIDER_ROWS].data;
  int64_t low = 0;
  for (int64_t high = collider->row_count - 1; low < high;) {
    const int64_t middle = high - (high - low) / 2;
    if (rows[middle].time <= time) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

MPM_INLINE double motion_value(const mpm_motion_row* row, int channel, double time) {
  const double* cubic = row->cubics[channel];
  const double since = fmax(time - row->time, 0.0);
  return cubic[0] + since * (cubic[1] + since * (cubic[2] + since * cubic[3]));
}

MPM_INLINE mpm_pose collider_pose(const mpm_collider* collider, double time) {
  const mpm_motion_row* row =
      (const mpm_motion_row*)collider->arrays[COLLIDER_ROWS].data + collider_row_at(collider, time);
  const double* spin = collider->angular_velocity;
  const double rate = sqrt(spin[0] * spin[0] + spin[1] * spin[1] + spin[2] * spin[2]);
  mpm_pose pose = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
  /* The table's turns are in the order of ParaView's Transform filter: y, x, z. The spin is last.
   */
  for (int i = 0; i < (rate > 0 ? 4 : 3); i++) {
    const int about = i < 2 ? 1 - i : i;
    mpm_point axis;
    FOR_XYZ(a) {
      axis.at[a] = i < 3 ? (double)(a == about) : spin[a] / rate;
    }
    pose_rotate(&pose, axis,
                i < 3 ? motion_value(row, MOTION_ROTATIONS + about, time)
                      : rate * time / MPM_TWO_PI);
  }
  const mpm_point pivot = {{collider->pivot[0], collider->pivot[1], collider->pivot[2]}};
  const mpm_point rotated = pose_to_world(&pose, pivot);
  FOR_XYZ(a) {
    const double moved = motion_value(row, a, time) + collider->velocity[a] * time;
    pose.shift[a] =
        collider->anchor[a] + moved / collider->cell_size + (pivot.at[a] - rotated.at[a]);
  }
  return pose;
}

MPM_INLINE void collider_place(const mpm_collider* collider, const mpm_clock* clock,
                               mpm_poses* poses) {
  const double now = clock->end_time - clock->remaining;
  for (int i = 0; i < 3; i++) {
    *(i == 0 ? &poses->was : (i == 1 ? &poses->now : &poses->next)) =
        collider_pose(collider, i == 0 ? now - clock->last_dt : (i == 1 ? now : now + clock->dt));
  }
}

MPM_INLINE void colliders_place(const mpm_collider* colliders, int count, const mpm_clock* clock,
                                mpm_poses* poses) {
  for (int n = 0; n < count; n++) {
    collider_place(&colliders[n], clock, &poses[n]);
  }
}

#endif
