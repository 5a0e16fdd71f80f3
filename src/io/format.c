#include "io/format.h"

#include "io/checksum.h"

#include <string.h>

static const uint8_t SIGNATURE[8] = {0x89, 'P', 'a', 'r', 'a', 'M', 'P', 'M'};

/* Particles keep within a cell and a half of the walls. */
enum { MAX_CELLS_OUTSIDE = 2 };
/* Half a cell, and rounding. */
#define MAX_OFFSET 0.501

/* ---- Little-endian numbers. Compilers make each a plain move. ---- */

static void put_32(uint8_t** at, uint32_t value) {
  memcpy(*at, (const uint8_t[]){value, value >> 8, value >> 16, value >> 24}, sizeof value);
  *at += sizeof value;
}

static void put_64(uint8_t** at, uint64_t value) {
  put_32(at, (uint32_t)value);
  put_32(at, (uint32_t)(value >> 32));
}

static uint32_t get_32(const uint8_t** at) {
  const uint8_t* bytes = *at;
  *at += sizeof(uint32_t);
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint64_t get_64(const uint8_t** at) {
  const uint64_t low = get_32(at);
  return low | (uint64_t)get_32(at) << 32;
}

typedef union {
  uint32_t bits;
  float value;
} single_bits;

typedef union {
  uint64_t bits;
  double value;
} double_bits;

static void put_doubles(uint8_t** at, const double* values, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    put_64(at, (double_bits){.value = values[i]}.bits);
  }
}

static void put_singles(uint8_t** at, const float* values, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    put_32(at, (single_bits){.value = values[i]}.bits);
  }
}

/* Each returns whether all are finite. */
static bool get_doubles(const uint8_t** at, double* values, int64_t count) {
  bool finite = true;
  for (int64_t i = 0; i < count; i++) {
    values[i] = (double_bits){get_64(at)}.value;
    finite &= isfinite(values[i]) != 0;
  }
  return finite;
}

static bool get_singles(const uint8_t** at, float* values, int64_t count) {
  bool finite = true;
  for (int64_t i = 0; i < count; i++) {
    values[i] = (single_bits){get_32(at)}.value;
    finite &= isfinite(values[i]) != 0;
  }
  return finite;
}

static bool within(int64_t value, int64_t min, int64_t max) {
  return value >= min && value <= max;
}

/* ---- The header ---- */

#define HEADER_COUNTS(h)                                                                           \
  &(h)->first_frame, &(h)->frame, &(h)->particle_count, &(h)->dimension, &(h)->number_bytes,       \
      &(h)->state_numbers, &(h)->sums, &(h)->surfaces
#define HEADER_SCALES(h)                                                                           \
  &(h)->frame_interval, &(h)->cell_size, &(h)->lower[0], &(h)->lower[1], &(h)->lower[2],           \
      &(h)->unit_mass

enum { COUNTS = 8, SCALES = 6, HEADER_CHECKSUM_AT = FORMAT_HEADER_BYTES - 8 };

mpm_header mpm_format_header_for(const mpm_plan* plan, uint64_t key) {
  const mpm_domain* domain = &plan->model.domain;
  return (mpm_header){.key = key,
                      .dimension = domain->dimension,
                      .number_bytes = plan->model.precision == MPM_SINGLE ? 4 : 8,
                      .state_numbers = plan->model.state_numbers,
                      .sums = MPM_SUMS,
                      .surfaces = MPM_WALLS + plan->model.collider_count,
                      .frame_interval = plan->frame_interval,
                      .cell_size = domain->cell_size,
                      .lower = {domain->lower[0], domain->lower[1], domain->lower[2]},
                      .unit_mass = plan->unit_mass};
}

static bool has_signature(const uint8_t* bytes, size_t count) {
  return memcmp(bytes, SIGNATURE, count < sizeof SIGNATURE ? count : sizeof SIGNATURE) == 0;
}

static uint64_t version_of(const uint8_t* bytes) {
  bytes += sizeof SIGNATURE;
  return get_64(&bytes);
}

bool mpm_format_is_ours(const uint8_t* bytes, size_t count) {
  return has_signature(bytes, count) &&
         (count < FORMAT_PREAMBLE_BYTES || version_of(bytes) <= FORMAT_VERSION);
}

static void put_maker(uint8_t** at, const mpm_maker* maker) {
  memcpy(memset(*at, 0, sizeof maker->text), maker->text, strlen(maker->text));
  *at += sizeof maker->text;
}

/* It will be shown, so it is made plain ASCII. */
static void get_maker(const uint8_t** at, mpm_maker* maker) {
  *maker = (mpm_maker){""};
  for (size_t i = 0; i + 1 < sizeof maker->text && (*at)[i]; i++) {
    maker->text[i] = (char)(within((*at)[i], ' ', '~') ? (*at)[i] : '?');
  }
  *at += sizeof maker->text;
}

void mpm_format_put_header(mpm_header* header, uint8_t bytes[FORMAT_HEADER_BYTES]) {
  const int64_t* const counts[COUNTS] = {HEADER_COUNTS(header)};
  const double* const scales[SCALES] = {HEADER_SCALES(header)};
  memcpy(bytes, SIGNATURE, sizeof SIGNATURE);
  uint8_t* at = bytes + sizeof SIGNATURE;
  put_64(&at, FORMAT_VERSION);
  put_64(&at, header->key);
  for (int i = 0; i < COUNTS; i++) {
    put_64(&at, (uint64_t)*counts[i]);
  }
  for (int i = 0; i < SCALES; i++) {
    put_doubles(&at, scales[i], 1);
  }
  put_maker(&at, &header->maker);
  put_maker(&at, &header->other_maker);
  put_64(&at, header->history_checksum);
  put_64(&at, header->particles_checksum);
  header->checksum = mpm_checksum(0, bytes, HEADER_CHECKSUM_AT);
  put_64(&at, header->checksum);
}

static bool counts_are_sound(const mpm_header* header) {
  return within(header->frame, 0, MPM_MAX_FRAMES) &&
         within(header->first_frame, 0, header->frame) &&
         within(header->particle_count, -1, MPM_MAX_PARTICLES) && within(header->dimension, 2, 3) &&
         (header->number_bytes == 4 || header->number_bytes == 8) &&
         within(header->state_numbers, 0, FORMAT_MAX_NUMBERS) &&
         within(header->sums, 0, FORMAT_MAX_NUMBERS) &&
         within(header->surfaces, 0, FORMAT_MAX_NUMBERS);
}

mpm_status mpm_format_get_header(const uint8_t bytes[FORMAT_HEADER_BYTES], int64_t file_bytes,
                                 mpm_header* header, mpm_error* error) {
  if (!has_signature(bytes, (size_t)file_bytes)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is not a checkpoint of ParaMPM's");
  }
  if (file_bytes >= FORMAT_PREAMBLE_BYTES && version_of(bytes) > FORMAT_VERSION) {
    return MPM_FAIL(error, MPM_FILE_FAILURE,
                    "is in format %llu, which needs a newer ParaMPM than this one, %s",
                    (unsigned long long)version_of(bytes), mpm_version());
  }
  if (file_bytes < FORMAT_HEADER_BYTES) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is truncated");
  }
  int64_t* const counts[COUNTS] = {HEADER_COUNTS(header)};
  double* const scales[SCALES] = {HEADER_SCALES(header)};
  const uint8_t* at = bytes + FORMAT_PREAMBLE_BYTES;
  header->key = get_64(&at);
  for (int i = 0; i < COUNTS; i++) {
    *counts[i] = (int64_t)get_64(&at);
  }
  for (int i = 0; i < SCALES; i++) {
    get_doubles(&at, scales[i], 1);
  }
  get_maker(&at, &header->maker);
  get_maker(&at, &header->other_maker);
  header->history_checksum = (uint32_t)get_64(&at);
  header->particles_checksum = (uint32_t)get_64(&at);
  header->checksum = mpm_checksum(0, bytes, HEADER_CHECKSUM_AT);
  if (get_64(&at) != header->checksum || version_of(bytes) == 0 || !counts_are_sound(header) ||
      file_bytes > format_file_bytes(header)) {
    return MPM_FAIL(error, MPM_FILE_FAILURE, "is damaged");
  }
  return file_bytes < format_file_bytes(header) ? MPM_FAIL(error, MPM_FILE_FAILURE, "is truncated")
                                                : MPM_OK;
}

/* ---- A row of the history ---- */

void mpm_format_put_record(const mpm_header* header, const mpm_frame_record* record,
                           uint8_t* bytes) {
  put_64(&bytes, (uint64_t)record->particle_count);
  put_64(&bytes, (uint64_t)record->steps);
  put_doubles(&bytes, &record->time_step, 1);
  put_doubles(&bytes, &record->top_speed, 1);
  put_doubles(&bytes, &record->wave_speed, 1);
  put_doubles(&bytes, &record->grid_mass, 1);
  put_doubles(&bytes, record->sums.at, MPM_SUMS);
  for (int64_t n = 0; n < header->surfaces; n++) {
    put_doubles(&bytes, record->loads[n].impulse, 3);
    put_doubles(&bytes, record->loads[n].moment, 3);
  }
}

bool mpm_format_get_record(const mpm_header* header, const uint8_t* bytes, mpm_frame_record* record,
                           mpm_load loads[MPM_MAX_SURFACES]) {
  *record = (mpm_frame_record){.particle_count = (int64_t)get_64(&bytes)};
  record->steps = (int64_t)get_64(&bytes);
  bool sound = within(record->particle_count, 0, MPM_MAX_PARTICLES) &&
               within(record->steps, 0, (int64_t)MPM_MAX_FRAMES * MPM_MAX_STEPS_PER_FRAME);
  sound &= get_doubles(&bytes, &record->time_step, 1) && record->time_step >= 0;
  sound &= get_doubles(&bytes, &record->top_speed, 1) && record->top_speed >= 0;
  sound &= get_doubles(&bytes, &record->wave_speed, 1) && record->wave_speed >= 0;
  get_doubles(&bytes, &record->grid_mass, 1);
  const uint8_t* sums = bytes;
  get_doubles(&sums, record->sums.at, header->sums < MPM_SUMS ? header->sums : MPM_SUMS);
  bytes += 8 * header->sums;
  for (int64_t n = 0; n < header->surfaces; n++) {
    get_doubles(&bytes, loads[n].impulse, 3);
    get_doubles(&bytes, loads[n].moment, 3);
  }
  return sound;
}

/* ---- A particle. Its numbers are in the order of `particle`, and then of its state. ---- */

void mpm_format_put_particle(const mpm_header* header, const mpm_population* all, int64_t row,
                             uint8_t* bytes) {
  const mpm_site* site = &all->particles.sites[row];
  const int64_t first_id = all->setup->bodies[site->body].first_id;
  put_64(&bytes, (uint64_t)(all->particles.tags ? all->particles.tags[row].id : row));
  put_32(&bytes, (uint32_t)site->body);
  put_32(&bytes, (uint32_t)(all->particles.tags ? all->particles.tags[row].seed : row - first_id));
  for (int a = 0; a < header->dimension; a++) {
    put_32(&bytes, (uint32_t)(site->node[a] - MPM_FIRST_NODE));
  }
  const int64_t count = format_motion_numbers(header) + header->state_numbers;
  if (header->number_bytes == 4) {
    put_singles(&bytes, particles_row(&all->particles, row), count);
  } else {
    put_doubles(&bytes, particles_row(&all->particles, row), count);
  }
}

static bool is_of_the_scene(const mpm_setup* setup, int64_t id, int64_t body, int64_t seed) {
  if (body >= setup->body_count || seed >= setup->bodies[body].count) {
    return false;
  }
  return setup_is_emitter(setup, (int32_t)body)
             ? within(id, setup->particle_count, MPM_MAX_PARTICLES)
             : id == setup->bodies[body].first_id + seed;
}

static double number_at(const mpm_header* header, const void* numbers, int64_t n) {
  return header->number_bytes == 4 ? (double)((const float*)numbers)[n]
                                   : ((const double*)numbers)[n];
}

bool mpm_format_get_particle(const mpm_header* header, const uint8_t* bytes,
                             const mpm_population* all, int64_t row, mpm_tag* tag) {
  const int64_t id = (int64_t)get_64(&bytes);
  const uint32_t body = get_32(&bytes);
  const uint32_t seed = get_32(&bytes);
  if (!is_of_the_scene(all->setup, id, body, seed)) {
    return false;
  }
  *tag = (mpm_tag){(int32_t)id, (int32_t)seed};
  mpm_site* site = &all->particles.sites[row];
  *site = (mpm_site){{MPM_FIRST_NODE, MPM_FIRST_NODE, MPM_FIRST_NODE}, (int32_t)body};
  for (int a = 0; a < header->dimension; a++) {
    const int32_t node = (int32_t)get_32(&bytes);
    if (!within(node, -MAX_CELLS_OUTSIDE, all->setup->domain.cells[a] + MAX_CELLS_OUTSIDE)) {
      return false;
    }
    site->node[a] += node;
  }
  /* State that the file's release did not have is at rest, which is zero. */
  void* numbers = memset(particles_row(&all->particles, row), 0, all->particles.row_bytes);
  const int64_t count = format_motion_numbers(header) + header->state_numbers;
  bool sound = header->number_bytes == 4 ? get_singles(&bytes, numbers, count)
                                         : get_doubles(&bytes, numbers, count);
  for (int a = 0; a < header->dimension; a++) {
    sound &= fabs(number_at(header, numbers, a)) <= MAX_OFFSET;
  }
  const double mass = number_at(header, numbers, format_motion_numbers(header) - 1);
  return sound && mass > 0;
}
