/* zlib's CRC-32, which is all that the library takes from zlib. That of no bytes is 0. */
#ifndef MPM_IO_CHECKSUM_H
#define MPM_IO_CHECKSUM_H

#include "support/error.h"

/* Fails in a build without zlib, where the others must not be called. */
mpm_status mpm_checksum_check_build(mpm_error* error);
/* Of what `before` was of, followed by these bytes. */
uint32_t mpm_checksum(uint32_t before, const void* bytes, size_t count);
/* Of one run of bytes followed by another. */
uint32_t mpm_checksum_join(uint32_t first, uint32_t second, int64_t second_bytes);

#endif
