/* The floating-point mode that we compute in. The host's rounding, traps and flushing would change
 * the bits, and differ from thread to thread, so each thread sets ours and puts the host's back. */
#ifndef MPM_SUPPORT_ARITHMETIC_H
#define MPM_SUPPORT_ARITHMETIC_H

#include <fenv.h>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

static inline void arithmetic_enter(fenv_t* host) {
  (void)fegetenv(host);
  (void)fesetenv(FE_DFL_ENV);
#ifdef __SSE2__
  /* Subnormal numbers carry nothing of use here, and some processors take 100 cycles over each. */
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

static inline void arithmetic_leave(const fenv_t* host) {
  (void)fesetenv(host);
}

/* The body of a public function: returns the call's result. The call may refer to `host`. */
#define MPM_IN_OUR_ARITHMETIC(type, call)                                                          \
  fenv_t host;                                                                                     \
  arithmetic_enter(&host);                                                                         \
  const volatile type result = (call);                                                             \
  arithmetic_leave(&host);                                                                         \
  return result

#endif
