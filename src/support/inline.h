/* Spellings that let one header serve C, C++, CUDA and OpenCL C. */
#ifndef MPM_SUPPORT_INLINE_H
#define MPM_SUPPORT_INLINE_H

#ifdef __CUDACC__
#define MPM_INLINE static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__) && !defined(MPM_SIMD)
/* With every access checked, one huge function takes minutes to compile. */
#define MPM_INLINE static inline __attribute__((unused))
#else
#define MPM_INLINE static inline __attribute__((always_inline, unused))
#endif

/* The emulator takes the device's paths too, so that they are tested. */
#if defined(__CUDA_ARCH__) || defined(__OPENCL_C_VERSION__) || defined(MPM_EMULATED_KERNELS)
#define MPM_DEVICE_CODE
#endif

/* For what a pointer that the host has stored points to, on a device. */
#ifdef __OPENCL_C_VERSION__
#define MPM_GLOBAL __global
#else
#define MPM_GLOBAL
#endif

/* For a long function with several callers, of which the host keeps one copy. On a device a call
 * would take its arguments out of registers. */
#if defined(__CUDACC__) || (defined(__OPENCL_C_VERSION__) && !defined(MPM_OPENCL_ON_PROCESSOR))
#define MPM_OUT_OF_LINE MPM_INLINE
#else
#define MPM_OUT_OF_LINE static __attribute__((noinline, unused))
#endif

/* For one that is worth its copies everywhere else. With them, OpenCL for a processor takes several
 * times as long to compile. */
#ifdef MPM_OPENCL_ON_PROCESSOR
#define MPM_MOSTLY_INLINE MPM_OUT_OF_LINE
#else
#define MPM_MOSTLY_INLINE MPM_INLINE
#endif

/* For a kernel of which each caller gets a copy for its own constants. A build that is not for
 * speed keeps one, and compiles several times as soon. */
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define MPM_SPECIALISED MPM_OUT_OF_LINE
#else
#define MPM_SPECIALISED MPM_INLINE
#endif

/* Unrolls a loop of constant length whole, so that the arrays it indexes can live in registers. */
#if defined(__CUDA_ARCH__) || defined(__OPENCL_C_VERSION__)
#define MPM_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define MPM_UNROLL
#else
#define MPM_UNROLL _Pragma("GCC unroll 32")
#endif

/* For a long body, which on a device would take more registers than there are. */
#if defined(__CUDA_ARCH__) || defined(__OPENCL_C_VERSION__)
#define MPM_ROLLED _Pragma("unroll 1")
#else
#define MPM_ROLLED
#endif

/* Whether the compiler knows a value, for choosing between two ways to the same result. */
#ifdef __CUDACC__
#define MPM_IS_CONSTANT(value) true
#else
#define MPM_IS_CONSTANT(value) __builtin_constant_p(value)
#endif

/* The number of the lowest bit that is set. There must be one. */
MPM_INLINE int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs((int)bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

#endif
