/* What the particles' materials say of them. A solid's answers cost as much as a few steps, so they
 * are found in the SIMD lanes that every processor has. */
#define MPM_SIMD

#include "physics/transfer/particle.h"
#include "timeline/particle_ops.h"

#include <string.h>

/* Rows that follow one another and are of one body. Lanes past `count` repeat the last. */
typedef struct {
  int count;
  material material;
  matrix affine; /* only for a stress */
  real state[MPM_MATERIAL_STATE];
  /* The water table's pressure, and the pore water's excess over that times J. */
  real table_pressure, excess;
} batch;

#define ROW_NUMBER(lane) rows[lane][n]

/* The excess is without the last half step, which is yet to be averaged and acts as a viscosity. */
static void batch_load_groundwater(const scalar* const rows[LANES], batch* b) {
  const material* m = &b->material;
  int n = PARTICLE_NUMBERS + m->field_at[MPM_WATER_TABLE] + TABLE_PRESSURE;
  b->table_pressure = real_positive_part((real){EACH_LANE(ROW_NUMBER)});
  if (material_has_pore_water(m)) {
    n = PARTICLE_NUMBERS + m->field_at[MPM_PORE_WATER] + PORE_EXCESS;
    b->excess = excess_borne(m, b->table_pressure, (real){EACH_LANE(ROW_NUMBER)});
  }
}

MPM_INLINE void batch_load(const mpm_population* all, int64_t first, int64_t end, bool with_affine,
                           batch* b) {
  const mpm_site* sites = all->particles.sites + first;
  const mpm_body_material* body_material = &all->plan->model.materials[sites->body];
  b->material = material_from(body_material);
  /* With no moduli, an elastic solid's law gives Rigid no stress and no energy. */
  b->material.kind = b->material.kind == MPM_RIGID ? MPM_JELLY : b->material.kind;
  b->count = 1;
  while (b->count < LANES && first + b->count < end && sites[b->count].body == sites->body) {
    b->count++;
  }
  const scalar* rows[LANES];
  for (int lane = 0; lane < LANES; lane++) {
    rows[lane] = particles_row(&all->particles, first + (lane < b->count ? lane : b->count - 1));
  }
  if (with_affine) {
    FOR_AXES(i) {
      FOR_AXES(j) {
        const size_t n = offsetof(particle, affine) / sizeof(real) + (size_t)(i * MPM_DIM + j);
        b->affine.at[i][j] = (real){EACH_LANE(ROW_NUMBER)};
      }
    }
  }
  int n = PARTICLE_NUMBERS;
  do {
    b->state[n - PARTICLE_NUMBERS] = (real){EACH_LANE(ROW_NUMBER)};
  } while (++n < PARTICLE_NUMBERS + body_material->material_numbers);
  b->table_pressure = b->excess = real_splat(0);
  if (material_has_water_table(&b->material)) {
    batch_load_groundwater(rows, b);
  }
}

/* Each of these writes a value for each lane in use, and moves the place on. Only write_volume and
 * write_deformation need one that is not NULL. */
MPM_INLINE void write_lanes(const batch* b, real number, double** place) {
  for (int lane = 0; *place && lane < b->count; lane++) {
    *(*place)++ = (double)number[lane];
  }
}

static double von_mises(const double s[6]) {
  double sum = 0;
  for (int a = 0; a < 3; a++) {
    const double difference = s[a] - s[(a + 1) % 3];
    sum += difference * difference / 2 + 3 * s[3 + a] * s[3 + a];
  }
  return sqrt(sum);
}

MPM_INLINE void write_stress(const batch* b, double** places) {
  const symmetric kirchhoff = material_response(&b->material, b->state, &b->affine).stress;
  const real volume_ratio = material_volume_ratio(&b->material, b->state);
  for (int lane = 0; lane < b->count; lane++) {
    const double to_cauchy = 1 / (double)volume_ratio[lane];
    double s[6];
    for (int i = 0; i < 6; i++) {
      s[i] = to_cauchy * (double)kirchhoff.at[i][lane];
    }
    const double water = (double)b->table_pressure[lane] + to_cauchy * (double)b->excess[lane];
    for (int i = 0; i < 3; i++) {
      s[i] -= water;
    }
    if (places[MPM_FIELD_PORE_PRESSURE]) {
      *places[MPM_FIELD_PORE_PRESSURE]++ = material_has_pore_water(&b->material) ? water : 0;
    }
    if (places[MPM_FIELD_STRESS]) {
      memcpy(places[MPM_FIELD_STRESS], s, sizeof s);
      places[MPM_FIELD_STRESS] += 6;
    }
    if (places[MPM_FIELD_PRESSURE]) {
      *places[MPM_FIELD_PRESSURE]++ = 0 - (s[0] + s[1] + s[2]) / 3;
    }
    if (places[MPM_FIELD_VON_MISES]) {
      *places[MPM_FIELD_VON_MISES]++ = von_mises(s);
    }
  }
}

MPM_INLINE void write_report(const batch* b, double** places) {
  const material_report report = material_report_of(&b->material, b->state);
  write_lanes(b, report.plastic_strain, &places[MPM_FIELD_PLASTIC_STRAIN]);
  write_lanes(b, report.damage, &places[MPM_FIELD_DAMAGE]);
  write_lanes(b, report.temperature, &places[MPM_FIELD_TEMPERATURE]);
}

MPM_INLINE void write_volume(const mpm_population* all, int64_t row, const batch* b,
                             double cell_volume, double** place) {
  const real ratio = material_is_liquid(&b->material)
                         ? S(1) + liquid_expansion(&b->material, b->state)
                         : material_volume_ratio(&b->material, b->state) *
                               real_exp(-material_report_of(&b->material, b->state).gap);
  const double per_mass =
      all->plan->model.materials[all->particles.sites[row].body].volume_per_mass * cell_volume *
      domain_unit_depth(&all->setup->domain);
  for (int lane = 0; lane < b->count; lane++) {
    const scalar* numbers = particles_row(&all->particles, row + lane);
    *(*place)++ =
        per_mass * (double)numbers[offsetof(particle, mass) / sizeof(real)] * (double)ratio[lane];
  }
}

MPM_INLINE void write_deformation(const batch* b, double** place) {
  const matrix h = material_deformation(&b->material, b->state);
  /* A ring's stretch along z is what its section leaves of its volume. */
  const real along_z =
      b->material.axisymmetric
          ? material_volume_ratio(&b->material, b->state) /
                real_max(S(1) + expansion_of(&h), real_splat(S(SOLID_MIN_VOLUME_RATIO)))
          : real_splat(1);
  for (int lane = 0; lane < b->count; lane++, *place += 9) {
    double* value = *place;
    for (int n = 0; n < 8; n++) {
      value[n] = n % 4 == 0;
    }
    value[8] = (double)along_z[lane];
    FOR_AXES(i) {
      FOR_AXES(j) {
        value[3 * i + j] += (double)h.at[i][j][lane];
      }
    }
  }
}

static void read_fields(const mpm_population* all, int64_t begin, int64_t end,
                        mpm_field_values values) {
  double** places = values.of;
  const bool any_stress = places[MPM_FIELD_PRESSURE] || places[MPM_FIELD_PORE_PRESSURE] ||
                          places[MPM_FIELD_STRESS] || places[MPM_FIELD_VON_MISES];
  const bool any_report =
      places[MPM_FIELD_PLASTIC_STRAIN] || places[MPM_FIELD_DAMAGE] || places[MPM_FIELD_TEMPERATURE];
  const double cell_volume =
      places[MPM_FIELD_PARTICLE_VOLUME] ? pow(all->setup->domain.cell_size, MPM_DIM) : 0;
  batch b;
  for (int64_t row = begin; row < end; row += b.count) {
    batch_load(all, row, end, any_stress, &b);
    if (any_stress) {
      write_stress(&b, places);
    }
    if (any_report) {
      write_report(&b, places);
    }
    if (places[MPM_FIELD_VOLUME_RATIO]) {
      write_lanes(&b, material_volume_ratio(&b.material, b.state), &places[MPM_FIELD_VOLUME_RATIO]);
    }
    if (places[MPM_FIELD_PARTICLE_VOLUME]) {
      write_volume(all, row, &b, cell_volume, &places[MPM_FIELD_PARTICLE_VOLUME]);
    }
    if (places[MPM_FIELD_DEFORMATION_GRADIENT]) {
      write_deformation(&b, &places[MPM_FIELD_DEFORMATION_GRADIENT]);
    }
  }
}

static void read_energies(const mpm_population* all, int64_t begin, int64_t end, double* values) {
  batch b;
  for (int64_t row = begin; row < end; row += b.count) {
    batch_load(all, row, end, false, &b);
    write_lanes(&b, material_energy_per_mass(&b.material, b.state), &values);
  }
}

const mpm_measure_ops MPM_OF_VARIANT(mpm_measures) = {.read = read_fields,
                                                      .energies = read_energies};
