#include "contact/node_contact.h"

#include "support/threads.h"

/* Where three or more fields meet, each constraint upsets the others. */
enum { SWEEPS = 3 };
/* Friction's work is summed in parts that do not depend on the threads. */
enum { MAX_PARTS = 64, CONSTRAINTS_A_PART = 128 };

/* A constraint, with what it acts on. */
typedef struct {
  const mpm_node_contacts* contacts;
  mpm_constraint* own;
  mpm_node_pair *pairs, *end;
  mpm_rigid_body* body; /* or NULL */
} solving;

MPM_INLINE mpm_constraint* constraint_of(const mpm_node_contacts* contacts, int64_t n) {
  return LIST_OF(mpm_constraint, contacts->constraints) + n;
}

MPM_INLINE solving constraint_at(const mpm_node_contacts* contacts, mpm_rigid_body* body,
                                 int64_t n) {
  mpm_constraint* own = constraint_of(contacts, n);
  mpm_node_pair* pairs = LIST_OF(mpm_node_pair, contacts->pairs) + own->first;
  return (solving){contacts, own, pairs, pairs + own->count, body};
}

/* The velocity of the second, less the first's. */
MPM_INLINE void relative_velocity(const solving* job, const mpm_node_pair* pair,
                                  double relative[3]) {
  if (job->body) {
    motion_at(job->body->motion, pair->arm, relative);
  } else {
    copy3(contact_node(job->contacts, pair->second)->velocity, relative);
  }
  subtract3(relative, contact_node(job->contacts, pair->first)->velocity, relative);
}

MPM_INLINE double parting_speed(const solving* job) {
  double speed = 0;
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    double relative[3];
    relative_velocity(job, pair, relative);
    speed += pair->weight * dot3(relative, pair->normal);
  }
  return speed;
}

MPM_INLINE void change_velocity(const solving* job, int32_t n, double times,
                                const double change[3]) {
  mpm_contact_node* node = contact_node(job->contacts, n);
  mpm_gripped_node* held = gripped_node(job->contacts, node);
  if (!held) {
    move3(node->velocity, times, change);
    return;
  }
  for (int a = 0; a < 3; a++) {
    if (held->grips[a] >= 0) {
      held->taken[a] += times * change[a] / node->inverse_mass;
    } else {
      node->velocity[a] += times * change[a];
    }
  }
}

/* The second takes the impulse, and the first its opposite. */
MPM_INLINE void exchange(const solving* job, const mpm_node_pair* pair, const double impulse[3]) {
  change_velocity(job, pair->first, -contact_node(job->contacts, pair->first)->inverse_mass,
                  impulse);
  if (job->body) {
    double wrench[RIGID_FREEDOMS];
    wrench_of(impulse, pair->arm, wrench);
    add_wrench(job->body->wrench, 1, wrench);
  } else {
    change_velocity(job, pair->second, contact_node(job->contacts, pair->second)->inverse_mass,
                    impulse);
  }
}

/* Adds as much against the sliding as stops it, or as `limit` allows. */
MPM_INLINE void add_friction(const solving* job, mpm_node_pair* pair, double limit,
                             double impulse[3]) {
  double sliding[3];
  relative_velocity(job, pair, sliding);
  move3(sliding, -dot3(sliding, pair->normal), pair->normal);
  const double mass = pair->mass;
  const double speed = length3(sliding);
  pair->sticking = mass * speed <= limit ? 1 : limit / (mass * speed);
  move3(impulse, -pair->sticking * mass, sliding);
  if (!job->own->glued) {
    move3(pair->rubbing, -pair->sticking * mass, sliding);
    job->own->rubs = true;
  }
}

/* An overlap is stopped and not undone, which would add energy. */
MPM_INLINE void solve(const solving* job, double per_step) {
  const double pressing =
      -job->own->mass * (parting_speed(job) + greater(job->own->gap, 0) * per_step);
  job->own->presses = pressing > 0 || job->own->glued;
  for (mpm_node_pair* pair = job->pairs; job->own->presses && pair < job->end; pair++) {
    double impulse[3] = {0, 0, 0};
    move3(impulse, pair->weight * pressing, pair->normal);
    if (job->own->glued || pair->friction > 0) {
      add_friction(job, pair, job->own->glued ? MPM_FAR : pair->friction * pair->weight * pressing,
                   impulse);
    }
    exchange(job, pair, impulse);
  }
}

MPM_INLINE void forget_rubbing(const solving* job) {
  for (mpm_node_pair* pair = job->pairs; job->own->rubs && pair < job->end; pair++) {
    memset(pair->rubbing, 0, sizeof pair->rubbing);
  }
  job->own->rubs = false;
}

/* By the sliding that is left, so what sticks has none. */
MPM_INLINE double friction_work(const solving* job) {
  double work = 0;
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    double relative[3];
    relative_velocity(job, pair, relative);
    work -= dot3(pair->rubbing, relative);
  }
  return work;
}

static void add_mass(mpm_rigid_body* body, double mass, const double* wrench) {
  for (int i = 0; i < RIGID_FREEDOMS; i++) {
    for (int j = 0; j < RIGID_FREEDOMS; j++) {
      body->added_mass[i][j] += mass * wrench[i] * wrench[j];
    }
  }
}

/* The transpose of `follow`. Friction is in it too, or its impulse could fling a light body. */
static void add_masses(const solving* job, mpm_rigid_body* body) {
  double mean[RIGID_FREEDOMS] = {0};
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    double wrench[RIGID_FREEDOMS];
    wrench_of(pair->normal, pair->arm, wrench);
    add_wrench(mean, pair->weight, wrench);
    for (int a = 0; pair->sticking > 0 && a < 3; a++) {
      double across[3] = {a == 0, a == 1, a == 2};
      move3(across, -pair->normal[a], pair->normal);
      wrench_of(across, pair->arm, wrench);
      add_mass(body, pair->sticking / contact_node(job->contacts, pair->first)->inverse_mass,
               wrench);
    }
  }
  add_mass(body, job->own->mass, mean);
}

void mpm_node_contacts_restart(mpm_node_contacts* contacts, bool again) {
  for (int64_t n = 0; n < contacts->nodes.count; n++) {
    mpm_contact_node* node = contact_node(contacts, n);
    copy3(again ? node->free_velocity : node->velocity,
          again ? node->velocity : node->free_velocity);
  }
  for (int64_t n = 0; n < contacts->gripped.count; n++) {
    mpm_gripped_node* held = LIST_OF(mpm_gripped_node, contacts->gripped) + n;
    copy3(again ? held->free_taken : held->taken, again ? held->taken : held->free_taken);
  }
}

/* Gives the nodes the change in the body's motion since they were solved. */
static void follow(const solving* job, const mpm_rigid_body* body) {
  double motion[RIGID_FREEDOMS];
  subtract3(body->motion, body->guess, motion);
  subtract3(body->motion + 3, body->guess + 3, motion + 3);
  double parting = 0;
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    double change[3];
    motion_at(motion, pair->arm, change);
    const double along = dot3(change, pair->normal);
    parting += pair->weight * along;
    move3(change, -along, pair->normal);
    change_velocity(job, pair->first, pair->sticking, change);
  }
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    const mpm_contact_node* node = contact_node(job->contacts, pair->first);
    change_velocity(job, pair->first, pair->weight * job->own->mass * parting * node->inverse_mass,
                    pair->normal);
  }
}

static void follow_body(const mpm_node_contacts* contacts, const mpm_rigid_bodies* rigid,
                        int64_t number) {
  mpm_rigid_body* body = rigid_body(rigid, number);
  const bool changed = squared_distance3(body->motion, body->guess) > 0 ||
                       squared_distance3(body->motion + 3, body->guess + 3) > 0;
  for (int32_t n = changed ? contacts->firsts[1 + number] : -1; n >= 0;) {
    const solving job = constraint_at(contacts, body, n);
    if (job.own->presses) {
      follow(&job, body);
    }
    n = job.own->next;
  }
  memcpy(body->guess, body->motion, sizeof body->motion);
}

typedef struct {
  const mpm_node_contacts* contacts;
  double per_step;
} sweeping;

/* These share no node with another, so they may be taken in any order. */
static void solve_uncrowded(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const sweeping all = *(const sweeping*)context;
  for (int64_t n = begin; n < end; n++) {
    const solving job = constraint_at(all.contacts, NULL, n);
    if (!job.own->crowded && job.own->body < 0) {
      solve(&job, all.per_step);
    }
  }
}

void mpm_node_contacts_solve(mpm_node_contacts* contacts, int threads, double step) {
  const sweeping all = {contacts, 1 / step};
  mpm_parallel_for(mpm_threads_for(threads, contacts->nodes.count, CONTACT_NODES_A_THREAD),
                   contacts->constraints.count, solve_uncrowded, &all);
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    for (int32_t n = contacts->firsts[0]; n >= 0;) {
      const solving job = constraint_at(contacts, NULL, n);
      solve(&job, all.per_step);
      n = job.own->next;
    }
  }
}

/* One body after another, or a node that two press on would follow both, and gain energy. */
void mpm_node_contacts_solve_rigid(mpm_node_contacts* contacts, const mpm_rigid_bodies* rigid,
                                   double step) {
  for (int64_t body = 0; body < rigid->bodies.count; body++) {
    mpm_rigid_guess_motion(rigid_body(rigid, body));
    for (int32_t n = contacts->firsts[1 + body]; n >= 0;) {
      const solving job = constraint_at(contacts, rigid_body(rigid, body), n);
      forget_rubbing(&job);
      solve(&job, 1 / step);
      if (job.own->presses) {
        add_masses(&job, rigid_body(rigid, body));
      }
      n = job.own->next;
    }
    mpm_rigid_take_wrench(rigid_body(rigid, body));
    follow_body(contacts, rigid, body);
  }
}

typedef struct {
  double friction, top_speed_squared;
} part_sums;

typedef struct {
  const mpm_node_contacts* contacts;
  const mpm_rigid_bodies* rigid;
  double time;
  int64_t parts;
  part_sums* sums;
} finishing;

MPM_INLINE double speed_squared(const solving* job, int32_t n) {
  const double* velocity = contact_node(job->contacts, n)->velocity;
  return dot3(velocity, velocity);
}

MPM_INLINE void finish(const solving* job, double time, part_sums* sums) {
  job->own->gap += time * parting_speed(job);
  for (const mpm_node_pair* pair = job->pairs; pair < job->end; pair++) {
    const double own =
        greater(speed_squared(job, pair->first), job->body ? 0 : speed_squared(job, pair->second));
    sums->top_speed_squared = greater(sums->top_speed_squared, own);
  }
  if (job->own->rubs) {
    sums->friction += friction_work(job);
    forget_rubbing(job);
  }
}

static void finish_parts(const void* context, int64_t begin, int64_t end, int thread) {
  (void)thread;
  const finishing all = *(const finishing*)context;
  const int64_t count = all.contacts->constraints.count;
  for (int64_t part = begin; part < end; part++) {
    part_sums sums = {0, 0};
    for (int64_t n = count * part / all.parts, last = count * (part + 1) / all.parts; n < last;
         n++) {
      const int32_t body = constraint_of(all.contacts, n)->body;
      const solving job =
          constraint_at(all.contacts, body < 0 ? NULL : rigid_body(all.rigid, body), n);
      finish(&job, all.time, &sums);
    }
    all.sums[part] = sums;
  }
}

double mpm_node_contacts_finish(mpm_node_contacts* contacts, const mpm_rigid_bodies* rigid,
                                int threads, double time, mpm_works* works) {
  for (int64_t body = 0; body < rigid->bodies.count; body++) {
    follow_body(contacts, rigid, body);
  }
  part_sums sums[MAX_PARTS];
  const int64_t wanted = 1 + contacts->constraints.count / CONSTRAINTS_A_PART;
  const finishing all = {contacts, rigid, time, wanted < MAX_PARTS ? wanted : MAX_PARTS, sums};
  mpm_parallel_for(mpm_threads_for(threads, contacts->nodes.count, CONTACT_NODES_A_THREAD),
                   all.parts, finish_parts, &all);
  double top = 0;
  for (int64_t part = 0; part < all.parts; part++) {
    works->friction += sums[part].friction;
    top = greater(top, sums[part].top_speed_squared);
  }
  return sqrt(top);
}
