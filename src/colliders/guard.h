/* What keeps a particle from crossing a collider, whatever the grid's velocities are.
 *
 * The voxels that a surface touches have no gap, even across a corner, so a path that is looked at
 * once a voxel cannot miss them. Only the position changes: momentum is exchanged at the nodes. */
#ifndef MPM_COLLIDERS_GUARD_H
#define MPM_COLLIDERS_GUARD_H

#include "colliders/shell.h"

/* In cells. A particle stays this far from a voxel, which is far more than rounding moves it. */
#define GUARD_CLEARANCE 1e-3

MPM_INLINE bool voxel_is_solid(const mpm_collider* collider, mpm_point local) {
  coordinates cell;
  const mpm_brick* brick = shell_brick(collider, local, &cell);
  if (!brick || brick->voxels < 0) {
    return false;
  }
  int64_t row = brick->voxels;
  MPM_UNROLL
  for (int a = MPM_DIM - 1; a > 0; a--) {
    row = row * BRICK_VOXELS + (unsigned)(local.at[a] * CELL_VOXELS) % BRICK_VOXELS;
  }
  const uint32_t bits = ((const uint32_t*)collider->arrays[COLLIDER_VOXELS].data)[row];
  return bits >> ((unsigned)(local.at[0] * CELL_VOXELS) % BRICK_VOXELS) & 1;
}

MPM_INLINE bool point_is_clear(const mpm_collider* collider, mpm_point local, double clearance) {
  int straddles = 0;
  FOR_AXES(a) {
    straddles |= (floor((local.at[a] - clearance) * CELL_VOXELS) !=
                  floor((local.at[a] + clearance) * CELL_VOXELS))
                 << a;
  }
  for (int corner = 0; corner <= straddles; corner++) {
    mpm_point probe = local;
    FOR_AXES(a) {
      probe.at[a] += corner >> a & 1 ? clearance : -clearance;
    }
    if ((corner & ~straddles) == 0 && voxel_is_solid(collider, probe)) {
      return false;
    }
  }
  return true;
}

MPM_INLINE mpm_point point_along(mpm_point start, mpm_point way, double part) {
  FOR_AXES(a) {
    start.at[a] += part * way.at[a];
  }
  return start;
}

MPM_INLINE double point_length(mpm_point way) {
  return sqrt(way.at[0] * way.at[0] + way.at[1] * way.at[1] + way.at[2] * way.at[2]);
}

MPM_INLINE bool path_is_clear(const mpm_collider* collider, mpm_point start, mpm_point way) {
  /* No step is longer than a few cells, unless the collider has leapt past in one. */
  const int looks = 1 + (int)fmin(point_length(way) * CELL_VOXELS, 8.0 * CELL_VOXELS);
  for (int look = 1; look < looks; look++) {
    if (voxel_is_solid(collider, point_along(start, way, (double)look / looks))) {
      return false;
    }
  }
  return point_is_clear(collider, point_along(start, way, 1), GUARD_CLEARANCE);
}

/* For a way that is barred: glance off the surface, or else back away from it, or else stay. */
MPM_INLINE mpm_point way_round(const mpm_collider* collider, mpm_point start, mpm_point way,
                               bool embedded) {
  const bearing surface = shell_bearing(collider, start);
  const mpm_point stay = {{0, 0, 0}};
  mpm_point out = stay;
  double leaving = 0;
  FOR_AXES(a) {
    out.at[a] = (double)surface.normal.at[a];
    leaving += out.at[a] * way.at[a];
  }
  if (embedded) {
    return point_along(stay, out, COLLIDER_NUDGE);
  }
  for (int attempt = 0; attempt < 2; attempt++) {
    const mpm_point other = attempt == 0
                                ? point_along(way, out, GUARD_CLEARANCE - 2 * fmin(leaving, 0.0))
                                : point_along(stay, out, GUARD_CLEARANCE + point_length(way));
    if (path_is_clear(collider, start, other)) {
      return other;
    }
  }
  return stay;
}

/* Changes where a particle's step ends, if it must, and returns whether it did. */
MPM_INLINE bool colliders_guard(const mpm_collider_set* set, mpm_point from, mpm_point* to) {
  bool changed = false;
  for (int n = 0; n < set->count; n++) {
    const mpm_collider* collider = &set->colliders[n];
    const mpm_point start = pose_to_local(&set->poses[n].was, from);
    const mpm_point way = point_along(pose_to_local(&set->poses[n].now, *to), start, -1);
    const bool embedded = !point_is_clear(collider, start, GUARD_CLEARANCE / 2);
    if (embedded || !path_is_clear(collider, start, way)) {
      const mpm_point other = way_round(collider, start, way, embedded);
      *to = pose_to_world(&set->poses[n].now, point_along(start, other, 1));
      changed = true;
    }
  }
  return changed;
}

#endif
