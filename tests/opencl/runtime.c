/* What OpenCL does once in a process: finding the devices, and building or loading the programs. So
 * each trial is a process of its own, and this one never touches OpenCL. */
#include "support/harness.h"

#include <glob.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77, MOST_FILES = 16 };

static int failures;
#define EXPECT(condition) (failures += !(condition) && printf("Not so: %s\n", #condition))

static setup on_opencl(void) {
  setup given = default_setup();
  given.run.backend = MPM_BACKEND_OPENCL;
  given.block.dimension = 2;
  given.block.particle_count = 100;
  given.run.frame_interval = 4 * given.run.time_step;
  return given;
}

static int in_a_process(int (*trial)(void)) {
  (void)fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const int result = trial();
    (void)fflush(stdout);
    _exit(result);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* The self-check, which comes first, compares it with Serial. */
static int run_a_frame(void) {
  mpm_error error;
  const setup given = on_opencl();
  const mpm_status status = setup_status(&given, 1, &error);
  if (status != MPM_OK) {
    printf("%s\n", error.message);
  }
  return status == MPM_UNAVAILABLE ? SKIPPED : status != MPM_OK;
}

static int run_with_no_driver(void) {
  (void)setenv("OCL_ICD_VENDORS", ".", 1); /* which is empty yet */
  (void)unsetenv("OCL_ICD_FILENAMES");
  return run_a_frame();
}

/* PoCL names its processors so. A simulation that was told to take one does not pass it on to Auto.
 */
static int auto_takes_no_processor(void) {
  setup given = on_opencl();
  mpm_sim* sim = start_block(&given);
  const bool on_processor = strstr(mpm_sim_describe(sim), "OpenCL, cpu-") != NULL;
  given.run.backend = MPM_BACKEND_AUTO;
  given.block.particle_count = 100000;
  return configure_block(sim, &given, NULL) != MPM_OK ||
         (on_processor && info_of(sim).backend == MPM_BACKEND_OPENCL);
}

typedef struct {
  glob_t names;
  struct stat files[MOST_FILES];
} listing;

static listing list_cache(void) {
  listing found = {0};
  (void)glob("parampm/*", 0, NULL, &found.names);
  for (size_t n = 0; n < found.names.gl_pathc && n < MOST_FILES; n++) {
    (void)stat(found.names.gl_pathv[n], &found.files[n]);
  }
  return found;
}

/* A program that is built is written under another name, and so has another inode. */
static int files_rebuilt_since(const listing* before) {
  listing now = list_cache();
  int rebuilt = 0;
  for (int n = 0; n < MOST_FILES; n++) {
    rebuilt += now.files[n].st_ino != before->files[n].st_ino;
  }
  globfree(&now.names);
  return rebuilt;
}

static void damage(const char* name) {
  FILE* file = fopen(name, "r+b");
  EXPECT(file && fseek(file, -100, SEEK_END) == 0 && fputs("damaged", file) >= 0);
  EXPECT(file && fclose(file) == 0);
}

static void check_the_cache(void) {
  listing built = list_cache();
  EXPECT(built.names.gl_pathc > 1 && built.names.gl_pathc <= MOST_FILES);
  EXPECT(in_a_process(auto_takes_no_processor) == 0);
  EXPECT(files_rebuilt_since(&built) == 0);
  if (built.names.gl_pathc > 0) {
    damage(built.names.gl_pathv[0]);
  }
  EXPECT(in_a_process(run_a_frame) == 0);
  EXPECT(files_rebuilt_since(&built) == 1);
  for (size_t n = 0; n < built.names.gl_pathc; n++) {
    (void)remove(built.names.gl_pathv[n]);
  }
  globfree(&built.names);
}

int main(void) {
  char directory[] = "/tmp/parampm-cache-XXXXXX";
  if (!mkdtemp(directory) || chdir(directory) != 0 || setenv("XDG_CACHE_HOME", directory, 1) != 0) {
    return EXIT_FAILURE;
  }
  EXPECT(in_a_process(run_with_no_driver) == SKIPPED);
  const int first = in_a_process(run_a_frame);
  if (first != SKIPPED) {
    EXPECT(first == 0);
    check_the_cache();
  }
  (void)rmdir("parampm");
  (void)rmdir(directory);
  return failures > 0 ? EXIT_FAILURE : first;
}
