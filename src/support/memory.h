/* Buffers that are counted against a limit, so that a run fails before the machine does. */
#ifndef MPM_SUPPORT_MEMORY_H
#define MPM_SUPPORT_MEMORY_H

#include "parampm.h"

#include <stdbool.h>

typedef struct {
  size_t limit, used, peak;
  size_t wanted; /* what `used` would have been, had the last failed request succeeded */
  bool copies;   /* whether its buffers are only ever copied to and from, whole */
} mpm_memory;

/* The first touch of a huge page keeps one thread for long. A copy that is shorter than this has
 * too few of them to share evenly. */
enum { MPM_HUGE_PAGE = 2 << 20, MPM_LONG_COPY = 8 * MPM_HUGE_PAGE };

/* Aligned for any SIMD register. All zero is empty. */
typedef struct {
  void* data;
  size_t bytes;
} mpm_buffer;

static inline void mpm_memory_count(mpm_memory* memory, size_t bytes) {
  memory->used += bytes;
  memory->peak = memory->used > memory->peak ? memory->used : memory->peak;
}

/* Makes a buffer of exactly this size, unless it is large enough. The contents are then undefined,
 * and on failure it is empty. */
bool mpm_buffer_allocate(mpm_memory* memory, mpm_buffer* buffer, size_t bytes);
/* The same with some room to spare, for a size that creeps up. */
bool mpm_buffer_reserve(mpm_memory* memory, mpm_buffer* buffer, size_t bytes);
/* Keeps the contents, on failure too. */
bool mpm_buffer_grow(mpm_memory* memory, mpm_buffer* buffer, size_t bytes);
/* The same, for a large buffer that needs no more than malloc's alignment and is only ever made by
 * this. The system moves its pages, so the old and the new are not held together. */
bool mpm_buffer_extend(mpm_memory* memory, mpm_buffer* buffer, size_t bytes);
void mpm_buffer_free(mpm_memory* memory, mpm_buffer* buffer);

/* Explains the last failed request, and returns MPM_OUT_OF_MEMORY. */
mpm_status mpm_memory_failure(const mpm_memory* memory, mpm_error* error);

/* Physical memory, or a container's or a scheduler's limit if that is less. */
double mpm_machine_bytes(void);

enum { MPM_CACHE_LINE = 64 };

/* Inlined always, or GCC would drop the call as having no effect. */
static inline __attribute__((always_inline)) void prefetch_bytes(const void* first, size_t bytes) {
  for (size_t at = 0; at < bytes; at += MPM_CACHE_LINE) {
    __builtin_prefetch((const char*)first + at);
  }
}

#endif
