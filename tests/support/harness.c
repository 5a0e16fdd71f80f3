#include "support/harness.h"

#include "support/crew.h"

enum { SKIPPED = 77 };

static int failures;

void check_at(const char* file, int line, const char* what, bool holds) {
  if (!holds) {
    printf("%s:%d: not so: %s\n", file, line, what);
    failures++;
  }
}

void check_near_at(const char* file, int line, const char* what, double value, double expected,
                   double tolerance) {
  if (!(fabs(value - expected) <= tolerance)) {
    printf("%s:%d: %s is %.12g, not within %g of %.12g\n", file, line, what, value, tolerance,
           expected);
    failures++;
  }
}

void check_within_at(const char* file, int line, const char* what, double value, double expected,
                     double part) {
  printf("       %s is %.5g, %+.2f %% from %.5g\n", what, value, 100 * (value / expected - 1),
         expected);
  check_near_at(file, line, what, value, expected, part * fabs(expected));
}

void check_failure_at(const char* file, int line, mpm_status status, mpm_status expected,
                      const mpm_error* error, const char* words) {
  if (status != expected || !strstr(error->message, words)) {
    printf("%s:%d: wanted status %d and \"%s\", got %d and \"%s\"\n", file, line, expected, words,
           status, status == MPM_OK ? "" : error->message);
    failures++;
  }
}

typedef struct {
  const test_case* test;
  setup given;
} shared_case;

static void run_as_rank(int rank, void* context) {
  (void)rank;
  const shared_case* job = context;
  job->test->run(job->given);
}

static void run_case(const test_case* test, setup given, int variant) {
  given.block.dimension = 2 + variant / 2;
  given.run.precision = variant % 2 ? MPM_DOUBLE : MPM_SINGLE;
  const int before = failures;
  const double started = seconds_now();
  const char* ranks = getenv("MPM_TEST_RANKS");
  if (ranks) {
    on_ranks((int)strtol(ranks, NULL, 10), run_as_rank, &(shared_case){test, given});
  } else {
    test->run(given);
  }
  printf("%s %s, %dD %s%s (%.2f s)\n", failures == before ? "ok    " : "FAILED", test->name,
         (int)given.block.dimension, variant % 2 ? "double" : "single",
         given.run.method == MPM_ACCURATE ? ", Accurate" : "", seconds_now() - started);
  (void)fflush(stdout);
}

static void run_variant(const test_case* test, setup given, int variant) {
  if (variant == 3 && getenv("MPM_TEST_NO_3D_DOUBLE")) {
    return;
  }
  run_case(test, given, variant);
  if (test->both_methods && (variant == 1 || variant == 2)) {
    given.run.method = MPM_ACCURATE;
    run_case(test, given, variant);
  }
}

int run_cases(int argc, char** argv, const test_case* cases, size_t count) {
  setup given = default_setup();
  if (argc < 2 || !choose_target(argv[1], &given.run)) {
    printf("usage: %s serial|baseline|avx2|avx512|cuda|opencl [part of a case's name]\n", argv[0]);
    return EXIT_FAILURE;
  }
  mpm_error error;
  if (setup_status(&given, 0, &error) == MPM_UNAVAILABLE) {
    printf("Skipped. %s\n", error.message);
    return SKIPPED;
  }
  int ran = 0;
  for (size_t i = 0; i < count; i++) {
    for (int variant = 0; variant < 4; variant += getenv("MPM_FINENESS") ? 4 : cases[i].stride) {
      if (argc < 3 || strstr(cases[i].name, argv[2])) {
        run_variant(&cases[i], given, variant);
        ran++;
      }
    }
  }
  return ran > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
