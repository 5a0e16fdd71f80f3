/* Passing structs that are led by their size to and from programs of any age. */
#ifndef MPM_API_DEFS_H
#define MPM_API_DEFS_H

#include "support/error.h"

/* Fills the caller's struct from ours. What only a newer caller knows is zero. */
void mpm_def_export(void* theirs, size_t their_size, const void* ours, size_t our_size);

/* Copies the caller's struct over ours, which holds the defaults for what an older caller lacks. A
 * newer caller is refused if it has set what this library does not know. */
mpm_status mpm_def_import(void* ours, const void* theirs, const char* type, mpm_error* error);

/* Declares `name`, a whole struct of this type, from the caller's. */
#define MPM_IMPORT(type, name, theirs, error)                                                      \
  type name;                                                                                       \
  type##_init(&(name), sizeof(name));                                                              \
  MPM_TRY(mpm_def_import(&(name), theirs, #type, error))

#endif
