/* The boxes around a scene's parts. */
#include "physics/contact/pose.h"
#include "setup/setup.h"

mpm_box mpm_setup_body_box(const mpm_setup* setup, int32_t body) {
  const mpm_body_settings* settings = &setup->bodies[body].settings;
  const mpm_shape* shape = &setup->shapes[body];
  const bool shaped = settings->source == SOURCE_SURFACE || settings->source == SOURCE_STREAM;
  mpm_box box;
  for (int a = 0; a < 3; a++) {
    box.low[a] = shaped ? shape->low[a] : settings->origin[a];
    box.high[a] = shaped ? shape->high[a] : settings->origin[a] + settings->size[a];
  }
  return box;
}

mpm_box mpm_setup_collider_box(const mpm_setup_collider* collider) {
  const mpm_pose pose = collider_pose(&collider->motion, 0);
  const mpm_facet* facets = collider->shape.facets.data;
  mpm_box box = box_of_nothing();
  for (int64_t i = 0; i < collider->shape.count * collider->shape.corners && !progress_stops_at(i);
       i++) {
    const double* corner = facets[i / collider->shape.corners].at[i % collider->shape.corners];
    double placed[3];
    pose_to_world(&pose, corner, placed);
    box_include(&box, placed);
  }
  return box;
}
