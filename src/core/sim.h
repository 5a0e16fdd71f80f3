#ifndef MPM_CORE_SIM_H
#define MPM_CORE_SIM_H

#include "core/particles.h"
#include "core/timeline.h"

enum { MPM_NO_FRAME = -1 };

struct mpm_sim {
  mpm_scene* scene; /* NULL until configured */
  mpm_plan plan;
  mpm_gpu_record gpu;
  mpm_memory memory, device_memory;
  mpm_timeline timeline;

  mpm_buffer state; /* the current frame's particles */
  int64_t frame;
  int64_t last_sought;
  bool seeking;  /* so a call can only be from the progress callback */
  void* backend; /* made when first needed */
  /* Where the backend keeps a copy of the particles, which of the two is out of date. The host's
   * never is between calls. */
  bool backend_behind, host_behind;

  /* A frame that diverged would again, so it is not computed twice. */
  struct {
    int64_t frame; /* 0 if none has */
    mpm_clock clock;
  } dead_end;

  char description[1024];
  mpm_error warning;
  bool warning_waits;
};

static inline mpm_population sim_population(const mpm_sim* sim) {
  mpm_site* sites = sim->state.data;
  return (mpm_population){sim->scene,
                          sim->plan.unit_mass,
                          {sites, sites + sim->plan.model.particle_count, sim->plan.state_bytes}};
}

void mpm_sim_drop_backend(mpm_sim* sim);
/* Fails if the simulation is NULL, or in the middle of a seek. */
mpm_status mpm_sim_check_idle(const mpm_sim* sim, mpm_error* error);
/* Fails too unless a frame is current. */
mpm_status mpm_sim_check_current(const mpm_sim* sim, mpm_error* error);

#endif
