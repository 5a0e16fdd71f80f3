/* Within a subframe the particles in id order are idle, and their memory is reused: the front to
 * re-binning, which moves the binned particles there and back by turns, and the back to the
 * velocity grid. Both must be out before the subframe's last gather writes the particles. */
#ifndef MPM_BACKENDS_WORKSPACE_H
#define MPM_BACKENDS_WORKSPACE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char* data;
  size_t bytes;
  size_t grid_bytes; /* taken from the back */
} mpm_workspace;

enum { WORKSPACE_ALIGNMENT = 256 };

static inline bool workspace_fits(double bytes, double binned_bytes, double grid_bytes) {
  return binned_bytes + grid_bytes + WORKSPACE_ALIGNMENT <= bytes;
}

/* Each returns NULL if there is no room beside the other. */
static inline void* workspace_for_binned(const mpm_workspace* workspace, size_t binned_bytes) {
  return binned_bytes + workspace->grid_bytes <= workspace->bytes ? workspace->data : NULL;
}

static inline void* workspace_for_grid(mpm_workspace* workspace, size_t binned_bytes,
                                       size_t grid_bytes) {
  if (!workspace_fits((double)workspace->bytes, (double)binned_bytes, (double)grid_bytes)) {
    workspace->grid_bytes = 0;
    return NULL;
  }
  const size_t start = (workspace->bytes - grid_bytes) / WORKSPACE_ALIGNMENT * WORKSPACE_ALIGNMENT;
  workspace->grid_bytes = workspace->bytes - start;
  return workspace->data + start;
}

#endif
