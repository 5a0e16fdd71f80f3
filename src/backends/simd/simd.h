/* The OpenMP backend: blocked, fused and vectorised, with no atomics. */
#ifndef MPM_BACKENDS_SIMD_SIMD_H
#define MPM_BACKENDS_SIMD_SIMD_H

#include "backends/backend.h"

extern const mpm_backend_ops mpm_openmp;

/* The widest that was built and that this processor has. Every narrower one runs too. */
mpm_instruction_set mpm_openmp_widest(void);

#endif
