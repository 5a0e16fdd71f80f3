/* The walls and colliders as springs meet them, and where a particle keeps its springs. */
#ifndef MPM_PHYSICS_BOUNDARY_SPRING_SCENE_H
#define MPM_PHYSICS_BOUNDARY_SPRING_SCENE_H

#include "physics/contact/pose.h"
#include "physics/transfer/particle.h"

/* In cells: the furthest from its particle that a spring acts. More would shorten the step.
 */
#define SPRING_MAX_ARM 0.25
/* In cells: the most that a particle's radius counts as. */
#define SPRING_MAX_RADIUS 0.75

/* A single layer of particles peels off a body at a stretch of about 1.3. So from this stretch on,
 * Stick also holds those within so many cells. */
#define PEELING_STRETCH 1.1
#define PEELING_DEPTH 1.2

/* A particle's springs, one to a slot. Those in use come first. */
typedef struct {
  state_view field;
  /* These last through a hold, and have a vector for each slot. */
  state_view arms;     /* from the foot to the particle. Only a collider's is kept. */
  state_view impulses; /* that the surface has taken */
} particle_springs;

/* The walls and colliders, for particles whose positions are in cells from `node`. */
typedef struct {
  const mpm_domain* domain;
  const mpm_clock* clock;
  mpm_collider_set colliders;
  coordinates node;
} spring_scene;

MPM_INLINE vector slot_vector(state_view vectors, int slot) {
  vector v;
  FOR_AXES(a) {
    v.at[a] = *state_at(vectors, slot * MPM_DIM + a);
  }
  return v;
}

MPM_INLINE int highest_in_lanes(real numbers) {
#ifdef MPM_SIMD
  return (int)lanes_max(numbers);
#else
  return (int)numbers;
#endif
}

MPM_INLINE bool springs_in_use(state_view field) {
  return mask_any(*spring_tag(field, 0) != S(0));
}

/* Of the scene's node from the lower corner, in cells. */
MPM_INLINE double scene_origin(const spring_scene* scene, int axis) {
  int node = 0; /* an index that varied would take a GPU's array out of its registers */
  FOR_AXES(a) {
    node = a == axis ? scene->node.at[a] : node;
  }
  return node - MPM_FIRST_NODE;
}

MPM_INLINE bool is_collider(const spring_scene* scene, int surface) {
  return scene->colliders.count > 0 && surface >= MPM_WALLS;
}

/* For particles within a block's side of its node. */
MPM_INLINE bool scene_has_walls(const spring_scene* scene) {
  return walls_near(scene->domain, &scene->node, false).closed;
}

MPM_INLINE vector wall_inward(int wall) {
  vector normal;
  FOR_AXES(a) {
    normal.at[a] = real_splat(a == wall / 2 ? S(1 - wall % 2 * 2) : 0);
  }
  return normal;
}

MPM_INLINE real height_over_wall(const spring_scene* scene, int wall, const vector* from_node) {
  const double origin = scene_origin(scene, wall / 2);
  const vector normal = wall_inward(wall);
  return S(wall % 2 ? scene->domain->extent[wall / 2] - origin : origin) +
         vector_dot(&normal, from_node);
}

/* In cells: the widest gap that could close in the coming hold, were speeds to grow fourfold. */
MPM_INLINE scalar spring_reach(const mpm_clock* clock) {
  return S(0.2 + fmin(4 * clock->hold.reach, 0.5));
}

/* Whether a particle needs springs_survey. `distance` is from a collider. */
MPM_INLINE mask springs_need_survey(const spring_scene* scene, const nearby_walls* walls,
                                    state_view field, const vector* from_node, real distance) {
  FOR_WALLS(wall) {
    if (walls->closed >> wall & 1) {
      distance = real_min(distance, height_over_wall(scene, wall, from_node));
    }
  }
  return (distance < real_max(real_splat(S(SPRING_MAX_RADIUS) + spring_reach(scene->clock)),
                              real_splat(S(PEELING_DEPTH)))) |
         (*spring_tag(field, 0) != S(0));
}

MPM_INLINE vector spring_arm(const spring_scene* scene, const particle_springs* own, int slot,
                             int surface, const vector* from_node) {
  if (is_collider(scene, surface)) {
    return slot_vector(own->arms, slot);
  }
  const real length = real_clamp(height_over_wall(scene, surface, from_node), 0, S(SPRING_MAX_ARM));
  vector arm = wall_inward(surface);
  FOR_AXES(a) {
    arm.at[a] *= length;
  }
  return arm;
}

/* In the step to come. It is linear in the position. */
MPM_INLINE vector collider_velocity_at(const spring_scene* scene, int collider,
                                       const vector* from_node) {
  const mpm_poses* poses = &scene->colliders.poses[collider];
  const double rate = scene->clock->cell_size / scene->clock->dt;
  vector velocity;
  FOR_AXES(a) {
    double turned[3];
    subtract3(poses->end.rotation[a], poses->start.rotation[a], turned);
    double at_node = rate * (poses->end.shift[a] - poses->start.shift[a]);
    velocity.at[a] = real_splat(0);
    FOR_AXES(b) {
      const double gradient = rate * dot3(turned, poses->now.rotation[b]);
      at_node += gradient * (scene_origin(scene, b) - poses->now.shift[b]);
      velocity.at[a] += S(gradient) * from_node->at[b];
    }
    velocity.at[a] += S(at_node);
  }
  return velocity;
}

MPM_INLINE int surface_contact(const spring_scene* scene, int surface) {
  return surface < MPM_WALLS ? scene->domain->walls[surface]
                             : scene->colliders.colliders[surface - MPM_WALLS].contact;
}

#endif
