/* Particles that CCD stops, though their nodes let them go on. Not for SIMD.
 *
 * They would gain speed for ever. That can happen in a narrowing gap, whose faces are too nearly
 * parallel for the nodes to bear them, and there their split nodes stick instead. It can also at an
 * edge, past which nodes are free, and there their surface is taken to go on. */
#ifndef MPM_PHYSICS_CONTACT_JAMMING_H
#define MPM_PHYSICS_CONTACT_JAMMING_H

#include "physics/contact/ccd.h"

/* In cells. The voxels of two faces cannot close a wider gap. */
#define JAMMING_GAP 0.5
/* In cells. Nearer a wall, nodes may be unable to move towards it. */
#define JAMMING_WALL_GAP 1.5
/* In cells: the shortest step by which a particle is judged. It is its next travel if that is more.
 */
#define JAMMING_PROBE 0.25
/* The part of that step that is left to one that has jammed, and to one that has lodged. What flows
 * over an edge has more. */
#define JAMMED_PART 0.5
#define LODGED_PART 0.02

/* The axis of a closed wall that faces a particle's nearest surface across that gap, or 0. */
MPM_INLINE vector wall_opposite(const mpm_domain* domain, const double point[3],
                                const sdf_value* own) {
  vector axis;
  FOR_AXES(a) {
    const double beyond = point[a] + JAMMING_WALL_GAP * (double)own->normal.at[a];
    const bool opposite = own->normal.at[a] * own->normal.at[a] > S(0.5) &&
                          ((beyond < 0 && wall_is_closed(domain, 2 * a)) ||
                           (beyond > domain->extent[a] && wall_is_closed(domain, 2 * a + 1)));
    axis.at[a] = opposite ? 1 : 0;
  }
  return axis;
}

/* Whether CCD would cut a step from a point to less than `part`, were the colliders to stand still.
 */
MPM_OUT_OF_LINE bool step_is_stopped(const mpm_collider_set* set, const double point[3],
                                     const vector* step, double part) {
  double to[3];
  point_of(step, to);
  const double squared = dot3(to, to);
  move3(to, 1, point);
  return ccd_resolve(set, false, point, to) && squared_distance3(point, to) < part * part * squared;
}

typedef struct {
  vector velocity; /* over the particle's nearest surface. It has a step's fall, so one at rest
                      stays stopped. */
  vector step;     /* along that, by which it is judged */
} jam_probe;

/* Here and below, `own` is the SDF at the particle's point. */
MPM_INLINE jam_probe jam_probe_of(const mpm_domain* domain, const mpm_clock* clock,
                                  const mpm_collider_set* set, const double point[3],
                                  const sdf_value* own, const vector* velocity) {
  jam_probe probe;
  probe.velocity = pose_velocity(&set->poses[own->region / 2], point, clock->cell_size / clock->dt);
  FOR_AXES(a) {
    probe.velocity.at[a] =
        velocity->at[a] - probe.velocity.at[a] + S(clock->dt * domain->gravity[a]);
  }
  const scalar scale = real_max(
      S(JAMMING_PROBE) / real_sqrt(vector_dot(&probe.velocity, &probe.velocity) + S(1e-30)),
      S((clock->held ? clock->hold.length : clock->dt) / clock->cell_size));
  FOR_AXES(a) {
    probe.step.at[a] = scale * probe.velocity.at[a];
  }
  return probe;
}

/* Squared: that of a fall through half a cell. */
MPM_INLINE scalar falling_speed_squared(const mpm_domain* domain) {
  return S(length3(domain->gravity) * domain->cell_size);
}

/* For one that is beside an edge. What rests there is slower. */
MPM_INLINE bool particle_is_lodged(const mpm_domain* domain, const mpm_clock* clock,
                                   const mpm_collider_set* set, const double point[3],
                                   const sdf_value* own, const vector* velocity) {
  const jam_probe probe = jam_probe_of(domain, clock, set, point, own, velocity);
  return own->distance < S(JAMMING_GAP) &&
         vector_dot(&probe.velocity, &probe.velocity) > falling_speed_squared(domain) &&
         step_is_stopped(set, point, &probe.step, LODGED_PART);
}

/* A hold's nodes may take a wider wedge for one plane too. That is told from a step of a sloping
 * face's voxels only by speed: it is along the face, and more than a fall through a cell gives. */
MPM_INLINE bool runs_into_wedge(const mpm_domain* domain, const vector* velocity,
                                const vector* normal) {
  const scalar across = vector_dot(velocity, normal);
  const scalar along_squared = vector_dot(velocity, velocity) - across * across;
  return along_squared > across * across + 2 * falling_speed_squared(domain);
}

/* `crowded` is whether its stencil has signs of a second surface, and is not in a known corner. */
MPM_INLINE bool particle_is_jammed(const mpm_domain* domain, const mpm_clock* clock,
                                   const mpm_collider_set* set, const double point[3],
                                   const sdf_value* own, const vector* velocity, bool crowded) {
  if (!(own->distance < S(JAMMING_GAP))) {
    return false;
  }
  const vector wall = wall_opposite(domain, point, own);
  const bool walled = vector_dot(&wall, &wall) > 0;
  if (!walled && !crowded) {
    return false;
  }
  jam_probe probe = jam_probe_of(domain, clock, set, point, own, velocity);
  vector across_gap;
  FOR_AXES(a) {
    across_gap.at[a] = S(JAMMING_GAP) * own->normal.at[a];
    /* Its motion to or from a wall is only that of being squeezed. */
    probe.step.at[a] -= wall.at[a] * probe.step.at[a];
  }
  return (walled || (clock->held && runs_into_wedge(domain, &probe.velocity, &own->normal)) ||
          step_is_stopped(set, point, &across_gap, JAMMED_PART)) &&
         step_is_stopped(set, point, &probe.step, JAMMED_PART);
}

#endif
