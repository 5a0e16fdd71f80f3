#include "support/check.h"

#include <stdio.h>

mpm_status mpm_check_range(const char* name, double value, double min, double max,
                           mpm_error* error) {
  if (value >= min && value <= max) {
    return MPM_OK;
  }
  return MPM_FAIL(error, MPM_INVALID, "%s must be from %.10g to %.10g, but is %.10g.", name, min,
                  max, value);
}

mpm_status mpm_check_positive(const char* name, double value, mpm_error* error) {
  return mpm_check_range(name, value, MPM_MIN_MAGNITUDE, MPM_MAX_MAGNITUDE, error);
}

mpm_status mpm_check_zero_or_positive(const char* name, double value, mpm_error* error) {
  if (value == 0 || mpm_check_positive(name, value, NULL) == MPM_OK) {
    return MPM_OK;
  }
  return MPM_FAIL(error, MPM_INVALID, "%s must be 0, or from %g to %g, but is %.10g.", name,
                  MPM_MIN_MAGNITUDE, MPM_MAX_MAGNITUDE, value);
}

mpm_status mpm_check_dimension(int64_t dimension, mpm_error* error) {
  return mpm_check_range("Dimension", (double)dimension, 2, 3, error);
}

mpm_status mpm_check_components(const char* name, const double* values, int64_t dimension,
                                double min, double max, mpm_error* error) {
  for (int a = 0; a < dimension; a++) {
    if (!(values[a] >= min && values[a] <= max)) {
      char component[96];
      (void)snprintf(component, sizeof component, "%s along %c", name, "xyz"[a]);
      return mpm_check_range(component, values[a], min, max, error);
    }
  }
  return MPM_OK;
}

mpm_status mpm_check_vector(const char* name, const double* values, int64_t dimension,
                            mpm_error* error) {
  return mpm_check_components(name, values, dimension, -MPM_MAX_MAGNITUDE, MPM_MAX_MAGNITUDE,
                              error);
}

mpm_status mpm_check_capacity(const char* name, const void* buffer, size_t capacity, int64_t needed,
                              mpm_error* error) {
  if ((buffer ? capacity : 0) < (size_t)needed) {
    return MPM_FAIL(error, MPM_INVALID,
                    "%s has %lld values, and the buffer holds %zu. Pass a larger one.", name,
                    (long long)needed, buffer ? capacity : 0);
  }
  return MPM_OK;
}
