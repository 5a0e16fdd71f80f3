#ifndef MPM_SETUP_RUN_KEY_H
#define MPM_SETUP_RUN_KEY_H

#include "setup/setup.h"

/* Of all that makes the frames what they are, whatever computes them. The setup is finished. */
uint64_t mpm_key_of_run(const mpm_scene* scene, const mpm_setup* setup, const mpm_run_def* run,
                        double frame_interval);

#endif
