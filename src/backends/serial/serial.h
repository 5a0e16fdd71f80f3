/* The serial backend: the textbook loops, and the reference for the others. */
#ifndef MPM_BACKENDS_SERIAL_SERIAL_H
#define MPM_BACKENDS_SERIAL_SERIAL_H

#include "backends/backend.h"

MPM_DECLARE_VARIANTS(mpm_backend_ops, mpm_serial);

static inline const mpm_backend_ops* serial_ops_for(const mpm_model* model) {
  static const mpm_backend_ops* const variants[2][2] = MPM_VARIANT_TABLE(mpm_serial);
  return variants[model->domain.dimension - 2][model->precision];
}

#endif
