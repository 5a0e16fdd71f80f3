/* The bytes of a checkpoint file, as docs/checkpoints.md lays them out: a header, rows of the
 * history, and particles. Every later release must read version 1. */
#ifndef MPM_IO_FORMAT_H
#define MPM_IO_FORMAT_H

#include "timeline/history.h"
#include "timeline/particle_ops.h"

enum {
  FORMAT_VERSION = 1,
  FORMAT_PREAMBLE_BYTES = 16, /* the signature and the version, which begin every version */
  FORMAT_HEADER_BYTES = 320,
  /* Of sums, of surfaces and of state numbers. It keeps a row within FORMAT_CHUNK_BYTES. */
  FORMAT_MAX_NUMBERS = 1000,
  FORMAT_CHUNK_BYTES = 1 << 17 /* read or written at once */
};

/* What computed some frames, for people: the release, the backend and the ranks. */
typedef struct {
  char text[80];
} mpm_maker;

typedef struct {
  uint64_t key;
  int64_t first_frame, frame; /* the history's rows; the particles are those of the last */
  int64_t particle_count;     /* -1 in a file of history alone */
  int64_t dimension, number_bytes;
  int64_t state_numbers, sums, surfaces; /* a later release may have more of the first two */
  /* For other programs' sake. The key stands for them. */
  double frame_interval, cell_size, lower[3], unit_mass;
  mpm_maker maker;
  mpm_maker other_maker; /* one that computed earlier frames and differs from it, or empty */
  uint32_t history_checksum, particles_checksum;
  uint32_t checksum; /* of the header; set by reading or writing it */
} mpm_header;

static inline int64_t format_record_bytes(const mpm_header* header) {
  return 8 * (6 + header->sums + 6 * header->surfaces);
}

static inline int64_t format_motion_numbers(const mpm_header* header) {
  return header->dimension * (header->dimension + 2) + 1;
}

static inline int64_t format_particle_bytes(const mpm_header* header) {
  return 16 + 4 * header->dimension +
         header->number_bytes * (format_motion_numbers(header) + header->state_numbers);
}

/* Where the nth particle begins. */
static inline int64_t format_particle_at(const mpm_header* header, int64_t n) {
  return FORMAT_HEADER_BYTES +
         (header->frame - header->first_frame + 1) * format_record_bytes(header) +
         n * format_particle_bytes(header);
}

static inline int64_t format_file_bytes(const mpm_header* header) {
  return format_particle_at(header, header->particle_count > 0 ? header->particle_count : 0);
}

/* What this release writes for a run, but for the frames, the count, the makers and checksums. */
mpm_header mpm_format_header_for(const mpm_plan* plan, uint64_t key);

/* Whether a file that begins so is of a version that this release knows, or what is left of one. */
bool mpm_format_is_ours(const uint8_t* bytes, size_t count);

void mpm_format_put_header(mpm_header* header, uint8_t bytes[FORMAT_HEADER_BYTES]);
void mpm_format_put_record(const mpm_header* header, const mpm_frame_record* record,
                           uint8_t* bytes);
void mpm_format_put_particle(const mpm_header* header, const mpm_population* all, int64_t row,
                             uint8_t* bytes);

/* Checks all that can be without the scene. `bytes` are the file's first, as many as it has. A
 * failure's message goes on from the file's name. */
mpm_status mpm_format_get_header(const uint8_t bytes[FORMAT_HEADER_BYTES], int64_t file_bytes,
                                 mpm_header* header, mpm_error* error);
/* These two need a header that fits the run, and return false for what no run of it could hold. */
bool mpm_format_get_record(const mpm_header* header, const uint8_t* bytes, mpm_frame_record* record,
                           mpm_load loads[MPM_MAX_SURFACES]);
bool mpm_format_get_particle(const mpm_header* header, const uint8_t* bytes,
                             const mpm_population* all, int64_t row, mpm_tag* tag);

#endif
