#include "support/parallel.h"

#include "support/arithmetic.h"

#include <omp.h>

enum {
  /* With fewer, a thread spends longer at a step's barriers than it saves. */
  PARTICLES_PER_THREAD = 4096,
  RANGES_PER_THREAD = 12,
  /* OpenMP ends the process if it cannot start a thread, and many to a core only wait. */
  THREADS_PER_CORE = 8
};

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* Ranges begin long, to stream through memory, and end short, so that threads finish together. */
static int64_t range_start(int64_t range, int64_t ranges, int64_t count) {
  return count - count * (ranges - range) * (ranges - range) / (ranges * ranges);
}

void mpm_parallel_for(int threads, int64_t count, mpm_range_task task, const void* context) {
  if (threads == 1 || count <= 1) {
    task(context, 0, count, 0);
    return;
  }
  const int64_t ranges = (int64_t)threads * RANGES_PER_THREAD;
  /* A thread that OpenMP starts here inherits this one's mode, and will serve the host too. */
  fenv_t ours;
  (void)fegetenv(&ours);
  (void)fesetenv(FE_DFL_ENV);
#pragma omp parallel num_threads(threads)
  {
    fenv_t host;
    arithmetic_enter(&host);
#pragma omp for schedule(dynamic) nowait
    for (int64_t range = 0; range < ranges; range++) {
      task(context, range_start(range, ranges, count), range_start(range + 1, ranges, count),
           omp_get_thread_num());
    }
    arithmetic_leave(&host);
  }
  (void)fesetenv(&ours);
}

int mpm_useful_threads(int64_t most, int64_t particles) {
  const int64_t allowed = least(most > 0 ? most : omp_get_max_threads(), omp_get_thread_limit());
  const int64_t useful =
      least(particles / PARTICLES_PER_THREAD, (int64_t)omp_get_num_procs() * THREADS_PER_CORE);
  return useful < 1 ? 1 : (int)least(allowed, useful);
}
