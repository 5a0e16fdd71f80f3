/* Jelly: the fixed corotated elastic solid of Stomakhin et al. 2012. With F = V R, its energy is
 * mu |V - I|^2 + (lambda / 2) (J - 1)^2, and so tau = 2 mu V (V - I) + lambda J (J - 1) I.
 *
 * The state is F - I, row by row. */
#ifndef MPM_MATERIALS_JELLY_H
#define MPM_MATERIALS_JELLY_H

#include "materials/catalogue.h"
#include "math/stretch.h"

enum { JELLY_POISSON_RATIO = 2 };

/* No entry of F passes this. Particles part long before, and it keeps torn material finite. */
#define JELLY_MOST_STRETCH 8
/* What is reported of material that is flat or inverted. */
#define JELLY_LEAST_VOLUME_RATIO 0.01

static inline double jelly_wave_speed(const double* parameters, double cell_size) {
  (void)cell_size;
  const double nu = parameters[JELLY_POISSON_RATIO];
  return sqrt(parameters[MPM_STIFFNESS] * (1 - nu) / ((1 + nu) * (1 - 2 * nu)) /
              parameters[MPM_DENSITY]);
}

static inline const mpm_material_spec* jelly_spec(void) {
  static const mpm_material_spec spec = {"Jelly",
                                         jelly_wave_speed,
                                         {4, 9},
                                         false,
                                         3,
                                         {
                                             {"Density", "kg/m3", 1000, 1e-15, 1e15},
                                             {"Stiffness", "Pa", 1e5, 1e-15, 1e15},
                                             {"PoissonRatio", "", 0.4, -0.99, 0.499},
                                         }};
  return &spec;
}

MPM_INLINE scalar jelly_mu(const scalar* parameters) {
  return parameters[MPM_STIFFNESS] / (2 + 2 * parameters[JELLY_POISSON_RATIO]);
}

MPM_INLINE scalar jelly_lambda(const scalar* parameters) {
  const scalar nu = parameters[JELLY_POISSON_RATIO];
  return parameters[MPM_STIFFNESS] * nu / ((1 + nu) * (1 - 2 * nu));
}

MPM_INLINE matrix jelly_deformation(const real* state) {
  matrix h;
  FOR_AXES(a) {
    FOR_AXES(b) {
      h.at[a][b] = state[a * MPM_DIM + b];
    }
  }
  return h;
}

/* F <- (I + strain) F */
MPM_INLINE void jelly_deform(const scalar* parameters, const matrix* strain, real fill,
                             real* state) {
  (void)parameters;
  (void)fill;
  const matrix h = jelly_deformation(state);
  const real most = real_splat(JELLY_MOST_STRETCH);
  FOR_AXES(a) {
    FOR_AXES(b) {
      real change = strain->at[a][b];
      FOR_AXES(c) {
        change += strain->at[a][c] * h.at[c][b];
      }
      state[a * MPM_DIM + b] = real_max(real_min(h.at[a][b] + change, most), -most);
    }
  }
}

MPM_INLINE symmetric jelly_stress(const scalar* parameters, const real* state, matrix gradient) {
  (void)gradient;
  const matrix h = jelly_deformation(state);
  const stretching s = stretching_of(&h);
  symmetric tau =
      symmetric_isotropic(jelly_lambda(parameters) * (S(1) + s.expansion) * s.expansion);
  FOR_AXES(a) {
    FOR_AXES(b) {
      if (b >= a) {
        tau.at[symmetric_slot(a, b)] +=
            2 * jelly_mu(parameters) * (s.squared.at[a][b] - s.stretch.at[a][b]);
      }
    }
  }
  return tau;
}

MPM_INLINE real jelly_volume_ratio(const real* state) {
  const matrix h = jelly_deformation(state);
  return real_max(S(1) + expansion_of(&h), real_splat(S(JELLY_LEAST_VOLUME_RATIO)));
}

MPM_INLINE real jelly_energy(const scalar* parameters, const real* state) {
  const matrix h = jelly_deformation(state);
  const stretching s = stretching_of(&h);
  const matrix squares = matrix_gram(&s.stretch);
  return jelly_mu(parameters) * matrix_trace(&squares) +
         S(0.5) * jelly_lambda(parameters) * s.expansion * s.expansion;
}

#endif
