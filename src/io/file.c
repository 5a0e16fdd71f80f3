#include "io/file.h"

#include "io/checksum.h"
#include "math/random.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DRAFT_TRIES = 16, TAIL_BYTES = 240, ABANDONED_AFTER_SECONDS = 3600 };

const char* mpm_path_tail(const char* path) {
  const size_t length = strlen(path);
  path += length > TAIL_BYTES ? length - TAIL_BYTES : 0;
  while ((*path & 0xc0) == 0x80) {
    path++;
  }
  return path;
}

mpm_status mpm_path_check(const char* name, const char* path, mpm_error* error) {
  if (strnlen(path, MPM_MAX_PATH + 1) > MPM_MAX_PATH) {
    return MPM_FAIL(error, MPM_INVALID, "%s is longer than %d bytes. Shorten it.", name,
                    MPM_MAX_PATH);
  }
  return MPM_OK;
}

mpm_status mpm_file_fault(const char* path, const char* what, mpm_error* error) {
  return MPM_FAIL(error, MPM_FILE_FAILURE, "\"%s\" %s", mpm_path_tail(path), what);
}

mpm_status mpm_file_failure(const char* path, const char* what, mpm_error* error) {
  char cause[128] = "";
  (void)strerror_r(errno, cause, sizeof cause);
  return MPM_FAIL(error, MPM_FILE_FAILURE, "\"%s\" %s: %s", mpm_path_tail(path), what, cause);
}

/* Adds what a call moved, and returns whether to go on. */
static bool went_on(ssize_t moved, int64_t* done) {
  *done += moved > 0 ? moved : 0;
  errno = moved == 0 ? EIO : errno;
  return moved > 0 || errno == EINTR;
}

bool mpm_file_read(int file, void* bytes, int64_t count, int64_t at) {
  int64_t done = 0;
  while (done < count &&
         went_on(pread(file, (char*)bytes + done, (size_t)(count - done), at + done), &done)) {
  }
  return done == count;
}

bool mpm_file_write(int file, const void* bytes, int64_t count, int64_t at) {
  int64_t done = 0;
  while (
      done < count &&
      went_on(pwrite(file, (const char*)bytes + done, (size_t)(count - done), at + done), &done)) {
  }
  return done == count;
}

int mpm_file_open(const char* path, int flags, int64_t* bytes) {
  const int file = open(path, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  struct stat facts = {0};
  if (file >= 0 && (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))) {
    (void)close(file);
    errno = S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
    return -1;
  }
  *bytes = facts.st_size;
  return file;
}

bool mpm_file_make_directory(const char* path) {
  if (access(path, F_OK) == 0) {
    return true;
  }
  mpm_path parent;
  for (const char* end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/')) {
    (void)snprintf(parent.text, sizeof parent.text, "%.*s", (int)(end - path), path);
    if (mkdir(parent.text, 0777) != 0 && errno != EEXIST) {
      return false;
    }
  }
  return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool mpm_file_may_reach(int64_t bytes) {
  struct rlimit limit;
  const bool may = getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes <= limit.rlim_cur;
  errno = EFBIG;
  return may;
}

/* Where the file system has no locks, a writer does without. */
static bool take_lock(int file) {
  return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* The upper half of the marks that this machine makes. */
static uint64_t machine_mark(void) {
  char name[256] = "";
  (void)gethostname(name, sizeof name - 1);
  return mpm_checksum(0, name, strlen(name));
}

int mpm_draft_begin(const char* path, mpm_path* draft) {
  for (int tried = 0; tried < DRAFT_TRIES; tried++) {
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t unique = random_mix((uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec) +
                            ((uint64_t)getpid() << 8) + (uint64_t)tried;
    const uint64_t mark = machine_mark() << 32 | (uint32_t)unique;
    (void)snprintf(draft->text, sizeof draft->text, "%s.%016llx" DRAFT_ENDING, path,
                   (unsigned long long)mark);
    const int file = open(draft->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno != EEXIST) {
      return -1;
    }
    /* Until it is locked, another process may take it for abandoned. */
    if (file >= 0 && take_lock(file) && access(draft->text, F_OK) == 0) {
      return file;
    }
    if (file >= 0) {
      (void)close(file);
    }
  }
  errno = EBUSY;
  return -1;
}

/* Some network file systems have no locks, or keep each machine's to itself. So a free lock proves
 * a death only on the writer's machine, and elsewhere it takes a long silence too. */
bool mpm_draft_is_abandoned(int file, uint64_t mark) {
  const bool locked = flock(file, LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno == EWOULDBLOCK) {
    return false;
  }
  struct stat facts;
  return (locked && mark >> 32 == machine_mark()) ||
         (fstat(file, &facts) == 0 && time(NULL) - facts.st_mtime > ABANDONED_AFTER_SECONDS);
}
