/* What a wall or a collider does to a node, and the load that it takes in return. */
#ifndef MPM_PHYSICS_BOUNDARY_FRICTION_H
#define MPM_PHYSICS_BOUNDARY_FRICTION_H

#include "math/tensor.h"
#include "model/domain.h"

/* An mpm_load in the working precision. */
typedef struct {
  real impulse[3];
  real moment[3];
} surface_load;

/* Likewise those of an mpm_works that surfaces and Damping do. */
typedef struct {
  real friction, external;
} surface_works;

MPM_INLINE surface_load surface_load_zero(void) {
  const real zero = real_splat(0);
  const surface_load load = {{zero, zero, zero}, {zero, zero, zero}};
  return load;
}

/* The surface takes velocity `lost` from a mass that is at `arm` from its centre. */
MPM_INLINE void surface_load_add(surface_load* load, const vector* arm, real mass,
                                 const vector* lost) {
  FOR_AXES(a) {
    const real impulse = mass * lost->at[a];
    load->impulse[a] += impulse;
    FOR_AXES(b) {
      if (b != a) {
        load->moment[3 - a - b] += (b + 1) % 3 == a ? arm->at[b] * impulse : -arm->at[b] * impulse;
      }
    }
  }
}

/* What friction dissipates in a unit of mass, as it takes `lost` from a velocity that is relative
 * to the surface. It goes by the sliding that is left, so what sticks has none. */
MPM_INLINE real friction_work(const vector* normal, const vector* velocity, const vector* lost) {
  vector left;
  FOR_AXES(a) {
    left.at[a] = velocity->at[a] - lost->at[a];
  }
  return vector_dot(lost, &left) - vector_dot(lost, normal) * vector_dot(&left, normal);
}

/* Of the impulse that would stop material on a surface: how much of each part contact gives. */
typedef struct {
  real across, along;
} contact_shares;

/* `motion` is the velocity or the momentum that sticking would take. The unit normal points to the
 * material's side. */
MPM_INLINE contact_shares contact_shares_of(int contact, scalar friction, const vector* normal,
                                            const vector* motion) {
  contact_shares shares = {real_splat(1), real_splat(S(contact == MPM_STICK))};
  const real leaving = vector_dot(motion, normal);
  if (contact == MPM_SEPARATE) {
    shares.across = real_select(leaving < S(0), real_splat(1), real_splat(0));
  }
  if (contact != MPM_STICK && friction > 0) {
    vector sliding;
    FOR_AXES(a) {
      sliding.at[a] = motion->at[a] - leaving * normal->at[a];
    }
    const real speed = real_max(real_sqrt(vector_dot(&sliding, &sliding)), real_splat(S(1e-30)));
    shares.along = real_min(-friction * real_min(leaving, real_splat(0)), speed) / speed;
  }
  return shares;
}

/* The part of a velocity, relative to the surface, that contact takes away. */
MPM_INLINE vector contact_loss(int contact, scalar friction, const vector* normal,
                               const vector* velocity) {
  if (contact == MPM_STICK) {
    return *velocity;
  }
  const contact_shares shares = contact_shares_of(contact, friction, normal, velocity);
  const real leaving = vector_dot(velocity, normal);
  vector lost;
  FOR_AXES(a) {
    lost.at[a] = shares.across * leaving * normal->at[a];
    if (friction > 0) {
      lost.at[a] += shares.along * (velocity->at[a] - leaving * normal->at[a]);
    }
  }
  return lost;
}

/* What a velocity loses to a surface that may move, and its works in a unit of mass. */
typedef struct {
  vector velocity;
  surface_works works;
} surface_loss;

MPM_INLINE surface_loss surface_loss_of(int contact, scalar friction, const vector* normal,
                                        const vector* moving, const vector* velocity) {
  vector relative;
  FOR_AXES(a) {
    relative.at[a] = velocity->at[a] - moving->at[a];
  }
  surface_loss lost;
  lost.velocity = contact_loss(contact, friction, normal, &relative);
  lost.works.external = -vector_dot(&lost.velocity, moving);
  lost.works.friction =
      friction > 0 ? friction_work(normal, &relative, &lost.velocity) : real_splat(0);
  return lost;
}

/* The surface takes that from a mass at `arm` from its centre. */
MPM_INLINE void surface_take(const surface_loss* lost, real mass, const vector* arm,
                             vector* velocity, surface_load* load, surface_works* works) {
  FOR_AXES(a) {
    velocity->at[a] -= lost->velocity.at[a];
  }
  surface_load_add(load, arm, mass, &lost->velocity);
  works->external += mass * lost->works.external;
  works->friction += mass * lost->works.friction;
}

#endif
