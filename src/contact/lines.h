/* What flows meets a solid by one constraint for each line of nodes through its surface: that no
 * volume passes there. To stop each node would make the solid act a cell larger all round. As at a
 * mirror wall, the nodes in front may now approach while those behind recede.
 *
 * On a face that is askew, lines turn and merge on their way in. An outer node that was left on a
 * line of its own would be stopped, and make the face rough. */
#ifndef MPM_CONTACT_LINES_H
#define MPM_CONTACT_LINES_H

#include "contact/field_grid.h"

/* Links the shared field's pairs along their lines, and weighs them. They must have their gaps. */
void mpm_join_lines(const mpm_field_grid* grid, const mpm_contact_context* context,
                    mpm_field_pair* pairs, int64_t count);

#endif
