/* Network file systems, mocked: writes that are widened to pages, and locks that are missing or
 * that another machine does not see. The linker sends the calls here. */
#include "checkpoints/files.h"
#include "support/crew.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 1 << 20, HOUR = 3600 };

static size_t page_bytes = 1;
static enum { LOCKS_WORK, LOCKS_ARE_MISSING, LOCKS_ARE_LOCAL } locks;
static const char* machine = "here";
/* Another job, which runs while the next draft is being written. */
static const setup* intruder;

/* Each rank is a client, which knows only what it has itself written since it last flushed. */
static _Thread_local uint8_t cache[MOST_FILE_BYTES];
static _Thread_local size_t cached_size;

static void intrude(void) {
  const setup* given = intruder;
  intruder = NULL;
  machine = locks == LOCKS_ARE_LOCAL ? "elsewhere" : "here";
  run_through(given, 1);
  machine = "here";
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
ssize_t __real_pwrite(int file, const void* bytes, size_t count, off_t at);
int __real_flock(int file, int operation);

/* As Linux's NFS client does, to the whole of each page that lies within the file as it knows it.
 */
ssize_t __wrap_pwrite(int file, const void* bytes, size_t count, off_t at) {
  const size_t end = (size_t)at + count;
  memcpy(cache + at, bytes, count);
  cached_size = end > cached_size ? end : cached_size;
  const size_t from = (size_t)at / page_bytes * page_bytes;
  const size_t page_end = (end + page_bytes - 1) / page_bytes * page_bytes;
  const size_t to = page_end < cached_size ? page_end : cached_size;
  return __real_pwrite(file, cache + from, to - from, (off_t)from) < 0 ? -1 : (ssize_t)count;
}

int __wrap_fsync(int file) {
  (void)file;
  memset(cache, 0, cached_size);
  cached_size = 0;
  if (intruder) {
    intrude();
  }
  return 0;
}

int __wrap_flock(int file, int operation) {
  errno = ENOLCK;
  return locks == LOCKS_WORK ? __real_flock(file, operation) : -(locks == LOCKS_ARE_MISSING);
}

int __wrap_gethostname(char* name, size_t capacity) {
  return snprintf(name, capacity, "%s", machine) < 0;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static void write_frame(int rank, void* given) {
  (void)rank;
  run_through(given, 1);
}

static void read_frame(int rank, void* given) {
  (void)rank;
  mpm_sim* sim = start_block(given);
  CHECK(frames_computed(sim, 1) == 0 && is_quiet(sim));
  mpm_sim_destroy(sim);
}

static contents written_by(int ranks, setup given, int64_t particles, size_t page) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  given.block.particle_count = particles;
  page_bytes = page;
  on_ranks(ranks, write_frame, &given);
  page_bytes = 1;
  const contents file = read_file(checkpoint_of(&directory, 1).text);
  on_ranks(ranks, read_frame, &given);
  remove_directory(&directory);
  return file;
}

/* From ranks with no particles, through several in one page, to several pages each. */
static void widened_writes_change_no_byte(setup given) {
  const int64_t counts[] = {2, 40, 1500, 7001};
  for (int ranks = 2; ranks <= 5; ranks += 3) {
    for (int n = 0; n < 4; n++) {
      const contents exact = written_by(ranks, given, counts[n], 1);
      for (size_t page = 4096; page <= 65536; page *= 16) {
        const contents widened = written_by(ranks, given, counts[n], page);
        CHECK(widened.count == exact.count && memcmp(widened.at, exact.at, exact.count) == 0);
        free(widened.at);
      }
      free(exact.at);
    }
  }
}

static void a_live_draft_is_safe_whatever_the_locks(setup given) {
  for (int kind = LOCKS_ARE_LOCAL; kind >= LOCKS_WORK; kind--) {
    const file_name directory = new_directory();
    given = small_run(given, &directory);
    setup other = given;
    other.block.stiffness = 300;
    locks = kind;
    intruder = &other;
    run_through(&given, 1);
    CHECK(!intruder && files_in(&directory, ".checkpoint").count == 2);
    remove_directory(&directory);
  }
}

static void backdate(const file_name* path, int seconds) {
  const struct timeval then = {time(NULL) - seconds, 0};
  CHECK(utimes(path->text, (struct timeval[]){then, then}) == 0);
}

static void another_machines_draft_goes_after_an_hour_if_it_is_one(setup given) {
  const file_name directory = new_directory();
  given = small_run(given, &directory);
  const uint8_t blank[HEADER_BYTES + 1] = {[HEADER_BYTES] = 1};
  const char* const texts[] = {"Mine", "", "\x89ParaMPM"};
  file_name paths[4];
  for (int n = 0; n < 4; n++) {
    char name[80];
    (void)snprintf(name, sizeof name, "parampm-%016d-000001.checkpoint.%016d.part", 7, n);
    paths[n] = path_in(&directory, name);
    write_file(paths[n].text, n < 3 ? texts[n] : (const char*)blank,
               n < 3 ? strlen(texts[n]) : sizeof blank);
  }
  for (int hours = 0; hours <= 1; hours++) {
    for (int n = 0; n < 4; n++) {
      backdate(&paths[n], HOUR / 2 + hours * HOUR);
    }
    run_through(&given, 1 + hours);
    CHECK(files_in(&directory, ".part").count == (hours ? 1 : 4));
  }
  CHECK(file_holds(paths[0].text, "Mine", 4));
  remove_directory(&directory);
}

TEST_MAIN(ONCE(a_live_draft_is_safe_whatever_the_locks), ONCE(widened_writes_change_no_byte),
          ONCE(another_machines_draft_goes_after_an_hour_if_it_is_one))
