/* The scene that the ranks' balance and speed are measured on. */
#ifndef MPM_TESTS_DAM_BREAK_H
#define MPM_TESTS_DAM_BREAK_H

#include "support/staging.h"

/* A unit square or cube of water, so many cells a side, at one end of a tank four long. */
static inline mpm_scene* dam_break(const setup* given, int cells, double stiffness) {
  const mpm_scene_def def = room(given, 4, 2, 1, 1.0 / cells);
  mpm_scene* scene = open_scene(&def);
  add_made_of(scene, body_of(box_mesh(1, 1, 1)), (stuff){"Water", 1000, stiffness, 0});
  return scene;
}

#endif
