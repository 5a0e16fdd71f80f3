/* The head of a checkpoint file, as docs/checkpoints.md lays it out: a header, and the names of the
 * arrays. Rows of the history follow, and then particles. */
#ifndef MPM_IO_FORMAT_H
#define MPM_IO_FORMAT_H

#include "io/arrays.h"
#include "support/error.h"

enum {
  FORMAT_VERSION = 2,
  FORMAT_PREAMBLE_BYTES = 16, /* the signature and the version, which begin every version */
  FORMAT_HEADER_BYTES = 320,
  FORMAT_MAX_HEAD_BYTES = FORMAT_HEADER_BYTES + sizeof(mpm_named_array) * 2 * MAX_ARRAYS,
  FORMAT_CHUNK_BYTES = 2 * MAX_ROW_BYTES /* read or written at once */
};

/* What computed some frames, for people: the release, the backend and the ranks. */
typedef struct {
  char text[80];
} mpm_maker;

/* Up to the arrays, this is the file's own layout. */
typedef struct {
  uint8_t signature[8];
  uint64_t version, key;
  int64_t first_frame, frame; /* the history's rows; the particles are those of the last */
  int64_t particle_count;     /* -1 in a file of history alone */
  int64_t dimension, number_bytes;
  int64_t counts[2]; /* of a particle's arrays, and of the history's. Version 1 differs. */
  int64_t surfaces;
  /* For other programs' sake. The key stands for them. */
  double frame_interval, cell_size, lower[3], unit_mass;
  mpm_maker maker;
  mpm_maker other_maker; /* one that computed earlier frames and differs from it, or empty */
  uint64_t history_checksum, particles_checksum;
  uint64_t checksum; /* of the head; set by reading or writing it */
  mpm_arrays particle_arrays, history_arrays;
} mpm_header;

static inline bool within(int64_t value, int64_t min, int64_t max) {
  return value >= min && value <= max;
}

static inline int64_t format_head_bytes(const mpm_header* header) {
  const int64_t names = header->version > 1 ? header->counts[0] + header->counts[1] : 0;
  return FORMAT_HEADER_BYTES + names * (int64_t)sizeof(mpm_named_array);
}

/* Where the nth particle begins. */
static inline int64_t format_particle_at(const mpm_header* header, int64_t n) {
  return format_head_bytes(header) +
         (header->frame - header->first_frame + 1) * header->history_arrays.row_bytes +
         n * header->particle_arrays.row_bytes;
}

static inline int64_t format_file_bytes(const mpm_header* header) {
  return format_particle_at(header, header->particle_count > 0 ? header->particle_count : 0);
}

/* Whether a file that begins so is of a version that this release knows, or what is left of one. */
bool mpm_format_is_ours(const uint8_t* bytes, size_t count);

void mpm_format_put_head(mpm_header* header, uint8_t bytes[FORMAT_MAX_HEAD_BYTES]);

/* Checks all that can be without the scene. A failure's message goes on from the file's name. */
mpm_status mpm_format_read_head(int file, int64_t file_bytes, mpm_header* header, mpm_error* error);

#endif
