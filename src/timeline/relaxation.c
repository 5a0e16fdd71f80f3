/* Each round starts from rest, and its drag is critical for the slowest vibration that it lasts
 * long enough to settle. Rounds double in length until they gain, so no frequency need be known,
 * and a good guess costs little. */
#include "timeline/relaxation.h"

#include "scene/materials.h"
#include "setup/groundwater.h"
#include "solver/step.h"
#include "timeline/attachment.h"
#include "timeline/row_strain.h"

#include <string.h>

/* Of the RMS acceleration, over gravity: what is aimed for, what is not worth a longer round, and
 * what still counts as standing. */
#define BALANCED 2e-4
#define NEARLY_BALANCED 2e-3
#define STANDING 0.03
/* The drag times a round's length. */
#define ROUND_DRAG 6
/* The part of the imbalance that a round leaves. Under the first, its length is kept. */
#define GOOD_GAIN 0.3
#define SLIDING_GAIN 0.998
#define FLOWING_GAIN 1.01
enum { FIRST_ROUND_STEPS = 16, MAX_ROUNDS = 32 };
/* A round's length, in the time that a shear wave takes to cross the largest pile. The last two are
 * the longest: a beam bends far more slowly than it shears. */
#define FLOWING_CROSSINGS 0.125
#define SOIL_CROSSINGS 8
#define SOLID_CROSSINGS 512
/* Of the fastest wave over that of the softest stressed solid. */
#define MAX_SPEED_RATIO 10

static void make_elastic(mpm_material* made) {
  double* parameters = made->parameters;
  if (made->kind == MPM_METAL || made->kind == MPM_JOHNSON_COOK) {
    parameters[made->kind == MPM_METAL ? METAL_YIELD_STRESS : JOHNSON_COOK_A] = MPM_UNBOUNDED;
    made->list_count = made->kind == MPM_METAL ? 0 : made->list_count;
  } else if (made->kind == MPM_CONCRETE) {
    parameters[CONCRETE_TENSILE_STRENGTH] = parameters[CONCRETE_COMPRESSIVE_STRENGTH] =
        parameters[CONCRETE_FRACTURE_ENERGY] = parameters[CONCRETE_CRUSHING_ENERGY] = MPM_UNBOUNDED;
  } else if (made->kind == MPM_SNOW) {
    parameters[SNOW_CRITICAL_COMPRESSION] = parameters[SNOW_CRITICAL_STRETCH] = 0.5;
  } else if (made->kind == MPM_MUD) {
    parameters[MUD_VISCOSITY] = 0; /* so that it is seen at once to stand or to flow */
  }
}

static bool is_stressed_solid(const mpm_relaxation* job, int32_t body) {
  return job->present[body] && job->stressed[body] &&
         family_of(&job->model.materials[body]) != MPM_LIQUID;
}

/* NaN after a failure. */
static double imbalance_of(const mpm_relaxation* job, int64_t pile) {
  const mpm_imbalance* own = &job->imbalances[pile];
  return own->mass > 0 ? sqrt(own->squares / own->mass) : (double)NAN;
}

/* Pore water drains freely meanwhile. */
static double drained_wave_speed(const mpm_body_material* own) {
  return own->traits & MPM_HAS_PORE_WATER ? own->impedance / own->constants[MPM_DENSITY]
                                          : own->wave_speed;
}

void mpm_relaxation_model(const mpm_timeline* timeline, mpm_relaxation* job) {
  const mpm_plan* plan = &timeline->plan;
  const mpm_domain* domain = &plan->model.domain;
  job->model = plan->model;
  double slowest = MPM_FAR;
  for (int32_t n = 0; n < plan->model.body_count; n++) {
    slowest =
        fmin(slowest,
             is_stressed_solid(job, n) ? drained_wave_speed(&plan->model.materials[n]) : MPM_FAR);
  }
  for (int32_t n = 0; n < plan->model.body_count; n++) {
    const mpm_body_material* own = &plan->model.materials[n];
    mpm_material made = mpm_plan_material(timeline->setup, plan, n);
    make_elastic(&made);
    /* An elastic solid's state holds its rotation too, and so cannot be scaled back. */
    const bool scalable = !job->stressed[n] || family_of(own) != MPM_ELASTIC_SOLID;
    const double slowing =
        scalable ? fmin(MAX_SPEED_RATIO * slowest / drained_wave_speed(own), 1) : 1;
    made.parameters[MPM_STIFFNESS] = own->constants[MPM_STIFFNESS] * slowing * slowing;
    job->model.materials[n] =
        mpm_body_material_make(&made, plan->model.method, domain->dimension, domain->cell_size,
                               plan->unit_mass / domain_unit_depth(domain));
    /* The rows were seeded with room for its outflow. */
    mpm_body_material_add_traits(&job->model.materials[n], own->traits & MPM_MAY_LEAVE,
                                 domain->dimension);
    mpm_body_material_stop_softening(&job->model.materials[n]);
  }
  mpm_plan_dry_fields(timeline->setup, &job->model);
  mpm_plan_groundwater(timeline->setup, true, &job->model);
  model_gather_traits(&job->model);
  /* Its fields are fewer, and must be where the rows have them. */
  for (int32_t n = 0; n < plan->model.body_count; n++) {
    mpm_body_material* made = &job->model.materials[n];
    for (int field = 0; field < MPM_PARTICLE_FIELD_COUNT; field++) {
      made->field_at[field] = made->field_at[field] ? plan->model.materials[n].field_at[field] : 0;
    }
    made->state_numbers = plan->model.materials[n].state_numbers;
  }
}

typedef struct {
  mpm_timeline* timeline;
  const mpm_relaxation* job;
  mpm_clock clock; /* at rest */
  mpm_subframe work;
  double length;          /* of this round */
  double spent, foreseen; /* in all the rounds */
  mpm_reporter report;
  void* context;
} relaxing;

static mpm_status report_progress(void* context, mpm_error* error) {
  const relaxing* run = context;
  const double spent = run->spent + run->length - run->work.clock.remaining;
  return run->report(run->context, spent / (spent + run->foreseen), error);
}

static mpm_clock clock_at_rest(const mpm_plan* plan, const mpm_relaxation* job) {
  mpm_clock clock = plan->clock;
  clock.rest_wave_speed = 0;
  for (int32_t n = 0; n < job->model.body_count; n++) {
    const mpm_body_material* own = &job->model.materials[n];
    if (job->present[n]) {
      clock.rest_wave_speed = fmax(clock.rest_wave_speed, own->wave_speed);
      /* The plan's allows for a liquid only by its share of the fastest wave. */
      clock.wave_cfl = fmin(clock.wave_cfl, family_of(own) == MPM_LIQUID ? MPM_CFL : 1);
    }
  }
  clock.wave_speed = clock.rest_wave_speed;
  clock.top_speed = clock.collider_speed = clock.damping = clock.nudge = clock.splash_cfl = 0;
  clock.longest_step = clock.longest_hold = clock.heavy_node = MPM_FAR;
  clock.max_steps = MPM_MAX_STEPS_PER_FRAME;
  clock.fixed = false;
  clock.relaxing = true;
  return clock;
}

static double crossing_time(const mpm_relaxation* job, double* longest_round) {
  double crossing = 0;
  *longest_round = 0;
  for (int32_t n = 0; n < job->model.body_count; n++) {
    const mpm_body_material* own = &job->model.materials[n];
    if (is_stressed_solid(job, n)) {
      const double time = job->extent * job->model.domain.cell_size /
                          sqrt(own->constants[MPM_MU] / own->constants[MPM_DENSITY]);
      crossing = fmax(crossing, time);
      *longest_round = fmax(
          *longest_round, time * (material_is_soil(own->kind) ? SOIL_CROSSINGS : SOLID_CROSSINGS));
    }
  }
  return crossing;
}

/* From rest, with no history but its elastic strain. */
static mpm_status advance(relaxing* run, double length, double drag, mpm_error* error) {
  mpm_solver* solver = &run->timeline->solver;
  for (int64_t row = 0; row < solver->particles.count; row++) {
    mpm_row_stop(&run->job->model, &solver->particles, row);
  }
  solver_changed_from(solver, 0);
  run->work.clock = run->clock;
  run->work.clock.drag = drag;
  run->length = length;
  clock_begin_subframe(&run->work.clock, length, length);
  int64_t steps = 0;
  MPM_TRY(mpm_solver_advance(solver, &run->work, &steps, error));
  run->spent += length;
  return clock_failed(&run->work.clock) ? MPM_OK : mpm_solver_bring_to_host(solver, error);
}

/* By what one step from rest gives the particles. A clock that has failed leaves no mass. */
static mpm_status measure_imbalances(relaxing* run, mpm_error* error) {
  const mpm_relaxation* job = run->job;
  const mpm_particles* particles = &run->timeline->solver.particles;
  const int dimension = job->model.domain.dimension;
  const double step = 0.5 * clock_stable_step(&run->clock);
  MPM_TRY(clock_failed(&run->work.clock) ? MPM_OK : advance(run, step, 0, error));
  memset(job->imbalances, 0, (size_t)job->pile_count * sizeof *job->imbalances);
  const double fall = step * length3(job->model.domain.gravity);
  for (int64_t row = 0; row < particles->count && !clock_failed(&run->work.clock); row++) {
    if (is_stressed_solid(job, particles->sites[row].body)) {
      const void* own = particles_row(particles, row);
      const double mass = row_get(&job->model, own, dimension * (dimension + 2));
      mpm_imbalance* sum = &job->imbalances[job->piles[row]];
      sum->mass += mass;
      for (int a = 0; a < dimension; a++) {
        const double part = row_get(&job->model, own, dimension + a) / fall;
        sum->squares += mass * part * part;
      }
    }
  }
  return mpm_ranks_sum_doubles(&run->timeline->ranks, (double*)job->imbalances, 2 * job->pile_count,
                               error);
}

typedef enum { FINISHED, GAINING, SLOW } verdict;

/* An elastic pile's imbalance falls, so one whose grows is flowing, and one whose stays is sliding.
 * Each is believed only of a round so long that the rest of the pile has had time to settle. */
static verdict judge(double now, double before, double crossings) {
  const bool flows = crossings >= FLOWING_CROSSINGS && now > FLOWING_GAIN * before;
  const bool slides = crossings >= SOIL_CROSSINGS && now > SLIDING_GAIN * before;
  if (!(now > BALANCED) || flows || slides) {
    return FINISHED;
  }
  if (now < GOOD_GAIN * before) {
    return GAINING;
  }
  return now < NEARLY_BALANCED ? FINISHED : SLOW;
}

/* `last` has the imbalance of each pile, or 0 once it is finished. */
static verdict judge_piles(const mpm_relaxation* job, double* last, double crossings) {
  verdict worst = FINISHED;
  for (int64_t pile = 0; pile < job->pile_count; pile++) {
    const double now = imbalance_of(job, pile);
    const verdict own = last[pile] > 0 ? judge(now, last[pile], crossings) : FINISHED;
    last[pile] = own == FINISHED ? 0 : now;
    worst = own > worst ? own : worst;
  }
  return worst;
}

static mpm_status take_rounds(relaxing* run, double* last, mpm_error* error) {
  const double step = clock_stable_step(&run->clock);
  double longest = 0;
  const double crossing = crossing_time(run->job, &longest);
  longest = fmin(longest, 0.5 * MPM_MAX_STEPS_PER_FRAME * step);
  run->foreseen = crossing;
  for (int64_t pile = 0; pile < run->job->pile_count; pile++) {
    last[pile] = MPM_FAR;
  }
  double length = fmin(FIRST_ROUND_STEPS * step, longest);
  for (int round = 0;; round++) {
    MPM_TRY(measure_imbalances(run, error));
    const verdict found = judge_piles(run->job, last, length / crossing);
    length *= found == SLOW ? 2 : 1;
    if (found == FINISHED || round == MAX_ROUNDS || length > longest) {
      return MPM_OK;
    }
    MPM_TRY(advance(run, length, ROUND_DRAG / length, error));
  }
}

mpm_status mpm_relax(mpm_timeline* timeline, const mpm_relaxation* job, mpm_reporter report,
                     void* context, mpm_error* error) {
  relaxing run = {.timeline = timeline,
                  .job = job,
                  .clock = clock_at_rest(&timeline->plan, job),
                  .work = {.poll = report ? report_progress : NULL, .poll_context = &run},
                  .report = report,
                  .context = context};
  mpm_buffer last = {0};
  if (!mpm_buffer_allocate(&timeline->memory, &last, (size_t)job->pile_count * sizeof(double))) {
    return mpm_memory_failure(&timeline->memory, error);
  }
  mpm_solver* solver = &timeline->solver;
  solver->config.model = &job->model;
  mpm_status status = take_rounds(&run, last.data, error);
  if (status == MPM_OK && !clock_failed(&run.work.clock)) {
    status =
        mpm_balance_dashpots(timeline, &job->model, job->piles, job->pile_count, run.length, error);
  }
  mpm_solver_drop_backend(solver);
  solver->config.model = &timeline->plan.model;
  mpm_buffer_free(&timeline->memory, &last);
  return status;
}

bool mpm_relaxation_stands(const mpm_relaxation* job, int32_t pile) {
  return imbalance_of(job, pile) < STANDING;
}
