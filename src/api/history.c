/* The history's columns, from the timeline's sums to the user's units. */
#include "api/sim.h"
#include "support/arithmetic.h"
#include "support/check.h"

#include <string.h>

enum {
  TIME,
  STEPS,
  MASS,
  MOMENTUM,
  ANGULAR_MOMENTUM,
  KINETIC_ENERGY,
  POTENTIAL_ENERGY,
  STRAIN_ENERGY,
  FIRST_LOAD /* then a force and a torque for each wall and collider */
};

static const char* const COLUMNS[] = {
    "Time",          "Steps",           "Mass",        "Momentum", "AngularMomentum",
    "KineticEnergy", "PotentialEnergy", "StrainEnergy"};

/* A column's wall or collider, as numbered among the loads. */
static int surface_of(const mpm_sim* sim, int column) {
  const int walls = 2 * sim->timeline.setup->domain.dimension;
  const int n = (column - FIRST_LOAD) / 2;
  return n < walls ? n : MPM_WALLS + n - walls;
}

const char* mpm_sim_history_name(const mpm_sim* sim, int column) {
  static const char* const walls[2][MPM_WALLS] = {{MPM_WALL_NAMES("Force ")},
                                                  {MPM_WALL_NAMES("Torque ")}};
  if (!sim || !sim->timeline.setup || column < 0) {
    return NULL;
  }
  if (column < FIRST_LOAD) {
    return COLUMNS[column];
  }
  const int surface = surface_of(sim, column);
  const int torque = (column - FIRST_LOAD) % 2;
  if (surface < MPM_WALLS) {
    return walls[torque][surface];
  }
  const int collider = surface - MPM_WALLS;
  return collider < sim->timeline.setup->collider_count
             ? sim->timeline.setup->colliders[collider].columns[torque]
             : NULL;
}

static int column_named(const mpm_sim* sim, const char* name) {
  for (int column = 0; name && mpm_sim_history_name(sim, column); column++) {
    if (strcmp(mpm_sim_history_name(sim, column), name) == 0) {
      return column;
    }
  }
  return -1;
}

int mpm_sim_history_components(const mpm_sim* sim, const char* name) {
  const int column = column_named(sim, name);
  if (column < 0) {
    return 0;
  }
  return column == MOMENTUM || column == ANGULAR_MOMENTUM || column >= FIRST_LOAD ? 3 : 1;
}

/* Per unit mass, as are the next. */
static double potential_energy(const mpm_domain* domain, const double* sums) {
  double energy = 0;
  for (int a = 0; a < 3; a++) {
    energy -= domain->gravity[a] * (domain->lower[a] * sums[MPM_SUM_MASS] +
                                    domain->cell_size * sums[MPM_SUM_MASS_MOMENT + a]);
  }
  return energy;
}

static double angular_momentum(const mpm_domain* domain, const double* sums, int a) {
  const int b = (a + 1) % 3;
  const int c = (a + 2) % 3;
  return domain->cell_size * sums[MPM_SUM_ANGULAR_MOMENTUM + a] +
         domain->lower[b] * sums[MPM_SUM_MOMENTUM + c] -
         domain->lower[c] * sums[MPM_SUM_MOMENTUM + b];
}

static double entry(const mpm_sim* sim, int64_t frame, int column, int a) {
  const mpm_frame_record* record = history_record(&sim->timeline.history, frame);
  const mpm_domain* domain = &sim->timeline.setup->domain;
  const double* sums = record->sums.at;
  const double unit_mass = sim->timeline.plan.unit_mass;
  switch (column) {
  case TIME:
    return (double)frame * sim->timeline.plan.frame_interval;
  case STEPS:
    return (double)record->steps;
  case MASS:
    return unit_mass * sums[MPM_SUM_MASS];
  case MOMENTUM:
    return unit_mass * sums[MPM_SUM_MOMENTUM + a];
  case ANGULAR_MOMENTUM:
    return unit_mass * angular_momentum(domain, sums, a);
  case KINETIC_ENERGY:
    return unit_mass * sums[MPM_SUM_KINETIC_ENERGY];
  case POTENTIAL_ENERGY:
    return unit_mass * potential_energy(domain, sums);
  case STRAIN_ENERGY:
    return unit_mass * sums[MPM_SUM_STRAIN_ENERGY];
  default: {
    const mpm_load* load = &record->loads[surface_of(sim, column)];
    const bool torque = (column - FIRST_LOAD) % 2;
    return unit_mass * (torque ? domain->cell_size * load->moment[a] : load->impulse[a]) /
           sim->timeline.plan.frame_interval;
  }
  }
}

static mpm_status read_rows(const mpm_sim* sim, const char* name, int64_t first, int64_t count,
                            double* values, size_t capacity, mpm_error* error) {
  MPM_TRY(mpm_sim_check_current(sim, error));
  const int column = column_named(sim, name);
  if (column < 0) {
    return MPM_FAIL(error, MPM_INVALID,
                    "The history has no column \"%.64s\". Use one that mpm_sim_history_name lists.",
                    name ? name : "");
  }
  const int64_t rows = sim->timeline.frame + 1;
  MPM_TRY(mpm_check_range("The first row", (double)first, 0, (double)rows, error));
  MPM_TRY(mpm_check_range("The count of rows", (double)count, 0, (double)(rows - first), error));
  const int components = mpm_sim_history_components(sim, name);
  MPM_TRY(mpm_check_capacity(name, values, capacity, count * components, error));
  for (int64_t frame = first; frame < first + count; frame++) {
    for (int a = 0; a < components; a++) {
      *values++ = entry(sim, frame, column, a);
    }
  }
  return MPM_OK;
}

mpm_status mpm_sim_read_history(const mpm_sim* sim, const char* name, double* values,
                                size_t capacity, mpm_error* error) {
  return mpm_sim_read_history_rows(sim, name, 0, sim ? sim->timeline.frame + 1 : 0, values,
                                   capacity, error);
}

mpm_status mpm_sim_read_history_rows(const mpm_sim* sim, const char* name, int64_t first,
                                     int64_t count, double* values, size_t capacity,
                                     mpm_error* error) {
  MPM_IN_OUR_ARITHMETIC(mpm_status, read_rows(sim, name, first, count, values, capacity, error));
}
