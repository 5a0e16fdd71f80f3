/* The migration from version 1, whose files do not name their arrays. These lists give the names.
 * They describe stored files, so they never follow a change to the schemas. */
#ifndef MPM_IO_FORMAT_1_H
#define MPM_IO_FORMAT_1_H

#include "io/arrays.h"

void mpm_format_1_history(int64_t surfaces, mpm_arrays* arrays);

/* The meaning of a particle's state depends on its material. With none, it is one array. */
void mpm_format_1_particle(int dimension, int number_bytes, int64_t state_numbers,
                           const char* material, mpm_arrays* arrays);

#endif
