#include "io/disk.h"

#include "io/checksum.h"
#include "io/listing.h"
#include "io/thinning.h"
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

bool mpm_disk_has_directory(const mpm_disk* disk, const mpm_run_def* run) {
  return strcmp(directory_given(run), disk->folder.directory.text) == 0;
}

static mpm_maker maker_of(const mpm_plan* plan, int ranks) {
  const bool tuned = plan->backend == MPM_BACKEND_OPENMP;
  mpm_maker maker = {""}; /* all of it goes into the files */
  (void)snprintf(maker.text, sizeof maker.text, "ParaMPM %s, %s, %s%s%s, %d rank%s", mpm_version(),
                 method_name(plan->model.method), plan_backend_name(plan), tuned ? ", " : "",
                 tuned ? plan_instructions_name(plan) : "", ranks, ranks == 1 ? "" : "s");
  return maker;
}

/* Returns whether it has moved. */
static bool place(mpm_folder* folder, const mpm_disk* disk, const char* directory, uint64_t key) {
  const bool moved = key != folder->key || strcmp(directory, folder->directory.text) != 0;
  if (moved) {
    *folder = (mpm_folder){.key = key};
    (void)snprintf(folder->directory.text, sizeof folder->directory.text, "%s", directory);
  }
  folder->inherited = key == disk->keys.continued ? disk->keys.former : 0;
  folder->limit = key == disk->keys.former ? 0 : disk->run.disk_limit * MPM_MIB;
  folder_forget_room(folder);
  return moved;
}

static void place_folders(mpm_disk* disk, const char* directory, mpm_handover handover) {
  const uint64_t later = handover.inherits ? disk->keys.continued : disk->keys.own;
  const uint64_t key = handover.is_before ? disk->keys.former : later;
  if (key == disk->other_side.key) {
    const mpm_folder left = disk->folder;
    disk->folder = disk->other_side;
    disk->other_side = left;
  }
  (void)place(&disk->other_side, disk, directory, handover.is_before ? later : disk->keys.former);
  if (place(&disk->folder, disk, directory, key) || disk->failing) {
    disk->furthest = 0;
    disk->failing = false;
  }
  disk->handover = handover;
  disk->maker = maker_of(&disk->timeline->plan, disk->timeline->ranks.count);
}

void mpm_disk_configure(mpm_disk* disk, const mpm_run_def* run, const mpm_run_keys* keys,
                        mpm_handover handover) {
  disk->run = *run;
  disk->run.checkpoint_directory = disk->run.user_data = NULL;
  disk->run.progress = NULL;
  disk->keys = *keys;
  place_folders(disk, directory_given(run), handover);
}

void mpm_disk_follow(mpm_disk* disk, mpm_handover handover) {
  const mpm_path directory = disk->folder.directory;
  place_folders(disk, directory.text, handover);
}

static void reach(mpm_disk* disk, int64_t frame) {
  disk->furthest = frame > disk->furthest ? frame : disk->furthest;
}

/* ---- Reading ---- */

static mpm_status find_nearest(mpm_disk* disk, const mpm_folder* folder, int64_t after, int64_t to,
                               int64_t* frame, mpm_error* error) {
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

mpm_status mpm_disk_nearest_continued(mpm_disk* disk, int64_t to, int64_t* frame,
                                      mpm_error* error) {
  const mpm_folder* folder = disk->handover.is_before ? &disk->other_side : &disk->folder;
  *frame = 0;
  return *folder->directory.text
             ? find_nearest(disk, folder, disk->handover.frame, to, frame, error)
             : MPM_OK;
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
  MPM_TRY(find_nearest(disk, folder, frame - 1, frame, &still_there, error));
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
    MPM_TRY(find_nearest(disk, &disk->folder, at_hand, to, &frame, error));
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

static void describe_handover(const mpm_disk* disk, char* text, size_t size) {
  char stored[64] = "The first frames";
  char files[48] = "";
  if (disk->handover.frame != MPM_NO_FRAME) {
    (void)snprintf(stored, sizeof stored, "Frames up to time %.6g",
                   (double)disk->handover.frame * disk->timeline->plan.frame_interval);
  }
  if (disk->handover.frame != MPM_NO_FRAME && !disk->handover.was_loaded) {
    (void)snprintf(files, sizeof files, ", in " FILE_STEM "-*",
                   (unsigned long long)disk->keys.former);
  }
  (void)snprintf(
      text, size, "\n%s are an earlier release's%s, and keep its defaults. The run goes on %s%s",
      stored, files, disk->run.method == MPM_CLASSIC ? "from them" : "by another method, Accurate",
      disk->handover.was_loaded
          ? ""
          : ". To run it anew from time 0, choose another CheckpointDirectory");
}

void mpm_disk_describe(const mpm_disk* disk, char* text, size_t size) {
  char files[96] = "";
  char loaded[64] = "";
  char elsewhere[192] = "";
  char handover[320] = "";
  if (disk->handover.inherits) {
    describe_handover(disk, handover, sizeof handover);
  }
  if (*disk->folder.directory.text) {
    (void)snprintf(
        files, sizeof files, "\nCheckpoint files " FILE_STEM "-*%s",
        (unsigned long long)(disk->handover.inherits ? disk->keys.continued : disk->keys.own),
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
  (void)snprintf(text, size, "%s%s%s%s", files, loaded, elsewhere, handover);
}
