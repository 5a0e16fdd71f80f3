#ifndef MPM_SETUP_RUN_KEY_H
#define MPM_SETUP_RUN_KEY_H

#include "setup/setup.h"

/* Water's default before one was chosen for the scene. */
#define FORMER_WATER_STIFFNESS 1e6

static inline const char* method_name(mpm_method method) {
  return method == MPM_CLASSIC ? "Classic" : "Accurate";
}

/* Each is of all that makes the frames what they are, whatever computes them. */
typedef struct {
  uint64_t own;
  uint64_t former;    /* what a release that had only the Classic method made of these settings */
  uint64_t continued; /* of the frames that go on from the last of that release's */
} mpm_run_keys;

/* The setup is finished. */
mpm_run_keys mpm_keys_of_run(const mpm_scene* scene, const mpm_setup* setup, const mpm_run_def* run,
                             double frame_interval);

#endif
