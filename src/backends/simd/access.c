#include "backends/simd/access.h"

#include "backends/host_access.h"
#include "backends/simd/engine.h"

enum { BLOCKS_A_THREAD = 64 };

typedef struct {
  const mpm_engine* engine;
  const mpm_node_copy* copy;
} copying;

static void copy_blocks(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const mpm_engine* engine = ((const copying*)context)->engine;
  const mpm_model* model = engine->config.model;
  mpm_node_copy copy = *((const copying*)context)->copy;
  copy.blocks += begin;
  copy.count = (int32_t)(end - begin);
  copy.numbers = (char*)copy.numbers +
                 (size_t)begin * node_copy_numbers(copy.access) * model_scalar_bytes(model);
  const bool masses = copy.access == MPM_READ_MASSES;
  void* nodes = node_copy_is_of_sums(copy.access) ? engine->pass.momentum : engine->pass.velocity;
  node_copy_on_host(model, &copy, masses ? engine->pass.held : nodes,
                    engine->kernels->grid_block_bytes / (masses ? 2 : 1));
  const bool split = copy.access == MPM_WRITE_NODES && engine->pass.contact.count > 0;
  for (int32_t n = 0; split && n < copy.count; n++) {
    engine->kernels->contact->follow_nodes(&engine->pass, copy.blocks[n]);
  }
}

mpm_status mpm_simd_copy_nodes(void* backend, const mpm_node_copy* copy, mpm_error* error) {
  (void)error;
  const copying job = {backend, copy};
  mpm_parallel_for(mpm_threads_for(job.engine->config.threads, copy->count, BLOCKS_A_THREAD),
                   copy->count, copy_blocks, &job);
  return MPM_OK;
}

/* `place` is a particle's in its tile, with its numbers `stride` apart. */
static bool is_nearest_wanted(const mpm_model* model, const uint64_t* corners, const void* place,
                              int stride) {
  const int shift = BLOCK_SHIFT_IN(model->domain.dimension);
  int corner = 0;
  int within = 0;
  for (int a = 0; a < model->domain.dimension; a++) {
    const int node = (int)(row_get(model, place, a * stride) + (1 << shift));
    corner |= (node >> shift & 1) << a;
    within |= (node & ((1 << shift) - 1)) << a * shift;
  }
  return corners[corner] >> within & 1;
}

static void visit_bin(const mpm_engine* engine, const mpm_particle_visitor* visitor,
                      const mpm_bin* bin) {
  const mpm_model* model = engine->config.model;
  const int lanes = engine->kernels->lanes;
  const block_key tile = hash_table_key(&engine->layout.block_keys, bin->block);
  uint64_t corners[MAX_COLOURS] = {0};
  for (int corner = 0; visitor->nearest && corner < 1 << model->domain.dimension; corner++) {
    corners[corner] = visitor->nearest[layout_block(&engine->layout, bin->block)->grid[corner]];
  }
  const size_t scalar = model_scalar_bytes(model);
  const size_t packet = (size_t)engine->pass.packet_numbers * engine->kernels->register_bytes;
  /* A packet begins with its rows' numbers. */
  char* first = (char*)engine->layout.packets + (size_t)bin->first_packet * packet +
                engine->kernels->register_bytes;
  for (int32_t left = bin->count; left > 0; left -= lanes, first += packet) {
    if (left > lanes) {
      prefetch_bytes(first + packet,
                     (size_t)model->domain.dimension * engine->kernels->register_bytes);
    }
    uint32_t wanted = 0;
    for (int lane = 0; lane < lanes && lane < left; lane++) {
      wanted |= (uint32_t)(!visitor->nearest ||
                           is_nearest_wanted(model, corners, first + (size_t)lane * scalar, lanes))
                << lane;
    }
    if (wanted) {
      prefetch_bytes(
          first, (size_t)(model->domain.dimension + 1 + model->materials[bin->body].state_numbers) *
                     engine->kernels->register_bytes);
    }
    for (; wanted; wanted &= wanted - 1) {
      visit_binned(model, visitor, tile, bin->body, first + (size_t)lowest_bit(wanted) * scalar,
                   lanes);
    }
  }
}

mpm_status mpm_simd_visit(void* backend, const mpm_particle_visitor* visitor, mpm_error* error) {
  (void)error;
  const mpm_engine* engine = backend;
  const mpm_layout* layout = &engine->layout;
  const int64_t parts = visitor->parts > 0 ? visitor->parts : 1;
  const int64_t end = (int64_t)layout->bin_count * (visitor->part + 1) / parts;
  for (int64_t n = (int64_t)layout->bin_count * visitor->part / parts; n < end; n++) {
    const mpm_bin* bin = layout_bin(layout, n);
    if (tile_is_wanted(visitor, layout_block(layout, bin->block)->grid,
                       engine->config.model->domain.dimension)) {
      visit_bin(engine, visitor, bin);
    }
  }
  return MPM_OK;
}
