#ifndef MPM_SCENE_KEY_H
#define MPM_SCENE_KEY_H

#include "scene/keying.h"
#include "scene/scene.h"

/* Of all its content, in the order in which that was added. Its pieces are joined. */
uint64_t mpm_key_of_scene(const mpm_scene* scene);

#endif
