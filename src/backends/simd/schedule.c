/* Sharing out a scatter. Groups are begun in order of colour. Each works in its thread's tile, and
 * before it adds that to the grid waits only for those of its neighbours that come before it. So
 * every node is added to in the same order at any thread count, and no thread stands idle at the
 * end of a colour. */
#include "backends/simd/engine.h"

#include <string.h>

/* For each thread, between two polls: a few hundredths of a second. */
enum { PARTICLES_A_POLL = 1 << 19 };

typedef struct {
  const mpm_pass* pass;
  mpm_range_task task;
} schedule;

void mpm_await_neighbours(const mpm_pass* pass, int32_t group) {
  const mpm_hash_table* keys = &pass->layout->group_keys;
  const int dimension = pass->model->domain.dimension;
  const block_key key = hash_table_key(keys, group);
  for (int d = 0; d < DIRECTIONS_IN(dimension); d++) {
    const block_key beside = key + direction_key(d, dimension);
    const int32_t earlier =
        group_colour(beside) < group_colour(key) ? hash_table_find(keys, beside) : -1;
    if (earlier >= 0) {
      mpm_flag_await(&pass->turns[earlier].done);
    }
  }
  pass->turns[group].come = true;
}

static void scatter_group(const void* context, int64_t begin, int64_t end, int thread) {
  const schedule* plan = context;
  const mpm_layout* layout = plan->pass->layout;
  const int64_t first = layout_group_start(layout, begin);
  const int32_t group = layout_block(layout, ((const int32_t*)layout->order.data)[first])->group;
  plan->task(plan->pass, begin, end, thread);
  mpm_flag_raise(&plan->pass->turns[group].done);
}

static void run_by_colour(const mpm_engine* engine, int64_t first, int64_t end, mpm_range_task task,
                          const void* context) {
  int64_t starts[MAX_COLOURS + 1];
  for (int colour = 0; colour <= MAX_COLOURS; colour++) {
    const int64_t start = engine->layout.colour_start[colour];
    starts[colour] = start < first ? first : (start > end ? end : start);
  }
  mpm_parallel_in_stages(engine->config.threads, starts, MAX_COLOURS, task, context);
}

void mpm_engine_gather(mpm_engine* engine, mpm_range_task task) {
  const int64_t groups = engine->layout.group_keys.count;
  if (engine->config.threads == 1) {
    task(&engine->pass, 0, groups, 0);
  } else {
    run_by_colour(engine, 0, groups, task, &engine->pass);
  }
}

mpm_status mpm_engine_scatter(mpm_engine* engine, mpm_range_task task, mpm_error* error) {
  const int64_t groups = engine->layout.group_keys.count;
  const int threads = groups > 1 ? engine->config.threads : 1;
  const int64_t batches =
      engine->work->poll ? 1 + engine->config.particles->count / threads / PARTICLES_A_POLL : 1;
  const schedule plan = {&engine->pass, task};
  const size_t bytes = threads > 1 ? (size_t)groups * sizeof(mpm_turn) : 0;
  if (!mpm_buffer_reserve(engine->config.memory, &engine->turns, bytes)) {
    return mpm_memory_failure(engine->config.memory, error);
  }
  engine->pass.turns = threads > 1 ? memset(engine->turns.data, 0, bytes) : NULL;
  for (int64_t batch = 0; batch < batches; batch++) {
    const int64_t first = groups * batch / batches;
    const int64_t end = groups * (batch + 1) / batches;
    MPM_TRY(subframe_poll(engine->work, error));
    if (threads == 1) {
      task(&engine->pass, first, end, 0);
    } else if (end > first) {
      run_by_colour(engine, first, end, scatter_group, &plan);
    }
  }
  return MPM_OK;
}
