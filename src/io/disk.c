#include "io/disk.h"

#include "io/checksum.h"
#include "io/listing.h"
#include "io/thinning.h"
#include "setup/run_key.h"
#include "support/check.h"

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
  int64_t max[] = {use, -use};
  MPM_TRY(mpm_ranks_max(ranks, max, 2, error));
  return max[0] == -max[1] ? MPM_OK
                           : MPM_FAIL(error, MPM_INVALID,
                                      "The ranks differ in CheckpointDirectory or DiskLimit. "
                                      "Give each the same.");
}

void mpm_disk_configure(mpm_disk* disk, const mpm_scene* scene, const mpm_run_def* run) {
  mpm_folder* folder = &disk->folder;
  const uint64_t key =
      mpm_key_of_run(scene, disk->timeline->setup, run, disk->timeline->plan.frame_interval);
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

static mpm_status find_nearest(mpm_disk* disk, int64_t after, int64_t to, int64_t* frame,
                               mpm_error* error) {
  const mpm_folder* folder = &disk->folder;
  /* No checkpoint serves that lies beyond a gap in the history. */
  for (int64_t first = history_file_start(disk->timeline->history.count); first < to;
       first += HISTORY_FILE_ROWS) {
    if (folder_skips(folder, KIND_HISTORY, first) && to >= first + HISTORY_FILE_ROWS) {
      to = first + HISTORY_FILE_ROWS - 1;
    }
  }
  *frame = disk->timeline->ranks.rank == 0 ? mpm_listing_nearest(folder, after, to) : 0;
  return mpm_ranks_max(&disk->timeline->ranks, frame, 1, error);
}

static void skip(mpm_disk* disk, mpm_file_kind kind, int64_t frame, const mpm_error* fault) {
  folder_set_skipped(&disk->folder, kind, frame, true);
  mpm_error_write(warnings_add(&disk->timeline->warnings),
                  "%.440s. It is skipped, and its frames are computed again.", fault->message);
}

static mpm_status try_to_read(mpm_disk* disk, int64_t frame, mpm_error* error) {
  mpm_folder* folder = &disk->folder;
  folder_forget_room(folder);
  mpm_status status = mpm_checkpoint_read_history(disk, folder->directory.text, frame, error);
  if (is_fault_of_file(status)) {
    skip(disk, KIND_HISTORY, history_file_start(disk->timeline->history.count), error);
    return MPM_OK;
  }
  MPM_TRY(status);
  const mpm_path path =
      mpm_folder_path(folder->directory.text, folder->key, KIND_CHECKPOINT, frame);
  status = mpm_checkpoint_read(disk, path.text, frame, error);
  if (!is_fault_of_file(status)) {
    folder->latest = frame;
    reach(disk, frame);
    return status;
  }
  /* One that another process has just thinned away is no cause for a warning. */
  int64_t still_there = 0;
  MPM_TRY(find_nearest(disk, frame - 1, frame, &still_there, error));
  if (still_there == frame) {
    skip(disk, KIND_CHECKPOINT, frame, error);
  }
  return MPM_OK;
}

/* The messages are needed for warnings, so they are had even if the caller does without. */
static mpm_status pass_on(mpm_status status, const mpm_error* cause, mpm_error* error) {
  return status == MPM_OK ? status : MPM_FAIL(error, status, "%s", cause->message);
}

mpm_status mpm_disk_resume(mpm_disk* disk, int64_t cached, int64_t to, mpm_error* error) {
  while (*disk->folder.directory.text && disk->timeline->frame != to && cached != to) {
    const int64_t at_hand = disk->timeline->frame > cached && disk->timeline->frame < to
                                ? disk->timeline->frame
                                : cached;
    int64_t frame = 0;
    MPM_TRY(find_nearest(disk, at_hand, to, &frame, error));
    if (frame <= at_hand) {
      break;
    }
    mpm_error cause;
    MPM_TRY(pass_on(try_to_read(disk, frame, &cause), &cause, error));
  }
  return MPM_OK;
}

/* ---- Writing ---- */

static mpm_status write_file(mpm_disk* disk, mpm_file_kind kind, int64_t frame, mpm_header header,
                             mpm_error* error) {
  mpm_folder* folder = &disk->folder;
  const mpm_path path = mpm_folder_path(folder->directory.text, folder->key, kind, frame);
  MPM_TRY(mpm_checkpoint_write(disk, path.text, header, error));
  folder_set_skipped(folder, kind, frame, false);
  return MPM_OK;
}

static mpm_status write_current(mpm_disk* disk, mpm_error* error) {
  const mpm_header header = mpm_checkpoint_header(disk, history_file_start(disk->timeline->frame));
  const mpm_header of_history = mpm_checkpoint_history_header(disk, 0);
  const mpm_write_request request = {disk->timeline->frame, format_file_bytes(&header),
                                     format_file_bytes(&of_history)};
  mpm_folder* folder = &disk->folder;
  mpm_history_files history = {0};
  const mpm_status room = disk->timeline->ranks.rank > 0
                              ? MPM_OK
                              : mpm_thinning_admit(folder, &request, &history, error);
  MPM_TRY(mpm_checkpoint_share(&disk->timeline->ranks, room, error));
  MPM_TRY(mpm_ranks_broadcast(&disk->timeline->ranks, 0, &history, sizeof history, error));
  for (int64_t first = 0; first < header.first_frame; first += HISTORY_FILE_ROWS) {
    if (history.lacks[first / HISTORY_FILE_ROWS]) {
      MPM_TRY(
          write_file(disk, KIND_HISTORY, first, mpm_checkpoint_history_header(disk, first), error));
    }
  }
  MPM_TRY(timeline_bring_to_host(disk->timeline, error));
  MPM_TRY(write_file(disk, KIND_CHECKPOINT, disk->timeline->frame, header, error));
  folder->latest = disk->timeline->frame;
  if (disk->timeline->ranks.rank == 0) {
    mpm_thinning_make_room(folder, &request, &disk->timeline->warnings);
  }
  return MPM_OK;
}

mpm_status mpm_disk_keep(mpm_disk* disk, mpm_error* error) {
  if (!*disk->folder.directory.text || disk->folder.limit == 0) {
    return MPM_OK;
  }
  reach(disk, disk->timeline->frame);
  mpm_error cause;
  const mpm_status status = write_current(disk, &cause);
  if (is_fault_of_file(status) && !disk->failing) {
    mpm_error_write(
        warnings_add(&disk->timeline->warnings),
        "The frame at time %.6g is not in CheckpointDirectory. %.380s. The run goes on, "
        "and tries again at each frame.",
        (double)disk->timeline->frame * disk->timeline->plan.frame_interval, cause.message);
  }
  disk->failing = is_fault_of_file(status);
  return disk->failing ? MPM_OK : pass_on(status, &cause, error);
}

mpm_status mpm_disk_catch_up(mpm_disk* disk, mpm_error* error) {
  return disk->timeline->frame > disk->furthest ? mpm_disk_keep(disk, error) : MPM_OK;
}

void mpm_disk_describe(const mpm_disk* disk, char* text, size_t size) {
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
                   (double)disk->loaded_frame * disk->timeline->plan.frame_interval);
  }
  if (*disk->other_maker.text) {
    (void)snprintf(
        elsewhere, sizeof elsewhere,
        "\nSome frames were computed by %s, so the bits may differ from an unbroken run's",
        disk->other_maker.text);
  }
  (void)snprintf(text, size, "%s%s%s", files, loaded, elsewhere);
}
