#include "setup/run_key.h"

#include "scene/key.h"

/* What was chosen for the user, and so stands in for Duration and for the rules of a release. The
 * cell size may come from pow, whose last bit differs between systems, so it is cut short. */
static uint64_t with_choices(uint64_t key, const mpm_setup* setup) {
  key = key_with_number(key, "ChosenCellSize", (double)(float)setup->domain.cell_size);
  for (int a = 0; a < setup->domain.dimension; a++) {
    key = key_with_whole(key, "Cells", (uint64_t)setup->domain.cells[a]);
  }
  for (int32_t n = 0; n < setup->body_count; n++) {
    key = key_with_whole(key, "Particles", (uint64_t)setup->bodies[n].count);
    key = key_with_whole(key, "Lifted", (uint64_t)setup->bodies[n].lifted);
    key = key_with_whole(key, "Graded", setup->bodies[n].coarse_volume > 0);
  }
  return key;
}

uint64_t mpm_key_of_run(const mpm_scene* scene, const mpm_setup* setup, const mpm_run_def* run,
                        double frame_interval) {
  uint64_t key = with_choices(mpm_key_of_scene(scene), setup);
  key = key_with_whole(key, "Precision", run->precision);
  key = key_with_whole(key, "Method", run->method);
  key = key_with_number(key, "Damping", fabs(run->damping));
  key = key_with_whole(key, "TimeStepping", run->time_stepping);
  key = key_with_number(key, "TimeStep", run->time_step);
  return key_with_number(key, "FrameInterval", frame_interval);
}
