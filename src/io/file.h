/* Files that appear whole or not at all. One is written as a draft beside its name, and renamed.
 * What returns false leaves the cause in errno. */
#ifndef MPM_IO_FILE_H
#define MPM_IO_FILE_H

#include "support/error.h"

#include <stdbool.h>

/* A path that a user gives is at most MPM_MAX_PATH, which leaves room for our names. */
typedef struct {
  char text[MPM_MAX_PATH + 96];
} mpm_path;

/* A draft's name is its file's, a dot, a mark of 16 hexadecimal digits and this. */
#define DRAFT_ENDING ".part"

/* As much of a path's end as a message has room for, in whole characters. */
const char* mpm_path_tail(const char* path);

mpm_status mpm_path_check(const char* name, const char* path, mpm_error* error);

/* Each begins a sentence with the path and `what`, and returns MPM_FILE_FAILURE. The second adds
 * the system's words for errno. */
mpm_status mpm_file_fault(const char* path, const char* what, mpm_error* error);
mpm_status mpm_file_failure(const char* path, const char* what, mpm_error* error);

bool mpm_file_read(int file, void* bytes, int64_t count, int64_t at);
bool mpm_file_write(int file, const void* bytes, int64_t count, int64_t at);
/* Returns a descriptor or -1. It never waits, as it would for a pipe. */
int mpm_file_open(const char* path, int flags, int64_t* bytes);
/* With its parents. One that is there already is no failure. */
bool mpm_file_make_directory(const char* path);

/* Whether this process may write so far into a file. If it tried, the system would kill it. */
bool mpm_file_may_reach(int64_t bytes);

/* Returns a descriptor or -1. The draft is locked until that is closed, or the process dies. */
int mpm_draft_begin(const char* path, mpm_path* draft);
/* Whether the writer of a draft, which is open for writing, has died. If so it is now locked. */
bool mpm_draft_is_abandoned(int file, uint64_t mark);

#endif
