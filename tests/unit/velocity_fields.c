/* The grid is keyed by velocity field. No public setting gives a body its own, so this sets it. */
#include "api/sim.h"
#include "support/crew.h"
#include "support/harness.h"
#include "support/staging.h"

typedef struct {
  setup given;
  int field;
  double min_speed; /* of the first block */
} meeting;

/* Two blocks of Jelly meet head on, with no gravity. */
static void meet(int rank, void* context) {
  (void)rank;
  meeting* job = context;
  mpm_scene_def def = room(&job->given, 2, 1, 1, 0.0625);
  def.gravity[1] = 0;
  mpm_scene* scene = open_scene(&def);
  for (int n = 0; n < 2; n++) {
    mpm_body_def body = body_of(cuboid(0.6 + 0.4 * n, 0.4, 0.4, 0.85 + 0.4 * n, 0.65, 0.65));
    body.velocity[0] = n ? -2 : 2;
    add_made_of(scene, body, (stuff){"Jelly", 1000, 1e5, 0});
  }
  const mpm_run_def run = frames_of(&job->given, 0.1, 1);
  mpm_sim* sim = start_scene(scene, &run);
  sim->timeline.plan.model.materials[1].velocity_field = job->field;
  seek(sim, 1);
  const double own = spread_of(sim, MPM_FIELD_VELOCITY, 0, 0).least;
  job->min_speed = fmin(job->min_speed, own);
  mpm_sim_destroy(sim);
}

static void bodies_in_two_fields_pass_through_each_other(setup given) {
  for (int ranks = 1; ranks <= 2; ranks++) {
    meeting shared = {given, 0, INFINITY};
    meeting apart = {given, 1, INFINITY};
    on_ranks(ranks, meet, &shared);
    on_ranks(ranks, meet, &apart);
    CHECK(shared.min_speed < 0);
    CHECK_NEAR(apart.min_speed, 2, 1e-3);
  }
}

TEST_MAIN(EACH(bodies_in_two_fields_pass_through_each_other))
