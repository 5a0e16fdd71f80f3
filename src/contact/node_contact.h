/* Contact between fields at their nodes, by the impulses of Bardenhagen et al. 2000: one that keeps
 * the gap from closing past zero, and Coulomb friction with it. Each takes kinetic energy or none,
 * and acts on both fields at one point, so it keeps momentum and angular momentum. */
#ifndef MPM_CONTACT_NODE_CONTACT_H
#define MPM_CONTACT_NODE_CONTACT_H

#include "contact/rigid_body.h"

/* A deformable field's node that is in a pair. */
typedef struct {
  double velocity[3], free_velocity[3]; /* the second is before Rigid bodies act */
  double kick[3];       /* what its own forces have yet to add in its present step */
  double alone[3];      /* its velocity at the end of that step, were there no contact in it */
  double warm_start[3]; /* with Damping: what contact added in the step before */
  double inverse_mass;
  int32_t subsystem;
  int32_t slot, n; /* of its block in the subsystem's list, and in that block */
  int32_t gripped; /* its number among those that grips hold, or -1 */
} mpm_contact_node;

/* Along an axis that a grip holds, the grip takes what contact gives the node. */
typedef struct {
  int32_t grips[3]; /* by axis, or -1 */
  bool is_fixed;    /* along all of them, and then its inverse mass is all but 0 */
  double place[3];
  double taken[3], free_taken[3]; /* in this step, as the node's two velocities are */
} mpm_gripped_node;

/* Of its own inverse mass, what such a node is left, so that no constraint's mass is infinite. */
#define GRIPPED_MOBILITY 1e-6

typedef struct {
  int32_t first, second; /* nodes; the second is not used against a Rigid body */
  double normal[3];      /* from the first, or 0 if they are glued */
  double weight;         /* those of a constraint add up to 1 */
  double friction;
  double mass; /* the impulse that changes their sliding by 1. A Rigid body takes no part in it. */
  double sticking;   /* the part of their sliding that friction has taken in this step */
  double rubbing[3]; /* the impulse with which it has done so */
  double arm[3];     /* from a Rigid body's centre */
} mpm_node_pair;

/* Some consecutive pairs, whose mean gap may not close past zero. */
typedef struct {
  int32_t first, count;
  int32_t body; /* the Rigid one that is second in them all, or -1 */
  int32_t next; /* on the same body, or crowded and on none; or -1 */
  bool glued;   /* it is one pair, which moves as one */
  bool crowded; /* another has one of its nodes */
  bool presses; /* in this step */
  bool rubs;    /* likewise */
  double gap;
  double mass; /* the impulse that changes their mean speed of parting by 1 */
} mpm_constraint;

typedef struct {
  mpm_list nodes, gripped, pairs, constraints;
  int32_t firsts[1 + MPM_MAX_BODIES]; /* crowded and on no Rigid body; and then on each */
  bool any_rigid, any_rough_rigid;
} mpm_node_contacts;

static inline mpm_contact_node* contact_node(const mpm_node_contacts* contacts, int64_t n) {
  return LIST_OF(mpm_contact_node, contacts->nodes) + n;
}

/* NULL unless a grip holds it. */
static inline mpm_gripped_node* gripped_node(const mpm_node_contacts* contacts,
                                             const mpm_contact_node* node) {
  return node->gripped < 0 ? NULL : LIST_OF(mpm_gripped_node, contacts->gripped) + node->gripped;
}

static inline double inverse_mass_along(const mpm_node_contacts* contacts, int32_t n,
                                        const double direction[3]) {
  const mpm_contact_node* node = contact_node(contacts, n);
  const mpm_gripped_node* held = gripped_node(contacts, node);
  double part = 1;
  for (int a = 0; held && !held->is_fixed && a < 3; a++) {
    part -= held->grips[a] < 0 ? 0 : direction[a] * direction[a];
  }
  return greater(part, GRIPPED_MOBILITY) * node->inverse_mass;
}

/* With fewer, a pass over them is done before another thread has started. */
enum { CONTACT_NODES_A_THREAD = 2048 };

/* Those between deformable fields. No gap may close within `step`. */
void mpm_node_contacts_solve(mpm_node_contacts* contacts, int threads, double step);
/* Notes the nodes' velocities, or `again` goes back to them. */
void mpm_node_contacts_restart(mpm_node_contacts* contacts, bool again);
/* Those on Rigid bodies, which are left with their new motion, and a mobility that allows for the
 * nodes that press on them. */
void mpm_node_contacts_solve_rigid(mpm_node_contacts* contacts, const mpm_rigid_bodies* rigid,
                                   double step);
/* Then the nodes that press on Rigid bodies follow any further change in those, and the gaps
 * advance by `time`. Adds friction's work, and returns the nodes' top speed. */
double mpm_node_contacts_finish(mpm_node_contacts* contacts, const mpm_rigid_bodies* rigid,
                                int threads, double time, mpm_works* works);

#endif
