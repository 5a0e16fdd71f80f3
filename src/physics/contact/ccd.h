/* What keeps a particle from crossing a collider, whatever the grid's velocities are.
 *
 * The voxels that a surface touches have no gap, even across a corner, so a path that is looked at
 * once a voxel cannot miss them. Only the position changes: momentum is exchanged at the nodes. */
#ifndef MPM_PHYSICS_CONTACT_CCD_H
#define MPM_PHYSICS_CONTACT_CCD_H

#include "physics/contact/sdf.h"

/* In cells. A particle stays this far from a voxel, which is far more than rounding moves it. */
#define CCD_CLEARANCE 1e-3

MPM_INLINE bool point_is_clear(const mpm_collider* collider, mpm_point local, double clearance) {
  int straddles = 0;
  FOR_AXES(a) {
    const double voxels = local.at[a] * CELL_VOXELS;
    straddles |= (fabs(voxels - floor(voxels) - 0.5) > 0.5 - clearance * CELL_VOXELS) << a;
  }
  if (!straddles) {
    return !voxel_is_solid(collider, local);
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

MPM_INLINE mpm_point point_along(mpm_point start, mpm_point path, double part) {
  FOR_AXES(a) {
    start.at[a] += part * path.at[a];
  }
  return start;
}

MPM_INLINE double point_length(mpm_point path) {
  return sqrt(path.at[0] * path.at[0] + path.at[1] * path.at[1] + path.at[2] * path.at[2]);
}

MPM_INLINE bool path_is_clear(const mpm_collider* collider, mpm_point start, mpm_point path,
                              double clearance) {
  /* No step is longer than a few cells, unless the collider has leapt past in one. */
  const double length = point_length(path);
  const int looks = 1 + (int)((length < 8 ? length : 8) * CELL_VOXELS);
  for (int look = 1; look < looks; look++) {
    if (voxel_is_solid(collider, point_along(start, path, (double)look / looks))) {
      return false;
    }
  }
  return point_is_clear(collider, point_along(start, path, 1), clearance);
}

/* For a way that is barred: along each axis in turn, go if that is clear. So a particle slides over
 * the voxels' steps, and needs no normal. It asks for more room ahead than beside it, or one that
 * had crept up to a voxel could not move along it. */
MPM_INLINE mpm_point slide_along(const mpm_collider* collider, mpm_point start, mpm_point path) {
  MPM_ROLLED
  for (int axis = 0; axis < MPM_DIM; axis++) {
    mpm_point part = {{0, 0, 0}};
    mpm_point further = part;
    FOR_AXES(a) {
      part.at[a] = a == axis ? path.at[a] : 0;
      further.at[a] = a == axis ? path.at[a] + copysign(CCD_CLEARANCE, path.at[a]) : 0;
    }
    start = point_along(start, part, path_is_clear(collider, start, further, 0.6 * CCD_CLEARANCE));
  }
  return start;
}

/* For a particle that began in a voxel. */
MPM_INLINE mpm_point nudge_out(const mpm_collider* collider, mpm_point start) {
  const sdf_value surface = sdf_at(collider, start);
  return point_along(start, point_of(&surface.normal), COLLIDER_NUDGE);
}

/* Changes where a particle's step ends, if it must, and returns whether it did. */
MPM_INLINE bool ccd_resolve(const mpm_collider_set* set, mpm_point from, mpm_point* to) {
  bool changed = false;
  for (int n = 0; n < set->count; n++) {
    if (set->distant >> n & 1) {
      continue;
    }
    const mpm_collider* collider = &set->colliders[n];
    const mpm_point start = pose_to_local(&set->poses[n].was, from);
    const mpm_point path = point_along(pose_to_local(&set->poses[n].now, *to), start, -1);
    const bool embedded = !point_is_clear(collider, start, CCD_CLEARANCE / 2);
    if (embedded || !path_is_clear(collider, start, path, CCD_CLEARANCE)) {
      *to = pose_to_world(&set->poses[n].now, embedded ? nudge_out(collider, start)
                                                       : slide_along(collider, start, path));
      changed = true;
    }
  }
  return changed;
}

#endif
