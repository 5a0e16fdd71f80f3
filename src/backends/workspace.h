/* Within a leg the particles in id order are idle, and lend their room: the front to re-binning,
 * which moves the binned particles there and back by turns, and the back to the velocity grid.
 * Both must be out before the leg's last gather writes the particles. */
#ifndef MPM_BACKENDS_WORKSPACE_H
#define MPM_BACKENDS_WORKSPACE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char* data;
  size_t bytes;
  size_t grid_bytes; /* taken from the back */
} mpm_loan;

enum { LOAN_ALIGNMENT = 256 };

static inline bool loan_fits(double bytes, double binned_bytes, double grid_bytes) {
  return binned_bytes + grid_bytes + LOAN_ALIGNMENT <= bytes;
}

/* Each returns NULL if there is no room beside the other. */
static inline void* loan_for_binned(const mpm_loan* loan, size_t binned_bytes) {
  return binned_bytes + loan->grid_bytes <= loan->bytes ? loan->data : NULL;
}

static inline void* loan_for_grid(mpm_loan* loan, size_t binned_bytes, size_t grid_bytes) {
  if (!loan_fits((double)loan->bytes, (double)binned_bytes, (double)grid_bytes)) {
    loan->grid_bytes = 0;
    return NULL;
  }
  const size_t start = (loan->bytes - grid_bytes) / LOAN_ALIGNMENT * LOAN_ALIGNMENT;
  loan->grid_bytes = loan->bytes - start;
  return loan->data + start;
}

#endif
