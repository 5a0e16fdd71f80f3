/* Counts the time spent in parallel regions. The linker sends GCC's call that opens one here. */
#include "support/scenes.h"

static double seconds;

double bench_parallel_seconds(void) {
  return seconds;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void __real_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);

void __wrap_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  const double started = seconds_now();
  __real_GOMP_parallel(body, data, threads, flags);
  seconds += seconds_now() - started;
}
/* NOLINTEND(bugprone-reserved-identifier) */
