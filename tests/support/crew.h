/* Ranks for the tests, with no MPI: threads that take turns, so that checks and the emulated GPU
 * need no locks. It aborts where real ranks would hang, or be sent what they did not expect. */
#ifndef MPM_TESTS_CREW_H
#define MPM_TESTS_CREW_H

#include "support/scenes.h"

enum { MOST_CREW = 8 };

/* Has each of `count` ranks do the job. Within it, new_sim makes a simulation that they share. */
void on_ranks(int count, void (*job)(int rank, void* context), void* context);

/* A frame, put together from the ranks' pieces. All zero is empty. */
typedef struct {
  int64_t ids;        /* one past the highest */
  int64_t count;      /* of particles */
  double* fields[32]; /* by field and id; NaN for an id that no rank had */
  mpm_info infos[MOST_CREW];
  uint64_t hashes[MOST_CREW];
  double* history; /* every column in turn */
  size_t history_length;
} whole_frame;

/* All ranks call it. It checks that their ids rise, are no other's and add up to the total, and
 * that their histories are the same. */
void add_piece(whole_frame* whole, mpm_sim* sim);
void free_whole(whole_frame* whole);

#endif
