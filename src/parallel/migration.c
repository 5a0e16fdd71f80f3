/* Handing particles over to the ranks that own their blocks. The population's arrays move one at a
 * time and in place, so that a rank never needs room for its particles twice. */
#include "parallel/partition.h"
#include "timeline/seeding.h"

#include <stdlib.h>
#include <string.h>

enum {
  /* When more than this part of them moves, the backend gives up its memory for the purpose. */
  MANY_MOVE = 8
};

typedef struct {
  int32_t row, owner;
} leaver;

typedef struct {
  int32_t id;
  int32_t turn; /* in which it came */
  int32_t row;  /* that it takes */
} arrival;

typedef struct {
  mpm_sim* sim;
  int64_t leaving, staying, arriving;
  int64_t *out_counts, *in_counts, *cursors;
  mpm_buffer by_rank, leavers, arrivals, spare;
} handover;

static mpm_status allocate(const handover* job, mpm_buffer* buffer, int64_t count, size_t each,
                           mpm_error* error) {
  return mpm_buffer_allocate(&job->sim->memory, buffer, (size_t)count * each + 1)
             ? MPM_OK
             : mpm_memory_failure(&job->sim->memory, error);
}

static mpm_status list_leavers(handover* job, mpm_error* error) {
  mpm_sim* sim = job->sim;
  const mpm_population* all = &sim->population;
  MPM_TRY(allocate(job, &job->spare, all->particles.count, sizeof(int32_t), error));
  int32_t* owners = job->spare.data;
  MPM_TRY(mpm_division_make(&sim->ranks, &all->particles, sim->plan.model.domain.dimension,
                            &sim->memory, owners, error));
  /* One that is out of order leaves too, and comes back in its place. */
  int32_t last_id = -1;
  for (int64_t row = 0; row < all->particles.count; row++) {
    if (owners[row] == sim->ranks.rank && all->tags[row].id > last_id) {
      last_id = all->tags[row].id;
      owners[row] = -1;
      job->staying++;
    }
  }
  MPM_TRY(allocate(job, &job->leavers, all->particles.count - job->staying, sizeof(leaver), error));
  for (int32_t row = 0; row < all->particles.count; row++) {
    if (owners[row] >= 0) {
      ((leaver*)job->leavers.data)[job->leaving++] = (leaver){row, owners[row]};
      job->out_counts[owners[row]]++;
    }
  }
  mpm_buffer_free(&sim->memory, &job->spare);
  return MPM_OK;
}

static mpm_status make_room(handover* job, mpm_error* error) {
  mpm_sim* sim = job->sim;
  MPM_TRY(mpm_ranks_deal(&sim->ranks, job->out_counts, NULL, job->in_counts, NULL, sizeof(int64_t),
                         error));
  for (int rank = 0; rank < sim->ranks.count; rank++) {
    job->arriving += job->in_counts[rank];
  }
  const int64_t moving = job->leaving > job->arriving ? job->leaving : job->arriving;
  if (moving > sim->population.particles.capacity / MANY_MOVE) {
    mpm_sim_drop_backend(sim);
  }
  MPM_TRY(mpm_population_reserve(sim, job->staying + job->arriving, error));
  MPM_TRY(allocate(job, &job->arrivals, job->arriving, sizeof(arrival), error));
  /* A row is the largest of the three. */
  return allocate(job, &job->spare, moving, sim->population.particles.row_bytes, error);
}

/* Closes up those that stay, and leaves those that arrive after them. */
static mpm_status swap(const handover* job, char* array, size_t each, mpm_error* error) {
  const leaver* leavers = job->leavers.data;
  for (int64_t rank = 0, start = 0; rank < job->sim->ranks.count; rank++) {
    job->cursors[rank] = start;
    start += job->out_counts[rank];
  }
  for (size_t i = 0; i < (size_t)job->leaving; i++) {
    const size_t row = (size_t)leavers[i].row;
    const size_t next =
        (size_t)(i + 1 < (size_t)job->leaving ? leavers[i + 1].row : job->leaving + job->staying);
    memcpy((char*)job->spare.data + (size_t)job->cursors[leavers[i].owner]++ * each,
           array + row * each, each);
    memmove(array + (row - i) * each, array + (row + 1) * each, (next - row - 1) * each);
  }
  return mpm_ranks_deal(&job->sim->ranks, job->spare.data, job->out_counts,
                        array + (size_t)job->staying * each, job->in_counts, each, error);
}

static int by_id(const void* one, const void* other) {
  const int32_t a = ((const arrival*)one)->id;
  const int32_t b = ((const arrival*)other)->id;
  return (a > b) - (a < b);
}

static void find_rows(const handover* job, const mpm_tag* tags) {
  arrival* arrivals = job->arrivals.data;
  for (int32_t turn = 0; turn < job->arriving; turn++) {
    arrivals[turn] = (arrival){tags[job->staying + turn].id, turn, 0};
  }
  qsort(arrivals, (size_t)job->arriving, sizeof *arrivals, by_id);
  int32_t before = 0;
  for (int32_t i = 0; i < job->arriving; i++) {
    while (before < job->staying && tags[before].id < arrivals[i].id) {
      before++;
    }
    arrivals[i].row = before + i;
  }
}

static void merge(const handover* job, char* array, size_t each) {
  const char* arrived =
      memcpy(job->spare.data, array + (size_t)job->staying * each, (size_t)job->arriving * each);
  size_t end = (size_t)(job->staying + job->arriving);
  for (size_t i = (size_t)job->arriving; i-- > 0;) {
    const arrival* own = (const arrival*)job->arrivals.data + i;
    const size_t row = (size_t)own->row;
    memmove(array + (row + 1) * each, array + (row - i) * each, (end - row - 1) * each);
    memcpy(array + row * each, arrived + (size_t)own->turn * each, each);
    end = row;
  }
}

static mpm_status hand_over(handover* job, mpm_error* error) {
  const ptrdiff_t ranks = job->sim->ranks.count;
  MPM_TRY(allocate(job, &job->by_rank, 3 * ranks, sizeof(int64_t), error));
  job->out_counts = memset(job->by_rank.data, 0, job->by_rank.bytes);
  job->in_counts = job->out_counts + ranks;
  job->cursors = job->in_counts + ranks;
  MPM_TRY(list_leavers(job, error));
  MPM_TRY(make_room(job, error));

  mpm_population* all = &job->sim->population;
  char* const arrays[] = {(char*)all->tags, (char*)all->particles.sites, all->particles.rows};
  const size_t sizes[] = {sizeof(mpm_tag), sizeof(mpm_site), all->particles.row_bytes};
  for (int i = 0; i < 3; i++) {
    MPM_TRY(swap(job, arrays[i], sizes[i], error));
    if (i == 0) {
      find_rows(job, all->tags);
    }
    merge(job, arrays[i], sizes[i]);
  }
  all->particles.count = job->staying + job->arriving;
  if (job->leaving + job->arriving > 0) {
    job->sim->backend_rows = 0;
  }
  return MPM_OK;
}

mpm_status mpm_population_divide(mpm_sim* sim, mpm_error* error) {
  if (!ranks_are_many(&sim->ranks)) {
    return MPM_OK;
  }
  handover job = {.sim = sim};
  const mpm_status status = hand_over(&job, error);
  mpm_buffer* buffers[] = {&job.by_rank, &job.leavers, &job.arrivals, &job.spare};
  for (size_t i = 0; i < sizeof buffers / sizeof(mpm_buffer*); i++) {
    mpm_buffer_free(&sim->memory, buffers[i]);
  }
  return status;
}
