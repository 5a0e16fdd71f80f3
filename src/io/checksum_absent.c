/* In place of checksum.c, where there is no zlib. */
#include "io/checksum.h"

mpm_status mpm_checksum_check_build(mpm_error* error) {
  return MPM_FAIL(error, MPM_UNAVAILABLE,
                  "Checkpoints on disk need zlib, and this ParaMPM was built without it. Leave "
                  "CheckpointDirectory empty, or install zlib's headers and build again.");
}

uint32_t mpm_checksum(uint32_t before, const void* bytes, size_t count) {
  (void)bytes, (void)count;
  return before;
}

uint32_t mpm_checksum_join(uint32_t first, uint32_t second, int64_t second_bytes) {
  (void)second, (void)second_bytes;
  return first;
}
