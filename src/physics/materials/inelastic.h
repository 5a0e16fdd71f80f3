/* Solids that yield or break, with F = Fe Fp. A step strains Be = Fe Fe^T as though it were
 * elastic, finds its principal logarithmic strains, and takes off them the flow that the material
 * asks for (Simo 1992). So each material is written in three numbers, and defines:
 *
 *   _flow       the plastic part of a trial strain, exactly 0 if it has none; it updates
 *               `internal`, and sets the `work` that the step dissipates
 *   _response   the principal stresses at an elastic strain
 *   _energy     likewise
 *   _report     the outputs among its internal variables
 *
 * The state is F - I, which is only for output; Be - I, as a `symmetric`; and the internal
 * variables. */
#ifndef MPM_PHYSICS_MATERIALS_INELASTIC_H
#define MPM_PHYSICS_MATERIALS_INELASTIC_H

#include "math/stretch.h"
#include "physics/materials/clay.h"
#include "physics/materials/concrete.h"
#include "physics/materials/johnson_cook.h"
#include "physics/materials/metal.h"
#include "physics/materials/mud.h"
#include "physics/materials/sand.h"
#include "physics/materials/snow.h"

enum {
  INELASTIC_ELASTIC_PART = SOLID_GRADIENT_NUMBERS,
  INELASTIC_INTERNAL = SOLID_GRADIENT_NUMBERS + 2 * MPM_DIM
};

/* These keep crushed or torn material finite: an elastic stretch is within ten times either way,
 * and the plastic volume within a hundred. F grows without end in a flow that mixes. */
#define INELASTIC_MAX_SQUARED_STRETCH 100.0
#define INELASTIC_MAX_STRAIN 2.3
#define INELASTIC_MAX_PLASTIC_VOLUME 4.6
#define INELASTIC_MAX_GRADIENT 1e6

#define INELASTIC_NO_CASE(kind, prefix)
#define INELASTIC_SWITCH(kind, law)                                                                \
  MATERIAL_SWITCH((kind) == MPM_CLAY ? MPM_SAND : (kind),                                          \
                  MPM_INELASTIC_LAWS(law, INELASTIC_NO_CASE))

typedef struct {
  principal_axes axes;
  principal strain;
} elastic_part;

MPM_OUT_OF_LINE void inelastic_decompose(const real* state, elastic_part* part) {
  symmetric e = symmetric_isotropic(real_splat(0));
  FOR_SLOTS(n) {
    e.at[n] = state[INELASTIC_ELASTIC_PART + n];
  }
  const principal squared = eigen_decompose(&e, &part->axes);
  FOR_PRINCIPAL(i) {
    part->strain.at[i] =
        S(0.5) * real_log1p(real_clamp(squared.at[i], S(1 / INELASTIC_MAX_SQUARED_STRETCH - 1),
                                       S(INELASTIC_MAX_SQUARED_STRETCH - 1)));
  }
}

MPM_INLINE principal_response inelastic_principal_response(int kind, const scalar* constants,
                                                           const principal* strain,
                                                           const real* internal) {
#define INELASTIC_RESPONSE(kind, prefix)                                                           \
  case kind:                                                                                       \
    return prefix##_response(constants, strain, internal);
  INELASTIC_SWITCH(kind, INELASTIC_RESPONSE)
}

MPM_OUT_OF_LINE response inelastic_response_of(int kind, const scalar* constants,
                                               const elastic_part* part, const real* internal) {
  const principal_response own =
      inelastic_principal_response(kind, constants, &part->strain, internal);
  const response r = {eigen_compose(&own.stress, &part->axes), own.wave_modulus};
  return r;
}

MPM_INLINE response inelastic_response(int kind, const scalar* constants, const real* state) {
  elastic_part part;
  inelastic_decompose(state, &part);
  return inelastic_response_of(kind, constants, &part, state + INELASTIC_INTERNAL);
}

/* Be <- (I + strain) Be (I + strain)^T, where e is Be - I. */
MPM_INLINE void inelastic_stretch(const matrix* strain, real* e) {
  matrix pushed; /* strain Be */
  FOR_AXES(a) {
    FOR_AXES(b) {
      pushed.at[a][b] = strain->at[a][b];
      FOR_AXES(c) {
        pushed.at[a][b] += strain->at[a][c] * e[symmetric_slot(c, b)];
      }
    }
  }
  FOR_AXES(a) {
    FOR_AXES(b) {
      if (b >= a) {
        real change = pushed.at[a][b] + pushed.at[b][a];
        FOR_AXES(c) {
          change += pushed.at[a][c] * strain->at[b][c];
        }
        e[symmetric_slot(a, b)] += change;
      }
    }
  }
}

MPM_INLINE principal inelastic_flow(int kind, const scalar* constants, const elastic_trial* trial,
                                    real* internal, real* work) {
#define INELASTIC_FLOW(kind, prefix)                                                               \
  case kind:                                                                                       \
    return prefix##_flow(constants, trial, internal, work);
  INELASTIC_SWITCH(kind, INELASTIC_FLOW)
}

/* Be is built afresh only where it must be, so that an elastic step adds no rounding to it. */
MPM_INLINE void inelastic_relax(const principal* flow, elastic_part* part, real* state) {
  const mask changed =
      (principal_dot(flow, flow) != S(0)) | (principal_dot(&part->strain, &part->strain) >= S(1));
  if (!mask_any(changed)) {
    return;
  }
  principal squared;
  FOR_PRINCIPAL(i) {
    part->strain.at[i] = real_clamp(part->strain.at[i] - flow->at[i], S(-INELASTIC_MAX_STRAIN),
                                    S(INELASTIC_MAX_STRAIN));
    squared.at[i] = real_expm1(S(2) * part->strain.at[i]);
  }
  const symmetric relaxed = eigen_compose(&squared, &part->axes);
  FOR_SLOTS(n) {
    real* entry = &state[INELASTIC_ELASTIC_PART + n];
    *entry = real_select(changed, relaxed.at[n], *entry);
  }

  real* volume = &state[INELASTIC_INTERNAL + PLASTIC_VOLUME];
  *volume = real_clamp(*volume + principal_sum(flow), S(-INELASTIC_MAX_PLASTIC_VOLUME),
                       S(INELASTIC_MAX_PLASTIC_VOLUME));
}

MPM_INLINE real spin_norm_squared(const matrix* strain) {
  real sum = real_splat(0);
  FOR_AXES(a) {
    FOR_AXES(b) {
      if (b > a) {
        const real turn = strain->at[a][b] - strain->at[b][a];
        sum += S(0.5) * turn * turn;
      }
    }
  }
  return sum;
}

/* `rate` is that of strain. */
MPM_OUT_OF_LINE response inelastic_deform(int kind, const scalar* constants, const matrix* strain,
                                          real hoop_strain, const symmetric* rate,
                                          measured_volume measured, real* state,
                                          plastic_increment* plastic) {
  const symmetric shearing = symmetric_deviator(rate);
  const symmetric increment = symmetric_part_with_zz(strain, hoop_strain);
  const symmetric shear = symmetric_deviator(&increment);
  inelastic_stretch(strain, state + INELASTIC_ELASTIC_PART);
  real* zz = &state[INELASTIC_ELASTIC_PART + 2];
  *zz = expansion_with_hoop(*zz, hoop_strain * (S(2) + hoop_strain));
  solid_deform(strain, S(INELASTIC_MAX_GRADIENT), state);
  elastic_part part;
  inelastic_decompose(state, &part);
  const elastic_trial trial = {part.strain, S(2.0 / 3) * symmetric_norm_squared(&shearing),
                               S(2.0 / 3) * symmetric_norm_squared(&shear),
                               S(2.0 / 3) * spin_norm_squared(strain), measured};
  const principal flow =
      inelastic_flow(kind, constants, &trial, state + INELASTIC_INTERNAL, &plastic->work);
  inelastic_relax(&flow, &part, state);
  plastic->norm = real_sqrt(principal_dot(&flow, &flow));
  plastic->volume = principal_sum(&flow);
  return inelastic_response_of(kind, constants, &part, state + INELASTIC_INTERNAL);
}

/* Not det F, which loses its digits in a long shear. */
MPM_INLINE real inelastic_volume_ratio(const real* state) {
  elastic_part part;
  inelastic_decompose(state, &part);
  return real_max(
      real_exp(principal_sum(&part.strain) + state[INELASTIC_INTERNAL + PLASTIC_VOLUME]),
      real_splat(S(SOLID_MIN_VOLUME_RATIO)));
}

MPM_INLINE real inelastic_energy(int kind, const scalar* constants, const real* state) {
  elastic_part part;
  inelastic_decompose(state, &part);
#define INELASTIC_ENERGY(kind, prefix)                                                             \
  case kind:                                                                                       \
    return prefix##_energy(constants, &part.strain, state + INELASTIC_INTERNAL);
  INELASTIC_SWITCH(kind, INELASTIC_ENERGY)
}

MPM_INLINE material_report inelastic_report(int kind, const scalar* constants, const real* state) {
  material_report report = material_report_none();
#define INELASTIC_REPORT(kind, prefix)                                                             \
  case kind:                                                                                       \
    prefix##_report(constants, state + INELASTIC_INTERNAL, &report);                               \
    return report;
  INELASTIC_SWITCH(kind, INELASTIC_REPORT)
}

#endif
