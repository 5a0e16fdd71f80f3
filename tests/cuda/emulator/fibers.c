/* Built without sanitizers, which would take each switch for a leap out of the stack. Switches are
 * many, so swapcontext and its system call only start the fibers. */
#include "cuda/emulator/fibers.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
  MOST_LANES = 128,
  /* Not a power of two, or all the stacks would share a few cache sets. */
  STACK_BYTES = (1 << 17) + 1600,
  SHUFFLE_TABLES = 61,
  MOST_SHARED_SIZES = 64
};

typedef struct {
  void* words[5];
} resume_point;

fiber_identity fibers_now;

static struct {
  resume_point host, lanes[MOST_LANES];
  bool started;
  int lane_count;
  void (*body)(const void*);
  const void* context;
  fiber_order order;

  const uint8_t* turns; /* this round's order */
  int turn, ended;
  unsigned round;
  void* shared;

  uint8_t orders[SHUFFLED + SHUFFLE_TABLES][MOST_LANES];
} fibers;

/* A caller must not count on the registers that a switch seems to leave alone. */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

#ifdef __x86_64__
/* The same as below, in the same words, but with no call that never returns. After such a call the
 * processor guesses each return wrongly. */
OPAQUE static void switch_to(resume_point* from, resume_point* to) {
  __asm__ volatile("lea 1f(%%rip), %%rax\n"
                   "mov %%rbp, 0(%0); mov %%rax, 8(%0); mov %%rsp, 16(%0)\n"
                   "mov 0(%1), %%rbp; mov 16(%1), %%rsp; jmp *8(%1)\n"
                   "1:"
                   : "+D"(from), "+S"(to)
                   :
                   : "rax", "rbx", "r12", "r13", "r14", "r15", "memory");
}
#else
OPAQUE static void resume(resume_point* point) {
  __builtin_longjmp(point->words, 1);
}

OPAQUE static void switch_to(resume_point* from, resume_point* to) {
  if (!__builtin_setjmp(from->words)) {
    resume(to);
  }
}
#endif

static void diverged(void) {
  (void)fprintf(stderr, "The lanes of a group did not all reach a barrier.\n");
  abort();
}

static resume_point* begin_round(void) {
  fibers.round++;
  fibers.turns =
      fibers.orders[fibers.order + (fibers.order == SHUFFLED ? fibers.round % SHUFFLE_TABLES : 0)];
  fibers.turn = 0;
  fibers.ended = 0;
  fibers_now.lane = fibers.turns[0];
  return &fibers.lanes[fibers_now.lane];
}

static void end_turn(void) {
  resume_point* own = &fibers.lanes[fibers_now.lane];
  if (++fibers.turn < fibers.lane_count) {
    fibers_now.lane = fibers.turns[fibers.turn];
    switch_to(own, &fibers.lanes[fibers_now.lane]);
  } else if (fibers.ended == fibers.lane_count) {
    switch_to(own, &fibers.host);
  } else if (fibers.ended == 0) {
    switch_to(own, begin_round());
  } else {
    diverged();
  }
}

void fibers_meet(void) {
  end_turn();
}

static void live(void) {
  switch_to(&fibers.lanes[fibers_now.lane], &fibers.host);
  for (;;) {
    fibers.body(fibers.context);
    fibers.ended++;
    end_turn();
  }
}

static void make_orders(void) {
  uint32_t random = 1;
  for (int table = 0; table < SHUFFLED + SHUFFLE_TABLES; table++) {
    for (int turn = 0; turn < fibers.lane_count; turn++) {
      random = random * 1664525U + 1013904223U;
      const int other = table < SHUFFLED ? turn : (int)(random >> 16) % (turn + 1);
      fibers.orders[table][turn] = fibers.orders[table][other];
      fibers.orders[table][other] =
          (uint8_t)(table == BACKWARD ? fibers.lane_count - 1 - turn : turn);
    }
  }
}

OPAQUE static void start_fiber(int lane) {
  static _Alignas(64) char stacks[MOST_LANES][STACK_BYTES];
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stacks[lane], .ss_size = STACK_BYTES};
  makecontext(&context, live, 0);
  fibers_now.lane = lane;
  if (!__builtin_setjmp(fibers.host.words)) {
    setcontext(&context);
  }
}

void fibers_launch(void (*lane)(const void* context), const void* context, int groups, int lanes,
                   fiber_order order) {
  if (!fibers.started) {
    fibers.started = true;
    for (int n = 0; n < MOST_LANES; n++) {
      start_fiber(n);
    }
  }
  if (lanes != fibers.lane_count) {
    fibers.lane_count = lanes;
    make_orders();
  }
  fibers.body = lane;
  fibers.context = context;
  fibers.order = order;
  fibers_now.groups = groups;
  /* A prime above any count of groups, so that its multiples visit each of them once. */
  const int64_t stride = order == SHUFFLED ? 2147483647 : (order == BACKWARD ? groups - 1 : 1);
  for (int64_t n = 0; n < groups; n++) {
    fibers_now.group = (int)((n + (order != FORWARD)) * stride % groups);
    switch_to(&fibers.host, begin_round());
    fibers.shared = NULL;
  }
}

/* One for each size, so that ASan guards its ends. To free it after each group is slow there. */
static void* block_of(size_t bytes) {
  static struct {
    size_t bytes;
    void* data;
  } blocks[MOST_SHARED_SIZES];
  for (int i = 0; i < MOST_SHARED_SIZES; i++) {
    if (!blocks[i].data && posix_memalign(&blocks[i].data, 16, bytes) == 0) {
      blocks[i].bytes = bytes;
    }
    if (blocks[i].bytes == bytes) {
      return blocks[i].data;
    }
  }
  abort();
}

void* fibers_shared(size_t bytes) {
  if (!fibers.shared) {
    fibers.shared = memset(block_of(bytes), 0xff, bytes);
  }
  return fibers.shared;
}
