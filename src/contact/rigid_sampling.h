/* Finding the Rigid bodies' particles that are near other fields. */
#ifndef MPM_CONTACT_RIGID_SAMPLING_H
#define MPM_CONTACT_RIGID_SAMPLING_H

#include "contact/field_grid.h"
#include "contact/rigid_body.h"

/* Adds the Rigid bodies to the grid, with their weights where they will be after a time, and lists
 * their particles that are near other fields. False for want of memory. */
bool mpm_sample_rigid_bodies(mpm_field_grid* grid, const mpm_contact_context* context,
                             const mpm_rigid_bodies* rigid, double ahead, mpm_list* samples);

#endif
