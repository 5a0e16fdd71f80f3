/* Shares a ParaMPM simulation among the ranks of an MPI communicator:
 *
 *   mpm_ranks_def ranks;  mpm_ranks_def_init_mpi(&ranks, sizeof ranks, MPI_COMM_WORLD);
 *   mpm_sim* sim;         mpm_sim_create_shared(&ranks, &sim, &error);
 *
 * It is all in this header, so one build of the library serves any MPI, or none. MPI is called only
 * from the thread that calls the library, and its errors go to the communicator's handler. */
#ifndef PARAMPM_MPI_H
#define PARAMPM_MPI_H

#include "parampm.h"

#include <mpi.h>

/* No receive that could match this tag may be pending on the communicator during a call. */
#define MPM_MPI_TAG 19792

/* NOLINTBEGIN(performance-no-int-to-ptr, modernize-*): the context is a handle, and this is C */

static inline MPI_Comm mpm_mpi_communicator(void* context) {
  return MPI_Comm_f2c((MPI_Fint)(intptr_t)context);
}

static inline void mpm_mpi_reduce(void* context, mpm_reduction how, int64_t* values,
                                  int64_t count) {
  MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T,
                how == MPM_REDUCE_SUM ? MPI_SUM : MPI_MAX, mpm_mpi_communicator(context));
}

/* MPI counts in ints, so a long message goes in parts. */
static inline int mpm_mpi_part(const mpm_message* message, size_t done, size_t most) {
  const size_t left = message->bytes > done ? message->bytes - done : 0;
  return (int)(left < most ? left : most);
}

/* All ranks go through the distances in one order, so waiting for a batch cannot deadlock. */
static inline void mpm_mpi_exchange(void* context, const mpm_message* sends,
                                    const mpm_message* receives) {
  enum { BATCH = 64, PART = 1 << 30 };
  MPI_Comm communicator = mpm_mpi_communicator(context);
  MPI_Request requests[BATCH];
  int pending = 0;
  int rank = 0;
  int count = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &count);
  for (int distance = 1; distance < count; distance++) {
    const int to = (rank + distance) % count;
    const int from = (rank + count - distance) % count;
    for (size_t done = 0; done < sends[to].bytes || done < receives[from].bytes; done += PART) {
      const int in = mpm_mpi_part(&receives[from], done, PART);
      const int out = mpm_mpi_part(&sends[to], done, PART);
      if (in > 0) {
        MPI_Irecv((char*)receives[from].data + done, in, MPI_BYTE, from, MPM_MPI_TAG, communicator,
                  &requests[pending++]);
      }
      if (out > 0) {
        MPI_Isend((char*)sends[to].data + done, out, MPI_BYTE, to, MPM_MPI_TAG, communicator,
                  &requests[pending++]);
      }
      if (pending > BATCH - 2) {
        MPI_Waitall(pending, requests, MPI_STATUSES_IGNORE);
        pending = 0;
      }
    }
  }
  MPI_Waitall(pending, requests, MPI_STATUSES_IGNORE);
}

/* All ranks call this together. The communicator must outlive the simulation. */
static inline void mpm_ranks_def_init_mpi(mpm_ranks_def* def, size_t size, MPI_Comm communicator) {
  int numbers[4] = {0, 1, 0, 1};
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_rank(communicator, &numbers[0]);
  MPI_Comm_size(communicator, &numbers[1]);
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &numbers[2]);
  MPI_Comm_size(machine, &numbers[3]);
  MPI_Comm_free(&machine);

  mpm_ranks_def_init(def, size);
  def->rank = numbers[0];
  def->rank_count = numbers[1];
  def->machine_rank = numbers[2];
  def->machine_rank_count = numbers[3];
  def->context = (void*)(intptr_t)MPI_Comm_c2f(communicator);
  def->reduce = mpm_mpi_reduce;
  def->exchange = mpm_mpi_exchange;
}

/* NOLINTEND(performance-no-int-to-ptr, modernize-*) */

#endif
