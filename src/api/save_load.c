/* The C API's own way to a file. */
#include "api/sim.h"
#include "io/checksum.h"
#include "io/handover.h"
#include "support/arithmetic.h"

static mpm_status check_path(const char* path, mpm_error* error) {
  if (!path || !*path) {
    return MPM_FAIL(error, MPM_INVALID, "The path is NULL or empty. Name a file.");
  }
  MPM_TRY(mpm_path_check("The path", path, error));
  return mpm_checksum_check_build(error);
}

/* Ends the sentence that a file's fault begins, and adds the cure. */
static mpm_status pass_on(mpm_status status, const mpm_error* cause, const char* cure,
                          mpm_error* error) {
  const char* end = is_fault_of_file(status) ? "." : "";
  return status == MPM_OK ? status
                          : MPM_FAIL(error, status, "%s%s%s", cause->message, end,
                                     status == MPM_FILE_FAILURE ? cure : "");
}

static mpm_status save(mpm_sim* sim, const char* path, mpm_error* error) {
  MPM_TRY(mpm_sim_check_current(sim, error));
  MPM_TRY(check_path(path, error));
  mpm_error cause;
  return pass_on(
      mpm_checkpoint_write(&sim->disk, path, mpm_checkpoint_header(&sim->disk, 0), &cause), &cause,
      " Choose another path.", error);
}

static mpm_status load(mpm_sim* sim, const char* path, mpm_error* error) {
  if (!sim->timeline.setup) {
    return MPM_FAIL(error, MPM_INVALID, "The simulation has no scene. Configure it first.");
  }
  MPM_TRY(check_path(path, error));
  const mpm_handover before = sim->disk.handover;
  mpm_handover needed;
  MPM_TRY(mpm_handover_for_file(&sim->disk, path, &needed, error));
  MPM_TRY(mpm_handover_change(&sim->disk, needed, &sim->gpu, error));
  mpm_error cause;
  const mpm_status status = mpm_checkpoint_read(&sim->disk, path, MPM_NO_FRAME, &cause);
  if (is_fault_of_file(status)) {
    MPM_TRY(mpm_handover_change(&sim->disk, before, &sim->gpu, error));
  }
  return pass_on(status, &cause, " Load another file.", error);
}

mpm_status mpm_sim_save(mpm_sim* sim, const char* path, mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  MPM_IN_OUR_ARITHMETIC(mpm_status, mpm_sim_conclude(sim, save(sim, path, error), error));
}

mpm_status mpm_sim_load(mpm_sim* sim, const char* path, mpm_error* error) {
  MPM_TRY(mpm_sim_check_idle(sim, error));
  MPM_IN_OUR_ARITHMETIC(mpm_status, mpm_sim_conclude(sim, load(sim, path, error), error));
}
