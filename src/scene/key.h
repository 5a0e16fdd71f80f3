/* The 64-bit keys by which a scene and a run are known. Checkpoints on disk are filed under them,
 * so they must be the same on every machine and in every release.
 *
 * No struct is hashed whole. Each setting goes in under its name, and not at all if it is zero, so
 * a later one that is zero when unused changes no key. */
#ifndef MPM_SCENE_KEY_H
#define MPM_SCENE_KEY_H

#include "setup/plan.h"

/* Of 8-byte numbers that stand in an array from index `first`. The parts of an array add up. */
uint64_t mpm_key_sum(const void* numbers, int64_t first, int64_t count);

/* Returns `key` with one more array in it, which is given by its sum. */
uint64_t mpm_key_array(uint64_t key, uint64_t sum);

/* Of all its content, in the order in which that was added. Its pieces are joined. */
uint64_t mpm_key_of_scene(const mpm_scene* scene);

/* Of all that makes the frames what they are, whatever computes them. The stage is finished. */
uint64_t mpm_key_of_run(const mpm_scene* scene, const mpm_stage* stage, const mpm_run_def* run,
                        double frame_interval);

#endif
