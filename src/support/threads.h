/* The library's one use of OpenMP. It changes none of the host's OpenMP settings. */
#ifndef MPM_SUPPORT_THREADS_H
#define MPM_SUPPORT_THREADS_H

#include <stddef.h>
#include <stdint.h>

/* Does items begin to end - 1. `thread` is below the count given, and indexes scratch space. */
typedef void (*mpm_range_task)(const void* context, int64_t begin, int64_t end, int thread);

/* Shares out items 0 to count - 1 in ranges that depend on the thread count, so no result may
 * depend on where they are cut. The calling thread must be within arithmetic_enter. */
void mpm_parallel_for(int threads, int64_t count, mpm_range_task task, const void* context);

enum { MPM_MAX_STAGES = 8 };

/* The same, an item at a time. Stage s is from item starts[s] to the next stage's, and all its
 * items are begun before any of that. So a task may wait for one of an earlier stage. Items are
 * under 2^32. */
void mpm_parallel_in_stages(int threads, const int64_t* starts, int stages, mpm_range_task task,
                            const void* context);

/* What a thread wrote before it raised a flag is seen by one that has awaited it. Zero is down. */
typedef _Atomic int32_t mpm_flag;
void mpm_flag_raise(mpm_flag* flag);
void mpm_flag_await(mpm_flag* flag);

/* memcpy, and memset to zero. */
void mpm_parallel_copy(int threads, void* to, const void* from, size_t bytes);
void mpm_parallel_clear(int threads, void* to, size_t bytes);

/* Of so many threads, those that are worth starting: one, and one more for `each` of the items. */
static inline int mpm_threads_for(int threads, int64_t items, int64_t each) {
  return items / each < threads ? 1 + (int)(items / each) : threads;
}

/* How many threads are worth using on this many particles. `max` is the user's; 0 is any. */
int mpm_useful_threads(int64_t max, int64_t particles);

#endif
