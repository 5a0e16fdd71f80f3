/* MPI ranks of one thread each, against one rank with as many threads, on a dam break:
 *
 *   mpiexec -n 2 --bind-to none bench_ranks [cells a side (50)] [rounds (5)]
 *
 * It fails unless the two give the same flow. */
#include "ranks/dam_break.h"

#include <parampm_mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAMES = 4, MOST_ROUNDS = 99 };

typedef struct {
  double rate, peak_bytes, halo_bytes_a_step; /* the last two are the most of any rank */
  double energy, particles, steps;
} outcome;

static outcome run_on(MPI_Comm communicator, int threads, int cells) {
  mpm_ranks_def ranks;
  mpm_ranks_def_init_mpi(&ranks, sizeof ranks, communicator);
  share_new_sims(&ranks);
  setup given = default_setup();
  given.block.dimension = 3;
  given.run.backend = MPM_BACKEND_OPENMP;
  given.run.threads = threads;
  mpm_run_def run = frames_of(&given, 0.6 / cells, FRAMES);
  run.method = MPM_CLASSIC;
  mpm_sim* sim = start_scene(dam_break(&given, cells, 1e6), &run);
  share_new_sims(NULL);
  seek(sim, 0);
  const double started = seconds_now();
  seek(sim, FRAMES);
  const double seconds = seconds_now() - started;
  const mpm_info info = info_of(sim);
  const double steps = (double)info.steps;
  const double particles = (double)info.total_particle_count;
  double most[2] = {(double)info.peak_memory_bytes, (double)info.halo_bytes / steps};
  MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_DOUBLE, MPI_MAX, communicator);
  const double energy = history_at(sim, "KineticEnergy", FRAMES, 0);
  mpm_sim_destroy(sim);
  return (outcome){particles * steps / seconds, most[0], most[1], energy, particles, steps};
}

/* MPI_Barrier would spin, and take a core from the threads. */
static void sleep_until_all_come(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int come = 0; !come;) {
    (void)nanosleep(&(struct timespec){0, 20000000}, NULL);
    MPI_Test(&request, &come, MPI_STATUS_IGNORE);
  }
}

static int by_size(const void* one, const void* other) {
  return (*(const double*)one > *(const double*)other) -
         (*(const double*)one < *(const double*)other);
}

int main(int argc, char** argv) {
  int rank = 0;
  int count = 0;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  const int cells = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 50;
  const int rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 5;
  if (cells < 1 || rounds < 1 || rounds > MOST_ROUNDS) {
    printf("usage: %s [cells a side] [rounds, up to %d]\n", argv[0], MOST_ROUNDS);
    MPI_Finalize();
    return EXIT_FAILURE;
  }

  outcome one = {0};
  outcome many = {0};
  double ratios[MOST_ROUNDS];
  for (int round = 0; round < rounds; round++) {
    one = rank == 0 ? run_on(MPI_COMM_SELF, count, cells) : one;
    sleep_until_all_come();
    many = run_on(MPI_COMM_WORLD, 1, cells);
    if (rank == 0) {
      ratios[round] = many.rate / one.rate;
      printf("%.1f million particle-steps a second as threads, %.1f as ranks\n", one.rate / 1e6,
             many.rate / 1e6);
    }
  }
  MPI_Finalize();
  if (rank > 0) {
    return EXIT_SUCCESS;
  }
  qsort(ratios, (size_t)rounds, sizeof *ratios, by_size);
  printf("%.0f particles, %.0f steps, %d ranks\n"
         "Rate: %.0f %% of the threads' (median; %.0f to %.0f %%)\n"
         "Peak memory of a rank: %.1f MiB, %.0f %% of the one rank's %.1f\n"
         "Halo sent by a rank: %.0f bytes a step\n",
         many.particles, many.steps, count, 100 * ratios[rounds / 2], 100 * ratios[0],
         100 * ratios[rounds - 1], many.peak_bytes / (1 << 20),
         100 * many.peak_bytes / one.peak_bytes, one.peak_bytes / (1 << 20),
         many.halo_bytes_a_step);
  const bool same = many.steps == one.steps && fabs(many.energy / one.energy - 1) < 1e-4;
  printf("Kinetic energy: %.7g as threads, %.7g as ranks\n", one.energy, many.energy);
  return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
