#include "checkpoints/files.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static void insist(bool done, const char* path) {
  if (!done) {
    perror(path);
    exit(EXIT_FAILURE);
  }
}

file_name new_directory(void) {
  file_name directory = {"100%s \"sure\" \xc3\xa9 XXXXXX"};
  insist(mkdtemp(directory.text), directory.text);
  return directory;
}

file_name path_in(const file_name* directory, const char* name) {
  file_name path;
  insist(snprintf(path.text, sizeof path.text, "%s/%s", directory->text, name) <
             (int)sizeof path.text,
         name);
  return path;
}

tally files_in(const file_name* directory, const char* ending) {
  tally found = {0};
  DIR* listing = opendir(directory->text);
  insist(listing, directory->text);
  for (const struct dirent* next = readdir(listing); next; next = readdir(listing)) {
    const file_name path = path_in(directory, next->d_name);
    const size_t length = strlen(next->d_name);
    struct stat facts;
    if (next->d_name[0] != '.' && length >= strlen(ending) &&
        strcmp(next->d_name + length - strlen(ending), ending) == 0 &&
        lstat(path.text, &facts) == 0) {
      found.count++;
      found.bytes += facts.st_size;
      found.last = strcmp(path.text, found.last.text) > 0 ? path : found.last;
    }
  }
  (void)closedir(listing);
  return found;
}

void remove_directory(const file_name* directory) {
  DIR* listing = opendir(directory->text);
  insist(listing, directory->text);
  for (const struct dirent* next = readdir(listing); next; next = readdir(listing)) {
    insist(next->d_name[0] == '.' || remove(path_in(directory, next->d_name).text) == 0,
           next->d_name);
  }
  (void)closedir(listing);
  insist(rmdir(directory->text) == 0, directory->text);
}

file_name checkpoint_of(const file_name* directory, int frame) {
  char ending[32];
  (void)snprintf(ending, sizeof ending, "-%06d.checkpoint", frame);
  return files_in(directory, ending).last;
}

contents read_file(const char* path) {
  struct stat facts;
  FILE* stream = fopen(path, "rb");
  insist(stream && stat(path, &facts) == 0, path);
  const contents file = {allocate((size_t)facts.st_size + 1, 1), (size_t)facts.st_size};
  insist(fread(file.at, 1, file.count, stream) == file.count && fclose(stream) == 0, path);
  return file;
}

void write_file(const char* path, const void* bytes, size_t count) {
  /* Some file systems wait for the disk when a file is emptied and written again. */
  (void)remove(path);
  FILE* stream = fopen(path, "wb");
  insist(stream && fwrite(bytes, 1, count, stream) == count && fclose(stream) == 0, path);
}

bool file_holds(const char* path, const void* bytes, size_t count) {
  const contents file = read_file(path);
  const bool same = file.count == count && memcmp(file.at, bytes, count) == 0;
  free(file.at);
  return same;
}

int64_t word_at(contents file, size_t offset) {
  uint64_t value = 0;
  for (size_t i = 0; i < 8; i++) {
    value |= (uint64_t)file.at[offset + i] << 8 * i;
  }
  return (int64_t)value;
}

void set_word(contents file, size_t offset, int64_t value) {
  for (size_t i = 0; i < 8; i++) {
    file.at[offset + i] = (uint8_t)((uint64_t)value >> 8 * i);
  }
}

size_t head_bytes(contents file) {
  return HEADER_BYTES + NAME_BYTES * ((size_t)word_at(file, 64) + (size_t)word_at(file, 72));
}

/* Of the arrays from the nth to the end, or to one of this name. */
static size_t bytes_before(contents file, size_t n, size_t end, const char* name) {
  size_t bytes = 0;
  for (size_t at = HEADER_BYTES + NAME_BYTES * n;
       n < end && strncmp((char*)file.at + at, name, 24) != 0; n++, at += NAME_BYTES) {
    bytes += (size_t)(file.at[at + 26] - '0') * ((uint64_t)word_at(file, at + 24) >> 32);
  }
  return bytes;
}

size_t particle_offset(contents file, const char* name) {
  return bytes_before(file, 0, (size_t)word_at(file, 64), name);
}

static size_t record_bytes(contents file) {
  const size_t first = (size_t)word_at(file, 64);
  return bytes_before(file, first, first + (size_t)word_at(file, 72), "");
}

void reseal(contents file) {
  const bool named = word_at(file, VERSION_AT) > 1;
  if ((uint64_t)word_at(file, 64) > 1000 || (uint64_t)word_at(file, 72) > 1000 ||
      (named && head_bytes(file) > file.count)) {
    return;
  }
  const size_t head = named ? head_bytes(file) : HEADER_BYTES;
  const uint64_t rows = (uint64_t)word_at(file, 32) - (uint64_t)word_at(file, 24) + 1;
  const uint64_t history =
      rows * (named ? record_bytes(file) : 8 * (19 + 6 * (uint64_t)word_at(file, 80)));
  if (history <= file.count - head) {
    set_word(file, 296, (int64_t)crc32_z(0, file.at + head, history));
    set_word(file, 304, (int64_t)crc32_z(0, file.at + head + history, file.count - head - history));
  }
  set_word(file, 312,
           (int64_t)crc32_z(crc32_z(0, file.at, 312), file.at + HEADER_BYTES, head - HEADER_BYTES));
}

setup small_run(setup given, const file_name* directory) {
  given.block.particle_count = 40;
  given.block.velocity[0] = 3;
  given.run.frame_interval = 4e-4;
  given.run.threads = 1;
  given.run.cache_limit = 0;
  given.run.checkpoint_directory = directory->text;
  return given;
}

/* A seek offers each frame that it computes to the disk. Ranks are threads here. */
static _Thread_local int frames_offered;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
mpm_status __real_mpm_disk_keep(void* disk, mpm_error* error);

mpm_status __wrap_mpm_disk_keep(void* disk, mpm_error* error) {
  frames_offered++;
  return __real_mpm_disk_keep(disk, error);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int check_fraction(double fraction, void* unused) {
  (void)unused;
  CHECK(fraction >= 0 && fraction <= 1);
  return 0;
}

int frames_computed(mpm_sim* sim, int64_t frame) {
  frames_offered = 0;
  const mpm_seek_def options = {sizeof options, check_fraction, NULL, 0};
  mpm_error error;
  require(mpm_sim_seek(sim, frame, &options, &error), &error);
  return frames_offered;
}

uint64_t unbroken_hash(setup given, int64_t frame) {
  given.run.checkpoint_directory = NULL;
  mpm_sim* sim = start_block(&given);
  seek(sim, frame);
  const uint64_t hash = hash_frame(sim);
  mpm_sim_destroy(sim);
  return hash;
}

bool is_quiet(mpm_sim* sim) {
  const char* warning = mpm_sim_next_warning(sim);
  if (warning) {
    printf("The warning is: %s\n", warning);
  }
  return !warning;
}

void run_through(const setup* given, int64_t frame) {
  mpm_sim* sim = start_block(given);
  seek(sim, frame);
  CHECK(is_quiet(sim));
  mpm_sim_destroy(sim);
}

bool describes(mpm_sim* sim, const char* words) {
  return strstr(mpm_sim_describe(sim), words);
}
