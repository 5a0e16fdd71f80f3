#ifndef MPM_SCENE_KEY_H
#define MPM_SCENE_KEY_H

#include "scene/keying.h"
#include "scene/scene.h"

/* Of all its content, in the order in which that was added. Its pieces are joined. */
uint64_t mpm_key_of_scene(const mpm_scene* scene);
/* As though Water that has no Stiffness had been given this. */
uint64_t mpm_key_of_scene_with(const mpm_scene* scene, double water_stiffness);

#endif
