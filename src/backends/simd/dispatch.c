/* This file itself is built for the baseline. */
#include "backends/simd/dispatch.h"

MPM_DECLARE_VARIANTS(mpm_simd_kernels, mpm_simd_baseline);
MPM_DECLARE_VARIANTS(mpm_simd_kernels, mpm_simd_avx2);
MPM_DECLARE_VARIANTS(mpm_simd_kernels, mpm_simd_avx512);

const mpm_simd_kernels* mpm_simd_kernels_for(const mpm_backend_config* config) {
  static const mpm_simd_kernels* const builds[][2][2] = {
      [MPM_INSTRUCTIONS_BASELINE] = MPM_VARIANT_TABLE(mpm_simd_baseline),
#ifdef MPM_HAS_AVX
      [MPM_INSTRUCTIONS_AVX2] = MPM_VARIANT_TABLE(mpm_simd_avx2),
      [MPM_INSTRUCTIONS_AVX512] = MPM_VARIANT_TABLE(mpm_simd_avx512),
#endif
  };
  return builds[config->instruction_set][config->model->domain.dimension - 2]
               [config->model->precision];
}

mpm_instruction_set mpm_simd_widest(void) {
#ifdef MPM_HAS_AVX
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return avx512 ? MPM_INSTRUCTIONS_AVX512 : MPM_INSTRUCTIONS_AVX2;
  }
#endif
  return MPM_INSTRUCTIONS_BASELINE;
}
