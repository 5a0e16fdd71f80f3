/* The velocities of the nodes in contact: from their backends, on through a step, and back. */
#ifndef MPM_CONTACT_NODE_KICKS_H
#define MPM_CONTACT_NODE_KICKS_H

#include "contact/survey.h"

/* Every rank makes these three calls. */

/* Damping goes by a node's net force, and acts before contact has balanced that. So a subsystem's
 * grid update is given the last step's contact too, which the next takes back. */
mpm_status mpm_nodes_warm_start(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                                mpm_error* error);
/* After that update: finds the kicks that it gave. */
mpm_status mpm_nodes_load_kicks(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                                mpm_error* error);
/* With what is left of their kicks. */
mpm_status mpm_nodes_store(mpm_survey* survey, mpm_contact_context* context, int subsystem,
                           mpm_error* error);

/* Moves a part of each kick into its velocity. The parts are by subsystem. */
void mpm_nodes_spread_kicks(mpm_survey* survey, const mpm_contact_context* context,
                            const double* parts);

#endif
