#include "io/folder.h"

#include "io/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEY_DIGITS = 16, FRAME_DIGITS = 6 };
static const char* const ENDINGS[KIND_DRAFT] = {".checkpoint", ".history"};

mpm_path mpm_folder_path(const char* directory, uint64_t key, mpm_file_kind kind, int64_t frame) {
  mpm_path path;
  (void)snprintf(path.text, sizeof path.text, "%.*s/" FILE_STEM "-%06d%s", MPM_MAX_PATH, directory,
                 (unsigned long long)key, (int)frame, ENDINGS[kind]);
  return path;
}

/* Each moves on past what it matches. */
static bool take_text(const char** name, const char* text) {
  const bool matches = strncmp(*name, text, strlen(text)) == 0;
  *name += matches ? strlen(text) : 0;
  return matches;
}

static bool take_number(const char** name, size_t digits, int base, uint64_t* number) {
  if (strspn(*name, base == 10 ? "0123456789" : "0123456789abcdef") != digits) {
    return false;
  }
  *number = strtoull(*name, NULL, base);
  *name += digits;
  return true;
}

bool mpm_folder_parse_name(const char* name, mpm_file_name* found) {
  uint64_t frame = 0;
  if (!take_text(&name, FILE_PREFIX) || !take_number(&name, KEY_DIGITS, 16, &found->key) ||
      !take_text(&name, "-") || !take_number(&name, FRAME_DIGITS, 10, &frame) ||
      frame > MPM_MAX_FRAMES) {
    return false;
  }
  found->frame = (int64_t)frame;
  found->kind = take_text(&name, ENDINGS[KIND_HISTORY]) ? KIND_HISTORY : KIND_CHECKPOINT;
  if (found->kind == KIND_CHECKPOINT && !take_text(&name, ENDINGS[KIND_CHECKPOINT])) {
    return false;
  }
  if (!*name) {
    return true;
  }
  found->kind = KIND_DRAFT;
  return take_text(&name, ".") && take_number(&name, KEY_DIGITS, 16, &found->mark) &&
         strcmp(name, DRAFT_ENDING) == 0;
}

/* A draft's header is written last, so until then it begins with zeros. */
static bool begins_as_ours(int file, int64_t bytes, bool is_draft) {
  static const uint8_t blank[FORMAT_HEADER_BYTES];
  uint8_t head[FORMAT_HEADER_BYTES];
  const size_t count = bytes < FORMAT_HEADER_BYTES ? (size_t)bytes : sizeof head;
  return mpm_file_read(file, head, (int64_t)count, 0) &&
         (mpm_format_is_ours(head, count) || (is_draft && memcmp(head, blank, count) == 0));
}

bool mpm_folder_may_replace(const char* path) {
  int64_t bytes = 0;
  const int file = mpm_file_open(path, O_RDONLY | O_NOFOLLOW, &bytes);
  if (file < 0) {
    return errno == ENOENT || errno == ENOTDIR;
  }
  const bool ours = begins_as_ours(file, bytes, false);
  (void)close(file);
  return ours;
}

bool mpm_folder_clear_draft(const char* path, uint64_t mark) {
  int64_t bytes = 0;
  /* NFS gives the lock only to a writer. */
  const int file = mpm_file_open(path, O_RDWR | O_NOFOLLOW, &bytes);
  if (file < 0) {
    return false;
  }
  const bool cleared = !begins_as_ours(file, bytes, true) ||
                       (mpm_draft_is_abandoned(file, mark) && unlink(path) == 0);
  (void)close(file);
  return cleared;
}
