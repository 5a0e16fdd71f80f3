/* The grid's nodes about the emitters, and how full the particles near them make each. */
#ifndef MPM_TIMELINE_EMITTER_GRID_H
#define MPM_TIMELINE_EMITTER_GRID_H

#include "physics/contact/pose.h"
#include "support/hash_table.h"
#include "timeline/timeline.h"

enum { MAX_STENCIL_NODES = 27 };

typedef struct {
  double rate;        /* layers in unit time, of an emitter whose mouth it is in; or 0 */
  int32_t first_seed; /* of those nearest to it, or -1 */
  bool surrounded;    /* all the nodes within reach of it are in the grid */
  int32_t stencil[MAX_STENCIL_NODES]; /* the nodes beside it and itself, x first; or -1 */
} mpm_emitter_node;

/* Seeds are numbered through all the emitters in turn. Places are in cells. */
typedef struct {
  double place[3];
  int32_t next; /* with the same nearest node, or -1 */
} mpm_emitter_seed;

typedef struct {
  int64_t row;
  int32_t body, node;
  double place[3];
  double volume; /* at rest, in cells */
} mpm_near_particle;

typedef enum {
  VOLUME_FRACTION, /* of liquids as they are, and of solids at rest */
  OVER_SURGE,      /* above 0 where liquid is compressed past that limit */
  NODE_SUMS
} mpm_node_sum;

/* By body, the least volume ratios that the emitters explain in liquid that has a way out. */
typedef struct {
  double steady[MPM_MAX_BODIES]; /* their stream stopped dead, under the whole depth of the walls */
  double surge[MPM_MAX_BODIES];  /* and the water hammer of starting it, reflected once */
} mpm_liquid_limits;

/* All zero is empty. */
typedef struct {
  mpm_hash_table table; /* numbers the nodes */
  int32_t low[3], high[3];
  mpm_liquid_limits limits;
  mpm_buffer nodes, seeds, near;
  int64_t near_count;
  /* NODE_SUMS for each node, in fixed point, so that the order of adding changes no bit. */
  mpm_buffer sums;
} mpm_emitter_grid;

/* The nodes about a place that are in the grid, and their quadratic B-spline weights. */
typedef struct {
  int count;
  int32_t nodes[MAX_STENCIL_NODES];
  double weights[MAX_STENCIL_NODES];
} mpm_emitter_stencil;

/* Lists this rank's particles that are near an emitter, and sums all the ranks' on the nodes. They
 * must be on the host. */
mpm_status mpm_emitter_grid_fill(mpm_timeline* timeline, mpm_emitter_grid* grid, mpm_error* error);
/* How the scene's liquid stands as a whole. */
typedef enum {
  LIQUID_FREE,
  LIQUID_CONFINED, /* compressed past its steady limit, by more than waves explain */
  LIQUID_FILLS_WALLS
} mpm_liquid_state;

/* The grid has been filled. */
mpm_status mpm_emitter_grid_judge_liquid(mpm_timeline* timeline, const mpm_emitter_grid* grid,
                                         mpm_liquid_state* state, mpm_error* error);
void mpm_emitter_grid_stencil(const mpm_emitter_grid* grid, int dimension, const double place[3],
                              mpm_emitter_stencil* stencil);
double mpm_emitter_grid_value(const mpm_emitter_grid* grid, const mpm_emitter_stencil* stencil,
                              mpm_node_sum which);
void mpm_emitter_grid_free(mpm_emitter_grid* grid, mpm_memory* memory);

/* A place moved by so many cells along an emitter's velocity. */
static inline void emitter_downstream(const mpm_setup_body* emitter, const double place[3],
                                      double cells, double moved[3]) {
  FOR_XYZ(a) {
    moved[a] = place[a] + cells * emitter->settings.velocity[a] / emitter->top_speed;
  }
}

static inline bool body_is_liquid(const mpm_plan* plan, int32_t body) {
#define BODY_IS(own, prefix) plan->model.materials[body].kind == (own) ||
  return MPM_LIQUIDS(BODY_IS) false;
#undef BODY_IS
}

#endif
