/* Chooses among the builds of kernels.c. This file itself is built for the baseline. */
#include "backends/simd/engine.h"
#include "backends/simd/simd.h"

MPM_DECLARE_VARIANTS(mpm_openmp_kernels, mpm_openmp_baseline);
MPM_DECLARE_VARIANTS(mpm_openmp_kernels, mpm_openmp_avx2);
MPM_DECLARE_VARIANTS(mpm_openmp_kernels, mpm_openmp_avx512);

const mpm_openmp_kernels* mpm_openmp_kernels_for(const mpm_backend_setup* setup) {
  static const mpm_openmp_kernels* const builds[][2][2] = {
      [MPM_INSTRUCTIONS_BASELINE] = MPM_VARIANT_TABLE(mpm_openmp_baseline),
#ifdef MPM_HAS_AVX
      [MPM_INSTRUCTIONS_AVX2] = MPM_VARIANT_TABLE(mpm_openmp_avx2),
      [MPM_INSTRUCTIONS_AVX512] = MPM_VARIANT_TABLE(mpm_openmp_avx512),
#endif
  };
  return builds[setup->instruction_set][setup->model->domain.dimension - 2]
               [setup->model->precision];
}

mpm_instruction_set mpm_openmp_widest(void) {
#ifdef MPM_HAS_AVX
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return avx512 ? MPM_INSTRUCTIONS_AVX512 : MPM_INSTRUCTIONS_AVX2;
  }
#endif
  return MPM_INSTRUCTIONS_BASELINE;
}
