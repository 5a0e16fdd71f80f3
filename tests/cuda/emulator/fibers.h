/* Runs a launch's groups one after another, and a group's lanes as fibers. A lane runs until it
 * meets the others or ends, so a missing barrier makes the result depend on the order. */
#ifndef MPM_TESTS_FIBERS_H
#define MPM_TESTS_FIBERS_H

#include <stddef.h>

typedef enum { FORWARD, BACKWARD, SHUFFLED } fiber_order;

typedef struct {
  int lane, group, groups;
} fiber_identity;

extern fiber_identity fibers_now;

/* The order is of both the groups and the lanes. Aborts if some lanes end while others wait. */
void fibers_launch(void (*lane)(const void* context), const void* context, int groups, int lanes,
                   fiber_order order);

/* Waits for every lane. */
void fibers_meet(void);

/* The group's shared memory, which starts full of NaNs. */
void* fibers_shared(size_t bytes);

#endif
