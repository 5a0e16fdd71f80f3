#ifndef MPM_API_SIM_H
#define MPM_API_SIM_H

#include "parallel/halo.h"
#include "io/disk.h"
#include "setup/estimate.h"
#include "timeline/particle_ops.h"
#include "timeline/history.h"

enum { MPM_NO_FRAME = -1 };

struct mpm_sim {
  mpm_ranks ranks;
  mpm_stage* stage; /* NULL until configured */
  mpm_plan plan;
  mpm_units units;
  mpm_gpu_record gpu;
  mpm_memory memory, device_memory;
  mpm_timeline timeline;
  mpm_pace pace;
  mpm_disk disk;
  mpm_halo halo;

  mpm_population population; /* this rank's, of the current frame */
  mpm_buffer state;          /* holds it */
  int64_t frame;
  int64_t last_sought;
  bool seeking;  /* so a call can only be from the progress callback */
  void* backend; /* made when first needed */
  /* Where the backend keeps a copy of the particles: how many of the first rows it has, and whether
   * the host's are out of date, which they never are between calls. */
  int64_t backend_rows;
  bool host_behind;
  int64_t device_steps; /* that it takes between two reports of progress */

  /* A frame that diverged would again, so it is not computed twice. */
  struct {
    int64_t frame; /* 0 if none has */
    mpm_clock clock;
  } dead_end;

  bool held_back[MPM_MAX_BODIES]; /* an emitter has been, and the user has been told */

  char description[1536];
  mpm_warnings warnings;
};

void mpm_sim_drop_backend(mpm_sim* sim);
/* Ends a public call that ranks make together, as mpm_ranks_conclude does. After a failure it
 * leaves them with the same records, and the same frame or none. */
mpm_status mpm_sim_conclude(mpm_sim* sim, mpm_status status, mpm_error* error);
mpm_maker mpm_sim_maker(const mpm_sim* sim);
/* Fails if the simulation is NULL, or in the middle of a seek. */
mpm_status mpm_sim_check_idle(const mpm_sim* sim, mpm_error* error);
/* Fails too unless a frame is current. */
mpm_status mpm_sim_check_current(const mpm_sim* sim, mpm_error* error);

#endif
