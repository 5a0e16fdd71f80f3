#include "io/listing.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* So many frames are sought by name, so that playing lists nothing. */
enum { MAX_LOOKUPS = 16 };

static int64_t nearest_listed(const mpm_folder* folder, int64_t after, int64_t frame) {
  DIR* directory = opendir(folder->directory.text);
  if (!directory) {
    return 0;
  }
  int64_t nearest = after;
  for (const struct dirent* next = readdir(directory); next; next = readdir(directory)) {
    mpm_file_name file;
    if (mpm_folder_parse_name(next->d_name, &file) && file.key == folder->key &&
        file.kind == KIND_CHECKPOINT && file.frame <= frame && file.frame > nearest &&
        !folder_skips(folder, KIND_CHECKPOINT, file.frame)) {
      nearest = file.frame;
    }
  }
  (void)closedir(directory);
  return nearest > after ? nearest : 0;
}

int64_t mpm_listing_nearest(const mpm_folder* folder, int64_t after, int64_t frame) {
  for (int tried = 0; tried < MAX_LOOKUPS && frame > after; tried++, frame--) {
    const mpm_path path =
        mpm_folder_path(folder->directory.text, folder->key, KIND_CHECKPOINT, frame);
    struct stat facts;
    if (!folder_skips(folder, KIND_CHECKPOINT, frame) && lstat(path.text, &facts) == 0) {
      return frame;
    }
  }
  return frame > after ? nearest_listed(folder, after, frame) : 0;
}

static bool add_file(const char* directory, const char* name, mpm_listing* files) {
  mpm_file_name file;
  if (!mpm_folder_parse_name(name, &file)) {
    return true;
  }
  mpm_path path;
  (void)snprintf(path.text, sizeof path.text, "%.*s/%.80s", MPM_MAX_PATH, directory, name);
  struct stat facts;
  if (lstat(path.text, &facts) != 0 || !S_ISREG(facts.st_mode) ||
      (file.kind == KIND_DRAFT && mpm_folder_clear_draft(path.text, file.mark))) {
    return true;
  }
  if (!mpm_buffer_grow(&files->memory, &files->buffer, (files->count + 1) * sizeof *files->at)) {
    return false;
  }
  files->at = files->buffer.data;
  files->at[files->count++] =
      (mpm_listed_file){file.key, file.kind, file.frame, .bytes = facts.st_size};
  return true;
}

static int by_scene(const void* first, const void* second) {
  const mpm_listed_file* a = first;
  const mpm_listed_file* b = second;
  return 4 * COMPARE(a->key, b->key) + 2 * COMPARE(a->kind, b->kind) + COMPARE(b->frame, a->frame);
}

mpm_status mpm_listing_read(const char* directory, mpm_listing* files, mpm_error* error) {
  *files = (mpm_listing){.memory.limit = SIZE_MAX};
  DIR* names = mpm_file_make_directory(directory) ? opendir(directory) : NULL;
  if (!names) {
    return mpm_file_failure(directory, "cannot be made or opened", error);
  }
  bool listed = true;
  for (const struct dirent* next = readdir(names); next && listed; next = readdir(names)) {
    listed = add_file(directory, next->d_name, files);
  }
  (void)closedir(names);
  if (files->count > 0) {
    qsort(files->at, files->count, sizeof *files->at, by_scene);
  }
  return listed ? MPM_OK : mpm_file_fault(directory, "cannot be listed for want of memory", error);
}

void mpm_listing_free(mpm_listing* files) {
  mpm_buffer_free(&files->memory, &files->buffer);
}
