#ifndef MPM_SOLVER_STEP_H
#define MPM_SOLVER_STEP_H

#include "solver/solver.h"

/* Every rank: takes the subframe that the clock has begun, and adds its steps to `steps`. A clock
 * that fails is no error here. Then, or after an error, the particles are undefined. */
mpm_status mpm_solver_advance(mpm_solver* solver, mpm_subframe* work, int64_t* steps,
                              mpm_error* error);

#endif
