/* Continuous collision detection (CCD), which keeps a particle from crossing a collider, whatever
 * the grid's velocities are.
 *
 * The voxels that a surface touches have no gap, even across a corner, so a path that is looked at
 * once a voxel cannot miss them. Only the position changes: momentum is exchanged at the nodes. */
#ifndef MPM_PHYSICS_CONTACT_CCD_H
#define MPM_PHYSICS_CONTACT_CCD_H

#include "physics/contact/sdf.h"

/* In cells. A particle stays this far from a voxel, which is far more than rounding moves it. */
#define CCD_CLEARANCE 1e-3

MPM_INLINE bool point_is_clear(const mpm_collider* collider, const double local[3],
                               double clearance) {
  int straddles = 0;
  FOR_AXES(a) {
    const double voxels = local[a] * CELL_VOXELS;
    straddles |= (fabs(voxels - floor(voxels) - 0.5) > 0.5 - clearance * CELL_VOXELS) << a;
  }
  if (!straddles) {
    return !voxel_is_solid(collider, local);
  }
  for (int corner = 0; corner <= straddles; corner++) {
    double probe[3] = {local[0], local[1], local[2]};
    FOR_AXES(a) {
      probe[a] += corner >> a & 1 ? clearance : -clearance;
    }
    if ((corner & ~straddles) == 0 && voxel_is_solid(collider, probe)) {
      return false;
    }
  }
  return true;
}

MPM_OUT_OF_LINE bool path_is_clear(const mpm_collider* collider, const double start[3],
                                   const double path[3], double clearance) {
  /* No step is longer than a few cells, unless the collider has leapt past in one. */
  const double length = length3(path);
  const int probes = 1 + (int)((length < 8 ? length : 8) * CELL_VOXELS);
  double probe[3];
  for (int n = 1; n < probes; n++) {
    copy3(start, probe);
    move3(probe, (double)n / probes, path);
    if (voxel_is_solid(collider, probe)) {
      return false;
    }
  }
  copy3(start, probe);
  move3(probe, 1, path);
  return point_is_clear(collider, probe, clearance);
}

/* For a path that is blocked: along each axis in turn, go if that is clear. So a particle slides
 * over the voxels' steps, and needs no normal. It asks for more room ahead than beside it, or one
 * that had crept up to a voxel could not move along it. */
MPM_INLINE void slide_along(const mpm_collider* collider, double point[3], const double path[3]) {
  MPM_ROLLED
  for (int axis = 0; axis < MPM_DIM; axis++) {
    double part[3] = {0, 0, 0};
    double further[3] = {0, 0, 0};
    FOR_AXES(a) {
      part[a] = a == axis ? path[a] : 0;
      further[a] = a == axis ? path[a] + copysign(CCD_CLEARANCE, path[a]) : 0;
    }
    move3(point, path_is_clear(collider, point, further, 0.6 * CCD_CLEARANCE), part);
  }
}

/* Changes where a particle's step ends, if it must, and returns whether it did. Unless
 * `since_remap`, the colliders are where they now are at its start too. */
MPM_INLINE bool ccd_resolve(const mpm_collider_set* set, bool since_remap, const double from[3],
                            double to[3]) {
  bool changed = false;
  for (int n = 0; n < set->count; n++) {
    if (set->distant >> n & 1) {
      continue;
    }
    const mpm_collider* collider = &set->colliders[n];
    double local[3];
    double path[3];
    pose_to_local(since_remap ? &set->poses[n].was : &set->poses[n].now, from, local);
    pose_to_local(&set->poses[n].now, to, path);
    subtract3(path, local, path);
    if (!point_is_clear(collider, local, CCD_CLEARANCE / 2)) {
      /* It began in a voxel. */
      const sdf_value surface = sdf_at(collider, local);
      point_of(&surface.normal, path);
      move3(local, COLLIDER_NUDGE, path);
    } else if (!path_is_clear(collider, local, path, CCD_CLEARANCE)) {
      slide_along(collider, local, path);
    } else {
      continue;
    }
    pose_to_world(&set->poses[n].now, local, to);
    changed = true;
  }
  return changed;
}

#endif
