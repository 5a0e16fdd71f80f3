#include "core/particles.h"

#include "kernels/measure.h"

#include <string.h>

static particle* state_of(const mpm_population* all, int64_t row) {
  return particles_row(&all->particles, row);
}

static material material_of(const mpm_population* all, int64_t row) {
  return material_from(&all->plan->model.substances[all->particles.sites[row].body]);
}

static mpm_tag tag_of(const mpm_population* all, int64_t row) {
  const int64_t first = all->stage->bodies[all->particles.sites[row].body].first_id;
  return all->tags ? all->tags[row] : (mpm_tag){(int32_t)row, (int32_t)(row - first)};
}

static mpm_origin origin_at(const mpm_population* all, int64_t row) {
  return all->origins
             ? all->origins[row]
             : mpm_origin_of(all->stage, all->particles.sites[row].body, tag_of(all, row).seed);
}

static void grow_seed(const mpm_population* all, int32_t body, mpm_seed seed, double age,
                      mpm_site* site, particle* p) {
  const mpm_domain* domain = &all->stage->domain;
  const double* spin = all->stage->bodies[body].settings.angular_velocity;
  *site = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, body};
  *p = (particle){.mass = S(seed.mass / all->plan->unit_mass)};
  FOR_AXES(a) {
    const double place =
        age == 0 ? seed.place[a]
                 : fmin(fmax(seed.place[a] + age * seed.velocity[a] / domain->cell_size, 0),
                        domain->cells[a]);
    const int32_t node = (int32_t)(place + 0.5);
    site->node[a] += node;
    p->offset.at[a] = S(place - node);
    p->velocity.at[a] = S(seed.velocity[a] + age * domain->gravity[a]);
    FOR_AXES(b) {
      if (b != a) {
        p->affine.at[a][b] = S(((a + 1) % 3 == b ? -1 : 1) * spin[3 - a - b] * domain->cell_size);
      }
    }
  }
}

static void make(const mpm_population* all, int64_t row, int32_t body, mpm_tag tag, double age) {
  grow_seed(all, body, mpm_stage_seed(all->stage, body, tag.seed), age, &all->particles.sites[row],
            state_of(all, row));
  memset(row_state(state_of(all, row)), 0, all->particles.row_bytes - sizeof(particle));
  if (all->tags) {
    all->tags[row] = tag;
  }
}

static int64_t remove_gone(const mpm_population* all) {
  int64_t kept = 0;
  for (int64_t row = 0; row < all->particles.count; row++) {
    if (state_of(all, row)->mass > 0) {
      all->particles.sites[kept] = all->particles.sites[row];
      all->tags[kept] = all->tags[row];
      memmove(state_of(all, kept++), state_of(all, row), all->particles.row_bytes);
    }
  }
  return kept;
}

static void add_to_sums(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* sums) {
  mpm_sums own = *sums;
  for (int64_t row = begin; row < end; row++) {
    const material m = material_of(all, row);
    particle_add_to_sums(state_of(all, row), row_state(state_of(all, row)),
                         &all->particles.sites[row], &m, &own);
  }
  *sums = own;
}

static double from_corner(const mpm_population* all, const mpm_site* site, const particle* p,
                          int axis) {
  return (site->node[axis] - MPM_FIRST_NODE + (double)p->offset.at[axis]) *
         all->stage->domain.cell_size;
}

static double* read_vector(const mpm_population* all, int64_t row, mpm_field field, double* value) {
  const mpm_site* site = &all->particles.sites[row];
  const particle* p = state_of(all, row);
  value[2] = 0;
  if (field == MPM_FIELD_VELOCITY) {
    FOR_AXES(a) {
      value[a] = (double)p->velocity.at[a];
    }
  } else if (field == MPM_FIELD_POSITION) {
    FOR_AXES(a) {
      value[a] = all->stage->domain.lower[a] + from_corner(all, site, p, a);
    }
  } else {
    mpm_site first_site;
    particle first;
    const mpm_origin origin = origin_at(all, row);
    const mpm_seed seed = {.place = {origin.place[0], origin.place[1], origin.place[2]}};
    grow_seed(all, site->body, seed, 0, &first_site, &first);
    FOR_AXES(a) {
      value[a] = from_corner(all, site, p, a) - from_corner(all, &first_site, &first, a);
    }
  }
  return value + 3;
}

static double* read_stress(const mpm_population* all, int64_t row, mpm_field field, double* value) {
  const material m = material_of(all, row);
  const symmetric kirchhoff =
      material_response(&m, row_state(state_of(all, row)), &state_of(all, row)->affine).stress;
  const double to_cauchy = 1 / (double)material_volume_ratio(&m, row_state(state_of(all, row)));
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

static double read_wear(const mpm_population* all, int64_t row, mpm_field field) {
  const material m = material_of(all, row);
  const wear worn = material_wear(&m, row_state(state_of(all, row)));
  if (field == MPM_FIELD_PLASTIC_STRAIN) {
    return (double)worn.plastic_strain;
  }
  return (double)(field == MPM_FIELD_DAMAGE ? worn.damage : worn.temperature);
}

static double* read_deformation(const mpm_population* all, int64_t row, double* value) {
  const material m = material_of(all, row);
  const matrix h = material_deformation(&m, row_state(state_of(all, row)));
  for (int n = 0; n < 9; n++) {
    value[n] = n % 4 == 0;
  }
  FOR_AXES(a) {
    FOR_AXES(b) {
      value[3 * a + b] += (double)h.at[a][b];
    }
  }
  return value + 9;
}

static void read_field(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
                       double* values) {
  for (int64_t row = begin; row < end; row++) {
    switch (field) {
    case MPM_FIELD_POSITION:
    case MPM_FIELD_VELOCITY:
    case MPM_FIELD_DISPLACEMENT:
      values = read_vector(all, row, field, values);
      break;
    case MPM_FIELD_PRESSURE:
    case MPM_FIELD_STRESS:
    case MPM_FIELD_VON_MISES:
      values = read_stress(all, row, field, values);
      break;
    case MPM_FIELD_PLASTIC_STRAIN:
    case MPM_FIELD_DAMAGE:
    case MPM_FIELD_TEMPERATURE:
      *values++ = read_wear(all, row, field);
      break;
    case MPM_FIELD_DEFORMATION_GRADIENT:
      values = read_deformation(all, row, values);
      break;
    case MPM_FIELD_VOLUME_RATIO: {
      const material m = material_of(all, row);
      *values++ = (double)material_volume_ratio(&m, row_state(state_of(all, row)));
      break;
    }
    case MPM_FIELD_MASS:
      *values++ = all->plan->unit_mass * (double)state_of(all, row)->mass;
      break;
    case MPM_FIELD_BODY:
      *values++ = all->particles.sites[row].body;
      break;
    case MPM_FIELD_ID:
      *values++ = tag_of(all, row).id;
      break;
    case MPM_FIELD_POINT_INDEX:
      *values++ = (double)origin_at(all, row).point_index;
      break;
    }
  }
}

const mpm_particle_ops MPM_OF_VARIANT(mpm_particles) = {
    .make = make, .remove_gone = remove_gone, .add_to_sums = add_to_sums, .read = read_field};
