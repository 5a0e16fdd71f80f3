/* Where the colliders are in the current frame. */
#include "api/sim.h"
#include "physics/contact/pose.h"
#include "support/arithmetic.h"
#include "support/check.h"

static const mpm_setup_collider* collider_of(const mpm_sim* sim, int64_t number) {
  const bool exists =
      sim && sim->timeline.setup && number >= 0 && number < sim->timeline.setup->collider_count;
  return exists ? &sim->timeline.setup->colliders[number] : NULL;
}

static mpm_status find_pose(const mpm_sim* sim, int64_t number, mpm_pose* pose, mpm_error* error) {
  MPM_TRY(mpm_sim_check_current(sim, error));
  if (!collider_of(sim, number)) {
    return MPM_FAIL(error, MPM_INVALID,
                    "There is no collider %lld: the scene has %d. Count them from 0.",
                    (long long)number, sim->timeline.setup->collider_count);
  }
  *pose = collider_pose(&collider_of(sim, number)->motion,
                        (double)sim->timeline.frame * sim->timeline.plan.frame_interval);
  return MPM_OK;
}

static mpm_status read_pose(const mpm_sim* sim, int64_t number, double* matrix, mpm_error* error) {
  mpm_pose pose;
  MPM_TRY(find_pose(sim, number, &pose, error));
  MPM_TRY(mpm_check_capacity("The pose", matrix, 16, 16, error));
  for (int row = 0; row < 4; row++) {
    for (int column = 0; column < 3; column++) {
      *matrix++ = row < 3 ? pose.rotation[row][column] : 0;
    }
    *matrix++ = row < 3 ? pose.shift[row] : 1;
  }
  return MPM_OK;
}

static mpm_status read_corners(const mpm_sim* sim, int64_t number, double* corners, size_t capacity,
                               mpm_error* error) {
  mpm_pose pose;
  MPM_TRY(find_pose(sim, number, &pose, error));
  const mpm_shape* shape = &collider_of(sim, number)->shape;
  MPM_TRY(mpm_check_capacity("The collider", corners, capacity, shape->count * shape->corners * 3,
                             error));
  for (int64_t i = 0; i < shape->count * shape->corners; i++) {
    const double* at =
        ((const mpm_facet*)shape->facets.data)[i / shape->corners].at[i % shape->corners];
    pose_to_world(&pose, at, corners + 3 * i);
  }
  return MPM_OK;
}

mpm_status mpm_sim_collider_pose(const mpm_sim* sim, int64_t collider, double matrix[16],
                                 mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, read_pose(sim, collider, matrix, error));
}

int64_t mpm_sim_collider_facets(const mpm_sim* sim, int64_t collider) {
  return collider_of(sim, collider) ? collider_of(sim, collider)->shape.count : 0;
}

mpm_status mpm_sim_read_collider(const mpm_sim* sim, int64_t collider, double* corners,
                                 size_t capacity, mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, read_corners(sim, collider, corners, capacity, error));
}
