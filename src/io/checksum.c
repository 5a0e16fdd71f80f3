#include "io/checksum.h"

#include <zlib.h>

mpm_status mpm_checksum_check_build(mpm_error* error) {
  (void)error;
  return MPM_OK;
}

uint32_t mpm_checksum(uint32_t before, const void* bytes, size_t count) {
  return (uint32_t)crc32_z(before, bytes, count);
}

uint32_t mpm_checksum_join(uint32_t first, uint32_t second, int64_t second_bytes) {
  return (uint32_t)crc32_combine(first, second, second_bytes);
}
