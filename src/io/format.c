#include "io/format.h"

#include "io/checksum.h"
#include "io/file.h"
#include "io/format_1.h"

#include <errno.h>
#include <stddef.h>

static const uint8_t SIGNATURE[8] = {0x89, 'P', 'a', 'r', 'a', 'M', 'P', 'M'};

_Static_assert(offsetof(mpm_header, particle_arrays) == FORMAT_HEADER_BYTES, "It has no padding");

static bool has_signature(const uint8_t* bytes, size_t count) {
  return memcmp(bytes, SIGNATURE, count < sizeof SIGNATURE ? count : sizeof SIGNATURE) == 0;
}

bool mpm_format_is_ours(const uint8_t* bytes, size_t count) {
  uint64_t version = 0;
  memcpy(&version, bytes + sizeof SIGNATURE, count < FORMAT_PREAMBLE_BYTES ? 0 : sizeof version);
  return has_signature(bytes, count) && version <= FORMAT_VERSION;
}

static size_t names_bytes(const mpm_arrays* arrays) {
  return (size_t)arrays->count * sizeof *arrays->at;
}

static uint32_t head_checksum(const mpm_header* header, const uint8_t* names) {
  return mpm_checksum(mpm_checksum(0, (const uint8_t*)header, offsetof(mpm_header, checksum)),
                      names, (size_t)format_head_bytes(header) - FORMAT_HEADER_BYTES);
}

void mpm_format_put_head(mpm_header* header, uint8_t bytes[FORMAT_MAX_HEAD_BYTES]) {
  uint8_t* names = bytes + FORMAT_HEADER_BYTES;
  const size_t first = names_bytes(&header->particle_arrays);
  memcpy(names, header->particle_arrays.at, first);
  memcpy(names + first, header->history_arrays.at, names_bytes(&header->history_arrays));
  memcpy(header->signature, SIGNATURE, sizeof SIGNATURE);
  header->checksum = head_checksum(header, names);
  memcpy(bytes, header, FORMAT_HEADER_BYTES);
}

/* It will be shown, so it is made plain ASCII. */
static void clean_maker(mpm_maker* maker) {
  maker->text[sizeof maker->text - 1] = 0;
  for (char* at = maker->text; *at; at++) {
    *at = (char)(within(*at, ' ', '~') ? *at : '?');
  }
}

static bool counts_are_sound(const mpm_header* header) {
  return header->version > 0 && within(header->frame, 0, MPM_MAX_FRAMES) &&
         within(header->first_frame, 0, header->frame) &&
         within(header->particle_count, -1, MPM_MAX_PARTICLES) && within(header->dimension, 2, 3) &&
         (header->number_bytes == 4 || header->number_bytes == 8) &&
         within(header->counts[0], 1, MAX_ARRAYS) && within(header->counts[1], 1, MAX_ARRAYS) &&
         within(header->surfaces, 0, MAX_ROW_BYTES);
}

static bool get_arrays(mpm_header* header, const uint8_t* names) {
  mpm_arrays *particle = &header->particle_arrays, *history = &header->history_arrays;
  if (header->version == 1) {
    mpm_format_1_history(header->surfaces, history);
    mpm_format_1_particle((int)header->dimension, (int)header->number_bytes, header->counts[0],
                          NULL, particle);
  } else {
    particle->count = header->counts[0];
    history->count = header->counts[1];
    memcpy(particle->at, names, names_bytes(particle));
    memcpy(history->at, names + names_bytes(particle), names_bytes(history));
  }
  return mpm_arrays_check(particle) && mpm_arrays_check(history);
}

mpm_status mpm_format_read_head(int file, int64_t file_bytes, mpm_header* header,
                                mpm_error* error) {
  uint8_t bytes[FORMAT_MAX_HEAD_BYTES] = {0};
  const uint8_t* names = bytes + FORMAT_HEADER_BYTES;
  if (!mpm_file_read(file, bytes,
                     file_bytes < FORMAT_MAX_HEAD_BYTES ? file_bytes : FORMAT_MAX_HEAD_BYTES, 0)) {
    char cause[128] = "";
    (void)strerror_r(errno, cause, sizeof cause);
    return MPM_FAIL(error, MPM_FILE_FAILURE, "cannot be read: %s", cause);
  }
  *header = (mpm_header){0};
  memcpy(header, bytes, FORMAT_HEADER_BYTES);
  if (!has_signature(bytes, (size_t)file_bytes)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is not a checkpoint of ParaMPM's");
  }
  if (!mpm_format_is_ours(bytes, (size_t)file_bytes)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE,
                    "is in format %llu, which needs a newer ParaMPM than this one, %s",
                    (unsigned long long)header->version, mpm_version());
  }
  const bool sound = counts_are_sound(header);
  if (file_bytes < (sound ? format_head_bytes(header) : FORMAT_HEADER_BYTES)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is truncated");
  }
  if (!sound || header->checksum != head_checksum(header, names) || !get_arrays(header, names) ||
      file_bytes > format_file_bytes(header)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is damaged");
  }
  clean_maker(&header->maker);
  clean_maker(&header->other_maker);
  return file_bytes < format_file_bytes(header) ? MPM_FAIL(error, MPM_FILE_FAILURE, "is truncated")
                                                : MPM_OK;
}
