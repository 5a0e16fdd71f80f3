/* The current frame's particles on the host: making, keeping and restoring them. */
#ifndef MPM_CORE_POPULATION_H
#define MPM_CORE_POPULATION_H

#include "core/sim.h"

/* Makes room for so many, keeping those there are. If they must move, the backend is dropped. */
mpm_status mpm_population_reserve(mpm_sim* sim, int64_t count, mpm_error* error);

/* Hands particles over, so that each rank has those of its own blocks, in id order. Before, a rank
 * may have any of them in any order. They must be on the host. */
mpm_status mpm_population_divide(mpm_sim* sim, mpm_error* error);

/* A rank makes a share of the new particles, without regard to where they are. */
int64_t mpm_population_seed_count(const mpm_stage* stage);
int64_t mpm_population_to_emit(const mpm_stage* stage, double from, double to);

/* The bodies' particles at time 0. This and those below need the room to be there. */
void mpm_population_seed(mpm_sim* sim);
/* How many the emitters have given off by a time. */
int64_t mpm_population_emitted(const mpm_stage* stage, double time);
/* Adds those given off after `from` and by `to`, as they are then. */
void mpm_population_emit(mpm_sim* sim, double from, double to);

/* Where ranks share the seeds, fetches each row's mpm_origin from the rank that holds it. */
mpm_status mpm_population_origins(mpm_sim* sim, mpm_buffer* origins, mpm_error* error);

/* A checkpoint has population_bytes. */
void mpm_population_save(const mpm_sim* sim, void* checkpoint);
void mpm_population_restore(mpm_sim* sim, const void* checkpoint, int64_t count);

#endif
