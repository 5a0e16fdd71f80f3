/* What the tests of checkpoints share: directories of their own, and ways to look into them. */
#ifndef MPM_TESTS_CHECKPOINTS_FILES_H
#define MPM_TESTS_CHECKPOINTS_FILES_H

#include "support/harness.h"
#include "support/staging.h"

enum { HEADER_BYTES = 320, NAME_BYTES = 32, VERSION_AT = 8, MAKER_AT = 136 };

typedef struct {
  char text[256];
} file_name;

typedef struct {
  uint8_t* at;
  size_t count;
} contents;

/* A new one under the working directory, with an awkward name. */
file_name new_directory(void);
void remove_directory(const file_name* directory);
file_name path_in(const file_name* directory, const char* name);

/* Of the files whose names end so. */
typedef struct {
  int count;
  int64_t bytes;
  file_name last; /* by name */
} tally;
tally files_in(const file_name* directory, const char* ending);
file_name checkpoint_of(const file_name* directory, int frame);

/* Free `at`. */
contents read_file(const char* path);
void write_file(const char* path, const void* bytes, size_t count);
bool file_holds(const char* path, const void* bytes, size_t count);
int64_t word_at(contents file, size_t offset);
void set_word(contents file, size_t offset, int64_t value);
/* The header, and the names of the arrays. */
size_t head_bytes(contents file);

/* Of an array in a particle's row, or with no name of the row's end. */
size_t particle_offset(contents file, const char* name);

/* Makes the three checksums right again, as the manual describes them. */
void reseal(contents file);

/* A few particles in short frames, kept in this directory and not in memory. */
setup small_run(setup given, const file_name* directory);
/* Seeks, and returns how many frames that computed. */
int frames_computed(mpm_sim* sim, int64_t frame);
/* Of a frame of the run as it is with no directory. */
uint64_t unbroken_hash(setup given, int64_t frame);
/* Whether no warning is left. */
bool is_quiet(mpm_sim* sim);
/* Runs to a frame in a simulation of its own, which must have no warning. */
void run_through(const setup* given, int64_t frame);
bool describes(mpm_sim* sim, const char* words);

#endif
