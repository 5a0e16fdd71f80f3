/* Rank 0 begins a draft, each rank writes its particles into it, and rank 0 finishes it. */
#include "core/disk/checkpoint.h"
#include "core/disk/checksum.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  mpm_sim* sim;
  const char* path;
  mpm_header header;
  mpm_path draft;
  int file;
  uint8_t* chunk;
  int64_t *counts, *checksums; /* by rank */
} writing;

mpm_status mpm_checkpoint_share(mpm_ranks* ranks, mpm_status own, mpm_error* error) {
  int64_t first = own == MPM_OK ? ranks->count : ranks->rank;
  struct {
    mpm_status status;
    mpm_error error;
  } news = {own, own == MPM_OK ? (mpm_error){""} : *error};
  MPM_TRY(mpm_ranks_least(ranks, &first, 1, error));
  if (first == ranks->count) {
    return MPM_OK;
  }
  MPM_TRY(mpm_ranks_broadcast(ranks, (int)first, &news, sizeof news, error));
  *error = news.error;
  return news.status;
}

static mpm_header header_for(const mpm_sim* sim, int64_t first_frame, int64_t frame,
                             int64_t particle_count) {
  mpm_header header = mpm_format_header_for(&sim->plan, sim->disk.folder.key);
  header.first_frame = first_frame;
  header.frame = frame;
  header.particle_count = particle_count;
  header.maker = mpm_sim_maker(sim);
  header.other_maker = sim->disk.other_maker;
  return header;
}

mpm_header mpm_checkpoint_header(const mpm_sim* sim, int64_t first_frame) {
  return header_for(sim, first_frame, sim->frame,
                    timeline_record(&sim->timeline, sim->frame)->particle_count);
}

mpm_header mpm_checkpoint_history_header(const mpm_sim* sim, int64_t first_frame) {
  return header_for(sim, first_frame, first_frame + HISTORY_FILE_ROWS - 1, -1);
}

static mpm_status outcome(const writing* job, bool done, mpm_error* error) {
  return done ? MPM_OK : mpm_file_failure(job->path, "cannot be written", error);
}

static mpm_status begin(writing* job, mpm_error* error) {
  const mpm_ranks* ranks = &job->sim->ranks;
  job->chunk = malloc(FORMAT_CHUNK_BYTES);
  job->counts = calloc(2 * (size_t)ranks->count, sizeof(int64_t));
  MPM_TRY(outcome(job, job->chunk && job->counts, error));
  job->checksums = job->counts + ranks->count;
  MPM_TRY(outcome(job, mpm_file_may_reach(format_file_bytes(&job->header)), error));
  if (ranks->rank > 0) {
    return MPM_OK;
  }
  job->file = mpm_draft_begin(job->path, &job->draft);
  MPM_TRY(outcome(job, job->file >= 0, error));
  return mpm_folder_may_replace(job->path)
             ? MPM_OK
             : mpm_file_fault(job->path,
                              "is not a checkpoint that this ParaMPM may replace. Move it away",
                              error);
}

typedef void (*putter)(const writing* job, int64_t n, uint8_t* bytes);

static void put_particle(const writing* job, int64_t n, uint8_t* bytes) {
  mpm_format_put_particle(&job->header, &job->sim->population, n, bytes);
}

static void put_record(const writing* job, int64_t n, uint8_t* bytes) {
  mpm_format_put_record(&job->header,
                        timeline_record(&job->sim->timeline, job->header.first_frame + n), bytes);
}

static bool write_rows(const writing* job, putter put, int64_t count, int64_t each, int64_t at,
                       uint32_t* checksum) {
  for (int64_t n = 0; n < count;) {
    int64_t filled = 0;
    for (; n < count && filled + each <= FORMAT_CHUNK_BYTES; filled += each) {
      put(job, n++, job->chunk + filled);
    }
    *checksum = mpm_checksum(*checksum, job->chunk, (size_t)filled);
    if (!mpm_file_write(job->file, job->chunk, filled, at)) {
      return false;
    }
    at += filled;
  }
  return true;
}

static bool write_own_particles(writing* job, uint32_t* checksum) {
  const int own = job->sim->ranks.rank;
  int64_t before = 0;
  for (int rank = 0; rank < own; rank++) {
    before += job->counts[rank];
  }
  if (job->counts[own] == 0) {
    return true;
  }
  int64_t unused = 0;
  job->file = own == 0 ? job->file : mpm_file_open(job->draft.text, O_WRONLY, &unused);
  return job->file >= 0 &&
         write_rows(job, put_particle, job->counts[own], format_particle_bytes(&job->header),
                    format_particle_at(&job->header, before), checksum) &&
         (own == 0 || fsync(job->file) == 0);
}

static bool finish(writing* job) {
  mpm_header* header = &job->header;
  for (int rank = 0; rank < job->sim->ranks.count; rank++) {
    header->particles_checksum =
        mpm_checksum_join(header->particles_checksum, (uint32_t)job->checksums[rank],
                          job->counts[rank] * format_particle_bytes(header));
  }
  if (!write_rows(job, put_record, header->frame - header->first_frame + 1,
                  format_record_bytes(header), FORMAT_HEADER_BYTES, &header->history_checksum)) {
    return false;
  }
  mpm_format_put_header(header, job->chunk);
  return mpm_file_write(job->file, job->chunk, FORMAT_HEADER_BYTES, 0) && fsync(job->file) == 0 &&
         rename(job->draft.text, job->path) == 0;
}

static mpm_status write_together(writing* job, mpm_error* error) {
  mpm_ranks* ranks = &job->sim->ranks;
  MPM_TRY(mpm_checkpoint_share(ranks, begin(job, error), error));
  MPM_TRY(mpm_ranks_broadcast(ranks, 0, &job->draft, sizeof job->draft, error));
  const int64_t count = job->header.particle_count < 0 ? 0 : job->sim->population.particles.count;
  MPM_TRY(mpm_ranks_gather(ranks, &count, job->counts, 1, error));
  uint32_t checksum = 0;
  MPM_TRY(
      mpm_checkpoint_share(ranks, outcome(job, write_own_particles(job, &checksum), error), error));
  MPM_TRY(mpm_ranks_gather(ranks, &(int64_t){checksum}, job->checksums, 1, error));
  return mpm_checkpoint_share(ranks, outcome(job, ranks->rank > 0 || finish(job), error), error);
}

mpm_status mpm_checkpoint_write(mpm_sim* sim, const char* path, mpm_header header,
                                mpm_error* error) {
  writing job = {.sim = sim, .path = path, .header = header, .file = -1};
  const mpm_status status = write_together(&job, error);
  if (job.file >= 0) {
    if (status != MPM_OK && sim->ranks.rank == 0) {
      (void)unlink(job.draft.text);
    }
    (void)close(job.file);
  }
  free(job.chunk);
  free(job.counts);
  return status;
}
