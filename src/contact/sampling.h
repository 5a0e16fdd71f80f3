/* Finding the deformable particles that reach shared nodes. */
#ifndef MPM_CONTACT_SAMPLING_H
#define MPM_CONTACT_SAMPLING_H

#include "contact/field_grid.h"

/* Threads share a subsystem's particles in this many parts. */
enum { SAMPLING_PARTS = 32 };

typedef struct {
  mpm_list all;
  int64_t own_start; /* of this rank's */
  /* Of each subsystem's parts among those, and their end. */
  int64_t starts[MAX_SUBSYSTEMS][SAMPLING_PARTS + 1];
  mpm_list parts[SAMPLING_PARTS]; /* as they are found */
  mpm_list nearest;               /* uint64_t, for the visitor */
} mpm_samples;

void mpm_samples_free(mpm_samples* samples, mpm_memory* memory);

/* Every rank, once the shared nodes are known: lists the subsystems' particles. */
mpm_status mpm_sample_subsystems(mpm_field_grid* grid, mpm_contact_context* context,
                                 mpm_samples* samples, mpm_error* error);
/* Adds each sample's push to its particle's displacement. */
mpm_status mpm_push_particles(mpm_field_grid* grid, const mpm_contact_context* context,
                              mpm_samples* samples, mpm_error* error);

#endif
