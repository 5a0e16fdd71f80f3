#ifndef MPM_SUPPORT_ERROR_H
#define MPM_SUPPORT_ERROR_H

#include "parampm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Does nothing if `error` is NULL. */
void mpm_error_write(mpm_error* error, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

#ifdef __cplusplus
}
#endif

/* Writes the message and yields the status. */
#define MPM_FAIL(error, status, ...) (mpm_error_write(error, __VA_ARGS__), (status))

#define MPM_TRY(call)                                                                              \
  do {                                                                                             \
    const mpm_status tried = (call);                                                               \
    if (tried != MPM_OK) {                                                                         \
      return tried;                                                                                \
    }                                                                                              \
  } while (0)

#define MPM_MIB 1048576.0

#endif
