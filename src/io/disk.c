#include "io/disk.h"

#include "support/check.h"
#include "io/checkpoint.h"
#include "io/checksum.h"
#include "io/listing.h"
#include "io/thinning.h"
#include "timeline/timeline.h"
#include "scene/key.h"

#include <stdio.h>
#include <string.h>

static const char* directory_given(const mpm_run_def* run) {
  return run->checkpoint_directory ? run->checkpoint_directory : "";
}

mpm_status mpm_disk_check(mpm_ranks* ranks, const mpm_run_def* run, mpm_error* error) {
  MPM_TRY(mpm_check_range("DiskLimit", run->disk_limit, 0, MPM_MAX_MAGNITUDE, error));
  MPM_TRY(mpm_path_check("CheckpointDirectory", directory_given(run), error));
  const bool reads = *directory_given(run);
  MPM_TRY(reads ? mpm_checksum_check_build(error) : MPM_OK);
  const int64_t use = reads + (reads && run->disk_limit > 0);
  int64_t most[] = {use, -use};
  MPM_TRY(mpm_ranks_most(ranks, most, 2, error));
  return most[0] == -most[1] ? MPM_OK
                             : MPM_FAIL(error, MPM_INVALID,
                                        "The ranks differ in CheckpointDirectory or DiskLimit. "
                                        "Give each the same.");
}

void mpm_disk_configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run) {
  mpm_disk* disk = &sim->disk;
  mpm_folder* folder = &disk->folder;
  const uint64_t key = mpm_key_of_run(scene, sim->stage, run, sim->plan.frame_interval);
  const bool moved =
      key != folder->key || strcmp(directory_given(run), folder->directory.text) != 0;
  if (moved) {
    *folder = (mpm_folder){.key = key};
    (void)snprintf(folder->directory.text, sizeof folder->directory.text, "%s",
                   directory_given(run));
  }
  if (moved || disk->failing) {
    disk->furthest = 0;
    disk->failing = false;
  }
  folder->limit = run->disk_limit * MPM_MIB;
  folder_forget_room(folder);
}

static void reach(mpm_disk* disk, int64_t frame) {
  disk->furthest = frame > disk->furthest ? frame : disk->furthest;
}

/* ---- Reading ---- */

static mpm_status find_nearest(mpm_sim* sim, int64_t after, int64_t to, int64_t* frame,
                               mpm_error* error) {
  const mpm_folder* folder = &sim->disk.folder;
  /* No checkpoint serves that lies beyond a gap in the history. */
  for (int64_t first = history_file_start(sim->timeline.count); first < to;
       first += HISTORY_FILE_ROWS) {
    if (folder_skips(folder, KIND_HISTORY, first) && to >= first + HISTORY_FILE_ROWS) {
      to = first + HISTORY_FILE_ROWS - 1;
    }
  }
  *frame = sim->ranks.rank == 0 ? mpm_listing_nearest(folder, after, to) : 0;
  return mpm_ranks_most(&sim->ranks, frame, 1, error);
}

static void skip(mpm_sim* sim, mpm_file_kind kind, int64_t frame, const mpm_error* fault) {
  folder_set_skipped(&sim->disk.folder, kind, frame, true);
  mpm_error_write(warnings_add(&sim->warnings),
                  "%.440s. It is skipped, and its frames are computed again.", fault->message);
}

static mpm_status try_to_read(mpm_sim* sim, int64_t frame, mpm_error* error) {
  mpm_folder* folder = &sim->disk.folder;
  folder_forget_room(folder);
  mpm_status status = mpm_checkpoint_read_history(sim, folder->directory.text, frame, error);
  if (is_fault_of_file(status)) {
    skip(sim, KIND_HISTORY, history_file_start(sim->timeline.count), error);
    return MPM_OK;
  }
  MPM_TRY(status);
  const mpm_path path =
      mpm_folder_path(folder->directory.text, folder->key, KIND_CHECKPOINT, frame);
  status = mpm_checkpoint_read(sim, path.text, frame, error);
  if (!is_fault_of_file(status)) {
    folder->latest = frame;
    reach(&sim->disk, frame);
    return status;
  }
  /* One that another process has just thinned away is no cause for a warning. */
  int64_t still_there = 0;
  MPM_TRY(find_nearest(sim, frame - 1, frame, &still_there, error));
  if (still_there == frame) {
    skip(sim, KIND_CHECKPOINT, frame, error);
  }
  return MPM_OK;
}

/* The messages are needed for warnings, so they are had even if the caller does without. */
static mpm_status pass_on(mpm_status status, const mpm_error* cause, mpm_error* error) {
  return status == MPM_OK ? status : MPM_FAIL(error, status, "%s", cause->message);
}

mpm_status mpm_disk_resume(mpm_sim* sim, int64_t cached, int64_t to, mpm_error* error) {
  while (*sim->disk.folder.directory.text && sim->frame != to && cached != to) {
    const int64_t at_hand = sim->frame > cached && sim->frame < to ? sim->frame : cached;
    int64_t frame = 0;
    MPM_TRY(find_nearest(sim, at_hand, to, &frame, error));
    if (frame <= at_hand) {
      break;
    }
    mpm_error cause;
    MPM_TRY(pass_on(try_to_read(sim, frame, &cause), &cause, error));
  }
  return MPM_OK;
}

/* ---- Writing ---- */

static mpm_status write_file(mpm_sim* sim, mpm_file_kind kind, int64_t frame, mpm_header header,
                             mpm_error* error) {
  mpm_folder* folder = &sim->disk.folder;
  const mpm_path path = mpm_folder_path(folder->directory.text, folder->key, kind, frame);
  MPM_TRY(mpm_checkpoint_write(sim, path.text, header, error));
  folder_set_skipped(folder, kind, frame, false);
  return MPM_OK;
}

static mpm_status write_current(mpm_sim* sim, mpm_error* error) {
  const mpm_header header = mpm_checkpoint_header(sim, history_file_start(sim->frame));
  const mpm_header of_history = mpm_checkpoint_history_header(sim, 0);
  const mpm_write_request request = {sim->frame, format_file_bytes(&header),
                                     format_file_bytes(&of_history)};
  mpm_folder* folder = &sim->disk.folder;
  mpm_history_files history = {0};
  const mpm_status room =
      sim->ranks.rank > 0 ? MPM_OK : mpm_thinning_admit(folder, &request, &history, error);
  MPM_TRY(mpm_checkpoint_share(&sim->ranks, room, error));
  MPM_TRY(mpm_ranks_broadcast(&sim->ranks, 0, &history, sizeof history, error));
  for (int64_t first = 0; first < header.first_frame; first += HISTORY_FILE_ROWS) {
    if (history.lacks[first / HISTORY_FILE_ROWS]) {
      MPM_TRY(
          write_file(sim, KIND_HISTORY, first, mpm_checkpoint_history_header(sim, first), error));
    }
  }
  MPM_TRY(mpm_frame_bring_to_host(sim, error));
  MPM_TRY(write_file(sim, KIND_CHECKPOINT, sim->frame, header, error));
  folder->latest = sim->frame;
  if (sim->ranks.rank == 0) {
    mpm_thinning_make_room(folder, &request, &sim->warnings);
  }
  return MPM_OK;
}

mpm_status mpm_disk_keep(mpm_sim* sim, mpm_error* error) {
  mpm_disk* disk = &sim->disk;
  if (!*disk->folder.directory.text || disk->folder.limit == 0) {
    return MPM_OK;
  }
  reach(disk, sim->frame);
  mpm_error cause;
  const mpm_status status = write_current(sim, &cause);
  if (is_fault_of_file(status) && !disk->failing) {
    mpm_error_write(
        warnings_add(&sim->warnings),
        "The frame at time %.6g is not in CheckpointDirectory. %.380s. The run goes on, "
        "and tries again at each frame.",
        (double)sim->frame * sim->plan.frame_interval, cause.message);
  }
  disk->failing = is_fault_of_file(status);
  return disk->failing ? MPM_OK : pass_on(status, &cause, error);
}

mpm_status mpm_disk_catch_up(mpm_sim* sim, mpm_error* error) {
  return sim->frame > sim->disk.furthest ? mpm_disk_keep(sim, error) : MPM_OK;
}

void mpm_disk_describe(mpm_sim* sim) {
  const mpm_disk* disk = &sim->disk;
  char files[96] = "";
  char loaded[64] = "";
  char elsewhere[192] = "";
  if (*disk->folder.directory.text) {
    (void)snprintf(files, sizeof files, "\nCheckpoint files " FILE_STEM "-*%s",
                   (unsigned long long)disk->folder.key,
                   disk->failing ? ", which are not reaching the disk" : "");
  }
  if (disk->has_loaded) {
    (void)snprintf(loaded, sizeof loaded, "\nResumed from disk at time %.6g",
                   (double)disk->loaded_frame * sim->plan.frame_interval);
  }
  if (*disk->other_maker.text) {
    (void)snprintf(
        elsewhere, sizeof elsewhere,
        "\nSome frames were computed by %s, so the bits may differ from an unbroken run's",
        disk->other_maker.text);
  }
  const size_t used = strlen(sim->description);
  (void)snprintf(sim->description + used, sizeof sim->description - used, "%s%s%s", files, loaded,
                 elsewhere);
}
