/* The C tests' harness. A test program lists its cases, and is given a target to run them on:
 *
 *   program serial|baseline|avx2|avx512|cuda|opencl [part of a case's name]
 *
 * Each case runs in 2D and 3D and in both precisions, unless it is listed with SINGLE, which
 * leaves out double, or with ONCE. tools/validate sets MPM_FINENESS, and runs each once.
 * The block runs by Classic, and with BOTH also by Accurate in 2D double and 3D single.
 * MPM_TEST_NO_3D_DOUBLE leaves that variant out.
 * MPM_TEST_RANKS has that many ranks run each together. */
#ifndef MPM_TESTS_HARNESS_H
#define MPM_TESTS_HARNESS_H

#include "support/scenes.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char* name;
  void (*run)(setup given); /* given the default block on the target, to change as it likes */
  bool both_methods;
  int stride; /* through the four variants */
} test_case;

#define EACH(function)                                                                             \
  { #function, function, false, 1 }
#define BOTH(function)                                                                             \
  { #function, function, true, 1 }
#define SINGLE(function)                                                                           \
  { #function, function, false, 2 }
#define ONCE(function)                                                                             \
  { #function, function, false, 4 }

/* Exits with 77, which ctest reports as skipped, where the target cannot run. */
int run_cases(int argc, char** argv, const test_case* cases, size_t count);

#define TEST_MAIN(...)                                                                             \
  int main(int argc, char** argv) {                                                                \
    const test_case cases[] = {__VA_ARGS__};                                                       \
    return run_cases(argc, argv, cases, sizeof cases / sizeof cases[0]);                           \
  }

void check_at(const char* file, int line, const char* what, bool holds);
void check_near_at(const char* file, int line, const char* what, double value, double expected,
                   double tolerance);
void check_within_at(const char* file, int line, const char* what, double value, double expected,
                     double part);
void check_failure_at(const char* file, int line, mpm_status status, mpm_status expected,
                      const mpm_error* error, const char* words);

#define CHECK(condition) check_at(__FILE__, __LINE__, #condition, condition)
#define CHECK_NEAR(value, expected, tolerance)                                                     \
  check_near_at(__FILE__, __LINE__, #value, value, expected, tolerance)
/* Also prints the error, since the manual quotes it. */
#define CHECK_WITHIN(value, expected, part)                                                        \
  check_within_at(__FILE__, __LINE__, #value, value, expected, part)
/* The call gave this status, and a message with these words in it. */
#define CHECK_FAILURE(call, expected, error, words)                                                \
  check_failure_at(__FILE__, __LINE__, call, expected, error, words)

static inline double by_precision(const setup* given, double single, double twice) {
  return given->run.precision == MPM_SINGLE ? single : twice;
}

#endif
