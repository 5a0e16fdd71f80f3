#include "support/threads.h"

#include "support/arithmetic.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
  /* With fewer, a thread spends longer at a step's barriers than it saves. */
  PARTICLES_PER_THREAD = 4096,
  RANGES_PER_THREAD = 12,
  /* A huge page. Two threads that came to a fresh one together would each have it zeroed. */
  COPY_BYTES = 2 << 20,
  /* OpenMP ends the process if it cannot start a thread, and many to a core only wait. */
  THREADS_PER_CORE = 8
};

static int64_t min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* Ranges begin long, to stream through memory, and end short, so that threads finish together. */
static int64_t tapered_start(int64_t range, int64_t ranges, int64_t count) {
  return count - count * (ranges - range) * (ranges - range) / (ranges * ranges);
}

static int64_t single_start(int64_t range, int64_t ranges, int64_t count) {
  (void)ranges;
  (void)count;
  return range;
}

static void share_out(int threads, int64_t count, int64_t ranges,
                      int64_t (*range_start)(int64_t, int64_t, int64_t), mpm_range_task task,
                      const void* context) {
  /* A thread that OpenMP starts here inherits this one's mode, and will serve the host too. */
  fenv_t ours;
  (void)fegetenv(&ours);
  (void)fesetenv(FE_DFL_ENV);
#pragma omp parallel num_threads(threads)
  {
    fenv_t host;
    arithmetic_enter(&host);
#pragma omp for schedule(monotonic : dynamic) nowait
    for (int64_t range = 0; range < ranges; range++) {
      task(context, range_start(range, ranges, count), range_start(range + 1, ranges, count),
           omp_get_thread_num());
    }
    arithmetic_leave(&host);
  }
  (void)fesetenv(&ours);
}

void mpm_parallel_for(int threads, int64_t count, mpm_range_task task, const void* context) {
  if (threads == 1 || count <= 1) {
    task(context, 0, count, 0);
  } else {
    share_out(threads, count, (int64_t)threads * RANGES_PER_THREAD, tapered_start, task, context);
  }
}

void mpm_parallel_in_order(int threads, int64_t count, mpm_range_task task, const void* context) {
  share_out(threads, count, count, single_start, task, context);
}

void mpm_flag_raise(mpm_flag* flag) {
  atomic_store_explicit(flag, true, memory_order_release);
}

/* The thread that is waited for may have no core but this one. */
void mpm_flag_await(mpm_flag* flag) {
  while (!atomic_load_explicit(flag, memory_order_acquire)) {
    (void)sched_yield();
  }
}

typedef struct {
  char* to;
  const char* from; /* or NULL for zeros */
  int64_t bytes;
  int64_t ahead; /* of `to`, from the start of its page */
} copying;

static void copy_pieces(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const copying* job = context;
  const int64_t first = begin > 0 ? begin * COPY_BYTES - job->ahead : 0;
  const int64_t bytes = min(end * COPY_BYTES - job->ahead, job->bytes) - first;
  if (bytes > 0 && job->from) {
    memcpy(job->to + first, job->from + first, (size_t)bytes);
  } else if (bytes > 0) {
    memset(job->to + first, 0, (size_t)bytes);
  }
}

void mpm_parallel_copy(int threads, void* to, const void* from, size_t bytes) {
  const copying job = {to, from, (int64_t)bytes, (int64_t)((uintptr_t)to % COPY_BYTES)};
  mpm_parallel_for(threads, (job.ahead + job.bytes + COPY_BYTES - 1) / COPY_BYTES, copy_pieces,
                   &job);
}

void mpm_parallel_clear(int threads, void* to, size_t bytes) {
  mpm_parallel_copy(threads, to, NULL, bytes);
}

int mpm_useful_threads(int64_t max, int64_t particles) {
  const int64_t allowed = min(max > 0 ? max : omp_get_max_threads(), omp_get_thread_limit());
  const int64_t useful =
      min(particles / PARTICLES_PER_THREAD, (int64_t)omp_get_num_procs() * THREADS_PER_CORE);
  return useful < 1 ? 1 : (int)min(allowed, useful);
}
