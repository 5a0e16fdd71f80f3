#include "solver/wave_limit.h"

/* In the body of a liquid it is at most 1, which it has with one particle in each cell. */
#define LIQUID_HIGHEST_MODE 1.1
/* Fluid's tension draws its particles into clumps, which are as stiff as one alone but too dense to
 * be softened. And it stiffens as it is stretched. Random splashes gain energy unless the step
 * allows for this much more than a lone particle's. */
#define STRETCHED_CLUMP_MODE 3
/* The boundary strain stiffens the layer beside a collider, and so do springs on several. A liquid
 * is stable with no such limit, but stirs somewhat more when it is still. So only a splash goes
 * past it. */
#define MAX_HELD_CFL_WITH_COLLIDERS 0.6
/* A solid with no Poisson's ratio has 1 at rest, and more when it is strained. */
#define MIN_HIGHEST_MODE 1.5

/* The square of the highest frequency that a particle can have, in units of (2 c / dx)^2. It is
 * that of one alone on its nodes (Sun et al. 2020). */
static double highest_mode(const mpm_model* model, const mpm_body_material* body, double top_wave) {
  const double lone = lone_particle_mode(&model->domain);
  const bool rings = model->domain.axisymmetric;
  if (material_family_of(body->kind) == MPM_LIQUID) {
    /* See liquid_stiffness, which does not soften viscosity, and has no measure beside F-bar. */
    const double sound = body->impedance / body->constants[MPM_DENSITY];
    const double viscous = body->wave_speed - sound;
    const double of_water =
        model->traits & MPM_F_BAR ? lone : LIQUID_HIGHEST_MODE * (rings ? 2 : 1);
    const double own = body->kind == MPM_FLUID ? lone + STRETCHED_CLUMP_MODE : of_water;
    const double speed = (sqrt(own) * sound + sqrt(lone) * viscous) / top_wave;
    return speed * speed;
  }
  /* A solid may stiffen until its waves are the fastest. */
  const double mu = body->constants[MPM_MU];
  const double lambda = body->constants[MPM_LAMBDA] + body->groundwater.stiffness;
  return fmax((lone * fmax(lambda, 0) + (rings ? 4 : 2) * mu) / (lambda + 2 * mu),
              MIN_HIGHEST_MODE);
}

void mpm_limit_by_waves(const mpm_model* model, mpm_clock* clock) {
  clock->rest_wave_speed = 0;
  for (int32_t n = 0; n < model->body_count; n++) {
    clock->rest_wave_speed = fmax(clock->rest_wave_speed, model->materials[n].wave_speed);
    if (model->materials[n].traits & MPM_SEEPS) {
      clock->longest_hold = fmin(clock->longest_hold, model->materials[n].groundwater.longest_hold);
    }
  }
  double highest = 0;
  bool all_liquid = model->collider_count > 0 && !(model->traits & MPM_F_BAR);
  for (int32_t n = 0; n < model->body_count; n++) {
    highest = fmax(highest, highest_mode(model, &model->materials[n], clock->rest_wave_speed));
    all_liquid &= material_family_of(model->materials[n].kind) == MPM_LIQUID;
  }
  const double cfl = MPM_HELD_STEP_MARGIN / sqrt(highest);
  clock->wave_cfl = (model->collider_count > 0 ? fmin(cfl, MAX_HELD_CFL_WITH_COLLIDERS) : cfl) /
                    sqrt(1 + clock->damping);
  clock->splash_cfl = all_liquid ? cfl / sqrt(1 + clock->damping) : 0;
  clock->f_bar = model->traits & MPM_F_BAR;
  clock->springs = model->domain.springs;
}
