#include "support/memory.h"

#include "support/cgroup.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, PAGE = 4096 };

/* Blocks are visited in no order, and with small pages most visits would miss the TLB. */
static void ask_for_huge_pages(const mpm_memory* memory, const mpm_buffer* buffer) {
#ifdef MADV_HUGEPAGE
  if (buffer->bytes >= (size_t)(memory->copies ? MPM_LONG_COPY : 2 * MPM_HUGE_PAGE)) {
    const size_t skip = PAGE - (uintptr_t)buffer->data % PAGE;
    (void)madvise((char*)buffer->data + skip, (buffer->bytes - skip) / PAGE * PAGE, MADV_HUGEPAGE);
  }
#else
  (void)memory, (void)buffer;
#endif
}

static bool take(mpm_memory* memory, mpm_buffer* empty, size_t bytes) {
  const size_t rounded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  const size_t total = memory->used + rounded;
  empty->data = total <= memory->limit ? aligned_alloc(ALIGNMENT, rounded) : NULL;
  if (!empty->data) {
    memory->wanted = total;
    return false;
  }
  empty->bytes = rounded;
  ask_for_huge_pages(memory, empty);
  mpm_memory_count(memory, rounded);
  return true;
}

bool mpm_buffer_allocate(mpm_memory* memory, mpm_buffer* buffer, size_t bytes) {
  if (bytes <= buffer->bytes) {
    return true;
  }
  mpm_buffer_free(memory, buffer);
  return take(memory, buffer, bytes);
}

bool mpm_buffer_reserve(mpm_memory* memory, mpm_buffer* buffer, size_t bytes) {
  return bytes <= buffer->bytes || mpm_buffer_allocate(memory, buffer, bytes + bytes / 16);
}

bool mpm_buffer_grow(mpm_memory* memory, mpm_buffer* buffer, size_t bytes) {
  if (bytes <= buffer->bytes) {
    return true;
  }
  mpm_buffer larger = {0};
  if (!take(memory, &larger, bytes + bytes / 4)) {
    return false;
  }
  if (buffer->data) {
    memcpy(larger.data, buffer->data, buffer->bytes);
  }
  mpm_buffer_free(memory, buffer);
  *buffer = larger;
  return true;
}

bool mpm_buffer_extend(mpm_memory* memory, mpm_buffer* buffer, size_t bytes) {
  if (bytes <= buffer->bytes) {
    return true;
  }
  const size_t more = bytes + bytes / 16 - buffer->bytes;
  void* data =
      memory->used + more <= memory->limit ? realloc(buffer->data, buffer->bytes + more) : NULL;
  if (!data) {
    memory->wanted = memory->used + more;
    return false;
  }
  *buffer = (mpm_buffer){data, buffer->bytes + more};
  ask_for_huge_pages(memory, buffer);
  mpm_memory_count(memory, more);
  return true;
}

void mpm_buffer_free(mpm_memory* memory, mpm_buffer* buffer) {
  free(buffer->data);
  memory->used -= buffer->bytes;
  *buffer = (mpm_buffer){0};
}

mpm_status mpm_memory_failure(const mpm_memory* memory, mpm_error* error) {
  const double wanted = (double)memory->wanted / MPM_MIB;
  if (memory->wanted > memory->limit) {
    return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                    "The run has grown to need at least %.1f MiB of memory, and MemoryLimit allows "
                    "%.5g MiB. Raise MemoryLimit, or use fewer particles or a coarser grid.",
                    wanted, (double)memory->limit / MPM_MIB);
  }
  return MPM_FAIL(error, MPM_OUT_OF_MEMORY,
                  "The system refused an allocation: the run needs at least %.1f MiB of memory. "
                  "Lower CacheLimit, or use fewer particles or a coarser grid.",
                  wanted);
}

double mpm_machine_bytes(void) {
  const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  return fmin(physical, mpm_cgroup_memory_limit(""));
}
