#include "setup/run_key.h"

#include "scene/key.h"
#include "scene/materials.h"

/* What was chosen for the user, and so stands in for Duration and for the rules of a release. The
 * cell size may come from pow, whose last bit differs between systems, so it is cut short. */
static uint64_t with_choices(uint64_t key, const mpm_setup* setup, bool whole_cells) {
  key = key_with_number(key, "ChosenCellSize", (double)(float)setup->domain.cell_size);
  for (int a = 0; a < setup->domain.dimension; a++) {
    key = key_with_whole(key, "Cells", (uint64_t)setup->domain.cells[a]);
  }
  for (int32_t n = 0; n < setup->body_count; n++) {
    const mpm_setup_body* body = setup_body_between(setup, n, whole_cells);
    key = key_with_whole(key, "Particles", (uint64_t)body->count);
    key = key_with_whole(key, "Lifted", (uint64_t)body->lifted);
    key = key_with_whole(key, "Graded", body->coarse_volume > 0);
    key = body->cut_cells.data && !whole_cells ? key_with_name(key, "CutCells") : key;
  }
  return key;
}

static uint64_t with_settings(uint64_t key, const mpm_run_def* run, double frame_interval) {
  key = key_with_whole(key, "Precision", run->precision);
  key = key_with_number(key, "Damping", fabs(run->damping));
  key = run->mass_scaling > 1 ? key_with_number(key, "MassScaling", run->mass_scaling) : key;
  key = run->strength_factor != 1 ? key_with_number(key, "StrengthFactor", run->strength_factor)
                                  : key;
  key = key_with_whole(key, "TimeStepping", run->time_stepping);
  key = key_with_number(key, "TimeStep", run->time_step);
  return key_with_number(key, "FrameInterval", frame_interval);
}

/* The default has the key of the frames that were stored before particles could split. */
static uint64_t with_method(uint64_t key, const mpm_setup* setup, const mpm_run_def* run) {
  bool solid = false;
  for (int32_t n = 0; n < setup->body_count; n++) {
    const int64_t kind = setup->bodies[n].settings.material.kind;
    solid |= !material_flows(kind) && kind != MPM_RIGID;
  }
  const bool fixed = solid && run->method == MPM_ACCURATE && !run->adaptive_particles;
  return key_with_name(fixed ? key_with_name(key, "FixedParticles") : key,
                       method_name(run->method));
}

mpm_run_keys mpm_keys_of_run(const mpm_scene* scene, const mpm_setup* setup, const mpm_run_def* run,
                             double frame_interval) {
  uint64_t own =
      with_settings(with_choices(mpm_key_of_scene(scene), setup, false), run, frame_interval);
  for (int32_t n = 0; n < setup->body_count; n++) {
    own = key_with_number(own, "ChosenStiffness", (double)(float)setup->bodies[n].chosen_stiffness);
  }
  const uint64_t former = with_settings(
      with_choices(mpm_former_key_of_scene(scene, FORMER_WATER_STIFFNESS), setup, true), run,
      frame_interval);
  return (mpm_run_keys){.own = with_method(own, setup, run),
                        .former = former,
                        .continued = mpm_key_with_contact(
                            with_method(key_with_name(former, "Continued"), setup, run), scene)};
}
