/* The OpenMP backend's side of the halo. */
#include "backends/simd/engine.h"

void mpm_engine_share_layout(mpm_engine* engine) {
  const mpm_block_table* grid = &engine->layout.grid_keys;
  if (engine->setup.halo) {
    halo_set_blocks(engine->setup.halo, grid->keys.data, grid->count);
  }
}

mpm_status mpm_engine_share_scatter(mpm_engine* engine, bool for_step, mpm_error* error) {
  mpm_halo* halo = engine->setup.halo;
  if (!halo) {
    return MPM_OK;
  }
  mpm_pass* pass = &engine->pass;
  const size_t bytes = engine->kernels->grid_block_bytes;
  const size_t numbers = bytes / (halo->precision == MPM_SINGLE ? sizeof(float) : sizeof(double));
  mpm_halo_layer layers[3] = {{pass->momentum, bytes, numbers, NULL}};
  int count = 1;
  if (for_step && pass->volumes) {
    layers[count++] = (mpm_halo_layer){pass->volumes, bytes, numbers, NULL};
  }
  if (for_step && pass->contact.count > 0) {
    const mpm_contact_kernels* contact = engine->kernels->contact;
    layers[count++] =
        (mpm_halo_layer){pass->contact.blocks + contact->ghosts_offset, contact->block_bytes,
                         HALO_GHOST_NUMBERS, pass->contact.slots};
  }
  MPM_TRY(mpm_halo_find(halo, error));
  pass->uncounted = halo_uncounted(halo);
  return mpm_halo_add(halo, layers, count, error);
}
