/* The 3D splash beside a direct port, for tools/gpu-check, which has no Python. */
#ifndef MPM_TESTS_BENCH_BESIDE_PORT_H
#define MPM_TESTS_BENCH_BESIDE_PORT_H

#include "bench/port.h"

#include <stdbool.h>

typedef double (*port_runner)(const port_scene* scene, int steps);

/* Whether it leaves particles where we do, after 100 steps of a small splash. Prints how near. */
bool port_agrees(port_runner port, const char* target);

/* Runs the splash a part at a time, with the port after each part, and prints a table. */
void compare_through_splash(port_runner port, const char* target, int64_t count);

#endif
