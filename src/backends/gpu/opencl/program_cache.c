#include "backends/gpu/opencl/program_cache.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIRECTORY_BYTES = 4000, PATH_BYTES = DIRECTORY_BYTES + 64, MAX_BINARY_BYTES = 1 << 28 };

/* A driver may crash on a binary that is damaged, so each has a checksum. */
typedef struct {
  uint64_t bytes, checksum;
} file_header;

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const void* data, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) {
    hash = (hash ^ ((const unsigned char*)data)[i]) * 0x100000001b3U;
  }
  return hash;
}

uint64_t mpm_program_key(const char* const* texts, int count) {
  uint64_t key = 0xcbf29ce484222325U;
  for (int n = 0; n < count; n++) {
    key = hash_bytes(key, texts[n], strlen(texts[n]) + 1);
  }
  return key;
}

/* By the XDG Base Directory Specification. Returns false if the user has no such place. */
static bool find_path(uint64_t key, bool make_directories, char path[PATH_BYTES]) {
  const char* cache = getenv("XDG_CACHE_HOME");
  const bool own = cache && cache[0] == '/';
  const char* base = own ? cache : getenv("HOME");
  if (!base || base[0] != '/' || strlen(base) > DIRECTORY_BYTES) {
    return false;
  }
  const char* const parts[] = {own ? "" : "/.cache", "/parampm"};
  size_t length = (size_t)snprintf(path, PATH_BYTES, "%s", base);
  for (int n = 0; n < 2; n++) {
    length += (size_t)snprintf(path + length, PATH_BYTES - length, "%s", parts[n]);
    if (make_directories) {
      (void)mkdir(path, S_IRWXU);
    }
  }
  (void)snprintf(path + length, PATH_BYTES - length, "/%016" PRIx64 ".program", key);
  return true;
}

unsigned char* mpm_program_cache_read(uint64_t key, size_t* bytes) {
  char path[PATH_BYTES];
  FILE* file = find_path(key, false, path) ? fopen(path, "rbe") : NULL;
  if (!file) {
    return NULL;
  }
  file_header header = {0};
  const bool begun = fread(&header, sizeof header, 1, file) == 1 && header.bytes > 0 &&
                     header.bytes <= MAX_BINARY_BYTES;
  unsigned char* binary = begun ? malloc(header.bytes) : NULL;
  if (binary && (fread(binary, header.bytes, 1, file) != 1 ||
                 hash_bytes(key, binary, header.bytes) != header.checksum)) {
    free(binary);
    binary = NULL;
  }
  (void)fclose(file);
  *bytes = header.bytes;
  return binary;
}

/* By way of another name, as several ranks may write the same one at once. */
void mpm_program_cache_write(uint64_t key, const unsigned char* binary, size_t bytes) {
  char path[PATH_BYTES];
  char draft[PATH_BYTES + 8];
  if (!find_path(key, true, path)) {
    return;
  }
  (void)snprintf(draft, sizeof draft, "%s.XXXXXX", path);
  const int file = mkstemp(draft);
  if (file < 0) {
    return;
  }
  const file_header header = {bytes, hash_bytes(key, binary, bytes)};
  const bool written = write(file, &header, sizeof header) == (ssize_t)sizeof header &&
                       write(file, binary, bytes) == (ssize_t)bytes;
  if (close(file) != 0 || !written || rename(draft, path) != 0) {
    (void)unlink(draft);
  }
}
