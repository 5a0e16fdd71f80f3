/* What OpenCL C lacks of C, ahead of the kernels' headers. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define memcpy __builtin_memcpy

/* OpenCL overloads each function, and so does not convert its arguments as C does. */
#define AS_IN_C(name)                                                                              \
  static inline double c_##name(double x) {                                                        \
    return name(x);                                                                                \
  }                                                                                                \
  static inline float name##f(float x) {                                                           \
    return name(x);                                                                                \
  }
#define AS_IN_C_WITH_TWO(name)                                                                     \
  static inline double c_##name(double x, double y) {                                              \
    return name(x, y);                                                                             \
  }                                                                                                \
  static inline float name##f(float x, float y) {                                                  \
    return name(x, y);                                                                             \
  }

AS_IN_C(exp)
AS_IN_C(expm1)
AS_IN_C(fabs)
AS_IN_C(floor)
AS_IN_C(log)
AS_IN_C(log1p)
AS_IN_C(sqrt)
AS_IN_C_WITH_TWO(fmax)
AS_IN_C_WITH_TWO(fmin)
AS_IN_C_WITH_TWO(pow)

#undef fmax
#undef fmin
#undef pow
#undef sqrt
#define fmax c_fmax
#define fmin c_fmin
#define pow c_pow
#define sqrt c_sqrt

/* Ordinary words that OpenCL reserves. Its qualifiers are still there, spelt with __. */
#define constant constant_
#define generic generic_
#define global global_
#define half half_
#define kernel kernel_
#define local local_
#define private private_
