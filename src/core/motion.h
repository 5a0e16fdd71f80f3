/* A collider's motion: from the user's table, and what bounds it. */
#ifndef MPM_CORE_MOTION_H
#define MPM_CORE_MOTION_H

#include "colliders/collider.h"
#include "support/memory.h"

/* Leaves mpm_motion_rows for all time, even with no table. The caller frees them, on failure too.
 */
mpm_status mpm_motion_read(const mpm_collider_def* def, int dimension, mpm_memory* memory,
                           mpm_buffer* rows, int64_t* count, mpm_error* error);

/* The most that a point within `radius` of the pivot moves in unit time, from `from` until *until.
 * That is first brought forward to where the table's next row begins. */
double mpm_motion_speed(const mpm_collider* collider, double radius, double from, double* until);

/* The most that it is ever displaced along an axis. Infinite if it turns or has a steady velocity.
 */
double mpm_motion_range(const mpm_collider* collider);

#endif
