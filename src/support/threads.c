#include "support/threads.h"

#include "support/arithmetic.h"
#include "support/memory.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
  /* With under half as many, a thread spends longer at a step's barriers than it saves. */
  PARTICLES_PER_THREAD = 4096,
  RANGES_PER_THREAD = 32,
  /* More threads than this have shares in common. */
  MAX_SHARES = 64,
  SHORT_COPY_PIECE = 64 << 10,
  /* OpenMP ends the process if it cannot start a thread, and many to a core only wait. */
  THREADS_PER_CORE = 8
};

static int64_t min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* What is left of a thread's own ranges in each stage: the first in the low half, and the end in
 * the high. */
typedef struct {
  _Alignas(MPM_CACHE_LINE) _Atomic uint64_t left[MPM_MAX_STAGES];
} share;

/* Returns -1 if there is none. */
static int64_t take_range(_Atomic uint64_t* left, bool first) {
  uint64_t was = atomic_load_explicit(left, memory_order_relaxed);
  while ((uint32_t)was < was >> 32) {
    if (atomic_compare_exchange_weak(left, &was, first ? was + 1 : was - ((uint64_t)1 << 32))) {
      return first ? (int64_t)(uint32_t)was : (int64_t)(was >> 32) - 1;
    }
  }
  return -1;
}

/* Range r is `grain` items from r times that, but none past `count`. Each thread begins a stage
 * with its own share, whose data is in its cache from the last time. Between cores that have no
 * cache in common, moving that takes longer than the work. Two neighbours work towards each other,
 * and the quicker goes on into the other's share, so each has one piece, and much the same each
 * time. */
static void share_out(int threads, const int64_t* stage_starts, int stages, int64_t grain,
                      int64_t count, mpm_range_task task, const void* context) {
  share shares[MAX_SHARES];
  const int sharers = (int)min(threads, MAX_SHARES);
  for (int stage = 0; stage < stages; stage++) {
    const uint64_t first = (uint64_t)stage_starts[stage];
    const uint64_t ranges = (uint64_t)stage_starts[stage + 1] - first;
    for (int n = 0; n < sharers; n++) {
      atomic_init(&shares[n].left[stage],
                  (first + ranges * n / sharers) | (first + ranges * (n + 1) / sharers) << 32);
    }
  }
  /* A thread that OpenMP starts here inherits this one's mode, and will serve the host too. */
  fenv_t ours;
  (void)fegetenv(&ours);
  (void)fesetenv(FE_DFL_ENV);
#pragma omp parallel num_threads(threads)
  {
    fenv_t host;
    arithmetic_enter(&host);
    const int thread = omp_get_thread_num();
    for (int stage = 0; stage < stages; stage++) {
      for (int n = 0; n < sharers && stage_starts[stage] < stage_starts[stage + 1]; n++) {
        const int owner = (thread % 2 ? thread + sharers - n : thread + n) % sharers;
        const bool first = (owner % 2 == 0) == (n == 0);
        _Atomic uint64_t* left = &shares[owner].left[stage];
        for (int64_t range = take_range(left, first); range >= 0; range = take_range(left, first)) {
          task(context, range * grain, min((range + 1) * grain, count), thread);
        }
      }
    }
    arithmetic_leave(&host);
  }
  (void)fesetenv(&ours);
}

void mpm_parallel_for(int threads, int64_t count, mpm_range_task task, const void* context) {
  if (threads == 1 || count <= 1) {
    task(context, 0, count, 0);
  } else {
    const int64_t grain = 1 + (count - 1) / ((int64_t)threads * RANGES_PER_THREAD);
    const int64_t starts[] = {0, 1 + (count - 1) / grain};
    share_out(threads, starts, 1, grain, count, task, context);
  }
}

void mpm_parallel_in_stages(int threads, const int64_t* starts, int stages, mpm_range_task task,
                            const void* context) {
  share_out(threads, starts, stages, 1, starts[stages], task, context);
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
  int64_t bytes, piece;
  int64_t ahead; /* of `to`, from the start of its piece */
} copying;

static void copy_pieces(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const copying* job = context;
  const int64_t first = begin > 0 ? begin * job->piece - job->ahead : 0;
  const int64_t bytes = min(end * job->piece - job->ahead, job->bytes) - first;
  if (bytes > 0 && job->from) {
    memcpy(job->to + first, job->from + first, (size_t)bytes);
  } else if (bytes > 0) {
    memset(job->to + first, 0, (size_t)bytes);
  }
}

void mpm_parallel_copy(int threads, void* to, const void* from, size_t bytes) {
  /* Two threads that came to a fresh huge page together would each have it zeroed. */
  const int64_t piece = bytes < MPM_LONG_COPY ? SHORT_COPY_PIECE : MPM_HUGE_PAGE;
  const copying job = {to, from, (int64_t)bytes, piece, (int64_t)((uintptr_t)to % (size_t)piece)};
  mpm_parallel_for(threads, (job.ahead + job.bytes + piece - 1) / piece, copy_pieces, &job);
}

void mpm_parallel_clear(int threads, void* to, size_t bytes) {
  mpm_parallel_copy(threads, to, NULL, bytes);
}

int mpm_useful_threads(int64_t max, int64_t particles) {
  const int64_t allowed = min(max > 0 ? max : omp_get_max_threads(), omp_get_thread_limit());
  return mpm_threads_for((int)min(allowed, (int64_t)omp_get_num_procs() * THREADS_PER_CORE),
                         particles, PARTICLES_PER_THREAD);
}
