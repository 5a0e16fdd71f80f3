/* The current frame's particles on the host: making, keeping and restoring them. */
#ifndef MPM_TIMELINE_SEEDING_H
#define MPM_TIMELINE_SEEDING_H

#include "api/sim.h"

/* Makes room for so many, keeping those there are. If they must move, the backend is dropped. */
mpm_status mpm_population_reserve(mpm_sim* sim, int64_t count, mpm_error* error);

/* Hands particles over, so that each rank has those of its own blocks, in id order. Before, a rank
 * may have any of them in any order. They must be on the host. */
mpm_status mpm_population_divide(mpm_sim* sim, mpm_error* error);

/* A rank makes a share of the new particles, without regard to where they are. */
int64_t mpm_population_seed_count(const mpm_stage* stage);

/* The bodies' particles at time 0. The room for them must be there. */
void mpm_population_seed(mpm_sim* sim);
/* How many ids the emitters have used by a time. */
int64_t mpm_population_emitted(const mpm_stage* stage, double time);
/* Adds the seeds of an emitter that are not blocked, as they are `age` after they left it. The
 * particles must be on the host. */
mpm_status mpm_population_add_layer(mpm_sim* sim, int32_t emitter, int64_t first_id, double age,
                                    const int64_t* blocked, mpm_error* error);

/* Where ranks share the seeds, fetches each row's mpm_origin from the rank that holds it. */
mpm_status mpm_population_origins(mpm_sim* sim, mpm_buffer* origins, mpm_error* error);

/* A checkpoint has population_bytes. To restore one, the room must be there. */
void mpm_population_save(const mpm_sim* sim, void* checkpoint);
void mpm_population_restore(mpm_sim* sim, const void* checkpoint, int64_t count);

#endif
