/* A scene set on its grid: the bounds and the cell size chosen, the bodies filled and the colliders
 * built. It needs nothing of the scene once it is finished. */
#ifndef MPM_SETUP_SETUP_H
#define MPM_SETUP_SETUP_H

#include "geometry/lattice.h"
#include "model/regions.h"
#include "parallel/ranks.h"
#include "physics/contact/pose.h"
#include "scene/scene.h"
#include "support/progress.h"
#include "support/warnings.h"

/* In cells, from a particle of a solid's outermost layer to its surface. */
typedef struct {
  int64_t seed;
  double vector[3];
} mpm_surface_vector;

/* A seed's cut cell: its volume over a whole one's, and in cells the way to its centroid. */
typedef struct {
  float volume, shift[3];
} mpm_seed_cell;

typedef struct {
  mpm_body_settings settings;
  int64_t first_id;
  int64_t count; /* at time 0, or in each of an emitter's layers */
  /* Where ranks share a body that is `spread`, each holds the seeds from `first_held` on, in the
   * order of the ranks. Otherwise each holds them all. */
  bool spread;
  int64_t first_held, held;
  /* x, y, z of each held: the user's while the setup is made, then in cells from the lower corner.
   * A box has none. */
  mpm_buffer places;
  mpm_buffer indices;             /* int32_t: which of the points given each is */
  mpm_buffer velocities, volumes; /* if any: of each held, or each point from `first_given` on */
  int64_t first_given;
  mpm_buffer surface_vectors; /* of those held that have one, in their order */
  int64_t surface_count;
  mpm_buffer cut_cells;             /* of each held, unless all are whole */
  double whole_cell, cut_centre[3]; /* with those, in place of `volume_each` and `centre` */
  double volume_each, min_volume;
  double coarse_volume; /* of a point where they are far apart, if they are graded; or else 0 */
  double centre[3], cells[3]; /* of mass, and the extent, in cells */
  int64_t lifted;             /* from under the ground */
  double top_speed;
  double chosen_stiffness; /* for Water that was given none, and then in `settings`; or else 0 */
  double period;           /* between an emitter's layers */
} mpm_setup_body;

typedef struct {
  mpm_name name;
  mpm_collider motion; /* as in the scene */
  mpm_collider built;
  double radius;   /* from the pivot, of all that counts */
  mpm_shape shape; /* only its facets, once the setup is finished */
  mpm_buffer arrays[COLLIDER_ARRAYS];
} mpm_setup_collider;

typedef struct {
  uint64_t key;
  mpm_ranks* ranks;
  mpm_memory memory;
  mpm_method method;
  mpm_domain domain;
  double spacing;         /* of particles, where a surface is filled or emits */
  int64_t particle_count; /* at time 0 */
  int32_t body_count, collider_count;
  mpm_setup_body bodies[MPM_MAX_BODIES];
  mpm_setup_collider colliders[MPM_MAX_COLLIDERS];
  mpm_regions regions;
  mpm_buffer region_rows[MPM_MAX_REGIONS];
  mpm_name grip_names[MPM_MAX_COLLIDERS];
  mpm_water_table water_table;
  mpm_buffer table_columns;
  mpm_units units; /* if it has a water table */
  mpm_warnings warnings;
  struct {
    uint32_t sponges; /* these two are as in mpm_absorbers */
    int32_t base;
    double liquid_depth;
    mpm_collider motion; /* the BaseMotion, if there are rows */
    mpm_buffer rows;
    mpm_list seeds; /* mpm_side_seed */
  } sides;

  /* The release that wrote format 1 had its walls on whole cells, and no cut cells. A run that goes
   * on from its frames keeps them so. These are the extent and the bodies for the walls that are
   * not in use. A body whose count is 0 here is the same between both. */
  bool on_whole_cells;
  double other_extent[3];
  mpm_setup_body other_bodies[MPM_MAX_BODIES];

  /* Only until it is finished. */
  const mpm_scene* scene;
  const fenv_t* host;
  int64_t threads; /* the most that the user allows */
  mpm_shape shapes[MPM_MAX_BODIES], region_shapes[MPM_MAX_REGIONS];
  double whole_volumes[MPM_MAX_BODIES]; /* before any trimming, roughly */
} mpm_setup;

/* Scenes with the same key give the same setup, names aside. */
uint64_t mpm_setup_key(const mpm_scene* scene, const mpm_run_def* run);

/* For its progress: a body is mended, measured, filled and given its surface, and a collider is
 * mended and built. */
static inline int setup_steps(const mpm_scene* scene) {
  return 4 * scene->body_count + 2 * scene->collider_count;
}

/* A setup is begun, which chooses the grid and estimates the counts, and then finished. So a run
 * that is too large is refused before it is filled. Destroy it after a failure of either. */
mpm_status mpm_setup_begin(const mpm_scene* scene, const mpm_run_def* run, size_t memory_limit,
                           int64_t threads, mpm_ranks* ranks, const fenv_t* host, mpm_setup** made,
                           mpm_error* error);
mpm_status mpm_setup_finish(mpm_setup* setup, mpm_error* error);
void mpm_setup_destroy(mpm_setup* setup);
/* Takes the colliders' and grips' names from a scene with its key. */
void mpm_setup_rename(mpm_setup* setup, const mpm_scene* scene);

/* Gives this stiffness to the bodies for which one was chosen, or with 0 gives that back. */
void mpm_setup_impose_stiffness(mpm_setup* setup, double stiffness);

/* Stands the walls on whole cells, or back on Bounds, with the bodies as those trim them. */
void mpm_setup_stand_walls(mpm_setup* setup, bool on_whole_cells);

static inline const mpm_setup_body* setup_body_between(const mpm_setup* setup, int32_t n,
                                                       bool whole_cells) {
  const bool other = whole_cells != setup->on_whole_cells && setup->other_bodies[n].count > 0;
  return other ? &setup->other_bodies[n] : &setup->bodies[n];
}

/* A particle as it first is. */
typedef struct {
  double place[3]; /* in cells from the lower corner */
  double velocity[3];
  double mass;
} mpm_seed;

/* The nth of a body, or of an emitter's layer. It must be held. */
mpm_seed mpm_setup_seed(const mpm_setup* setup, int32_t number, int64_t n);
void mpm_setup_seed_place(const mpm_setup* setup, int32_t number, int64_t n, double place[3]);
/* Of a seed that is held, or NULL if it has none. */
const double* mpm_setup_surface_vector(const mpm_setup_body* body, int64_t seed);
/* How many layers an emitter has given off by a time. Layer k leaves at k + 1/2 periods from the
 * start, when the middle of the material that it stands for would. */
double mpm_setup_layers(const mpm_setup_body* emitter, double time);

static inline double setup_layer_time(const mpm_setup_body* emitter, double layer) {
  return emitter->settings.start_time + (layer + 0.5) * emitter->period;
}

/* The parts whose motion is given: the colliders, and then the grips. */
static inline int32_t setup_mover_count(const mpm_setup* setup) {
  return setup->collider_count + setup->regions.grip_count;
}

typedef struct {
  const char *kind, *name;
  const mpm_collider* motion;
  double radius; /* from its pivot */
} mpm_mover;

static inline mpm_mover setup_mover(const mpm_setup* setup, int32_t n) {
  const int32_t grip = n - setup->collider_count;
  return grip < 0 ? (mpm_mover){"Collider", setup->colliders[n].name.text,
                                &setup->colliders[n].motion, setup->colliders[n].radius}
                  : (mpm_mover){"Grip", setup->grip_names[grip].text,
                                &setup->regions.at[grip].motion, setup->regions.at[grip].radius};
}

static inline bool setup_is_emitter(const mpm_setup* setup, int32_t body) {
  return setup->bodies[body].settings.source == SOURCE_STREAM;
}

/* ---- The steps of making one ---- */

static inline mpm_box setup_box(const mpm_setup* setup) {
  mpm_box box;
  for (int a = 0; a < 3; a++) {
    box.low[a] = setup->domain.lower[a];
    box.high[a] = domain_upper(&setup->domain, a);
  }
  return box;
}

/* Ends one of setup_steps. The ranks meet, so that none works on long after another is
 * cancelled. */
static inline mpm_status setup_step(const mpm_setup* setup, mpm_error* error) {
  MPM_TRY(mpm_progress_step(error));
  return mpm_ranks_agree(setup->ranks, error);
}

/* The pose of a shape that is given where it stands, as a body's is. */
static const mpm_pose AT_REST = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

/* The box around a body or an emitter, and around a collider as it stands at time 0. */
mpm_box mpm_setup_body_box(const mpm_setup* setup, int32_t body);
mpm_box mpm_setup_collider_box(const mpm_setup_collider* collider);
/* Whether any collider, as it stands then, is within reach of a point. */
bool mpm_setup_near_collider(const mpm_setup* setup, const double point[3], double reach);
/* Sets the mean volume of a body's points, or 0 if nothing says; and each one's, if they are
 * graded. */
mpm_status mpm_setup_find_volumes(mpm_setup* setup, int32_t n, mpm_error* error);
/* Shows every rank all of a body's points: at once, or a share at a time if it came in pieces. */
typedef void (*mpm_cloud_visitor)(const void* context, const mpm_shape* points);
mpm_status mpm_setup_visit_cloud(mpm_setup* setup, int32_t n, mpm_cloud_visitor visit,
                                 const void* context, mpm_error* error);
static inline double setup_coarse_volume(const mpm_setup_body* body) {
  return body->coarse_volume > 0 ? body->coarse_volume : body->volume_each;
}
/* Sets the domain and the spacing, and estimates each body's count. */
mpm_status mpm_setup_choose_grid(mpm_setup* setup, double duration, mpm_error* error);
/* From the bodies' boxes and top speeds as they stand, and the colliders once they are anchored. */
void mpm_setup_choose_stiffness(mpm_setup* setup);
mpm_status mpm_setup_fill(mpm_setup* setup, int32_t body, int threads, mpm_error* error);
/* That which a surface was filled on. */
mpm_status mpm_setup_find_lattice(const mpm_setup* setup, int32_t body, mpm_lattice* lattice,
                                  mpm_error* error);
/* Makes a count of what this rank holds of a body into one of all of it. */
static inline mpm_status setup_total(const mpm_setup* setup, const mpm_setup_body* body,
                                     int64_t* count, mpm_error* error) {
  MPM_TRY(mpm_progress_check(error));
  return body->spread ? mpm_ranks_sum(setup->ranks, count, 1, error) : MPM_OK;
}
/* In cells: just past the furthest that a collider's voxels reach from its surface. */
#define CLEARANCE 0.23
/* Particles that a thread tries against a shape at a time. */
enum { TRIM_GRAIN = 64 };
/* Counts what of a body is under an open collider, if that is ground which cuts it, and marks those
 * that this rank holds in `buried`. A few that are barely under it are lifted onto it instead. */
mpm_status mpm_setup_find_buried(mpm_setup* setup, int32_t n, const mpm_setup_collider* collider,
                                 int threads, unsigned char* buried, int64_t* count,
                                 mpm_error* error);
/* Of two bodies that overlap, the smaller is kept whole. Volumes are rough, so those nearly equal
 * go by their order. */
static inline bool setup_body_trims(const mpm_setup* setup, int32_t one, int32_t other) {
  const double ratio = setup->whole_volumes[one] / setup->whole_volumes[other];
  return one < other ? ratio <= 1.05 : 1 / ratio > 1.05;
}
/* Takes out what lies in or under a collider or in a smaller body, or for points outside the walls.
 */
mpm_status mpm_setup_trim(mpm_setup* setup, int32_t body, int threads, mpm_error* error);
/* Asks the body's velocity field, if it has one, at each place. */
mpm_status mpm_setup_sample_field(mpm_setup* setup, int32_t n, mpm_error* error);
/* Takes the places to cells, and sets what follows from them. */
mpm_status mpm_setup_settle(mpm_setup* setup, int32_t n, mpm_error* error);
/* Once it is settled, in this order. */
mpm_status mpm_setup_cut_cells(mpm_setup* setup, int32_t n, int threads, mpm_error* error);
mpm_status mpm_setup_find_surface(mpm_setup* setup, int32_t n, int threads, mpm_error* error);
/* Copies a motion's rows from the scene, and points it to the copy. */
static inline mpm_status setup_keep_rows(mpm_setup* setup, mpm_buffer* rows, mpm_collider* motion,
                                         mpm_error* error) {
  const size_t bytes = motion->arrays[COLLIDER_ROWS].bytes;
  if (!mpm_buffer_allocate(&setup->memory, rows, bytes)) {
    return mpm_memory_failure(&setup->memory, error);
  }
  motion->arrays[COLLIDER_ROWS].data =
      memcpy(rows->data, motion->arrays[COLLIDER_ROWS].data, bytes);
  motion->arrays[COLLIDER_ROWS].bytes = rows->bytes;
  return MPM_OK;
}
/* The grips and loads: once the grid is chosen, and once the bodies are settled. */
mpm_status mpm_setup_begin_regions(mpm_setup* setup, mpm_error* error);
mpm_status mpm_setup_finish_regions(mpm_setup* setup, mpm_error* error);
/* Once they have their members. */
mpm_status mpm_setup_check_grips(mpm_setup* setup, mpm_error* error);
/* Sets its frame and radius; and later builds its bricks. */
mpm_status mpm_setup_anchor_collider(mpm_setup* setup, int32_t number, mpm_error* error);
mpm_status mpm_setup_build_collider(mpm_setup* setup, int32_t number, int64_t threads,
                                    mpm_error* error);

#endif
