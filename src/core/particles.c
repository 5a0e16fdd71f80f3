#include "core/particles.h"

#include "kernels/measure.h"

static particle* state_of(const mpm_population* all, int64_t id) {
  return (particle*)all->particles.states + id;
}

static material material_of(const mpm_population* all, int64_t id) {
  return material_from(&all->scene->bodies[all->particles.sites[id].body].material);
}

static void seed_one(const mpm_population* all, int32_t body, int64_t id, mpm_site* site,
                     particle* p) {
  double place[3];
  double velocity[3];
  mpm_scene_seed(all->scene, body, id, place, velocity);
  *site = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, body};
  *p = (particle){.mass = S(all->scene->bodies[body].particle_mass / all->unit_mass)};
  FOR_AXES(a) {
    const int32_t node = (int32_t)(place[a] + 0.5);
    site->node[a] += node;
    p->offset.at[a] = S(place[a] - node);
    p->velocity.at[a] = S(velocity[a]);
  }
}

static void seed(const mpm_population* all, int64_t begin, int64_t end) {
  for (int64_t id = begin; id < end; id++) {
    seed_one(all, mpm_scene_body_of(all->scene, id), id, &all->particles.sites[id],
             state_of(all, id));
  }
}

static void add_to_sums(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* sums) {
  mpm_sums own = *sums;
  for (int64_t id = begin; id < end; id++) {
    const material m = material_of(all, id);
    particle_add_to_sums(state_of(all, id), &all->particles.sites[id], &m, &own);
  }
  *sums = own;
}

static double from_corner(const mpm_population* all, const mpm_site* site, const particle* p,
                          int axis) {
  return (site->node[axis] - MPM_FIRST_NODE + (double)p->offset.at[axis]) *
         all->scene->domain.cell_size;
}

static double* read_vector(const mpm_population* all, int64_t id, mpm_field field, double* value) {
  const mpm_site* site = &all->particles.sites[id];
  const particle* p = state_of(all, id);
  value[2] = 0;
  if (field == MPM_FIELD_VELOCITY) {
    FOR_AXES(a) {
      value[a] = (double)p->velocity.at[a];
    }
  } else if (field == MPM_FIELD_POSITION) {
    FOR_AXES(a) {
      value[a] = all->scene->domain.lower[a] + from_corner(all, site, p, a);
    }
  } else {
    mpm_site first_site;
    particle first;
    seed_one(all, site->body, id, &first_site, &first);
    FOR_AXES(a) {
      value[a] = from_corner(all, site, p, a) - from_corner(all, &first_site, &first, a);
    }
  }
  return value + 3;
}

static double* read_stress(const mpm_population* all, int64_t id, mpm_field field, double* value) {
  const material m = material_of(all, id);
  const symmetric kirchhoff = material_stress(&m, state_of(all, id)->state);
  const double to_cauchy = 1 / (double)material_volume_ratio(&m, state_of(all, id)->state);
  double s[6];
  for (int i = 0; i < 6; i++) {
    s[i] = to_cauchy * (double)kirchhoff.at[i];
  }
  if (field == MPM_FIELD_PRESSURE) {
    *value++ = 0 - (s[0] + s[1] + s[2]) / 3;
  } else if (field == MPM_FIELD_VON_MISES) {
    double sum = 0;
    for (int a = 0; a < 3; a++) {
      const double difference = s[a] - s[(a + 1) % 3];
      sum += difference * difference / 2 + 3 * s[3 + a] * s[3 + a];
    }
    *value++ = sqrt(sum);
  } else {
    for (int i = 0; i < 6; i++) {
      *value++ = s[i];
    }
  }
  return value;
}

static void read_field(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
                       double* values) {
  for (int64_t id = begin; id < end; id++) {
    switch (field) {
    case MPM_FIELD_POSITION:
    case MPM_FIELD_VELOCITY:
    case MPM_FIELD_DISPLACEMENT:
      values = read_vector(all, id, field, values);
      break;
    case MPM_FIELD_PRESSURE:
    case MPM_FIELD_STRESS:
    case MPM_FIELD_VON_MISES:
      values = read_stress(all, id, field, values);
      break;
    case MPM_FIELD_VOLUME_RATIO: {
      const material m = material_of(all, id);
      *values++ = (double)material_volume_ratio(&m, state_of(all, id)->state);
      break;
    }
    case MPM_FIELD_MASS:
      *values++ = all->unit_mass * (double)state_of(all, id)->mass;
      break;
    case MPM_FIELD_BODY:
      *values++ = all->particles.sites[id].body;
      break;
    case MPM_FIELD_ID:
      *values++ = (double)id;
      break;
    }
  }
}

const mpm_particle_ops MPM_OF_VARIANT(mpm_particles) = {
    .state_bytes = sizeof(particle), .seed = seed, .add_to_sums = add_to_sums, .read = read_field};
