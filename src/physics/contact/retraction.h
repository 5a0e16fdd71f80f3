/* Retraction of a collider's convex edges, for what flows past them. Not for SIMD.
 *
 * A node's weights span three cells, so a surface that holds right up to its edge also holds what
 * is half a cell past it. An obstacle then acts too large, and a gap too narrow. So contact ends
 * half a cell before an edge, much as immersed boundaries are retracted (Breugem 2012): the nodes
 * there are free, and the boundary strain fades over the half cell before that. CCD still keeps
 * particles off the true surface, and they slide along it to the edge. */
#ifndef MPM_PHYSICS_CONTACT_RETRACTION_H
#define MPM_PHYSICS_CONTACT_RETRACTION_H

#include "physics/contact/sdf.h"

/* In cells. */
#define RETRACTION 0.5
/* In cells. Nodes that are just RETRACTION from both sides of a gap go one each way. */
#define RETRACTION_TIE 0.02
/* A liquid flows past an edge in full at this part of the speed that its head could give it. */
#define RETRACTION_SPEED 0.125

/* An mpm_edge as a particle sees it, with the collider where it now is. */
typedef struct {
  vector middle; /* from the particle */
  vector outward, normal;
  scalar retraction; /* from 0, a cell from the edge, to 1 */
} nearby_edge;

MPM_INLINE vector edge_vector(const float* given) {
  vector made;
  FOR_AXES(a) {
    made.at[a] = S(given[a]);
  }
  return made;
}

/* For a particle that is this far from its nearest surface. It is 0 for one that is on the edge's
 * hollow side, or is nearer some other surface. */
MPM_INLINE scalar edge_retraction(const nearby_edge* edge, scalar distance) {
  const scalar past = -vector_dot(&edge->middle, &edge->outward);
  const scalar above = -vector_dot(&edge->middle, &edge->normal);
  const scalar aside_squared =
      vector_dot(&edge->middle, &edge->middle) - past * past - above * above;
  const scalar height = real_max(past, above);
  const bool beside = height > 0 && height < distance + S(RETRACTION) &&
                      aside_squared < S(2 * EDGE_PIECE * EDGE_PIECE);
  return beside ? real_clamp(2 + real_min(past, above) / S(RETRACTION), 0, 1) : 0;
}

/* Whether a wall or one of the `others` is in the way of a step from the edge, along one of its two
 * directions. One that only crosses the edge, as at the end of a slot, is not. */
MPM_OUT_OF_LINE bool edge_is_shut(const mpm_collider_set* others, const mpm_domain* domain,
                                  const nearby_edge* edge, const vector* direction,
                                  const double point[3]) {
  double probe[3] = {0, 0, 0};
  FOR_AXES(a) {
    probe[a] = point[a] + (double)(edge->middle.at[a] + S(EDGE_PROBE) * direction->at[a]);
  }
  const sdf_value other = colliders_sdf(others, probe);
  const scalar past = vector_dot(&other.normal, &edge->outward);
  const scalar above = vector_dot(&other.normal, &edge->normal);
  const scalar crossed = S(EDGE_PROBE) * vector_dot(&other.normal, direction);
  bool shut =
      other.distance < real_max(crossed, S(EDGE_CLEARANCE)) && past * past + above * above > S(0.5);
  FOR_WALLS(wall) {
    const int a = wall / 2;
    const double height = wall % 2 ? domain->extent[a] - probe[a] : probe[a];
    const scalar across =
        edge->outward.at[a] * edge->outward.at[a] + edge->normal.at[a] * edge->normal.at[a];
    shut |= wall_is_closed(domain, wall) && height < EDGE_CLEARANCE && across > S(0.5);
  }
  return shut;
}

/* The nearest edge of a particle's nearest collider. Its retraction is 0 if there is none. */
MPM_INLINE nearby_edge edge_near(const mpm_collider_set* set, const mpm_domain* domain,
                                 const double point[3], const sdf_value* own) {
  const vector none = vector_splat(0);
  nearby_edge found = {none, none, none, 0};
  const mpm_collider* collider = &set->colliders[own->region / 2];
  const mpm_pose* pose = &set->poses[own->region / 2].now;
  double local[3];
  pose_to_local(pose, point, local);
  coordinates cell;
  const mpm_brick* brick = sdf_brick(collider, local, &cell);
  const mpm_edge* edges = (const mpm_edge*)collider->arrays[COLLIDER_EDGES].data;
  vector here;
  FOR_AXES(a) {
    here.at[a] = S(local[a]);
  }
  for (int32_t n = brick ? brick->edges[brick_octant(local)] : -1; n >= 0 && found.retraction < 1;
       n = edges[n].next) {
    nearby_edge edge = {none, edge_vector(edges[n].outward), edge_vector(edges[n].normal), 0};
    FOR_AXES(a) {
      edge.middle.at[a] = S(edges[n].middle[a]) - here.at[a];
    }
    if (vector_dot(&edge.middle, &edge.middle) < S(EDGE_REACH * EDGE_REACH)) {
      edge.retraction = edge_retraction(&edge, own->distance);
      if (edge.retraction > found.retraction) {
        found = edge;
      }
    }
  }
  if (found.retraction == 0) {
    return found;
  }
  found.middle = pose_turn(pose, &found.middle);
  found.outward = pose_turn(pose, &found.outward);
  found.normal = pose_turn(pose, &found.normal);
  mpm_collider_set others = *set;
  others.distant |= 1U << own->region / 2;
  MPM_ROLLED
  for (int up = 0; up < 2 && found.retraction > 0; up++) {
    const vector direction = up ? found.normal : found.outward;
    found.retraction =
        edge_is_shut(&others, domain, &found, &direction, point) ? 0 : found.retraction;
  }
  return found;
}

/* Whether the edge frees a node. One that is behind the next face, further down, is that face's. */
MPM_INLINE bool edge_frees(const nearby_edge* edge, const vector* to_node, const sdf_value* node) {
  vector foot;
  FOR_AXES(a) {
    foot.at[a] = to_node->at[a] - node->distance * node->normal.at[a] - edge->middle.at[a] +
                 S(RETRACTION_TIE);
  }
  const scalar facing = vector_dot(&node->normal, &edge->normal);
  return vector_dot(&foot, &edge->outward) > -S(RETRACTION) &&
         (vector_dot(&foot, &edge->normal) > -S(RETRACTION) || facing * facing > S(0.5));
}

/* The part of the retraction that a liquid takes. At rest it needs the whole surface to bear its
 * pressure, and a slow flow must take none, or it would feed itself. `head` is the pressure over
 * the density. That scatters, so a cell's depth is added. */
MPM_INLINE scalar liquid_retraction(const mpm_domain* domain, const vector* relative_velocity,
                                    scalar head) {
  const scalar full = S(2 * RETRACTION_SPEED * RETRACTION_SPEED) *
                      (head + S(length3(domain->gravity) * domain->cell_size));
  const scalar squared = vector_dot(relative_velocity, relative_velocity);
  return real_clamp(2 * squared / real_max(full, S(1e-30)) - 1, 0, 1);
}

#endif
