/* One particle's side of the held step, which is Accurate's.
 *
 * Through a hold the particle's weights are frozen where it will be half way through, velocity
 * stays on the nodes, and only force is scattered. That is total Lagrangian finite elements, and
 * loses nothing. H is the displacement gradient from the frozen positions.
 *
 * A remap is APIC's transfer, which smooths. What it would take from a particle's velocity is the
 * remainder. As in FLIP the particle keeps that, less a share that grows with the distance that it
 * travels, so the number of remaps does not matter. The share goes to the nodes, to conserve
 * momentum. */
#ifndef MPM_PHYSICS_TRANSFER_HOLD_H
#define MPM_PHYSICS_TRANSFER_HOLD_H

#include "physics/clock.h"
#include "physics/transfer/axisymmetry.h"

/* In cells: the path over which a particle gives up its remainder. Were it less than a hold's, the
 * loss would depend on how long holds are. */
#define REMAINDER_PATH MPM_HOLD_TRAVEL
/* Over the speed of a fall through half a cell: one at rest does so as though it had this speed. */
#define REMAINDER_REST_SPEED 0.03
/* Over that: a liquid whose velocity changes by less across a cell is still, and its J is left
 * alone. Drawing it would write the errors of the measured volume into the pressure. */
#define STIRRING_SPEED (1.0 / 3)
/* The linear coefficient of Landshoff 1955, at the value that is usual in explicit codes. */
#define BULK_VISCOSITY 0.06
/* No entry of H passes this, so I + H has an inverse. */
#define MAX_DISPLACEMENT_GRADIENT 0.25
/* Adding this and taking it away rounds a travel as coarsely as any place in a tile is, so that the
 * two then add with no rounding. */
#define TRAVEL_ROUNDER 12

/* What all particles share in a transfer. Times are over dx. */
typedef struct {
  scalar drift;  /* of the gather */
  scalar travel; /* the same, or 0 while relaxing */
  scalar kick;   /* of the scatter */
  scalar length; /* of the hold that is beginning or under way */
  scalar lead;   /* from its start to the time of its weights */
  scalar lag;    /* from the time of the last hold's weights to its end */
  scalar rest_speed;
  scalar lone_sound_speed; /* the most at which a liquid's particle is stable alone; or 0 for any */
  scalar max_travel;       /* of the weights along an axis, in cells */
  scalar now;              /* the time itself */
  scalar fall[MPM_DIM];    /* dt g, of the scatter */
  int substep;
  bool relaxing;
  bool counts_speed; /* of particles, towards the top speed */
  bool closing;      /* the scatter is planned to be its hold's last */
  bool averaged;     /* the gather brings F-bar's average */
} hold_step;

MPM_INLINE hold_step hold_step_for(const mpm_domain* domain, const mpm_clock* clock) {
  const double per_cell = 1 / domain->cell_size;
  const double moving = clock->relaxing ? 0 : per_cell;
  const double* g = domain->gravity;
  hold_step step;
  step.drift = S(clock->drift / domain->cell_size);
  step.travel = S(moving * clock->drift);
  step.kick = S(clock_kick(clock) / domain->cell_size);
  step.length = S(per_cell * clock->hold.length);
  step.lead = S(moving * clock->hold.length / 2);
  step.lag = S(moving * (clock->last_hold.elapsed - clock->last_hold.length / 2));
  step.rest_speed = S(REMAINDER_REST_SPEED *
                      sqrt(sqrt(g[0] * g[0] + g[1] * g[1] + g[2] * g[2]) * domain->cell_size));
  step.lone_sound_speed = clock->f_bar
                              ? 0
                              : S(MPM_HELD_STEP_MARGIN * domain->cell_size /
                                  (sqrt(lone_particle_mode(domain) * (1 + clock->damping)) *
                                   fmax(clock->dt, clock->last_dt)));
  step.max_travel = S(clock_travel(clock));
  step.now = S(clock_now(clock));
  FOR_AXES(a) {
    step.fall[a] = S(clock_kick(clock) * g[a]);
  }
  step.substep = clock->substep;
  step.relaxing = clock->relaxing;
  step.counts_speed = clock_weighs_nodes(clock);
  step.closing = clock->substep > 0 &&
                 (clock->substep >= clock->hold.steps || !(clock_remaining_after(clock) > 0));
  step.averaged =
      (clock->substep > 0 ? clock->substep - 1 : clock->last_hold.taken) > F_BAR_WEIGHING;
  return step;
}

/* The velocity gradient, as it is to positions that have moved on at that velocity for a time. */
MPM_INLINE matrix gradient_after(const matrix* gradient, scalar time) {
  const matrix squared = matrix_product(gradient, gradient);
  return matrix_plus(gradient, -time, &squared);
}

/* Likewise for APIC's C, which a stiff solid needs if it is to spin without ringing. It never
 * grows, or a lone grain would collapse in a finite time. */
MPM_INLINE void particle_carry_affine(particle* p, const material* m, scalar time) {
  if (!material_is_liquid(m)) {
    const matrix after = gradient_after(&p->affine, time);
    const real before = matrix_norm_squared(&p->affine);
    const real kept = real_sqrt(
        before / real_max(real_max(before, matrix_norm_squared(&after)), real_splat(S(1e-37))));
    FOR_AXES(a) {
      FOR_AXES(b) {
        p->affine.at[a][b] = kept * after.at[a][b];
      }
    }
  }
}

/* Spray has higher frequencies than the body of a liquid, and would need a shorter step. It bears
 * next to no pressure, so it is softened in proportion to its volume fraction, as far as the step
 * needs. Returns the part of its stiffness that a particle keeps. */
MPM_INLINE real liquid_stiffness(const hold_step* step, const material* m, real volume_fraction) {
  const scalar ratio = step->lone_sound_speed * m->density / m->impedance;
  return real_clamp(volume_fraction, ratio > 0 && ratio < 1 ? ratio * ratio : 1, 1);
}

/* Strains the material by the true velocity gradient, which the particle has, and adds up its
 * displacement. Returns the response, with the bulk viscosity. */
MPM_INLINE response hold_deform(const hold_step* step, const particle* p, real* state,
                                state_view stored, const material* m, const stencil_sums* sums,
                                const nearby_walls* walls, const vector* from_node) {
  const bool first = step->substep == 1;
  const real volume_fraction =
      first || material_is_liquid(m)
          ? walls_correct_volume_fraction(walls, from_node, sums->volume_fraction)
          : real_splat(0);
  measured_volume measured = volume_not_measured();
  if (first) {
    measured.fraction = volume_fraction;
    const scalar stirring = material_is_liquid(m) ? S(STIRRING_SPEED) * step->rest_speed : 0;
    measured.share = real_positive_part(volume_share_for_strain(&p->affine, 2 * step->lead) -
                                        S(WATER_DRAW_PER_STRAIN) * 2 * step->lead * stirring);
  }
  if (first && material_has_pore_water(m)) {
    pore_water_begin_hold(m, volume_fraction, state, stored);
  }
  matrix strain = particle_strain(p, sums, step->drift);
  hoop_increment hoop =
      MATERIAL_IS_RING(m)
          ? hoop_increment_of(p, hoop_weights_of(m, stored, walls, from_node), step->drift)
          : hoop_increment_none();
  if (material_is_liquid(m)) {
    const real part = liquid_stiffness(step, m, volume_fraction);
    hoop.strain = MPM_DIM == 2 ? part * hoop.strain : hoop.strain;
    FOR_AXES(a) {
      strain.at[a][a] *= part;
    }
  }
  particle_step done = {matrix_trace(&strain) + hoop.strain, vector_splat(0),
                        plastic_increment_none()};
  FOR_AXES(a) {
    done.travel.at[a] = step->travel * p->velocity.at[a];
  }
  if (step->averaged && material_has_f_bar(m)) {
    f_bar_apply(m, sums->volume_fraction, stored, &strain);
  }
  if (material_has_water_table(m)) {
    groundwater_advance(m, &done, &strain, hoop.strain, step->drift / m->per_cell, stored);
  }
  response r = material_deform(m, &strain, &p->affine, hoop, measured, state, &done.plastic);
  fields_advance(m, &done, stored);
  if (material_has_water_table(m)) {
    groundwater_respond(m, stored, &r);
  }
  /* Only elastic compression counts, or a stiff soil's pores would close more slowly. */
  const real compression = real_min(done.expansion - done.plastic.volume, real_splat(0));
  const scalar viscosity = step->drift > 0 ? S(BULK_VISCOSITY) * m->impedance / step->drift : 0;
  FOR_AXES(a) {
    r.stress.at[a] += viscosity * compression;
  }
  if (MATERIAL_IS_RING(m)) {
    r.stress.at[2] += viscosity * compression;
  }
  return r;
}

/* In the first substep, when `remainder` is still the whole velocity. Returns the share of the
 * remainder that goes to the nodes. */
MPM_INLINE vector hold_begin(const hold_step* step, const particle* p, vector* remainder) {
  vector share;
  FOR_AXES(a) {
    share.at[a] = remainder->at[a] - p->velocity.at[a];
  }
  const real speed = real_sqrt(vector_dot(&p->velocity, &p->velocity) + vector_dot(&share, &share));
  const real part =
      real_min((speed + step->rest_speed) * (step->length / S(REMAINDER_PATH)), real_splat(1));
  FOR_AXES(a) {
    remainder->at[a] = (S(1) - part) * share.at[a];
    share.at[a] *= part;
  }
  return share;
}

/* (I + H)^-1, with H brought within its limit. */
MPM_INLINE matrix pull_back(const matrix* h) {
  matrix deformation;
  FOR_AXES(a) {
    FOR_AXES(b) {
      deformation.at[a][b] = S(a == b) + real_clamp(h->at[a][b], S(-MAX_DISPLACEMENT_GRADIENT),
                                                    S(MAX_DISPLACEMENT_GRADIENT));
    }
  }
  return matrix_inverse(&deformation);
}

/* What a substep gives a particle to scatter. */
typedef struct {
  stencil_field impulse;
  real f_bar; /* in place of the mass */
  response response;
} substep_result;

/* The particle needs its offset and mass, and is left with its velocity and the true gradient of
 * that. The remainder and H are its own, and last through the hold. The other arguments are
 * particle_advance's. */
MPM_INLINE substep_result particle_substep(const hold_step* step, particle* p, vector* remainder,
                                           matrix* displacement_gradient, real* state,
                                           state_view stored, const material* m,
                                           const stencil_sums* sums, const nearby_walls* walls,
                                           const vector* from_node) {
  particle_gather(p, sums);
  const vector share = step->substep == 1 ? hold_begin(step, p, remainder) : vector_splat(0);
  const matrix frozen = p->affine;
  const matrix h =
      step->substep == 1 ? matrix_scaled(&frozen, -step->lead) : *displacement_gradient;
  const matrix before = pull_back(&h);
  p->affine = matrix_product(&frozen, &before);
  *displacement_gradient = matrix_plus(&h, step->travel, &frozen);
  substep_result result;
  result.response = hold_deform(step, p, state, stored, m, sums, walls, from_node);
  result.f_bar =
      material_has_f_bar(m) ? f_bar_share(m, p->mass, stored, step->substep) : real_splat(0);

  const matrix after = pull_back(displacement_gradient);
  const real push = p->mass * (-INVERSE_INERTIA * step->kick / m->density);
  FOR_AXES(a) {
    result.impulse.centre.at[a] = p->mass * share.at[a];
  }
  if (material_has_water_table(m)) {
    const real lift = push * (S(m->groundwater->buoyancy) / INVERSE_INERTIA);
    FOR_AXES(a) {
      result.impulse.centre.at[a] += lift * *table_number(m, stored, TABLE_GRADIENT + a);
    }
  }
  if (MATERIAL_IS_RING(m)) {
    result.impulse.centre.at[0] +=
        S(1.0 / INVERSE_INERTIA) * push *
        hoop_pull(hoop_weights_of(m, stored, walls, from_node), &result.response.stress);
  }
  FOR_AXES(a) {
    FOR_AXES(b) {
      real piola = real_splat(S(-0.0)); /* tau (I + H)^-T */
      FOR_AXES(c) {
        piola += result.response.stress.at[symmetric_slot(a, c)] * after.at[b][c];
      }
      result.impulse.slope.at[a][b] = push * piola;
      result.impulse.centre.at[a] -= push * piola * p->offset.at[b];
    }
  }
  return result;
}

/* After that: raises a maximum of squared speeds to the particle's, where nearly empty nodes count
 * for less than theirs. A drop of spray has no others. */
MPM_INLINE real particle_raise_speed(const hold_step* step, const particle* p, real max) {
  return step->counts_speed
             ? real_max(real_select(p->mass > S(0), vector_dot(&p->velocity, &p->velocity), max),
                        max)
             : max;
}

/* The gather that ends a hold, which gives the particle its velocity and its gradient. For the last
 * half drift H is taken to have grown steadily, so that its room is free for re-binning. */
MPM_INLINE response particle_end_hold(const hold_step* step, particle* p, const vector* remainder,
                                      real* state, state_view stored, const material* m,
                                      const stencil_sums* sums, const nearby_walls* walls,
                                      const vector* from_node) {
  particle_gather(p, sums);
  const matrix frozen = p->affine;
  p->affine = gradient_after(&frozen, step->lag - step->travel);
  const response r = hold_deform(step, p, state, stored, m, sums, walls, from_node);
  p->affine = frozen;
  particle_carry_affine(p, m, step->lag);
  FOR_AXES(a) {
    p->velocity.at[a] += remainder->at[a];
  }
  return r;
}

/* Returns how far the weights go, in cells: to where the particle is, and on to the middle of any
 * hold that begins. What a limit or the rounding holds back stays in its displacement. */
MPM_INLINE vector particle_move_weights(const hold_step* step, particle* p, state_view stored,
                                        const material* m, const nearby_walls* walls,
                                        const vector* from_node) {
  particle_carry_affine(p, m, step->lead);
  const state_view own = {state_at(stored, m->field_at[MPM_HELD_DISPLACEMENT]), stored.stride};
  vector displacement;
  FOR_AXES(a) {
    displacement.at[a] = *state_at(own, a);
  }
  walls_keep_within(walls, from_node, &displacement);
  vector travel;
  FOR_AXES(a) {
    travel.at[a] = real_clamp(displacement.at[a] + step->lead * p->velocity.at[a],
                              -step->max_travel, step->max_travel);
  }
  walls_keep_within(walls, from_node, &travel);
  FOR_AXES(a) {
    travel.at[a] = (travel.at[a] + S(TRAVEL_ROUNDER)) - S(TRAVEL_ROUNDER);
    *state_at(own, a) =
        real_select(p->mass > S(0), displacement.at[a] - travel.at[a], real_splat(0));
  }
  if (material_has_water_table(m)) {
    water_table_follow(m, walls, from_node, &travel, stored);
  }
  return travel;
}

/* A particle that passes an open wall loses its mass and stays there, for the core to remove. It
 * notes what it has taken with it, since the steps that follow still stir and strain it. */
MPM_INLINE void particle_let_out(const hold_step* step, particle* p, state_view stored,
                                 const material* m, const nearby_walls* walls,
                                 const vector* from_node, vector* travel) {
  if (!walls->open) {
    return;
  }
  const real mass = p->mass;
  walls_let_out(walls, from_node, travel, &p->mass);
  const mask leaves = p->mass < mass;
#ifndef MPM_SIMD
  if (!leaves) {
    return;
  }
#endif
  const state_view taken = {state_at(stored, m->field_at[MPM_OUTFLOW]), stored.stride};
  state_set_where(leaves, taken, OUTFLOW_MASS, mass);
  state_set_where(leaves, taken, OUTFLOW_TIME, real_splat(step->now));
  state_set_where(leaves, taken, OUTFLOW_DISSIPATION, dissipation_of(m, stored));
  FOR_AXES(a) {
    state_set_where(leaves, taken, OUTFLOW_VELOCITY + a, p->velocity.at[a]);
    /* It stays where it is now, and not where its weights were to be. */
    const real to_now = travel->at[a] - step->lead * p->velocity.at[a];
    travel->at[a] =
        real_select(leaves, real_clamp(to_now, -step->max_travel, step->max_travel), travel->at[a]);
  }
}

#endif
