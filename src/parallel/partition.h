/* Dividing the grid's blocks among ranks, by recursive coordinate bisection (Berger and Bokhari
 * 1987). The ranks are halved, and the blocks cut across their longest side so that each half has
 * its share of the particles; and so on within each half.
 *
 * The result depends on where the particles are and on nothing else, not even on who holds them
 * now. So a frame does not depend on how it was reached. */
#ifndef MPM_PARALLEL_PARTITION_H
#define MPM_PARALLEL_PARTITION_H

#include "model/particles.h"
#include "parallel/ranks.h"

/* Sets the rank that should have each of this one's particles. */
mpm_status mpm_partition(mpm_ranks* ranks, const mpm_particles* particles, int dimension,
                         mpm_memory* memory, int32_t* owners, mpm_error* error);

#endif
