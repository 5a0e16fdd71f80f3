#include "support/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the hierarchy that has the memory controller. */
typedef struct {
  int version; /* 0 if there is none */
  char path[PATH_MAX];
} cgroup;

static FILE* open_in(const char* directory, const char* name) {
  char path[PATH_MAX];
  const bool fits = snprintf(path, sizeof path, "%s/%s", directory, name) < PATH_MAX;
  return fits ? fopen(path, "re") : NULL;
}

static bool lists_memory(char* list) {
  while (list) {
    if (strcmp(strsep(&list, ","), "memory") == 0) {
      return true;
    }
  }
  return false;
}

/* A line is ID:CONTROLLERS:PATH. Version 2's names none, and has those that version 1 does not. */
static cgroup own_cgroup(const char* prefix) {
  cgroup own = {0};
  FILE* file = open_in(prefix, "proc/self/cgroup");
  if (!file) {
    return own;
  }
  char* line = NULL;
  size_t capacity = 0;
  while (own.version != 1 && getline(&line, &capacity, file) > 0) {
    char* rest = line;
    (void)strsep(&rest, ":");
    char* controllers = strsep(&rest, ":");
    const int version = !rest ? 0 : !*controllers ? 2 : lists_memory(controllers);
    if (version > 0) {
      own.version = version;
      (void)snprintf(own.path, sizeof own.path, "%s", strsep(&rest, "\n"));
    }
  }
  free(line);
  (void)fclose(file);
  return own;
}

/* A mount's paths have a backslash and three octal digits for a space and the like. */
static char* unescape(char* path) {
  char* to = path;
  for (const char* from = path; *from; from++, to++) {
    *to = *from;
    if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
      *to = (char)(64 * (from[1] - '0') + 8 * (from[2] - '0') + from[3] - '0');
      from += 3;
    }
  }
  *to = '\0';
  return path;
}

/* What `path` has beyond `root`, or NULL if it lies elsewhere. */
static const char* path_below(const char* root, const char* path) {
  const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
  if (strncmp(path, root, length) != 0 || (path[length] && path[length] != '/')) {
    return NULL;
  }
  /* One outside the process's cgroup namespace begins so. */
  return strncmp(path + length, "/../", 4) == 0 ? NULL : path + length;
}

/* Finds the cgroup's directory, if a line of mountinfo is of a mount that shows it. Returns how
 * much of that is the mount point, or 0. A line is ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE
 * OPTIONS.
 */
static size_t locate(const char* prefix, const cgroup* own, char* line, char directory[PATH_MAX]) {
  const char* type = own->version == 1 ? " - cgroup " : " - cgroup2 ";
  char* rest = strstr(line, type);
  if (!rest) {
    return 0;
  }
  *rest = '\0';
  rest += strlen(type);
  (void)strsep(&rest, " ");
  char* fields[5];
  for (int n = 0; n < 5; n++) {
    fields[n] = strsep(&line, " ");
  }
  if (!fields[4] || (own->version == 1 && !lists_memory(strsep(&rest, "\n")))) {
    return 0;
  }
  const char* below = path_below(unescape(fields[3]), own->path);
  const char* point = unescape(fields[4]);
  const bool found =
      below && snprintf(directory, PATH_MAX, "%s%s%s", prefix, point, below) < PATH_MAX;
  return found ? strlen(prefix) + strlen(point) : 0;
}

/* The number that a file begins with, or infinity if there is none. */
static double read_limit(const char* directory, const char* name) {
  char text[32] = "";
  FILE* file = open_in(directory, name);
  if (file) {
    (void)!fgets(text, sizeof text, file);
    (void)fclose(file);
  }
  const double bytes = strtod(text, NULL);
  return bytes > 0 ? bytes : (double)INFINITY;
}

/* Past memory.high a process is not killed, but is slowed almost to a stop. */
static double limit_in(const char* directory, int version) {
  return version == 1
             ? read_limit(directory, "memory.limit_in_bytes")
             : fmin(read_limit(directory, "memory.max"), read_limit(directory, "memory.high"));
}

static double min_up_to(char* directory, size_t top, int version) {
  double min = limit_in(directory, version);
  for (char* end = strrchr(directory + top, '/'); end; end = strrchr(directory + top, '/')) {
    *end = '\0';
    min = fmin(min, limit_in(directory, version));
  }
  return min;
}

double mpm_cgroup_memory_limit(const char* prefix) {
  double min = INFINITY;
  const cgroup own = own_cgroup(prefix);
  FILE* mounts = own.version > 0 ? open_in(prefix, "proc/self/mountinfo") : NULL;
  if (!mounts) {
    return min;
  }
  char* line = NULL;
  size_t capacity = 0;
  /* There may be thousands of mounts, and this one is among the first, unless another hides it. */
  for (bool found = false; !found && getline(&line, &capacity, mounts) > 0;) {
    char directory[PATH_MAX];
    const size_t top = locate(prefix, &own, line, directory);
    if (top > 0) {
      found = access(directory, F_OK) == 0;
      min = fmin(min, min_up_to(directory, top, own.version));
    }
  }
  free(line);
  (void)fclose(mounts);
  return min;
}
