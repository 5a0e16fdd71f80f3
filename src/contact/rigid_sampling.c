#include "contact/rigid_sampling.h"

/* In cells past the walls. No Rigid body reaches further. */
#define MAX_CELLS_OUTSIDE 4

static bool is_near_domain(const mpm_domain* domain, const double place[3]) {
  bool near = true;
  for (int a = 0; a < 3; a++) {
    near &= place[a] > -MAX_CELLS_OUTSIDE && place[a] < domain->extent[a] + MAX_CELLS_OUTSIDE;
  }
  return near;
}

static bool add_sample(mpm_list* samples, mpm_memory* memory, const mpm_contact_sample* sample) {
  mpm_contact_sample* item = LIST_ADD(mpm_contact_sample, *samples, memory);
  if (item) {
    *item = *sample;
  }
  return item;
}

/* False if it is far outside the walls. */
static bool sample_rigid_particle(const mpm_model* model, const mpm_rigid_body* body,
                                  const mpm_rigid_particle* particle, double ahead,
                                  mpm_contact_sample* sample) {
  double arm[3];
  double place[3];
  double velocity[3];
  pose_direction(&body->pose, particle->place, arm);
  motion_at(body->motion, arm, velocity);
  copy3(body->pose.shift, place);
  move3(place, 1, arm);
  move3(place, ahead, velocity);
  if (!is_near_domain(&model->domain, place)) {
    return false;
  }
  *sample = (mpm_contact_sample){.body = particle->body,
                                 .volume = particle->mass *
                                           model->materials[particle->body].volume_per_mass,
                                 .spacing = particle->spacing,
                                 .radius = particle->radius};
  move3(place, MPM_FIRST_NODE, (const double[]){1, 1, 1});
  sample_locate(sample, model->domain.dimension, place);
  copy3(sample->offset, sample->position);
  move3(sample->position, -ahead, velocity);
  pose_direction(&body->pose, particle->normal, sample->normal);
  return true;
}

bool mpm_sample_rigid_bodies(mpm_field_grid* grid, const mpm_contact_context* context,
                             const mpm_rigid_bodies* rigid, double ahead, mpm_list* samples) {
  const mpm_model* model = context->model;
  bool room = true;
  for (int64_t i = 0; room && grid->places.count > 0 && i < rigid->particles.count; i++) {
    const mpm_rigid_particle* particle = LIST_OF(mpm_rigid_particle, rigid->particles) + i;
    const mpm_rigid_body* body = rigid_body_of(rigid, model, particle->body);
    mpm_contact_sample sample;
    bool near = false;
    room = !sample_rigid_particle(model, body, particle, ahead, &sample) ||
           (mpm_field_grid_add_rigid(grid, context, &sample, &near) &&
            (!near || add_sample(samples, context->memory, &sample)));
  }
  return room;
}
