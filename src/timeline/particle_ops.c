#include "timeline/particle_ops.h"

#include "physics/transfer/sums.h"
#include "setup/rings.h"
#include "solver/halving.h"

#include <string.h>

/* In cells. A point on the axis stands for a disc, which has mass. */
#define MIN_RADIUS 0.0625

static particle* state_of(const mpm_population* all, int64_t row) {
  return particles_row(&all->particles, row);
}

static mpm_origin origin_at(const mpm_population* all, int64_t row) {
  return all->origins
             ? all->origins[row]
             : origin_of(all->setup, all->particles.sites[row].body, population_tag(all, row).seed);
}

/* The site must be at the first node. */
MPM_INLINE void put_at(double place, int axis, mpm_site* site, particle* p) {
  const int32_t node = (int32_t)(place + 0.5);
  site->node[axis] += node;
  p->offset.at[axis] = S(place - node);
}

static void grow_seed(const mpm_population* all, int32_t body, mpm_seed seed, double age,
                      mpm_site* site, particle* p) {
  const mpm_domain* domain = &all->plan->model.domain;
  const double* spin = all->setup->bodies[body].settings.angular_velocity;
  *site = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, body};
  *p = (particle){.mass = S(seed.mass * domain_unit_depth(domain) *
                            mpm_seed_radius(all->setup, &seed) / plan_true_mass(all->plan, 1))};
  FOR_AXES(a) {
    const double place =
        age == 0 ? seed.place[a]
                 : fmin(fmax(seed.place[a] + age * seed.velocity[a] / domain->cell_size, 0),
                        domain->extent[a]);
    put_at(place, a, site, p);
    p->velocity.at[a] = S(seed.velocity[a] + age * domain->gravity[a]);
    FOR_AXES(b) {
      if (b != a) {
        p->affine.at[a][b] = S(((a + 1) % 3 == b ? -1 : 1) * spin[3 - a - b] * domain->cell_size);
      }
    }
  }
}

static void make(const mpm_population* all, int64_t row, int32_t body, mpm_tag tag, double age) {
  const mpm_seed seed = mpm_setup_seed(all->setup, body, tag.seed);
  grow_seed(all, body, seed, age, &all->particles.sites[row], state_of(all, row));
  memset(row_state(state_of(all, row)), 0, all->particles.row_bytes - sizeof(particle));
  const int at = all->plan->model.materials[body].field_at[MPM_SURFACE_VECTOR];
  const double* to_surface =
      at ? mpm_setup_surface_vector(&all->setup->bodies[body], tag.seed) : NULL;
  for (int a = 0; a < MPM_DIM && to_surface; a++) {
    row_state(state_of(all, row))[at + a] = S(to_surface[a]);
  }
  if (all->setup->domain.axisymmetric) {
    row_state(state_of(all, row))[all->plan->model.materials[body].field_at[MPM_INITIAL_RADIUS]] =
        S(mpm_seed_radius(all->setup, &seed));
  }
  const material m = material_from(&all->plan->model.materials[body]);
  if (material_has_water_table(&m)) {
    vector place = state_of(all, row)->offset;
    FOR_AXES(a) {
      place.at[a] += S(all->particles.sites[row].node[a] - MPM_FIRST_NODE);
    }
    water_table_read(&m, &place, (state_view){row_state(state_of(all, row)), 1});
  }
  if (all->particles.tags) {
    all->particles.tags[row] = tag;
  }
}

static int64_t remove_gone(const mpm_population* all) {
  int64_t kept = 0;
  for (int64_t row = 0; row < all->particles.count; row++) {
    if (state_of(all, row)->mass > 0) {
      mpm_particles_move_row(&all->particles, kept++, row);
    }
  }
  return kept;
}

static bool read_outflow(const mpm_population* all, int64_t row, mpm_sums* sums, double* time) {
  if (state_of(all, row)->mass > 0) {
    return false;
  }
  const mpm_site* site = &all->particles.sites[row];
  const material m = material_from(&all->plan->model.materials[site->body]);
  const real* taken = row_state(state_of(all, row)) + m.field_at[MPM_OUTFLOW];
  particle p = {.offset = state_of(all, row)->offset, .mass = taken[OUTFLOW_MASS]};
  FOR_AXES(a) {
    p.velocity.at[a] = taken[OUTFLOW_VELOCITY + a];
  }
  const mpm_site unwrapped = site_unwrapped(site, &m, row_state(state_of(all, row)));
  particle_add_with_energy(&p, &unwrapped, 0, INVERSE_INERTIA, sums);
  particle_add_dissipation(&p, taken[OUTFLOW_DISSIPATION], &m, sums);
  particle_add_groundwater(&p, (state_view){row_state(state_of(all, row)), 1}, &m, sums);
  *time = (double)taken[OUTFLOW_TIME];
  return true;
}

/* A Rigid body's particle is a cube. It has a cube's kinetic energy of spin too. */
static void add_rigid(const particle* p, const mpm_site* site, real volume, mpm_sums* sums) {
  const double inertia = pow((double)volume, 2.0 / MPM_DIM) / 12;
  particle_add_with_energy(p, site, 0, p->mass > 0 ? 1 / inertia : 1, sums);
  FOR_AXES(a) {
    FOR_AXES(b) {
      const double spin = (double)p->affine.at[a][b];
      sums->at[MPM_SUM_KINETIC_ENERGY] += 0.5 * (double)p->mass * inertia * spin * spin;
    }
  }
}

enum { SUM_BATCH = 256 };

/* The rows are of one body. */
static void add_batch(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* sums) {
  const mpm_site* sites = all->particles.sites;
  const mpm_body_material* made_of = &all->plan->model.materials[sites[begin].body];
  const material m = material_from(made_of);
  double energies[SUM_BATCH];
  MPM_OF_VARIANT(mpm_measures).energies(all, begin, end, energies);
  mpm_sums own = *sums;
  for (int64_t row = begin; row < end; row++) {
    particle* p = state_of(all, row);
    if (made_of->kind == MPM_RIGID) {
      add_rigid(p, &sites[row], initial_volume(&m, p->mass, (state_view){row_state(p), 1}), &own);
    } else {
      const real springs = springs_energy_per_mass(&m, (state_view){row_state(p), 1});
      const mpm_site unwrapped = site_unwrapped(&sites[row], &m, row_state(p));
      particle_add_with_energy(p, &unwrapped, energies[row - begin] + (double)springs,
                               INVERSE_INERTIA, &own);
      particle_add_dissipation(p, dissipation_of(&m, (state_view){row_state(p), 1}), &m, &own);
      particle_add_groundwater(p, (state_view){row_state(p), 1}, &m, &own);
    }
  }
  *sums = own;
}

static void add_to_sums(const mpm_population* all, int64_t begin, int64_t end, mpm_sums* by_body) {
  const mpm_site* sites = all->particles.sites;
  for (int64_t first = begin, last = begin; first < end; first = last) {
    while (last < end && last < first + SUM_BATCH && sites[last].body == sites[first].body) {
      last++;
    }
    add_batch(all, first, last, &by_body[sites[first].body]);
  }
}

static double from_corner(const mpm_population* all, const mpm_site* site, const particle* p,
                          int axis) {
  return (site->node[axis] - MPM_FIRST_NODE + (double)p->offset.at[axis]) *
         all->setup->domain.cell_size;
}

/* What rounding has left out of that. */
static double left_out(const mpm_population* all, int64_t row, int axis) {
  const int at =
      all->plan->model.materials[all->particles.sites[row].body].field_at[MPM_HELD_DISPLACEMENT];
  return at ? (double)row_state(state_of(all, row))[at + axis] * all->setup->domain.cell_size : 0;
}

MPM_INLINE void read_displacement(const mpm_population* all, int64_t row, double value[3]) {
  const mpm_site* site = &all->particles.sites[row];
  mpm_origin origin = origin_at(all, row);
  const mpm_tag tag = population_tag(all, row);
  if (tag.axes) {
    const mpm_piece piece = piece_of(tag);
    move3(origin.place,
          MPM_OF_VARIANT(mpm_halving).seed_side(&all->plan->model, &all->particles, row),
          piece.centre);
  }
  const int shift = all->plan->model.materials[site->body].field_at[MPM_PERIOD_SHIFT];
  mpm_site first_site = {{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, site->body};
  particle first;
  FOR_AXES(a) {
    put_at(origin.place[a], a, &first_site, &first);
    first_site.node[a] -= shift ? (int32_t)row_state(state_of(all, row))[shift + a] : 0;
    value[a] = from_corner(all, site, state_of(all, row), a) -
               from_corner(all, &first_site, &first, a) + left_out(all, row, a);
  }
}

MPM_INLINE void read_vectors(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
                             double* restrict value) {
  for (int64_t row = begin; row < end; row++, value += 3) {
    const particle* p = state_of(all, row);
    value[2] = 0;
    if (field == MPM_FIELD_DISPLACEMENT) {
      read_displacement(all, row, value);
      continue;
    }
    FOR_AXES(a) {
      value[a] = field == MPM_FIELD_VELOCITY
                     ? (double)p->velocity.at[a]
                     : all->setup->domain.lower[a] +
                           from_corner(all, &all->particles.sites[row], p, a) +
                           left_out(all, row, a);
    }
  }
}

/* Returns false if it is the materials that know the field. */
static bool read_own(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
                     double* restrict values) {
#define READ_EACH(value)                                                                           \
  for (int64_t row = begin; row < end; row++) {                                                    \
    values[row - begin] = (double)(value);                                                         \
  }
  switch (field) {
  case MPM_FIELD_POSITION:
    read_vectors(all, begin, end, MPM_FIELD_POSITION, values);
    return true;
  case MPM_FIELD_VELOCITY:
    read_vectors(all, begin, end, MPM_FIELD_VELOCITY, values);
    return true;
  case MPM_FIELD_DISPLACEMENT:
    read_vectors(all, begin, end, MPM_FIELD_DISPLACEMENT, values);
    return true;
  case MPM_FIELD_MASS:
    READ_EACH(plan_true_mass(all->plan, (double)state_of(all, row)->mass))
    return true;
  case MPM_FIELD_BODY:
    READ_EACH(all->particles.sites[row].body)
    return true;
  case MPM_FIELD_ID:
    READ_EACH(population_id(all, row))
    return true;
  case MPM_FIELD_POINT_INDEX:
    READ_EACH(origin_at(all, row).point_index)
    return true;
  default:
    return false;
  }
}

static void read_field(const mpm_population* all, int64_t begin, int64_t end, mpm_field field,
                       double* values) {
  if (!read_own(all, begin, end, field, values)) {
    mpm_field_values wanted = {{NULL}};
    wanted.of[field] = values;
    MPM_OF_VARIANT(mpm_measures).read(all, begin, end, wanted);
  }
}

static void read_many(const mpm_population* all, int64_t begin, int64_t end,
                      mpm_field_values values) {
  bool any_left = false;
  for (mpm_field field = 0; (int)field < MPM_FIELD_COUNT; field++) {
    any_left |= values.of[field] && !read_own(all, begin, end, field, values.of[field]);
  }
  if (any_left) {
    MPM_OF_VARIANT(mpm_measures).read(all, begin, end, values);
  }
}

static double locate(const mpm_population* all, int64_t row, double place[3]) {
  const mpm_site* site = &all->particles.sites[row];
  const particle* p = state_of(all, row);
  FOR_AXES(a) {
    place[a] = site->node[a] - MPM_FIRST_NODE + (double)p->offset.at[a];
  }
  return (double)p->mass * all->plan->model.materials[site->body].volume_per_mass /
         fmax(domain_radius(&all->setup->domain, place[0]), MIN_RADIUS);
}

static double liquid_volume_ratio(const mpm_population* all, int64_t row) {
  const material m = material_from(&all->plan->model.materials[all->particles.sites[row].body]);
  return 1 + (double)liquid_expansion(&m, row_state(state_of(all, row)));
}

static double compress_liquid(const mpm_population* all, int64_t row, double factor) {
  const material m = material_from(&all->plan->model.materials[all->particles.sites[row].body]);
  real* state = row_state(state_of(all, row));
  const real before = fluid_energy(m.constants, liquid_expansion(&m, state));
  state[0] = S(fmax(factor * liquid_volume_ratio(all, row), FLUID_MIN_VOLUME_RATIO) - 1);
  const real gain = fluid_energy(m.constants, liquid_expansion(&m, state)) - before;
  return (double)(state_of(all, row)->mass * (gain / m.density));
}

const mpm_particle_ops MPM_OF_VARIANT(mpm_particles) = {.make = make,
                                                        .remove_gone = remove_gone,
                                                        .read_outflow = read_outflow,
                                                        .add_to_sums = add_to_sums,
                                                        .read = read_field,
                                                        .read_many = read_many,
                                                        .locate = locate,
                                                        .liquid_volume_ratio = liquid_volume_ratio,
                                                        .compress_liquid = compress_liquid};
