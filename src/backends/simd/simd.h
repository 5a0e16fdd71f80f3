/* The OpenMP backend: blocked, fused and vectorised, with no atomics. */
#ifndef MPM_BACKENDS_SIMD_SIMD_H
#define MPM_BACKENDS_SIMD_SIMD_H

#include "backends/simd/dispatch.h"

extern const mpm_backend_ops mpm_simd;

#endif
