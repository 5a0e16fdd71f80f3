/* A collider's bricks while they are built. */
#ifndef MPM_SETUP_BRICKS_H
#define MPM_SETUP_BRICKS_H

#include "setup/polygon.h"
#include "setup/setup.h"
#include "support/hash_table.h"

enum {
  /* Bricks this far from a solid one exist, so that a grid block can ask once if it is near. */
  NEAR_BRICKS = 2,
  MARGIN = (NEAR_BRICKS + 1) * BRICK_SIDE
};

typedef struct {
  mpm_setup* setup;
  mpm_setup_collider* collider;
  int dimension;
  int64_t brick_rows, brick_samples;
  mpm_hash_table keys; /* the solid bricks first */
  int32_t solid_count, edge_count;
  mpm_buffer list; /* mpm_brick, numbered as `keys` */
} building;

/* From the collider's frame to the user's coordinates. The two may be the same array. */
static inline void bricks_to_user(const building* job, const double local[3], double point[3]) {
  const mpm_domain* domain = &job->setup->domain;
  for (int a = 0; a < 3; a++) {
    point[a] =
        a < job->dimension
            ? domain->lower[a] + domain->cell_size * (job->collider->built.anchor[a] + local[a])
            : 0;
  }
}

/* Each returns false for want of memory, or if it is cancelled. */

/* Makes solid every voxel that a facet, in the collider's frame, touches. */
bool mpm_bricks_fill_facet(building* job, const polygon* facet);
/* Makes the list, and the samples of the bricks that are near enough. */
bool mpm_bricks_sample(building* job, int64_t threads);
/* Lists the convex edges of a facet in the bricks that are near them. It needs the samples. */
bool mpm_bricks_find_edges(building* job, const polygon* facet);
/* Puts each of those lists in one piece, so that a look at it misses the cache only once. */
bool mpm_bricks_pack_edges(building* job);
/* Has bricks of the list whose samples or voxels are the same share them. */
bool mpm_bricks_share_twins(building* job);

#endif
