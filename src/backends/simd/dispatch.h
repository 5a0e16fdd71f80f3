/* Choosing among the builds of kernels.c. */
#ifndef MPM_BACKENDS_SIMD_DISPATCH_H
#define MPM_BACKENDS_SIMD_DISPATCH_H

#include "backends/simd/pass.h"

/* The widest that was built and that this processor has. Every narrower one runs too. */
mpm_instruction_set mpm_simd_widest(void);
const mpm_simd_kernels* mpm_simd_kernels_for(const mpm_backend_config* config);

#endif
