/* Where a collider is at a time. */
#ifndef MPM_PHYSICS_CONTACT_POSE_H
#define MPM_PHYSICS_CONTACT_POSE_H

#include "math/angle.h"
#include "math/vector3.h"
#include "model/collider.h"
#include "physics/clock.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none */
#define FOR_XYZ(axis)                                                                              \
  MPM_UNROLL                                                                                       \
  for (int axis = 0; (axis) < 3; (axis)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Takes a point of the collider's frame to cells from the lower corner. */
typedef struct {
  double rotation[3][3];
  double shift[3];
} mpm_pose;

typedef struct {
  mpm_pose was,
      now; /* at the times that the last remap's weights, and the present ones, stand for */
  mpm_pose start, end; /* of the step to come */
  double centre[3];    /* its pivot, now */
  bool moves;          /* in the step to come */
} mpm_poses;

/* All that the kernels know of the colliders in one step. */
typedef struct {
  const mpm_collider* colliders;
  const mpm_poses* poses;
  int32_t count;
  uint32_t distant; /* a bit for each that is known to be too far to matter */
} mpm_collider_set;

MPM_INLINE bool poses_are_equal(const mpm_pose* one, const mpm_pose* other) {
  bool equal = true;
  FOR_XYZ(a) {
    equal &= one->shift[a] == other->shift[a];
    FOR_XYZ(b) {
      equal &= one->rotation[a][b] == other->rotation[a][b];
    }
  }
  return equal;
}

/* In both of these the two points may be the same array. */
MPM_INLINE void pose_to_world(const mpm_pose* pose, const double local[3], double world[3]) {
  const double from[3] = {local[0], local[1], local[2]};
  FOR_XYZ(a) {
    world[a] = pose->shift[a] + pose->rotation[a][0] * from[0] + pose->rotation[a][1] * from[1] +
               pose->rotation[a][2] * from[2];
  }
}

MPM_INLINE void pose_to_local(const mpm_pose* pose, const double world[3], double local[3]) {
  double from[3];
  subtract3(world, pose->shift, from);
  FOR_XYZ(a) {
    local[a] = pose->rotation[0][a] * from[0] + pose->rotation[1][a] * from[1] +
               pose->rotation[2][a] * from[2];
  }
}

/* Of the collider's point that is now there, in the step to come. */
MPM_INLINE void poses_travel(const mpm_poses* poses, const double point[3], double travel[3]) {
  double from[3];
  pose_to_local(&poses->now, point, from);
  pose_to_world(&poses->end, from, travel);
  pose_to_world(&poses->start, from, from);
  subtract3(travel, from, travel);
}

/* Rotates the pose further about a unit axis, by Rodrigues' formula. */
MPM_INLINE void pose_rotate(mpm_pose* pose, const double axis[3], double revolutions) {
  double sine = 0;
  double cosine = 1;
  sine_and_cosine(revolutions, &sine, &cosine);
  FOR_XYZ(column) {
    const double v[3] = {pose->rotation[0][column], pose->rotation[1][column],
                         pose->rotation[2][column]};
    const double along = (1 - cosine) * dot3(axis, v);
    double across[3];
    cross3(axis, v, across);
    FOR_XYZ(a) {
      pose->rotation[a][column] = cosine * v[a] + sine * across[a] + along * axis[a];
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
  const double rate = length3(spin);
  mpm_pose pose = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
  /* The table's turns are in the order of ParaView's Transform filter: y, x, z. The spin is last.
   */
  for (int i = 0; i < (rate > 0 ? 4 : 3); i++) {
    const int about = i < 2 ? 1 - i : i;
    double axis[3];
    FOR_XYZ(a) {
      axis[a] = i < 3 ? (double)(a == about) : spin[a] / rate;
    }
    pose_rotate(&pose, axis,
                i < 3 ? motion_value(row, MOTION_ROTATIONS + about, time)
                      : rate * time / MPM_TWO_PI);
  }
  double rotated[3];
  pose_to_world(&pose, collider->pivot, rotated);
  FOR_XYZ(a) {
    const double moved = motion_value(row, a, time) + collider->velocity[a] * time;
    pose.shift[a] =
        collider->anchor[a] + moved / collider->cell_size + (collider->pivot[a] - rotated[a]);
  }
  return pose;
}

/* Likewise, less the whole periods that it has gone by the time `now`. */
MPM_INLINE mpm_pose collider_pose_in_period(const mpm_collider* collider, double time, double now) {
  mpm_pose pose = collider_pose(collider, time);
  FOR_XYZ(a) {
    if (collider->period[a] > 0) {
      const mpm_motion_row* rows = (const mpm_motion_row*)collider->arrays[COLLIDER_ROWS].data;
      const double moved =
          motion_value(rows + collider_row_at(collider, now), a, now) + collider->velocity[a] * now;
      pose.shift[a] -=
          collider->period[a] * floor(moved / (collider->cell_size * collider->period[a]) + 0.5);
    }
  }
  return pose;
}

MPM_INLINE void collider_place(const mpm_collider* collider, const mpm_clock* clock,
                               mpm_poses* poses) {
  MPM_ROLLED
  for (int i = 0; i < 4; i++) {
    const double weighed = i == 0 ? clock_last_weights_time(clock) : clock_weights_time(clock);
    const double time = i < 2 ? weighed : clock_now(clock) + (i - 2) * clock->dt;
    *(i < 2 ? (i == 0 ? &poses->was : &poses->now) : (i == 2 ? &poses->start : &poses->end)) =
        collider_pose_in_period(collider, clock->relaxing ? 0 : time,
                                clock->relaxing ? 0 : clock_now(clock));
  }
  pose_to_world(&poses->now, collider->pivot, poses->centre);
  poses->moves = !poses_are_equal(&poses->start, &poses->end);
}

MPM_INLINE void colliders_place(const mpm_collider* colliders, int count, const mpm_clock* clock,
                                mpm_poses* poses) {
  for (int n = 0; n < count; n++) {
    collider_place(&colliders[n], clock, &poses[n]);
  }
}

#endif
