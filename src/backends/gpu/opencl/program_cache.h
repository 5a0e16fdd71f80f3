/* Built programs, in parampm/ under the user's cache directory. A file that cannot be written or
 * read, or is damaged, only costs a build. */
#ifndef MPM_BACKENDS_GPU_OPENCL_PROGRAM_CACHE_H
#define MPM_BACKENDS_GPU_OPENCL_PROGRAM_CACHE_H

#include <stddef.h>
#include <stdint.h>

/* Of all that a program depends on. */
uint64_t mpm_program_key(const char* const* texts, int count);

/* NULL, or what the caller must free. */
unsigned char* mpm_program_cache_read(uint64_t key, size_t* bytes);
void mpm_program_cache_write(uint64_t key, const unsigned char* binary, size_t bytes);

#endif
