/* Range checks whose messages name the setting, its range and its value. */
#ifndef MPM_SUPPORT_CHECK_H
#define MPM_SUPPORT_CHECK_H

#include "support/error.h"

#include <math.h>

#define MPM_MIN_MAGNITUDE (1 / MPM_MAX_MAGNITUDE)

static inline double mpm_length(const double vector[3]) {
  return hypot(hypot(vector[0], vector[1]), vector[2]);
}

mpm_status mpm_check_range(const char* name, double value, double min, double max,
                           mpm_error* error);
mpm_status mpm_check_positive(const char* name, double value, mpm_error* error);
mpm_status mpm_check_zero_or_positive(const char* name, double value, mpm_error* error);
mpm_status mpm_check_dimension(int64_t dimension, mpm_error* error);
/* The first `dimension` components. */
mpm_status mpm_check_components(const char* name, const double* values, int64_t dimension,
                                double min, double max, mpm_error* error);
mpm_status mpm_check_vector(const char* name, const double* values, int64_t dimension,
                            mpm_error* error);
/* Whether the caller's buffer can take `needed` values. */
mpm_status mpm_check_capacity(const char* name, const void* buffer, size_t capacity, int64_t needed,
                              mpm_error* error);

#endif
