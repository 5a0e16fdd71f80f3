/* Prints a hash of the state for each material, dimension and precision, alone and among ranks. A
 * change that should alter no result is checked by comparing the output before and after. */
#include "materials/recipe.h"
#include "support/crew.h"
#include "support/harness.h"

/* Soft, so that a blow at 3 m/s takes each past its strength in a few dozen steps. */
static const recipe MATERIALS[] = {
    {"Water", {{"Stiffness", 2e5}}},
    {"Fluid", {{"Stiffness", 2e5}}},
    {"Jelly", {{"Stiffness", 2e5}}},
    {"Rubber", {{"Stiffness", 1e5}}},
    {.name = "Snow"},
    {"Sand", {{"Stiffness", 6e5}, {"Cohesion", 200}, {"DilationAngle", 5}}},
    {"Concrete",
     {{"Stiffness", 1e6},
      {"TensileStrength", 5e3},
      {"CompressiveStrength", 5e4},
      {"FractureEnergy", 20},
      {"CrushingEnergy", 2000}}},
    {"Metal", {{"Stiffness", 3e6}, {"YieldStress", 3e4}, {"HardeningModulus", 1e4}}},
    {"Johnson-Cook", {{"Stiffness", 3e6}, {"YieldStress", 2e4}, {"SpecificHeat", 0.02}}}};

enum { COUNT = sizeof MATERIALS / sizeof *MATERIALS, ALL = COUNT, WORKSHOP, SCENES, FRAMES = 3 };

/* Blocks slide far enough to be binned again, and strike the floor and a blade that turns. */
static mpm_scene* thrown(const setup* given, int first, int end) {
  mpm_scene_def def = room(given, 4, 0.6, 0.3, 0.1);
  def.wall_friction = 0.1;
  mpm_scene* scene = open_scene(&def);
  for (int n = first; n < end; n++) {
    const double x = 0.3 * (n - first);
    mpm_body_def block = body_of(cuboid(x + 0.02, 0.02, 0, x + 0.27, 0.22, 0.15));
    block.velocity[0] = 12;
    block.velocity[1] = -3;
    block.random_seed = 1;
    add_recipe(scene, block, &MATERIALS[n]);
  }
  const double x = 0.3 * (end - first) + 0.61;
  mpm_collider_def blade = collider_of(moved(partition(0.3, 0.5), x, -0.2, -0.1));
  blade.angular_velocity[2] = -1;
  blade.friction = 0.2;
  add_collider(scene, blade);
  return scene;
}

typedef struct {
  setup given;
  int scene;
  uint64_t hash;
} hashing;

static void hash_scene(int rank, void* context) {
  hashing* job = context;
  const setup* given = &job->given;
  const bool one = job->scene < ALL;
  const mpm_run_def run =
      job->scene == WORKSHOP ? workshop_frames(given) : frames_of(given, 0.04, FRAMES);
  mpm_sim* sim = start_scene(
      job->scene == WORKSHOP ? workshop(given)
                             : thrown(given, one ? job->scene : 0, one ? job->scene + 1 : COUNT),
      &run);
  seek(sim, FRAMES);
  const uint64_t own = hash_frame(sim);
  job->hash += own * (uint64_t)(2 * rank + 1);
  mpm_sim_destroy(sim);
}

static void print_hashes(setup given) {
  for (int scene = 0; scene < SCENES; scene++) {
    for (int ranks = 1; ranks <= (scene < ALL ? 1 : 3); ranks++) {
      hashing job = {given, scene, 0};
      on_ranks(ranks, hash_scene, &job);
      printf("%016llx %dD %s, %d ranks, %s\n", (unsigned long long)job.hash,
             (int)given.block.dimension, given.run.precision == MPM_SINGLE ? "single" : "double",
             ranks, scene < ALL ? MATERIALS[scene].name : (scene == ALL ? "all" : "workshop"));
    }
  }
}

TEST_MAIN(EACH(print_hashes))
