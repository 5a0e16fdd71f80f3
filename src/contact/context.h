/* What every stage of contact between fields works with.
 *
 * As in the kernels, lengths are in cells and masses in the mean particle's, while velocities are
 * in the user's units. So a time that multiplies a velocity is over dx. Every rank has all that
 * takes part in contact, and computes the same. */
#ifndef MPM_CONTACT_CONTEXT_H
#define MPM_CONTACT_CONTEXT_H

#include "backends/backend.h"
#include "support/list.h"
#include "support/threads.h"

enum { MAX_SUBSYSTEMS = 8 };

/* Some fields that one backend steps, by a clock of their own. */
typedef struct {
  const mpm_backend_ops* ops; /* all NULL if this rank has none of their particles */
  void* backend;
  const mpm_halo* halo; /* has the keys of its grid */
  const mpm_clock* clock;
} mpm_contact_subsystem;

typedef struct {
  const mpm_model* model;
  mpm_memory* memory;
  mpm_ranks* ranks;
  int threads;
  mpm_list spare; /* for gathering */
  int subsystem_count;
  mpm_contact_subsystem subsystems[MAX_SUBSYSTEMS];
} mpm_contact_context;

/* mpm_parallel_for, on the threads that mpm_threads_for gives. */
static inline void context_share_out(const mpm_contact_context* context, int64_t count,
                                     int64_t each, mpm_range_task task, const void* job) {
  mpm_parallel_for(mpm_threads_for(context->threads, count, each), count, task, job);
}

/* Every rank: makes the list that of all the ranks' items, end to end. */
static inline mpm_status context_gather(mpm_contact_context* context, mpm_list* list, size_t each,
                                        int64_t* own_start, mpm_error* error) {
  return mpm_ranks_all_gather(context->ranks, context->memory, list, &context->spare, each,
                              own_start, error);
}

#endif
